//! Measures a machine, and compares such measurements. `docs/bench.md` has the method.

mod blocks;
mod charts;
mod compare;
mod cores;
mod estimate;
mod figures;
mod file_trial;
mod machine;
mod measure;
mod method;
mod page;
mod plan;
mod record;
mod report;
mod search_trial;
mod suite;
mod sustained;
#[cfg(test)]
mod tests;
mod timeline;
mod turn;
mod warnings;

pub use compare::Comparison;
pub use cores::kinds;
pub use figures::Figures;
pub use measure::{Options, measure};
pub use page::page;
pub use record::BenchRecord;
pub use report::{Markup, comparison_csv, comparison_text, record_text};
pub use suite::Workload;
pub use warnings::warnings;
