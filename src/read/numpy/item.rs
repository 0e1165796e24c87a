//! One item of an array: its bytes as a cell or a value, and a digit as its bytes.

use std::borrow::Cow;

use half::f16;
use npyz::{Endianness, TypeChar, TypeStr};

use crate::read::grid_value::{number_cell, token_cell};
use crate::read::value::{Type, Value};

#[derive(Clone, Copy)]
pub struct Item {
    kind: TypeChar,
    pub bytes: usize,
    is_big_endian: bool,
}

impl Item {
    pub fn of(item: &TypeStr) -> Self {
        let is_big_endian = item.endianness() == Endianness::Big;
        Self {
            kind: item.type_char(),
            bytes: item.num_bytes().unwrap_or(usize::MAX),
            is_big_endian,
        }
    }

    /// How many a string has room for, or 0.
    pub fn characters(self) -> usize {
        match self.kind {
            TypeChar::ByteStr => self.bytes,
            TypeChar::UnicodeStr => self.bytes / 4,
            _ => 0,
        }
    }

    /// The same string as so many items of one character.
    pub fn character(self) -> Self {
        Self { bytes: self.bytes / self.characters().max(1), ..self }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, TypeChar::Int | TypeChar::Uint)
    }

    pub fn kind(self) -> Type {
        match (self.kind, self.bytes) {
            (TypeChar::Int, _) | (TypeChar::Uint, ..8) => Type::Integer,
            (TypeChar::Float, ..=8) => Type::Float,
            (TypeChar::Bool, _) => Type::Boolean,
            _ => Type::Text,
        }
    }

    /// Of up to eight bytes.
    #[inline]
    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    }

    #[inline]
    fn number(self, bytes: &[u8]) -> Option<Value<'static>> {
        let unused = 64_usize.checked_sub(8 * bytes.len()).filter(|&unused| unused < 64)?;
        let bits = self.bits(bytes);
        Some(match (self.kind, bytes.len()) {
            (TypeChar::Uint, _) => Value::Integer(bits.into()),
            (TypeChar::Int | TypeChar::DateTime | TypeChar::TimeDelta, _) => {
                Value::Integer(((bits << unused) as i64 >> unused).into())
            }
            (TypeChar::Float, 2) => Value::Float(f16::from_bits(bits as u16).into()),
            (TypeChar::Float, 4) => Value::Float(f32::from_bits(bits as u32).into()),
            (TypeChar::Float, 8) => Value::Float(f64::from_bits(bits)),
            (TypeChar::Bool, _) => Value::Boolean(bits != 0),
            _ => return None,
        })
    }

    #[inline]
    pub fn cell(self, bytes: &[u8]) -> Option<u8> {
        match self.number(bytes) {
            Some(Value::Integer(number)) => number_cell(f64::from(i8::try_from(number).ok()?)),
            Some(Value::Float(number)) => number_cell(number),
            _ if self.characters() > 0 => token_cell(&self.value(bytes).text()),
            _ => None,
        }
    }

    pub fn value(self, bytes: &[u8]) -> Value<'_> {
        match (self.kind, self.number(bytes)) {
            (_, Some(Value::Float(number))) if bytes.len() < 8 => Value::single(number as f32),
            (_, Some(number)) => number,
            (TypeChar::UnicodeStr, _) => {
                let codes = bytes
                    .chunks(4)
                    .map(|code| self.bits(code) as u32)
                    .take_while(|&code| code != 0);
                let text: String =
                    codes.map(|code| char::from_u32(code).unwrap_or('\u{fffd}')).collect();
                Value::Text(text.into_bytes().into())
            }
            (TypeChar::ByteStr, _) => {
                let length = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                Value::Text(Cow::Borrowed(&bytes[..length]))
            }
            _ => Value::hexadecimal(bytes),
        }
    }

    pub fn digit(self, digit: u8) -> Vec<u8> {
        let (bits, width) = match (self.kind, self.bytes) {
            (TypeChar::Float, 2) => (f16::from(digit).to_bits().into(), 2),
            (TypeChar::Float, 4) => (f32::from(digit).to_bits().into(), 4),
            (TypeChar::Float, _) => (f64::from(digit).to_bits(), 8),
            _ if self.characters() > 0 => (u64::from(b'0' + digit), self.character().bytes),
            _ => (digit.into(), self.bytes.min(8)),
        };
        let mut bytes = bits.to_le_bytes()[..width].to_vec();
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes.resize(self.bytes, 0);
        bytes
    }
}
