//! `bench` and `compare`.

use super::*;

#[test]
fn a_new_record_compares_with_those_stored() {
    let desk = Desk::new();
    // macOS does not let threads be pinned.
    let pin = if cfg!(target_os = "macos") { "" } else { "--pin" };
    let table = desk.run(&format!("bench --quick {pin} -j 3 --label new --json new.json"), "");
    assert!(
        ["Score", "File to file", "efficiency", "portable", "mrv"]
            .iter()
            .all(|word| table.out.contains(word)),
        "{}",
        table.err
    );
    assert_eq!(table.err.contains("debug build"), cfg!(debug_assertions));

    let stored =
        fs::read_dir("data/results").into_iter().flatten().map(|entry| entry.unwrap().path());
    for path in stored
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .chain(["tests/fixtures/bench-v1.json".into()])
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
    desk.run("bench empty", "").fails("no puzzles");
    desk.run("compare a.json a.json", "").gives(2, "").fails("a.json: not a bench record");
}
