//! A Parquet row as bytes, with nothing lost.
//!
//! ```text
//! row  = length, then a cell for each leaf column
//! cell = entries, length of the values, definition levels, repetition levels, values
//! ```
//!
//! A length or a count has four bytes, and a level one. Strings have their lengths before them.

use bytes::Bytes;
use parquet::data_type::{AsBytes, ByteArray, FixedLenByteArray, Int96};

const LENGTH: usize = 4;

/// One leaf column's part of one row. It has one entry, unless it is a list.
#[derive(Clone, Copy, Default)]
pub struct Cell<'a> {
    pub definitions: &'a [u8],
    pub repetitions: &'a [u8],
    /// Of the entries that are not null.
    pub values: &'a [u8],
}

#[inline]
fn split_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*length) as usize, rest))
}

/// A row or a string with its length before it, and what follows.
#[inline]
pub fn split_sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    split_length(bytes).and_then(|(length, rest)| rest.split_at_checked(length))
}

#[inline]
pub fn split_cell(bytes: &[u8]) -> Option<(Cell<'_>, &[u8])> {
    let (entries, rest) = split_length(bytes)?;
    let (length, rest) = split_length(rest)?;
    let (definitions, rest) = rest.split_at_checked(entries)?;
    let (repetitions, rest) = rest.split_at_checked(entries)?;
    let (values, rest) = rest.split_at_checked(length)?;
    Some((Cell { definitions, repetitions, values }, rest))
}

/// The cells of a row, as they lie after its length.
#[inline]
pub fn contents(row: &[u8]) -> &[u8] {
    row.get(LENGTH..).unwrap_or_default()
}

#[inline]
pub fn cells(row: &[u8]) -> impl Iterator<Item = Cell<'_>> {
    std::iter::successors(split_cell(contents(row)), |(_, rest)| split_cell(rest))
        .map(|(cell, _)| cell)
}

#[inline]
fn set_length(out: &mut [u8], at: usize, from: usize) {
    let length = u32::try_from(out.len() - from).unwrap_or(u32::MAX);
    out[at..at + LENGTH].copy_from_slice(&length.to_le_bytes());
}

/// Adds a row or a string, whose bytes `fill` adds.
#[inline]
pub fn push_sized(out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
    let at = out.len();
    out.extend_from_slice(&[0; LENGTH]);
    fill(out);
    set_length(out, at, at + LENGTH);
}

#[inline]
pub fn push_cell(
    definitions: &[i16],
    repetitions: &[i16],
    out: &mut Vec<u8>,
    values: impl FnOnce(&mut Vec<u8>),
) {
    let at = out.len() + LENGTH;
    out.extend_from_slice(&(definitions.len() as u64).to_le_bytes());
    out.extend(definitions.iter().map(|&level| level as u8));
    out.extend(repetitions.iter().map(|&level| level as u8));
    let from = out.len();
    values(out);
    set_length(out, at, from);
}

/// A value of one of Parquet's physical types.
pub trait Packed: Sized {
    fn pack(values: &[Self], out: &mut Vec<u8>);

    /// `bytes` is a cell's values, and part of `whole`.
    fn unpack(bytes: &[u8], whole: &Bytes, out: &mut Vec<Self>);
}

macro_rules! packed_numbers {
    ($($number:ty),+) => {$(
        impl Packed for $number {
            fn pack(values: &[Self], out: &mut Vec<u8>) {
                out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            }

            fn unpack(bytes: &[u8], _: &Bytes, out: &mut Vec<Self>) {
                out.extend(bytes.as_chunks().0.iter().map(|&value| Self::from_le_bytes(value)));
            }
        }
    )+};
}

packed_numbers!(i32, i64, f32, f64);

macro_rules! packed_strings {
    ($($string:ty),+) => {$(
        impl Packed for $string {
            fn pack(values: &[Self], out: &mut Vec<u8>) {
                values.iter().for_each(|value| push_sized(out, |out| out.extend_from_slice(value.as_bytes())));
            }

            fn unpack(mut bytes: &[u8], whole: &Bytes, out: &mut Vec<Self>) {
                while let Some((string, rest)) = split_sized(bytes) {
                    out.push(ByteArray::from(whole.slice_ref(string)).into());
                    bytes = rest;
                }
            }
        }
    )+};
}

packed_strings!(ByteArray, FixedLenByteArray);

impl Packed for bool {
    fn pack(values: &[Self], out: &mut Vec<u8>) {
        out.extend(values.iter().map(|&value| u8::from(value)));
    }

    fn unpack(bytes: &[u8], _: &Bytes, out: &mut Vec<Self>) {
        out.extend(bytes.iter().map(|&byte| byte != 0));
    }
}

impl Packed for Int96 {
    fn pack(values: &[Self], out: &mut Vec<u8>) {
        out.extend(values.iter().flat_map(Self::data).flat_map(|word| word.to_le_bytes()));
    }

    fn unpack(bytes: &[u8], _: &Bytes, out: &mut Vec<Self>) {
        let words = |value: &[u8; 12]| {
            Vec::from_iter(value.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)))
        };
        out.extend(bytes.as_chunks().0.iter().map(|value| Self::from(words(value))));
    }
}
