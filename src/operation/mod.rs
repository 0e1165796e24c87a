//! What is done with a batch of records, one file an operation.

mod canon;
mod contract;
mod convert;
mod count;
mod dedupe;
mod describe;
mod fields;
mod filter;
mod generate;
mod histogram;
mod kind;
mod own_fields;
mod score;
mod shuffle;
mod solve;
mod stint;
mod tally;
mod verify;

pub use canon::Canon;
pub use contract::{Needs, Operation};
pub use convert::Convert;
pub use count::Count;
pub use dedupe::{Dedupe, Duplicates};
pub use describe::{Describe, Description};
pub use fields::Fields;
pub use filter::{Criteria, Filter};
pub use generate::Generate;
pub use histogram::Histogram;
pub use kind::Kind;
pub use score::Score;
pub use shuffle::Shuffle;
pub use solve::Solve;
pub use stint::{Cursor, Ending, Remark, Stint, Topic};
pub use tally::{Tally, Totals};
pub use verify::{Grading, Verify};
