//! The `ninefold` command: one file a command in `commands`, on the library's public items.

mod bench;
mod commands;
mod description;
mod flags;
mod numbers;
mod page;
mod progress;
mod report_file;
mod runner;
mod signals;
mod terminal;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use clap::error::{ContextKind, ErrorKind as Misuse};
use clap::{CommandFactory, Parser};
use ninefold::Error;

use commands::Command;
use terminal::{Exit, say};

// Loading the unwinder as a shared library would take a twentieth of a short run.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static")]
unsafe extern "C" {}

const AFTER_HELP: &str = "Exit codes:
    0  done
    1  done, but a puzzle was unsolvable or ambiguous, or an answer wrong
    2  not done: a usage, input or output error
    3  done, but some record was invalid
  130  interrupted

Examples:
  ninefold solve puzzles.txt -o answers.txt
  ninefold convert *.csv --fields puzzle,solution -o all.parquet
  ninefold help verify";

/// Solves Sudoku in bulk, one puzzle in each vector lane.
#[derive(Parser)]
#[command(name = "ninefold", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let exit = run().unwrap_or_else(|error| {
        let cause = match error.downcast_ref() {
            Some(Error::Write { cause, .. }) => Some(cause),
            _ => error.downcast_ref::<io::Error>(),
        };
        if cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            return Exit::Done;
        }
        say(&format!("{error:#}"));
        let is_interrupt = matches!(error.downcast_ref(), Some(Error::Cancelled))
            || error.is::<runner::Interrupted>();
        if is_interrupt { Exit::Interrupted } else { Exit::Failed }
    });
    signals::pass_on_ctrl_c();
    ExitCode::from(exit as u8)
}

fn run() -> anyhow::Result<Exit> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => match error.get(ContextKind::InvalidSubcommand).map(ToString::to_string) {
            Some(word)
                if error.kind() == Misuse::InvalidSubcommand
                    && (word.contains(['.', '/', '0']) || Path::new(&word).is_file()) =>
            {
                anyhow::bail!(
                    "a command comes first: try `ninefold solve {word}`, or `ninefold --help`"
                )
            }
            _ => error.exit(),
        },
    };
    let cancel = signals::watch().context("cannot watch for interrupts")?;
    arguments.command.run(&cancel, Arguments::command)
}
