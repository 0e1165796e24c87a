//! Columns and chosen records to bytes, one file a format. `docs/output.md` shows each.

mod append;
mod compress;
mod delimited;
mod drawn;
mod encoder;
mod format;
mod jsonl;
mod line;
mod pretty;
mod records;
mod table;
mod template;
mod verdict;

pub use compress::Compression;
pub use encoder::{Answers, Chosen, Container, Encoder, Frame, Output};
pub use format::{Format, Style};
pub use table::{Field, Supply, Table, Values};
pub use verdict::Verdict;
