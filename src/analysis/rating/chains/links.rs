//! A position's marks, numbered, and the groups of them that have exactly one true member.

use crate::analysis::marks::{ALL_NINE, Marks, UNITS, each_cell, units_of};
use crate::analysis::rating::scale::Difficulty;
use crate::analysis::rating::steps::Steps;
use crate::puzzle::CELLS;

/// One for each cell, and then one for each digit of each unit.
pub const GROUPS: usize = CELLS + 27 * 9;

/// A mark, by its number, that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub mark: u16,
    pub is_on: bool,
}

impl Node {
    pub fn new(mark: usize, is_on: bool) -> Self {
        Self { mark: mark as u16, is_on }
    }

    pub fn opposite(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }
}

pub struct Links {
    pub marks: Marks,
    /// Of each mark: its cell, and its digit in its box, its row and its column.
    pub groups_of: Vec<[u16; 4]>,
    pub sizes: [u8; GROUPS],
    members: [[u16; 9]; GROUPS],
    /// The groups of cells and those of digits that are not empty, the smallest first. Loops over their
    /// members are then easy to predict.
    pub by_size: [Vec<u16>; 2],
}

impl Links {
    pub fn of(marks: Marks) -> Self {
        let (mut sizes, mut members) = ([0_u8; GROUPS], [[0; 9]; GROUPS]);
        let mut groups_of = Vec::with_capacity(320);
        for (digit, cells) in marks.0.into_iter().enumerate() {
            for cell in each_cell(cells) {
                let [row, column, square] = units_of(cell).map(|unit| CELLS + 9 * unit + digit);
                for group in [cell, square, row, column] {
                    members[group][usize::from(sizes[group])] = groups_of.len() as u16;
                    sizes[group] += 1;
                }
                groups_of.push([cell, square, row, column].map(|group| group as u16));
            }
        }
        let by_size = [0..CELLS, CELLS..GROUPS].map(|groups| {
            let mut starts = [0; 11];
            groups.clone().for_each(|group| starts[usize::from(sizes[group]) + 1] += 1);
            (1..11).for_each(|size| starts[size] += starts[size - 1]);
            let (empty, mut sorted) = (starts[1], vec![0; groups.len()]);
            for group in groups {
                let start = &mut starts[usize::from(sizes[group])];
                sorted[*start] = group as u16;
                *start += 1;
            }
            sorted.drain(..empty);
            sorted
        });
        Self { marks, groups_of, sizes, members, by_size }
    }

    pub fn len(&self) -> usize {
        self.groups_of.len()
    }

    #[inline(always)]
    pub fn members(&self, group: u16) -> &[u16] {
        &self.members[usize::from(group)][..self.sizes[usize::from(group)].into()]
    }

    pub fn groups(&self) -> impl Iterator<Item = u16> {
        self.by_size.iter().flatten().copied()
    }

    #[inline]
    pub fn cell_and_digit(&self, mark: usize) -> (usize, usize) {
        let [cell, square, ..] = self.groups_of[mark].map(usize::from);
        (cell, (square - CELLS) % 9)
    }

    /// The number of a mark that the position has.
    pub fn number(&self, cell: usize, digit: usize) -> usize {
        let mut marks = self.members(cell as u16).iter().map(|&mark| usize::from(mark));
        marks.find(|&mark| self.cell_and_digit(mark).1 == digit).expect("the position has the mark")
    }

    /// The numbers of those of `marks` that the position has.
    pub fn numbers(&self, marks: Marks) -> impl Iterator<Item = usize> {
        let cells = (marks & self.marks).0.into_iter().enumerate();
        cells.flat_map(move |(digit, cells)| {
            each_cell(cells).map(move |cell| self.number(cell, digit))
        })
    }

    /// For each mark, the one of its two nodes that `truth` denies.
    pub fn falsehoods(&self, truth: &Marks) -> Vec<Node> {
        let falsehood = |mark| {
            let (cell, digit) = self.cell_and_digit(mark);
            Node::new(mark, !truth.has(cell, digit))
        };
        (0..self.len()).map(falsehood).collect()
    }

    /// Takes `node` as proved.
    pub fn conclude(&self, node: Node, step: Difficulty, steps: &mut Steps) {
        let (cell, digit) = self.cell_and_digit(node.mark.into());
        if node.is_on {
            steps.place(step, cell, digit)
        } else {
            steps.remove_one(step, cell, digit)
        }
    }
}

/// All that would be in a group on an empty grid.
pub fn extent(group: u16) -> Marks {
    match usize::from(group).checked_sub(CELLS) {
        None => Marks::of(ALL_NINE, 1 << group),
        Some(index) => Marks::of(1 << (index % 9), UNITS[index / 9]),
    }
}
