//! Has the workers encode row groups, and writes them in order.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::mem::take;
use std::sync::{Arc, LazyLock, Mutex};

use parquet::basic::{Compression, Type as Physical};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::schema::types::SchemaDescPtr;

use super::footer::{Footer, MAGIC};
use super::gather::{Gathered, keep};
use super::group::{Encoded, encode_group};
use crate::engine::Pool;
use crate::read::parquet::Schema;
use crate::read::{Spares, Type};
use crate::write::encoder::{Container, Extent, Frame, Site};

/// Small enough to be compressed while it is in the cache.
const PAGE_BYTES: usize = 80 << 10;
const MOST_WAITING: usize = 8;

type Chunks = Mutex<Option<parquet::errors::Result<Encoded>>>;
/// Whoever needs it first encodes it, so the writer never waits for a worker that is busy elsewhere.
type Group = Arc<LazyLock<Chunks, Box<dyn FnOnce() -> Chunks + Send>>>;

struct ParquetFile {
    columns: SchemaDescPtr,
    properties: WriterPropertiesPtr,
    pool: Arc<Pool>,
    gathered: Gathered,
    waiting: VecDeque<Group>,
    footer: Footer,
    /// Fresh memory costs more than filling it does, so buffers go round.
    spare_rows: Spares,
    spare_chunks: Spares,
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
    let properties = Arc::new(properties.build());
    let container = ParquetFile {
        footer: Footer::new(schema.columns.root_schema_ptr(), properties.clone())?,
        columns: schema.columns.clone(),
        properties,
        pool: site.pool.clone(),
        gathered: Gathered::default(),
        waiting: VecDeque::new(),
        spare_rows: Arc::default(),
        spare_chunks: Arc::default(),
    };
    let container = Some(Box::new(container) as _);
    Ok(Frame { header: MAGIC.into(), stands_alone: true, container, ..Frame::default() })
}

impl ParquetFile {
    fn end_group(&mut self) {
        let (runs, spare) = (take(&mut self.gathered).runs, self.spare_chunks.clone());
        let (columns, properties) = (self.columns.clone(), self.properties.clone());
        let encode = move || Mutex::new(Some(encode_group(runs, &columns, &properties, &spare)));
        let group: Group = Arc::new(LazyLock::new(Box::new(encode)));
        self.waiting.push_back(group.clone());
        _ = self.pool.rayon().map(|rayon| rayon.spawn(move || _ = LazyLock::force(&group)));
    }

    /// Leaves no more than `most` groups waiting.
    fn write_groups(&mut self, most: usize, out: &mut dyn Write) -> io::Result<()> {
        while self.waiting.len() > most
            && let Some(group) = self.waiting.pop_front()
        {
            let chunks = LazyLock::force(&group).lock().ok().and_then(|mut it| it.take());
            let (chunks, closed) = chunks.expect("a group is written once")?;
            for mut chunk in chunks {
                out.write_all(&chunk)?;
                chunk.clear();
                self.spare_chunks.put(chunk);
            }
            self.footer.add_group(closed)?;
        }
        Ok(())
    }
}

impl Container for ParquetFile {
    fn add(
        &mut self,
        rows: &mut Vec<u8>,
        batches: &[Extent],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut rows = keep(rows, &self.spare_rows);
        for mut batch in batches.iter().copied() {
            while batch.rows > 0 {
                self.gathered.fill_from(&mut rows, &mut batch);
                if self.gathered.is_full() {
                    self.end_group();
                    self.write_groups(self.pool.threads().min(MOST_WAITING), out)?;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.gathered.runs.is_empty() {
            self.end_group();
        }
        self.write_groups(0, out)?;
        self.pool.discard((take(&mut self.spare_rows), take(&mut self.spare_chunks)));
        out.write_all(&self.footer.finish()?)
    }
}
