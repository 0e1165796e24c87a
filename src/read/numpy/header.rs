//! What an array's header declares, and the header of more of the same.

use std::io::Read;

use npyz::{DType, NpyHeader, Order, TypeChar, TypeStr};

use super::item::Item;
use crate::puzzle::CELLS;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// Comes before the header of an array that was gathered from an archive.
pub(super) const ARCHIVE_MARK: &[u8] = b"\x93NUMPZ";

const MOST_HEADER: usize = 1 << 16;
const MOST_ROWS: u64 = 1 << 36;
const MOST_ROW_BYTES: u64 = 1 << 20;

/// One column: the part of an array that belongs to one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub name: String,
    pub item: TypeStr,
    pub dims: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// A `.npy` file of one plain array.
    Single,
    /// A `.npy` file whose rows have named fields.
    Records,
    /// A `.npz` file.
    Archive,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arrays {
    pub columns: Vec<Array>,
    pub packing: Packing,
}

impl Array {
    pub fn items(&self) -> usize {
        self.dims
            .iter()
            .fold(1_u64, |items, &dim| items.saturating_mul(dim))
            .try_into()
            .unwrap_or(usize::MAX)
    }

    pub fn bytes(&self) -> usize {
        self.items().saturating_mul(self.item.num_bytes().unwrap_or(usize::MAX))
    }

    /// Whether each row has an item for each cell.
    pub fn has_cells(&self) -> bool {
        self.items() == CELLS && self.dims.iter().all(|dim| [1, 9, 81].contains(dim))
    }

    pub(super) fn may_hold_grids(&self) -> bool {
        self.has_cells()
            || self.items() <= 9 && Item::of(&self.item).characters() * self.items() >= CELLS
    }
}

impl Arrays {
    pub fn single(array: Array) -> Self {
        Self { columns: vec![array], packing: Packing::Single }
    }

    pub fn row_bytes(&self) -> usize {
        self.columns.iter().map(Array::bytes).fold(0, usize::saturating_add)
    }

    /// The header of a `.npy` file of so many rows. Its length does not depend on their number.
    pub fn header(&self, rows: u64) -> Vec<u8> {
        let nested = |array: &Array| {
            let wrap = |inner, &dim| DType::Array(dim, Box::new(inner));
            array.dims.iter().rfold(DType::Plain(array.item.clone()), wrap)
        };
        let field = |array: &Array| npyz::Field { name: array.name.clone(), dtype: nested(array) };
        let (dtype, dims) = match (self.packing, &self.columns[..]) {
            (Packing::Single, [only]) => (DType::Plain(only.item.clone()), &only.dims[..]),
            (_, columns) => (DType::Record(columns.iter().map(field).collect()), &[][..]),
        };
        let dims: String = dims.iter().map(|dim| format!(" {dim},")).collect();
        let text = |rows| {
            format!(
                "{{'descr': {}, 'fortran_order': False, 'shape': ({rows},{dims}), }}",
                dtype.descr()
            )
        };
        let (version, size_bytes) = if text(0).is_ascii() { (1, 2) } else { (3, 4) };
        let length = (8 + size_bytes + text(u64::MAX).len() + 1).next_multiple_of(64);
        let size = ((length - 8 - size_bytes) as u32).to_le_bytes();
        let mut header =
            [MAGIC, &[version, 0], &size[..size_bytes], text(rows).as_bytes()].concat();
        header.resize(length - 1, b' ');
        header.push(b'\n');
        header
    }
}

/// What a `.npy` file says of itself.
pub(super) struct Declared {
    pub dtype: DType,
    pub shape: Vec<u64>,
    pub is_fortran: bool,
    pub header_bytes: usize,
}

pub(super) const PICKLE: &str =
    "it holds Python objects as a pickle, which ninefold never loads; save an array of integers";

