//! The puzzles to time, and the answers that every timed run must give.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use twox_hash::XxHash3_64;

use super::record::WorkDone;
use ninefold::internals::Random;
use ninefold::internals::Transform;
use ninefold::internals::verify;
use ninefold::internals::{Finding, Goal, Pool};
use ninefold::{Cancel, Grid};

/// Name, puzzles, whether to prove each solution unique, and what a reader is told. The last serves for
/// scaling and back ends.
const SUITE: [(&str, &str, bool, &str); 5] = [
    (
        "easy",
        EASY,
        false,
        "Puzzles that singles solve, with no guess. Files of them wait on reading and writing.",
    ),
    (
        "minimal",
        MINIMAL,
        false,
        "Random puzzles with no clue to spare, about 24 each. Most need a guess at most.",
    ),
    ("sparse", SPARSE, false, "Puzzles of 21 clues or fewer, with long runs of deductions."),
    (
        "hard, unique",
        HARD,
        true,
        "The hard puzzles, searched to the end to prove that each has one solution.",
    ),
    ("hard", HARD, false, "Puzzles bred to be hard, with dozens of guesses each."),
];
const EASY: &str = include_str!("../../../../data/easy.txt");
const MINIMAL: &str = include_str!("../../../../data/minimal.txt");
const SPARSE: &str = include_str!("../../../../data/sparse.txt");
const HARD: &str = include_str!("../../../../data/hard.txt");

/// Too many for a branch predictor to learn.
const LEAST_PUZZLES: usize = 1 << 15;

pub struct Workload {
    pub name: String,
    pub unique: bool,
    pub puzzles: Vec<Grid>,
    /// Empty until [`answer`](Self::answer) is called.
    pub expected: Vec<Finding>,
}

impl Workload {
    pub fn suite() -> Vec<Self> {
        let parse = |text: &str| {
            text.lines().map(|line| line.parse().expect("the suite is tested")).collect()
        };
        SUITE
            .into_iter()
            .map(|(name, text, unique, _)| Self::new(name.into(), parse(text), unique))
            .collect()
    }

    /// Adds equivalents if there are few puzzles, and mixes them so that any stretch is like any other.
    pub fn new(name: String, mut puzzles: Vec<Grid>, unique: bool) -> Self {
        let mut random = Random::new(0, [0; 3]);
        for index in 0..LEAST_PUZZLES.saturating_sub(puzzles.len()) {
            puzzles.push(Transform::random(&mut random).apply(&puzzles[index]));
        }
        random.shuffle(&mut puzzles);
        Self { name, unique, puzzles, expected: Vec::new() }
    }

    pub fn goal(&self) -> Goal {
        Goal::solve(self.unique)
    }

    /// Finds the expected answers, and holds each solution to the rules.
    pub fn answer(&mut self, pool: &Pool, cancel: &Cancel) -> Result<WorkDone> {
        self.expected = vec![Finding::NOTHING; self.puzzles.len()];
        pool.search(&self.puzzles, self.goal(), &mut self.expected, cancel)?;
        for (puzzle, finding) in
            self.puzzles.iter().zip(&self.expected).filter(|(_, finding)| finding.solutions == 1)
        {
            verify(puzzle, &finding.solution)
                .with_context(|| format!("wrong answer to {puzzle}"))?;
        }
        Ok(WorkDone {
            name: self.name.clone(),
            puzzles: self.puzzles.len(),
            input_hash: self.input_hash(),
            answer_checksum: hash(0, &self.answer_text(self.puzzles.len())),
            guesses: self.expected.iter().map(|finding| finding.guesses).sum(),
        })
    }

    fn input_hash(&self) -> String {
        hash(self.unique.into(), &self.input_text(self.puzzles.len()))
    }

    /// Checks the findings of the puzzles at `places`. Another engine may choose another solution.
    pub fn check(&self, places: &[usize], findings: &[Finding]) -> Result<()> {
        for (&place, found) in places.iter().zip(findings) {
            let (puzzle, expected) = (&self.puzzles[place], &self.expected[place]);
            let is_right =
                || found.solution == expected.solution || verify(puzzle, &found.solution).is_ok();
            if found.solutions != expected.solutions || found.solutions == 1 && !is_right() {
                bail!("wrong answer to {puzzle}");
            }
        }
        Ok(())
    }

    pub fn check_text(&self, count: usize, text: &[u8]) -> Result<()> {
        let period = self.answer_text(count.min(self.puzzles.len()));
        let rest = self.answer_text(count % self.puzzles.len());
        let (whole, tail) = text.split_at(text.len().saturating_sub(rest.len()));
        let repeats = std::iter::repeat_n(&*period, count / self.puzzles.len());
        ensure!(
            tail == rest && whole.chunks(period.len()).eq(repeats),
            "wrong answers in a file of {}",
            self.name
        );
        Ok(())
    }

    /// The lines of the first `count` puzzles, going round.
    pub fn input_text(&self, count: usize) -> Vec<u8> {
        let mut text = Vec::new();
        for puzzle in self.puzzles.iter().cycle().take(count) {
            text.extend(puzzle.digits().map(|digit| if digit == 0 { b'.' } else { b'0' + digit }));
            text.push(b'\n');
        }
        text
    }

    fn answer_text(&self, count: usize) -> Vec<u8> {
        let mut text = Vec::new();
        for finding in &self.expected[..count] {
            match finding.solutions {
                0 => text.extend(b"unsolvable"),
                1 => text.extend(finding.solution.digits().map(|digit| b'0' + digit)),
                _ => text.extend(b"multiple"),
            }
            text.push(b'\n');
        }
        text
    }
}

fn hash(seed: u64, text: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot_with_seed(seed, text))
}

/// What a workload is, in a sentence. A user's file may have any name, so the hash decides.
pub fn about(workload: &WorkDone) -> &'static str {
    static HASHES: LazyLock<Vec<String>> =
        LazyLock::new(|| Workload::suite().iter().map(Workload::input_hash).collect());
    let built_in = HASHES.iter().position(|hash| *hash == workload.input_hash);
    built_in.map_or("The puzzles of a file of this name, solved.", |index| SUITE[index].3)
}
