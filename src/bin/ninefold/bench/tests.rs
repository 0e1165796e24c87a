use std::time::Duration;

use super::blocks::Block;
use super::estimate::{Estimate, Verdict};
use super::figures::Threads;
use super::file_trial::FileTrial;
use super::record::Sustained;
use super::search_trial::SearchTrial;
use super::*;
use ninefold::Cancel;
use ninefold::internals::{Pool, PoolOptions};

use crate::numbers::rate;

fn pool(threads: usize) -> Pool {
    Pool::new(PoolOptions { threads, ..PoolOptions::default() }).unwrap()
}

/// A real record in each format, which every release must read.
const VERSION_1: &str = include_str!("../../../../tests/fixtures/bench-v1.json");
const VERSION_2: &str = include_str!("../../../../tests/fixtures/bench-v2.json");

fn parsed(json: &str) -> BenchRecord {
    BenchRecord::parse(json.as_bytes()).unwrap()
}

/// The fixture, with a hundred rounds of these peaks. Whole turns are half as fast.
fn with_peaks(label: &str, peak: impl Fn(u32) -> f64) -> BenchRecord {
    let mut record = BenchRecord { label: label.into(), ..parsed(VERSION_2) };
    for measurement in &mut record.measurements {
        measurement.peaks = (0..100).map(&peak).collect();
        measurement.samples = measurement.peaks.iter().map(|peak| peak / 2.0).collect();
    }
    record
}

/// As if from a quiet machine of this speed.
fn record(label: &str, speed: f64) -> BenchRecord {
    with_peaks(label, |_| speed)
}

/// As if a neighbour had been busy for all but the start of the run.
fn noisy(label: &str, speed: f64) -> BenchRecord {
    with_peaks(label, |round| if round < 20 { speed } else { 0.8 * speed })
}

fn score(record: &BenchRecord) -> String {
    Figures::whole(record).score(Threads::One).to_string()
}

fn answered(mut workload: Workload) -> Workload {
    workload.answer(&pool(1), &Cancel::new()).unwrap();
    workload
}

fn text(records: &[BenchRecord], markup: Markup) -> String {
    comparison_text(&Comparison::new(records).unwrap(), markup)
}

#[test]
fn a_neighbour_does_not_move_a_score_but_a_peak_seldom_seen_is_in_doubt() {
    let mut bursts = with_peaks("", |round| if round % 20 == 0 { 1e6 } else { 0.6e6 });
    assert_eq!(score(&bursts), "1.00 M ±1.5%");
    let mut unlucky = bursts.clone();
    unlucky.measurements[0].peaks.fill(0.6e6);
    assert_eq!(score(&unlucky), "903 k ±20%");
    bursts.measurements.iter_mut().for_each(|measurement| measurement.peaks.truncate(30));
    assert_eq!(score(&bursts), "1.00 M ±51%");
    assert_eq!(score(&noisy("", 1e6)), "1.00 M ±22%");
    assert_eq!([7.0, 999.6, 12_345.0, 2.5e9].map(rate), ["7.00", "1.00 k", "12.3 k", "2.50 G"]);
}

#[test]
fn slow_turns_cast_no_doubt_on_peaks_that_are_often_seen() {
    let mut record = with_peaks("", |round| if round % 7 == 0 { 0.6e6 } else { 1e6 });
    record.measurements[0].peaks.fill(1e6);
    assert_eq!(score(&record), "1.00 M ±1.5%");
}

#[test]
fn a_quiet_moment_that_only_one_thread_had_puts_all_threads_in_doubt() {
    let mut record = with_peaks("", |round| if round % 7 == 0 { 1e6 } else { 0.8e6 });
    let of_all = |record: &BenchRecord| Figures::whole(record).score(Threads::All).to_string();
    assert_eq!(of_all(&record), "1.00 M ±1.5%");
    let together = record.measurements.iter_mut().filter(|it| it.setup.threads > 1);
    together.for_each(|it| it.peaks.fill(0.8e6));
    assert_eq!([score(&record), of_all(&record)], ["1.00 M ±1.5%", "800 k ±22%"]);
}

#[test]
fn format_1_keeps_its_released_figures() {
    assert_eq!(score(&parsed(VERSION_1)), "2.09 M ±6.6%");
}

#[test]
fn there_are_three_verdicts() {
    let records =
        [record("old", 1e6), record("new", 1.03e6), record("twin", 1.005e6), noisy("loud", 1.1e6)];
    let report = text(&records, Markup::Text);
    for verdict in [
        "On one thread, new is 1.030× ±0.022 as fast as old.",
        "On all threads, twin and old are equal within 3% (1.005× ±0.021).",
        "On one thread, it is too noisy to tell loud from old (1.10× ±0.25).",
    ] {
        assert!(report.contains(verdict), "{report}");
    }
    let line = report.lines().find(|line| line.contains("Score, one thread, by peaks")).unwrap();
    assert!(
        line.contains("  1.030×") && line.contains("≈ 1.005×") && line.contains("? 1.10×"),
        "{line}"
    );
}

