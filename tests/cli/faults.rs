//! When things go wrong, nothing is lost and nothing looks complete that is not.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use super::*;

fn spawn(desk: &Desk, arguments: &str) -> Child {
    desk.command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn kill(id: u32, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).assert().success();
}

fn signal(child: Child, name: &str) -> Ran {
    kill(child.id(), name);
    finish(child)
}

/// Waits with standard input still open, so that the child must end by itself.
fn finish(mut child: Child) -> Ran {
    let (_stdin, id) = (child.stdin.take(), child.id());
    let (sender, output) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    let output = output.recv_timeout(PATIENCE).inspect_err(|_| kill(id, "KILL"));
    output.expect("the command hung").into()
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn size(desk: &Desk, name: &str) -> u64 {
    fs::metadata(desk.path(name)).map_or(0, |metadata| metadata.len())
}

fn shell(desk: &Desk, script: &str) -> Ran {
    Command::new("bash")
        .args(["-c", script, env!("CARGO_BIN_EXE_ninefold")])
        .current_dir(&desk.0)
        .timeout(PATIENCE)
        .output()
        .unwrap()
        .into()
}

#[test]
fn the_input_is_refused_as_the_output() {
    let desk = Desk::new();
    desk.save("in", "$P\n").save("x.partial", "$P\n");
    std::os::unix::fs::symlink("in", desk.path("soft")).unwrap();
    fs::hard_link(desk.path("in"), desk.path("hard")).unwrap();
    for rest in [
        "in -o in",
        "in -o soft",
        "soft -o hard",
        "-o in < in",
        "in >> in",
        "x.partial -o x --resume",
    ] {
        shell(&desk, &format!("$0 solve {rest}")).fails("same file as the input");
    }
    assert_eq!((desk.read("in"), desk.files().len()), (fill("$P\n"), 4));
}

#[test]
fn an_output_is_replaced_through_its_link_and_a_device_written_directly() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("real", desk.save("real", "old").path("link")).unwrap();
    desk.run("solve -o link", "$P").gives(0, "");
    assert_eq!(
        (desk.read("real"), desk.files()),
        (fill("$S\n"), vec!["link".into(), "real".into()])
    );
    desk.run("solve -o /dev/stdout", "$P").gives(0, "$S\n");
}

#[test]
fn trouble_with_a_file_is_one_line_that_names_it() {
    let desk = Desk::new();
    fs::create_dir(desk.save("in", "$P\n").path("folder")).unwrap();
    desk.run("solve in missing", "").gives(2, "").fails("cannot read missing: No such file");
    desk.run("solve in\x1b", "").fails(r"cannot read in\u{1b}");
    desk.run("solve folder", "").fails("cannot read folder: is a directory");
    desk.run("solve /proc/self/mem", "").fails("cannot read /proc/self/mem");
    desk.run("solve in -o folder", "").fails("cannot write folder");
    desk.run("solve in -o /dev/full", "").fails("cannot write /dev/full: No space left");
    desk.run("solve /dev/zero -o out", "").fails("binary data");
    assert_eq!(desk.files(), ["folder", "in"]);
}

#[test]
fn a_disk_that_fills_leaves_whole_answers_to_resume_from() {
    let desk = Desk::new();
    shell(desk.save("in", &MINIMAL.repeat(10)), "ulimit -f 1000; $0 solve in -o out")
        .fails("cannot write out.partial: File too large");
    assert!(size(&desk, "out.partial") > 0 && size(&desk, "out.partial").is_multiple_of(82));
    desk.run("solve in -o out --resume", "").gives(0, "");
    assert!(desk.read("out") == desk.run("solve in", "").out);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let ran =
        shell(&Desk::new(), &format!("yes {PUZZLE} | $0 solve | head -1; exit ${{PIPESTATUS[1]}}"));
    assert_eq!(ran.gives(0, "$S\n").err, "");
    let endless =
        fill("printf '%s\\n' $P $E | $0 count --limit none | head -1; exit ${PIPESTATUS[1]}");
    assert_eq!(shell(&Desk::new(), &endless).gives(0, "1\n").err, "");
}

