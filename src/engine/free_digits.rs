//! The state of the scalar searches: nine-bit masks of the digits that each unit still lacks.

use crate::puzzle::{Grid, UNITS_OF};

const ALL: u16 = 0x1ff;

/// The number of digits in each mask.
static SIZE: [u8; 512] = {
    let (mut table, mut mask) = ([0; 512], 1);
    while mask < 512 {
        table[mask] = table[mask & (mask - 1)] + 1;
        mask += 1;
    }
    table
};

/// The lowest digit in each mask.
static LOWEST: [u8; 512] = {
    let (mut table, mut mask) = ([0; 512], 1);
    while mask < 512 {
        table[mask] = if mask % 2 == 1 { 1 } else { table[mask / 2] + 1 };
        mask += 1;
    }
    table
};

/// A set of digits, which iterates from the lowest.
#[derive(Clone, Copy)]
pub struct Digits(u16);

impl Digits {
    #[inline]
    pub fn size(self) -> u8 {
        SIZE[usize::from(self.0 & ALL)]
    }

    pub fn mask(self) -> u16 {
        self.0
    }

    #[inline]
    pub fn among(self, marks: u16) -> Self {
        Self(self.0 & marks)
    }

    #[inline]
    pub fn has(self, digit: u8) -> bool {
        self.0 & bit(digit) != 0
    }
}

impl Iterator for Digits {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        let lowest = LOWEST[usize::from(self.0 & ALL)];
        self.0 &= self.0.checked_sub(1)?;
        Some(lowest)
    }
}

#[inline]
fn bit(digit: u8) -> u16 {
    1 << digit >> 1
}

/// A grid whose digits do not clash, with the free digits of each row, column and box.
#[derive(Clone, Copy)]
pub struct FreeDigits {
    grid: Grid,
    /// Padded to a power of two, so that a mask stands in for a bounds check.
    free: [u16; 32],
}

impl FreeDigits {
    /// `None` if the givens clash.
    pub fn new(puzzle: &Grid) -> Option<Self> {
        let mut state = Self { grid: Grid::EMPTY, free: [ALL; 32] };
        for (cell, &digit) in puzzle.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            state.candidates(cell).has(digit).then(|| state.place(cell, digit))?;
        }
        Some(state)
    }

    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn blanks(&self) -> impl Iterator<Item = usize> {
        self.grid.0.iter().enumerate().filter(|&(_, &digit)| digit == 0).map(|(cell, _)| cell)
    }

    #[inline]
    pub fn candidates(&self, cell: usize) -> Digits {
        Digits(
            UNITS_OF[cell]
                .iter()
                .fold(ALL, |digits, &unit| digits & self.free[usize::from(unit % 32)]),
        )
    }

    #[inline]
    pub fn place(&mut self, cell: usize, digit: u8) {
        self.grid.0[cell] = digit;
        self.toggle(cell, digit);
    }

    /// Makes `cell` blank, if it is not.
    #[inline]
    pub fn clear(&mut self, cell: usize) {
        let digit = std::mem::take(&mut self.grid.0[cell]);
        self.toggle(cell, digit);
    }

    #[inline]
    fn toggle(&mut self, cell: usize, digit: u8) {
        for unit in UNITS_OF[cell] {
            self.free[usize::from(unit % 32)] ^= bit(digit);
        }
    }
}
