//! Fields between separators.

use crate::read::{Value, grid_value};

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

fn is_formula(text: &[u8]) -> bool {
    let is_number =
        || str::from_utf8(text).is_ok_and(|text| text.parse().is_ok_and(f64::is_finite));
    matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
        && !is_number()
        && grid_value::read(text).is_err()
}
