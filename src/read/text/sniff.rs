//! Finds a text's first puzzle, and from it the shape, separator and columns.

use super::diagnose::diagnose;
use super::fields::Separator;
use super::header::Header;
use super::hodoku;
use super::labels::{self, Labels};
use super::layout::TextLayout;
use super::padding::padding;
use super::plausible::is_plausible_record;
use super::quoted;
use super::shape::{Arrangement, Shape};
use crate::puzzle::CELLS;
use crate::read::columns::{Choice, Column, Role, Wanted};
use crate::read::fault::Fault;
use crate::read::grid_value::{self, Assembler, Look, RowStyle, cell, spread_cells};
use crate::read::layout::Layout;
use crate::read::lines::{Line, lines, whole_lines};

/// The first puzzle must lie within this many bytes.
pub const HEAD: usize = 1 << 20;
/// How many lines may be read to settle a doubt about the first.
const SECOND_OPINIONS: usize = 16;

/// The layout of the text that starts with `text`, `None` if that takes more of it, or else why it has
/// no puzzles. `complete` says that there is no more.
pub fn sniff(text: &[u8], complete: bool, wanted: &Wanted) -> Result<Option<TextLayout>, String> {
    let head = &text[..text.len().min(HEAD)];
    let ended = complete && text.len() <= HEAD;
    let readable = if ended { head } else { whole_lines(head) };
    let (titles, doubtful, misfit) = Default::default();
    let is_all_there_is = ended || text.len() > HEAD;
    let mut sniffer =
        Sniffer { wanted, readable, ended, is_all_there_is, titles, doubtful, misfit };
    match sniffer
        .search(RowStyle { among_answers: wanted.role == Role::Answers, ..RowStyle::default() })?
    {
        None if sniffer.is_all_there_is => {
            let layout = sniffer.doubtful.first().cloned().or_else(|| sniffer.without_grids());
            let seen = if sniffer.ended { sniffer.readable } else { head };
            layout.map(Some).ok_or_else(|| diagnose(seen, sniffer.ended, sniffer.misfit))
        }
        layout => Ok(layout.map(|layout| layout.measured(readable))),
    }
}

struct Sniffer<'a> {
    wanted: &'a Wanted,
    readable: &'a [u8],
    /// Whether no puzzle follows `readable`.
    ended: bool,
    /// Whether no more will be looked at.
    is_all_there_is: bool,
    /// The lines so far that may be a header.
    titles: Vec<Line<'a>>,
    /// What the lines so far suggest, each with reason for doubt. The first holds if none is sure.
    doubtful: Vec<TextLayout>,
    /// The first line with a grid in the wrong column.
    misfit: Option<Fault>,
}

impl<'a> Sniffer<'a> {
    fn search(&mut self, style: RowStyle) -> Result<Option<TextLayout>, String> {
        let (mut assembler, mut first_row, mut next) = (Assembler::default(), None, 0);
        while next < self.readable.len() {
            let (line, is_settled) = quoted::record_at(self.readable, next, b",;\t|");
            next = line.next;
            if self.wanted.is_prose && self.wanted.role == Role::Answers {
                return self.prose_layout(style);
            } else if !is_settled && !self.is_all_there_is {
                break;
            } else if line.is_end() {
                (self.readable, self.ended, self.is_all_there_is) =
                    (&self.readable[..line.start], true, true);
            } else if let Some(layout) = self.line_layout(line)? {
                return Ok(Some(layout));
            } else if !self.doubtful.is_empty() {
                continue;
            } else if !style.dashes && RowStyle::shows_dashes(line) {
                self.titles.clear();
                return self.search(RowStyle { dashes: true, ..style });
            } else if first_row.is_none() && line.is_empty() && style.cells(line).is_whole() {
                if !self.is_all_there_is {
                    break;
                }
                match padding(&self.readable[line.start..], style, self.ended) {
                    0 => first_row = Some(line.start),
                    length => next = line.start + length,
                }
            } else if first_row.is_none() {
                match labels::under(line, &self.readable[next..], self.ended, self.is_all_there_is)
                {
                    None => break,
                    Some(Labels::None) => {
                        first_row = style.may_start_at(line).then_some(line.start)
                    }
                    Some(labels) => {
                        let labelled = labels == Labels::ColumnsAndRows;
                        let dashes = lines(&self.readable[next..])
                            .take(9)
                            .any(|row| row.text.contains(&b'-'));
                        let header = Some(Header::new(line, Vec::new(), 0));
                        return self.grids(RowStyle { labelled, dashes, ..style }, header, next);
                    }
                }
            }
            if let Some(body) = first_row.filter(|_| next <= self.readable.len()) {
                let mut is_whole = false;
                assembler.feed(line, 0, style, |assembled| is_whole |= assembled.grid.is_ok());
                if is_whole {
                    return self.grids(style, None, if style.among_answers { 0 } else { body });
                }
            }
        }
        Ok(None)
    }