#[test]
fn an_endless_count_shows_progress_and_stops_at_a_signal() {
    for (name, flags) in [("INT", "-j 1"), ("TERM", "-j 2"), ("INT", "--engine mrv")] {
        let desk = Desk::new();
        let mut child = spawn(
            desk.save("in", "$E\n"),
            &format!("count --limit none in -o out --progress always {flags}"),
        );
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(
            line.starts_with("ninefold: 0%, 0 puzzles") && line.ends_with(" solutions\n"),
            "{line}"
        );
        signal(child, name).gives(130, "").says("interrupted");
        assert_eq!(desk.files(), ["in"]);
    }
}

#[test]
fn a_run_that_is_stuck_writing_ends_soon_after_a_signal() {
    for name in ["INT", "TERM"] {
        let desk = Desk::new();
        let mut child = spawn(desk.save("in", "$E\n"), "solutions --limit none in");
        // The first write is larger than a pipe holds, and no one reads further.
        let mut unread = BufReader::new(child.stdout.take().unwrap());
        unread.read_line(&mut String::new()).unwrap();
        signal(child, name).gives(130, "").says("interrupted");
    }
}

#[test]
fn only_a_few_grids_are_answered_with_no_thread() {
    let desk = Desk::new();
    desk.save("one", "$P\n").save("many", MINIMAL).save("marks", &"123456789".repeat(81));
    // No system has room for such a stack.
    let run = |job: &str| shell(&desk, &format!("RUST_MIN_STACK={} $0 {job}", 1_u64 << 60));
    run("solve one").gives(0, "$S\n");
    run("dedupe one one").gives(0, "$P\n");
    for job in [
        "solve many",
        "solve marks",
        "solve one --engine mrv",
        "solve one -j 2",
        "solve <one",
        "count one --limit 3",
        "verify one --answers one",
    ] {
        run(job).fails("cannot start");
    }
}

#[test]
fn an_interrupted_or_killed_run_resumes_to_the_same_bytes_in_every_format() {
    let text = fill("id,puzzle\n0,$C\nbad\n")
        + &MINIMAL.lines().map(|puzzle| format!("1,{puzzle}\r\n")).collect::<String>();
    for (format, name) in ["line", "grid", "pretty", "append", "jsonl"]
        .into_iter()
        .flat_map(|format| [(format, "INT"), (format, "KILL")])
    {
        let (desk, job) = (Desk::new(), format!("solve --format {format}"));
        let expected = desk.save("out", "old").run(&job, &text).out;
        let mut child = spawn(&desk, &format!("{job} -o out"));
        child.stdin.as_mut().unwrap().write_all(&text.as_bytes()[..50_000]).unwrap();
        wait_until(|| size(&desk, "out.partial") > 20_000);
        desk.run(&format!("{job} -o out --resume"), &text).fails("another run");
        let stopped = signal(child, name);
        if name == "INT" {
            stopped.gives(130, "").says("out.partial").says("--resume");
            assert!(
                desk.read("out.partial").ends_with('\n')
                    && expected.starts_with(&desk.read("out.partial"))
            );
        }
        assert_eq!(desk.read("out"), "old");

        desk.run(&format!("{job} -o out"), &text).fails("add --resume to go on, or delete it");
        desk.run(&format!("{job} -o out --resume --unique"), &text).fails("other options");
        desk.run(&format!("{job} -o out --resume"), &text).gives(3, "");
        assert!(desk.read("out") == expected && desk.files() == ["out"], "{format} after {name}");
    }
}

#[test]
fn generate_resumes_too() {
    let (desk, job) = (Desk::new(), "generate -n 2000 --seed 2 -o out");
    shell(&desk, &format!("ulimit -f 100; $0 {job}")).fails("File too large");
    desk.run(&format!("{job} --resume --level easy"), "").fails("other options");
    desk.run(&format!("{job} --resume"), "").gives(0, "");
    assert!(desk.read("out") == MINIMAL);
}

