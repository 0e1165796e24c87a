//! `--backend cuda` through the real binary. A stand-in driver runs the GPU's own source on the CPU, so
//! these need a C++ compiler and no card.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;

static STAND_IN: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stand-in");
    fs::create_dir_all(&folder).unwrap();
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-O2", "-shared", "-fPIC", "-w", "tests/cuda/driver.cpp", "-o"]);
    compiler.arg(folder.join("libcuda.so")).assert().success();
    folder
});

fn on_card(arguments: &[&str]) -> Command {
    let mut command = cargo_bin_cmd!("ninefold");
    command.args(arguments).args(["--backend", "cuda"]);
    command
}

fn on_stand_in(arguments: &[&str]) -> Command {
    let mut command = on_card(arguments);
    command.env("LD_LIBRARY_PATH", &*STAND_IN);
    command
}

/// Unique, ambiguous, unsolvable and invalid lines, and some that pass the card's budget of guesses.
fn assorted() -> String {
    let mut text = String::new();
    for (number, puzzle) in include_str!("../../data/minimal.txt").lines().enumerate() {
        let changed = puzzle.replacen('.', &(number % 9 + 1).to_string(), 1);
        text += &format!("{puzzle}\n{changed}\n....{}\n", &puzzle[4..]);
        if number % 200 == 0 {
            text += &format!("not a puzzle\n{}\n", ".".repeat(81));
        }
    }
    text + &include_str!("../../data/hard.txt")[..82 * 40]
}

fn stdout(command: &mut Command, input: &str) -> String {
    let output = command.write_stdin(input).output().unwrap();
    // A test that fails shows this.
    eprint!("{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

fn assert_agrees_with_the_oracle(gpu: fn(&[&str]) -> Command, input: String) {
    let jobs: [&[&str]; 4] = [
        &["solve", "--unique"],
        &["count", "--limit", "2000"],
        &["count", "--limit", "1"],
        &["filter", "--keep", "multiple"],
    ];
    for job in jobs {
        let expected =
            stdout(cargo_bin_cmd!("ninefold").args(job).args(["--engine", "mrv"]), &input);
        assert!(expected.lines().count() > 1000);
        for threads in ["1", "3"] {
            // So little memory makes many batches.
            assert!(
                stdout(
                    gpu(job).args(["-j", threads]).env("STAND_IN_FREE_BYTES", "5000000"),
                    &input
                ) == expected,
                "{job:?}"
            );
        }
    }

    let solve = |threads| stdout(&mut gpu(&["solve", "--format", "append", "-j", threads]), &input);
    let solved = solve("1");
    assert!(solved == solve("2"), "an ambiguous puzzle's solution repeats");
    let verdicts = stdout(cargo_bin_cmd!("ninefold").arg("verify"), &solved);
    let counts = stdout(cargo_bin_cmd!("ninefold").args(["count", "--limit", "1"]), &input);
    assert!(
        verdicts
            .lines()
            .map(|verdict| verdict == "ok")
            .eq(counts.lines().map(|count| count == "1+"))
    );
}

#[test]
fn the_gpus_source_agrees_with_the_oracle() {
    assert_agrees_with_the_oracle(on_stand_in, assorted());
}

#[test]
#[ignore = "needs an NVIDIA card: cargo test --test cuda -- --ignored"]
fn a_real_card_agrees_with_the_oracle() {
    // A million equivalents, so that every stream has full batches.
    let shuffle = ["shuffle", "--seed", "1", "--copies", "2000", "data/hard.txt"];
    let many = stdout(cargo_bin_cmd!("ninefold").args(shuffle), "");
    assert_agrees_with_the_oracle(on_card, assorted() + &many);
}

/// The numbers that the stand-in has told after the word `what`.
fn told(what: &str, output: &Output) -> Vec<usize> {
    let number = |line: &str| line.strip_prefix(what)?.trim().parse().ok();
    stderr(output).lines().filter_map(number).collect()
}

#[test]
fn it_works_with_memory_pools_and_without() {
    let expected = cargo_bin_cmd!("ninefold").args(["solve", "data/easy.txt"]).output().unwrap();
    for (no_pools, used, unused) in [("0", "pooled", "unpooled"), ("1", "unpooled", "pooled")] {
        let mut solve = on_stand_in(&["solve", "data/easy.txt"]);
        let output =
            solve.envs([("STAND_IN_TELL", "1"), ("STAND_IN_NO_POOLS", no_pools)]).output().unwrap();
        assert!(output.status.success() && output.stdout == expected.stdout, "{}", stderr(&output));
        assert!(!told(used, &output).is_empty() && told(unused, &output).is_empty());
    }
}

#[test]
fn batches_are_full_by_any_route_and_no_wait_spins() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, packed) = (folder.path().join("in.txt"), folder.path().join("in.txt.zst"));
    let text = include_str!("../../data/easy.txt").repeat(100);
    fs::write(&plain, &text).unwrap();
    fs::write(&packed, zstd::encode_all(text.as_bytes(), 1).unwrap()).unwrap();
    let largest_batch = |arguments: &[&str], stdin: &str| {
        let mut solve = on_stand_in(&["solve", "-j", "1"]);
        let output =
            solve.args(arguments).env("STAND_IN_TELL", "1").write_stdin(stdin).output().unwrap();
        assert!(output.status.success() && told("spin", &output).is_empty(), "{}", stderr(&output));
        told("search", &output).into_iter().max().unwrap()
    };
    let [plain, packed] = [&plain, &packed].map(|path| path.to_str().unwrap());
    let full = largest_batch(&[plain], "");
    assert!(full > 40_000, "{full}");
    for (arguments, stdin) in
        [(&[plain, "--format", "jsonl"][..], ""), (&[packed], ""), (&[], &text)]
    {
        assert!(largest_batch(arguments, stdin) > full * 9 / 10, "{arguments:?}");
    }
}