impl Declared {
    /// Leaves `reader` at the first item. `None` if it ends within the header.
    pub fn read(mut reader: impl Read) -> Result<Option<Self>, String> {
        let mut bytes = Vec::new();
        let mut extend = |bytes: &mut Vec<u8>, length: usize| {
            let read = reader.by_ref().take(length as u64).read_to_end(bytes);
            read.map(|read| read == length).map_err(|error| error.to_string())
        };
        if !extend(&mut bytes, 10)? || bytes[6] > 1 && !extend(&mut bytes, 2)? {
            return Ok(None);
        }
        let size = bytes[8..].iter().rfold(0, |size, &byte| size << 8 | usize::from(byte));
        if size > MOST_HEADER {
            return Err("its NumPy header is longer than 64 KiB".into());
        } else if !extend(&mut bytes, size)? {
            return Ok(None);
        }
        // The parser takes only UTF-8, which came with version 3.
        let text = match &bytes[bytes.len() - size..] {
            text if bytes[6] < 3 => encoding_rs::mem::decode_latin1(text),
            text => String::from_utf8_lossy(text),
        };
        check_text(&text)?;
        let latest = [MAGIC, &[3, 0], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
        let header =
            NpyHeader::from_reader(&latest[..]).map_err(|_| "its NumPy header is damaged")?;
        let (shape, is_fortran) = (header.shape().to_vec(), header.order() == Order::Fortran);
        Ok(Some(Self { dtype: header.dtype(), shape, is_fortran, header_bytes: bytes.len() }))
    }

    /// Its rows, and what each has. One grid with no row around it is a row.
    pub fn rows(&self, name: &str) -> Result<(u64, Arrays), String> {
        let (rows, dims) = match &self.shape[..] {
            [] => (1, &[][..]),
            [81] | [9, 9] if self.is_of_cells() => (1, &self.shape[..]),
            [rows, dims @ ..] => (*rows, dims),
        };
        let arrays = self.arrays(name, dims)?;
        match (rows, arrays.row_bytes() as u64) {
            (..=MOST_ROWS, 1..=MOST_ROW_BYTES) => Ok((rows, arrays)),
            _ => Err(format!(
                "an array of shape {} is past the limits: 2^36 rows, of 1 byte to 1 MiB each",
                self.shape_text()
            )),
        }
    }

    /// Its columns, if each row has these dimensions.
    pub fn arrays(&self, name: &str, dims: &[u64]) -> Result<Arrays, String> {
        let column = |name: &str, mut dtype: &DType| {
            let mut dims = dims.to_vec();
            loop {
                match dtype {
                    DType::Plain(item) => {
                        return Ok(Array { name: name.into(), item: item.clone(), dims });
                    }
                    DType::Array(dim, inner) => (dtype, _) = (inner, dims.push(*dim)),
                    DType::Record(_) => return Err("its records hold other records"),
                }
            }
        };
        match &self.dtype {
            dtype if dtype.uses_pickled_array() => Err(PICKLE.into()),
            DType::Record(fields) if dims.is_empty() => {
                let columns = fields.iter().map(|field| column(&field.name, &field.dtype));
                Ok(Arrays {
                    columns: columns.collect::<Result<_, _>>()?,
                    packing: Packing::Records,
                })
            }
            dtype => Ok(Arrays::single(column(name, dtype)?)),
        }
    }

    fn is_of_cells(&self) -> bool {
        matches!(&self.dtype, DType::Plain(item) if Item::of(item).characters() <= 1 && item.type_char() != TypeChar::Object)
    }

    pub fn shape_text(&self) -> String {
        format!("({})", Vec::from_iter(self.shape.iter().map(u64::to_string)).join(", "))
    }
}

/// Refuses what would keep the header's parser busy for ever, or overflow its sums.
fn check_text(text: &str) -> Result<(), String> {
    let depths = text.chars().scan(0, |depth, character| {
        *depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        Some(*depth)
    });
    let shape =
        text.rsplit("shape").next().unwrap_or_default().split(')').next().unwrap_or_default();
    let dims =
        shape.split(|it: char| !it.is_ascii_digit()).filter_map(|dim| dim.parse::<f64>().ok());
    if depths.max() > Some(4) {
        Err("its NumPy header is damaged, or its records hold other records".into())
    } else if dims.map(|dim| dim.max(1.0)).product::<f64>() > 2_f64.powi(60) {
        Err("its declared shape is past the limits: 2^36 rows, of 1 byte to 1 MiB each".into())
    } else {
        Ok(())
    }
}

/// Whether a file that starts with `head` is an array whose rows do not lie one after another.
pub fn is_in_fortran_order(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
        && matches!(Declared::read(head), Ok(Some(it)) if it.is_fortran && it.shape.len() > 1)
}
