//! Dynamic chains that take other steps on their way. When a trail runs out, the simplest kind of
//! *lemma* that applies to what it has left turns more marks off.
//!
//! ```text
//! 1 on ── … ── stuck ── a naked pair, or a whole chain of its own ── … ── a clash
//! ```

use super::bits::WIDTH;
use super::dynamic::Proofs;
use super::forks;
use super::links::{Links, Node, extent};
use super::reach::{Kind, Reach};
use super::trail::{Lemma, Trail};
use crate::analysis::marks::{ALL_NINE, Marks};
use crate::analysis::rating::patterns::{Pattern, Sheet, fish, locked, subsets};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;
use crate::cancel::Cancel;

/// The dearest lemmas that a trail may use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inside {
    Nothing,
    /// Locked candidates, pairs and X-wings.
    Patterns,
    Chains,
    Forks,
    /// Dynamic chains, which are themselves nested so many times.
    Dynamic(u8),
}

impl Inside {
    pub const fn kind(self) -> Difficulty {
        match self {
            Self::Nothing => step(85, "dynamic chains"),
            Self::Patterns => step(90, "dynamic chains with patterns"),
            Self::Chains => step(95, "nested chains"),
            Self::Forks => step(100, "nested forcing chains"),
            Self::Dynamic(0) => step(105, "nested dynamic chains"),
            Self::Dynamic(_) => step(110, "doubly nested chains"),
        }
    }
}

/// Once `cancel` is raised, it returns soon with what it has.
pub fn dynamic(
    links: &Links,
    falsehoods: &[Node],
    inside: Inside,
    cancel: &Cancel,
    steps: &mut Steps,
) {
    let (kind, mut proofs) = (inside.kind(), Proofs::new(links));
    for &assumption in falsehoods {
        if let Some(nodes) = proofs.add(follow(links, assumption, inside, cancel)) {
            links.conclude(assumption.opposite(), kind.with_length(nodes), steps);
        }
    }
    if steps.are_free() {
        return;
    }
    falsehoods.iter().for_each(|it| _ = proofs.add(follow(links, it.opposite(), inside, cancel)));
    proofs.compare(steps.most_nodes(kind));
    for (node, nodes) in proofs.proved() {
        links.conclude(node, kind.with_length(nodes), steps);
    }
}

fn follow<'a>(links: &'a Links, assumption: Node, inside: Inside, cancel: &Cancel) -> Trail<'a> {
    let mut trail = Trail::new(links, false);
    trail.assume(assumption);
    while inside > Inside::Nothing && trail.clash().is_none() && !cancel.is_cancelled() {
        let open = trail.open();
        if !add_patterns(open, &mut trail) && !add_chains(open, inside, cancel, &mut trail) {
            break;
        }
    }
    trail
}

/// Adds all of the simplest kind that there is, and follows them.
fn add_patterns(open: Marks, trail: &mut Trail<'_>) -> bool {
    type Finder = fn(&Sheet, &mut dyn FnMut(Pattern));
    const FINDERS: [Finder; 4] = [
        locked::patterns,
        |sheet, found| subsets::hidden(sheet, 2, found),
        |sheet, found| subsets::naked(sheet, 2, found),
        |sheet, found| fish::fish(sheet, 2, found),
    ];
    let sheet = Sheet::of(open);
    FINDERS.iter().any(|find| {
        find(&sheet, &mut |Pattern { removes, premise }| {
            trail.add(removes, Lemma { premise, nodes: 0 })
        });
        trail.follow()
    })
}

fn add_chains(open: Marks, inside: Inside, cancel: &Cancel, trail: &mut Trail<'_>) -> bool {
    if inside < Inside::Chains {
        return false;
    }
    let links = &Links::of(open);
    let mut add = |mut lemmas: Vec<(Node, Lemma)>| {
        lemmas.sort_by_key(|(_, lemma)| lemma.nodes);
        for (node, lemma) in lemmas {
            let (cell, digit) = links.cell_and_digit(node.mark.into());
            let digits = if node.is_on { ALL_NINE ^ 1 << digit } else { 1 << digit };
            trail.add(open & Marks::of(digits, 1 << cell), lemma);
        }
        trail.follow()
    };
    match inside {
        Inside::Dynamic(0) => add(dynamic_lemmas(links, Inside::Nothing, cancel)),
        Inside::Dynamic(depth) => {
            let deeper = if depth == 1 { Inside::Chains } else { Inside::Dynamic(depth - 2) };
            add(dynamic_lemmas(links, Inside::Nothing, cancel))
                || add(dynamic_lemmas(links, deeper, cancel))
        }
        _ => add(chain_lemmas(links)) || inside == Inside::Forks && add(fork_lemmas(links)),
    }
}

fn all_on(links: &Links) -> Vec<Node> {
    (0..links.len()).map(|mark| Node::new(mark, true)).collect()
}

fn chain_lemmas(links: &Links) -> Vec<(Node, Lemma)> {
    let mut lemmas = Vec::new();
    for assumptions in all_on(links).chunks(WIDTH) {
        let mut reach = Reach::new(links, Kind::Mixed, assumptions.iter().copied());
        while reach.advance() {}
        for (bit, it) in assumptions.iter().enumerate() {
            if reach.off(reach.level)[usize::from(it.mark)].has(bit) {
                let (premise, nodes) =
                    (reach.premise(bit, it.mark), 2 * reach.distance(bit, it.mark) as u32 + 2);
                lemmas.push((it.opposite(), Lemma { premise, nodes }));
            }
        }
    }
    lemmas
}

fn fork_lemmas(links: &Links) -> Vec<(Node, Lemma)> {
    let mut lemmas = Vec::new();
    for assumptions in all_on(links).chunks(WIDTH) {
        let (forks, reach) = forks::shortest(links, assumptions, u32::MAX);
        for (bit, fork) in forks.into_iter().enumerate() {
            let Some(forks::Fork { nodes, group }) = fork else { continue };
            let members = links.members(group).iter();
            let premise = members.fold(extent(group), |all, &mark| all | reach.premise(bit, mark));
            lemmas.push((assumptions[bit].opposite(), Lemma { premise, nodes }));
        }
    }
    lemmas
}

fn dynamic_lemmas(links: &Links, inside: Inside, cancel: &Cancel) -> Vec<(Node, Lemma)> {
    let mut proofs = Proofs::new(links);
    for assumption in all_on(links).into_iter().flat_map(|node| [node, node.opposite()]) {
        proofs.add(follow(links, assumption, inside, cancel));
    }
    proofs.compare(u32::MAX);
    let proved = proofs.proved().into_iter();
    proved.map(|(node, nodes)| (node, Lemma { premise: proofs.premise(node), nodes })).collect()
}

#[test]
fn a_naked_pair_inside_a_chain() {
    use crate::analysis::rating::tests::board;

    // Without the 1, three cells of the first row are left with the same two digits.
    let links = Links::of(board("123@r1c258", ""));
    let assumption = Node::new(links.number(0, 0), true);
    let clashes = |inside| follow(&links, assumption, inside, &Cancel::new()).clash().is_some();
    assert_eq!([Inside::Nothing, Inside::Patterns].map(clashes), [false, true]);
}
