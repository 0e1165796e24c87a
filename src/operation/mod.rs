//! What is done with a batch of records, one file an operation.

mod contract;
mod convert;
mod count;
mod fields;
mod filter;
mod generate;
mod kind;
mod own_fields;
mod score;
mod shuffle;
mod solve;
mod stint;
mod tally;
mod verify;

pub use contract::{Needs, Operation};
pub use convert::Convert;
pub use count::Count;
pub use fields::Fields;
pub use filter::Filter;
pub use generate::Generate;
pub use kind::Kind;
pub use score::Score;
pub use shuffle::Shuffle;
pub use solve::Solve;
pub use stint::{Cursor, Ending, Remark, Stint, Topic};
pub use tally::{Tally, Totals};
pub use verify::{Grading, Verify};
