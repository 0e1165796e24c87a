//! The bivalue universal grave. If every blank had two digits, and every unit each of its digits twice,
//! there would be two solutions or none. So one of the marks that spoil that is true.
//!
//! ```text
//! 12 .. .. | 12          All other cells are filled, and the 3 alone is one too many: it is true (type 1).
//! 12 .. .. | 123         Types 2 to 4 have several such marks, and reason as unique loops do.
//! ```

use super::sheet::Sheet;
use crate::analysis::marks::{
    ALL_NINE, Cells, Marks, Nine, UNITS, common_peers, each_cell, size, units_of,
};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;

pub const GRAVE: Difficulty = step(56, "bivalue universal grave");
const DEEPER: Difficulty = step(57, GRAVE.technique);

/// The marks without which the position is a grave.
fn spoilers(sheet: &Sheet) -> Option<Marks> {
    let is_plain = |places: Nine| matches!(size(places), 0 | 2);
    let (crowded, mut spoilers) = (sheet.marks.cells() & !sheet.marks.by_count()[1], Marks::NONE);
    for (unit, places) in sheet.places.iter().enumerate() {
        for digit in (0..9).filter(|&digit| !is_plain(places[digit])) {
            match sheet.marks.0[digit] & UNITS[unit] & crowded {
                0 => return None,
                cell if cell.is_power_of_two() => spoilers.0[digit] |= cell,
                _ => {}
            }
        }
    }
    let rest = sheet.marks - spoilers;
    let is_grave = rest.by_count()[1] == sheet.marks.cells()
        && Sheet::of(rest).places.into_iter().flatten().all(is_plain);
    (is_grave && !spoilers.is_empty()).then_some(spoilers)
}

pub fn grave(sheet: &Sheet, steps: &mut Steps) {
    let Some(spoilers) = spoilers(sheet) else { return };
    let (marks, cells) = (sheet.marks, spoilers.cells());
    let spare = (0..9).fold(0, |all, digit| all | Nine::from(spoilers.0[digit] != 0) << digit);
    let (plain, seen) = ((marks & Marks::of(ALL_NINE, cells)) - spoilers, common_peers(cells));
    if cells.is_power_of_two() {
        return steps.remove(GRAVE, plain);
    }
    if size(spare) == 1 {
        steps.remove(DEEPER, marks & Marks::of(spare, seen));
    }
    let units = units_of(cells.trailing_zeros() as usize);
    for unit in units.into_iter().filter(|&unit| cells & !UNITS[unit] == 0) {
        let shared = each_cell(cells).fold(!spare, |shared, cell| shared & sheet.digits[cell]);
        if cells.count_ones() == 2 && size(shared) == 1 {
            steps.remove(DEEPER, plain - Marks::of(shared, cells));
        }
        let others: Cells = marks.cells() & UNITS[unit] & !cells;
        for digits in (0..=ALL_NINE).filter(|&digits| size(spare) > 1 && spare & !digits == 0) {
            let within = others & !(marks & Marks::of(!digits, others)).cells();
            if within.count_ones() as usize == size(digits) - 1 && sheet.digits_of(within) == digits
            {
                let dearer = step(DEEPER.rating.0 + size(digits) as u8 - 1, DEEPER.technique);
                steps.remove(dearer, marks & Marks::of(digits, others & !within));
            }
        }
    }
}

#[test]
fn one_mark_too_many() {
    use crate::analysis::rating::tests::{found, written};

    let sheet = Sheet::of(written("12@r12c14 3@r2c4"));
    assert_eq!(found(|it| grave(&sheet, it)), (56, written("12@r2c4")));
    assert!(found(|it| grave(&Sheet::of(written("12@r12c14 3@r2c4 12@r9c9")), it)).1.is_empty());
}
