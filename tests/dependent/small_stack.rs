//! `scripts/test-dependent` runs this unoptimised: every back end must fit a small thread's stack.

use ninefold::{Backend, Engine, Grid, Outcome, Solver};

/// What musl gives a thread, and the least of any common system.
const STACK: usize = 128 << 10;

fn main() {
    let hard = std::fs::read_to_string("data/hard.txt").unwrap();
    let puzzle: Grid = hard.lines().next().unwrap().parse().unwrap();
    for backend in Backend::available() {
        let search = move || {
            let mut solver = Solver::with(Engine::Lanes, backend).unwrap();
            let mut outcomes = [Outcome::Unsolvable; 2];
            solver.solve_batch(&[puzzle; 2], &mut outcomes);
            assert!(matches!(outcomes, [Outcome::Solved(_), Outcome::Solved(_)]));
            solver
                .for_each_solution(&puzzle, 2, |it| assert_eq!(Some(*it), outcomes[0].solution()));
            solver.count(&puzzle, 2)
        };
        let thread = std::thread::Builder::new().name(backend.to_string()).stack_size(STACK);
        assert_eq!(thread.spawn(search).unwrap().join().unwrap(), 1);
    }
}
