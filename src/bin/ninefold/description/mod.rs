//! What `describe` has counted, as text, as a page and as JSON.

mod chart;
mod report;

pub use report::Report;
