//! Whole puzzles, and a way to write positions for each family's own test.

use std::collections::BTreeSet;

use super::patterns::Pattern;
use super::steps::Steps;
use super::*;
use crate::analysis::Specimens;
use crate::analysis::marks::{ALL_CELLS, ALL_NINE, Marks};
use crate::puzzle::Transform;
use crate::testing::{EASY, HARD, MINIMAL, SPARSE, grids, random, with_search};
use crate::{Cancel, Grid, Solver};

/// `12@r1c15` is the digits 1 and 2 in row 1, at columns 1 and 5.
pub fn written(text: &str) -> Marks {
    let bits = |digits: &str| Vec::from_iter(digits.bytes().map(|digit| digit - b'1'));
    text.split_whitespace().fold(Marks::NONE, |all, part| {
        let [digits, _, rows, columns] =
            Vec::from_iter(part.split(['@', 'r', 'c']).map(bits)).try_into().unwrap();
        let cells =
            rows.iter().flat_map(|row| columns.iter().map(move |column| 1 << (9 * row + column)));
        all | Marks::of(digits.iter().map(|digit| 1 << digit).sum(), cells.sum())
    })
}

/// Every mark there is, but that the cells of `only` have just those, and none of `absent`.
pub fn board(only: &str, absent: &str) -> Marks {
    (Marks::of(ALL_NINE, ALL_CELLS & !written(only).cells()) | written(only)) - written(absent)
}

/// The tenths of the cheapest steps, and the marks that they remove or place.
pub fn found(find: impl FnOnce(&mut Steps)) -> (u8, Marks) {
    let mut steps = Steps::new(Rating::MIN);
    find(&mut steps);
    (steps.cheapest.rating.0, steps.removes | steps.places)
}

pub fn removed(find: impl FnOnce(&mut dyn FnMut(Pattern))) -> Marks {
    let mut all = Marks::NONE;
    find(&mut |pattern| all |= pattern.removes);
    all
}

fn specimens(puzzles: &[Grid]) -> Specimens {
    with_search(|search| Specimens::of(puzzles, search)).unwrap()
}

fn difficulties(puzzles: &[Grid]) -> Vec<Difficulty> {
    specimens(puzzles)
        .difficulties(&Cancel::new())
        .unwrap()
        .into_iter()
        .map(Option::unwrap)
        .collect()
}

/// With their published ratings: Arto Inkala's puzzles of 2006 and 2012, JPF's Easter Monster, and
/// mith's Loki.
const FAMOUS: [(&str, u8, u8); 4] = [
    ("1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..", 105, 2),
    ("8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..", 107, 2),
    ("1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1", 116, 2),
    ("57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..", 119, 3),
];

#[test]
fn famous_puzzles_are_rated_as_published() {
    for (puzzle, tenths, depth) in FAMOUS {
        let puzzle = [puzzle.parse().unwrap()];
        assert!(difficulties(&puzzle)[0].rating.0.abs_diff(tenths) <= 1, "{puzzle:?}");
        assert_eq!(specimens(&puzzle).depths(&Cancel::new()).unwrap(), [Some(depth)]);
    }
}

/// The ladder checks each deduction against the solution, wherever assertions are on.
#[test]
fn every_deduction_is_sound_and_every_name_is_in_the_manual() {
    let puzzles = [grids(EASY), grids(MINIMAL), grids(SPARSE), grids(HARD)[..40].to_vec()].concat();
    let all = difficulties(&puzzles);
    assert!(all.iter().all(|it| Rating::all().any(|rating| rating == it.rating)));
    let names = BTreeSet::from_iter(all.iter().map(|it| it.technique));
    assert!(names.len() >= 25, "{names:?}");
    for name in names {
        assert!(
            include_str!("../../../docs/difficulty.md").contains(&format!("`{name}`")),
            "{name}"
        );
    }
}

#[test]
fn equivalents_agree_in_every_measure() {
    let (puzzles, mut random) = ([&grids(MINIMAL)[..300], &grids(HARD)[..5]].concat(), random(1));
    let others = Vec::from_iter(puzzles.iter().map(|it| Transform::random(&mut random).apply(it)));
    let [ours, theirs] = [puzzles, others].map(|it| {
        let guesses = with_search(|search| specimens(&it).guesses(search)).unwrap();
        (difficulties(&it), specimens(&it).depths(&Cancel::new()).unwrap(), guesses)
    });
    assert_eq!(ours, theirs);
}

#[test]
fn a_range_gives_what_the_whole_rating_would() {
    let puzzles = &grids(MINIMAL)[..500];
    let (specimens, all) = (specimens(puzzles), difficulties(puzzles));
    for (low, high) in
        [(0, 12), (15, 15), (17, 25), (26, 44), (45, 66), (67, 71), (72, 83), (20, 255), (72, 255)]
    {
        let wanted = Rating(low)..=Rating(high);
        let expected = Vec::from_iter(all.iter().map(|it| Some(wanted.contains(&it.rating))));
        assert_eq!(specimens.are_rated(&wanted, &Cancel::new()).unwrap(), expected, "{wanted:?}");
    }
}

/// Plain trial and error. Says whether it ends in no clash.
fn survives(marks: &mut [u16; 81], depth: u8) -> bool {
    use crate::puzzle::CELLS_OF;
    loop {
        let before = *marks;
        for (unit, digit) in CELLS_OF.iter().flat_map(|unit| (0..9).map(move |it| (unit, 1 << it)))
        {
            let mut places = Vec::from_iter(unit.map(usize::from));
            places.retain(|&cell| marks[cell] & digit != 0);
            match places.iter().find(|&&cell| marks[cell] == digit || places.len() == 1) {
                None if places.is_empty() => return false,
                None => {}
                Some(&only) => {
                    places.iter().for_each(|&cell| marks[cell] &= !digit);
                    marks[only] = digit;
                }
            }
        }
        if marks.contains(&0) {
            return false;
        }
        for (cell, digit) in (0..729).map(|mark| (mark / 9, 1 << (mark % 9))).filter(|_| depth > 0)
        {
            let mut trial = *marks;
            trial[cell] &= digit;
            if trial[cell] != 0 && trial != *marks && !survives(&mut trial, depth - 1) {
                marks[cell] &= !digit;
            }
        }
        if *marks == before {
            return true;
        }
    }
}

#[test]
fn depth_is_that_of_plain_trial_and_error() {
    let mut seen = BTreeSet::new();
    let famous = [FAMOUS[0].0.parse().unwrap(), FAMOUS[2].0.parse().unwrap()];
    for puzzle in
        [&grids(MINIMAL)[..100], &grids(SPARSE)[..50], &grids(HARD)[..60], &famous].concat()
    {
        let is_enough = |depth: &u8| {
            let mut marks = crate::puzzle::Candidates::of(&puzzle).0;
            survives(&mut marks, *depth) && marks.iter().all(|it| it.is_power_of_two())
        };
        let expected = (0..2).find(is_enough).unwrap_or(2);
        assert_eq!(depth(&puzzle, &Solver::new().solve(&puzzle).unwrap()), expected, "{puzzle}");
        seen.insert(expected);
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn ratings_are_read_in_tenths() {
    let tenths = |text: &str| text.parse().ok().map(Rating::tenths);
    assert_eq!(["7", "7.2", "7.20", "11.9"].map(tenths), [70, 72, 72, 119].map(Some));
    assert_eq!(["", ".", "7.", "7.25", "-1", "99", "x", "7.é"].map(tenths), [None; 8]);
}
