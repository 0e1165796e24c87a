//! A pivot that sees two cells of two candidates, one of which must take the digit that they share.
//!
//! ```text
//! 12 -- -- | .. 13 ..     Whichever the pivot 12 is, 13 or 23 is 3, and no cell that sees both can be:
//! .. .. 23 | -- -- --     an XY-wing. In an XYZ-wing the pivot has the 3 too, and must be seen as well.
//! ```

use super::sheet::Sheet;
use crate::analysis::marks::{Marks, PEERS, each_cell, size};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;

pub const XY_WING: Difficulty = step(42, "XY-wing");
const XYZ_WING: Difficulty = step(44, "XYZ-wing");

pub fn wings(sheet: &Sheet, steps: &mut Steps) {
    let [_, pairs, triples] = sheet.marks.by_count();
    for pivot in each_cell(pairs | triples) {
        let digits = sheet.digits[pivot];
        let is_pincer = |&cell: &usize| size(digits & !sheet.digits[cell]) == 1;
        let mut pincers = each_cell(PEERS[pivot] & pairs).filter(is_pincer);
        while let Some(one) = pincers.next() {
            for other in pincers.clone() {
                let (a, b) = (sheet.digits[one], sheet.digits[other]);
                if size(a | b) == 3 && digits & !(a | b) == 0 {
                    let (step, also) = match digits & a & b {
                        0 => (XY_WING, !0),
                        _ if size(digits) == 3 => (XYZ_WING, PEERS[pivot]),
                        _ => continue,
                    };
                    steps.remove(
                        step,
                        sheet.marks & Marks::of(a & b, PEERS[one] & PEERS[other] & also),
                    );
                }
            }
        }
    }
}

#[test]
fn xy_and_xyz() {
    use crate::analysis::rating::tests::{board, found, written};

    let sheet = |only| Sheet::of(board(only, ""));
    assert_eq!(
        found(|it| wings(&sheet("12@r1c1 13@r1c5 23@r2c3"), it)),
        (42, written("3@r1c23 3@r2c456"))
    );
    assert_eq!(found(|it| wings(&sheet("123@r1c1 13@r1c5 23@r2c3"), it)), (44, written("3@r1c23")));
}