#[test]
fn an_array_and_an_archive_resume_too() {
    for name in ["out.npy", "out.csv.gz"] {
        let (desk, job) = (Desk::new(), format!("convert in -o {name}"));
        shell(desk.save("in", &MINIMAL.repeat(3)), &format!("ulimit -f 100; $0 {job}"))
            .fails("File too large");
        desk.run(&format!("{job} --resume"), "").gives(0, "");
        assert!(desk.run(&format!("convert {name}"), "").out == MINIMAL.repeat(3));
    }
}

#[test]
fn what_a_killed_run_leaves_of_parquet_is_replaced() {
    let (desk, job) = (Desk::new(), "convert -j 1 -o out.parquet");
    let mut child = spawn(&desk, job);
    child.stdin.as_mut().unwrap().write_all(MINIMAL.repeat(70).as_bytes()).unwrap();
    wait_until(|| size(&desk, "out.parquet.partial") > 0);
    signal(child, "KILL");
    desk.run(job, "$P").gives(0, "");
    desk.run("solve out.parquet", "").gives(0, "$S\n");
}

/// Format 1 kept the place of `generate` in its tally alone.
#[test]
fn a_partial_output_of_generate_in_format_1_resumes() {
    let desk = Desk::new();
    desk.save("out.partial", &MINIMAL[..559 * 82])
        .save("out.partial.resume", include_str!("../fixtures/resume-v1/generate-journal"))
        .run("generate -n 2000 --seed 2 -o out --resume --stats", "")
        .says("1,441 puzzles in");
    assert!(desk.read("out") == MINIMAL);
}

/// The fixtures are real partial outputs and journals, which every release must be able to finish.
#[test]
fn a_partial_output_of_every_format_resumes() {
    for (version, zeroed) in [(1, false), (1, true), (2, false), (2, true), (3, false)] {
        let (desk, job) = (Desk::new(), "solve in -o out --resume --stats");
        let stored = |name| fs::read_to_string(format!("tests/fixtures/resume-v{version}/{name}"));
        let answers = stored("answers").unwrap();
        let left = if zeroed { 2000 } else { 2000 - answers.lines().count() };
        desk.save("out.partial", &answers.replacen('\n', "\0", zeroed.into()))
            .save("out.partial.resume", &stored("journal").unwrap())
            .save("in", &MINIMAL.replacen('.', "0", 1))
            .run(job, "")
            .fails("other input");
        let ran = desk.save("in", MINIMAL).run(job, "").gives(0, "");
        ran.says(&format!("{},{:03} puzzles in", left / 1000, left % 1000));
        assert!(desk.read("out") == desk.run("solve in", "").out);
    }
}

#[test]
fn a_half_written_list_of_format_2_is_made_again() {
    let list = run("solutions", "$A").out;
    let last = &list[82..];
    let resumed = |version: u32| {
        let journal = [
            json!({"ninefold_resume": version, "options": "solutions --limit 1000 <stdin>", "inputs": [null]}),
            json!({
                "written": 82, "output_checksum": crc32fast::hash(last.as_bytes()), "rows": 1,
                "finished": [], "used": 0, "lines": 0, "cursor": 1, "checksums": {"text": 0, "paired": 0},
                "tally": {"puzzles": 0, "unsolvable": 0, "clashing": 0, "multiple": 0, "invalid": 0, "wrong": 0, "guesses": 0},
            }),
        ];
        let desk = Desk::new();
        desk.save("out.partial", last)
            .save("out.partial.resume", &format!("{}\n{}\n", journal[0], journal[1]))
            .run("solutions -o out --resume", "$A")
            .gives(0, "");
        desk.read("out")
    };
    assert_eq!(resumed(2), list);
    assert_eq!(resumed(3), last.repeat(2), "today's order is trusted");
}