    fn grids(
        &self,
        style: RowStyle,
        header: Option<Header>,
        body: usize,
    ) -> Result<Option<TextLayout>, String> {
        let shape = Shape::Grids(style);
        self.without_columns(Arrangement {
            shape,
            header,
            body: body as u64,
            ..Arrangement::plain(self.wanted.role)
        })
    }

    /// The layout, if `line` settles it.
    fn line_layout(&mut self, line: Line<'a>) -> Result<Option<TextLayout>, String> {
        let plain = Arrangement { body: line.start as u64, ..Arrangement::plain(self.wanted.role) };
        if line.is_comment() || line.is_empty() {
            // Unless it is a header whose first label is a number sign, or a row whose id has one.
            self.titles.extend(matches!(line.text, [b'#', b',' | b';', ..]).then_some(line));
            if let Some((separator, joiner)) = find_separator(line.text)
                && let Ok(Some((layout, is_sure))) = self.fields_layout(line, separator, joiner)
                && layout.arrangement.is_row_with_a_number_sign(line, line.start as u64)
            {
                // With no header it may yet be a remark above a list of another shape.
                let is_sure = is_sure && layout.arrangement.header.is_some();
                return Ok(self.weigh(layout, is_sure));
            }
        } else if hodoku::is_line(line.text)
            && self.wanted.main.is_none()
            && hodoku::read(line.text).0.is_ok()
        {
            let looks: Vec<Look> =
                hodoku::SEPARATOR.split(line.text).into_iter().map(Look::of).collect();
            let wanted =
                Wanted { main: Some(Column::at(hodoku::PUZZLE, &[])), ..self.wanted.clone() };
            let arrangement = Arrangement { shape: Shape::Hodoku, joiner: b':', ..plain };
            return Ok(Some(TextLayout::new(arrangement, wanted.choose(&[], &looks)?.0, &looks)));
        } else if let Some((separator, joiner)) = find_separator(line.text) {
            let layout = self.fields_layout(line, separator, joiner)?;
            return Ok(layout.and_then(|(layout, is_sure)| self.weigh(layout, is_sure)));
        } else if self.doubtful.is_empty() {
            let title =
                self.titles.last().filter(|title| labels::labels_a_line(title.text, line.text));
            let joiner = *b",;\t ".iter().find(|byte| line.text.contains(byte)).unwrap_or(&b',');
            let mut cells =
                Arrangement { shape: Shape::Cells { labelled: title.is_some() }, joiner, ..plain };
            if spread_cells(cells.unlabelled(line.text).text).is_whole() {
                let separator = Separator::of(joiner).unwrap_or(Separator::Any);
                let looks = vec![Look::default(); separator.fields(line.text).count()];
                cells.header = match title {
                    Some(title) => Some(Header::new(*title, Vec::new(), 0)),
                    None => Header::among(&self.titles, separator, &looks, self.wanted),
                };
                return self.without_columns(cells);
            }
            self.titles.extend((!is_plausible_record(line.text)).then_some(line));
        }
        Ok(None)
    }

