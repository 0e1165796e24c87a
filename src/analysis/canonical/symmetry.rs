//! Keeps the arrangements of a symmetric grid from multiplying from band to band.

use std::collections::HashMap;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::lines::{LANES, LineSet, Lines, sorted};
use crate::puzzle::set_bits;

/// So many arrangements tie after a whole band only if the grid is symmetric.
pub const MANY: usize = 24;
/// Comparing costs more than going on does, so it is given up after so many with no twin.
const PATIENCE: usize = 400;

/// What an arrangement makes of the lines still to come, which are one whole band or two.
pub struct View {
    pub unused: LineSet,
    pub columns: [u8; 16],
    /// Of each digit, in the high half of a byte. Anything below 16 says that it has none.
    pub names: [u8; 16],
}

/// Those that show the same bands in some order would end alike, so one stands for all.
#[cold]
pub fn merge<T>(arrangements: &mut Vec<T>, lines: &Lines, view: impl Fn(&T) -> View) {
    let (mut seen, mut since_a_twin, mut kept) = (HashMap::new(), 0, 0);
    dispatch!(Level::new(), simd => for index in 0..arrangements.len() {
        let mut is_new = true;
        if since_a_twin < PATIENCE {
            let bands = bands(simd, lines, view(&arrangements[index]));
            // Hashing all of them would take longer than the rest does. A collision only costs a twin.
            let digest = bands.as_flattened().iter().fold(0, |sum: u128, &row| sum.rotate_left(21) ^ row);
            seen.entry(digest).and_modify(|known| is_new = *known != bands).or_insert(bands);
        }
        arrangements.swap(kept, index);
        (kept, since_a_twin) = if is_new { (kept + 1, since_a_twin + 1) } else { (kept, 0) };
    });
    arrangements.truncate(kept);
}

#[inline(always)]
fn bands<S: Simd>(simd: S, lines: &Lines, view: View) -> [[u128; 3]; 2] {
    let (names, columns) =
        (u8x16::simd_from(simd, view.names), u8x16::simd_from(simd, view.columns));
    let (marks, mut bands) = (names.max(u8x16::simd_from(simd, LANES)), [[0; 3]; 2]);
    for (row, line) in bands.as_flattened_mut().iter_mut().zip(set_bits(view.unused)) {
        *row = u128::from_le_bytes(
            marks.swizzle_dyn(lines.vector(simd, line).swizzle_dyn(columns)).to_array(),
        );
    }
    let [one, other] = bands.map(sorted);
    [one.min(other), one.max(other)]
}
