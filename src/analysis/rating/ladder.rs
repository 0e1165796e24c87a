//! The families of steps in the order in which they are tried, and the solver that climbs them.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use super::chains::nested::{Inside, dynamic};
use super::chains::{
    Links, Node,
    dynamic::{NISHIO, nishio},
    forks, simple,
};
use super::patterns::{
    Pattern, Sheet, aligned, fish, grave, locked, loops, singles, subsets, wings,
};
use super::scale::{Difficulty, Rating, step};
use super::steps::Steps;
use crate::analysis::marks::Marks;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::Grid;

/// A position in which singles have run out, in each form that a family may ask for.
struct Stall<'a> {
    marks: Marks,
    solution: &'a Grid,
    sheet: OnceCell<Sheet>,
    links: OnceCell<Links>,
    cancel: &'a Cancel,
}

impl Stall<'_> {
    fn sheet(&self) -> &Sheet {
        self.sheet.get_or_init(|| Sheet::of(self.marks))
    }

    fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::of(self.marks))
    }

    /// Only these can be refuted, which halves the work.
    fn falsehoods(&self) -> Vec<Node> {
        self.links().falsehoods(&Marks::given(self.solution))
    }
}

#[derive(Clone, Copy)]
enum Find {
    /// One kind of step, as patterns of so many cells or lines.
    Sized(fn(&Sheet, usize, &mut dyn FnMut(Pattern)), usize),
    Direct(usize),
    OnSheet(fn(&Sheet, &mut Steps)),
    Other(fn(&Stall<'_>, &mut Steps)),
    Dynamic(Inside),
}

struct Family {
    cheapest: Difficulty,
    find: Find,
    /// From this rating so far, other families do all that it would.
    spare_from: u8,
    /// From this one, it seldom repays its cost, and is tried only before the rating would rise.
    last_from: u8,
}

const fn family(cheapest: Difficulty, find: Find) -> Family {
    Family { cheapest, find, spare_from: u8::MAX, last_from: u8::MAX }
}

const fn nested(inside: Inside) -> Family {
    family(inside.kind(), Find::Dynamic(inside))
}

impl Family {
    const fn spare_from(self, spare_from: u8) -> Self {
        Self { spare_from, ..self }
    }

    const fn last_from(self, last_from: u8) -> Self {
        Self { last_from, ..self }
    }

    fn search(&self, stall: &Stall<'_>, so_far: Rating) -> Option<Steps> {
        let (mut steps, kind) = (Steps::new(so_far), self.cheapest);
        match self.find {
            Find::Sized(find, count) => {
                find(stall.sheet(), count, &mut |it| steps.remove(kind, it.removes))
            }
            Find::Direct(count) => subsets::direct(stall.sheet(), count, kind, &mut steps),
            Find::OnSheet(find) => find(stall.sheet(), &mut steps),
            Find::Other(find) => find(stall, &mut steps),
            Find::Dynamic(inside) => {
                dynamic(stall.links(), &stall.falsehoods(), inside, stall.cancel, &mut steps)
            }
        }
        (!steps.is_empty()).then_some(steps)
    }
}

/// The first family that has a step is used, even if a later one has a cheaper.
const LADDER: [Family; 30] = [
    family(locked::DIRECT_POINTING, Find::OnSheet(locked::direct)).spare_from(26),
    family(step(20, "direct hidden pair"), Find::Direct(2)).spare_from(34),
    family(singles::NAKED, Find::Other(|it, steps| singles::naked(&it.marks, steps)))
        .spare_from(23),
    family(step(25, "direct hidden triple"), Find::Direct(3)).spare_from(40),
    family(locked::POINTING, Find::OnSheet(locked::steps)),
    family(step(30, "naked pair"), Find::Sized(subsets::naked, 2)),
    family(step(32, "X-wing"), Find::Sized(fish::fish, 2)),
    family(step(34, "hidden pair"), Find::Sized(subsets::hidden, 2)),
    family(step(36, "naked triple"), Find::Sized(subsets::naked, 3)),
    family(step(38, "swordfish"), Find::Sized(fish::fish, 3)).last_from(65),
    family(step(40, "hidden triple"), Find::Sized(subsets::hidden, 3)),
    family(wings::XY_WING, Find::OnSheet(wings::wings)),
    family(loops::RECTANGLE, Find::OnSheet(loops::loops)),
    family(step(50, "naked quad"), Find::Sized(subsets::naked, 4)).last_from(65),
    family(step(52, "jellyfish"), Find::Sized(fish::fish, 4)).last_from(65),
    family(step(54, "hidden quad"), Find::Sized(subsets::hidden, 4)).last_from(65),
    family(grave::GRAVE, Find::OnSheet(grave::grave)),
    family(aligned::PAIR, Find::OnSheet(aligned::pairs)).last_from(65),
    family(simple::X_CYCLE, Find::Other(|it, steps| simple::chains(it.links(), steps))),
    family(aligned::TRIPLE, Find::OnSheet(aligned::triples)).last_from(80),
    family(NISHIO, Find::Other(|it, steps| nishio(it.links(), &it.falsehoods(), steps)))
        .last_from(82),
    family(forks::CELL, Find::Other(|it, steps| forks::forks(it.links(), &it.falsehoods(), steps))),
    nested(Inside::Nothing),
    nested(Inside::Patterns),
    nested(Inside::Chains),
    nested(Inside::Forks),
    nested(Inside::Dynamic(0)),
    nested(Inside::Dynamic(1)),
    // No puzzle is known to need these, which are trial and error to a depth of three and more.
    nested(Inside::Dynamic(2)),
    nested(Inside::Dynamic(u8::MAX)),
];

/// `None` if every family that has a step starts above `ceiling`.
fn next_steps(stall: &Stall<'_>, so_far: Rating, ceiling: Rating) -> Option<Steps> {
    let useful =
        LADDER.iter().filter(|it| so_far.0 < it.spare_from && it.cheapest.rating <= ceiling);
    let search = |family: &Family| family.search(stall, so_far);
    let usual = useful.clone().filter(|it| so_far.0 < it.last_from);
    let found = usual.clone().take_while(|it| it.cheapest.rating <= so_far).find_map(search);
    if found.as_ref().is_some_and(Steps::are_free) {
        return found;
    }
    let mut put_off = useful.filter(|it| so_far.0 >= it.last_from).filter_map(search);
    let dearer = || usual.skip_while(|it| it.cheapest.rating <= so_far).find_map(search);
    put_off.find(Steps::are_free).or(found).or_else(dearer)
}

/// The rating of a puzzle that has this one solution. It stops early once it is sure whether that lies
/// within `wanted`, and what it gives is then right in just that.
pub fn rate(
    puzzle: &Grid,
    solution: &Grid,
    wanted: Option<&RangeInclusive<Rating>>,
    cancel: &Cancel,
) -> Result<Difficulty, Error> {
    let (mut marks, mut hardest) = (Marks::open(puzzle), step(0, "none"));
    for single in [singles::LAST_CELL, singles::IN_BOX, singles::IN_LINE] {
        if singles::exhaust(&mut marks, solution, single.rating) {
            hardest = single;
        }
    }
    let (ceiling, settled_from) = match wanted.cloned().map(RangeInclusive::into_inner) {
        None => (Rating::MAX, Rating::MAX),
        Some((floor, Rating::MAX)) => (Rating::MAX, floor),
        Some((_, ceiling)) => (ceiling, Rating(ceiling.0 + 1)),
    };
    while !marks.is_empty() && hardest.rating < settled_from {
        let stall =
            Stall { marks, solution, sheet: OnceCell::new(), links: OnceCell::new(), cancel };
        let steps = next_steps(&stall, hardest.rating, ceiling);
        cancel.check()?;
        let Some(steps) = steps else { return Ok(step(Rating::MAX.0, "beyond")) };
        if cfg!(debug_assertions) {
            let truth = Marks::given(solution);
            let is_sound = (steps.removes & truth | (steps.places - truth)).is_empty();
            assert!(is_sound, "{} is wrong on {puzzle}", steps.cheapest.technique);
        }
        if steps.cheapest.rating > hardest.rating {
            hardest = steps.cheapest;
        }
        marks -= steps.removes;
        marks.place(&steps.places);
        singles::exhaust(&mut marks, solution, hardest.rating);
    }
    Ok(hardest)
}
