//! The `parquet` format: encoders make packed rows (`rows`), which are gathered into row groups (`gather`),
//! encoded (`group`) and written (`file`).

mod file;
mod footer;
mod gather;
mod group;
mod rows;

pub use file::frame;
pub use rows::{Parquet, pack_fields, schema_with};
