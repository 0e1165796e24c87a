use super::request::{Request, Starts, Stopped};
use super::searcher::Searcher;
use super::*;
use crate::puzzle::CELLS;
use crate::puzzle::Candidates;
use crate::puzzle::Transform;
use crate::puzzle::verify;
use crate::testing::{BRED, EASY, HARD, MINIMAL, SPARSE, grids, pool, random, scattered};
use crate::{Cancel, Grid};

/// Peter Norvig's impossible grid, from "Solving Every Sudoku Puzzle".
const IMPOSSIBLE: &str =
    ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
/// From Glenn Fowler's test data, with its published count.
const MANY: (&str, u64) =
    ("536.2.9....8...............6..285..9...9.3...8..761..4...........4......2.1.....7", 957_263);
/// The slowest grids that turned up in `cargo bench --bench disasters`.
const WORST: &[&str] = &[
    "....6..8...15.........3..2........................................3........65.8..",
    "..1.2....3....6.......8..7...9..8.1......2.......6......87...........9...5..9....",
    ".....9.............4.....5.5.....8.6...............2.....8.....7......9.8.....6.2",
    "....2.57..........8.............3....7..92..8.81....6.....1..................875.",
];

type Search = Box<dyn FnMut(&mut Request<'_>) -> Result<(), Stopped>>;

fn engine(engine: Engine, backend: Backend) -> Search {
    let mut searcher = Searcher::new(engine, backend).unwrap();
    Box::new(move |request| searcher.search(request))
}

fn best() -> Search {
    engine(Engine::Lanes, Backend::Auto)
}

fn every_backend() -> Vec<(String, Search)> {
    let backends =
        Backend::available().map(|backend| (backend.to_string(), engine(Engine::Lanes, backend)));
    #[cfg(target_arch = "x86_64")]
    let backends = backends.chain(fearless_simd::Level::new().as_avx2().map(|avx2| {
        (
            "16 lanes on avx2".into(),
            Box::new(move |request: &mut Request<'_>| lanes::search_sixteen(avx2, request))
                as Search,
        )
    }));
    backends.collect()
}

/// The findings and the sweeps.
fn run(search: &mut Search, puzzles: &[Grid], goal: Goal) -> (Vec<Finding>, u64) {
    let (mut findings, mut reported) = (vec![Finding::NOTHING; puzzles.len()], 0);
    let mut watch = |solutions| {
        reported += solutions;
        Ok(())
    };
    let mut request = Request::new(Starts::Givens(puzzles), goal, &mut findings, &mut watch);
    search(&mut request).unwrap();
    let sweeps = request.sweeps;
    assert_eq!(reported, counts(&findings).iter().sum::<u64>());
    (findings, sweeps)
}

fn counts(findings: &[Finding]) -> Vec<u64> {
    findings.iter().map(|finding| finding.solutions).collect()
}

/// Unique, ambiguous, unsolvable, clashing, full and empty grids, mixed.
fn assorted(count: usize, seed: u64) -> Vec<Grid> {
    let (mut random, unique) = (random(seed), grids(MINIMAL));
    let mut oracle = Solver::with(Engine::Mrv, Backend::Auto).unwrap();
    let mut make = |_| {
        let mut grid = unique[random.below(unique.len())];
        let kind = random.below(9);
        if (3..7).contains(&kind) {
            grid = oracle.solve(&grid).unwrap();
        }
        let (blanked, changed) = match kind {
            1 | 4 => (0, 1),
            2 => (1 + random.below(10), 0),
            5 => (30 + random.below(25), 0),
            6 => (random.below(45), 1),
            7 => return scattered(26 + random.below(10), &mut random),
            8 if random.below(8) == 0 => return Grid::EMPTY,
            _ => (0, 0),
        };
        random
            .order::<CELLS>(0)
            .iter()
            .take(blanked)
            .for_each(|&cell| grid.0[usize::from(cell)] = 0);
        (0..changed).for_each(|_| grid.0[random.below(CELLS)] = 1 + random.below(9) as u8);
        grid
    };
    (0..count).map(&mut make).collect()
}

fn assert_agrees(name: &str, search: &mut Search, puzzles: &[Grid]) {
    for limit in [1, 2, 3, 200] {
        let goal = Goal { limit, keep_solution: true };
        let (expected, _) = run(&mut engine(Engine::Mrv, Backend::Auto), puzzles, goal);
        let (found, _) = run(search, puzzles, goal);
        for ((puzzle, expected), found) in puzzles.iter().zip(expected).zip(found) {
            assert_eq!(found.solutions, expected.solutions, "{name}, limit {limit}: {puzzle}");
            if found.solutions == 1 {
                assert_eq!(verify(puzzle, &found.solution), Ok(()), "{name}: {puzzle}");
                assert!(limit == 1 || found.solution == expected.solution, "{name}: {puzzle}");
            }
        }
    }
}

#[test]
fn the_assorted_grids_are_of_every_kind() {
    let counts = counts(&run(&mut best(), &assorted(900, 1), Goal::count(200)).0);
    for kind in [0..=0, 1..=1, 2..=2, 3..=199, 200..=200] {
        assert!(counts.iter().filter(|count| kind.contains(*count)).count() >= 10, "{kind:?}");
    }
}

#[test]
fn every_backend_agrees_with_the_oracle_at_every_batch_size() {
    for (name, mut search) in every_backend() {
        for size in [0, 1, 2, 3, 4, 5, 7, 8, 9, 11, 12, 13, 15, 16, 17, 23, 24, 25, 47, 48, 49, 900]
        {
            assert_agrees(&name, &mut search, &assorted(size, size as u64));
        }
    }
}

/// Each puzzle's solutions, as a sink is given them.
fn listed(search: &mut Search, puzzles: Starts<'_>, limit: u64) -> Vec<Vec<Grid>> {
    let (mut findings, mut lists) =
        (vec![Finding::NOTHING; puzzles.len()], vec![Vec::new(); puzzles.len()]);
    let (watch, sink) =
        (&mut |_| Ok(()), &mut |index: usize, grids: &[Grid]| lists[index].extend(grids));
    let request = Request::new(puzzles, Goal::count(limit), &mut findings, watch);
    search(&mut Request { sink: Some(Sink::new(sink)), ..request }).unwrap();
    assert!(lists.iter().map(|list| list.len() as u64).eq(counts(&findings)));
    lists
}

#[test]
fn a_sink_gets_the_solutions_that_pencil_marks_allow_in_one_order() {
    let (grids, mut random) = (assorted(300, 8), random(8));
    let mut marked: Vec<Candidates> = grids.iter().map(Candidates::of).collect();
    for marks in &mut marked {
        (0..random.below(20)).for_each(|_| marks.0[random.below(CELLS)] &= !(1 << random.below(9)));
    }
    let unmarked = listed(&mut engine(Engine::Mrv, Backend::Auto), Starts::Givens(&grids), 300);
    let first = listed(&mut best(), Starts::Marks(&marked), 300);
    let oracle = listed(&mut engine(Engine::Mrv, Backend::Auto), Starts::Marks(&marked), 300);
    let mut narrowed = 0;
    for (index, all) in unmarked.iter().enumerate().filter(|(_, all)| all.len() < 300) {
        let is_allowed =
            |grid: &&Grid| (0..CELLS).all(|cell| marked[index].allows(cell, grid.0[cell]));
        let mut lists = [
            all.iter().filter(is_allowed).copied().collect(),
            first[index].clone(),
            oracle[index].clone(),
        ];
        lists.iter_mut().for_each(|list: &mut Vec<Grid>| list.sort_unstable());
        assert!(lists[0] == lists[1] && lists[0] == lists[2], "{}", grids[index]);
        narrowed += usize::from((1..all.len()).contains(&lists[0].len()));
    }
    assert!(narrowed > 5, "{narrowed}");
    for (name, mut search) in every_backend() {
        assert!(listed(&mut search, Starts::Marks(&marked), 300) == first, "{name}");
    }
}

#[test]
fn backtrack_agrees_with_the_oracle() {
    assert_agrees("backtrack", &mut engine(Engine::Backtrack, Backend::Auto), &assorted(60, 2));
}

#[test]
fn backtrack_gives_the_smallest_solution() {
    let (mut backtrack, mut lanes) =
        (Solver::with(Engine::Backtrack, Backend::Auto).unwrap(), Solver::new());
    for mut grid in assorted(40, 3).into_iter().chain([Grid::EMPTY]) {
        let Some(solution) = backtrack.solve(&grid) else { continue };
        while let Some(cell) = grid.first_blank() {
            for digit in 1..=solution.0[cell] {
                grid.0[cell] = digit;
                assert_eq!(lanes.solve(&grid).is_some(), digit == solution.0[cell], "{grid}");
            }
        }
    }
}

#[test]
fn a_puzzles_course_depends_on_neither_backend_nor_neighbours() {
    let mut puzzles = assorted(200, 4);
    puzzles.extend(grids(HARD).into_iter().take(20).chain([IMPOSSIBLE.parse().unwrap()]));
    let course =
        |finding: &Finding| (finding.guesses, (finding.solutions == 1).then_some(finding.solution));
    for goal in [Goal::solve(false), Goal::solve(true)] {
        let mut search = best();
        let alone: Vec<_> =
            puzzles.iter().map(|&puzzle| course(&run(&mut search, &[puzzle], goal).0[0])).collect();
        for (name, mut search) in every_backend() {
            assert_eq!(
                run(&mut search, &puzzles, goal).0.iter().map(course).collect::<Vec<_>>(),
                alone,
                "{name}"
            );
        }
    }
}

#[test]
fn crowds_change_no_finding() {
    // Few enough of the others that the crowds go on.
    let mut easy = grids(EASY);
    easy.iter_mut().step_by(9).zip(assorted(300, 5)).for_each(|(easy, other)| *easy = other);
    assert_crowds_change_nothing(&easy);

    // These keep a crowd sweeping. A changed cell makes some ambiguous or unsolvable, often late.
    let mut random = random(6);
    for _ in 0..8 {
        let mut sparse = grids(SPARSE);
        for puzzle in sparse.iter_mut().step_by(2) {
            puzzle.0[random.below(CELLS)] = random.below(10) as u8;
        }
        assert_crowds_change_nothing(&sparse[..512]);
    }
}

fn assert_crowds_change_nothing(puzzles: &[Grid]) {
    for goal in [Goal::solve(false), Goal::solve(true), Goal::count(2)] {
        let course = |it: &Finding| {
            (it.solutions, it.guesses, it.only_solution().filter(|_| goal.keep_solution).copied())
        };
        let in_lanes = puzzles.chunks(100).flat_map(|few| run(&mut best(), few, goal).0);
        let expected = Vec::from_iter(in_lanes.map(|it| course(&it)));
        for (name, mut search) in every_backend() {
            let (found, _) = run(&mut search, puzzles, goal);
            for ((puzzle, expected), found) in puzzles.iter().zip(&expected).zip(&found) {
                assert_eq!(course(found), *expected, "{name}, {goal:?}: {puzzle}");
            }
        }
    }
}

#[test]
fn a_lone_puzzle_gets_the_answer_of_a_batch_from_a_scout_or_a_team() {
    let (mut puzzles, mut random) = (assorted(300, 9), random(9));
    for hard in grids(HARD).into_iter().take(100) {
        // With a clue gone, the few solutions lie far apart in a big search.
        let mut loose = hard;
        let clues: Vec<usize> = (0..CELLS).filter(|&cell| hard.0[cell] != 0).collect();
        loose.0[clues[random.below(clues.len())]] = 0;
        puzzles.extend([hard, loose]);
    }
    // Their searches go deep, and any other guess would lead to another solution.
    puzzles.extend((0..200).map(|number| scattered(4 + number / 10, &mut random)));
    puzzles.extend(BRED.iter().chain([&IMPOSSIBLE]).map(|text| text.parse::<Grid>().unwrap()));
    for goal in [Goal::solve(false), Goal::solve(true), Goal::count(1), Goal::count(2)] {
        let answer = |it: &Finding| {
            (it.solutions, (it.solutions == 1 && goal.keep_solution).then_some(it.solution))
        };
        let (batch, _) = run(&mut best(), &puzzles, goal);
        for (name, mut search) in every_backend() {
            let mut guessed_ahead = 0;
            for (puzzle, expected) in puzzles.iter().zip(&batch) {
                let (mut found, mut reported) = ([Finding::NOTHING], 0);
                let watch = &mut |solutions| {
                    reported += solutions;
                    Ok(())
                };
                let lone = Starts::Givens(std::slice::from_ref(puzzle));
                let request = Request::new(lone, goal, &mut found, watch);
                search(&mut Request { may_guess_ahead: true, ..request }).unwrap();
                assert_eq!(answer(&found[0]), answer(expected), "{name}, {goal:?}: {puzzle}");
                assert_eq!(reported, expected.solutions, "{name}, {goal:?}: {puzzle}");
                // A team's guesses must show when a single lane would have been rescued.
                let is_ordered = goal.keep_solution && goal.limit == 1;
                assert!(!is_ordered || found[0].guesses >= expected.guesses, "{name}: {puzzle}");
                guessed_ahead += usize::from(found[0].guesses > expected.guesses);
            }
            assert!(guessed_ahead > 50, "{name}, {goal:?}: {guessed_ahead}");
        }
    }
}

#[test]
fn clashing_givens_need_no_guess_on_any_engine() {
    let pairs = (0..CELLS)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .filter(|&(a, b)| crate::puzzle::are_peers(a, b));
    let clashes: Vec<Grid> = pairs
        .map(|(a, b)| Grid(std::array::from_fn(|cell| 5 * u8::from(cell == a || cell == b))))
        .collect();
    for kind in [Engine::Lanes, Engine::Mrv, Engine::Backtrack] {
        let (findings, _) = run(&mut engine(kind, Backend::Auto), &clashes, Goal::solve(false));
        assert!(
            findings.iter().all(|finding| (finding.solutions, finding.guesses) == (0, 0)),
            "{kind:?}"
        );
    }
}

/// A pure speed-up leaves these alone. A change to the search should lower them.
#[test]
fn the_work_on_our_suite_is_as_recorded() {
    let work = |text, unique| {
        // Too few at a time for a crowd, whose size depends on the CPU.
        grids(text).chunks(100).fold((0, 0), |(all_sweeps, guesses), few| {
            let (findings, sweeps) = run(&mut best(), few, Goal::solve(unique));
            assert!(findings.iter().all(|finding| finding.solutions == 1));
            (all_sweeps + sweeps, findings.iter().fold(guesses, |sum, it| sum + it.guesses))
        })
    };
    let sweeps_and_guesses = [
        work(EASY, true),
        work(MINIMAL, true),
        work(SPARSE, true),
        work(HARD, false),
        work(HARD, true),
    ];
    assert_eq!(
        sweeps_and_guesses,
        [(4180, 0), (26344, 2194), (13208, 892), (82438, 17207), (154326, 31382)]
    );
}

#[test]
fn leaps_spare_the_recorded_sweeps_on_ambiguous_puzzles() {
    let mut puzzles = grids(MINIMAL);
    for puzzle in &mut puzzles {
        puzzle.0.iter_mut().filter(|digit| **digit != 0).take(2).for_each(|digit| *digit = 0);
    }
    let sweeps = |goal| {
        let in_lanes = puzzles.chunks(100).map(|few| run(&mut best(), few, goal));
        in_lanes.fold(0, |sum, (findings, sweeps)| {
            assert!(findings.iter().all(|finding| finding.solutions == 2));
            sum + sweeps
        })
    };
    assert_eq!([Goal::solve(true), Goal::count(2)].map(sweeps), [51896, 39744]);
}

#[test]
fn no_sparse_grid_is_a_disaster() {
    let mut random = random(5);
    let mut puzzles: Vec<Grid> =
        (0..5000).map(|_| scattered(8 + random.below(17), &mut random)).collect();
    for trap in WORST.iter().chain([&IMPOSSIBLE]).map(|text| text.parse().unwrap()) {
        puzzles.push(trap);
        puzzles.extend((0..100).map(|_| Transform::random(&mut random).apply(&trap)));
    }
    let (findings, _) = run(&mut best(), &puzzles, Goal::count(2));
    let most = findings.iter().map(|finding| finding.guesses).max().unwrap();
    assert!((400..1000).contains(&most), "{most}: the rescue should be needed, and suffice");
    assert!(findings.iter().rev().take(101).all(|finding| finding.solutions == 0));
}

#[test]
fn a_search_that_stays_lost_starts_again() {
    let puzzles: Vec<Grid> = BRED.iter().map(|text| text.parse().unwrap()).collect();
    for limit in [1, 2, 50] {
        let goal = Goal { limit, keep_solution: true };
        let (findings, _) = run(&mut best(), &puzzles, goal);
        for (puzzle, finding) in puzzles.iter().zip(findings) {
            let turned = Transform::random(&mut random(1)).apply(puzzle);
            assert_eq!(finding.solutions, run(&mut best(), &[turned], goal).0[0].solutions);
            assert!(finding.solutions != 1 || verify(puzzle, &finding.solution).is_ok());
            assert!(limit > 2 || finding.guesses < 5000, "{puzzle}: {}", finding.guesses);
        }
    }
}

#[test]
fn a_big_count_is_exact_when_lanes_and_threads_share_it() {
    let puzzles = [MANY.0.parse().unwrap(), grids(MINIMAL)[0]];
    for (threads, limit) in
        [(1, u64::MAX), (3, u64::MAX), (3, MANY.1), (3, MANY.1 + 1), (2, 100_000)]
    {
        let (pool, mut findings) = (pool(threads), [Finding::NOTHING; 2]);
        pool.search(&puzzles, Goal::count(limit), &mut findings, &Cancel::new()).unwrap();
        assert_eq!(counts(&findings), [MANY.1.min(limit), 1]);
        assert_eq!(pool.solutions(), MANY.1.min(limit) + 1);
    }
}

#[test]
fn the_watcher_stops_an_endless_count_on_every_engine() {
    for kind in [Engine::Lanes, Engine::Mrv, Engine::Backtrack] {
        let (mut search, mut findings) = (engine(kind, Backend::Auto), [Finding::NOTHING]);
        let stopped = search(&mut Request::new(
            Starts::Givens(&[Grid::EMPTY]),
            Goal::count(u64::MAX),
            &mut findings,
            &mut |_| Err(Stopped),
        ));
        assert_eq!(stopped, Err(Stopped));
        assert_agrees("after a stop", &mut search, &assorted(5, 7));
    }
}

#[test]
fn a_backend_that_cannot_run_names_those_that_can() {
    let foreign = if cfg!(target_arch = "aarch64") { Backend::Avx2 } else { Backend::Neon };
    let message = Solver::with(Engine::Lanes, foreign).unwrap_err().to_string();
    assert!(Backend::available().all(|backend| message.contains(backend.name())), "{message}");
}

/// The standard library is the second opinion. `scripts/test-emulated` gives a third for its CPUs.
#[test]
fn auto_is_the_best_backend() {
    #[cfg(target_arch = "x86_64")]
    let best = [
        (is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni"), "avx512"),
        (is_x86_feature_detected!("avx2"), "avx2"),
        (is_x86_feature_detected!("sse4.2"), "sse4.2"),
    ]
    .into_iter()
    .find_map(|(is_there, name)| is_there.then_some(name))
    .unwrap_or("sse2");
    #[cfg(not(target_arch = "x86_64"))]
    let best = if cfg!(target_arch = "aarch64") { "neon" } else { "portable" };
    assert_eq!(Backend::Auto.resolved().name(), best);
    assert!(std::env::var("NINEFOLD_EXPECT_BACKEND").ok().is_none_or(|expected| expected == best));
}