    /// The layout, if it is sure or no surer one is to be hoped for.
    fn weigh(&mut self, mut layout: TextLayout, is_sure: bool) -> Option<TextLayout> {
        if is_sure {
            layout.arrangement.body = self.doubtful.first().unwrap_or(&layout).arrangement.body;
            return Some(layout);
        }
        self.doubtful.push(layout);
        self.doubtful.first().filter(|_| self.doubtful.len() > SECOND_OPINIONS).cloned()
    }

    /// Also says whether the line can be trusted.
    fn fields_layout(
        &mut self,
        line: Line<'_>,
        separator: Separator,
        joiner: u8,
    ) -> Result<Option<(TextLayout, bool)>, String> {
        let (role, body) = (self.wanted.role, line.start as u64);
        let looks: Vec<Look> = separator.split(line.text).into_iter().map(Look::of).collect();
        let header = Header::among(&self.titles, separator, &looks, self.wanted);
        let names = header.as_ref().map_or(&[][..], |header| &header.names);
        let (choice, is_sure) = self.wanted.choose(names, &looks)?;
        let is_named =
            self.wanted.main.is_some() || self.wanted.named(names, &looks).main.is_some();
        let has_quotes = match separator {
            Separator::Byte(_) => true,
            Separator::Spaces | Separator::Any => {
                joiner != b' ' && (header.is_some() || line.text.contains(&b'"'))
            }
        };
        let shape = Shape::Fields { separator, puzzle: choice.main };
        let lines =
            Arrangement { shape, header, body, joiner, has_quotes, ..Arrangement::plain(role) };
        if let (Err(fault), _) = lines.puzzle(line.text) {
            self.misfit.get_or_insert(fault.after(line.start));
            return Ok(None);
        }
        if let (Some(Column::Number(number)), None) = (&self.wanted.second, &lines.header)
            && number.get() > looks.len()
        {
            return Err(format!("the first puzzle's line has no column {number}"));
        }
        let is_in_a_sentence =
            role == Role::Answers && looks.len() > 1 && !b",;\t|".contains(&joiner);
        Ok(Some((TextLayout::new(lines, choice, &looks), is_named || is_sure && !is_in_a_sentence)))
    }

    fn without_columns(&self, arrangement: Arrangement) -> Result<Option<TextLayout>, String> {
        match self.wanted.main.as_ref().or(self.wanted.second.as_ref()) {
            Some(column) => Err(format!(
                "each puzzle is spread over many fields, so there is no column {column} to choose"
            )),
            None => Ok(Some(TextLayout::of(arrangement))),
        }
    }

    /// Answers in free text: a named column, bare grids of nine rows, or else each line.
    fn prose_layout(&self, style: RowStyle) -> Result<Option<TextLayout>, String> {
        let first = Line::at(self.readable, 0);
        let is_sentence =
            |header: &Header| header.names.iter().any(|name| name.split(' ').count() > 3);
        let header = Header::alone(first, self.wanted).filter(|(header, _)| !is_sentence(header));
        if header.is_none() && style.cells(first).is_whole() {
            return self.grids(style, None, 0);
        }
        if header.is_none() && self.wanted.main.is_none() {
            let lines = Arrangement {
                shape: Shape::Prose,
                keeps_empty_lines: true,
                ..Arrangement::plain(Role::Answers)
            };
            return Ok(Some(TextLayout::of(lines)));
        }
        let mut layout = self.under_header(header)?;
        layout.arrangement.keeps_empty_lines = layout.outline().names.len() == 1;
        Ok(Some(layout))
    }

