//! Delimited text, and grids of nine rows.

mod cut;
mod diagnose;
mod fields;
mod guess;
mod header;
mod hodoku;
mod labels;
mod layout;
mod padding;
mod plausible;
mod quoted;
mod reader;
mod shape;
mod sniff;
mod stencil;
#[cfg(test)]
mod tests;

pub use plausible::is_plausible_record;
pub use sniff::sniff;
