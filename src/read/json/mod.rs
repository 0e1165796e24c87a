//! JSON Lines, JSON, and the lists and dictionaries that Python prints.
//!
//! Brackets and quotes are matched here and not by `serde_json`, which knows neither `None` and `NaN`
//! nor where a record ends in a text that has not all arrived.

mod array;
mod head;
mod keys;
mod layout;
mod record;
mod scan;
mod sniff;
mod start;
#[cfg(test)]
mod tests;

pub use scan::members_end;
pub use sniff::sniff;
