use crate::names::names;

/// How hard generated puzzles are.
///
/// ```
/// assert_eq!("easy".parse::<ninefold::Level>()?, ninefold::Level::Easy);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Falls to naked and hidden singles.
    Easy,
    /// Has no clue to spare, or with a symmetry, no pair of clues.
    #[default]
    Minimal,
    /// Needs many guesses, however it is transformed.
    Hard,
}

names!(Level as "a level" { Easy => "easy", Minimal => "minimal", Hard => "hard" });
