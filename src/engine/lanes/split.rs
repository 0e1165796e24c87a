//! Makes the two sides of a guess.
//!
//! Whatever the cell, a side takes one of just four sets of candidates off each word, and a byte shuffle
//! deals them out. Masks for each cell would need no shuffle, but take 26 KB of the first cache and are slower.

use fearless_simd::{prelude::*, u32x4, u32x16};

use super::board::{Board, DIGITS, ONES, WORDS};
use crate::puzzle::{ANY_DIGIT, are_peers};

/// A board's words, with its padding.
const STRIDE: usize = Board::EMPTY.0.len();

/// A cell's *site* is in the same order as its number, but gives its band and its word without a division.
pub const fn site_of(cell: usize) -> u8 {
    (cell / WORDS * STRIDE + cell % WORDS) as u8
}

/// How a word lies to that of a guess.
#[derive(Clone, Copy)]
enum Tie {
    Apart,
    RowOrBox,
    Column,
    Same,
}

/// For a guess in each word, the shuffle that gives every word the set for its [`Tie`].
static SHUFFLES: [Board; STRIDE] = {
    let (mut shuffles, mut pair) = ([Board::EMPTY; STRIDE], 0);
    while pair < WORDS * WORDS {
        // A word has the number of its cell in the first band.
        let (word, other) = (pair / WORDS, pair % WORDS);
        let tie = match other {
            _ if other == word => Tie::Same,
            _ if other % 9 == word % 9 => Tie::Column,
            _ if are_peers(word, other) => Tie::RowOrBox,
            _ => Tie::Apart,
        };
        let byte = 4 * tie as u8;
        shuffles[word].0[other] = u32::from_le_bytes([byte, byte + 1, byte + 2, byte + 3]);
        pair += 1;
    }
    shuffles
};

/// For a guess in each band, by [`Tie`]: the candidates of its own cell, and those of its peers.
static REACH: [[[u32; 4]; 2]; 4] = {
    let (mut reach, mut band) = ([[[0; 4]; 2]; 4], 0);
    while band < 3 {
        let cell = ANY_DIGIT << (10 * band);
        reach[band] = [[0, 0, 0, cell], [0, cell, DIGITS, DIGITS ^ cell]];
        band += 1;
    }
    reach
};

/// A cell's candidates, shared out between the sides, in all cells of a word.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Sides {
    lowest: u32,
    others: u32,
    /// The others, if they are only one.
    only_other: u32,
}

static SIDES: [Sides; 512] = {
    let (mut sides, mut candidates) = ([Sides { lowest: 0, others: 0, only_other: 0 }; 512], 1);
    while candidates <= ANY_DIGIT {
        let others = candidates & (candidates - 1);
        sides[candidates as usize] = Sides {
            lowest: (candidates ^ others) * ONES,
            others: others * ONES,
            only_other: if others.is_power_of_two() { others * ONES } else { 0 },
        };
        candidates += 1;
    }
    sides
};

/// Each word's set, of the four that every block of `sets` has.
#[cfg_attr(not(unoptimised), inline(always))]
fn deal<S: Simd>(sets: u32x16<S>, shuffle: u32x16<S>) -> u32x16<S> {
    // With no byte shuffle, whole words are far quicker to look up.
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Sse2(_) = sets.simd.level() {
        let four: [u32; 4] = unroll!(tie in 4 => sets[tie]);
        return unroll!(i in 16 => four[shuffle[i] as usize / 4 % 4]).simd_into(sets.simd);
    }
    u32x16::from_bytes(sets.to_bytes().swizzle_dyn_within_blocks(shuffle.to_bytes()))
}

impl Board {
    /// Splits the board on the cell at `site`: the result has its lowest candidate, and `self` keeps the others.
    ///
    /// A digit so placed leaves its peers here, for a few vector operations. Left to the sweep, that
    /// would take a whole pass.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn split<S: Simd>(&mut self, simd: S, site: usize) -> Self {
        let (band, word) = (site / STRIDE % REACH.len(), site % STRIDE);
        let Sides { lowest, others, only_other } =
            SIDES[(self.0[word] >> (10 * band) & ANY_DIGIT) as usize];
        let [cell, peers] =
            unroll!(i in 2 => u32x16::block_splat(u32x4::simd_from(simd, REACH[band][i])));
        let losses = [cell & others | peers & lowest, cell & lowest | peers & only_other];
        let mut child = Self::EMPTY;
        unroll!(half in 2 => {
            let range = 16 * half..16 * half + 16;
            let words = u32x16::from_slice(simd, &self.0[range.clone()]);
            let shuffle = u32x16::from_slice(simd, &SHUFFLES[word].0[range.clone()]);
            let [first, second] = unroll!(side in 2 => words & !deal(losses[side], shuffle));
            first.store_slice(&mut child.0[range.clone()]);
            second.store_slice(&mut self.0[range]);
        });
        child
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::puzzle::{CELLS, Candidates};

    #[test]
    fn each_side_keeps_its_digits_and_takes_a_placed_one_off_its_peers() {
        let sides =
            [[0b1_0000_0000, 0], [0b1, 0b1_0000_0000], [0b100, 0b1_1000], [0b1, 0b1_1111_1110]];
        for (cell, kept) in (0..CELLS).flat_map(|cell| sides.map(|kept| (cell, kept))) {
            let mut marks = Candidates([ANY_DIGIT as u16; CELLS]);
            marks.0[cell] = kept[0] | kept[1];
            let mut second = Board::of(&marks);
            let first = second.split(Fallback::new(), site_of(cell).into());
            for (board, kept) in [first, second].into_iter().zip(kept) {
                let expected = std::array::from_fn(|other| match other {
                    _ if other == cell => kept,
                    _ if are_peers(cell, other) && kept.is_power_of_two() => marks.0[other] ^ kept,
                    _ => marks.0[other],
                });
                assert_eq!(board.marks().0, expected, "cell {cell}, {kept:b}");
            }
        }
    }
}
