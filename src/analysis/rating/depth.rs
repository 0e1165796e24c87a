//! How deep trial and error must nest, with singles as the only rule: Denis Berthier's T&E.
//!
//! At depth 1 a mark goes if singles refute it, and at depth 2 if depth 1 does. A mark that can go
//! still can when others have gone, so the order of trials changes the time but never the answer.

use std::cmp::Reverse;

use super::chains::{Links, Node, Trials};
use super::patterns::singles;
use super::scale::Rating;
use crate::analysis::marks::Marks;
use crate::puzzle::Grid;

fn after_singles(puzzle: &Grid, solution: &Grid) -> Marks {
    let mut marks = Marks::open(puzzle);
    singles::exhaust(&mut marks, solution, Rating::MAX);
    marks
}

pub fn falls_to_singles(puzzle: &Grid, solution: &Grid) -> bool {
    after_singles(puzzle, solution).is_empty()
}

/// Of a puzzle that has this one solution. No puzzle is known to need more than 3.
pub fn depth(puzzle: &Grid, solution: &Grid) -> u8 {
    let marks = after_singles(puzzle, solution);
    if marks.is_empty() {
        return 0;
    }
    let links = Links::of(marks);
    let (falsehoods, mut trials) = (links.falsehoods(&Marks::given(solution)), Trials::new(&links));
    let mut misses = vec![0_u32; links.len()];
    let mut depth = 1;
    while trials.close() && trials.open().next().is_some() {
        depth = 2;
        let (effects, mut sizes) = (trials.effects(), [0_u32; 324]);
        trials
            .open()
            .flat_map(|mark| links.groups_of[mark])
            .for_each(|it| sizes[usize::from(it)] += 1);
        let mut suspects = Vec::from_iter(trials.open().filter(|&mark| falsehoods[mark].is_on));
        suspects.sort_by_cached_key(|&mark| {
            let gain = |group: u16| {
                let truth =
                    links.members(group).iter().find(|&&it| !falsehoods[usize::from(it)].is_on);
                truth.map_or(0, |&it| effects[usize::from(it)])
                    / (sizes[usize::from(group)] - 1).pow(2)
            };
            let gain = links.groups_of[mark].map(gain).into_iter().max().unwrap_or(0);
            (misses[mark], Reverse(effects[mark] * gain))
        });
        let is_refuted = |&mark: &usize| {
            let mut within = trials.clone();
            within.assert(Node::new(mark, true));
            misses[mark] += 1;
            !within.close()
        };
        let Some(mark) = suspects.into_iter().find(is_refuted) else { return 3 };
        trials.assert(Node::new(mark, false));
    }
    depth
}
