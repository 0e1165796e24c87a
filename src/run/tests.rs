use std::fs;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::operation::Totals;
use crate::testing::{MINIMAL, cases};
use crate::{
    Backend, Cancel, Candidates, Criteria, Description, Duplicates, Engine, Error, Fields, Format,
    Grading, Grid, Input, Kind, Puzzles, Rating, Recipe,
};

fn partial_file(output: &Path) -> std::path::PathBuf {
    Job::partial_file(output)
}

/// Lines of every kind under a header, with mixed line ends and none at the end.
fn mixed(count: usize) -> String {
    let mut text = String::from("A title\nid,puzzle,rating\r\n");
    for (number, puzzle) in MINIMAL.lines().take(count).enumerate() {
        text += &match number % 13 {
            3 => format!("{number},{},short", &puzzle[1..]),
            5 => format!("{number},{}{},loose", ".".repeat(9), &puzzle[9..]),
            7 => format!("{number},55{},clash", &puzzle[2..]),
            9 => "# a comment\n \n".into(),
            11 => format!("{number},{puzzle},\"two\nlines\""),
            _ => format!("{number},{puzzle},fine"),
        };
        text += ["\n", "\r\n", "\r"][number % 3];
    }
    text + "last," + MINIMAL.lines().last().unwrap()
}

fn as_grids(count: usize) -> String {
    let rows = |puzzle: &str| {
        (0..9).map(|row| format!("{}\r\n", &puzzle[9 * row..][..9])).collect::<String>()
    };
    MINIMAL
        .lines()
        .take(count)
        .enumerate()
        .map(|(number, puzzle)| {
            format!("Grid {number}\n{}", &rows(puzzle)[11 * usize::from(number % 7 == 3)..])
        })
        .collect()
}

/// Grids with no captions. A few remarks as long as three rows mislead a guess at where they end.
fn as_bare_grids(lines: &str, count: usize) -> String {
    let grid = |(number, cells): (usize, &str)| {
        let rows = String::from_iter((0..9).map(|row| format!("{}\n", &cells[9 * row..][..9])));
        format!("{}{rows}", if number % 50 == 30 { "# a remark, thirty bytes long\n" } else { "" })
    };
    lines.lines().take(count).enumerate().map(grid).collect()
}

/// The same kinds of record as JSON Lines, or as an array within an object.
fn as_json(count: usize, is_array: bool) -> String {
    let records =
        MINIMAL.lines().take(count).enumerate().map(|(number, puzzle)| match number % 5 {
            1 => format!("{{\"puzzle\":\"{}\"}}", &puzzle[1..]),
            3 => format!("{{\"note\":\"]\\\"\",\"puzzle\":\"55{}\"}}", &puzzle[2..]),
            _ => format!("{{\"puzzle\": \"{puzzle}\", \"id\": [{number}]}}"),
        });
    let records = Vec::from_iter(records);
    if is_array {
        format!("{{\"all\":[ {}], \"n\":1}}\n", records.join(","))
    } else {
        records.join("\r\n")
    }
}

/// Some games are in a comment, or follow another tag, which misleads a guess at where one ends.
#[cfg(feature = "formats")]
fn as_xml(count: usize) -> String {
    let game = |(number, puzzle): (usize, &str)| match number % 40 {
        9 => format!("<!-- <game data=\"{puzzle}\"/>\n<game data=\"{puzzle}\"/>\n<-->\n"),
        19 => format!("<note text=\"{puzzle}\"/>\n"),
        29 => format!("<game data=\"{puzzle}\"><note text=\"{puzzle}\"/>\n</game>\n"),
        39 => format!("<game data=\"{}\"/>\n", &puzzle[1..]),
        _ => format!("<game data=\"{puzzle}\"/>\n"),
    };
    let games = String::from_iter(MINIMAL.lines().take(count).enumerate().map(game));
    format!("<opensudoku>\n{games}</opensudoku>\n")
}

const JOBS: usize = 14;

fn job(kind: usize) -> Job<'static> {
    match kind {
        0 => Job::solve(),
        1 => Job::solve_unique().format(Format::Jsonl),
        2 => Job::count(50).format(Format::Pretty),
        3 => Job::filter(&[Kind::Unique, Kind::Invalid]),
        4 => Job::shuffle(1, 3),
        5 => Job::solve().format(Format::Grid),
        6 => Job::convert("line,status,puzzle".parse().unwrap()).format(Format::Csv),
        7 => Job::canon().format(Format::Jsonl),
        8 => Job::minimize(Some(1)),
        9 => Job::neighbors(0, 1).format(Format::Jsonl),
        10 => Job::rate(),
        11 => Job::filter_by(Criteria::new().rating("4.5".parse().unwrap()..=Rating::MAX)),
        12 => Job::solutions(90).format(Format::Append),
        _ => Job::solve().format(Format::Append),
    }
}

