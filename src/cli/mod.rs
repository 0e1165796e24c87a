//! The `ninefold` command. It is in the library only to share its private parts, and is no API.

mod answer;
mod arguments;
mod bench;
mod generate;
mod progress;
mod runner;
mod signals;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser};

use crate::Error;
use crate::error::printable;
use arguments::{Arguments, Command};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// A puzzle was unsolvable or ambiguous, or an answer wrong.
    Unanswered = 1,
    Failed = 2,
    Invalid = 3,
    Interrupted = 130,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    let exit = run(Arguments::parse().command).unwrap_or_else(|error| match error.downcast_ref() {
        Some(Error::Write { cause, .. }) if cause.kind() == ErrorKind::BrokenPipe => Exit::Done,
        cause => {
            say(&printable(&format!("{error:#}")));
            if matches!(cause, Some(Error::Cancelled)) || error.is::<runner::Stopped>() {
                Exit::Interrupted
            } else {
                Exit::Failed
            }
        }
    });
    signals::pass_on_ctrl_c();
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> anyhow::Result<Exit> {
    let cancel = signals::watch().context("cannot watch for interrupts")?;
    match command {
        Command::Solve(solve) => solve.run(&cancel),
        Command::Count(count) => count.run(&cancel),
        Command::Filter(filter) => filter.run(&cancel),
        Command::Verify(verify) => verify.run(&cancel),
        Command::Generate(generate) => generate.run(&cancel),
        Command::Shuffle(shuffle) => shuffle.run(&cancel),
        Command::Bench(bench) => bench.run(&cancel),
        Command::Compare(compare) => compare.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ninefold", &mut script);
            print(&script)
        }
    }
}

/// Tells the user something. With no stderr there is no one to tell.
fn say(message: &str) {
    _ = writeln!(io::stderr(), "ninefold: {message}");
}

fn print(output: &[u8]) -> anyhow::Result<Exit> {
    io::stdout()
        .write_all(output)
        .map_err(|cause| Error::Write { name: "standard output".into(), cause })?;
    Ok(Exit::Done)
}
