//! Reads the fields of one JSON record.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use memchr::{memchr, memchr_iter};

use super::scan::{Flaw, skip_space, value_end, walk};
use crate::puzzle::{CELLS, Grid};
use crate::read::columns::Wanted;
use crate::read::fault::{Cause, Fault};
use crate::read::grid_value::{
    self, GridValue, Look, Places, convert, count_unsolved_grids, may_hide_a_puzzle,
};
use crate::read::records::{Content, Records};
use crate::read::survey::Survey;
use crate::read::value::Value;

/// Keys beyond these are no columns. An object with so many is a map, and not a row.
const MOST_KEYS: usize = 1000;

/// How the records of one input hold their fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Object,
    /// A list with a grid among its members.
    Tuple,
    /// A grid value alone.
    Bare,
}

impl Form {
    pub fn of(record: &[u8]) -> Self {
        const SEARCHED: usize = 1 << 16;
        let mut has_grid = false;
        match record.trim_ascii_start().first() {
            Some(b'{') => return Self::Object,
            Some(b'[' | b'(') => {
                _ = walk(record, |_, span| {
                    has_grid = has_grid
                        || span.start < SEARCHED && Look::of(&value(&record[span]).text()).is_grid
                })
            }
            _ => {}
        }
        if has_grid { Self::Tuple } else { Self::Bare }
    }
}

pub fn value(raw: &[u8]) -> Value<'_> {
    match raw {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => {
            Value::Text(match memchr(b'\\', inner) {
                None => Cow::Borrowed(inner),
                Some(_) => Cow::Owned(
                    serde_json::from_slice(raw)
                        .map_or_else(|_| unescape_loosely(inner), String::into_bytes),
                ),
            })
        }
        b"null" | b"None" | b"NaN" | b"nan" => Value::Null,
        _ => Value::Json(Cow::Borrowed(raw)),
    }
}

/// For a string that is Python's, or is not Unicode.
fn unescape_loosely(inner: &[u8]) -> Vec<u8> {
    let (mut bytes, mut text) = (inner.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => text.push(byte),
            Some(b'n') => text.push(b'\n'),
            Some(b'r') => text.push(b'\r'),
            Some(b't') => text.push(b'\t'),
            Some(escaped @ (b'\\' | b'\'' | b'"')) => text.push(escaped),
            Some(other) => text.extend([byte, other]),
        }
    }
    text
}

/// The columns of an input's records.
#[derive(Clone, Debug)]
pub struct Columns {
    pub form: Form,
    /// With their quotes.
    keys: Vec<Vec<u8>>,
    pub main: usize,
}

impl Columns {
    pub fn new(form: Form) -> Self {
        Self { form, keys: Vec::new(), main: 0 }
    }

