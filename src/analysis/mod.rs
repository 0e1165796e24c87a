//! Pure work on batches of puzzles, which knows nothing of files.

mod canonical;
mod generate;
mod key_set;
mod lists;
mod marks;
mod minimal;
mod rating;
mod specimens;

pub use canonical::canonical_forms;
pub use generate::{Level, Recipe, Symmetry};
pub use key_set::{Key, KeySet, Room};
pub use lists::{Lister, Neighbors, Next, Solutions};
pub use minimal::{Draft, are_minimal, trimmed};
pub use rating::{Difficulty, Rating};
pub use specimens::Specimens;