#[test]
fn replacing_a_file_never_widens_its_permissions() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let desk = Desk::new();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().mode() & 0o7777;
    let set_mode = |mode| fs::set_permissions(desk.path("out"), PermissionsExt::from_mode(mode));
    desk.save("out", "old");
    set_mode(0o400).unwrap();
    let mut child = spawn(&desk, "solve -o out");
    child.stdin.as_mut().unwrap().write_all(MINIMAL.as_bytes()).unwrap();
    wait_until(|| size(&desk, "out.partial") > 0);
    assert_eq!(mode("out.partial") & 0o77, 0);
    drop(child.stdin.take());
    finish(child).gives(0, "").says("out is read-only");
    assert_eq!(mode("out"), 0o400);

    // Only root can give a file away.
    let is_anothers = chown(desk.path("out"), Some(12345), None).is_ok();
    set_mode(0o4750).unwrap();
    desk.run("solve -o out", "$P").gives(0, "");
    assert_eq!(mode("out"), if is_anothers { 0o750 } else { 0o4750 });
}

#[test]
fn ctrl_c_at_a_terminal_stops_a_shells_loop() {
    const TERMINAL: &str = "
import os, pty, signal, sys
child, terminal = pty.fork()
if child == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp('bash', ['bash', '-c', *sys.argv[1:]])
while b'solutions' not in os.read(terminal, 4096):
    pass
os.write(terminal, b'\\x03')
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
";
    let desk = Desk::new();
    let script = "for file in in missing; do $0 count --limit none --progress always $file 2> >(trap '' INT; cat); done";
    let mut python = Command::new("python3");
    python.args(["-c", TERMINAL, script, env!("CARGO_BIN_EXE_ninefold")]).timeout(PATIENCE);
    python.current_dir(&desk.save("in", "$E\n").0).assert().stdout("-2\n");
}

#[test]
fn a_file_cut_short_meanwhile_is_an_error() {
    for flags in ["", "--no-mmap"] {
        let desk = Desk::new();
        let mut child =
            spawn(desk.save("in", &MINIMAL.repeat(400)), &format!("solve -j 1 in {flags}"));
        // With no one reading further, the run cannot get to the end of the file.
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        fs::File::options()
            .write(true)
            .open(desk.path("in"))
            .unwrap()
            .set_len(82 * 600_000)
            .unwrap();
        finish(child).fails("cannot read in: it was cut short");
    }
}

#[test]
fn slow_ratings_and_rare_orders_show_progress_and_stop() {
    let desk = Desk::new();
    desk.save("in", &include_str!("../../data/hard.txt").repeat(1000));
    for (command, word) in [("rate in", "puzzles"), ("generate -n 1 --seed 1 --clues 17", "tried")]
    {
        let mut child = spawn(&desk, &format!("{command} --progress always"));
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(word)));
        assert_eq!(signal(child, "INT").code, 130);
    }
}

#[test]
fn a_long_list_resumes_to_the_same_bytes() {
    for (job, input) in [
        ("solutions --limit 50k --format append", "puzzle\n$P\nshort\n$E\n$A\n$E\n"),
        ("neighbors --remove 0 --add 3", "$P\n$P\n"),
    ] {
        let desk = Desk::new();
        let whole = desk.save("in", input).run(&format!("{job} in"), "");
        for kilobytes in [1500, 3000] {
            shell(&desk, &format!("ulimit -f {kilobytes}; $0 {job} in -o out --resume -q"))
                .fails("File too large");
            assert!(size(&desk, "out.partial") > 0, "{job}");
        }
        desk.run(&format!("{job} in -o out --resume"), "").gives(whole.code, "");
        assert!(desk.read("out") == whole.out, "{job}");
    }
}

#[test]
fn an_endless_list_shows_progress_and_stops() {
    let desk = Desk::new();
    desk.save("in", "$E\n");
    for (command, word) in
        [("solutions --limit none", "listed"), ("neighbors --remove 0 --add 9", "puzzles")]
    {
        let mut child = spawn(&desk, &format!("{command} in -o /dev/null --progress always"));
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(word)));
        assert_eq!(signal(child, "INT").code, 130);
        let ran = shell(&desk, &format!("$0 {command} in | true; exit ${{PIPESTATUS[0]}}"));
        assert_eq!(ran.gives(0, "").err, "");
    }
}
