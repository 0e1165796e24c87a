//! One field of one record, on its way in or out.

use std::borrow::Cow;
use std::io::Write;

use crate::puzzle::Grid;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only binary holders have types"))]
pub enum Type {
    Grid,
    Text,
    Integer,
    Float,
    Boolean,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "formats"), allow(dead_code, reason = "only binary holders have types"))]
pub enum Value<'a> {
    Null,
    /// Users' text, which may not be UTF-8.
    Text(Cow<'a, [u8]>),
    /// A number, list or object as JSON or Python writes it.
    Json(Cow<'a, [u8]>),
    Integer(i128),
    Float(f64),
    Boolean(bool),
    Grid(&'a Grid),
    /// A count that stopped at its limit.
    AtLeast(u64),
    /// One of our own words, such as `unsolvable`. In a column of another type it stands for no value.
    Word(&'static str),
}

impl Value<'_> {
    /// The value as plain text, with `blank` for a grid's blanks. A null is empty.
    #[inline(always)]
    pub fn write(&self, blank: u8, out: &mut Vec<u8>) {
        match self {
            Self::Null => {}
            Self::Text(text) | Self::Json(text) => out.extend_from_slice(text),
            Self::Integer(number) => write_integer(*number, out),
            Self::Float(number) => _ = write!(out, "{number:?}"),
            Self::Boolean(truth) => _ = write!(out, "{truth}"),
            Self::Grid(grid) => out.extend_from_slice(&grid.text(blank)),
            Self::AtLeast(limit) => {
                write_integer((*limit).into(), out);
                out.push(b'+');
            }
            Self::Word(word) => out.extend_from_slice(word.as_bytes()),
        }
    }

    pub fn text(&self) -> Cow<'_, [u8]> {
        if let Self::Text(text) | Self::Json(text) = self {
            return Cow::Borrowed(text);
        }
        let mut text = Vec::new();
        self.write(b'.', &mut text);
        text.into()
    }
}

/// What the holders with typed columns need.
#[cfg(feature = "formats")]
impl Value<'_> {
    /// The grid value that it holds. A fault is placed at the start of its record.
    pub fn read_grid(&self) -> Result<super::grid_value::GridValue, super::Fault> {
        match self {
            Self::Null => Err(super::Fault::new(0, super::Cause::MISSING)),
            _ => super::grid_value::read(&self.text()).map_err(|it| super::Fault { at: 0, ..it }),
        }
    }

    /// By way of its shortest decimal, so that 7.2 does not turn into 7.199999809265137.
    pub fn single(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or(number.into()))
    }

    /// For bytes that are neither text nor a number that we know.
    pub fn hexadecimal(bytes: &[u8]) -> Self {
        Self::Text(bytes.iter().flat_map(|byte| format!("{byte:02x}").into_bytes()).collect())
    }

    pub fn integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(number) => number.try_into().ok(),
            Self::AtLeast(count) => count.try_into().ok(),
            _ => None,
        }
    }

    pub fn float(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number),
            _ => self.integer().map(|number| number as f64),
        }
    }

    /// Adds it to a list as JSON would have it.
    pub fn write_member(&self, out: &mut Vec<u8>) {
        match self {
            Self::Null => out.extend(b"null"),
            Self::Text(text) => _ = serde_json::to_writer(out, &String::from_utf8_lossy(text)),
            _ => self.write(b'.', out),
        }
    }
}

#[inline]
fn write_integer(number: i128, out: &mut Vec<u8>) {
    match number {
        // As nearly every count is.
        0..=9 => out.push(b'0' + number as u8),
        _ => write_long_integer(number, out),
    }
}

fn write_long_integer(number: i128, out: &mut Vec<u8>) {
    // serde_json's is several times as fast as the standard library's.
    let written = match u64::try_from(number) {
        Ok(small) => serde_json::to_writer(out, &small),
        Err(_) => serde_json::to_writer(out, &number),
    };
    written.expect("a vector takes any write");
}
