//! Finds a file's first puzzle, and from it the layout, separator and columns.

use super::cells::{cell, parse_cells, separated_cells};
use super::cut::whole_lines;
use super::diagnose::{diagnose, unread_holder};
use super::fault::Fault;
use super::fields::Separator;
use super::grids::{Assembler, may_start_grids};
use super::header::Wanted;
use super::layout::{
    Column, Layout, Role, Shape, is_nearly_puzzle, is_plausible_record, read_column,
};
use super::lines::{Line, lines};
use crate::grid::CELLS;

/// The first puzzle must lie within this many bytes.
pub const HEAD: usize = 1 << 20;
/// How many lines may be read to settle a doubt about the first.
const SECOND_OPINIONS: usize = 16;

/// The layout of the file that starts with `text`, `None` if that takes more text, or else why it has
/// no puzzles. `complete` says that there is no more. `columns` are the user's puzzle and solution.
pub fn sniff(
    text: &[u8],
    complete: bool,
    role: Role,
    columns: [Option<&Column>; 2],
) -> Result<Option<Layout>, String> {
    let head = &text[..text.len().min(HEAD)];
    if let Some(holder) = unread_holder(head) {
        return Err(holder.into());
    }
    let mut ended = complete && text.len() <= HEAD;
    let mut readable = if ended { head } else { whole_lines(head) };
    let mut sniffer = Sniffer {
        wanted: Wanted { role, columns },
        titles: Vec::new(),
        doubtful: Vec::new(),
        misfit: None,
    };
    let (mut assembler, mut first_row) = (Assembler::default(), None);
    for line in lines(readable) {
        if line.is_end() {
            (readable, ended) = (&readable[..line.start], true);
            break;
        }
        if let Some(layout) = sniffer.line_layout(line)? {
            return Ok(Some(layout));
        }
        if sniffer.doubtful.is_empty() && (first_row.is_some() || may_start_grids(line)) {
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
    if !ended && text.len() <= HEAD {
        return Ok(None);
    }
    match sniffer.doubtful.first().cloned().or_else(|| sniffer.without_grids(readable, ended)) {
        Some(layout) => Ok(Some(layout)),
        None => Err(diagnose(if ended { readable } else { head }, ended, sniffer.misfit)),
    }
}

struct Sniffer<'a> {
    wanted: Wanted<'a>,
    /// The lines so far that may be a header.
    titles: Vec<Line<'a>>,
    /// What the lines so far suggest, each with reason for doubt. The first holds if none is sure.
    doubtful: Vec<Layout>,
    /// The first line with 81 cells in the wrong column.
    misfit: Option<Fault>,
}

impl<'a> Sniffer<'a> {
    /// The layout, if `line` settles it.
    fn line_layout(&mut self, line: Line<'a>) -> Result<Option<Layout>, String> {
        if line.is_comment() || line.is_empty() {
            // Unless it is a header whose first label is a number sign, or a row whose id has one.
            self.titles.extend(matches!(line.text, [b'#', b',' | b';', ..]).then_some(line));
            if let Some((separator, joiner)) = find_separator(line.text)
                && let Ok(Some((layout, is_sure))) = self.fields_layout(line, separator, joiner)
                && layout.is_row_with_a_number_sign(line, line.start as u64)
            {
                // With no header it may yet be a remark above a list of another shape.
                let is_sure = is_sure && layout.header.is_some();
                return Ok(self.weigh(layout, is_sure));
            }
        } else if let Some((separator, joiner)) = find_separator(line.text) {
            let Some((layout, is_sure)) = self.fields_layout(line, separator, joiner)? else {
                return Ok(None);
            };
            return Ok(self.weigh(layout, is_sure));
        } else if self.doubtful.is_empty() && separated_cells::<CELLS>(line.text).is_whole() {
            let joiner = *b",;\t ".iter().find(|byte| line.text.contains(byte)).unwrap_or(&b',');
            let header = self.wanted.header(
                &self.titles,
                line,
                Separator::of(joiner).unwrap_or(Separator::Any),
            );
            let (role, body) = (self.wanted.role, line.start as u64);
            return self.without_columns(Layout {
                role,
                shape: Shape::Cells,
                header,
                body,
                joiner,
                rival: None,
            });
        } else if self.doubtful.is_empty() && !is_plausible_record(line.text) {
            self.titles.push(line);
        }
        Ok(None)
    }

    /// The layout, if it is sure or no surer one is to be hoped for.
    fn weigh(&mut self, layout: Layout, is_sure: bool) -> Option<Layout> {
        if is_sure {
            return Some(Layout { body: self.doubtful.first().unwrap_or(&layout).body, ..layout });
        }
        self.doubtful.push(layout);
        self.doubtful.first().filter(|_| self.doubtful.len() > SECOND_OPINIONS).cloned()
    }

    /// Also says whether the line can be trusted. One whose only grid is full may have lost its puzzle,
    /// and to believe it would be to solve the file's solutions.
    fn fields_layout(
        &mut self,
        line: Line<'_>,
        separator: Separator,
        joiner: u8,
    ) -> Result<Option<(Layout, bool)>, String> {
        let (role, fields) = (self.wanted.role, separator.split(line.text));
        let header = self.wanted.header(&self.titles, line, separator);
        let [named_puzzle, named_solution] = self.wanted.chosen(header.as_ref(), separator)?;
        let find = |other: Option<usize>, test: &dyn Fn(&[u8]) -> bool| {
            (0..fields.len()).find(|&column| Some(column) != other && test(fields[column]))
        };
        let fits = |field: &[u8]| parse_cells(field).is_ok();
        let suits = |field: &[u8]| {
            field.iter().any(|&byte| cell(byte) == Some(0)) == (role != Role::Answers)
        };
        let puzzle = named_puzzle
            .or_else(|| find(named_solution, &|field| fits(field) && suits(field)))
            .or_else(|| find(named_solution, &fits))
            .or_else(|| find(None, &fits))
            .unwrap_or_default();
        if let Err(fault) = read_column(line.text, separator, puzzle) {
            self.misfit.get_or_insert(fault.after(line.start));
            return Ok(None);
        }
        let solution = (named_solution.filter(|&column| column != puzzle))
            .or_else(|| find(Some(puzzle), &fits))
            .or_else(|| find(Some(puzzle), &is_nearly_puzzle));
        if let (Some(Column::Number(number)), None) = (self.wanted.columns[1], &header)
            && number.get() > fields.len()
        {
            return Err(format!("the first puzzle's line has no column {number}"));
        }

        let is_prose = role == Role::Answers && !b",;\t".contains(&joiner);
        let is_sure =
            named_puzzle.is_some() || fields.len() == 1 || suits(fields[puzzle]) && !is_prose;
        let shape = Shape::Fields { separator, puzzle, solution };
        let rival = (0..fields.len()).find(|&column| {
            let is_full =
                parse_cells(fields[column]).is_ok_and(|grid| grid.first_blank().is_none());
            is_full && column != puzzle && (role == Role::Answers || Some(column) != solution)
        });
        Ok(Some((Layout { role, shape, header, body: line.start as u64, joiner, rival }, is_sure)))
    }

    fn without_columns(&self, layout: Layout) -> Result<Option<Layout>, String> {
        match self.wanted.columns.iter().flatten().next() {
            Some(column) => Err(format!(
                "each puzzle is spread over many fields, so there is no column {column} to choose"
            )),
            None => Ok(Some(layout)),
        }
    }

    /// The layout of text that is sound without a grid: answers that are all garbled, or a whole file
    /// of no more than comments, a header or a count of 0.
    fn without_grids(&self, text: &[u8], is_whole: bool) -> Option<Layout> {
        let mut layout = Layout::plain(self.wanted.role);
        let mut content =
            lines(text).filter(|line| !line.is_empty() && !line.is_comment()).peekable();
        if let Some((header, joiner)) =
            content.peek().and_then(|&line| self.wanted.lone_header(line))
        {
            (layout.header, layout.joiner) = (Some(header), joiner);
            content.next();
        }
        if layout.role == Role::Answers {
            let separator = Separator::Byte(layout.joiner);
            let [answer, _] = self.wanted.chosen(layout.header.as_ref(), separator).ok()?;
            let shape = answer.map_or(layout.shape, |puzzle| Shape::Fields {
                separator,
                puzzle,
                solution: None,
            });
            return Some(Layout { shape, ..layout });
        }
        (is_whole && content.all(|line| line.text == b"0"))
            .then_some(Layout { body: u64::MAX, ..layout })
    }
}

/// The separator that makes a field of some 81 cells in `line`, and the byte that it is written with.
fn find_separator(line: &[u8]) -> Option<(Separator, u8)> {
    let mut start = 0;
    let beside = line.split(|&byte| cell(byte).is_none()).find_map(|run| {
        let (before, after) = (&line[..start], &line[start + run.len()..]);
        start += run.len() + 1;
        (run.len() == CELLS)
            .then(|| [nearest_separator(after.iter()), nearest_separator(before.iter().rev())])
    })?;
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
