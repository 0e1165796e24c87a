//! Trial and error with singles, on many assumptions at once.

use std::rc::Rc;

use fearless_simd::{Level, dispatch, prelude::*, u64x4};

use super::bits::{Bits, WIDTH};
use super::links::{Links, Node};

/// The trial that assumes nothing.
const BASE: usize = WIDTH - 1;

/// In which trials a mark is off, and in which it is on.
#[derive(Clone, Copy, Default)]
struct State {
    off: Bits,
    on: Bits,
}

#[derive(Clone)]
pub struct Trials<'a> {
    links: &'a Links,
    /// The members of all groups of each size, end to end.
    by_size: Rc<[Vec<u16>; 10]>,
    states: Vec<State>,
    /// What each trial assumes.
    tried: Vec<Node>,
    /// Whether that is every open mark.
    tries_all: bool,
    failed: Bits,
}

impl<'a> Trials<'a> {
    pub fn new(links: &'a Links) -> Self {
        let states = vec![State::default(); links.len()];
        let mut by_size: [Vec<u16>; 10] = Default::default();
        links.groups().map(|it| links.members(it)).for_each(|it| by_size[it.len()].extend(it));
        Self {
            links,
            by_size: by_size.into(),
            states,
            tried: Vec::new(),
            tries_all: false,
            failed: Bits::NONE,
        }
    }

    /// Makes `node` hold in every trial.
    pub fn assert(&mut self, node: Node) {
        *self.side(node) = Bits::ALL;
    }

    /// The marks that are neither on nor off without an assumption.
    pub fn open(&self) -> impl Iterator<Item = usize> {
        let is_open = |state: &State| !(state.off | state.on).has(BASE);
        self.states
            .iter()
            .enumerate()
            .filter_map(move |(mark, state)| is_open(state).then_some(mark))
    }

    /// Turns off each mark that singles refute, until none is left. Says whether that ends in no clash.
    pub fn close(&mut self) -> bool {
        // What the last trials have learnt still holds, so they go on from there.
        if !self.tried.is_empty() && !self.follow() {
            return false;
        }
        while !self.tries_all {
            let open = Vec::from_iter(self.open().map(|mark| Node::new(mark, true)));
            for assumptions in open.rchunks(BASE).rev() {
                self.start(assumptions);
                if !self.follow() {
                    return false;
                }
            }
            // Trials that ran side by side have heard all of each other's news.
            self.tries_all = open.len() <= BASE;
            if self.open().count() == open.len() {
                break;
            }
        }
        true
    }

    /// For each open mark, a measure of how much it would settle. It is right after `close`.
    pub fn effects(&self) -> Vec<u32> {
        let (mut effects, mut by_trial) = (vec![0; self.states.len()], [0; WIDTH]);
        for mark in self.open() {
            let groups = self.links.groups_of[mark].iter();
            let rivals: u32 = groups.map(|&it| u32::from(self.links.sizes[usize::from(it)])).sum();
            (self.states[mark].on & !self.failed)
                .each()
                .for_each(|trial| by_trial[trial] += rivals);
        }
        self.tried.iter().zip(by_trial).for_each(|(it, sum)| effects[usize::from(it.mark)] = sum);
        effects
    }

    /// Runs the trials until they learn no more. Says whether the base has met no clash.
    fn follow(&mut self) -> bool {
        loop {
            let known = self.failed;
            let has_news = self.sweep();
            if self.failed.has(BASE) {
                return false;
            }
            let fallen = self.failed & !known;
            if !has_news && !fallen.any() {
                return true;
            }
            for trial in fallen.each() {
                self.tried
                    .get(trial)
                    .copied()
                    .into_iter()
                    .for_each(|it| self.assert(it.opposite()));
            }
        }
    }

    /// Forgets the last trials, and starts one for each assumption.
    fn start(&mut self, assumptions: &[Node]) {
        let spread = |bits: Bits| if bits.has(BASE) { Bits::ALL } else { Bits::NONE };
        self.states
            .iter_mut()
            .for_each(|it| *it = State { off: spread(it.off), on: spread(it.on) });
        assumptions.iter().enumerate().for_each(|(trial, &node)| self.side(node).set(trial));
        self.failed = Bits::NONE;
        assumptions.clone_into(&mut self.tried);
    }

    fn side(&mut self, node: Node) -> &mut Bits {
        let state = &mut self.states[usize::from(node.mark)];
        if node.is_on { &mut state.on } else { &mut state.off }
    }

    /// Applies both kinds of single to each group. Says whether a trial that stands has learnt anything.
    fn sweep(&mut self) -> bool {
        let mut news = Bits::NONE;
        dispatch!(Level::new(), simd => {
            let mut sweep = Sweep {
                states: &mut self.states,
                by_size: &self.by_size,
                news: news.load(simd),
                failed: self.failed.load(simd),
            };
            sweep.settle::<1>().settle::<2>().settle::<3>().settle::<4>();
            // Pairs are cheap, and carry news furthest.
            sweep.settle::<2>().settle::<5>().settle::<6>().settle::<7>().settle::<8>().settle::<9>();
            news.store(sweep.news & !sweep.failed);
            self.failed.store(sweep.failed);
        });
        news.any()
    }
}

struct Sweep<'a, S: Simd> {
    states: &'a mut [State],
    by_size: &'a [Vec<u16>; 10],
    news: u64x4<S>,
    failed: u64x4<S>,
}

impl<S: Simd> Sweep<'_, S> {
    /// Each group of this size has exactly one member that is on.
    #[inline(always)]
    fn settle<const SIZE: usize>(&mut self) -> &mut Self {
        let (simd, none) = (self.news.simd, u64x4::splat(self.news.simd, 0));
        for members in self.by_size[SIZE].as_chunks::<SIZE>().0 {
            let [mut one_on, mut two_on, mut one_left, mut two_left] = [none; 4];
            let mut before = [[none; 2]; SIZE];
            for (before, &mark) in before.iter_mut().zip(members) {
                let state = &self.states[usize::from(mark)];
                let [off, on] = [state.off.load(simd), state.on.load(simd)];
                *before = [off, on];
                (one_on, two_on) = (one_on | on, two_on | one_on & on);
                (one_left, two_left) = (one_left | !off, two_left | one_left & !off);
            }
            self.failed |= two_on | !one_left;
            // Once it is settled, one member is on and one is left.
            self.news |= one_on & two_left | !(one_on | two_left);
            for (&[off, on], &mark) in before.iter().zip(members) {
                let state = &mut self.states[usize::from(mark)];
                state.off.store(off | one_on & !on);
                state.on.store(on | !(two_left | off));
            }
        }
        self
    }
}
