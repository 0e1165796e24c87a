//! Finds the array of records in a JSON document.

use super::head::{Failure, Head};
use super::layout::{Arrangement, Values};
use super::record::{Columns, Form};
use super::scan::{Flaw, Members, skip_space};
use crate::puzzle::CELLS;
use crate::read::layout::{Enclosure, Holder};
use crate::read::survey::SURVEYED;

/// How many objects deep an array of records is looked for.
const DEEPEST: usize = 8;

impl Head<'_> {
    /// The first array of records in the value at `start`. One of solutions gives way to one of puzzles.
    pub fn array(&self, start: usize) -> Result<Option<(Arrangement, Holder)>, Failure> {
        let mut found = None;
        for must_suit in [self.text[start] == b'{', false] {
            found = match found
                .map_or_else(|| self.find_array(start, 0, must_suit), |it| Ok(Some(it)))
            {
                Err(Flaw::Unfinished) => self.wait_unless(false).map(|()| None)?,
                searched => searched.unwrap_or_default(),
            };
        }
        // With no sound record in it, an array is still the place to look for the cause.
        let is_list = || {
            self.text[start] == b'['
                && matches!(self.text[start + 1..].trim_ascii_start(), [b'{' | b'"' | b']', ..])
        };
        Ok(found.or(is_list().then_some((start, 0))).map(|(open, depth)| {
            let (opening, indent) = (&self.text[..skip_space(self.text, open + 1)], open + 1);
            let enclosure = Enclosure {
                opening: opening.into(),
                joint: [b",", &opening[indent..]].concat(),
                depth,
            };
            (
                Arrangement::Values(Values { start: indent as u64, are_in_array: true }),
                Holder::JsonArray(enclosure),
            )
        }))
    }

    /// Where the array opens, and within how many objects.
    fn find_array(
        &self,
        open: usize,
        depth: usize,
        must_suit: bool,
    ) -> Result<Option<(usize, usize)>, Flaw> {
        let (bracket, text) = (*self.text.get(open).ok_or(Flaw::Unfinished)?, self.text);
        if !matches!(bracket, b'[' | b'{') || depth > DEEPEST {
            return Ok(None);
        }
        let mut members = Members::new(text, open);
        while let Some(key) = members.next_key()? {
            let start = members.at;
            if bracket == b'[' {
                if self.is_record(&text[members.value(false)?], must_suit) {
                    return Ok(Some((open, depth)));
                } else if start > open + SURVEYED {
                    break;
                }
            } else if let found @ Some(_) = self.find_array(start, depth + 1, must_suit)? {
                return Ok(found);
            } else if &text[members.value(false)?] == b"[]" && !must_suit && key == b"\"puzzles\"" {
                return Ok(Some((start, depth + 1)));
            }
        }
        Ok(None)
    }

    fn is_record(&self, value: &[u8], must_suit: bool) -> bool {
        // Among answers any text counts, but not what is only a cell or a row.
        let is_scrap = value.len() < 32
            || value[0] == b'[' && Form::of(value) == Form::Bare && value.len() < 2 * CELLS;
        let main =
            (value[0] == b'{' || !is_scrap).then(|| Columns::survey_of(value, self.wanted).main());
        main.flatten().is_some_and(|look| !must_suit || self.wanted.suits(&look))
    }
}
