//! The list of commands.

mod bench;
mod canon;
mod compare;
mod completions;
mod convert;
mod count;
mod dedupe;
mod describe;
mod filter;
mod generate;
mod minimize;
mod neighbors;
mod rate;
mod shuffle;
mod solutions;
mod solve;
mod verify;

use ninefold::Cancel;

use crate::terminal::Exit;

// Deferred, a command's flags are built only if it is the one that runs.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Write each puzzle's solution
    Solve(solve::Solve),
    /// Write each puzzle's number of solutions
    Count(count::Count),
    /// Keep the records that pass every test given, byte for byte
    Filter(filter::Filter),
    /// Check answers against the rules and the givens, and score them
    Verify(verify::Verify),
    /// Make one clean table from any mix of inputs
    Convert(convert::Convert),
    /// Say what is in some files: totals, and a histogram of each field
    Describe(describe::Describe),
    /// Write each puzzle's canonical form, which all its equivalents share
    Canon(canon::Canon),
    /// Keep the first record of each class of equivalent puzzles, byte for byte
    Dedupe(dedupe::Dedupe),
    /// Write each puzzle's difficulty on Sudoku Explainer's scale, from 1.0 to 11.9
    Rate(rate::Rate),
    /// Write every solution of each puzzle
    Solutions(solutions::Solutions),
    /// Write each puzzle less the clues that it can spare
    #[command(alias = "minimise")]
    Minimize(minimize::Minimize),
    /// Write every puzzle with one solution that is a few clues away from each puzzle
    #[command(alias = "neighbours")]
    Neighbors(neighbors::Neighbors),
    /// Make new puzzles, each with one solution
    Generate(generate::Generate),
    /// Write random equivalents of each puzzle
    Shuffle(shuffle::Shuffle),
    /// Measure this machine's throughput
    Bench(bench::Bench),
    /// Set bench records side by side
    Compare(compare::Compare),
    /// Write a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    /// `grammar` gives that of the whole command line.
    pub fn run(self, cancel: &Cancel, grammar: fn() -> clap::Command) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(solve) => solve.run(cancel),
            Self::Count(count) => count.run(cancel),
            Self::Filter(filter) => filter.run(cancel),
            Self::Verify(verify) => verify.run(cancel),
            Self::Convert(convert) => convert.run(cancel),
            Self::Describe(describe) => describe.run(cancel),
            Self::Canon(canon) => canon.run(cancel),
            Self::Dedupe(dedupe) => dedupe.run(cancel),
            Self::Rate(rate) => rate.run(cancel),
            Self::Solutions(solutions) => solutions.run(cancel),
            Self::Minimize(minimize) => minimize.run(cancel),
            Self::Neighbors(neighbors) => neighbors.run(cancel),
            Self::Generate(generate) => generate.run(cancel),
            Self::Shuffle(shuffle) => shuffle.run(cancel),
            Self::Bench(bench) => bench.run(cancel),
            Self::Compare(compare) => compare.run(),
            Self::Completions(completions) => completions.run(grammar()),
        }
    }
}
