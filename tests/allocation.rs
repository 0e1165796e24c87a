//! No engine allocates while it solves.

use ninefold::{Backend, Engine, Grid, Outcome, Solver};

#[test]
fn solving_and_counting_allocate_nothing() {
    let lines = include_str!("../data/easy.txt")
        .lines()
        .take(60)
        .chain(include_str!("../data/hard.txt").lines().take(3));
    let mut puzzles: Vec<Grid> = lines.map(|line| line.parse().unwrap()).collect();
    puzzles.push(Grid::EMPTY);
    let (mut outcomes, mut counts) =
        (vec![Outcome::Unsolvable; puzzles.len()], vec![0; puzzles.len()]);
    // Peter Norvig's impossible grid, which brings in the lane search's slow path.
    let lost = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."
        .parse()
        .unwrap();

    let scalar = [Engine::Mrv, Engine::Backtrack].map(|engine| (engine, Backend::Auto));
    for (engine, backend) in
        Backend::available().map(|backend| (Engine::Lanes, backend)).chain(scalar)
    {
        let mut solver = None;
        assert!(
            allocation_counter::measure(|| solver = Solver::with(engine, backend).ok()).count_total
                > 0
        );
        let solver = solver.as_mut().unwrap();
        let solving = allocation_counter::measure(|| {
            solver.solve_batch(&puzzles, &mut outcomes);
            solver.count_batch(&puzzles, 1000, &mut counts);
            assert!(engine != Engine::Lanes || solver.solve(&lost).is_none());
        });
        assert_eq!(solving.count_total, 0, "{engine:?} on {backend}");
        assert!(outcomes.iter().all(|outcome| outcome.solution().is_some()));
        assert_eq!(counts.iter().sum::<u64>(), 63 + 1000);
    }
}
