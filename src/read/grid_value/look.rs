//! What a field looks like, by which columns are told apart.

use super::cells::{cell, count_cells, is_exponent};
use super::whole::{GridValue, read};
use crate::read::fault::Cause;

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub is_grid: bool,
    pub is_nearly_grid: bool,
    pub has_blank: bool,
    /// The side of the Sudoku of another size that it seems to be.
    pub other_side: Option<u8>,
    /// Why it is nearly a grid, and not quite.
    pub flaw: Option<Cause>,
}

impl Look {
    pub fn of(field: &[u8]) -> Self {
        // No grid is so long, and this may be a whole document.
        if field.len() > 1 << 14 {
            return Self::default();
        }
        let grid =
            |has_blank| Self { is_grid: true, is_nearly_grid: true, has_blank, ..Self::default() };
        let cause = match read(field) {
            Ok(GridValue::Givens(givens)) => return grid(givens.first_blank().is_some()),
            Ok(GridValue::Marks(_)) => return grid(true),
            Err(fault) => fault.cause,
        };
        let is_nearly_grid = is_nearly_puzzle(field) || matches!(cause, Cause::Length(70..=90));
        Self {
            is_grid: false,
            is_nearly_grid,
            has_blank: is_nearly_grid && field.iter().any(|&byte| cell(byte) == Some(0)),
            other_side: other_side(field),
            flaw: is_nearly_grid.then_some(cause),
        }
    }

    pub fn is_unsolved(&self) -> bool {
        self.is_nearly_grid && self.has_blank
    }

    /// Why none of `looks` is a grid, if they show it.
    pub fn explain(looks: impl Iterator<Item = Self> + Clone) -> Option<String> {
        let side = looks.clone().find_map(|look| look.other_side);
        let size = side.map(|side| {
            format!("it looks like {side}x{side} Sudoku, and ninefold solves only 9x9")
        });
        size.or_else(|| Some(looks.into_iter().find_map(|look| look.flaw)?.to_string()))
    }
}

fn other_side(field: &[u8]) -> Option<u8> {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b",;|[]\"'".contains(byte);
    let tokens: Vec<&[u8]> = field.split(is_separator).filter(|token| !token.is_empty()).collect();
    let is_small =
        |side: u8, byte: &u8| cell(*byte).is_some_and(|digit| digit <= side) || *byte == b'-';
    [4, 6, 16].into_iter().find(|&side| {
        let (cells, mut bytes) = (usize::from(side).pow(2), tokens.iter().copied().flatten());
        let has_size = bytes.clone().count() == cells
            || tokens.len() == cells && tokens.iter().all(|token| token.len() <= 2);
        has_size
            && bytes.all(|byte| is_small(side, byte) || side == 16 && byte.is_ascii_alphanumeric())
    })
}

/// Whether `field` is mostly cells and long enough, or is what a spreadsheet leaves of a puzzle.
pub fn is_nearly_puzzle(field: &[u8]) -> bool {
    let digits = field.iter().filter(|byte| byte.is_ascii_digit()).count();
    // Among digits these stand for blanks. Alone, they are a rule.
    let odd_blanks = field.iter().filter(|byte| digits > 0 && b"-?".contains(byte)).count();
    let is_mostly_cells = 4 * (count_cells(field) + odd_blanks) >= 3 * field.len();
    is_mostly_cells && field.len() >= 70 && (field.len() <= 90 || digits > 0)
        || digits > 2 && is_exponent(&field[field.len().saturating_sub(4)..])
}
