//! What the cells of one leaf column mean.

use std::borrow::Cow;

use chrono::DateTime;
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use super::packed::{Cell, split_sized};
use crate::puzzle::{CELLS, Grid};
use crate::read::grid_value::{Places, number_cell};
use crate::read::value::{Type, Value};

/// What writers call the levels within a list.
const LIST_LEVELS: [&str; 7] =
    ["list", "element", "item", "array", "bag", "array_element", "key_value"];

pub struct Column {
    descriptor: ColumnDescPtr,
    /// For each list around the leaf, from the outermost, the definition level at which it has a member.
    lists: Vec<u8>,
    /// The definition level of an entry that is not null.
    defined: u8,
}

impl Column {
    pub fn all(schema: &SchemaDescriptor) -> Vec<Self> {
        let columns = schema.columns().iter().map(|descriptor| {
            let (mut node, mut defined, mut lists) = (schema.root_schema(), 0_u8, Vec::new());
            for part in descriptor.path().parts().iter().filter(|_| descriptor.max_rep_level() > 0)
            {
                let children = if node.is_group() { node.get_fields() } else { &[] };
                let Some(child) = children.iter().find(|it| it.name() == part) else { break };
                let repetition = child.get_basic_info().repetition();
                (node, defined) =
                    (child, defined.saturating_add((repetition != Repetition::REQUIRED).into()));
                lists.extend((repetition == Repetition::REPEATED).then_some(defined));
            }
            Self {
                descriptor: descriptor.clone(),
                lists,
                defined: descriptor.max_def_level() as u8,
            }
        });
        columns.collect()
    }

    /// A member of a struct is `struct.member`.
    pub fn name(&self) -> String {
        let parts = self.descriptor.path().parts().iter().enumerate();
        let is_named = |&(depth, part): &(usize, &String)| {
            depth == 0 || self.lists.is_empty() || !LIST_LEVELS.contains(&&**part)
        };
        Vec::from_iter(parts.filter(is_named).map(|(_, part)| &**part)).join(".")
    }

    pub fn kind(&self) -> Type {
        let sample = self.scalar(&[0; 12][..self.width().unwrap_or(0)]);
        match sample {
            _ if !self.lists.is_empty()
                || self.descriptor.converted_type() == ConvertedType::UINT_64 =>
            {
                Type::Text
            }
            Value::Integer(_) => Type::Integer,
            Value::Float(_) => Type::Float,
            Value::Boolean(_) => Type::Boolean,
            _ => Type::Text,
        }
    }

    /// The bytes of each value, unless they are strings.
    fn width(&self) -> Option<usize> {
        match self.descriptor.physical_type() {
            Physical::BOOLEAN => Some(1),
            Physical::INT32 | Physical::FLOAT => Some(4),
            Physical::INT64 | Physical::DOUBLE => Some(8),
            Physical::INT96 => Some(12),
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => None,
        }
    }

