//! Unique loops. If some cells had only the same two digits, and each unit two of them or none, the
//! digits could change places. A puzzle has one solution, so some *guardian* holds another digit.
//!
//! ```text
//! 12 .. .. | 12          One guardian has neither 1 nor 2 (type 1). If guardians have one digit to spare,
//! 12 .. .. | 123         no cell that sees all has it (2). Two act as one cell in a set (3). If their
//! ```                    unit has no other 1, neither is 2 (4).

use super::sheet::Sheet;
use crate::analysis::marks::{
    ALL_NINE, Cells, Marks, Nine, UNITS, cells_at, common_peers, each_cell, size, units_of,
};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;
use crate::puzzle::set_bits;

pub const RECTANGLE: Difficulty = step(45, "unique rectangle");

/// The search for the loops of one pair of digits.
struct Loops<'a> {
    sheet: &'a Sheet,
    pair: Nine,
    /// The cells that have both digits, and may still be used.
    usable: Cells,
    steps: &'a mut Steps,
}

/// Part of a loop. Its cells take the two digits in turn.
#[derive(Clone, Copy, Default)]
struct Arc {
    cells: Cells,
    length: usize,
    guardians: Cells,
    /// The guardians' other digits.
    spare: Nine,
    /// The units that have a cell of each turn.
    units: [u32; 2],
}

pub fn loops(sheet: &Sheet, steps: &mut Steps) {
    let pairs = sheet.marks.by_count()[1];
    for first in each_cell(pairs) {
        let pair = sheet.digits[first];
        let with_both = set_bits(pair).fold(!0, |cells, digit| cells & sheet.marks.0[digit]);
        // Each loop is found from its first plain cell.
        let usable = with_both & !(pairs & ((1 << first) - 1));
        Loops { sheet, pair, usable, steps }.extend(Arc::default(), first, 0);
    }
}

impl Loops<'_> {
    fn extend(&mut self, mut arc: Arc, cell: usize, turn: usize) {
        let units = units_of(cell).iter().fold(0, |units, unit| units | 1 << unit);
        let spare = self.sheet.digits[cell] & !self.pair;
        let has_two_guardians = arc.guardians & arc.guardians.wrapping_sub(1) != 0;
        if arc.units[turn] & units != 0
            || spare != 0 && has_two_guardians && size(arc.spare | spare) > 1
        {
            return;
        }
        (arc.cells, arc.length, arc.spare) =
            (arc.cells | 1 << cell, arc.length + 1, arc.spare | spare);
        arc.guardians |= Cells::from(spare != 0) << cell;
        arc.units[turn] |= units;
        match set_bits(arc.units[0] ^ arc.units[1]).next() {
            None => self.judge(&arc),
            Some(unit) => each_cell(self.usable & UNITS[unit] & !arc.cells)
                .for_each(|next| self.extend(arc, next, (arc.units[0] >> unit & 1) as usize)),
        }
    }

    fn judge(&mut self, arc: &Arc) {
        let kind = match arc.length {
            4 => RECTANGLE,
            length => step([46, 47, 50][(length / 2 - 3).min(2)], "unique loop"),
        };
        let (marks, guardians) = (self.sheet.marks, arc.guardians);
        if guardians.is_power_of_two() {
            return self.steps.remove(kind, Marks::of(self.pair, guardians));
        }
        if size(arc.spare) == 1 {
            self.steps.remove(kind, marks & Marks::of(arc.spare, common_peers(guardians)));
        }
        if guardians.count_ones() != 2 {
            return;
        }
        let units = units_of(guardians.trailing_zeros() as usize);
        for unit in units.into_iter().filter(|&unit| guardians & !UNITS[unit] == 0) {
            if let Some(locked) =
                set_bits(self.pair).find(|&digit| size(self.sheet.places[unit][digit]) == 2)
            {
                self.steps.remove(kind, Marks::of(self.pair & !(1 << locked), guardians));
            }
            if size(arc.spare) > 1 {
                self.sets(arc, unit, kind);
            }
        }
    }

    /// Type 3. Each cell of the set past its first adds a tenth.
    fn sets(&mut self, arc: &Arc, unit: usize, kind: Difficulty) {
        let (sheet, blanks, least) = (self.sheet, self.sheet.blanks_in(unit), size(arc.spare));
        let others = sheet.marks.cells() & UNITS[unit] & !arc.guardians;
        let dearer = |cells: usize| step(kind.rating.0 + cells as u8 - 1, kind.technique);
        let shared = each_cell(arc.guardians).fold(arc.spare, |it, cell| it & sheet.digits[cell]);
        for digits in (0..=ALL_NINE).filter(|&digits| (least..=blanks / 2).contains(&size(digits)))
        {
            let count = size(digits);
            if arc.spare & !digits == 0 {
                let within = others & !(sheet.marks & Marks::of(!digits, others)).cells();
                if within.count_ones() as usize == count - 1
                    && sheet.digits_of(within) | shared == digits
                {
                    self.steps
                        .remove(dearer(count), sheet.marks & Marks::of(digits, others & !within));
                }
            }
            if self.pair & !digits == 0 && arc.spare & digits == 0 && 2 * count < blanks {
                let places = set_bits(digits).map(|digit| sheet.places[unit][digit]);
                let all = places.clone().fold(0, |all, places| all | places);
                if size(all) == count + 1 && places.into_iter().all(|places| places != 0) {
                    let cells = cells_at(unit, all) & others;
                    self.steps.remove(dearer(count - 1), sheet.marks & Marks::of(!digits, cells));
                }
            }
        }
    }
}

#[test]
fn each_type_and_a_longer_loop() {
    use crate::analysis::rating::tests::{board, found, written};

    for (only, absent, rating, removes) in [
        ("12@r12c1 12@r1c4 123@r2c4", "", 45, "12@r2c4"),
        ("12@r12c1 123@r12c4", "", 45, "3@r3456789c4 3@r123c56"),
        ("12@r12c1 123@r1c4 124@r2c4 34@r9c4", "", 46, "34@r345678c4"),
        ("12@r12c1", "1@r3456789c4", 45, "2@r12c4"),
        ("12@r13c1 12@r12c4 12@r2c7", "12@r1c7 12@r2c1 12@r3c4", 46, "12@r3c7"),
    ] {
        let sheet = Sheet::of(board(only, absent));
        assert_eq!(found(|it| loops(&sheet, it)), (rating, written(removes)), "{only}");
    }
    // In four boxes, the digits cannot change places.
    assert!(found(|it| loops(&Sheet::of(board("12@r14c1 12@r1c4", "")), it)).1.is_empty());
}
