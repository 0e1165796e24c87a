//! Turns a Parquet file into a stream of packed rows, a few pages at a time.

use std::fs::File;
use std::io::{self, Write};

use parquet::basic::Compression;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::packed::{Packed, push_cell, push_sized};
use super::schema::Schema;
use crate::read::framed::MAX_RECORD;

const MOST_GROUP_BYTES: u64 = 4 << 30;
const MOST_LEVELS: i16 = 128;
const BLOCK: usize = 1 << 18;

pub fn decode(file: File, out: &mut dyn Write) -> io::Result<()> {
    let damaged = |place: String| {
        move |error| match error {
            ParquetError::External(cause)
                if cause
                    .downcast_ref()
                    .is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) =>
            {
                io::ErrorKind::BrokenPipe.into()
            }
            _ => io::Error::other(format!(
                "the Parquet file is cut short or damaged{place} ({error})"
            )),
        }
    };
    let file = SerializedFileReader::new(file).map_err(damaged(String::new()))?;
    let groups = file.metadata().row_groups();
    for (number, group) in (1..).zip(groups) {
        check_limits(group)
            .map_err(|cause| io::Error::other(format!("row group {number} {cause}")))?;
    }
    let rows = groups.iter().map(|group| group.num_rows() as u64).fold(0, u64::saturating_add);
    out.write_all(
        &Schema::of(file.metadata().file_metadata())
            .opening(rows)
            .map_err(damaged(String::new()))?,
    )?;
    for index in (0..groups.len()).filter(|&index| groups[index].num_rows() > 0) {
        let place = format!(" in row group {}", index + 1);
        file.get_row_group(index)
            .and_then(|group| decode_group(&*group, out))
            .map_err(damaged(place))?;
    }
    // A row of no length ends the stream.
    out.write_all(&[0; 4])
}

/// About the bytes that one of its rows takes in memory. Long runs of one value take next to none in the file.
fn row_bytes(group: &RowGroupMetaData) -> u64 {
    let sizes = group
        .columns()
        .iter()
        .map(|it| (it.uncompressed_size() as u64).max((it.num_values() as u64).saturating_mul(8)));
    sizes.fold(0, u64::saturating_add) / group.num_rows().max(1) as u64
}

fn check_limits(group: &RowGroupMetaData) -> Result<(), &'static str> {
    let columns = group.columns();
    let bytes = columns.iter().map(|it| it.uncompressed_size() as u64).fold(0, u64::saturating_add);
    if group.num_rows() < 0
        || columns.iter().any(|it| {
            it.compressed_size() < 0
                || it.data_page_offset() < 0
                || it.dictionary_page_offset() < Some(0) && it.dictionary_page_offset().is_some()
        })
    {
        Err("is damaged")
    } else if bytes.max(group.total_byte_size() as u64) > MOST_GROUP_BYTES {
        Err("unpacks to over 4 GiB; write the file with smaller row groups")
    } else if row_bytes(group) > MAX_RECORD as u64 {
        Err("has rows longer than 16 MiB")
    } else if columns.iter().any(|it| it.column_descr().max_def_level() > MOST_LEVELS) {
        Err("has a column that is nested over 128 levels deep")
    } else if columns
        .iter()
        .any(|it| matches!(it.compression(), Compression::BROTLI(_) | Compression::LZO))
    {
        Err("is compressed with Brotli or LZO; ninefold reads snappy, zstd, gzip and LZ4")
    } else {
        Ok(())
    }
}

fn decode_group(group: &dyn RowGroupReader, out: &mut dyn Write) -> Result<()> {
    let leaves = (0..group.num_columns()).map(|index| {
        let column = group.metadata().column(index).column_descr();
        Ok(match group.get_column_reader(index)? {
            ColumnReader::BoolColumnReader(reader) => leaf(reader, column),
            ColumnReader::Int32ColumnReader(reader) => leaf(reader, column),
            ColumnReader::Int64ColumnReader(reader) => leaf(reader, column),
            ColumnReader::Int96ColumnReader(reader) => leaf(reader, column),
            ColumnReader::FloatColumnReader(reader) => leaf(reader, column),
            ColumnReader::DoubleColumnReader(reader) => leaf(reader, column),
            ColumnReader::ByteArrayColumnReader(reader) => leaf(reader, column),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => leaf(reader, column),
        })
    });
    let (mut leaves, mut block) = (leaves.collect::<Result<Vec<_>>>()?, Vec::new());
    let step = (BLOCK as u64 / row_bytes(group.metadata()).max(1)).clamp(1, 1024);
    let mut left = group.metadata().num_rows() as u64;
    while left > 0 {
        let rows = left.min(step) as usize;
        let loaded = leaves.iter_mut().try_for_each(|leaf| leaf.load(rows));
        // The rows before the damage get their answers.
        loaded.inspect_err(|_| _ = out.write_all(&block))?;
        for _ in 0..rows {
            push_sized(&mut block, |row| leaves.iter_mut().for_each(|leaf| leaf.pack_next(row)));
            if block.len() > BLOCK * 7 / 8 {
                out.write_all(&block)?;
                block.clear();
            }
        }
        left -= rows as u64;
    }
    Ok(out.write_all(&block)?)
}

/// A leaf column of any type.
trait Leaf {
    fn load(&mut self, rows: usize) -> Result<()>;
    fn pack_next(&mut self, out: &mut Vec<u8>);
}

struct TypedLeaf<T: DataType> {
    reader: ColumnReaderImpl<T>,
    /// The definition level of an entry that is not null.
    defined: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<T::T>,
    next_entry: usize,
    next_value: usize,
}

fn leaf<T: DataType<T: Packed>>(
    reader: ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
) -> Box<dyn Leaf> {
    let (definitions, repetitions, values, next_entry, next_value) = Default::default();
    Box::new(TypedLeaf {
        reader,
        defined: column.max_def_level(),
        definitions,
        repetitions,
        values,
        next_entry,
        next_value,
    })
}

impl<T: DataType<T: Packed>> Leaf for TypedLeaf<T> {
    fn load(&mut self, rows: usize) -> Result<()> {
        (self.next_entry, self.next_value) = (0, 0);
        self.definitions.clear();
        self.repetitions.clear();
        self.values.clear();
        let (definitions, repetitions) = (Some(&mut self.definitions), Some(&mut self.repetitions));
        let (read, _, entries) =
            self.reader.read_records(rows, definitions, repetitions, &mut self.values)?;
        // A column that has no nulls or no lists has no levels for them.
        self.definitions.resize(entries, 0);
        self.repetitions.resize(entries, 0);
        match read == rows && self.repetitions.iter().filter(|&&level| level == 0).count() == rows {
            true => Ok(()),
            false => Err(ParquetError::General("a column has too few rows".into())),
        }
    }

    fn pack_next(&mut self, out: &mut Vec<u8>) {
        let later = self.repetitions[self.next_entry + 1..].iter().take_while(|&&level| level != 0);
        let entries = self.next_entry..self.next_entry + 1 + later.count();
        let definitions = &self.definitions[entries.clone()];
        let values = self.next_value
            ..self.next_value + definitions.iter().filter(|&&it| it == self.defined).count();
        (self.next_entry, self.next_value) = (entries.end, values.end);
        push_cell(definitions, &self.repetitions[entries], out, |out| {
            Packed::pack(&self.values[values], out)
        });
    }
}
