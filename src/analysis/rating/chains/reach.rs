//! A breadth-first search along fixed links, from many assumptions at once.
//!
//! A mark that is on turns off the rest of its groups. One that is off turns on its partner in a group
//! of two: a *strong link*. Level `k` has what `k` strong links lead to.

use fearless_simd::{Level, dispatch};

use super::bits::Bits;
use super::links::{Links, Node, extent};
use crate::analysis::marks::Marks;

/// Which links a chain may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    OneDigit,
    /// Its strong links are cells of two marks.
    PairCells,
    Mixed,
}

pub struct Reach<'a> {
    links: &'a Links,
    kind: Kind,
    /// For each mark, the assumptions that turn it on within the latest level.
    pub on: Vec<Bits>,
    /// The same for off, level after level.
    off: Vec<Bits>,
    pub level: usize,
}

impl<'a> Reach<'a> {
    /// Each of `assumptions` has the bit of its index.
    pub fn new(links: &'a Links, kind: Kind, assumptions: impl Iterator<Item = Node>) -> Self {
        let (on, mut off) = (vec![Bits::NONE; links.len()], Vec::with_capacity(12 * links.len()));
        off.resize(links.len(), Bits::NONE);
        let mut reach = Self { links, kind, on, off, level: 0 };
        for (bit, Node { mark, is_on }) in assumptions.enumerate() {
            (if is_on { &mut reach.on } else { &mut reach.off })[usize::from(mark)].set(bit);
        }
        dispatch!(Level::new(), _ => reach.turn_off());
        reach
    }

    #[inline(always)]
    pub fn off(&self, level: usize) -> &[Bits] {
        &self.off[level * self.links.len()..][..self.links.len()]
    }

    /// The first level at which assumption `bit` turns `mark` off, as it must by the latest.
    #[inline]
    pub fn distance(&self, bit: usize, mark: u16) -> usize {
        let mut levels = self.off[usize::from(mark)..].iter().step_by(self.links.len());
        levels.position(|off| off.has(bit)).unwrap_or(self.level)
    }

    /// Goes one level on, unless that would reach nothing new.
    pub fn advance(&mut self) -> bool {
        dispatch!(Level::new(), _ => {
            let (links, mut news) = (self.links, Bits::NONE);
            let (off, on) = (&self.off[self.level * links.len()..], &mut self.on[..]);
            let sorts = match self.kind {
                Kind::OneDigit => &links.by_size[1..],
                Kind::PairCells => &links.by_size[..1],
                Kind::Mixed => &links.by_size[..],
            };
            for groups in sorts {
                for &group in groups {
                    let (a, b) = match *links.members(group) {
                        [_] => continue,
                        [a, b] => (usize::from(a), usize::from(b)),
                        _ => break,
                    };
                    news |= off[b] & !on[a] | off[a] & !on[b];
                    (on[a], on[b]) = (on[a] | off[b], on[b] | off[a]);
                }
            }
            if news.any() {
                self.off.extend_from_within(self.level * links.len()..);
                self.level += 1;
                self.turn_off();
            }
            news.any()
        })
    }

    #[inline(always)]
    fn turn_off(&mut self) {
        let (links, on) = (self.links, &self.on[..]);
        let off = &mut self.off[self.level * links.len()..][..on.len()];
        for groups in &links.by_size[usize::from(self.kind == Kind::OneDigit)..] {
            for &group in groups {
                let (members, mut once, mut twice) = (links.members(group), Bits::NONE, Bits::NONE);
                for &mark in members {
                    (once, twice) =
                        (once | on[usize::from(mark)], twice | once & on[usize::from(mark)]);
                }
                for &mark in members {
                    off[usize::from(mark)] |= twice | once & !on[usize::from(mark)];
                }
            }
        }
    }

    /// The groups that serve as strong links in a shortest mixed chain from assumption `bit` to `mark`.
    pub fn premise(&self, bit: usize, mut mark: u16) -> Marks {
        let (links, mut premise) = (self.links, Marks::NONE);
        let rivals = |mark: u16| {
            let groups = links.groups_of[usize::from(mark)].into_iter();
            let all =
                groups.flat_map(|group| links.members(group).iter().map(move |&it| (group, it)));
            all.filter(move |&(_, rival)| rival != mark)
        };
        for level in (0..self.distance(bit, mark)).rev() {
            let mut strong = rivals(mark).flat_map(|(_, on)| rivals(on));
            let link = strong.find(|&(group, off)| {
                links.sizes[usize::from(group)] == 2 && self.off(level)[usize::from(off)].has(bit)
            });
            let (group, earlier) = link.expect("each level comes from the one before");
            (premise, mark) = (premise | extent(group), earlier);
        }
        premise
    }
}
