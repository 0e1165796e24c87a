//! Sets of candidates, as a set of cells for each digit. Digits count from 0 here.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use crate::puzzle::{CELLS, CELLS_OF, Grid, UNITS_OF, set_bits};

/// A bit for each cell.
pub type Cells = u128;
/// A bit for each digit, or for each place in a unit.
pub type Nine = u16;

pub const ALL_CELLS: Cells = (1 << CELLS) - 1;
pub const ALL_NINE: Nine = 0x1ff;

/// The rows, the columns and the boxes.
pub static UNITS: [Cells; 27] = {
    let (mut units, mut index) = ([0; 27], 0);
    while index < 27 * 9 {
        units[index / 9] |= 1 << CELLS_OF[index / 9][index % 9];
        index += 1;
    }
    units
};

pub static PEERS: [Cells; CELLS] = {
    let (mut peers, mut index) = ([0; CELLS], 0);
    while index < 3 * CELLS {
        let cell = index / 3;
        peers[cell] |= UNITS[UNITS_OF[cell][index % 3] as usize] & !(1 << cell);
        index += 1;
    }
    peers
};

/// The number of bits in a [`Nine`]. Not every x86-64 has an instruction for that.
#[inline(always)]
pub fn size(nine: Nine) -> usize {
    static SIZES: [u8; 512] = {
        let (mut sizes, mut nine) = ([0; 512], 0);
        while nine < 512 {
            sizes[nine] = nine.count_ones() as u8;
            nine += 1;
        }
        sizes
    };
    SIZES[usize::from(nine) % 512].into()
}

#[inline(always)]
pub fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
pub fn units_of(cell: usize) -> [usize; 3] {
    UNITS_OF[cell].map(usize::from)
}

/// The cells at some places of a unit.
pub fn cells_at(unit: usize, places: Nine) -> Cells {
    set_bits(places).fold(0, |cells, place| cells | 1 << CELLS_OF[unit][place])
}

/// The cells that see all of these.
pub fn common_peers(cells: Cells) -> Cells {
    each_cell(cells).fold(ALL_CELLS, |common, cell| common & PEERS[cell])
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks(pub [Cells; 9]);

impl Marks {
    pub const NONE: Self = Self([0; 9]);

    /// Each of `digits` in each of `cells`.
    #[inline]
    pub fn of(digits: Nine, cells: Cells) -> Self {
        Self(std::array::from_fn(|digit| if digits >> digit & 1 == 1 { cells } else { 0 }))
    }

    /// The digits that a grid has.
    pub fn given(grid: &Grid) -> Self {
        // By bands, since a shift of 128 bits is slow.
        let mut bands = [[0_u32; 16]; 3];
        for (band, digits) in bands.iter_mut().zip(grid.0.as_chunks::<27>().0) {
            (0..27).for_each(|place| band[usize::from(digits[place] % 16)] |= 1 << place);
        }
        let cells =
            |digit| bands.iter().rfold(0, |all, it: &[_; 16]| all << 27 | Cells::from(it[digit]));
        Self(std::array::from_fn(|digit: usize| cells(digit + 1)))
    }

    /// What the givens leave to a puzzle's blanks.
    pub fn open(puzzle: &Grid) -> Self {
        let mut marks = Self([ALL_CELLS; 9]);
        marks.place(&Self::given(puzzle));
        marks
    }

    /// Fills some cells, which leaves them with no marks.
    pub fn place(&mut self, placed: &Self) {
        let filled = placed.cells();
        for (cells, placed) in self.0.iter_mut().zip(placed.0) {
            *cells &= !each_cell(placed).fold(filled, |taken, cell| taken | PEERS[cell]);
        }
    }

    /// Those that have any mark.
    #[inline]
    pub fn cells(&self) -> Cells {
        self.0.iter().fold(0, |all, cells| all | cells)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.cells() == 0
    }

    #[inline]
    pub fn has(&self, cell: usize, digit: usize) -> bool {
        self.0[digit] >> cell & 1 == 1
    }

    /// The cells that have one mark, two, and three.
    pub fn by_count(&self) -> [Cells; 3] {
        let mut least = [0; 4];
        for cells in self.0 {
            (1..4).rev().for_each(|count| least[count] |= least[count - 1] & cells);
            least[0] |= cells;
        }
        [0, 1, 2].map(|count| least[count] & !least[count + 1])
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(Cells, Cells) -> Cells) -> Self {
        Self(std::array::from_fn(|digit| join(self.0[digit], other.0[digit])))
    }
}

impl BitAnd for Marks {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Marks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Marks {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl BitOrAssign for Marks {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for Marks {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