    #[inline]
    fn split_value<'a>(&self, values: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        self.width().map_or_else(|| split_sized(values), |width| values.split_at_checked(width))
    }

    /// A list is given as JSON.
    #[inline]
    pub fn value<'a>(&self, cell: Cell<'a>) -> Value<'a> {
        match self.lists.first() {
            None => {
                self.split_value(cell.values).map_or(Value::Null, |(value, _)| self.scalar(value))
            }
            Some(&first) if cell.definitions.first().is_none_or(|&level| level < first - 1) => {
                Value::Null
            }
            Some(_) => Value::Json(self.list(cell).into()),
        }
    }

    fn list(&self, cell: Cell<'_>) -> Vec<u8> {
        let (mut out, mut depth, mut values) = (Vec::new(), 0, cell.values);
        for (&definition, &repetition) in cell.definitions.iter().zip(cell.repetitions) {
            let kept = depth.min(repetition.into());
            out.extend(std::iter::repeat_n(b']', depth - kept).chain((depth > 0).then_some(b',')));
            depth = self.lists.iter().filter(|&&level| level <= definition).count().max(kept);
            out.extend(std::iter::repeat_n(b'[', depth - kept));
            match self.split_value(values).filter(|_| definition == self.defined) {
                Some((value, rest)) => {
                    self.scalar(value).write_member(&mut out);
                    values = rest;
                }
                None if self.lists.get(depth).is_some_and(|&level| level - 1 == definition) => {
                    out.extend(b"[]")
                }
                None => out.extend(b"null"),
            }
        }
        out.extend(std::iter::repeat_n(b']', depth));
        out
    }

    #[inline]
    fn scalar<'a>(&self, bytes: &'a [u8]) -> Value<'a> {
        let (column, word) = (&self.descriptor, || {
            bytes.iter().rfold(0, |word: u128, &it| word << 8 | u128::from(it))
        });
        match (column.physical_type(), column.logical_type_ref()) {
            (Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY, logical) => match logical {
                _ if column.converted_type() == ConvertedType::DECIMAL && bytes.len() <= 16 => {
                    let sign = -i128::from(bytes.first() >= Some(&0x80));
                    self.integer(
                        bytes.iter().fold(sign, |number, &it| number << 8 | i128::from(it)),
                    )
                }
                Some(LogicalType::Float16) if bytes.len() == 2 => {
                    Value::single(half::f16::from_bits(word() as u16).into())
                }
                Some(LogicalType::Uuid | LogicalType::Decimal(_)) => Value::hexadecimal(bytes),
                _ => Value::Text(Cow::Borrowed(bytes)),
            },
            (Physical::BOOLEAN, _) => Value::Boolean(word() != 0),
            (Physical::FLOAT, _) => Value::single(f32::from_bits(word() as u32)),
            (Physical::DOUBLE, _) => Value::Float(f64::from_bits(word() as u64)),
            // Spark's timestamp: nanoseconds within the day, then the Julian day.
            (Physical::INT96, _) => moment(
                ((word() >> 64) as i128 - 2_440_588) * 86_400_000_000_000
                    + i128::from(word() as u64),
                false,
            ),
            _ if matches!(
                column.converted_type(),
                ConvertedType::UINT_32 | ConvertedType::UINT_64
            ) =>
            {
                self.integer(word() as i128)
            }
            (Physical::INT32, _) => self.integer((word() as i32).into()),
            (Physical::INT64, _) => self.integer((word() as i64).into()),
        }
    }

    fn integer(&self, number: i128) -> Value<'static> {
        match (self.descriptor.logical_type_ref(), self.descriptor.converted_type()) {
            (Some(LogicalType::Timestamp(stamp)), _) => {
                let nanoseconds = match stamp.unit {
                    TimeUnit::MILLIS => 1_000_000,
                    TimeUnit::MICROS => 1000,
                    TimeUnit::NANOS => 1,
                };
                moment(number * nanoseconds, stamp.is_adjusted_to_u_t_c)
            }
            (_, ConvertedType::DATE) => match DateTime::from_timestamp(number as i64 * 86_400, 0) {
                Some(moment) => Value::Text(moment.date_naive().to_string().into_bytes().into()),
                None => Value::Text(number.to_string().into_bytes().into()),
            },
            (_, ConvertedType::DECIMAL) => {
                let scale = self.descriptor.type_scale().clamp(0, 100) as usize;
                let mut digits = format!(
                    "{}{:02$}",
                    if number < 0 { "-" } else { "" },
                    number.unsigned_abs(),
                    scale + 1
                );
                digits.insert_str(digits.len() - scale, if scale > 0 { "." } else { "" });
                Value::Json(digits.into_bytes().into())
            }
            _ => Value::Integer(number),
        }
    }

    /// The fast path, for a list of 81 numbers, or of nine lists of nine, with no null.
    #[inline]
    pub fn numbers(&self, cell: Cell<'_>) -> Option<Grid> {
        fn digits<const N: usize>(values: &[u8], number: impl Fn([u8; N]) -> f64) -> Option<Grid> {
            let (values, mut grid): (&[[u8; N]; CELLS], _) =
                (values.as_chunks().0.try_into().ok()?, Grid::EMPTY);
            grid.0
                .iter_mut()
                .zip(values)
                .for_each(|(cell, &value)| *cell = number_cell(number(value)).unwrap_or(u8::MAX));
            Grid::from_digits(grid.0)
        }
        const NINE_ROWS: [u8; CELLS] = {
            let (mut levels, mut row) = ([2; CELLS], 0);
            while row < 9 {
                levels[9 * row] = (row > 0) as u8;
                row += 1;
            }
            levels
        };
        let is_shaped = self.lists.len() == 1 && cell.repetitions.len() == CELLS
            || cell.repetitions == NINE_ROWS;
        match self.descriptor.physical_type() {
            _ if !is_shaped || self.descriptor.converted_type() == ConvertedType::DECIMAL => None,
            Physical::INT32 => digits(cell.values, |it| i32::from_le_bytes(it).into()),
            Physical::INT64 => digits(cell.values, |it| i64::from_le_bytes(it) as f64),
            Physical::FLOAT => digits(cell.values, |it| f32::from_le_bytes(it).into()),
            Physical::DOUBLE => digits(cell.values, f64::from_le_bytes),
            _ => None,
        }
    }

    /// `cell` is part of `row`.
    pub fn places(&self, row: &[u8], cell: Cell<'_>) -> Option<Places> {
        let start = cell.values.as_ptr().addr().checked_sub(row.as_ptr().addr())?;
        let Some(width) = self.width() else {
            let (text, _) = split_sized(cell.values).filter(|_| self.lists.is_empty())?;
            return Places::of_fixed_length(text, start + 4);
        };
        let cells = (0..CELLS).map(|cell| start + cell * width..start + (cell + 1) * width);
        Some(Places::in_items(row, &self.numbers(cell)?, cells.collect(), |digit| {
            match self.descriptor.physical_type() {
                Physical::FLOAT => f32::from(digit).to_le_bytes().into(),
                Physical::DOUBLE => f64::from(digit).to_le_bytes().into(),
                _ => u64::from(digit).to_le_bytes()[..width].into(),
            }
        }))
    }
}

fn moment(nanoseconds: i128, is_utc: bool) -> Value<'static> {
    const BILLION: i128 = 1_000_000_000;
    let moment = DateTime::from_timestamp(
        nanoseconds.div_euclid(BILLION) as i64,
        nanoseconds.rem_euclid(BILLION) as u32,
    );
    let text = moment.map_or(nanoseconds.to_string(), |it| {
        format!("{:?}{}", it.naive_utc(), if is_utc { "Z" } else { "" })
    });
    Value::Text(text.into_bytes().into())
}
