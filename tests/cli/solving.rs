//! `solve` and `count`: answers, formats, messages and exit codes.

use super::*;

#[test]
fn exit_codes_rank_invalid_above_unanswered() {
    assert_eq!(run("solve", "$P\n").gives(0, "$S\n").err, "");
    run("solve", "").gives(0, "");
    run("solve", "$C\n$P").gives(1, "unsolvable\n$S\n");
    run("solve --unique", "$P\n$A\n").gives(1, "$S\nmultiple\n");
    run("solve", "$C\nwhat\n$P\n").gives(3, "unsolvable\ninvalid\n$S\n");
    run("count", "$C\n$A\n$E\n").gives(0, "0\n2\n1000000+\n");
    run("count --limit 2", "$A\n$P\nwhat").gives(3, "2+\n1\ninvalid\n");
    run("count --limit none", "$A").gives(0, "2\n");
    for usage in
        ["count --limit 0", "solve -j 0", "solve --resume", "solve --shard 3/2", "filter", ""]
    {
        run(usage, "$P").gives(2, "");
    }
}

#[test]
fn every_engine_and_backend_answers_alike() {
    let backends = ninefold::Backend::available().map(|backend| format!("--backend {backend}"));
    for choice in backends.chain(["--engine mrv".into(), "--engine backtrack".into()]) {
        run(&format!("solve --unique {choice}"), "$P\n$A\n$C\n$S\n")
            .gives(1, "$S\nmultiple\nunsolvable\n$S\n");
    }
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    run(&format!("solve --backend {foreign}"), "$P").gives(2, "").fails("portable");
    run("solve --engine mrv --backend portable", "$P").fails("for the lanes engine");
}

#[test]
fn files_and_standard_input_are_read_in_order() {
    Desk::new()
        .save("a", "$P\nend\n")
        .save("b", "$C")
        .run("count a - b a", "$A\n")
        .gives(0, "1\n2\n0\n1\n");
}

#[test]
fn messages_name_the_place_and_the_cause_for_the_first_ten() {
    let text = format!(
        "# head\r\n$P\r{}\x1b{}\n$C\n{}",
        &PUZZLE[..9],
        &PUZZLE[10..],
        "12345\n".repeat(11)
    );
    let ran = Desk::new().save("f.txt", &text).run("solve f.txt", "");
    let lines: Vec<&str> = ran.err.lines().collect();
    assert_eq!(lines[0], r"ninefold: f.txt:3:10: invalid: '\u{1b}' is neither a digit nor a blank");
    assert_eq!(
        lines[1],
        "ninefold: f.txt:4:1: the givens clash: row 1 has 8 twice, at r1c1 and r1c2"
    );
    assert_eq!(
        lines[10..12],
        ["ninefold: f.txt:13:6: invalid: 5 cells, not 81", "ninefold: invalid records: 12 of 14"]
    );
    assert_eq!(run("solve -q", &text).err, "");
}

#[test]
fn text_after_end_gets_a_warning_in_a_file() {
    let desk = Desk::new();
    desk.save("more", "$P\nEnd\n\n$A\n").save("blank", "$P\nend\n \n");
    for flags in ["", "--no-mmap"] {
        desk.run(&format!("solve more {flags}"), "")
            .gives(0, "$S\n")
            .says("more:2:1: `end` ends this input");
        assert_eq!(desk.run(&format!("solve blank {flags}"), "").err, "");
    }
}

#[test]
fn grid_and_pretty() {
    let rows: String = (0..9).map(|row| format!("{}\n", &SOLUTION[9 * row..][..9])).collect();
    run("solve --format grid", "$P\n$C\n$P").gives(1, &format!("{rows}unsolvable\n{rows}"));

    let pretty = run("solve --format pretty", "$P\n$C\n").out;
    let lines: Vec<&str> = pretty.lines().collect();
    assert_eq!((lines.len(), lines[57]), (58, "unsolvable"));
    assert_eq!(
        [lines[1], lines[20]],
        ["┃ 8   0   0 ┃ 0   0   0 ┃ 0   0   0 ┃", "┃ 8   1   2 ┃ 7   5   3 ┃ 6   4   9 ┃"]
    );
    run("solve", &lines[..38].join("\n")).gives(0, "$S\n$S\n");
}

