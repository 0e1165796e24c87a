//! Dynamic chains, which remember what they have turned off. One proves a node if its opposite leads to
//! a clash, or if every member of a group leads to it, or both sides of a mark do.
//!
//! ```text
//!        ┌── 12 is 2 ──┐
//! 1 on ──┼─────────────┼── 1234 is 4 ── a clash, so the first 1 is false
//!        └── 13 is 3 ──┘
//! ```
//!
//! A Nishio chain keeps to one digit, and must end in a clash.

use super::links::{Links, Node, extent};
use super::trail::{Gauge, Trail};
use crate::analysis::marks::Marks;
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;

pub const NISHIO: Difficulty = step(75, "Nishio");

pub fn nishio(links: &Links, falsehoods: &[Node], steps: &mut Steps) {
    let (mut trail, mut gauge) = (Trail::new(links, true), Gauge::default());
    for &assumption in falsehoods {
        trail.assume(assumption);
        if let Some(nodes) = gauge.refutation(&trail) {
            links.conclude(assumption.opposite(), NISHIO.with_length(nodes), steps);
        }
    }
}

/// How a node is proved.
#[derive(Clone, Copy)]
enum Method {
    Clash,
    EveryMember(u16),
    BothSides(u16),
}

/// The trails of one position, and the shortest proof that they give of each node.
pub struct Proofs<'a> {
    links: &'a Links,
    /// For each mark, off and then on.
    trails: Vec<[Option<Trail<'a>>; 2]>,
    shortest: Vec<[Option<(u32, Method)>; 2]>,
    gauge: Gauge,
}

impl<'a> Proofs<'a> {
    pub fn new(links: &'a Links) -> Self {
        let (trails, shortest) = (vec![[None, None]; links.len()], vec![[None; 2]; links.len()]);
        Self { links, trails, shortest, gauge: Gauge::default() }
    }

    /// Takes a finished trail. Gives the nodes of its refutation, if it has one.
    pub fn add(&mut self, trail: Trail<'a>) -> Option<u32> {
        let (assumption, nodes) = (trail.nodes[0], self.gauge.refutation(&trail));
        nodes.into_iter().for_each(|nodes| self.note(assumption.opposite(), nodes, Method::Clash));
        self.trails[usize::from(assumption.mark)][usize::from(assumption.is_on)] = Some(trail);
        nodes
    }

    /// Finds the nodes on which the trails of a group agree, or the two of a mark.
    pub fn compare(&mut self, most_nodes: u32) {
        let links = self.links;
        links.groups().for_each(|group| self.agree(Method::EveryMember(group), most_nodes));
        // With two marks in a cell, that would be the cell's own group again.
        let crowded =
            (0..links.len()).filter(|&mark| links.members(links.groups_of[mark][0]).len() > 2);
        crowded.for_each(|mark| self.agree(Method::BothSides(mark as u16), most_nodes));
    }

    /// Each node that is proved, with the length of its proof.
    pub fn proved(&self) -> Vec<(Node, u32)> {
        let nodes = (0..self.links.len())
            .flat_map(|mark| [false, true].map(|is_on| Node::new(mark, is_on)));
        nodes.filter_map(|node| Some((node, self.shortest_of(node)?.0))).collect()
    }

    /// The groups that the proof of `node` needs to be no larger than they are.
    pub fn premise(&mut self, node: Node) -> Marks {
        let (_, method) = self.shortest_of(node).expect("the node is proved");
        self.gauge.premise =
            Some(if let Method::EveryMember(group) = method { extent(group) } else { Marks::NONE });
        for trail in cases(self.links, &self.trails, method, node).into_iter().flatten() {
            match method {
                Method::Clash => _ = self.gauge.refutation(trail),
                _ => _ = self.gauge.proof(trail, node.mark),
            }
        }
        self.gauge.premise.take().unwrap_or_default()
    }

    fn shortest_of(&self, node: Node) -> Option<(u32, Method)> {
        self.shortest[usize::from(node.mark)][usize::from(node.is_on)]
    }

    fn note(&mut self, node: Node, nodes: u32, method: Method) {
        if self.shortest_of(node).is_none_or(|(fewest, _)| nodes < fewest) {
            self.shortest[usize::from(node.mark)][usize::from(node.is_on)] = Some((nodes, method));
        }
    }

    fn agree(&mut self, method: Method, most_nodes: u32) {
        let Some(cases) = cases(self.links, &self.trails, method, Node::new(0, true)) else {
            return;
        };
        let Some(briefest) = cases.iter().min_by_key(|trail| trail.nodes.len()) else { return };
        for &node in
            briefest.nodes.iter().filter(|&&node| cases.iter().all(|trail| trail.has(node)))
        {
            let shortest = &mut self.shortest[usize::from(node.mark)][usize::from(node.is_on)];
            let most = shortest.map_or(most_nodes, |(fewest, _)| most_nodes.min(fewest - 1));
            let add = |sum: u32, trail: &&Trail<'_>| {
                Some(sum + self.gauge.proof(trail, node.mark)).filter(|&sum| sum <= most)
            };
            if let Some(nodes) = cases.iter().try_fold(0, add) {
                *shortest = Some((nodes, method));
            }
        }
    }
}

/// The trails that a proof of `node` is made of, if all were followed.
fn cases<'t, 'a>(
    links: &Links,
    trails: &'t [[Option<Trail<'a>>; 2]],
    method: Method,
    node: Node,
) -> Option<Vec<&'t Trail<'a>>> {
    let trail = |mark: u16, is_on: bool| trails[usize::from(mark)][usize::from(is_on)].as_ref();
    match method {
        Method::Clash => Some(vec![trail(node.mark, !node.is_on)?]),
        Method::EveryMember(group) => {
            links.members(group).iter().map(|&mark| trail(mark, true)).collect()
        }
        Method::BothSides(mark) => Some(vec![trail(mark, true)?, trail(mark, false)?]),
    }
}

#[test]
fn a_chain_that_needs_its_memory() {
    use crate::analysis::rating::tests::{board, found, written};

    let links = Links::of(board("12@r1c2 13@r1c3 1234@r1c4 14@r1c5", ""));
    let (mut trail, mut proofs, first) =
        (Trail::new(&links, false), Proofs::new(&links), links.number(0, 0));
    trail.assume(Node::new(first, true));
    assert!(proofs.add(trail).is_some() && proofs.proved()[0].0 == Node::new(first, false));
    // With a 1 at the top left, two columns would both have theirs in the fifth row.
    let links = Links::of(board("", "1@r2346789c47"));
    let (rating, removes) = found(|it| nishio(&links, &[Node::new(links.number(0, 0), true)], it));
    assert_eq!((rating, removes), (76, written("1@r1c1")));
}