fn in_chunks(mut job: Job<'_>, bytes: usize) -> Job<'_> {
    job.settings.largest_chunk = Some(bytes);
    // So some chunks are one batch, some are several, and some are too many for one piece, or too slow.
    job.settings.largest_batch = Some(1 + bytes % 23).filter(|_| bytes < 1 << 20);
    job.settings.patience = (bytes % 3 == 2).then_some(Duration::ZERO);
    job
}

/// The output and the notices.
fn run(job: Job<'_>, input: Input) -> Result<(String, Vec<String>), Error> {
    let (mut output, mut notices) = (Vec::new(), Vec::new());
    job.on_notice(|notice| notices.push(notice.to_string())).run([input], &mut output)?;
    Ok((String::from_utf8(output).unwrap(), notices))
}

/// Gives a few bytes at a time.
struct Trickle(Cursor<String>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

fn saved(folder: &tempfile::TempDir, text: &str) -> std::path::PathBuf {
    let path = folder.path().join("puzzles");
    fs::write(&path, text).unwrap();
    path
}

proptest! {
    #![proptest_config(cases(160))]

    #[test]
    fn output_is_the_same_for_any_threads_chunks_and_route(
        kind in 0..JOBS, shape in 0..4, threads in 1..5usize, chunk in 1..3000usize, route in 0..3, trickle in 1..500usize,
    ) {
        let text = match shape {
            0 if kind < JOBS - 2 => as_grids(90),
            0 | 1 => mixed(200),
            _ => as_json(100, shape == 2),
        };
        let folder = tempfile::tempdir().unwrap();
        let path = saved(&folder, &text);
        let input = match route {
            0 => Input::reader(path.to_str().unwrap(), Trickle(Cursor::new(text), trickle)),
            _ => Input::file(&path),
        };
        let varied = run(in_chunks(job(kind), chunk).threads(threads).mmap(route == 1), input).unwrap();
        prop_assert!(varied.1.len() >= 10);
        prop_assert_eq!(varied, run(in_chunks(job(kind), 1 << 20).threads(1), Input::file(&path)).unwrap());
    }

    #[test]
    fn wrong_guesses_at_the_ends_of_chunks_change_nothing(kind in 0..JOBS - 2, threads in 1..5usize, chunk in 200..9000usize) {
        let folder = tempfile::tempdir().unwrap();
        let solutions = run(Job::solve(), Input::reader("", MINIMAL.as_bytes())).unwrap().0;
        let (path, answers) = (saved(&folder, &as_bare_grids(MINIMAL, 300)), folder.path().join("answers"));
        fs::write(&answers, as_bare_grids(&solutions, 300)).unwrap();
        let results = |mmap| {
            let (duplicates, grading) = (Duplicates::new(), Grading::new());
            let jobs = [job(kind), Job::dedupe(&duplicates), Job::verify(&grading).answers(Input::file(&answers))];
            jobs.map(|job| run(in_chunks(job, chunk).threads(threads).mmap(mmap), Input::file(&path)).unwrap())
        };
        prop_assert_eq!(results(true), results(false));
    }

    #[test]
    #[cfg(feature = "formats")]
    fn wrong_guesses_in_xml_change_nothing(kind in 0..JOBS - 2, threads in 1..5usize, chunk in 200..3000usize) {
        let folder = tempfile::tempdir().unwrap();
        let path = saved(&folder, &as_xml(300));
        let results = |mmap| run(in_chunks(job(kind), chunk).threads(threads).mmap(mmap), Input::file(&path)).unwrap();
        prop_assert_eq!(results(true), results(false));
    }

    #[test]
    fn each_puzzle_meets_its_own_answer(threads in 1..5usize, chunk in 1..9000usize, mmap: bool) {
        let folder = tempfile::tempdir().unwrap();
        let path = saved(&folder, &mixed(300));
        let solutions = run(Job::solve(), Input::file(&path)).unwrap().0;
        let results = |vary: &dyn Fn(Job<'static>) -> Job<'static>| {
            let grading = Grading::new().by("clues".parse().unwrap());
            let job = Job::verify(&grading).answers(Input::reader("", Cursor::new(solutions.clone())));
            (run(vary(job), Input::file(&path)).unwrap(), grading.groups())
        };
        let varied = results(&|job| in_chunks(job, chunk).threads(threads).mmap(mmap));
        prop_assert!(varied.0.0.lines().map(|it| it == "ok").eq(solutions.lines().map(|it| it.len() == 81)));
        prop_assert_eq!(varied, results(&|job| job.threads(1)));
    }

    #[test]
    fn totals_and_kept_records_follow_input_order(threads in 1..5usize, chunk in 1..3000usize, is_json: bool) {
        let [first, second] = if is_json { [as_json(90, false), as_json(200, false)] } else { [mixed(90), mixed(200)] };
        // What follows `end` is not read, so it is neither counted nor taken as seen.
        let ended = format!("{first}\nend\n{}", second.repeat(3));
        let inputs = |first: &str| [first, &second, &second].map(|text| Input::reader("", Cursor::new(format!("{text}\n"))));
        let results = |first: &str, vary: &dyn Fn(Job<'static>) -> Job<'static>| {
            let (duplicates, description) = (Duplicates::new(), Description::new("status,clues".parse().unwrap()));
            let mut kept = Vec::new();
            vary(Job::dedupe(&duplicates)).run(inputs(first), &mut kept).unwrap();
            vary(Job::describe(&description)).run(inputs(first), &mut kept).unwrap();
            (String::from_utf8(kept).unwrap(), duplicates.repeats(), description.histograms())
        };
        let varied = results(&ended, &|job| in_chunks(job, chunk).threads(threads));
        prop_assert!(varied.1 > 200);
        prop_assert_eq!(varied, results(&first, &|job| job.threads(1)));
    }

    #[test]
    fn shards_join_to_the_whole(kind in 0..JOBS, parts in 1..70u64, mmap: bool, ending in 0..3usize, is_json: bool) {
        let folder = tempfile::tempdir().unwrap();
        let path = saved(&folder, &format!("\u{feff}{}{}", if is_json { as_json(20, false) } else { mixed(30) }, ["", "\r\n", "\nend\n \n\n\n"][ending]));
        let part = |part| run(job(kind).threads(1).mmap(mmap).shard(Shard::new(part, parts).unwrap()), Input::file(&path)).unwrap();
        let (outputs, notices): (String, Vec<_>) = (1..=parts).map(part).unzip();
        prop_assert_eq!((outputs, notices.concat()), run(job(kind), Input::file(&path)).unwrap());
    }

    #[test]
    fn a_cancelled_job_resumes_to_the_same_bytes(kind in 0..JOBS, stops in proptest::collection::vec(0..400u64, 1..4), torn in 0..200u64, is_json: bool) {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = if is_json { [as_json(200, true), as_json(300, true)] } else { [mixed(200) + "\nend\nunread", mixed(300)] };
        let (path, output) = (saved(&folder, &first), folder.path().join("out"));
        let inputs = || [Input::file(&path), Input::reader("second", Cursor::new(second.clone()))];
        let mut whole = Vec::new();
        let expected = job(kind).run(inputs(), &mut whole).unwrap();
        for stop in stops {
            let cancel = Cancel::new();
            let stopping = in_chunks(job(kind), 500 + torn as usize).cancel_on(&cancel).on_progress(|progress| if progress.puzzles >= stop { cancel.cancel() });
            prop_assert!(matches!(stopping.resume(true).run_to_file(inputs(), &output), Err(Error::Cancelled)));
            prop_assert!(whole.starts_with(&fs::read(partial_file(&output)).unwrap_or_default()) && !output.exists());
        }
        if let Ok(partial) = fs::File::options().write(true).open(partial_file(&output)) {
            partial.set_len((partial.metadata().unwrap().len() + torn).saturating_sub(100)).unwrap();
        }
        let summary = job(kind).resume(true).run_to_file(inputs(), &output).unwrap();
        prop_assert!(fs::read(&output).unwrap() == whole);
        prop_assert_eq!(Totals { guesses: expected.guesses(), ..summary.totals }, expected.totals);
        prop_assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

fn cancel_after(
    job: Job<'_>,
    puzzles: u64,
    inputs: impl IntoIterator<Item = Input>,
    output: &Path,
) {
    let cancel = Cancel::new();
    let job = in_chunks(job, 500).cancel_on(&cancel).on_progress(|progress| {
        if progress.puzzles >= puzzles {
            cancel.cancel()
        }
    });
    assert!(matches!(job.run_to_file(inputs, output), Err(Error::Cancelled)));
}

#[test]
fn a_lone_puzzle_that_may_be_slow_can_be_cancelled() {
    fn is_cancelled(engine: Engine, puzzle: impl Puzzle) -> bool {
        let (cancel, solver) = (Cancel::new(), ParallelSolver::with(1, engine, Backend::Auto));
        let puzzles = std::iter::once(puzzle).inspect(|_| cancel.cancel());
        let first = solver.unwrap().cancel_on(&cancel).solve(puzzles).next();
        matches!(first, Some(Err(Error::Cancelled)))
    }
    assert!(is_cancelled(Engine::Lanes, Candidates::of(&Grid::EMPTY)));
    assert!(is_cancelled(Engine::Backtrack, Grid::EMPTY));
}

#[test]
fn a_stream_that_differs_is_refused_and_the_partial_file_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (output, stream) =
        (folder.path().join("out"), |text: String| Input::reader("stream", Cursor::new(text)));
    cancel_after(Job::solve(), 50, [stream(mixed(300))], &output);
    let before = fs::read(partial_file(&output)).unwrap();
    for other in [mixed(300).replacen("fine", "fin.", 1), mixed(10)] {
        let error = Job::solve().resume(true).run_to_file([stream(other)], &output).unwrap_err();
        assert!(error.to_string().contains("other input"), "{error}");
        assert_eq!(fs::read(partial_file(&output)).unwrap(), before);
    }
}

#[test]
fn a_finished_stream_that_has_grown_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = |first: usize| {
        [&MINIMAL[..82 * first], MINIMAL].map(|text| Input::reader("", text.as_bytes()))
    };
    let output = folder.path().join("out");
    cancel_after(Job::solve(), 50, inputs(10), &output);
    let error = Job::solve().resume(true).run_to_file(inputs(11), &output).unwrap_err();
    assert!(error.to_string().contains("other input"), "{error}");
}

#[test]
fn verifying_resumes_only_with_the_same_answers() {
    let folder = tempfile::tempdir().unwrap();
    let (output, puzzles) = (folder.path().join("out"), || [Input::reader("", MINIMAL.as_bytes())]);
    let answers = run(Job::solve(), Input::reader("", MINIMAL.as_bytes())).unwrap().0;
    let verify = |answers: String| {
        Job::verify(&Grading::new()).answers(Input::reader("", Cursor::new(answers)))
    };
    cancel_after(verify(answers.clone()), 50, puzzles(), &output);
    assert!(
        verify(answers.replacen('1', "2", 1)).resume(true).run_to_file(puzzles(), &output).is_err()
    );
    verify(answers).resume(true).run_to_file(puzzles(), &output).unwrap();
    assert!(fs::read_to_string(output).unwrap() == "ok\n".repeat(2000));
}

#[test]
fn shuffling_resumes_in_the_middle_of_a_puzzles_copies() {
    let folder = tempfile::tempdir().unwrap();
    let (output, input) =
        (folder.path().join("out"), || Input::reader("", &MINIMAL.as_bytes()[..3 * 82]));
    let job = || Job::shuffle(1, 50_000);
    cancel_after(job(), 55_000, [input()], &output);
    assert!((55_000..100_000).contains(&(fs::metadata(partial_file(&output)).unwrap().len() / 82)));
    // One record at a time, so that the cursor reaches past the first chunk.
    in_chunks(job(), 1).resume(true).run_to_file([input()], &output).unwrap();
    assert!(fs::read_to_string(output).unwrap() == run(job(), input()).unwrap().0);
}

#[test]
fn a_list_resumes_from_a_pause_that_followed_finished_batches() {
    for before in [200, 210, 220] {
        let folder = tempfile::tempdir().unwrap();
        let text = format!("{}{}\n{}", &MINIMAL[..before * 82], ".".repeat(81), &MINIMAL[..820]);
        let (output, input) =
            (folder.path().join("out"), || Input::reader("", Cursor::new(text.clone())));
        let (job, cancel) = (|| in_chunks(Job::solutions(40_000), 4600), Cancel::new());
        let stopping = job().cancel_on(&cancel).on_progress(|progress| {
            if progress.listed > 1000 {
                cancel.cancel()
            }
        });
        assert!(matches!(stopping.run_to_file([input()], &output), Err(Error::Cancelled)));
        let summary = job().resume(true).run_to_file([input()], &output).unwrap();
        assert!(summary.resumed() > 0 && summary.puzzles() == before as u64 + 11);
        let whole = run(Job::solutions(40_000), input()).unwrap().0;
        assert!(fs::read_to_string(output).unwrap() == whole);
    }
}

#[test]
fn puzzles_that_are_shared_out_are_made_from_their_own_numbers() {
    let (job, mut made) = (Job::generate(Recipe::new(2), 300, Fields::default()), Vec::new());
    in_chunks(job, 50).run([], &mut made).unwrap();
    assert!(made == MINIMAL.as_bytes()[..300 * 82]);
}

#[test]
fn grids_in_memory_get_the_answers_that_a_file_does() {
    let (solver, input) =
        (ParallelSolver::new(3).unwrap(), || Input::reader("", MINIMAL.as_bytes()));
    let puzzles: Vec<Grid> = Puzzles::new(input()).collect::<Result<_, _>>().unwrap();
    let lines = |grids: &mut dyn Iterator<Item = Result<Grid, Error>>| {
        String::from_iter(grids.map(|it| format!("{}\n", it.unwrap())))
    };
    let solutions =
        Vec::from_iter(solver.solve(&puzzles).map(|it| it.unwrap().solution().unwrap()));
    assert!(lines(&mut solutions.iter().copied().map(Ok)) == run(Job::solve(), input()).unwrap().0);
    assert!(
        lines(&mut solver.shuffle(&puzzles, 5, 40)) == run(Job::shuffle(5, 40), input()).unwrap().0
    );
    assert!(lines(&mut solver.generate(Recipe::new(2), 300)) == MINIMAL[..300 * 82]);
    assert!(solver.count(&puzzles, 5).all(|count| count.unwrap() == 1));
    assert!(solver.verify(puzzles.iter().zip(&solutions)).all(|it| it.unwrap().is_right()));

    let mut spoilt = solutions.clone();
    spoilt[7].0[puzzles[7].first_blank().unwrap()] = 0;
    let score = solver.score(puzzles.iter().zip(&spoilt)).unwrap();
    assert_eq!((score.answers, score.right, score.blanks - score.right_blanks), (2000, 1999, 1));
}

#[test]
fn copies_too_many_for_one_piece_come_out_in_order() {
    let text: String = MINIMAL
        .lines()
        .take(2)
        .zip(["a", "b"])
        .map(|(puzzle, id)| format!("{id},{puzzle}\n"))
        .collect();
    let shuffled = |copies| {
        run(
            in_chunks(Job::shuffle(1, copies), 1000),
            Input::reader("", Cursor::new(format!("id,puzzle\n{text}"))),
        )
        .unwrap()
        .0
    };
    let (many, few) = (shuffled(50_000), shuffled(5));
    let (many, few): (Vec<_>, Vec<_>) = (many.lines().collect(), few.lines().collect());
    assert_eq!((many.len(), &many[..6], &many[50_001..50_006]), (100_001, &few[..6], &few[6..]));
    assert!(many[1..].is_sorted_by_key(|line| &line[..1]));
    assert_eq!(many.iter().collect::<std::collections::HashSet<_>>().len(), many.len());
}

/// Passes on each write as it is made.
struct Answers(mpsc::Sender<Vec<u8>>);

impl Write for Answers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.into()).map(|()| bytes.len()).map_err(io::Error::other)
    }
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn verdicts_come_out_while_later_answers_are_awaited() {
    let solutions = run(Job::solve(), Input::reader("", MINIMAL.as_bytes())).unwrap().0;
    for threads in [1, 3] {
        let ((reader, mut writer), (sender, verdicts)) = (io::pipe().unwrap(), mpsc::channel());
        let cancel = Cancel::new();
        std::thread::scope(|scope| {
            let job = scope.spawn(|| {
                let job = Job::verify(&Grading::new()).answers(Input::reader("pipe", reader));
                let job = in_chunks(job, 1).threads(threads).cancel_on(&cancel);
                job.run([Input::reader("", MINIMAL.as_bytes())], Answers(sender))
            });
            let heard = Vec::from_iter(solutions.lines().take(3).map(|solution| {
                writeln!(writer, "{solution}").unwrap();
                verdicts.recv_timeout(Duration::from_secs(60))
            }));
            cancel.cancel();
            assert_eq!(heard, vec![Ok(b"ok\n".to_vec()); 3]);
            assert!(matches!(job.join().unwrap(), Err(Error::Cancelled)));
        });
    }
}

#[test]
fn a_program_that_writes_one_puzzle_gets_its_answer() {
    let ((reader, mut writer), (sender, answers)) = (io::pipe().unwrap(), mpsc::channel());
    let job =
        std::thread::spawn(|| Job::count(2).run([Input::reader("pipe", reader)], Answers(sender)));
    for puzzle in MINIMAL.lines().take(3) {
        writeln!(writer, "{puzzle}").unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), b"1\n");
    }
    // The pipe stays open.
    writeln!(writer, "end").unwrap();
    assert_eq!(job.join().unwrap().unwrap().puzzles(), 3);
}

