//! `canon`, `dedupe`, `describe` and `filter --clues`.

use super::*;

fn disguised(puzzles: &str, seed: u64) -> String {
    run(&format!("shuffle --seed {seed}"), puzzles).out
}

#[test]
fn canon_answers_in_every_format() {
    let lone = format!("5{}", ".".repeat(80));
    let (form, input) = (format!("{}1", ".".repeat(80)), format!("{lone}\n{}\n$E\n", &lone[1..]));
    run("canon", &input).gives(3, &format!("{form}\ninvalid\n$E\n"));
    run("convert --fields canonical,clues", &lone).gives(0, &format!("{form}\t1\n"));
    let object = format!(r#""puzzle":"{lone}","status":"ok","canonical":"{form}"}}"#);
    run("canon --format jsonl", &lone)
        .gives(0, &format!("{{\"file\":\"<stdin>\",\"line\":1,{object}\n"));
    let desk = Desk::new();
    desk.run("canon -o out.csv", &lone).gives(0, "");
    assert_eq!(desk.read("out.csv"), format!("puzzle,canonical\n{lone},{form}\n"));
    assert_eq!(run("canon", MINIMAL).out, run("canon", &disguised(MINIMAL, 1)).out);
}

#[test]
fn dedupe_keeps_first_records_and_invalid_ones() {
    let other = disguised("$P", 1);
    let input = format!("id,puzzle\r\n1,$P\r\n2,{other}3,short\r\n4,$A\r\n5,$P\r\n");
    let ran = run("dedupe", &input).gives(3, "id,puzzle\r\n1,$P\r\n3,short\r\n4,$A\r\n");
    ran.says(":4:3: invalid").says("read: 5").says("repeats: 2 of 5").says("written: 3 of 5");
    run("dedupe --keep seen", &input)
        .gives(3, &format!("id,puzzle\r\n2,{other}5,$P\r\n"))
        .says("written: 2");
    run("dedupe --exact --keep seen", &input).gives(3, "id,puzzle\r\n5,$P\r\n");
    run("dedupe", "").gives(0, "").says("read: 0");
}

#[test]
fn dedupe_counts_what_it_finds_in_each_file() {
    let desk = Desk::new();
    desk.save("a.json", &format!("[{:?}]", disguised("$P", 2).trim()));
    desk.save("b.csv", "quiz,mine\n$E,$P\n$E,$C\n").save("bad", "$C\n$P0\n");
    let input = "other,mine\n$E,$P\n$E,$A\n$E,$C\n$E,$P\n$E,$A\n";
    desk.run("dedupe --column mine --against a.json --against b.csv", input)
        .gives(0, "other,mine\n$E,$A\n")
        .says("found in a.json: 2 of 5")
        .says("found in b.csv: 3 of 5")
        .says("repeats: 1 of 5");
    desk.run("dedupe --against bad", "$C\n$P\n")
        .gives(3, "$P\n")
        .says("bad:2:")
        .says("match nothing: 1");
    desk.run("dedupe --against bad -o bad", "$P").fails("same file");
    desk.run("dedupe --against missing", "$P").gives(2, "").fails("cannot read missing");
    desk.run("dedupe --against -", "$P").fails("only once");
}

#[test]
fn jobs_on_the_whole_input_refuse_parts_of_it() {
    let desk = Desk::new();
    desk.save("in", "$P\n");
    for command in ["dedupe", "describe"] {
        desk.run(&format!("{command} in --shard 1/2"), "").fails("cannot be sharded: ");
        desk.run(&format!("{command} in -o out --resume"), "").fails("cannot be resumed: ");
    }
    assert_eq!(desk.files(), ["in"]);
}

#[test]
fn describe_draws_each_field() {
    let expected = "records: 4, puzzles: 3, invalid: 1

status
  unique    2   50.00%  ████████████████████████████████████
  invalid   1   25.00%  ██████████████████
  multiple  1   25.00%  ██████████████████

clues: from 0 to 21, median 21, mean 14.00
  0       1   25.00%  ██████████████████
  21      2   50.00%  ████████████████████████████████████
  (none)  1   25.00%  ██████████████████
";
    run("describe", "$P\n$E\n$P0\n$P\n").gives(3, expected);
    run("describe --fields clues", "").gives(0, "records: 0, puzzles: 0, invalid: 0\n\nclues\n");
}

#[test]
fn a_description_keeps_users_text_as_text() {
    let desk = Desk::new();
    let input = "puzzle,<i>\n$P,<script>\u{1b}[2J\n$P,\n";
    let ran = desk.run("describe --fields <i> --html page.html --json out.json", input);
    assert!(ran.out.contains(r"<script>\u{1b}[2J  1"), "{}", ran.out);
    let page = desk.read("page.html");
    assert!(
        page.contains("&lt;script&gt;")
            && !["<script", "<i>", "src=", "href="].iter().any(|it| page.contains(it))
    );
    let json: serde_json::Value = serde_json::from_str(&desk.read("out.json")).unwrap();
    let counts = serde_json::json!([{"value": "<script>\u{1b}[2J", "count": 1}, {"value": null, "count": 1}]);
    assert_eq!((&json["records"], &json["fields"][0]["counts"]), (&2.into(), &counts));
    desk.run("describe --html a --json ./a", "$P").fails("two outputs");
    desk.run("describe out.json --json out.json", "").fails("one of the inputs");
}

#[test]
fn a_field_of_many_values_is_drawn_in_ranges() {
    let rows: String =
        (0..12_000).map(|id| format!("{id},n{id},{},w{},$P\n", id % 200, id % 30)).collect();
    let text =
        run("describe --fields id,name,some,word", &format!("id,name,some,word,puzzle\n{rows}"))
            .out;
    let has = |words: &str| text.lines().any(|line| line.split_whitespace().eq(words.split(' ')));
    let full = "█".repeat(36);
    for row in [
        "0 to <500 500 4.16%",
        "11500 to <12000 500 4.16%",
        "(text) 12,000 100.00%",
        "190 to <200 600 5.00%",
        "(6 others) 2,400 20.00%",
    ] {
        assert!(has(&format!("{row} {full}")), "{row} is not in {text}");
    }
}

#[test]
fn filter_by_clues() {
    let input = "$P\n$S\n$E\n$C\n$P0\n";
    for (range, kept) in
        [("21", "$P\n"), ("22..", "$S\n$C\n"), ("..21", "$P\n$E\n"), ("21..22", "$P\n$C\n")]
    {
        run(&format!("filter --clues {range}"), input).gives(3, kept);
    }
    run("filter --clues ..30 --keep unique,invalid", input).gives(3, "$P\n");
    for (flags, cause) in
        [("", "--keep"), ("--clues 30..20", "ends before"), ("--clues 82", "0 to 81")]
    {
        run(&format!("filter {flags}"), "").gives(2, "").says(cause);
    }
}