    /// The layout of answers of which none shows its column.
    fn under_header(&self, header: Option<(Header, u8)>) -> Result<TextLayout, String> {
        let (header, joiner) =
            header.map_or((None, b','), |(header, joiner)| (Some(header), joiner));
        let (choice, is_named) =
            self.wanted.choose(header.as_ref().map_or(&[], |it| &it.names), &[])?;
        let separator = if is_named { Separator::Byte(joiner) } else { Separator::Any };
        let shape = Shape::Fields { separator, puzzle: choice.main };
        let lines = Arrangement {
            shape,
            header,
            joiner,
            has_quotes: is_named,
            ..Arrangement::plain(Role::Answers)
        };
        Ok(TextLayout::new(lines, choice, &[]))
    }

    /// The layout of text that is sound without a grid: answers that are all garbled, or a whole file
    /// of no more than comments, a header or a count of 0.
    fn without_grids(&self) -> Option<TextLayout> {
        // A row whose id has a number sign is content, even if it has lost its puzzle.
        let is_row =
            |line: &Line<'_>| line.is_numbered() && line.text.iter().any(|it| b",;\t".contains(it));
        let is_content = |line: &Line<'_>| !line.is_empty() && (!line.is_comment() || is_row(line));
        let mut content = lines(self.readable).filter(is_content).peekable();
        let header = content.peek().and_then(|&line| Header::alone(line, self.wanted));
        if self.wanted.role == Role::Answers {
            return self.under_header(header).ok();
        }
        let is_empty =
            self.ended && content.skip(header.iter().count()).all(|line| line.text == b"0");
        let mut lines = Arrangement { body: u64::MAX, ..Arrangement::plain(self.wanted.role) };
        if let Some((header, joiner)) = header {
            (lines.header, lines.joiner) = (Some(header), joiner);
        }
        is_empty.then(|| TextLayout::new(lines, Choice::default(), &[]))
    }
}

/// The separator that makes a field of a grid in `line`, and the byte that it is written with.
fn find_separator(line: &[u8]) -> Option<(Separator, u8)> {
    let mut start = 0;
    let beside = line.split(|&byte| cell(byte).is_none() && byte != b'-').find_map(|run| {
        let (before, after) = (&line[..start], &line[start + run.len()..]);
        start += run.len() + 1;
        let is_grid = [CELLS, 9 * CELLS].contains(&run.len()) && grid_value::read(run).is_ok();
        is_grid.then(|| [nearest_separator(after.iter()), nearest_separator(before.iter().rev())])
    });
    let has_grid = |separator: Separator| {
        separator.fields(line).any(|span| grid_value::read(&line[span]).is_ok())
    };
    let Some(beside) = beside else {
        // A grid that is spread out is a field if there are others, or if it is quoted.
        let splits =
            |byte| Separator::Byte(byte).fields(line).nth(1).is_some() || line.starts_with(b"\"");
        let byte =
            *b"\t;|,".iter().rfind(|&&byte| splits(byte) && has_grid(Separator::Byte(byte)))?;
        return Some((Separator::Byte(byte), byte));
    };
    let joiner = beside.iter().flatten().next().copied().unwrap_or(b',');
    let candidates =
        beside.into_iter().flatten().filter_map(|byte| Some((Separator::of(byte)?, byte)));
    let has_run = |separator: Separator| {
        separator
            .split(line)
            .into_iter()
            .any(|field| !field.contains(&b' ') && grid_value::read(field).is_ok())
    };
    candidates.chain([(Separator::Any, joiner)]).find(|&(separator, _)| has_run(separator))
}

/// The separator met first on the way out of a field. Spaces count only if text follows them, and a tab
/// unless a comma does. A bar between spaces is a field like any other.
fn nearest_separator<'a>(outward: impl Iterator<Item = &'a u8>) -> Option<u8> {
    let mut outward = outward.skip_while(|&&byte| byte == b'"').peekable();
    let spaced = outward.peek() == Some(&&b' ');
    match *outward.find(|&&byte| byte != b' ')? {
        b'\t' if outward.peek() == Some(&&b',') => Some(b','),
        b'|' if spaced => Some(b' '),
        byte if Separator::of(byte).is_some() => Some(byte),
        _ => spaced.then_some(b' '),
    }
}
