//! `filter`, `shuffle` and `append` on JSON and XML, which must stay JSON and XML.

use super::*;

const DOCUMENT: &str = "{\"by\": \"]\", \"all\": [\n  {\"quiz\": \"$A\"},\n  {\"quiz\": \"$P\"},\n  {},\n  \"$P\"\n], \"n\": 4}\n";

#[test]
fn filter_keeps_an_arrays_frame() {
    let framed = |records| format!("{{\"by\": \"]\", \"all\": [\n  {records}\n], \"n\": 4}}\n");
    run("filter --keep unique", DOCUMENT)
        .gives(3, &framed("{\"quiz\": \"$P\"},\n  \"$P\""))
        .says("row 3");
    run("filter --keep unsolvable", DOCUMENT).gives(3, &framed(""));
    let desk = Desk::new();
    desk.save("a", "[\"$A\"]").save("b", "[\"$P\",\"$P\"]").save("c", DOCUMENT).save("d", "$P");
    desk.run("filter --keep unique a b b a", "").gives(0, "[\"$P\",\"$P\",\"$P\",\"$P\"]");
    for other in ["c", "d"] {
        desk.run(&format!("filter --keep unique a {other}"), "").fails("ninefold convert");
    }
}

#[test]
fn append_adds_a_member() {
    let appended = run("count --format append", DOCUMENT).out;
    let all = &serde_json::from_str::<serde_json::Value>(&appended).unwrap()["all"];
    assert_eq!(
        all.to_string(),
        fill(
            r#"[{"count":2,"quiz":"$A"},{"count":1,"quiz":"$P"},{"count":"invalid"},{"count":1,"puzzle":"$P"}]"#
        )
    );
    run("solve --format append", "{\"quiz\": \"$P\" }\r\n{\"qu\n")
        .gives(3, "{\"quiz\": \"$P\",\"solved\":\"$S\" }\r\n{\"puzzle\":\"{\\\"qu\",\"solved\":\"invalid\"}\n");
    run("count --format append", "[7,\"$P\"]\n[8,\"$A\"]").gives(0, "[7,\"$P\",1]\n[8,\"$A\",2]\n");
}

#[test]
fn shuffle_rewrites_every_grid_in_its_own_manner() {
    let cells = Vec::from_iter(SOLUTION.bytes().map(|digit| digit - b'0'));
    let rows = Vec::from_iter((0..9).map(|row| &PUZZLE[9 * row..][..9])).join("\\n");
    let records = format!("[{{\"quiz\":\"$P\"}},{{\"x\":{cells:?},\"quiz\":\"{rows}\"}}]");
    let shuffled = run("shuffle --seed 1 --copies 2", &records).out;
    assert!(!shuffled.contains(PUZZLE) && !shuffled.contains(&rows));
    assert_eq!(shuffled.len(), 2 * fill(&records).len() - 1);
    run("verify", &shuffled).gives(1, &("wrong: the value is missing\n".repeat(2) + "ok\nok\n"));
}

#[test]
fn opensudoku() {
    let file = |games| {
        format!(
            "<?xml version=\"1.0\"?>\n<opensudoku>\n <name>A &amp; B</name>\n {games}\n</opensudoku>\n"
        )
    };
    let all = file("<game data=\"$A\"/>\n <game data='$P' note=\"&lt;\"></game>\n <game/>");
    run("convert --fields status,note", &all)
        .gives(3, "multiple\t\nunique\t<\ninvalid\t\n")
        .says("row 3");
    run("filter --keep multiple", &all).gives(3, &file("<game data=\"$A\"/>"));
    run("count", &run("shuffle --seed 1", &all).out).gives(3, "2\n1\ninvalid\n");
    run("count", &file("")).gives(0, "");
}

#[test]
fn a_second_list_of_puzzles_gets_a_warning() {
    run("count", "{\"easy\":[\"$P\"],\"hard\":[\"$A\"]}")
        .gives(0, "1\n")
        .says("more seem to follow");
    assert_eq!(run("count", "{\"puzzles\":[\"$P\"],\"solutions\":[\"$S\"]}").err, "");
}

#[test]
fn a_record_past_the_limit_is_an_error_after_the_answers_before_it() {
    let long = "x".repeat(17 << 20);
    for text in
        [format!("[\"$P\",\"{long}\"]"), format!("{{\"quiz\":\"$P\"}}\n{{\"x\":\"{long}\"}}\n")]
    {
        let desk = Desk::new();
        for source in ["f", "f --no-mmap"] {
            desk.save("f", &text)
                .run(&format!("count {source}"), "")
                .gives(2, "1\n")
                .fails("2: the record is longer than 16 MiB");
        }
    }
}
