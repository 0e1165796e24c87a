//! Runs the real binary.

mod bench;
mod cleaning;
mod difficulty;
#[cfg(target_os = "linux")]
mod docs;
#[cfg(target_os = "linux")]
mod faults;
mod hunting;
mod jobs;
mod own_formats;
mod reading;
mod scoring;
mod solving;
mod tables;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;

/// Only there to end a test that hangs.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(180);
const MINIMAL: &str = include_str!("../../data/minimal.txt");
/// Arto Inkala's puzzle of 2012, and its solution.
const PUZZLE: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const SOLUTION: &str =
    "812753649943682175675491283154237896369845721287169534521974368438526917796318452";
/// Sudopedia's test case with two solutions.
const AMBIGUOUS: &str =
    ".39...12....9.7...8..4.1..6.42...79...........91...54.5..1.9..3...8.5....14...87.";

/// Replaces `$P`, `$S` and `$A` with the grids above, `$C` with a clashing one and `$E` with the empty one.
fn fill(template: &str) -> String {
    let text = template.replace("$P", PUZZLE).replace("$S", SOLUTION).replace("$A", AMBIGUOUS);
    text.replace("$C", &format!("88{}", &PUZZLE[2..])).replace("$E", &".".repeat(81))
}

/// A folder for the command to work in.
struct Desk(tempfile::TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn save(&self, name: &str, template: &str) -> &Self {
        fs::write(self.path(name), fill(template)).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ninefold"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str, stdin: &str) -> Ran {
        Command::from_std(self.command(arguments))
            .timeout(PATIENCE)
            .write_stdin(fill(stdin))
            .output()
            .unwrap()
            .into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

fn run(arguments: &str, stdin: &str) -> Ran {
    Desk::new().run(arguments, stdin)
}

impl Ran {
    #[track_caller]
    fn gives(self, code: i32, template: &str) -> Self {
        assert_eq!((self.code, &self.out), (code, &fill(template)), "{}", self.err);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "{words:?} is not in {:?}", self.err);
        self
    }

    /// Exit code 2, and one line that has these words.
    #[track_caller]
    fn fails(self, words: &str) -> Self {
        assert_eq!((self.code, self.err.lines().count()), (2, 1), "{}", self.err);
        self.says(words)
    }
}
