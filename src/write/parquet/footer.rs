//! The footer of a Parquet file, which says where each column chunk lies.
//!
//! The library makes one only of chunks that it has copied. So it is given blanks of their lengths, and
//! all that it writes before the footer is dropped.

use std::io::{self, Read, Write};

use bytes::Bytes;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::TypePtr;

/// What goes before the first chunk.
pub const MAGIC: &[u8] = b"PAR1";

pub struct Footer(SerializedFileWriter<Kept>);

impl Footer {
    pub fn new(schema: TypePtr, properties: WriterPropertiesPtr) -> Result<Self> {
        SerializedFileWriter::new(Kept(None), schema, properties).map(Self)
    }

    /// Notes a row group whose chunks are written right after the last.
    pub fn add_group(&mut self, chunks: Vec<ColumnCloseResult>) -> Result<()> {
        let mut group = self.0.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| group.append_column(&Blanks, chunk))?;
        group.close().map(drop)
    }

    pub fn finish(&mut self) -> Result<Vec<u8>> {
        self.0.flush()?;
        self.0.inner_mut().0 = Some(Vec::new());
        self.0.finish()?;
        Ok(self.0.inner_mut().0.take().unwrap_or_default())
    }
}

struct Kept(Option<Vec<u8>>);

impl Write for Kept {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_mut().map_or(Ok(bytes.len()), |kept| kept.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Endless bytes that cost nothing to read, since the reader's buffer is left as it is.
struct Blanks;

impl Read for Blanks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(buffer.len())
    }
}

impl Length for Blanks {
    fn len(&self) -> u64 {
        u64::MAX
    }
}

impl ChunkReader for Blanks {
    type T = Self;

    fn get_read(&self, _: u64) -> Result<Self> {
        Ok(Self)
    }

    fn get_bytes(&self, _: u64, length: usize) -> Result<Bytes> {
        Ok(vec![0; length].into())
    }
}