#[test]
fn a_reader_that_panics_is_an_error_and_not_the_end() {
    struct Panics;
    impl Read for Panics {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("as the test intends")
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let (input, output) =
        (Input::reader("", MINIMAL.as_bytes().chain(Panics)), folder.path().join("out"));
    assert!(matches!(Job::solve().run_to_file([input], &output), Err(Error::Read { .. })));
    assert!(!output.exists());
}

#[test]
fn an_input_that_changes_after_the_start_is_an_error() {
    let other = MINIMAL.replacen(&MINIMAL[82_000..82_081], &MINIMAL[..81], 1);
    type Change<'a> = &'a dyn Fn(&Path);
    let rewrite: Change = &|path| {
        let mut file = fs::File::options().write(true).open(path).unwrap();
        file.write_all(other.as_bytes()).unwrap();
    };
    let replace: Change = &|path| {
        fs::write(path.with_extension("new"), other.repeat(2)).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    };
    let extend: Change = &|path| {
        fs::File::options().append(true).open(path).unwrap().write_all(b"more\n").unwrap();
    };
    // The file is read twice, so it changes both during its turn and before it.
    for (change, cause) in [(rewrite, "was changed"), (replace, "was replaced"), (extend, "")] {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut change) = (saved(&folder, MINIMAL), Some(change));
        fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        let job = Job::solve().on_progress(|_| change.take().into_iter().for_each(|it| it(&path)));
        match job.run([Input::file(&path), Input::file(&path)], io::sink()) {
            Ok(summary) => assert_eq!((summary.puzzles(), cause), (4000, "")),
            Err(error) => {
                assert!(!cause.is_empty() && error.to_string().contains(cause), "{error}")
            }
        }
    }
}

