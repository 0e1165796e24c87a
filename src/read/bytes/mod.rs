//! An input's bytes: mapped or streamed, and unpacked.

#[cfg(feature = "formats")]
mod archive;
mod block;
mod input;
mod source;
mod spent;
mod stamp;
mod stream;
mod unpack;
mod wrapping;

#[cfg(feature = "formats")]
pub use block::{Block, Spares};
pub use input::{Input, Inspected};
pub use source::{Idle, Plain, Source, TICK, Text};
pub use spent::Spent;
pub use stamp::{is_regular, is_windows_pipe};
pub use stream::Blocks;
