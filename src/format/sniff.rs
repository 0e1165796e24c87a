//! Finds a file's first puzzle, and from it the layout, separator, header and columns.

use super::cells::{cell, parse_cells, separated_cells};
use super::cut::whole_lines;
use super::diagnose::diagnose;
use super::fault::Fault;
use super::fields::Separator;
use super::grids::{Assembler, may_start_grids};
use super::layout::{
    Column, Header, Layout, Role, Shape, has_nearly_puzzle, is_nearly_puzzle, read_column,
};
use super::lines::{Line, lines};
use crate::grid::CELLS;

/// The first puzzle must lie within this many bytes.
pub const HEAD: usize = 1 << 20;

const PUZZLE_NAMES: &[&str] = &["puzzle", "puzzles", "quiz", "quizzes", "question"];
const SOLUTION_NAMES: &[&str] = &["solution", "solutions", "answer"];
/// A file of answers may be the output of `--format append`, which can have a solution column too.
const ANSWER_NAMES: &[&str] = &["solved", "solution", "solutions", "answer"];

/// The layout of the file that starts with `text`, `None` if that takes more text, or else why it has
/// no puzzles. `complete` says that there is no more. `columns` are the user's puzzle and solution.
pub fn sniff(
    text: &[u8],
    complete: bool,
    role: Role,
    columns: [Option<&Column>; 2],
) -> Result<Option<Layout>, String> {
    let head = &text[..text.len().min(HEAD)];
    let mut exhausted = complete || text.len() > HEAD;
    let mut readable = if complete && text.len() <= HEAD { head } else { whole_lines(head) };
    let mut sniffer = Sniffer { role, columns, titles: Vec::new(), misfit: None };
    let (mut assembler, mut first_row) = (Assembler::default(), None);
    let mut ended = complete && text.len() <= HEAD;
    for line in lines(readable) {
        if line.is_end() {
            (readable, exhausted, ended) = (&readable[..line.start], true, true);
            break;
        }
        if !line.is_comment()
            && !line.is_empty()
            && let Some(layout) = sniffer.line_layout(line)?
        {
            return Ok(Some(layout));
        }
        if first_row.is_some() || may_start_grids(line) {
            let body = *first_row.get_or_insert(line.start as u64);
            let mut whole = false;
            assembler.feed(line, 0, role, |assembled| whole |= assembled.grid.is_ok());
            if whole {
                let body = if role == Role::Answers { 0 } else { body };
                return sniffer.without_columns(Layout {
                    shape: Shape::Grids,
                    body,
                    ..Layout::plain(role)
                });
            }
        }
    }
    if !exhausted {
        return Ok(None);
    }
    if role == Role::Answers && columns[0].is_none() {
        return Ok(Some(Layout::plain(role)));
    }
    match ended.then(|| sniffer.empty_layout(readable)).flatten() {
        Some(layout) => Ok(Some(layout)),
        None => Err(diagnose(if ended { readable } else { head }, ended, sniffer.misfit)),
    }
}

struct Sniffer<'a> {
    role: Role,
    columns: [Option<&'a Column>; 2],
    /// The lines so far that may be a header.
    titles: Vec<Line<'a>>,
    /// The first line with 81 cells in the wrong column.
    misfit: Option<Fault>,
}

