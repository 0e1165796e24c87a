//! `scripts/test-dependent` runs this unoptimised: every back end must fit a small thread's stack.

use ninefold::{Backend, Engine, Grid, Solver};

/// What musl gives a thread, and the least of any common system.
const STACK: usize = 128 << 10;

fn main() {
    let hard = std::fs::read_to_string("data/hard.txt").unwrap();
    let puzzle: Grid = hard.lines().next().unwrap().parse().unwrap();
    for backend in Backend::available() {
        let count = move || Solver::with(Engine::Lanes, backend).unwrap().count(&puzzle, 2);
        let thread = std::thread::Builder::new().name(backend.to_string()).stack_size(STACK);
        assert_eq!(thread.spawn(count).unwrap().join().unwrap(), 1);
    }
}
