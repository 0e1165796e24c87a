use proptest::prelude::*;

use crate::read::holders::sniff;
use crate::read::{Content, Records, Role, Stop, Wanted, check_reader};
use crate::testing::{MINIMAL, cases};

fn puzzle(number: usize) -> &'static str {
    MINIMAL.lines().nth(number).unwrap()
}

/// `$0` to `$2` are puzzles in quotes, `$S` is a full grid, and `$L0`, `$N0` and `$R0` are the same as a
/// list, as nested lists, and as a string of nine rows.
fn fill(template: &str) -> String {
    (0..3).fold(template.replace("$S", &format!("{:?}", "123456789".repeat(9))), |text, n| {
        let cells = Vec::from_iter(puzzle(n).replace('.', "0").bytes().map(|cell| cell - b'0'));
        let rows = Vec::from_iter((0..9).map(|row| &puzzle(n)[9 * row..][..9]));
        text.replace(&format!("${n}"), &format!("{:?}", puzzle(n)))
            .replace(&format!("$L{n}"), &format!("{cells:?}"))
            .replace(&format!("$N{n}"), &format!("{:?}", Vec::from_iter(cells.chunks(9))))
            .replace(&format!("$R{n}"), &format!("{:?}", rows.join("\n")))
    })
}

/// A character for each record: its puzzle's number, or `!` if invalid. Then `+` if one is crowded, and
/// `/` if the rest is refused.
fn read(template: &str, role: Role) -> Result<String, String> {
    let (text, mut batch) = (fill(template), Records::default());
    check_reader(text.as_bytes(), 7 + text.len() / 200);
    let layout = sniff(text.as_bytes(), true, &Wanted { role, ..Wanted::default() })?.unwrap();
    layout.read(text.as_bytes(), 0, usize::MAX, &mut batch);
    let number = |index: usize| (0..3).find(|&n| puzzle(n) == batch.puzzles[index].to_string());
    let records =
        batch.iter().map(|(record, index)| match (record.content, index.and_then(number)) {
            (_, Some(number)) => number.to_string(),
            (Content::Invalid(_), _) => "!".into(),
            _ => "?".into(),
        });
    let is_refused = layout.outline().check_stop(batch.stop, "", 0).is_err();
    assert!(is_refused || !matches!(batch.stop, Some(Stop::Refusal(_))));
    Ok(records.collect::<String>()
        + ["", "+"][batch.crowded.iter().count()]
        + ["", "/"][usize::from(is_refused)])
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        assert_eq!(read(template, Role::Puzzles).as_deref(), Ok(*expected), "{template}");
    }
}

