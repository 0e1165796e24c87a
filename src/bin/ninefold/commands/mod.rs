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

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Count(count::Count),
    Filter(filter::Filter),
    Verify(verify::Verify),
    Convert(convert::Convert),
    Describe(describe::Describe),
    Canon(canon::Canon),
    Dedupe(dedupe::Dedupe),
    Rate(rate::Rate),
    Solutions(solutions::Solutions),
    Minimize(minimize::Minimize),
    Neighbors(neighbors::Neighbors),
    Generate(generate::Generate),
    Shuffle(shuffle::Shuffle),
    Bench(bench::Bench),
    Compare(compare::Compare),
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