#[test]
fn a_verdict_is_the_same_either_way_round() {
    let mut seen = Vec::new();
    for error in [0.015, 0.03, 0.2] {
        for step in 0..2000 {
            let base = Estimate { value: 1e6, error: 0.015 };
            let other = Estimate { value: 1e6 + 300.0 * f64::from(step), error };
            assert_eq!(other.over(base).verdict, base.over(other).verdict);
            seen.push(other.over(base).verdict);
        }
    }
    assert!(seen.contains(&Verdict::Different) && seen.contains(&Verdict::TooNoisy));

    let (one, other) = (record("a", 1e6), noisy("b", 1.3e6));
    let verdicts = |records: &[BenchRecord]| Comparison::new(records).unwrap().verdicts();
    assert_eq!(verdicts(&[one.clone(), other.clone()]), verdicts(&[other, one]));
}

#[test]
fn beside_an_old_record_all_are_read_by_medians_and_say_so() {
    let new = record("new", 2e6);
    let report =
        text(&[BenchRecord { label: "old".into(), ..parsed(VERSION_1) }, new], Markup::Text);
    let line = report.lines().find(|line| line.contains("Score, one thread")).unwrap();
    assert!(line.contains("by medians") && line.contains("1.00 M"), "{line}");
    assert!(report.contains("differ in method") && report.contains("again for old."), "{report}");
}

#[test]
fn unlike_runs_are_named() {
    let mut other = BenchRecord { ninefold: "9.9".into(), threads: 1, ..record("b", 1e6) };
    let released = std::mem::replace(&mut other.backend, "other".into());
    let scored = other.measurements.iter_mut().filter(|it| it.setup.solver == released);
    scored.for_each(|it| it.setup.solver = "other".into());
    let report = text(&[record("a", 1e6), other], Markup::Text);
    for (fact, value) in [("back end", "other"), ("threads", "1"), ("version", "9.9")] {
        let is_note = |line: &str| {
            line.contains(&format!("differ in {fact}"))
                && line.ends_with(&format!("; {value} for b."))
        };
        assert!(report.lines().any(is_note), "{report}");
    }
    assert!(!text(&[record("a", 1e6), record("b", 1e6)], Markup::Text).contains("differ"));
}

#[test]
fn the_csv_has_plain_numbers_and_no_formula() {
    let records = [record("=A1, \"x\"", 1e6), record("b", 2.5e6)];
    let csv = comparison_csv(&Comparison::new(&records).unwrap());
    let start = "figure,\"'=A1, \"\"x\"\"\",b\n\"Score, one thread, by peaks\",1000000,2500000\n";
    assert!(csv.starts_with(start), "{csv}");
}

#[test]
fn a_sustained_run_shows_a_boost_wearing_off() {
    let speeds = (0..60).map(|slice| if slice < 20 { 4e6 } else { 3e6 }).collect();
    let record =
        BenchRecord { sustained: Some(Sustained { seconds: 120, speeds }), ..record("a", 1e6) };
    let summary = "began at 4.00 M a second and ended at 3.00 M, which is 75% of that";
    let report = record_text(&record);
    assert!(report.contains(&format!("120 s  3.00 M  {}\n", "█".repeat(30))), "{report}");
    assert!(
        report.contains(summary) && page(&Comparison::new(&[record]).unwrap()).contains(summary)
    );
}

#[test]
#[cfg(not(target_os = "macos"))]
fn each_kind_of_core_gets_a_score() {
    let real = kinds().unwrap().remove(0);
    let pin_to = ["big", "small"].map(|name| cores::Kind { name: name.into(), ..real.clone() });
    let options = Options {
        label: None,
        quick: true,
        pin_to: pin_to.into(),
        backend: ninefold::Backend::Portable,
        threads: 1,
        sustain: Duration::ZERO,
    };
    let easy = vec![Workload::suite().remove(0)];
    let record =
        measure(easy, &options, &Cancel::new(), |_| {}, |warning| panic!("{warning}")).unwrap();
    assert!(record.label.ends_with(", portable") && record_text(&record).contains(" small "));
    let report = text(&[record.clone(), record], Markup::Text);
    assert!(report.contains("Score, one big core") && report.contains("Score, one small core"));
}

#[test]
fn blocks_share_out_every_puzzle_and_the_guesses_evenly() {
    let workload = answered(Workload::suite().remove(4));
    let blocks = Block::deal(&workload, 1024);
    let mut places: Vec<usize> = blocks.iter().flat_map(|block| block.places.clone()).collect();
    places.sort_unstable();
    assert!(places.into_iter().eq(0..workload.puzzles.len()));
    let guesses =
        |block: &Block| block.places.iter().map(|&it| workload.expected[it].guesses).sum();
    let guesses: Vec<u64> = blocks.iter().map(guesses).collect();
    assert!(
        guesses.iter().all(|&some| some.abs_diff(guesses[0]) < guesses[0] / 100),
        "{guesses:?}"
    );
    assert_eq!(Block::deal(&workload, 100_000)[0].puzzles.len(), 100_000);
}

