//! Chains with no branch. If one end is off, the other is on, so a mark that both ends deny is false.
//!
//! ```text
//! 1 ======= 1     Each of two rows has two places for 1, and the right ones see each other. So one of
//! -         |     the left ones is true, and a cell that sees both has no 1: a chain on one digit.
//!   1 ===== 1     If the ends see each other too, the chain is a cycle, and is cheaper.
//! ```

use super::bits::{Bits, WIDTH};
use super::links::{Links, Node};
use super::reach::{Kind, Reach};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;

pub const X_CYCLE: Difficulty = step(65, "X-cycle");

/// The cycle and the chain of each kind. A chain of pair cells counts as mixed.
const KINDS: [(Kind, Difficulty, Option<Difficulty>); 3] = [
    (Kind::Mixed, step(70, "mixed cycle"), Some(step(70, "forcing chain"))),
    (Kind::OneDigit, X_CYCLE, Some(step(66, "X-chain"))),
    (Kind::PairCells, step(65, "Y-cycle"), None),
];

pub fn chains(links: &Links, steps: &mut Steps) {
    let is_end =
        |mark: &usize| links.groups_of[*mark].iter().any(|&it| links.sizes[usize::from(it)] == 2);
    let ends = Vec::from_iter((0..links.len()).filter(is_end));
    // The other kinds are mixed chains too, so they can only be cheaper ways to what those find.
    for (kind, cycle, chain) in KINDS {
        ends.chunks(WIDTH).for_each(|ends| search(links, ends, kind, cycle, chain, steps));
        if steps.are_free() || steps.is_empty() && steps.most_nodes(cycle) > 2 * ends.len() as u32 {
            return;
        }
    }
}

fn search(
    links: &Links,
    ends: &[usize],
    kind: Kind,
    cycle: Difficulty,
    chain: Option<Difficulty>,
    steps: &mut Steps,
) {
    let assume =
        |is_on| Reach::new(links, kind, ends.iter().map(move |&mark| Node::new(mark, is_on)));
    let (rivals, mut reach) = (assume(true), assume(false));
    while 2 * (reach.level as u32 + 1) <= steps.most_nodes(cycle) && reach.advance() {
        let nodes = 2 * reach.level as u32;
        let (cycle, chain) = (cycle.with_length(nodes), chain.map(|it| it.with_length(nodes + 2)));
        let both = reach.off(reach.level).iter().zip(rivals.off(0));
        for (mark, _) in both.enumerate().filter(|(_, (off, rivals))| (**off & **rivals).any()) {
            let is_cheaper = chain.is_none_or(|chain| cycle.rating < chain.rating);
            let step = if is_cheaper && is_off_a_cycle(links, ends, &reach.on, mark) {
                Some(cycle)
            } else {
                chain
            };
            step.into_iter().for_each(|step| links.conclude(Node::new(mark, false), step, steps));
        }
    }
}

/// Whether two other places of its digit in one of its units are the ends of a chain.
fn is_off_a_cycle(links: &Links, ends: &[usize], on: &[Bits], mark: usize) -> bool {
    links.groups_of[mark][1..].iter().any(|&group| {
        let others =
            links.members(group).iter().map(|&it| usize::from(it)).filter(|&it| it != mark);
        let mut firsts =
            others.clone().filter_map(|end| Some((end, ends.binary_search(&end).ok()?)));
        firsts.any(|(first, bit)| others.clone().any(|last| last != first && on[last].has(bit)))
    })
}

#[test]
fn chains_and_cycles() {
    use crate::analysis::rating::tests::{board, found, written};

    for (only, absent, rating, removes) in [
        ("", "1@r1c2345678 1@r3c1345678", 65, "1@r2c123789 1@r456789c9"),
        ("", "1@r1c2345678 1@r4c1345678", 66, "1@r23c2 1@r56c1"),
        (
            "12@r1c1 23@r1c4 34@r4c4 14@r4c1",
            "",
            66,
            "2@r1c2356789 3@r2356789c4 4@r4c2356789 1@r2356789c1",
        ),
        ("12@r1c1 23@r1c4 34@r4c4 14@r4c7", "", 72, "1@r1c7 1@r4c1"),
    ] {
        assert_eq!(
            found(|it| chains(&Links::of(board(only, absent)), it)),
            (rating, written(removes))
        );
    }
}
