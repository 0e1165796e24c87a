//! Two to four rows that have a digit in as many columns between them, or the other way round.
//!
//! ```text
//! 1 / / | / 1 / | / / /     Both rows have their 1 in the same two columns, so those columns have none
//! - . . | . - . | . . .     elsewhere: an X-wing. Three rows make a swordfish, and four a jellyfish.
//! 1 / / | / 1 / | / / /
//! ```

use super::sheet::{Pattern, Sheet, locked_sets};
use crate::analysis::marks::{Cells, Marks, Nine, UNITS};
use crate::puzzle::set_bits;

pub fn fish(sheet: &Sheet, count: usize, found: &mut dyn FnMut(Pattern)) {
    let cells = |first: usize, lines: Nine| {
        set_bits(lines).fold(0, |all: Cells, line| all | UNITS[first + line])
    };
    for digit in 0..9 {
        for (along, across) in [(9, 0), (0, 9)] {
            let places = std::array::from_fn(|line| sheet.places[along + line][digit]);
            // With fewer lines left, a smaller fish lies the other way.
            if places.iter().filter(|&&places| places != 0).count() < 2 * count {
                break;
            }
            locked_sets(&places, count, |lines, crossing| {
                if set_bits(crossing).any(|line| sheet.places[across + line][digit] & !lines != 0) {
                    let (base, cover) = (cells(along, lines), cells(across, crossing));
                    let removes = sheet.marks & Marks::of(1 << digit, cover & !base);
                    found(Pattern { removes, premise: Marks::of(1 << digit, base & !cover) });
                }
            });
        }
    }
}

#[test]
fn x_wing_and_swordfish() {
    use crate::analysis::rating::tests::{board, removed, written};

    let wing = Sheet::of(board("", "1@r13c2346789"));
    assert_eq!(removed(|it| fish(&wing, 2, it)), written("1@r2456789c15"));
    let sword = Sheet::of(board("", "7@r235689c147 7@r1c1 7@r4c4"));
    assert_eq!(removed(|it| fish(&sword, 3, it)), written("7@r147c235689"));
    assert_eq!(removed(|it| fish(&sword, 2, it)), Marks::NONE);
}
