//! Puzzles as nine rows, among rules and captions.

use std::num::NonZero;
use std::ops::Range;

use super::cells::parse_cells;
use super::separated::{BARS, Separated};
use crate::puzzle::{CELLS, Grid};
use crate::read::fault::{Cause, Fault};
use crate::read::lines::{Line, MAX_LINE, line_end_length, lines};

/// How the rows of one input are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowStyle {
    /// Whether `-` is a blank, so that nine of them are a row and not a rule.
    pub dashes: bool,
    /// Whether each row starts with its label.
    pub labelled: bool,
    /// Whether one of our own words, such as `unsolvable`, may stand in a grid's place.
    pub among_answers: bool,
}

impl RowStyle {
    /// The style of the grid value `text`.
    pub fn of(text: &[u8]) -> Self {
        Self { dashes: lines(text).any(Self::shows_dashes), ..Self::default() }
    }

    /// Whether `line` is a row of digits and dashes.
    pub fn shows_dashes(line: Line<'_>) -> bool {
        let is_whole = |dashes| Separated::<9>::read(line.text, dashes).is_whole();
        let has_both = line.text.contains(&b'-') && line.text.iter().any(u8::is_ascii_digit);
        has_both && is_whole(true) && !is_whole(false)
    }

    /// `line` less its label.
    pub fn unlabelled(self, line: Line<'_>) -> Line<'_> {
        if !self.labelled || line.is_comment() {
            return line;
        }
        let indent = line.text.iter().take_while(|&&byte| byte == b' ').count();
        let label = line.text[indent..].iter().position(|byte| b",;\t ".contains(byte));
        let skipped = label.map_or(0, |length| indent + length + 1);
        Line { text: &line.text[skipped..], start: line.start + skipped, ..line }
    }

    pub fn cells(self, line: Line<'_>) -> Separated<9> {
        Separated::read(self.unlabelled(line).text, self.dashes)
    }

    /// Where the 81 cells of a whole grid are in its text.
    pub fn spans(self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let rows = lines(text).map(move |line| (self.unlabelled(line).start, self.cells(line)));
        rows.filter(|(_, cells)| cells.is_whole()).flat_map(|(start, cells)| cells.spans(start))
    }

    /// Whether `line` is a caption, after which no grid is open, whatever came before.
    pub fn is_caption(self, line: Line<'_>) -> bool {
        matches!(classify(line, self), Part::Caption)
    }

    /// Whether the first grid of a file may start here. A count or a date is no damaged row.
    pub fn may_start_at(self, line: Line<'_>) -> bool {
        let is_date = matches!(
            line.text,
            [_, _, _, _, b'-', _, _, b'-', _, _] | [_, _, b'/', _, _, b'/', _, _, _, _]
        );
        let part = classify(line, Self { among_answers: false, ..self });
        matches!(part, Part::Row(_) | Part::Damaged(_)) && !line.is_count() && !is_date
    }
}

/// What a line means to a grid.
enum Part {
    Row([u8; 9]),
    /// Near enough to a row to have been one.
    Damaged(Fault),
    /// Within a grid it takes a row's place, so that later grids stay aligned.
    Scrap(Fault),
    /// A record of its own, and invalid.
    Foreign(Fault),
    Caption,
    Empty,
    Ignored,
}

fn classify(line: Line<'_>, style: RowStyle) -> Part {
    let (cells, line) = (style.cells(line), style.unlabelled(line));
    let fault = || cells.fault(line.text, Cause::RowLength).after(line.start);
    if cells.is_whole() {
        Part::Row(cells.digits)
    } else if line.is_empty() || cells.written + cells.strays == 0 && line.text.contains(&b'"') {
        Part::Empty
    } else if line.is_comment() || is_rule(line.text) {
        Part::Ignored
    } else if style.among_answers
        && [&b"unsolvable"[..], b"multiple", b"invalid"].contains(&line.text)
    {
        Part::Foreign(fault())
    } else if is_caption(line.text, &cells) {
        Part::Caption
    } else if is_nearly_row(line.text, &cells) {
        Part::Damaged(fault())
    } else if cells.written <= 18 {
        Part::Scrap(fault())
    } else {
        Part::Foreign(fault())
    }
}

/// Letters and a few cells, or a word and a longer number: `Grid 01`, `No. 10000`.
fn is_caption(line: &[u8], cells: &Separated<9>) -> bool {
    let text = String::from_utf8_lossy(line);
    let is_letter = |character: char| character.is_alphabetic() && !matches!(character, 'x' | 'X');
    let word = text.trim_start().split([' ', '.', '#', ':']).next().unwrap_or_default();
    let most_cells = if word.len() > 1 && word.chars().all(is_letter) { 8 } else { 4 };
    // In a spreadsheet's row, a caption has nothing beyond its first field.
    let fields = text.split([',', ';', '\t']).filter(|field| !field.is_empty()).count();
    let is_row_with_a_typo = cells.strays == 1 && cells.len() >= 8 && fields > 1;
    text.chars().any(is_letter) && cells.written <= most_cells && !is_row_with_a_typo
}

fn is_nearly_row(line: &[u8], cells: &Separated<9>) -> bool {
    let has_odd_blanks = line.len() == 9 && cells.written + cells.strays == 9;
    cells.written > 0 && (has_odd_blanks || cells.strays <= 2 && (5..=13).contains(&cells.len()))
}

fn is_rule(line: &[u8]) -> bool {
    if line.iter().any(u8::is_ascii_digit) {
        return false;
    }
    let line = String::from_utf8_lossy(line);
    let is_bar = |character: char| BARS.iter().any(|bar| bar.starts_with(character));
    let is_stroke =
        |character| matches!(character, '-' | '=' | '\u{2500}'..='\u{257f}') && !is_bar(character);
    line.chars().zip(line.chars().skip(1)).any(|(a, b)| is_stroke(a) && is_stroke(b))
        || line.chars().all(|character| {
            is_bar(character) || is_stroke(character) || " \t+".contains(character)
        })
}

/// Reads a grid value that has several lines.
pub fn read_rows(text: &[u8]) -> Result<Grid, Fault> {
    let (mut assembler, mut grids, style) = (Assembler::default(), Vec::new(), RowStyle::of(text));
    for line in lines(text) {
        assembler.feed(line, 0, style, |assembled| grids.push(assembled));
        // The rest cannot change the verdict, and may be pages of prose.
        if grids.len() > 1 || grids.iter().any(|it| it.grid.is_err()) {
            break;
        }
    }
    grids.extend(assembler.close());
    match &grids[..] {
        [] => Err(Fault::new(0, Cause::Unfinished(0))),
        [only] => only.grid,
        [first, next, ..] => first
            .grid
            .and(Err(Fault::new(next.span.start, Cause::Other(&"there is more after the grid")))),
    }
}

/// The fast path: the grid that `text` starts with and its length, if it is nine rows and nothing else.
pub fn bare_grid(text: &[u8]) -> Option<(Grid, usize)> {
    let (mut cells, mut length) = ([0; CELLS], 0);
    for row in cells.as_chunks_mut::<9>().0 {
        let (bytes, rest) = text[length..].split_first_chunk()?;
        *row = *bytes;
        length += 9 + NonZero::new(line_end_length(rest))?.get();
    }
    // Nine dashes may be a rule.
    memchr::memchr(b'-', &cells).is_none().then_some((parse_cells(&cells).ok()?, length))
}

/// A grid as far as it has been read.
#[derive(Clone)]
pub struct Assembled {
    /// From its first row to the line end of its last.
    pub span: Range<usize>,
    pub first_line: u32,
    pub grid: Result<Grid, Fault>,
    rows: usize,
}

/// Gathers rows into grids.
#[derive(Default)]
pub struct Assembler {
    open: Option<Assembled>,
}

impl Assembler {
    /// Where the unfinished grid starts, if there is one.
    pub fn open_since(&self) -> Option<usize> {
        self.open.as_ref().map(|open| open.span.start)
    }

