//! Columns and chosen records to bytes, one file a format. `docs/output.md` shows each.

mod append;
mod compress;
mod delimited;
mod drawn;
mod encoder;
mod fact;
mod format;
mod jsonl;
mod line;
#[cfg(feature = "formats")]
mod npy;
#[cfg(feature = "formats")]
mod parquet;
mod pretty;
mod records;
mod table;
mod template;
mod verdict;

pub use compress::Compression;
#[cfg(feature = "internals")]
pub use delimited::csv_field;
pub use encoder::{Answers, Chosen, Encoder, Extent, Frame, Output, Site};
pub use fact::Fact;
pub use format::{Format, Style};
pub use table::{Field, Stretch, Supply, Values};
pub use verdict::Verdict;
