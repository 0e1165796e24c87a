//! Parquet.
//!
//! The reading thread turns a file's columns into a stream of packed rows (`decode`), which can be cut,
//! counted and checked like any other input. The writer of Parquet takes the same rows.

mod column;
mod decode;
mod layout;
pub mod packed;
mod schema;

pub use decode::decode;
pub use layout::sniff;
pub use schema::Schema;