    /// Takes the line with this number, and passes each grid that it ends to `finish`.
    pub fn feed(
        &mut self,
        line: Line<'_>,
        number: u32,
        style: RowStyle,
        mut finish: impl FnMut(Assembled),
    ) {
        // A stream must not have to hold endless comments for the sake of one grid.
        if self.open_since().is_some_and(|start| line.start - start > MAX_LINE) {
            self.close().map(&mut finish);
        }
        let rows = self.open.as_ref().map_or(0, |open| open.rows);
        let new =
            |grid| Assembled { span: line.start..line.next, first_line: number, grid, rows: 0 };
        let row = match classify(line, style) {
            Part::Row(digits) => Ok(digits),
            Part::Damaged(fault) => Err(fault),
            Part::Scrap(fault) if rows > 0 => Err(fault),
            Part::Scrap(fault) | Part::Foreign(fault) => {
                return self.close().into_iter().chain([new(Err(fault))]).for_each(finish);
            }
            Part::Empty if rows.is_multiple_of(3) => return,
            Part::Empty | Part::Caption => return self.close().into_iter().for_each(finish),
            Part::Ignored => return,
        };
        let open = self.open.get_or_insert_with(|| new(Ok(Grid::EMPTY)));
        match (&mut open.grid, row) {
            (Ok(grid), Ok(digits)) => grid.0[9 * rows..][..9].copy_from_slice(&digits),
            (Ok(_), Err(fault)) => open.grid = Err(fault),
            (Err(_), _) => {}
        }
        (open.rows, open.span.end) = (rows + 1, line.next);
        self.open.take_if(|open| open.rows == 9).map(finish);
    }

    /// Ends the unfinished grid, if there is one.
    pub fn close(&mut self) -> Option<Assembled> {
        let open = self.open.take()?;
        let unfinished = Fault::new(open.span.start, Cause::Unfinished(open.rows as u32));
        Some(Assembled { grid: open.grid.and(Err(unfinished)), ..open })
    }
}
