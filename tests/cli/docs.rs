//! The shell examples in `docs/cluster.md`, run as they stand.

use super::*;

/// Runs the first example that has `word`, with these variables set, where `puzzles.csv` is.
fn run_example(desk: &Desk, word: &str, variables: &[(&str, String)]) {
    let examples = include_str!("../../docs/cluster.md").split("```sh\n").skip(1);
    let mut scripts = examples.filter_map(|text| text.split("```").next());
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_ninefold")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-ec", scripts.find(|script| script.contains(word)).unwrap()]).current_dir(&desk.0);
    bash.env("PATH", path).envs(variables.iter().cloned()).assert().success();
}

fn desk_and_answers() -> (Desk, String) {
    let desk = Desk::new();
    let whole = desk
        .save("puzzles.csv", &format!("puzzle\n{MINIMAL}"))
        .run("solve --format append puzzles.csv", "")
        .out;
    assert_eq!(whole.lines().count(), 2001);
    (desk, whole)
}

#[test]
fn gnu_parallel() {
    if Command::new("parallel").arg("--version").ok().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI installs GNU parallel");
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let (desk, whole) = desk_and_answers();
    run_example(&desk, "parallel", &[]);
    assert!(desk.read("solved.csv") == whole);
}

/// With the variables that Slurm would set.
#[test]
fn slurm_array() {
    let (desk, whole) = desk_and_answers();
    for task in 1..=64 {
        run_example(&desk, "#SBATCH", &[("SLURM_ARRAY_TASK_ID", task.to_string())]);
    }
    run_example(&desk, "cat part", &[]);
    assert!(desk.read("solved.csv") == whole);
}