#[test]
fn a_stream_that_pauses_still_gets_its_answers() {
    let mut solve = std::process::Command::new(env!("CARGO_BIN_EXE_ninefold"));
    solve.args(["solve", "--backend", "cuda"]).env("LD_LIBRARY_PATH", &*STAND_IN);
    let mut child = solve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    stdin.write_all(&include_bytes!("../../data/easy.txt")[..82]).unwrap();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(BufReader::new(stdout).lines().next()));
    let answer = receiver.recv_timeout(Duration::from_secs(60));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(answer.unwrap().unwrap().unwrap().len(), 81);
}

#[test]
fn the_gpu_makes_the_same_guesses_as_the_cpu() {
    let guesses = |command: &mut Command| {
        let stats = stderr(
            &command.args(["--stats", "data/sparse.txt", "data/hard.txt"]).output().unwrap(),
        );
        stats.split("; ").find(|part| part.contains("guesses")).unwrap().to_owned()
    };
    assert_eq!(
        guesses(&mut on_stand_in(&["solve"])),
        guesses(cargo_bin_cmd!("ninefold").arg("solve"))
    );
}

#[test]
fn a_lost_search_goes_back_to_the_cpu() {
    // Peter Norvig's impossible grid, on which the GPU's search alone would take many thousands of guesses.
    let impossible =
        ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
    let output = on_stand_in(&["solve", "--stats"]).write_stdin(impossible).output().unwrap();
    assert_eq!(output.stdout, b"unsolvable\n");
    let guesses = stderr(&output)
        .split("; ")
        .find_map(|part| part.strip_suffix(" guesses a puzzle")?.parse::<f64>().ok());
    assert!(guesses.unwrap() < 1000.0);
}

#[test]
fn what_is_missing_is_named_in_one_line() {
    for (setting, value, cause) in [
        ("STAND_IN_NO_CARD", "1", "finds no card"),
        ("STAND_IN_FREE_BYTES", "1000", "too little free memory"),
    ] {
        let output = on_stand_in(&["solve", "data/easy.txt"]).env(setting, value).output().unwrap();
        assert_eq!(
            (output.status.code(), output.stdout.len(), stderr(&output).lines().count()),
            (Some(2), 0, 1)
        );
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}

#[test]
fn without_a_driver_there_is_one_clear_line() {
    if Path::new("/dev/nvidiactl").exists() {
        return eprintln!("skipped: this machine has an NVIDIA driver");
    }
    let message = "ninefold: the cuda back end needs an NVIDIA driver, and none is installed\n";
    on_card(&["solve", "data/easy.txt"]).assert().code(2).stdout("").stderr(message);
}

#[test]
fn a_cuda_error_leaves_whole_answers_to_resume_from() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in"), folder.path().join("out"));
    fs::write(&input, include_str!("../../data/easy.txt").repeat(20)).unwrap();
    let job = ["solve", "-j", "1", input.to_str().unwrap(), "-o", output.to_str().unwrap()];
    let failed = on_stand_in(&job)
        .env("STAND_IN_FREE_BYTES", "5000000")
        .env("STAND_IN_FAIL_AT", "20")
        .output()
        .unwrap();
    assert_eq!(failed.status.code(), Some(2));
    assert!(stderr(&failed).contains("CUDA_ERROR_LAUNCH_FAILED"), "{}", stderr(&failed));

    let expected = cargo_bin_cmd!("ninefold").arg("solve").arg(&input).output().unwrap().stdout;
    let partial = fs::read(folder.path().join("out.partial")).unwrap();
    assert!(partial.ends_with(b"\n") && expected.starts_with(&partial) && !output.exists());
    on_stand_in(&job).arg("--resume").assert().success();
    assert!(fs::read(output).unwrap() == expected);
}

#[test]
fn bench_adds_the_gpu_and_gives_it_no_more_than_it_can_do() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("record.json");
    let mut bench = cargo_bin_cmd!("ninefold");
    bench.args(["bench", "--quick", "-j", "8", "data/easy.txt", "--json"]).arg(&path);
    let report = stdout(bench.env("LD_LIBRARY_PATH", &*STAND_IN).env("STAND_IN_RATE", "50000"), "");
    assert!(report.contains("Stand-in card") && report.contains("with copies"), "{report}");

    let record: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let measurements = record["measurements"].as_array().unwrap();
    let gpu = measurements.iter().find(|measurement| measurement["solver"] == "cuda").unwrap();
    for speeds in [&gpu["samples"], &gpu["peaks"]].map(|speeds| speeds.as_array().unwrap()) {
        let is_possible = |speed: &serde_json::Value| speed.as_f64().unwrap() <= 50_000.0;
        assert!(!speeds.is_empty() && speeds.iter().all(is_possible), "{speeds:?}");
    }
}
