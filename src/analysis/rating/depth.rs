//! How deep trial and error must nest, with singles as the only rule: Denis Berthier's T&E.
//!
//! At depth 1 a mark goes if singles refute it, and at depth 2 if depth 1 does. A mark that can go
//! still can when others have gone, so the order of trials changes the time but never the answer.

use std::cmp::Reverse;

use std::collections::BinaryHeap;

use super::chains::{GROUPS, Links, Node, Trials};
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
    let (mut misses, mut truths) = (vec![0_u32; links.len()], [None; GROUPS]);
    for mark in (0..links.len()).filter(|&mark| !falsehoods[mark].is_on) {
        links.groups_of[mark].into_iter().for_each(|it| truths[usize::from(it)] = Some(mark));
    }
    let mut depth = 1;
    while trials.close() && trials.open().next().is_some() {
        depth = 2;
        let (effects, mut sizes) = (trials.effects(), [0_u32; GROUPS]);
        trials
            .open()
            .flat_map(|mark| links.groups_of[mark])
            .for_each(|it| sizes[usize::from(it)] += 1);
        let gains: [u32; GROUPS] =
            std::array::from_fn(|group| match (truths[group], sizes[group]) {
                (Some(truth), size @ 2..) => effects[truth] / (size - 1).pow(2),
                _ => 0,
            });
        let suspects = trials.open().filter(|&mark| falsehoods[mark].is_on).map(|mark| {
            let gain =
                links.groups_of[mark].iter().fold(0, |most, &it| gains[usize::from(it)].max(most));
            (Reverse(misses[mark]), effects[mark] * gain, mark)
        });
        let mut suspects = BinaryHeap::from_iter(suspects);
        let is_refuted = |&mark: &usize| {
            let mut within = trials.clone();
            within.assert(Node::new(mark, true));
            misses[mark] += 1;
            !within.close()
        };
        let mut likeliest = std::iter::from_fn(|| suspects.pop().map(|(.., mark)| mark));
        let Some(mark) = likeliest.find(is_refuted) else { return 3 };
        trials.assert(Node::new(mark, false));
    }
    depth
}
