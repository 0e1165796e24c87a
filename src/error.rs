use std::io;
use std::path::Path;

/// Why a job was not done. Messages are one line, name the place, and are safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job's [`Cancel`](crate::Cancel) was raised.
    #[error("interrupted")]
    Cancelled,
    /// An input could not be read.
    #[error("cannot read {name}: {cause}")]
    #[non_exhaustive]
    Read {
        /// The input.
        name: String,
        /// What went wrong.
        cause: io::Error,
    },
    /// The output could not be written.
    #[error("cannot write {name}: {cause}")]
    #[non_exhaustive]
    Write {
        /// The output.
        name: String,
        /// What went wrong.
        cause: io::Error,
    },
    /// An input is not what the job needs: it holds no puzzles, say.
    #[error("{0}")]
    Input(String),
    /// One record is not a puzzle. Only [`Puzzles`](crate::Puzzles) gives this, and it reads on.
    #[error("{0}")]
    Invalid(String),
    /// The job's settings cannot work, or would lose data.
    #[error("{0}")]
    Usage(String),
    /// The back end cannot run on this machine, or failed.
    #[error("{0}")]
    Backend(String),
    /// The job must remember more than memory holds.
    #[error("{0}")]
    Memory(String),
}

impl Error {
    pub(crate) fn reading(name: &str) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { name: printable(name), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { name: shown(path), cause }
    }
}

/// `text` with escapes for the characters that a terminal would act on, as in ninefold's own messages.
///
/// ```
/// assert_eq!(ninefold::printable("a\x1b[2J"), r"a\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character.is_control() || reorders_text {
            true => safe.extend(character.escape_default()),
            false => safe.push(character),
        }
    }
    safe
}

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
