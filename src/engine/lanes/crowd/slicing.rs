//! Turns grids into planes, and planes into grids.
//!
//! Puzzle `n` has bit `n` of a plane, so a byte serves a *group* of eight puzzles, and a block sixteen
//! groups. A digit's four bits get there in two steps: they change places within a group, and then bytes
//! do between groups. Meanwhile they wait in the first four planes of a cell.

use fearless_simd::{prelude::*, u8x16};

use super::crowd_size;
use super::planes::Planes;
use crate::engine::lanes::transpose::{Blocks, interleave_bytes, transpose};
use crate::engine::request::Finding;
use crate::puzzle::{CELLS, Grid};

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
            planes.candidates[first + group][..4].copy_from_slice(&bits_of(digits));
        }
        for (last, grids) in last.iter_mut().zip(grids) {
            for block in 0..blocks {
                last[16 * block + group] = grids[block][LAST];
            }
        }
    }
    let last = bits_of(unroll!(member in 8 => V::from_bytes(last[member])));
    planes.candidates[LAST][..4].copy_from_slice(&last);
    transpose_bytes(planes);
    for (cell, blank) in planes.candidates.iter_mut().zip(&mut planes.blanks) {
        let [one, two, four, eight, ..] = *cell;
        let low = [!(one | two), one & !two, two & !one, one & two];
        let high = [!(four | eight), four, eight];
        *blank = low[0] & high[0];
        *cell = unroll!(i in 9 => low[(i + 1) % 4] & high[(i + 1) / 4]);
    }
}

/// Writes each finding as if its puzzle were solved, but with blanks for undecided cells. That uses up
/// the planes.
///
/// Gives the puzzles with an empty cell. That may have been a given, so their grids mean nothing.
#[inline(always)]
pub fn write_findings<S: Simd, V: Blocks<S>>(
    planes: &mut Planes<S, V>,
    findings: &mut [Finding],
) -> V {
    let mut filled = V::splat(planes.simd, !0);
    let (findings, blocks) = (&mut findings[..crowd_size(V::LEN)], V::LEN / 4);
    for (cell, &blank) in planes.candidates.iter_mut().zip(&planes.blanks) {
        let [one, two, three, four, five, six, seven, eight, nine] = *cell;
        let odd = one | three | five | seven | nine;
        let bits = [odd, two | three | (six | seven), four | five | (six | seven), eight | nine];
        filled &= bits[0] | bits[1] | bits[2] | bits[3];
        cell[..4].copy_from_slice(&unroll!(bit in 4 => bits[bit] & !blank));
    }
    transpose_bytes(planes);
    let last = digits_of(&planes.candidates[LAST]);
    for group in 0..16 {
        let stretches =
            unroll!(stretch in 5 => digits_of(&planes.candidates[16 * stretch + group]));
        unroll!(member in 8 => for block in 0..blocks {
            let finding = &mut findings[puzzle(block, group, member)];
            (finding.solutions, finding.guesses) = (1, 0);
            for (cells, digits) in finding.solution.0.chunks_exact_mut(16).zip(&stretches) {
                digits[member].block(block).to_bytes().store_slice(cells);
            }
            finding.solution.0[LAST] = last[member].to_bytes()[16 * block + group];
        });
    }
    !filled
}

/// Turns a digit of each member of a group into their four bits, in each byte.
#[inline(always)]
fn bits_of<S: Simd, V: Blocks<S>>(digits: [V; 8]) -> [V; 4] {
    transpose_nibbles(unroll!(member in 4 => digits[member] | digits[member + 4] << 4))
}

/// The reverse of [`bits_of`].
#[inline(always)]
fn digits_of<S: Simd, V: Blocks<S>>(&[one, two, four, eight, ..]: &[V; 9]) -> [V; 8] {
    let pairs = transpose_nibbles([one, two, four, eight]);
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
                interleave_bytes(unroll!(j in 4 => planes.candidates[first + 4 * i + j][bit]))
            });
            unroll!(i in 4 => {
                let rows = transpose(unroll!(j in 4 => fours[j][i]));
                unroll!(j in 4 => planes.candidates[first + 4 * i + j][bit] = rows[j]);
            });
        }
    }
}
