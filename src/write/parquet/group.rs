//! Encodes and compresses the packed rows of one row group.

use bytes::Bytes;
use parquet::column::writer::{
    ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer,
};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::SchemaDescriptor;

use crate::read::parquet::packed::{Packed, split_cell, split_sized};
use crate::stash::Stash;

/// So many rows stay in the cache while each column takes its part of them.
const ROWS_AT_ONCE: usize = 512;

/// Each column's chunk, and what the footer says of each.
pub type Encoded = (Vec<Vec<u8>>, Vec<ColumnCloseResult>);

pub fn encode_group(
    runs: Vec<Bytes>,
    schema: &SchemaDescriptor,
    properties: &WriterPropertiesPtr,
    buffers: &Stash<Vec<u8>>,
) -> Result<Encoded> {
    let mut chunks = Vec::from_iter(
        schema.columns().iter().map(|_| TrackedWrite::new(buffers.take().unwrap_or_default())),
    );
    let mut writers =
        Vec::from_iter(schema.columns().iter().zip(&mut chunks).map(|(column, chunk)| {
            get_column_writer(
                column.clone(),
                properties.clone(),
                Box::new(SerializedPageWriter::new(chunk)),
            )
        }));
    let mut all = runs.iter().flat_map(|run| rows_of(run).map(move |row| (row, run))).peekable();
    while all.peek().is_some() {
        let rows = &mut Vec::from_iter(all.by_ref().take(ROWS_AT_ONCE));
        writers.iter_mut().try_for_each(|writer| match writer {
            ColumnWriter::BoolColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::Int32ColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::Int64ColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::Int96ColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::FloatColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::DoubleColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::ByteArrayColumnWriter(writer) => take_cells(writer, rows),
            ColumnWriter::FixedLenByteArrayColumnWriter(writer) => take_cells(writer, rows),
        })?;
    }
    let closed = writers.into_iter().map(ColumnWriter::close).collect::<Result<_>>()?;
    Ok((chunks.into_iter().map(TrackedWrite::into_inner).collect::<Result<_>>()?, closed))
}

fn rows_of(run: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(split_sized(run), |(_, rest)| split_sized(rest)).map(|(row, _)| row)
}

/// Takes the first cell off each of `rows`, which come with the runs that they are part of.
fn take_cells<T: DataType<T: Packed>>(
    writer: &mut ColumnWriterImpl<'_, T>,
    rows: &mut [(&[u8], &Bytes)],
) -> Result<()> {
    let (mut definitions, mut repetitions) = (Vec::new(), Vec::new());
    let mut values = Vec::with_capacity(rows.len());
    for (row, run) in rows {
        let (cell, rest) =
            split_cell(row).ok_or_else(|| ParquetError::General("a row lacks a column".into()))?;
        definitions.extend(cell.definitions.iter().map(|&level| i16::from(level)));
        repetitions.extend(cell.repetitions.iter().map(|&level| i16::from(level)));
        Packed::unpack(cell.values, run, &mut values);
        *row = rest;
    }
    writer.write_batch(&values, Some(&definitions), Some(&repetitions)).map(drop)
}