/// Strings are searched a vector at a time, and the last bytes of a record one by one.
#[test]
fn an_escape_is_seen_wherever_it_falls_in_a_string() {
    for (before, after) in (0..35).flat_map(|before| (0..18).map(move |after| (before, after))) {
        let [before, after] = [before, after].map(|length| "a".repeat(length));
        let record = |middle| format!("{{\"puzzle\":$0,\"note\":\"{before}{middle}{after}\"}}\n");
        assert_reads(&[(&[r#"\""#, r"\\", "'", "\""].map(record).concat(), "000!")]);
    }
}

#[test]
fn each_line_is_a_record() {
    assert_reads(&[
        (
            "{\"solution\":$S,\"x\":$0}\r\n\n# note\n{\"x\":$N1,\"solution\":null}\n{\"x\":$R2}",
            "012",
        ),
        ("$L0\n$N1\n$2\n{\"id\":1,\"quiz\":$0}\n", "0120"),
        ("$R0\n$R1\n", "01"),
        ("[1,$0,$S]\n[2,$1,$S]\n", "01"),
        ("{'Puzzle': $0, 'ok': True, 'score': nan}\n{'Puzzle': None}\n$1\n", "0!1"),
        ("My set\n\n{\"p\\u0075zzle\":$0}\n{\"puzzle\":$1}\nend\n{\"puzzle\":$2}\n", "01"),
        ("{\"puzzle\":$0,\"steps\":[$1]}\n", "0+"),
        ("{\"board\":7,\"x\":$0}\n", "0"),
    ]);
}

#[test]
fn a_damaged_line_spoils_no_other() {
    let deep = format!("{{\"puzzle\":$0,\"x\":{}{}}}", "[".repeat(200), "]".repeat(200));
    for damaged in [
        "{\"puzzle\":$0,\"x",
        "{\"puzzle\":[[1,",
        "{\"puzzle\":$0}}",
        "{\"id\":1}",
        "{oops",
        "zle\":1}",
        "{\"puzzle\":\"1\"}",
        &deep,
    ] {
        assert_reads(&[
            (&format!("{damaged}\n{{\"puzzle\":$1}}\n{{\"puzzle\":$2}}\n"), "!12"),
            (&format!("{{\"puzzle\":$1}}\n{damaged}\n{{\"puzzle\":$2}}\n{damaged}"), "1!2!"),
        ]);
    }
}

#[test]
fn the_array_of_records_is_found() {
    assert_reads(&[
        ("[]", ""),
        ("{\"puzzles\":[]}", ""),
        ("[$0,$1, $2]", "012"),
        ("[{\"x\":$0}]\n[{\"x\":$1}]\n", "0"),
        ("[\n$0,\n$1\n]\n", "01"),
        ("[\n{\"puzzle\":$0}\n]", "0"),
        ("[null, 7, \"\", $L0, {\"quiz\":$N1}, [1,2],]", "!!!01!"),
        ("[[$0,$S],[$1,$S]]", "01"),
        (
            "{\"n\":[1,2],\"meta\":{\"by\":\"a]\\\"\"},\"data\":{\"all\":[{\"grid\":$N0},{\"grid\":$N1}]},\"z\":1}",
            "01",
        ),
        ("{\"solutions\":[$S],\"puzzles\":[$0,$1]}", "01"),
        ("{\"example\":$2,\"list\":[$0,$1]}", "01"),
    ]);
}

#[test]
fn values_may_span_lines_as_programs_print_them() {
    let numpy = |template| fill(template).replace("], [", "]\n [").replace(',', "");
    assert_reads(&[
        ("$N0", "0"),
        (&fill("$N1\n$N2\n").replace("], [", "]\n[").replace("[[", "[").replace("]]", "]"), "12"),
        ("{\n \"puzzle\": $0\n}\n{\n \"puzzle\": $1\n}\n", "01"),
        ("$N0,\n$N1,\n", "01"),
        (&numpy("$N0\n$N1\n"), "01"),
        (&numpy("[$N0\n\n $N1]\n"), "01"),
        (&fill("$N2").replace('0', "None").replace(',', ",\n"), "2"),
    ]);
}

#[test]
fn a_damaged_array_is_refused_after_the_records_before() {
    let deep = format!("[$0,{}", "[".repeat(200));
    for text in
        ["[$0", "[$0,", "[$0,{\"a\":", "[$0,,$1]", "[$0,{\"a\":1],$1]", "[$0,\"a\n,$1]", &deep]
    {
        assert_reads(&[(text, "0/")]);
    }
}

#[test]
fn brackets_in_text_are_not_json() {
    let line = puzzle(0);
    for title in ["[Puzzle]", "[1]", "[2026-01-01] new", "{draft}", "[[Sudoku]]", "[]"] {
        assert_reads(&[(&format!("{title}\n{line}\n"), "0")]);
    }
    assert_reads(&[
        (&format!("[1] {line}\n[2] {line}\n"), "00"),
        (&format!("{line}\n[$1]\n"), "0!"),
    ]);
}

#[test]
fn json_with_no_puzzle_is_refused_with_its_cause() {
    for (text, cause) in [
        ("[{\"grid\":[[1,0,0,4],[0,0,1,0],[0,1,0,0],[4,0,0,1]]}]", "4x4"),
        ("[[1,0,0,4],[0,0,1,0],[0,1,0,0],[4,0,0,1]]", "4x4"),
        ("{\"a\":1,\"b\":2}\n", "none of its columns (a, b)"),
        ("{\"puzzle\":\"a\",\"b\":$0}\n", "column \"b\" does"),
        ("[{\"a\":", "cut short"),
        ("{\"puzzle\":{\"0\":$0,\"1\":$1}}", "by columns"),
        (&"[".repeat(300), "128 levels"),
    ] {
        let message = read(text, Role::Puzzles).unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn garbage_among_answers_is_an_answer() {
    for (text, expected) in [
        ("no idea\n$L0\n", "!0"),
        ("{\"response\":\"no\"}\n{\"response\":$0}\n", "!0"),
        ("[\"no\", null, $0]", "!!0"),
        ("{\"puzzles\":[$1],\"answers\":[$S]}", "?"),
    ] {
        assert_eq!(read(text, Role::Answers).as_deref(), Ok(expected), "{text}");
    }
}

fn pieces() -> impl Strategy<Value = String> {
    let words = "[ ] { } , : \n \r\n \" ' \\ $0 $S $L1 $N2 $R0 \"puzzle\": \"a\": {\"puzzle\":$0} {\"puzzle\":$1}\n null 7 end # é";
    let word = proptest::sample::select(Vec::from_iter(words.split(' ').chain([" "])));
    let start = proptest::sample::select(
        &["[", "[$0,", "{\"a\":[", "{", "$L0\n", "{\"puzzle\":$2}\n", ""][..],
    );
    (start, proptest::collection::vec(word, 0..16))
        .prop_map(|(start, words)| fill(&(start.to_owned() + &words.concat())))
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn all_ways_of_reading_agree(text in pieces(), step in 1..100usize) {
        check_reader(text.as_bytes(), step);
    }
}

/// Whether each guess at a cut in many copies of `records` is right.
fn guesses(records: &str) -> Vec<bool> {
    let text = fill(&format!("[{}]", records.repeat(30).trim_end_matches(','))).into_bytes();
    (400..2000).step_by(97).for_each(|step| check_reader(&text, step));
    let layout = sniff(&text, true, &Wanted::default()).unwrap().unwrap();
    Vec::from_iter((1000..1500).map(|wanted| {
        let (length, mut batch) = (layout.guess_cut(&text, 0, wanted), Records::default());
        layout.read_guessed(&text[..length.unwrap()], 0, usize::MAX, &mut batch);
        batch.stop != Some(Stop::Miscut)
    }))
}

#[test]
fn guesses_at_the_end_of_a_record_are_right_in_a_tidy_array() {
    for records in
        ["$0,$1,", "$L0,$L1,", "$N0,", r#"{"id": 7, "puzzle": $0},"#, "\n {\n  \"grid\": $N1\n },"]
    {
        assert!(!guesses(records).contains(&false), "{records}");
    }
}

#[test]
fn a_guess_that_falls_within_a_record_changes_nothing() {
    for records in [
        r#"{"puzzle":$0,"moves":[{"a":"b"},{"a":"c"}],"d":"e"},"#,
        r#"{"puzzle":$0,"note":"},{","d":"e"},"#,
    ] {
        assert!(guesses(records).contains(&false), "{records}");
    }
}
