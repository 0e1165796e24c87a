//! The search for a grid that has a digit twice in some line, three cells at a time.
//!
//! Such grids are rare, but may be very symmetric. So of two lines or bands that are the same, only the
//! first is tried.

use super::lines::{LineSet, Lines, ORDERS_OF_THREE, SIDES, band_of, successors};
use super::symmetry::{MANY, View, merge};
use crate::puzzle::{Grid, set_bits};

#[derive(Clone, Copy)]
struct Arrangement {
    /// At each position. The spare ones read a zero.
    columns: [u8; 16],
    /// Of each digit, or 0 if it has none yet.
    names: [u8; 16],
    /// The latest row.
    line: u8,
    unused: LineSet,
}

/// For each line, the earlier ones that it can change places with, alone or with its band.
struct Twins {
    lines: [LineSet; 18],
    bands: [LineSet; 18],
}

impl Twins {
    fn of(lines: &Lines) -> Self {
        let band = |line: usize| {
            let mut band = [0, 1, 2].map(|row| lines.0[line / 3 * 3 + row]);
            band.sort_unstable();
            band
        };
        let earlier = |lines: LineSet, is_twin: &dyn Fn(usize) -> bool| {
            set_bits(lines).filter(|&it| is_twin(it)).map(|it| 1 << it).sum()
        };
        Self {
            lines: std::array::from_fn(|line| {
                earlier(band_of(line) & ((1 << line) - 1), &|it| lines.0[it] == lines.0[line])
            }),
            bands: std::array::from_fn(|line| {
                earlier(SIDES[line / 9] & ((1 << (line / 3 * 3)) - 1), &|it| band(it) == band(line))
            }),
        }
    }

    /// Whether `line` adds nothing to the others among `choices`.
    fn is_spare(&self, line: usize, choices: LineSet) -> bool {
        (self.lines[line] | self.bands[line]) & choices != 0
    }
}

#[derive(Default)]
pub struct RepeatSearch {
    arrangements: Vec<Arrangement>,
    survivors: Vec<Arrangement>,
}

impl RepeatSearch {
    #[cold]
    pub fn run(&mut self, lines: &Lines) -> Grid {
        let twins = Twins::of(lines);
        self.start(&twins);
        // For each stack, whether its first column is tied with the second, and the second with the third.
        let (mut canonical, mut named, mut ties) = (Grid::EMPTY, 0, [[true; 2]; 3]);
        for (step, best) in canonical.0.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            if self.arrangements.len() > MANY && step % 9 == 0 && step > 0 {
                merge(&mut self.arrangements, lines, |it| View {
                    unused: it.unused,
                    columns: it.columns,
                    names: it.names.map(|name| name << 4),
                });
            }
            let (stack, tied) = (step % 3, ties[step % 3]);
            let keeps_ties =
                |order: &&[u8; 3]| (tied[0] || order[0] == 0) && (tied[1] || order[2] == 2);
            let orders = Vec::from_iter(ORDERS_OF_THREE.iter().filter(keeps_ties).copied());
            *best = [u8::MAX; 3];
            for earlier in &self.arrangements {
                let choices = match stack {
                    0 => successors(earlier.line.into(), earlier.unused),
                    _ => 1 << earlier.line,
                };
                for line in set_bits(choices).filter(|&line| !twins.is_spare(line, choices)) {
                    for &order in &orders {
                        let Some((columns, digits)) = earlier.cells(&lines.0[line], stack, order)
                        else {
                            continue;
                        };
                        let cells = earlier.named(digits, named);
                        if number(cells) > number(*best) {
                            continue;
                        }
                        self.survivors.truncate(if cells == *best { usize::MAX } else { 0 });
                        *best = cells;
                        self.survivors.push(*earlier);
                        let Some(next) = self.survivors.last_mut() else { continue };
                        (next.line, next.unused) = (line as u8, earlier.unused & !(1 << line));
                        next.columns[3 * stack..][..3].copy_from_slice(&columns);
                        (0..3).for_each(|cell| {
                            next.names[usize::from(digits[cell]) % 16] = cells[cell]
                        });
                    }
                }
            }
            named = best.iter().fold(named, |named, &name| named.max(name));
            ties[stack] = [tied[0] && best[0] == best[1], tied[1] && best[1] == best[2]];
            std::mem::swap(&mut self.arrangements, &mut self.survivors);
            self.survivors.clear();
        }
        canonical
    }

    fn start(&mut self, twins: &Twins) {
        self.arrangements.clear();
        for (side, stacks) in (0..2).flat_map(|side| ORDERS_OF_THREE.map(|stacks| (side, stacks))) {
            // The stacks of one side are the bands of the other.
            let [first, second, third] = stacks.map(|stack| 9 - 9 * side + 3 * usize::from(stack));
            if twins.bands[first] & (band_of(second) | band_of(third)) == 0
                && twins.bands[second] & band_of(third) == 0
            {
                let columns = std::array::from_fn(|at| {
                    stacks.get(at / 3).map_or(15, |stack| 3 * stack + at as u8 % 3)
                });
                // With a line of the other side before it, any may come first.
                self.arrangements.push(Arrangement {
                    columns,
                    names: [0; 16],
                    line: first as u8,
                    unused: SIDES[side],
                });
            }
        }
    }
}

impl Arrangement {
    /// The columns of `stack` in a new `order`, and their digits in `line`. `None` if that only swaps
    /// equal digits.
    #[inline]
    fn cells(&self, line: &[u8; 16], stack: usize, order: [u8; 3]) -> Option<([u8; 3], [u8; 3])> {
        let columns = order.map(|index| self.columns[(3 * stack + usize::from(index)) % 16]);
        let digits = columns.map(|column| line[usize::from(column) % 16]);
        let is_swapped = |a: usize, b: usize| (digits[a] == digits[b]) & (order[a] > order[b]);
        (!(is_swapped(0, 1) | is_swapped(0, 2) | is_swapped(1, 2))).then_some((columns, digits))
    }

    /// Digits with no name yet get those after `named`.
    #[inline]
    fn named(&self, [a, b, c]: [u8; 3], named: u8) -> [u8; 3] {
        let name = |digit: u8, latest: u8| match self.names[usize::from(digit) % 16] {
            0 if digit != 0 => latest.max(named) + 1,
            name => name,
        };
        let first = name(a, 0);
        let second = if b == a { first } else { name(b, first) };
        let third = if c == a {
            first
        } else if c == b {
            second
        } else {
            name(c, first.max(second))
        };
        [first, second, third]
    }
}

/// Compares as the cells do, and sooner.
#[inline]
fn number([a, b, c]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, a, b, c])
}