#[test]
fn a_partial_file_that_is_replaced_is_not_published() {
    let folder = tempfile::tempdir().unwrap();
    let (output, other) = (folder.path().join("out"), saved(&folder, "another run's answers"));
    let job = Job::solve().on_progress(|_| _ = fs::rename(&other, partial_file(&output)));
    let error = job.run_to_file([Input::reader("", MINIMAL.as_bytes())], &output).unwrap_err();
    assert!(error.to_string().contains("replaced") && !output.exists(), "{error}");
}

#[test]
fn zeros_in_a_partial_file_are_answered_again() {
    let folder = tempfile::tempdir().unwrap();
    let (output, input) = (folder.path().join("out"), || Input::reader("", MINIMAL.as_bytes()));
    cancel_after(Job::solve(), 500, [input()], &output);
    let mut damaged = fs::read(partial_file(&output)).unwrap();
    damaged[4096..8192].fill(0);
    fs::write(partial_file(&output), damaged).unwrap();
    Job::solve().resume(true).run_to_file([input()], &output).unwrap();
    assert!(fs::read_to_string(output).unwrap() == run(Job::solve(), input()).unwrap().0);
}

#[test]
fn the_earlier_journal_outlives_a_failure_to_make_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let (output, input) = (folder.path().join("out"), || Input::reader("", MINIMAL.as_bytes()));
    cancel_after(Job::solve(), 500, [input()], &output);
    let journal = || fs::read(folder.path().join("out.partial.resume")).unwrap();
    let before = journal();
    fs::create_dir(folder.path().join("out.partial.resume.new")).unwrap();
    assert!(Job::solve().resume(true).run_to_file([input()], &output).is_err());
    assert_eq!(journal(), before);
}

#[test]
fn running_out_of_memory_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let output = saved(&folder, "earlier");
    let job = in_chunks(Job::dedupe(&Duplicates::new().memory_limit(160_000)), 82);
    let result = job.run_to_file([Input::reader("", MINIMAL.as_bytes())], &output);
    assert!(matches!(result, Err(Error::Memory(_))), "{result:?}");
    assert_eq!(fs::read_to_string(&output).unwrap(), "earlier");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
