//! What the command tells its user, and its caller.

use std::io::{self, Write};

use anyhow::{Context, Result};
use ninefold::{Summary, printable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// A puzzle was unsolvable or ambiguous, or an answer wrong.
    Unanswered = 1,
    Failed = 2,
    Invalid = 3,
    Interrupted = 130,
}

impl Exit {
    /// Of a finished job that left `unanswered` puzzles without a good answer.
    pub fn of(summary: &Summary, unanswered: u64) -> Self {
        match (summary.invalid(), unanswered) {
            (1.., _) => Self::Invalid,
            (0, 1..) => Self::Unanswered,
            (0, 0) => Self::Done,
        }
    }
}

/// Tells the user something, on one line. With no stderr there is no one to tell.
pub fn say(message: &str) {
    _ = writeln!(io::stderr(), "ninefold: {}", printable(message));
}

pub fn print(output: &[u8]) -> Result<Exit> {
    io::stdout().write_all(output).context("cannot write standard output")?;
    Ok(Exit::Done)
}
