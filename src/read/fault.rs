//! What is wrong with a record.

use std::fmt;

/// Why some text is not a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// This many cells in place of 81.
    Length(u32),
    /// This many cells in place of a row's nine.
    RowLength(u32),
    /// This many rows in place of nine.
    Unfinished(u32),
    /// Something that is no cell.
    Character(char),
    /// The line has no field with this number.
    NoColumn(u32),
    /// A number such as `4.30021E+78`.
    Exponent,
    /// Pencil marks, where only givens will do.
    PencilMarks,
    /// Anything else, in words.
    Other(&'static &'static str),
}

impl Cause {
    pub const MISSING: Self = Self::Other(&"the value is missing");
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        match *self {
            Self::Length(cells) => write!(f, "{cells} cell{}, not 81", plural(cells)),
            Self::RowLength(cells) => write!(f, "a row of {cells} cell{}, not 9", plural(cells)),
            Self::Unfinished(rows) => write!(f, "a grid of {rows} row{}, not 9", plural(rows)),
            // Debug formatting escapes control characters.
            Self::Character(character) => write!(f, "{character:?} is neither a digit nor a blank"),
            Self::NoColumn(column) => write!(f, "the line has no column {column}"),
            Self::PencilMarks => f.write_str("these are pencil marks, and this job needs givens"),
            Self::Other(words) => f.write_str(words),
            Self::Exponent => f.write_str(
                "a spreadsheet has rounded the 81 digits to a number; \
                 go back to the original file, and import it as text",
            ),
        }
    }
}

/// A cause, and the offset of the byte that shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub at: u32,
    pub cause: Cause,
}

impl Fault {
    pub fn new(at: usize, cause: Cause) -> Self {
        Self { at: at as u32, cause }
    }

    /// Blames the character that starts at `at`.
    pub fn character(text: &[u8], at: usize) -> Self {
        let bytes = &text[at..text.len().min(at + 4)];
        let character = String::from_utf8_lossy(bytes).chars().next().unwrap_or_default();
        Self::new(at, Cause::Character(character))
    }

    /// Whether the field is missing or empty, and not garbled.
    pub fn is_absence(self) -> bool {
        matches!(self.cause, Cause::NoColumn(_) | Cause::Length(0)) || self.cause == Cause::MISSING
    }

    /// The same fault, seen from `offset` bytes earlier.
    pub fn after(self, offset: usize) -> Self {
        Self::new(self.at as usize + offset, self.cause)
    }
}
