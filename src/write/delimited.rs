//! The `csv` and `tsv` formats, and one field between separators.

use std::io;

use super::encoder::{Answers, Encoder, Frame, Site};
use super::table::Field;
use crate::puzzle::CELLS;
use crate::read::{Batch, Value, grid_value};

pub struct Delimited {
    pub fields: Vec<Field>,
    pub separator: u8,
    pub blank: u8,
}

impl Delimited {
    fn write_row(&self, row: &[Value<'_>], is_header: bool, out: &mut Vec<u8>) {
        let start = out.len();
        for (value, field) in row.iter().zip(&self.fields) {
            write_field(value, is_header || field.is_copied(), self.separator, self.blank, out);
            out.push(self.separator);
        }
        out.pop();
        // Most readers pass over an empty line.
        out.extend_from_slice(if out.len() == start { b"\"\"\n" } else { b"\n" });
    }
}

impl Encoder for Delimited {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        answers.table(batch, &self.fields).for_each_row(|_, _, row| self.write_row(row, false, out))
    }

    fn row_bytes(&self) -> usize {
        self.fields.len() * (CELLS + 1)
    }

    fn frame(&self, _: &Site) -> io::Result<Frame> {
        let mut header = Vec::new();
        let names = self.fields.iter().map(|field| Value::Text(field.name.as_bytes().into()));
        self.write_row(&Vec::from_iter(names), true, &mut header);
        Ok(Frame { header, ..Frame::default() })
    }
}

/// Writes `value` as one field, in quotes if it needs them. If it is `copied` from the input and a
/// spreadsheet would run it as a formula, it gets an apostrophe first.
#[inline]
pub fn write_field(value: &Value<'_>, copied: bool, separator: u8, blank: u8, out: &mut Vec<u8>) {
    let (Value::Text(text) | Value::Json(text)) = value else { return value.write(blank, out) };
    let needs_quotes = text.iter().fold(false, |needs, &byte| {
        needs | (byte == separator) | matches!(byte, b'"' | b'\n' | b'\r')
    });
    out.extend(needs_quotes.then_some(b'"'));
    out.extend((copied && is_formula(text)).then_some(b'\''));
    if needs_quotes {
        text.split_inclusive(|&byte| byte == b'"').for_each(|part| {
            out.extend_from_slice(part);
            out.extend(part.ends_with(b"\"").then_some(b'"'));
        });
        out.push(b'"');
    } else {
        out.extend_from_slice(text);
    }
}

/// A user's text as one field of CSV.
#[cfg(feature = "internals")]
pub fn csv_field(text: &str) -> String {
    let mut field = Vec::new();
    write_field(&Value::Text(text.as_bytes().into()), true, b',', b'.', &mut field);
    String::from_utf8_lossy(&field).into()
}

fn is_formula(text: &[u8]) -> bool {
    let is_number =
        || str::from_utf8(text).is_ok_and(|text| text.parse().is_ok_and(f64::is_finite));
    matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
        && !is_number()
        && grid_value::read(text).is_err()
}
