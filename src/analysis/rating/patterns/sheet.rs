//! A position's marks, laid out for finding patterns.

use crate::analysis::marks::{Cells, Marks, Nine, each_cell, size};
use crate::puzzle::{CELLS, CELLS_OF, UNITS_OF, set_bits};

/// Where each cell is in its row, its column and its box, as a bit.
static PLACES: [[Nine; 3]; CELLS] = {
    let (mut places, mut index) = ([[0; 3]; CELLS], 0);
    while index < 27 * 9 {
        places[CELLS_OF[index / 9][index % 9] as usize][index / 81] = 1 << (index % 9);
        index += 1;
    }
    places
};

pub struct Sheet {
    pub marks: Marks,
    /// Of each cell.
    pub digits: [Nine; CELLS],
    /// Of each digit in each unit.
    pub places: [[Nine; 9]; 27],
}

/// A pattern that can also serve within a chain.
pub struct Pattern {
    pub removes: Marks,
    /// The marks whose absence makes it.
    pub premise: Marks,
}

impl Sheet {
    pub fn of(marks: Marks) -> Self {
        let mut sheet = Self { marks, digits: [0; CELLS], places: [[0; 9]; 27] };
        for (digit, cells) in marks.0.into_iter().enumerate() {
            for cell in each_cell(cells) {
                sheet.digits[cell] |= 1 << digit;
                for (unit, place) in UNITS_OF[cell].into_iter().zip(PLACES[cell]) {
                    sheet.places[usize::from(unit)][digit] |= place;
                }
            }
        }
        sheet
    }

    /// The digits at each place of a unit.
    pub fn digits_in(&self, unit: usize) -> [Nine; 9] {
        CELLS_OF[unit].map(|cell| self.digits[usize::from(cell)])
    }

    /// The digits that any of `cells` has.
    pub fn digits_of(&self, cells: Cells) -> Nine {
        each_cell(cells).fold(0, |all, cell| all | self.digits[cell])
    }

    pub fn blanks_in(&self, unit: usize) -> usize {
        size(self.places[unit].iter().fold(0, |all, places| all | places))
    }
}

/// Gives each choice of `count` of the nine `sets` that have `count` members between them, and those
/// members. No set of a choice has just one.
#[inline]
pub fn locked_sets(sets: &[Nine; 9], count: usize, mut found: impl FnMut(Nine, Nine)) {
    let fits = |index: usize| Nine::from((2..=count).contains(&size(sets[index]))) << index;
    let eligible = (0..9).fold(0, |all, index| all | fits(index));
    if size(eligible) >= count {
        extend(sets, count, eligible, [0, 0], &mut found);
    }
}

fn extend(
    sets: &[Nine; 9],
    count: usize,
    eligible: Nine,
    [chosen, members]: [Nine; 2],
    found: &mut impl FnMut(Nine, Nine),
) {
    for index in set_bits(eligible) {
        let (chosen, members) = (chosen | 1 << index, members | sets[index]);
        match (size(members) <= count, size(chosen) == count) {
            (true, true) if size(members) == count => found(chosen, members),
            (true, false) => extend(sets, count, eligible & !1 << index, [chosen, members], found),
            _ => {}
        }
    }
}
