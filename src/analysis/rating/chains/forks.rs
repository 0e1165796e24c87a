//! Cell and region forcing chains: every mark of a group leads, by a simple chain, to the same node.
//!
//! ```text
//! 123 ─┬─ 1 ── 14 ──┐
//!      ├─ 2 ── 24 ──┼── a cell that sees all three has no 4
//!      └─ 3 ── 34 ──┘
//! ```
//!
//! A chain holds backwards too. So it is the opposite of that node which is assumed, and it must turn
//! off the whole group.

use super::bits::{Bits, WIDTH};
use super::links::{Links, Node};
use super::reach::{Kind, Reach};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;
use crate::puzzle::CELLS;

pub const CELL: Difficulty = step(80, "cell forcing chains");
const REGION: Difficulty = step(80, "region forcing chains");

/// The shortest proof that an assumption is false.
#[derive(Clone, Copy)]
pub struct Fork {
    pub nodes: u32,
    pub group: u16,
}

/// One for each of up to [`WIDTH`] assumptions that has one within `most_nodes`, and the search that
/// found them.
pub fn shortest<'a>(
    links: &'a Links,
    assumptions: &[Node],
    most_nodes: u32,
) -> (Vec<Option<Fork>>, Reach<'a>) {
    let mut reach = Reach::new(links, Kind::Mixed, assumptions.iter().copied());
    while 2 * (reach.level as u32 + 2) < most_nodes && reach.advance() {}
    let (off, mut forks) = (reach.off(reach.level), vec![None::<Fork>; assumptions.len()]);
    for group in links.groups() {
        let members = links.members(group);
        for bit in members.iter().fold(Bits::ALL, |all, &mark| all & off[usize::from(mark)]).each()
        {
            let ends = 1 + u32::from(assumptions[bit].is_on);
            let nodes =
                members.iter().map(|&mark| 2 * reach.distance(bit, mark) as u32 + ends).sum();
            if nodes <= most_nodes && forks[bit].is_none_or(|fork| nodes < fork.nodes) {
                forks[bit] = Some(Fork { nodes, group });
            }
        }
    }
    (forks, reach)
}

pub fn forks(links: &Links, falsehoods: &[Node], steps: &mut Steps) {
    for assumptions in falsehoods.chunks(WIDTH) {
        let (forks, _) = shortest(links, assumptions, steps.most_nodes(CELL));
        for (assumption, fork) in assumptions.iter().zip(forks) {
            let Some(Fork { nodes, group }) = fork else { continue };
            let kind = if usize::from(group) < CELLS { CELL } else { REGION };
            links.conclude(assumption.opposite(), kind.with_length(nodes), steps);
        }
    }
}

#[test]
fn three_ways_to_one_end() {
    use crate::analysis::rating::tests::{board, found, written};

    let links = Links::of(board("123@r1c1 14@r1c2 24@r1c3 34@r2c1", ""));
    let all_on =
        Vec::from_iter(links.numbers(written("4@r3c2 4@r1c9")).map(|mark| Node::new(mark, true)));
    // Three chains of four nodes each.
    assert_eq!(found(|it| forks(&links, &all_on, it)), (83, written("4@r3c2")));
}
