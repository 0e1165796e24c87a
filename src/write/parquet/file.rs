//! Gathers packed rows into row groups, has the workers encode those, and writes them in order.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, LazyLock, Mutex};

use bytes::Bytes;
use parquet::basic::{Compression, Type as Physical};
use parquet::column::writer::ColumnCloseResult;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescPtr;

use super::group::encode_group;
use crate::engine::Pool;
use crate::read::Type;
use crate::read::parquet::Schema;
use crate::read::parquet::packed::split_sized;
use crate::stash::Stash;
use crate::write::encoder::{Container, Frame, Site};

/// A row group ends at either of these, so the bytes depend on the rows alone.
const GROUP_ROWS: usize = 1 << 16;
const GROUP_BYTES: usize = 16 << 20;
/// Small enough to be compressed while it is in the cache.
const PAGE_BYTES: usize = 80 << 10;
const MOST_WAITING: usize = 8;

type Chunks = Mutex<Option<parquet::errors::Result<Vec<(Bytes, ColumnCloseResult)>>>>;
/// Whoever needs it first encodes it, so the writer never waits for a worker that is busy elsewhere.
type Group = Arc<LazyLock<Chunks, Box<dyn FnOnce() -> Chunks + Send>>>;

/// Fresh memory costs more than filling it does, so buffers go round.
#[derive(Default)]
struct Spare {
    rows: Stash<Vec<u8>>,
    chunks: Stash<Vec<u8>>,
}

fn recycle(bytes: Bytes, stash: &Stash<Vec<u8>>) {
    let mut buffer = Vec::from(bytes);
    buffer.clear();
    stash.put(buffer);
}

struct ParquetFile {
    file: SerializedFileWriter<Vec<u8>>,
    columns: SchemaDescPtr,
    pool: Arc<Pool>,
    rows: Vec<u8>,
    count: usize,
    spare: Arc<Spare>,
    waiting: VecDeque<Group>,
}

/// `kinds` are of the leaf columns.
pub fn frame(schema: &Schema, kinds: impl Iterator<Item = Type>, site: &Site) -> io::Result<Frame> {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_data_page_size_limit(PAGE_BYTES)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(schema.notes.clone());
    for (column, kind) in schema.columns.columns().iter().zip(kinds) {
        let (path, is_string) =
            (|| column.path().clone(), column.physical_type() == Physical::BYTE_ARRAY);
        if kind != Type::Grid || !is_string || column.max_rep_level() > 0 {
            continue;
        }
        // Grids seldom repeat, and no one searches them by range.
        properties = properties
            .set_column_dictionary_enabled(path(), false)
            .set_column_statistics_enabled(path(), EnabledStatistics::None);
        // To save under a third of a solution would take several times as long as to find it.
        if ["solved", "solution"].contains(&column.name()) {
            properties = properties.set_column_compression(path(), Compression::UNCOMPRESSED);
        }
    }
    let (columns, pool) = (schema.columns.clone(), site.pool.clone());
    let file = SerializedFileWriter::new(
        Vec::new(),
        columns.root_schema_ptr(),
        Arc::new(properties.build()),
    )?;
    let (rows, count, spare, waiting) = Default::default();
    let container = ParquetFile { file, columns, pool, rows, count, spare, waiting };
    Ok(Frame { container: Some(Box::new(container)), ..Frame::default() })
}

impl ParquetFile {
    fn end_group(&mut self) {
        let (next, spare) = (self.spare.rows.take().unwrap_or_default(), self.spare.clone());
        let rows = Bytes::from(std::mem::replace(&mut self.rows, next));
        let (columns, properties) = (self.columns.clone(), self.file.properties().clone());
        let encode = move || {
            let chunks = encode_group(&rows, &columns, &properties, &spare.chunks);
            recycle(rows, &spare.rows);
            Mutex::new(Some(chunks))
        };
        let group: Group = Arc::new(LazyLock::new(Box::new(encode)));
        self.waiting.push_back(group.clone());
        _ = self.pool.rayon().map(|rayon| rayon.spawn(move || _ = LazyLock::force(&group)));
        self.count = 0;
    }

    /// Leaves no more than `most` groups waiting.
    fn write_groups(&mut self, most: usize, out: &mut dyn Write) -> io::Result<()> {
        while self.waiting.len() > most
            && let Some(group) = self.waiting.pop_front()
        {
            let mut writer = self.file.next_row_group()?;
            let chunks = LazyLock::force(&group).lock().ok().and_then(|mut it| it.take());
            for (bytes, chunk) in chunks.expect("a group is written once")? {
                writer.append_column(&bytes, chunk)?;
                recycle(bytes, &self.spare.chunks);
            }
            writer.close()?;
            self.drain(out)?;
        }
        Ok(())
    }

    fn drain(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.file.inner_mut())?;
        self.file.inner_mut().clear();
        Ok(())
    }
}

impl Container for ParquetFile {
    fn add(&mut self, mut rows: &[u8], out: &mut dyn Write) -> io::Result<()> {
        while let Some((_, rest)) = split_sized(rows) {
            self.rows.extend_from_slice(&rows[..rows.len() - rest.len()]);
            (rows, self.count) = (rest, self.count + 1);
            if self.count == GROUP_ROWS || self.rows.len() >= GROUP_BYTES {
                self.end_group();
                self.write_groups(self.pool.threads().min(MOST_WAITING), out)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.count > 0 {
            self.end_group();
        }
        self.write_groups(0, out)?;
        self.file.finish()?;
        self.drain(out)
    }
}
