//! What is done with each record.

use crate::engine::Goal;
use crate::format::Format;

/// What a record turns out to be, for [`Job::filter`](crate::Job::filter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A puzzle with exactly one solution.
    Unique,
    /// A puzzle with several.
    Multiple,
    /// A puzzle with none.
    Unsolvable,
    /// Not a puzzle.
    Invalid,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] =
        [Self::Unique, Self::Multiple, Self::Unsolvable, Self::Invalid];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::Unsolvable => "unsolvable",
            Self::Invalid => "invalid",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Solve {
        unique: bool,
    },
    Count {
        limit: u64,
    },
    /// Indexed by [`Kind`].
    Filter {
        keep: [bool; 4],
    },
    Verify,
    Shuffle {
        seed: u64,
        copies: u64,
    },
}

impl Task {
    pub fn goal(self) -> Option<Goal> {
        match self {
            Self::Solve { unique } => Some(Goal::solve(unique)),
            Self::Count { limit } => Some(Goal::count(limit)),
            Self::Filter { .. } => Some(Goal::count(2)),
            Self::Verify | Self::Shuffle { .. } => None,
        }
    }

    /// The most bytes of output for a byte of input, about, which bounds the size of a chunk.
    pub fn growth(self, format: Format, name: &str) -> usize {
        match (self, format) {
            (Self::Shuffle { copies, .. }, _) => copies.try_into().unwrap_or(usize::MAX),
            // An answer from another file takes 84 bytes, however short its puzzle's line is.
            (Self::Verify, _) => 16,
            (_, Format::Pretty) => 48,
            // An invalid line of one character gets a whole object.
            (_, Format::Jsonl) => 56 + name.len() / 2,
            _ => 5,
        }
    }

    pub fn is_big_count(self) -> bool {
        matches!(self, Self::Count { limit: 3.. })
    }

    /// The lines written for each puzzle.
    pub fn copies(self) -> u64 {
        if let Self::Shuffle { copies, .. } = self { copies } else { 1 }
    }

    /// Whether workers need to know their line numbers, which costs a pass over the text.
    pub fn numbers_lines(self, format: Format) -> bool {
        format == Format::Jsonl || matches!(self, Self::Shuffle { .. })
    }

    /// The task as a command line. Resume journals store this, so its wording is fixed.
    pub fn command(self) -> String {
        match self {
            Self::Solve { unique } => format!("solve{}", if unique { " --unique" } else { "" }),
            Self::Count { limit } => format!("count --limit {limit}"),
            Self::Filter { keep } => {
                let kinds = Kind::ALL.into_iter().filter(|&kind| keep[kind as usize]);
                format!("filter --keep {}", kinds.map(Kind::name).collect::<Vec<_>>().join(","))
            }
            Self::Verify => "verify".into(),
            Self::Shuffle { seed, copies } => format!("shuffle --seed {seed} --copies {copies}"),
        }
    }
}