#[test]
fn only_matching_workloads_are_compared_and_other_work_is_named() {
    let mut other = record("b", 1e6);
    other.workloads[0].input_hash = "different".into();
    other.workloads[1].guesses += 1;
    other
        .measurements
        .iter_mut()
        .filter(|it| it.setup.workload == 0)
        .for_each(|it| it.peaks.fill(1e9));
    let report = text(&[record("a", 1e6), other.clone()], Markup::Text);
    assert!(
        report.contains("easy is left out")
            && !report.contains("easy:")
            && report.contains("are equal"),
        "{report}"
    );
    assert!(report.contains("b: the work done on minimal differs"), "{report}");

    other.workloads.iter_mut().for_each(|workload| workload.input_hash = "different".into());
    assert!(Comparison::new(&[record("a", 1e6), other]).is_err());
}

#[test]
fn labels_and_names_stay_text() {
    let mut hostile = record("<script>alert(1)</script> | [x](y) \u{1b}[2J", 1e6);
    hostile.machine.cpu = "<img src=x>".into();
    hostile.workloads[0].name = "</svg><b>".into();
    let records = [hostile, record("plain", 2e6)];
    let html = page(&Comparison::new(&records).unwrap());
    assert!(
        html.contains("&lt;script&gt;")
            && ["<script", "<img", "<b>", "\u{1b}"].iter().all(|raw| !html.contains(raw))
    );
    assert!(
        text(&records, Markup::Markdown).contains(r"\<script\>alert(1)\</script\> \| \[x\](y)")
    );
    assert!(!(text(&records, Markup::Text) + &record_text(&records[0])).contains('\u{1b}'));
}

#[test]
fn noise_and_debug_builds_get_warnings() {
    assert!(warnings(&Figures::whole(&record("a", 1e6))).is_empty());
    let record = BenchRecord { debug_build: true, ..noisy("a", 1e6) };
    assert!(
        matches!(&warnings(&Figures::whole(&record))[..], [noisy, debug] if noisy.contains("noisy") && debug.contains("debug build"))
    );
}

#[test]
fn damaged_and_newer_records_are_refused() {
    let error = |json: &str| format!("{:#}", BenchRecord::parse(json.as_bytes()).unwrap_err());
    assert!(
        error(&VERSION_1.replace("\"ninefold_bench\": 1", "\"ninefold_bench\": 3"))
            .contains("newer")
    );
    assert!(error(&VERSION_1[..VERSION_1.len() / 2]).contains("damaged"));
    let damages: [fn(&mut BenchRecord); 7] = [
        |record| record.measurements[3].peaks.clear(),
        |record| record.measurements[3].peaks[0] = -1.0,
        |record| record.sustained = Some(Sustained { seconds: 1, speeds: Vec::new() }),
        |record| record.measurements[3].samples.clear(),
        |record| record.measurements[3].samples[0] = 0.0,
        |record| record.measurements[3].setup.workload = 99,
        |record| record.threads = 99,
    ];
    for damage in damages {
        let mut record = record("a", 1e6);
        damage(&mut record);
        assert!(error(&serde_json::to_string(&record).unwrap()).contains("damaged"));
    }
}

#[test]
fn the_suites_signatures_are_those_of_the_fixture() {
    let signatures: Vec<_> = Workload::suite()
        .iter_mut()
        .map(|workload| workload.answer(&pool(1), &Cancel::new()).unwrap())
        .collect();
    // Only the guesses may change between releases.
    let mut expected = parsed(VERSION_1).workloads;
    for (workload, guesses) in expected.iter_mut().zip([0, 31_762, 25_064, 2_018_245, 1_109_925]) {
        workload.guesses = guesses;
    }
    assert_eq!(signatures, expected);
    assert!(suite::about(&signatures[0]).contains("singles"));
    let namesake = record::WorkDone { input_hash: "other".into(), ..signatures[0].clone() };
    assert!(suite::about(&namesake).contains("a file"));
}

#[test]
fn a_wrong_answer_yields_no_figure() {
    let folder = tempfile::tempdir().unwrap();
    let mut workload = answered(Workload::suite().remove(0));
    let (input, count) = (folder.path().join("in.txt"), workload.puzzles.len() + 5);
    let trials = |workload: &Workload| {
        let search = SearchTrial::new(workload, pool(2).into(), workload.puzzles.len());
        let file = FileTrial::new(workload, input.clone(), count, ninefold::Backend::Auto, 1);
        [search.run(Duration::from_millis(1), 1, &|| Ok(())).is_ok(), file.unwrap().run().is_ok()]
    };
    assert_eq!(trials(&workload), [true; 2]);
    // The totals still agree.
    (workload.expected[9].solutions, workload.expected[10].solutions) = (0, 2);
    assert_eq!(trials(&workload), [false; 2]);
    assert!(Block::deal(&workload, 1)[0].check_total(&[]).is_err());
}
