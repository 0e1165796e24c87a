//! Output files that are never half made, and going on after an interruption.

mod journal;
mod partial;
mod permissions;
mod replay;
mod room;

pub use journal::{AnsweredInput, Mark, OTHER_INPUT, Signature, extended};
pub use partial::{Partial, PartialPaths};
pub use replay::{Replay, Replayed};
