use std::time::Duration;

use super::estimate::Estimate;
use super::*;
use ninefold::Cancel;
use ninefold::internals::{Pool, PoolOptions};

use crate::numbers::rate;

fn pool(threads: usize) -> Pool {
    Pool::new(PoolOptions { threads, ..PoolOptions::default() }).unwrap()
}

/// A real record in format 1, which every release must read.
const VERSION_1: &str = include_str!("../../../../tests/fixtures/bench-v1.json");

/// The fixture, as if from a quiet machine of this speed.
fn record(label: &str, speed: f64) -> BenchRecord {
    let mut record = BenchRecord::parse(VERSION_1.as_bytes()).unwrap();
    record.label = label.into();
    for (sample, round) in record
        .measurements
        .iter_mut()
        .flat_map(|measurement| measurement.samples.iter_mut().zip(0..))
    {
        *sample = speed * (1.0 + 0.001 * f64::from(round));
    }
    record
}

fn text(records: &[BenchRecord], markup: Markup) -> String {
    comparison_text(&Comparison::new(records).unwrap(), markup)
}

#[test]
fn an_outlier_moves_neither_median_nor_spread() {
    let estimate = Estimate::of(&[90.0, 100.0, 110.0, 95.0, 1e6]);
    assert_eq!(estimate.to_string(), "100 ±15%");
    assert_eq!(
        Estimate { value: 300.0, spread: 0.03, samples: 100 }
            .over(Estimate { value: 100.0, spread: 0.02, samples: 6 })
            .to_string(),
        "3.00× ±0.15"
    );
    assert_eq!([7.0, 999.6, 12_345.0, 2.5e9].map(rate), ["7.00", "1.00 k", "12.3 k", "2.50 G"]);
}

#[test]
fn the_verdict_names_the_faster_machine_or_a_tie() {
    let report = text(
        &[record("old", 1e6), record("new", 2e6), record("twin", 1.005e6), record("slow", 0.25e6)],
        Markup::Text,
    );
    assert!(report.contains("On one thread, new is 2.00× ±0.05 as fast as old."), "{report}");
    assert!(report.contains("On all threads, twin and old are equal within the error"), "{report}");
    assert!(report.contains("old is 4.00× ±0.11 as fast as slow"), "{report}");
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
        .for_each(|it| it.samples.fill(1e9));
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
    let mut record = record("a", 1e6);
    assert!(warnings(&record).is_empty());
    record.debug_build = true;
    record
        .measurements
        .iter_mut()
        .flat_map(|it| it.samples.iter_mut().zip(1..))
        .for_each(|(sample, round)| *sample *= f64::from(round));
    assert!(
        matches!(&warnings(&record)[..], [noisy, debug] if noisy.contains("noisy") && debug.contains("debug build"))
    );
}

#[test]
fn damaged_and_newer_records_are_refused() {
    let error = |json: &str| format!("{:#}", BenchRecord::parse(json.as_bytes()).unwrap_err());
    assert!(
        error(&VERSION_1.replace("\"ninefold_bench\": 1", "\"ninefold_bench\": 2"))
            .contains("newer")
    );
    assert!(error(&VERSION_1[..VERSION_1.len() / 2]).contains("damaged"));
    let damages: [fn(&mut BenchRecord); 4] = [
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
    assert_eq!(signatures, BenchRecord::parse(VERSION_1.as_bytes()).unwrap().workloads);
}

#[test]
fn a_wrong_answer_yields_no_figure() {
    let (pool, folder) = (pool(1), tempfile::tempdir().unwrap());
    let mut workload = Workload::suite().remove(0);
    workload.answer(&pool, &Cancel::new()).unwrap();
    let (input, count) = (folder.path().join("in.txt"), workload.puzzles.len() + 5);
    std::fs::write(&input, workload.input_text(count)).unwrap();
    let trials = |workload: &Workload| {
        [
            trial::search(workload, &pool, 64, Duration::ZERO).is_ok(),
            trial::file(workload, &input, count, ninefold::Backend::Auto, 1).is_ok(),
        ]
    };
    assert_eq!(trials(&workload), [true; 2]);
    workload.expected[9].solutions = 0;
    assert_eq!(trials(&workload), [false; 2]);
}
