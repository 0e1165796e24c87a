//! Puzzles a second for each engine and for the pipeline, and the time for a single puzzle.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use ninefold::{Backend, Engine, Grid, Input, Job, Outcome, Solver};

const SETS: [(&str, &str); 4] = [
    ("easy", include_str!("../data/easy.txt")),
    ("minimal", include_str!("../data/minimal.txt")),
    ("sparse", include_str!("../data/sparse.txt")),
    ("hard", include_str!("../data/hard.txt")),
];

fn grids(text: &str) -> Vec<Grid> {
    text.lines().map(|line| line.parse().expect("the suite is tested")).collect()
}

fn engines(criterion: &mut Criterion) {
    let lanes = Backend::available()
        .map(|backend| (format!("lanes on {backend}"), Engine::Lanes, backend, usize::MAX));
    let scalar = [
        ("mrv".into(), Engine::Mrv, Backend::Auto, 200),
        ("backtrack".into(), Engine::Backtrack, Backend::Auto, 8),
    ];
    for (name, engine, backend, most) in lanes.chain(scalar) {
        let mut solver = Solver::with(engine, backend).expect("the back end is available");
        let mut group = criterion.benchmark_group(name);
        for (set, text) in SETS {
            let puzzles: Vec<Grid> = grids(text).into_iter().take(most).collect();
            let mut outcomes = vec![Outcome::Unsolvable; puzzles.len()];
            group.throughput(Throughput::Elements(puzzles.len() as u64));
            group.bench_function(set, |bencher| {
                bencher.iter(|| solver.solve_batch(black_box(&puzzles), &mut outcomes))
            });
        }
    }
}

fn single(criterion: &mut Criterion) {
    let (mut solver, mut group) = (Solver::new(), criterion.benchmark_group("single"));
    group.throughput(Throughput::Elements(1));
    for (set, text) in SETS {
        let mut puzzles = grids(text).into_iter().cycle();
        group.bench_function(set, |bencher| {
            bencher.iter(|| puzzles.next().and_then(|puzzle| solver.solve(&puzzle)))
        });
    }
}

fn pipeline(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (input, output) = (folder.path().join("puzzles.txt"), folder.path().join("answers.txt"));
    let mut group = criterion.benchmark_group("pipeline");
    for (set, text) in SETS {
        const COPIES: usize = 100;
        std::fs::write(&input, text.repeat(COPIES)).expect("room for a file");
        group.throughput(Throughput::Elements((COPIES * text.lines().count()) as u64));
        for (name, threads) in [("one thread", 1), ("all threads", 0)] {
            group.bench_function(BenchmarkId::new(name, set), |bencher| {
                bencher.iter(|| {
                    Job::solve()
                        .threads(threads)
                        .run_to_file([Input::file(&input)], &output)
                        .expect("a clean file");
                    std::fs::remove_file(&output)
                })
            });
        }
    }
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    engines(&mut criterion);
    single(&mut criterion);
    pipeline(&mut criterion);
    criterion.final_summary();
}