impl<'a> Sniffer<'a> {
    fn names(&self) -> [&'static [&'static str]; 2] {
        match self.role {
            Role::Puzzles => [PUZZLE_NAMES, SOLUTION_NAMES],
            Role::Answers => [ANSWER_NAMES, &[]],
        }
    }

    /// The layout, if `line` is a puzzle.
    fn line_layout(&mut self, line: Line<'a>) -> Result<Option<Layout>, String> {
        if let Some((separator, joiner)) = find_separator(line.text) {
            return self.fields_layout(line, separator, joiner);
        }
        if separated_cells::<CELLS>(line.text).is_whole() {
            let joiner = *b",;\t ".iter().find(|byte| line.text.contains(byte)).unwrap_or(&b',');
            let header = self.header(line, Separator::of(joiner).unwrap_or(Separator::Any));
            let layout = Layout {
                role: self.role,
                shape: Shape::Cells,
                header,
                body: line.start as u64,
                joiner,
            };
            return self.without_columns(layout);
        }
        if !has_nearly_puzzle(line.text) {
            self.titles.push(line);
        }
        Ok(None)
    }

    fn fields_layout(
        &mut self,
        line: Line<'_>,
        separator: Separator,
        joiner: u8,
    ) -> Result<Option<Layout>, String> {
        let header = self.header(line, separator);
        let names = header.as_ref().map_or(&[][..], |header| &header.text);
        let mut chosen = [None; 2];
        for (which, chosen) in chosen.iter_mut().enumerate() {
            *chosen = self.named(which, names, separator);
            if let (None, Some(column)) = (&chosen, self.columns[which]) {
                return Err(format!("no header names a column {column}"));
            }
        }

        // Near misses count here, or a damaged first puzzle would give its place to its solution.
        let fields: Vec<&[u8]> = separator.fields(line.text).map(|span| &line.text[span]).collect();
        let find = |other: Option<usize>, test: &dyn Fn(&[u8]) -> bool| {
            (0..fields.len()).find(|&column| Some(column) != other && test(fields[column]))
        };
        let fits = |field: &[u8]| parse_cells(field).is_ok();
        let suits = |field: &[u8]| {
            field.iter().any(|&byte| cell(byte) == Some(0)) == (self.role == Role::Puzzles)
        };
        let puzzle = chosen[0]
            .or_else(|| find(chosen[1], &|field| fits(field) && suits(field)))
            .or_else(|| find(chosen[1], &|field| is_nearly_puzzle(field) && suits(field)))
            .or_else(|| find(chosen[1], &fits))
            .or_else(|| find(None, &fits))
            .unwrap_or_default();
        if let Err(fault) = read_column(line.text, separator, puzzle) {
            self.misfit.get_or_insert(fault.after(line.start));
            return Ok(None);
        }
        let solution = (chosen[1].filter(|&column| column != puzzle))
            .or_else(|| find(Some(puzzle), &fits))
            .or_else(|| find(Some(puzzle), &is_nearly_puzzle));
        let shape = Shape::Fields { separator, puzzle, solution };
        Ok(Some(Layout { role: self.role, shape, header, body: line.start as u64, joiner }))
    }

    /// The puzzle (0) or solution (1) column, if the user or the header says which it is.
    fn named(&self, which: usize, header: &[u8], separator: Separator) -> Option<usize> {
        let position = |name: &str| {
            let mut fields =
                separator.fields(header).map(|span| String::from_utf8_lossy(&header[span]));
            fields.position(|field| field.trim().to_lowercase() == name.to_lowercase())
        };
        match self.columns[which] {
            Some(Column::Number(number)) => Some(number.get() - 1),
            Some(Column::Name(name)) => position(name),
            None => self.names()[which].iter().find_map(|name| position(name)),
        }
    }

    fn names_a_column(&self, title: &[u8], separator: Separator) -> bool {
        let by_name = |which: usize| !matches!(self.columns[which], Some(Column::Number(_)));
        (0..2).any(|which| by_name(which) && self.named(which, title, separator).is_some())
    }

    /// The last title that names a column, else the last of all if it has a word for each field.
    fn header(&self, first: Line<'_>, separator: Separator) -> Option<Header> {
        let width = separator.fields(first.text).count();
        let excess =
            |title: &Line<'_>| separator.fields(title.text).count() as isize - width as isize;
        // Split at spaces, any title may seem to name a column: "My puzzle list".
        let may_be =
            |title: &&Line<'_>| matches!(separator, Separator::Byte(_)) || excess(title) == 0;
        let named = self
            .titles
            .iter()
            .rev()
            .take(MOST_TITLES)
            .filter(may_be)
            .find(|title| self.names_a_column(title.text, separator));
        let worded = self.titles.last().filter(|title| {
            let has_letter = |span: &std::ops::Range<usize>| {
                title.text[span.clone()].iter().any(u8::is_ascii_alphabetic)
            };
            let words = separator.fields(title.text).filter(has_letter).count();
            excess(title) == 0 && words >= 2.max(width - 1) && separator != Separator::Any
        });
        let title = named.or(worded)?;
        Some(Header {
            offset: title.start as u64,
            text: title.text.to_vec(),
            excess: excess(title),
        })
    }

    fn without_columns(&self, layout: Layout) -> Result<Option<Layout>, String> {
        match self.columns.iter().flatten().next() {
            Some(column) => Err(format!(
                "each puzzle is spread over many fields, so there is no column {column} to choose"
            )),
            None => Ok(Some(layout)),
        }
    }

    /// The layout of a file that rightly has no puzzles: at most comments, a header or a count of 0.
    fn empty_layout(&self, text: &[u8]) -> Option<Layout> {
        let mut layout = Layout { body: u64::MAX, ..Layout::plain(self.role) };
        let mut content =
            lines(text).filter(|line| !line.is_empty() && !line.is_comment() && line.text != b"0");
        if let Some(line) = content.next() {
            layout.joiner = *b",;\t:"
                .iter()
                .find(|&&byte| self.names_a_column(line.text, Separator::Byte(byte)))?;
            layout.header =
                Some(Header { offset: line.start as u64, text: line.text.to_vec(), excess: 0 });
        }
        (content.next().is_none() && self.misfit.is_none()).then_some(layout)
    }
}

/// How far above the first puzzle a header is looked for.
const MOST_TITLES: usize = 100;

/// The separator that makes a field of some 81 cells in `line`, and the byte that it is written with.
fn find_separator(line: &[u8]) -> Option<(Separator, u8)> {
    let mut start = 0;
    let mut beside = line.split(|&byte| cell(byte).is_none()).filter_map(|run| {
        let (before, after) = (&line[..start], &line[start + run.len()..]);
        start += run.len() + 1;
        (run.len() == CELLS)
            .then(|| [nearest_separator(after.iter()), nearest_separator(before.iter().rev())])
    });
    let beside = beside.next()?;
    let joiner = beside.iter().flatten().next().copied().unwrap_or(b',');
    let candidates =
        beside.into_iter().flatten().filter_map(|byte| Some((Separator::of(byte)?, byte)));
    candidates
        .chain([(Separator::Any, joiner)])
        .find(|(separator, _)| separator.fields(line).any(|span| parse_cells(&line[span]).is_ok()))
}

/// The separator met first on the way out of a field. Spaces count only if text follows them.
fn nearest_separator<'a>(outward: impl Iterator<Item = &'a u8>) -> Option<u8> {
    let mut outward = outward.skip_while(|&&byte| byte == b'"').peekable();
    let spaced = outward.peek() == Some(&&b' ');
    let byte = *outward.find(|&&byte| byte != b' ')?;
    if Separator::of(byte).is_some() { Some(byte) } else { spaced.then_some(b' ') }
}
