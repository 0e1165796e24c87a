//! All that follows from one assumption, with the reason for each node. Marks that have gone off make
//! new strong links as it goes, which is what makes a chain *dynamic*.

use super::links::{GROUPS, Links, Node, extent};
use crate::analysis::marks::Marks;

#[derive(Clone, Copy)]
enum Reason {
    Assumed,
    /// This rival is on.
    Rival(u16),
    /// The rest of this group is off.
    Last(u16),
    /// One of the trail's lemmas.
    Lemma(u16),
}

/// A step of its own that turns marks off within a trail.
pub struct Lemma {
    /// The marks whose absence it needs.
    pub premise: Marks,
    /// Of its own proof, if it is a chain.
    pub nodes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open,
    On,
    /// Off, though its groups have yet to hear of it.
    Doomed,
    Off,
}

#[derive(Clone)]
pub struct Trail<'a> {
    links: &'a Links,
    /// Whether it keeps to one digit, and so leaves cells alone.
    is_one_digit: bool,
    states: Vec<State>,
    reasons: Vec<Reason>,
    /// The members of each group that are not off.
    left: [u8; GROUPS],
    /// In the order found.
    pub nodes: Vec<Node>,
    /// How many of those have had their turn, if they are off.
    done: usize,
    /// A node whose opposite is known already. It ends the trail.
    clash: Option<(Node, Reason)>,
    /// Each one's nodes, and the marks that it rests on.
    lemmas: Vec<(u32, Vec<u16>)>,
}

impl<'a> Trail<'a> {
    pub fn new(links: &'a Links, is_one_digit: bool) -> Self {
        let (states, reasons) =
            (vec![State::Open; links.len()], vec![Reason::Assumed; links.len()]);
        let (nodes, lemmas) = (Vec::with_capacity(links.len()), Vec::new());
        Self {
            links,
            is_one_digit,
            states,
            reasons,
            left: links.sizes,
            nodes,
            done: 0,
            clash: None,
            lemmas,
        }
    }

    /// Starts afresh.
    pub fn assume(&mut self, node: Node) {
        self.nodes.drain(..).for_each(|node| self.states[usize::from(node.mark)] = State::Open);
        (self.left, self.done, self.clash) = (self.links.sizes, 0, None);
        self.lemmas.clear();
        if node.is_on {
            self.turn_on(node.mark, Reason::Assumed)
        } else {
            self.turn_off(node.mark, Reason::Assumed)
        }
        self.follow();
    }

    pub fn has(&self, node: Node) -> bool {
        let state = self.states[usize::from(node.mark)];
        state != State::Open && (state == State::On) == node.is_on
    }

    /// The mark that it has found both on and off.
    pub fn clash(&self) -> Option<u16> {
        self.clash.map(|(node, _)| node.mark)
    }

    /// The marks that are neither on nor off.
    pub fn open(&self) -> Marks {
        let mut open = self.links.marks;
        for (cell, digit) in
            self.nodes.iter().map(|node| self.links.cell_and_digit(node.mark.into()))
        {
            open.0[digit] &= !(1 << cell);
        }
        open
    }

    /// Turns off those of `removes` that are open. Call [`follow`](Self::follow) after the last.
    pub fn add(&mut self, removes: Marks, lemma: Lemma) {
        let (links, reason) = (self.links, Reason::Lemma(self.lemmas.len() as u16));
        let is_off = |&mark: &usize| self.states[mark] == State::Off;
        let parents = links.numbers(lemma.premise).filter(is_off).map(|mark| mark as u16).collect();
        self.lemmas.push((lemma.nodes, parents));
        links.numbers(removes).for_each(|mark| self.turn_off(mark as u16, reason));
    }

