//! `bench` and `compare`.

use super::*;

#[test]
fn a_new_record_compares_with_those_stored() {
    let desk = Desk::new();
    // macOS does not let threads be pinned.
    let pin = if cfg!(target_os = "macos") { "" } else { "--pin" };
    let flags = "-j 3 --label new --json new.json --html new.html --sustain 1";
    let table = desk.run(&format!("bench --quick {pin} {flags}"), "");
    assert!(
        [
            "Score, by peaks",
            "File to file",
            "efficiency",
            "portable",
            "mrv",
            "Date    20",
            "Over 1 s"
        ]
        .iter()
        .all(|word| table.out.contains(word)),
        "{}",
        table.err
    );
    assert_eq!(table.err.contains("debug build"), cfg!(debug_assertions));

    let page = desk.read("new.html");
    assert!(page.contains("without a pause") && page.contains("bred to be hard"));
    let csv = desk.run("compare new.json new.json --csv", "").out;
    assert!(
        csv.starts_with("figure,new (1),new (2)\n") && csv.contains("hard: sustained"),
        "{csv}"
    );

    let stored =
        fs::read_dir("data/results").into_iter().flatten().map(|entry| entry.unwrap().path());
    for path in stored
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .chain([1, 2].map(|version| format!("tests/fixtures/bench-v{version}.json").into()))
    {
        fs::copy(path, desk.path("old.json")).unwrap();
        let compared = desk.run("compare old.json new.json --markdown --html page.html", "");
        assert!(
            compared.out.contains("| Score, one thread") && !compared.out.contains("left out"),
            "{}",
            compared.err
        );
        let page = desk.read("page.html");
        assert!(
            page.matches("<svg").count() >= 5
                && !["<script", "src=", "href=", "url("]
                    .iter()
                    .any(|request| page.contains(request))
        );
    }
}

#[test]
fn bad_paths_and_records_are_refused_at_once() {
    let desk = Desk::new();
    desk.save("a.json", "{\"ninefold_bench\": 1").save("empty", "");
    desk.run("bench --json missing/out.json", "")
        .gives(2, "")
        .fails("cannot write missing/out.json");
    desk.run("bench a.json --json a.json", "").fails("one of the inputs");
    desk.run("bench --html missing/out.html", "").fails("cannot write missing/out.html");
    desk.run("bench --html out --json ./out", "").fails("two outputs");
    desk.run("bench --sustain 0", "").gives(2, "").says("--sustain");
    desk.run("bench empty", "").fails("no puzzles");
    desk.run("compare a.json a.json", "").gives(2, "").fails("a.json: not a bench record");
}