    /// What `record` shows, taken alone.
    pub fn survey_of<'w>(record: &[u8], wanted: &'w Wanted) -> Survey<'w> {
        let mut survey = Survey::new(wanted, Vec::new());
        Self::new(Form::of(record)).learn(record, &mut survey);
        survey
    }

    /// Shows `record` to `survey`, and adds its new keys to both.
    pub fn learn(&mut self, record: &[u8], survey: &mut Survey<'_>) {
        if self.form == Form::Object && record.trim_ascii_start().starts_with(b"{") {
            let mut keys = Vec::new();
            if walk(record, |key, _| keys.push(key)).is_ok() {
                for key in keys {
                    if self.keys.len() < MOST_KEYS && self.column_of(key).is_none() {
                        self.keys.push(key.into());
                        survey.names.push(String::from_utf8_lossy(&value(key).text()).into());
                    }
                }
            }
        }
        let mut fields = Vec::new();
        self.fields(record, &mut fields);
        // Until an object has shown its keys, there is no column for anything else to fall in.
        fields.truncate(if self.form == Form::Object { self.keys.len() } else { MOST_KEYS });
        survey.see(&fields);
    }

    fn column_of(&self, key: &[u8]) -> Option<usize> {
        let is_alike = |known: &Vec<u8>| value(known).text() == value(key).text();
        self.keys
            .iter()
            .position(|known| known == key)
            .or_else(|| self.keys.iter().position(is_alike))
    }

    /// Shows `each` the column and the place of every field. Unknown keys follow the known ones.
    #[inline]
    fn spans(&self, record: &[u8], mut each: impl FnMut(usize, Range<usize>)) -> Result<(), Flaw> {
        let start = skip_space(record, 0);
        let (mut count, mut unknown) = (0, self.keys.len()..);
        match (record.get(start), self.form) {
            (Some(b'{'), Form::Object) => walk(record, |key, span| {
                // Keys nearly always come in the same order.
                let is_in_turn = self.keys.get(count).is_some_and(|known| known == key);
                let column = if is_in_turn { Some(count) } else { self.column_of(key) };
                each(column.or_else(|| unknown.next()).unwrap_or_default(), span);
                count += 1;
            }),
            (Some(b'[' | b'('), Form::Tuple) => walk(record, |_, span| {
                each(count, span);
                count += 1;
            }),
            (Some(b'{'), _) => {
                let wanted = Wanted::default();
                let (mut own, mut survey) =
                    (Self::new(Form::Object), Survey::new(&wanted, Vec::new()));
                own.learn(record, &mut survey);
                let main = survey.main_column();
                walk(record, |key, span| {
                    if main.is_some() && own.column_of(key) == main {
                        each(self.main, span)
                    }
                })
            }
            _ => {
                let whole = record.trim_ascii_end();
                let end = whole.strip_suffix(b",").unwrap_or(whole).len();
                each(self.main, start..end.max(start));
                Ok(0)
            }
        }
        .map(drop)
    }

    /// Of two fields with one key the last counts, as in Python. A damaged record has none.
    pub fn span(&self, record: &[u8], column: usize) -> Option<Range<usize>> {
        let mut found = None;
        let walked = self
            .spans(record, |at, span| found = if at == column { Some(span) } else { found.take() });
        walked.ok().and(found)
    }

    /// A damaged record has none.
    pub fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>) {
        let first = out.len();
        let walked = self.spans(record, |column, span| {
            out.resize(out.len().max(first + column + 1), Value::Null);
            out[first + column] = value(&record[span]);
        });
        if walked.is_err() {
            out.truncate(first);
        }
    }

    pub fn places(&self, record: &[u8], column: usize) -> Option<Places> {
        let span = self.span(record, column)?;
        match &record[span.clone()] {
            [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => {
                // Line ends of the same length as their escapes, so that every cell keeps its place.
                let text =
                    str::from_utf8(inner).ok()?.replace(r"\r\n", "  \r\n").replace(r"\n", "\r\n");
                Places::of(text.as_bytes(), span.start + 1)
            }
            raw => Places::of(raw, span.start),
        }
    }

    /// Adds the record at `span` of `text` to `batch`.
    #[inline]
    pub fn push(&self, text: &[u8], span: Range<usize>, line: u32, batch: &mut Records) {
        let record = &text[span.clone()];
        let (mut main, mut is_crowded) = (None, false);
        let walked = self.spans(record, |column, span| match column == self.main {
            true => main = Some(span),
            false => is_crowded |= span.len() > CELLS && holds_a_puzzle(&record[span]),
        });
        match walked.map_err(fault).and_then(|()| main.ok_or(Fault::new(0, Cause::MISSING))) {
            Err(fault) => batch.push_value(span, line, Err(fault), None),
            Ok(main) if push_cells(&record[main.clone()], &mut batch.puzzles) => {
                let field = Some((span.start + main.start + 1) as u32);
                batch.push(span, line, Content::Puzzle { field });
            }
            Ok(main) => {
                let (grid, field) = read_grid(&record[main.clone()], main.start);
                batch.push_value(span, line, grid, field);
            }
        }
        batch.note_crowding(|| is_crowded);
    }
}

fn fault(flaw: Flaw) -> Fault {
    match flaw {
        Flaw::Unfinished => Fault::new(0, Cause::Other(&"the JSON is damaged: it is cut short")),
        Flaw::Broken(cause) => Fault::new(0, Cause::Other(cause)),
    }
}

/// The fast path: adds the grid in `raw` if that is a string of digits and dots, and says whether it was.
#[inline(always)]
fn push_cells(raw: &[u8], grids: &mut Vec<Grid>) -> bool {
    let [b'"', inner @ .., b'"'] = raw else { return false };
    let (Ok(cells), index) = (inner.try_into(), grids.len()) else { return false };
    grids.push(Grid::EMPTY);
    let is_read = dispatch!(Level::baseline(), simd => convert(simd, cells, &mut grids[index]));
    grids.truncate(index + usize::from(is_read));
    is_read
}

/// The grid in `raw`, which is at `start` in its record, and where it starts if it is 81 cells in a row.
#[inline]
fn read_grid(raw: &[u8], start: usize) -> (Result<GridValue, Fault>, Option<usize>) {
    match value(raw) {
        Value::Text(Cow::Borrowed(text)) => (
            grid_value::read(text).map_err(|fault| fault.after(start + 1)),
            (text.len() == CELLS).then_some(start + 1),
        ),
        Value::Json(text) => (grid_value::read(&text).map_err(|fault| fault.after(start)), None),
        Value::Null => (Err(Fault::new(start, Cause::MISSING)), None),
        other => (grid_value::read(&other.text()).map_err(|it| Fault::new(start, it.cause)), None),
    }
}

/// Whether there is an unsolved grid anywhere in some JSON.
pub fn holds_a_puzzle(text: &[u8]) -> bool {
    /// An indented list of 81 numbers is shorter.
    const LONGEST_LIST: usize = 1 << 12;
    // Most often this is a solution, and has no blank.
    let is_blank = |byte: &u8| matches!(byte, b'0' | b'.' | b'-' | b'n' | b'N');
    if !dispatch!(Level::baseline(), simd => may_hide_a_puzzle(simd, text))
        || !text.iter().fold(false, |has, byte| has | is_blank(byte))
    {
        return false;
    }
    let is_puzzle = |open: usize| {
        let near = &text[open..text.len().min(open + LONGEST_LIST)];
        value_end(near, 0, false).is_ok_and(|end| {
            let look = Look::of(if end > CELLS { &near[..end] } else { &[] });
            look.is_grid && look.has_blank
        })
    };
    count_unsolved_grids(text) > 0 || memchr_iter(b'[', text).any(is_puzzle)
}
