use crate::names::names;
use crate::puzzle::CELLS;

/// The pattern that a generated puzzle's clues keep.
///
/// ```
/// assert_eq!(ninefold::Symmetry::Rotation.to_string(), "rotation");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// No pattern.
    #[default]
    None,
    /// The same after a half turn.
    Rotation,
    /// The same from left to right as from right to left.
    Mirror,
    /// The same with rows and columns exchanged.
    Diagonal,
}

names!(Symmetry as "a symmetry" {
    None => "none",
    Rotation => "rotation",
    Mirror => "mirror",
    Diagonal => "diagonal",
});

impl Symmetry {
    /// The cell and its partner, which may be itself. They are both clues or both blank.
    pub(super) fn pair(self, cell: usize) -> [usize; 2] {
        let (row, column) = (cell / 9, cell % 9);
        let partner = match self {
            Self::None => cell,
            Self::Rotation => CELLS - 1 - cell,
            Self::Mirror => 9 * row + 8 - column,
            Self::Diagonal => 9 * column + row,
        };
        [cell, partner]
    }
}
