//! Turns grids into planes, and planes into grids.
//!
//! Puzzle `n` has bit `n` of a plane, so a byte serves a *group* of eight puzzles, and a block sixteen
//! groups. A digit's four bits get there in two steps: they change places within a group, and then bytes
//! do between groups.

use fearless_simd::{prelude::*, u8x16};

use super::crowd_size;
use super::planes::{Places, Planes, lines};
use crate::engine::lanes::sweep::any;
use crate::engine::lanes::transpose::{Blocks, interleave_bytes, transpose};
use crate::engine::request::Finding;
use crate::puzzle::{CELLS, CELLS_OF, Grid};

/// The cell that five stretches of sixteen leave over. It is moved a byte at a time.
const LAST: usize = CELLS - 1;

const fn puzzle(block: usize, group: usize, member: usize) -> usize {
    128 * block + 8 * group + member
}

/// Sets the givens and the blanks of a crowd of `puzzles`.
#[inline(always)]
pub fn read_givens<S: Simd, V: Blocks<S>>(puzzles: &[Grid], planes: &mut Planes<S, V>) {
    let (simd, puzzles, blocks) = (planes.simd, &puzzles[..crowd_size(V::LEN)], V::LEN / 4);
    let mut last = [V::ByteVector::splat(simd, 0); 8];
    for group in 0..16 {
        let grids = unroll!(member in 8 => {
            unroll!(block in 4 => &puzzles[puzzle(block % blocks, group, member)].0)
        });
        for first in (0..LAST).step_by(16) {
            let digits = unroll!(member in 8 => V::join(unroll!(block in 4 => {
                u8x16::from_slice(simd, &grids[member][block][first..][..16]).bitcast()
            })));
            planes.bits[first + group] = bits_of(digits);
        }
        for (last, grids) in last.iter_mut().zip(grids) {
            for block in 0..blocks {
                last[16 * block + group] = grids[block][LAST];
            }
        }
    }
    planes.bits[LAST] = bits_of(unroll!(member in 8 => V::from_bytes(last[member])));
    transpose_bytes(planes);
    for index in 0..9 {
        place_givens(planes, index);
    }
}

/// Sets a box from the bits of its cells. A digit that is not given may be in any of its lines.
#[inline(always)]
fn place_givens<S: Simd, V: Blocks<S>>(planes: &mut Planes<S, V>, index: usize) {
    let cells = unroll!(i in 9 => {
        let [one, two, four, eight] = planes.bits[usize::from(CELLS_OF[18 + index][i])];
        let low = [!(one | two), one & !two, two & !one, one & two];
        let high = [!(four | eight), four, eight];
        (low[0] & high[0], unroll!(digit in 9 => low[(digit + 1) % 4] & high[(digit + 1) / 4]))
    });
    let square = &mut planes.boxes.as_flattened_mut()[index];
    square.blanks = unroll!(i in 9 => cells[i].0);
    unroll!(digit in 9 => {
        let given = lines(unroll!(i in 9 => cells[i].1[digit]));
        let unplaced = !any(given[0]);
        let [rows, columns] = unroll!(way in 2 => unroll!(i in 3 => given[way][i] | unplaced));
        square.digits[digit] = Places { rows, columns, unplaced };
    });
}

/// The reverse of [`place_givens`], for all the digits that have been placed.
#[inline(always)]
fn spell_digits<S: Simd, V: Blocks<S>>(planes: &mut Planes<S, V>, index: usize) {
    let digits = &planes.boxes.as_flattened()[index].digits;
    for row in 0..3 {
        let in_row = unroll!(digit in 9 => digits[digit].rows[row] & !digits[digit].unplaced);
        unroll!(column in 3 => {
            let [one, two, three, four, five, six, seven, eight, nine] =
                unroll!(digit in 9 => in_row[digit] & digits[digit].columns[column]);
            let odd = one | three | five | seven | nine;
            planes.bits[usize::from(CELLS_OF[18 + index][3 * row + column])] =
                [odd, two | three | (six | seven), four | five | (six | seven), eight | nine];
        });
    }
}

/// Writes each finding as if its puzzle were solved, but with blanks for undecided cells. The grid of a
/// garbled puzzle means nothing.
#[inline(always)]
pub fn write_findings<S: Simd, V: Blocks<S>>(planes: &mut Planes<S, V>, findings: &mut [Finding]) {
    let (findings, blocks) = (&mut findings[..crowd_size(V::LEN)], V::LEN / 4);
    for index in 0..9 {
        spell_digits(planes, index);
    }
    transpose_bytes(planes);
    let last = digits_of(planes.bits[LAST]);
    for group in 0..16 {
        let stretches = unroll!(stretch in 5 => digits_of(planes.bits[16 * stretch + group]));
        unroll!(member in 8 => for block in 0..blocks {
            let finding = &mut findings[puzzle(block, group, member)];
            (finding.solutions, finding.guesses) = (1, 0);
            for (cells, digits) in finding.solution.0.chunks_exact_mut(16).zip(&stretches) {
                digits[member].block(block).to_bytes().store_slice(cells);
            }
            finding.solution.0[LAST] = last[member].to_bytes()[16 * block + group];
        });
    }
}

/// Turns a digit of each member of a group into their four bits, in each byte.
#[inline(always)]
fn bits_of<S: Simd, V: Blocks<S>>(digits: [V; 8]) -> [V; 4] {
    transpose_nibbles(unroll!(member in 4 => digits[member] | digits[member + 4] << 4))
}

/// The reverse of [`bits_of`].
#[inline(always)]
fn digits_of<S: Simd, V: Blocks<S>>(bits: [V; 4]) -> [V; 8] {
    let pairs = transpose_nibbles(bits);
    unroll!(member in 8 => pairs[member % 4] >> (member as u32 & 4) & 0x0f0f_0f0f)
}

/// Within each nibble, bit `j` of the `i`th vector changes places with bit `i` of the `j`th.
#[inline(always)]
fn transpose_nibbles<S: Simd, V: Blocks<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ([a, c], [b, d]) = (exchange(a, c, 2, 0x3333_3333), exchange(b, d, 2, 0x3333_3333));
    let ([a, b], [c, d]) = (exchange(a, b, 1, 0x5555_5555), exchange(c, d, 1, 0x5555_5555));
    [a, b, c, d]
}

/// Swaps the `low` bits of `b` with those of `a` that are `distance` higher.
#[inline(always)]
fn exchange<S: Simd, V: Blocks<S>>(a: V, b: V, distance: u32, low: u32) -> [V; 2] {
    let differences = (a >> distance ^ b) & low;
    [a ^ differences << distance, b ^ differences]
}

/// Within each stretch and block, byte `j` of the `i`th cell changes places with byte `i` of the `j`th.
#[inline(always)]
fn transpose_bytes<S: Simd, V: Blocks<S>>(planes: &mut Planes<S, V>) {
    for first in (0..LAST).step_by(16) {
        for bit in 0..4 {
            let fours = unroll!(i in 4 => {
                interleave_bytes(unroll!(j in 4 => planes.bits[first + 4 * i + j][bit]))
            });
            unroll!(i in 4 => {
                let rows = transpose(unroll!(j in 4 => fours[j][i]));
                unroll!(j in 4 => planes.bits[first + 4 * i + j][bit] = rows[j]);
            });
        }
    }
}
