//! The manual's shell examples, run as they stand.

use super::*;

fn examples(page: &str) -> impl Iterator<Item = &str> {
    page.split("```sh\n").skip(1).filter_map(|text| text.split("```").next())
}

fn bash(desk: &Desk, script: &str) -> Command {
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_ninefold")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(&desk.0).env("PATH", path).timeout(PATIENCE);
    bash
}

/// Runs the first example in `cluster.md` that has `word`, with these variables set.
fn run_example(desk: &Desk, word: &str, variables: &[(&str, String)]) -> Ran {
    let script = examples(include_str!("../../docs/cluster.md")).find(|it| it.contains(word));
    bash(desk, script.unwrap()).envs(variables.iter().cloned()).output().unwrap().into()
}

/// Runs all of a page's examples in turn. Each line of its `text` blocks must be one that they print.
fn follow(page: &str) -> Desk {
    let (desk, script) = (Desk::new(), String::from_iter(examples(page)));
    let ran: Ran = bash(&desk, &format!("set -eo pipefail\n{script}")).output().unwrap().into();
    assert_eq!(ran.code, 0, "{}", ran.err);
    let shown = page.split("```text\n").skip(1).filter_map(|text| text.split("```").next());
    for line in shown.flat_map(str::lines) {
        let mut printed = ran.out.lines().chain(ran.err.lines());
        assert!(printed.any(|it| it == line), "{line:?} is not in\n{}{}", ran.out, ran.err);
    }
    desk
}

#[test]
fn cleaning_a_data_set() {
    let desk = follow(include_str!("../../docs/cleaning.md"));
    desk.run("dedupe clean-test.csv --against clean-train.parquet --keep seen", "")
        .says("written: 0 of 200");
    assert_eq!(desk.read("leaked.csv").lines().count(), 101);
}

#[test]
fn difficulty() {
    let desk = follow(include_str!("../../docs/difficulty.md"));
    assert_eq!(desk.read("book.csv").lines().count(), 201);
}

#[test]
fn hunting_for_puzzles() {
    let desk = follow(include_str!("../../docs/hunting.md"));
    let found = desk.read("found.csv");
    assert!(found.lines().count() > 20);
    desk.run("filter --minimal --rating 1.. found.csv", "").gives(0, &found);
    desk.run("dedupe found.csv --against known.txt", "").gives(0, &found);
}

fn desk_and_answers() -> (Desk, String) {
    let desk = Desk::new();
    let whole = desk
        .save("puzzles.csv", &format!("puzzle\n{MINIMAL}$C\n"))
        .run("solve --format append puzzles.csv", "")
        .out;
    assert_eq!(whole.lines().count(), 2002);
    (desk, whole)
}

#[test]
fn gnu_parallel() {
    if Command::new("parallel").arg("--version").ok().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI installs GNU parallel");
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let (desk, whole) = desk_and_answers();
    // Like a login, it starts in another folder and sets SHELL, in which parallel runs the job.
    let ssh = "#!/bin/bash\ncd /; shift; [ \"$1\" = -- ] && shift; SHELL=$BASH bash -c \"$*\"\n";
    let lossy = format!(
        "#!/bin/bash\n[[ $* = *' 7/16 '* ]] && exit 1; exec {} \"$@\"\n",
        env!("CARGO_BIN_EXE_ninefold")
    );
    for (name, script) in [("ssh", ssh), ("ninefold", &lossy)] {
        fs::write(desk.path(name), script).unwrap();
        fs::set_permissions(desk.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }
    let path = format!("{}:{}", desk.0.path().display(), std::env::var("PATH").unwrap());
    run_example(&desk, "parallel", &[("PATH", path)]).gives(1, "").says("7: No such file");
    assert!(!desk.path("solved.csv").exists());
    let remote = format!("--ssh {} --sshlogin 2/elsewhere", desk.path("ssh").display());
    for options in [String::new(), remote] {
        run_example(&desk, "parallel", &[("PARALLEL", options)]).gives(0, "");
        assert!(desk.read("solved.csv") == whole);
        fs::remove_file(desk.path("solved.csv")).unwrap();
    }
}

/// With the variables that Slurm would set.
#[test]
fn slurm_array() {
    let (desk, whole) = desk_and_answers();
    for task in 1..=64 {
        run_example(&desk, "#SBATCH", &[("SLURM_ARRAY_TASK_ID", task.to_string())]);
    }
    run_example(&desk, "cat part", &[]).gives(0, "");
    assert!(desk.read("solved.csv") == whole);
}
