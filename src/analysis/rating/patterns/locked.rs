//! Locked candidates: all of a digit's places in one unit lie in a second, which can have no others.
//!
//! ```text
//! 1 1 / | - - - | - - -     The box has its 1 in the top row, so that row has none elsewhere: pointing.
//! / / / |                   From a line to a box, it is claiming. If that leaves a like unit one place
//! / / / |                   for the digit, the step is direct.
//! ```

use super::sheet::{Pattern, Sheet};
use crate::analysis::marks::{Cells, Marks, UNITS, each_cell, size, units_of};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;

pub const DIRECT_POINTING: Difficulty = step(17, "direct pointing");
const DIRECT_CLAIMING: Difficulty = step(19, "direct claiming");
pub const POINTING: Difficulty = step(26, "pointing");
pub const CLAIMING: Difficulty = step(28, "claiming");

const FIRST_BOX: usize = 18;

/// Gives the digit, the two units, and the cells that lose the digit. Boxes come first.
#[inline]
fn find(sheet: &Sheet, mut found: impl FnMut(usize, usize, usize, Cells)) {
    for unit in (FIRST_BOX..27).chain(0..FIRST_BOX) {
        for (digit, places) in sheet.places[unit].into_iter().enumerate() {
            let lies_in =
                |parts: [u16; 3]| parts.iter().fold(false, |any, part| any | (places & !part == 0));
            let is_locked =
                lies_in([0o7, 0o70, 0o700]) | (unit >= FIRST_BOX) & lies_in([0o111, 0o222, 0o444]);
            if !(is_locked & (size(places) > 1)) {
                continue;
            }
            let (inside, outside) =
                (sheet.marks.0[digit] & UNITS[unit], sheet.marks.0[digit] & !UNITS[unit]);
            for other in units_of(inside.trailing_zeros() as usize) {
                if inside & !UNITS[other] == 0 && outside & UNITS[other] != 0 {
                    found(digit, unit, other, outside & UNITS[other]);
                }
            }
        }
    }
}

pub fn direct(sheet: &Sheet, steps: &mut Steps) {
    find(sheet, |digit, unit, other, losers| {
        let step = if unit >= FIRST_BOX { DIRECT_POINTING } else { DIRECT_CLAIMING };
        for like in each_cell(losers).map(|cell| units_of(cell)[unit / 9]) {
            let left = sheet.marks.0[digit] & UNITS[like] & !UNITS[other];
            if left.is_power_of_two() {
                steps.place(step, left.trailing_zeros() as usize, digit);
            }
        }
    });
}

pub fn steps(sheet: &Sheet, steps: &mut Steps) {
    find(sheet, |digit, unit, _, losers| {
        steps.remove(
            if unit >= FIRST_BOX { POINTING } else { CLAIMING },
            Marks::of(1 << digit, losers),
        );
    });
}

pub fn patterns(sheet: &Sheet, found: &mut dyn FnMut(Pattern)) {
    find(sheet, |digit, unit, other, losers| {
        let [removes, premise] =
            [losers, UNITS[unit] & !UNITS[other]].map(|it| Marks::of(1 << digit, it));
        found(Pattern { removes, premise });
    });
}

#[test]
fn pointing_claiming_and_direct() {
    use crate::analysis::rating::tests::{board, found, written};

    let sheet = |absent| Sheet::of(board("", absent));
    let pointing = "1@r23c123 1@r1c3";
    assert_eq!(found(|it| steps(&sheet(pointing), it)), (26, written("1@r1c456789")));
    assert_eq!(found(|it| steps(&sheet("1@r1c456789"), it)), (28, written("1@r23c123")));
    let nearly_single = sheet("1@r23c123 1@r1c3 1@r2c456 1@r3c45");
    assert_eq!(found(|it| direct(&nearly_single, it)), (17, written("1@r3c6")));
}
