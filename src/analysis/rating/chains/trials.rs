//! Trial and error with singles, on many assumptions at once.

use fearless_simd::{Level, dispatch};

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
        Self { links, states, tried: Vec::new(), tries_all: false, failed: Bits::NONE }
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
        dispatch!(Level::new(), _ => {
            let (mut news, mut failed) = (Bits::NONE, self.failed);
            for groups in &self.links.by_size {
                for &group in groups {
                    let states = &mut self.states[..];
                    match *self.links.members(group) {
                        [a, b] => settle(states, &[a, b], &mut news, &mut failed),
                        [a, b, c] => settle(states, &[a, b, c], &mut news, &mut failed),
                        [a, b, c, d] => settle(states, &[a, b, c, d], &mut news, &mut failed),
                        ref members => settle(states, members, &mut news, &mut failed),
                    }
                }
            }
            self.failed = failed;
            (news & !failed).any()
        })
    }
}

/// A group has exactly one member that is on.
#[inline(always)]
fn settle(states: &mut [State], members: &[u16], news: &mut Bits, failed: &mut Bits) {
    let [mut one_on, mut two_on, mut one_left, mut two_left] = [Bits::NONE; 4];
    for &mark in members {
        let State { off, on } = states[usize::from(mark)];
        (one_on, two_on) = (one_on | on, two_on | one_on & on);
        (one_left, two_left) = (one_left | !off, two_left | one_left & !off);
    }
    *failed |= two_on | !one_left;
    // Once it is settled, one member is on and one is left.
    *news |= one_on & two_left | !(one_on | two_left);
    for &mark in members {
        let State { off, on } = states[usize::from(mark)];
        states[usize::from(mark)] = State { off: off | one_on & !on, on: on | !(two_left | off) };
    }
}
