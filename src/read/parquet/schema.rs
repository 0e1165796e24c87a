//! A Parquet file's schema, and the start of a stream of its packed rows.

use std::sync::Arc;

use parquet::errors::Result;
use parquet::file::metadata::{FileMetaData, KeyValue, ParquetMetaDataReader};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescPtr;

use super::packed::{push_sized, split_sized};

/// No file starts so, since Parquet's own magic is met first.
pub(super) const MAGIC: &[u8] = b"\x93PAR1";

#[derive(Clone, Debug)]
pub struct Schema {
    pub columns: SchemaDescPtr,
    /// What other programs have noted of the columns, such as pandas' types.
    pub notes: Option<Vec<KeyValue>>,
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.columns.root_schema().get_fields() == other.columns.root_schema().get_fields()
    }
}

impl Schema {
    pub(super) fn of(file: &FileMetaData) -> Self {
        Self { columns: file.schema_descr_ptr(), notes: file.key_value_metadata().cloned() }
    }

    /// The magic, the number of rows, and the schema as a Parquet file that has none.
    pub(super) fn opening(&self, rows: u64) -> Result<Vec<u8>> {
        let properties =
            WriterProperties::builder().set_key_value_metadata(self.notes.clone()).build();
        let file = SerializedFileWriter::new(
            Vec::new(),
            self.columns.root_schema_ptr(),
            Arc::new(properties),
        )?;
        let (file, mut opening) = (file.into_inner()?, [MAGIC, &rows.to_le_bytes()].concat());
        push_sized(&mut opening, |out| out.extend(file));
        Ok(opening)
    }

    /// Also gives the number of rows, and what follows the opening. `None` until that has arrived.
    pub(super) fn read(head: &[u8]) -> Option<(Result<Self>, u64, &[u8])> {
        let (rows, rest) = head.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (file, rest) = split_sized(rest)?;
        let metadata =
            ParquetMetaDataReader::new().parse_and_finish(&bytes::Bytes::copy_from_slice(file));
        Some((metadata.map(|it| Self::of(it.file_metadata())), u64::from_le_bytes(*rows), rest))
    }
}
