//! Measures a machine, and compares such measurements. `docs/bench.md` has the method.

mod charts;
mod compare;
mod estimate;
mod figures;
mod machine;
mod measure;
mod page;
mod record;
mod report;
mod suite;
#[cfg(test)]
mod tests;
mod trial;
mod warnings;

pub use compare::Comparison;
pub use measure::{Options, measure};
pub use page::page;
pub use record::BenchRecord;
pub use report::{Markup, comparison_text, record_text};
pub use suite::Workload;
pub use warnings::warnings;
