//! The shell examples in `docs/cluster.md`, run as they stand.

use super::*;

/// Runs the first example that has `word`, with these variables set, where `puzzles.csv` is.
fn run_example(desk: &Desk, word: &str, variables: &[(&str, String)]) -> bool {
    let examples = include_str!("../../docs/cluster.md").split("```sh\n").skip(1);
    let mut scripts = examples.filter_map(|text| text.split("```").next());
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_ninefold")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-c", scripts.find(|script| script.contains(word)).unwrap()]).current_dir(&desk.0);
    bash.env("PATH", path).envs(variables.iter().cloned()).timeout(PATIENCE).ok().is_ok()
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
    // Stands in for ssh: it starts in another folder, and fails for a shard that is to be lost.
    let ssh = "#!/bin/bash\ncd /; shift; [ \"$1\" = -- ] && shift; exec bash -c \"$*\"\n";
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
    assert!(
        !run_example(&desk, "parallel", &[("PATH", path)]) && !desk.path("solved.csv").exists()
    );
    let remote = format!("--ssh {} --sshlogin 2/elsewhere", desk.path("ssh").display());
    for options in [String::new(), remote] {
        assert!(run_example(&desk, "parallel", &[("PARALLEL", options)]));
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
    assert!(run_example(&desk, "cat part", &[]));
    assert!(desk.read("solved.csv") == whole);
}