#[test]
fn append_keeps_every_line_and_lines_up_its_column() {
    let append = |job: &str, text| run(&format!("{job} --format append"), text);
    append("solve", "2\n$P\r\n# c\r\n\n$C").gives(1, "2\n$P,$S\r\n# c\r\n\n$C,unsolvable\n");
    append("count", "id;quiz\r\n1;$A\r\n2;x\r\nend")
        .gives(3, "id;quiz;count\r\n1;$A;2\r\n2;x;invalid\r\nend\n");
    append("solve", "$P  9.9\n").gives(0, "$P  9.9 $S\n");
    append("solve", "puzzle,a\n$P,1,\n").gives(0, "puzzle,a,,solved\n$P,1,,$S\n");
    append("solve", "puzzle,a,b\n$P,1\n").gives(0, "puzzle,a,b,solved\n$P,1,,$S\n");
    append("solve", "\u{feff}задача,уровень\n$P,1\n").gives(0, "задача,уровень,solved\n$P,1,$S\n");
    append("solve", &"000000000\n".repeat(9)).gives(2, "").fails("one puzzle a line");
}

#[test]
fn jsonl_escapes_users_text() {
    let expected = r#"{"file":"a\"b","line":2,"puzzle":"$P","status":"solved","solution":"$S"}
{"file":"a\"b","line":3,"puzzle":"\"\u001b","status":"invalid","error":"'\"' is neither a digit nor a blank"}
{"file":"a\"b","line":4,"puzzle":"$A","status":"multiple"}
"#;
    Desk::new()
        .save("a\"b", "\n$P\n\"\x1b\n$A")
        .run("solve --unique --format jsonl a\"b", "")
        .gives(3, expected);
    let expected = r#"{"file":"<stdin>","line":1,"puzzle":"$P","status":"counted","count":1}
{"file":"<stdin>","line":2,"puzzle":"$E","status":"limit","count":9}
"#;
    run("count --limit 9 --format jsonl", "$P\n$E\n").gives(0, expected);
}

#[test]
fn statistics_go_to_stderr() {
    run("solve --stats --engine mrv", "$P\n$C\n")
        .gives(1, "$S\nunsolvable\n")
        .says("2 puzzles in")
        .says("1 unsolvable")
        .says("; mrv");
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&format!("completions {shell}"), "").out.contains("shuffle"));
    }
}

#[test]
fn every_commands_help_ends_with_examples() {
    let help = run("--help", "").out;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&it| it != "help")
    {
        let help = run(&format!("{command} --help"), "").out;
        let examples: Vec<&str> = help.rsplit("Examples:\n").next().unwrap().lines().collect();
        let is_example = |line: &&str| line.starts_with(&format!("  ninefold {command}"));
        assert!(matches!(examples.len(), 2 | 3) && examples.iter().all(is_example), "{help}");
    }
}

#[test]
fn first_mistakes_get_plain_answers() {
    run("puzzles.txt", "").fails("ninefold solve puzzles.txt");
    run("solve -j 0", "").gives(2, "").says("leave it out to use every core");
    run(&fill("count $P $A"), "").gives(0, "1\n2\n");
    Desk::new().save(PUZZLE, "$A").run(&fill("count $P"), "").gives(0, "2\n");
    for (limit, read) in [("1_000", 1000), ("1e3", 1000), ("2.5k", 2500), ("1M", 1_000_000)] {
        run(&format!("count --limit {limit}"), "$E").gives(0, &format!("{read}+\n"));
    }
    for number in ["1.5", "1e-1", "1e20", "k", "1m"] {
        run(&format!("generate -n {number}"), "").gives(2, "").says("a whole number");
    }
    run("generate -n 1e1 --seed 2", "").gives(0, &MINIMAL[..820]);
}