    /// Goes on, breadth first, to a clash or to the end. Says whether there was anything to do.
    pub fn follow(&mut self) -> bool {
        let (links, has_work) = (self.links, self.done < self.nodes.len());
        while let Some(&Node { mark, is_on }) =
            self.nodes.get(self.done).filter(|_| self.clash.is_none())
        {
            self.done += 1;
            if is_on {
                continue;
            }
            self.states[usize::from(mark)] = State::Off;
            for &group in &links.groups_of[usize::from(mark)][usize::from(self.is_one_digit)..] {
                self.left[usize::from(group)] -= 1;
                if self.left[usize::from(group)] == 1 && self.clash.is_none() {
                    let mut members = links.members(group).iter();
                    let last = members.find(|&&mark| self.states[usize::from(mark)] != State::Off);
                    last.into_iter().for_each(|&last| self.turn_on(last, Reason::Last(group)));
                }
            }
        }
        has_work
    }

    #[inline]
    fn turn_on(&mut self, mark: u16, reason: Reason) {
        if self.learn(Node { mark, is_on: true }, State::On, reason) {
            let links = self.links;
            for &group in &links.groups_of[usize::from(mark)][usize::from(self.is_one_digit)..] {
                for &rival in links.members(group).iter().filter(|&&rival| rival != mark) {
                    self.turn_off(rival, Reason::Rival(mark));
                }
            }
        }
    }

    #[inline]
    fn turn_off(&mut self, mark: u16, reason: Reason) {
        self.learn(Node { mark, is_on: false }, State::Doomed, reason);
    }

    /// Says whether it is news.
    #[inline]
    fn learn(&mut self, node: Node, state: State, reason: Reason) -> bool {
        let mark = usize::from(node.mark);
        let is_new = self.states[mark] == State::Open;
        if is_new {
            (self.states[mark], self.reasons[mark]) = (state, reason);
            self.nodes.push(node);
        } else if (self.states[mark] == State::On) != node.is_on {
            self.clash.get_or_insert((node, reason));
        }
        is_new
    }
}

/// Measures the proofs in trails.
#[derive(Default)]
pub struct Gauge {
    /// The latest walk to have met each mark.
    met: Vec<u32>,
    walk: u32,
    pending: Vec<(u16, Reason)>,
    lemmas: Vec<u16>,
    /// If it is set, it gains the groups whose other members a proof needs to be absent.
    pub premise: Option<Marks>,
}

impl Gauge {
    /// The nodes that lead to what `trail` knows of `mark`, with those of its lemmas.
    pub fn proof(&mut self, trail: &Trail<'_>, mark: u16) -> u32 {
        self.lemmas.clear();
        self.ancestors(trail, mark, trail.reasons[usize::from(mark)]) + self.nested(trail)
    }

    /// Those of both sides of its clash. A lemma counts once, and a node for each side that needs it.
    pub fn refutation(&mut self, trail: &Trail<'_>) -> Option<u32> {
        let (Node { mark, .. }, reason) = trail.clash?;
        self.lemmas.clear();
        let sides = [reason, trail.reasons[usize::from(mark)]];
        Some(
            sides.map(|reason| self.ancestors(trail, mark, reason)).iter().sum::<u32>()
                + self.nested(trail),
        )
    }

    fn nested(&self, trail: &Trail<'_>) -> u32 {
        self.lemmas.iter().map(|&lemma| trail.lemmas[usize::from(lemma)].0).sum()
    }

    fn ancestors(&mut self, trail: &Trail<'_>, mark: u16, reason: Reason) -> u32 {
        self.met.resize(self.met.len().max(trail.links.len()), 0);
        self.walk += 1;
        self.pending.push((mark, reason));
        let mut count = 0;
        while let Some((mark, reason)) = self.pending.pop() {
            count += 1;
            let parents = match &reason {
                Reason::Assumed => &[][..],
                Reason::Rival(rival) => std::slice::from_ref(rival),
                Reason::Last(group) => {
                    self.premise.iter_mut().for_each(|premise| *premise |= extent(*group));
                    trail.links.members(*group)
                }
                Reason::Lemma(lemma) => {
                    if !self.lemmas.contains(lemma) {
                        self.lemmas.push(*lemma);
                    }
                    &trail.lemmas[usize::from(*lemma)].1
                }
            };
            for &parent in parents.iter().filter(|&&parent| parent != mark) {
                if std::mem::replace(&mut self.met[usize::from(parent)], self.walk) != self.walk {
                    self.pending.push((parent, trail.reasons[usize::from(parent)]));
                }
            }
        }
        count
    }
}
