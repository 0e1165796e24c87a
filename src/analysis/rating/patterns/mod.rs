//! The steps that a person sees whole, one family a file. Each drawing is also that file's test.

pub mod aligned;
pub mod fish;
pub mod grave;
pub mod locked;
pub mod loops;
mod sheet;
pub mod singles;
pub mod subsets;
pub mod wings;

pub use sheet::{Pattern, Sheet};
