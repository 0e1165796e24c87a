//! The `parquet` format: encoders make packed rows (`rows`), which are gathered into row groups (`file`).

mod file;
mod group;
mod rows;

pub use file::frame;
pub use rows::{Parquet, pack_fields, schema_with};
