//! `verify` on a model's answers.

use super::*;

#[test]
fn both_accuracies_are_given_for_each_group() {
    let nearly = format!("{}1", &SOLUTION[..80]);
    let log = format!(
        "{{\"level\":10,\"question\":\"$P\",\"answer\":\"$S\"}}\n\
         {{\"level\":9,\"question\":\"$P\",\"answer\":\"$S\",\"response\":\"Hm.\\n<answer>$S</answer>\"}}\n\
         {{\"level\":9,\"question\":\"$P\",\"answer\":\"$S\",\"response\":\"$S? No: {nearly}\"}}\n"
    );
    let ran = run("verify --extract --by level", &log)
        .says("accuracy: 1 of 3")
        .says("in column \"response\"")
        .says("column \"answer\" also holds full grids")
        .says("blank cells right: 119 of 180");
    assert_eq!(Vec::from_iter(ran.out.lines().map(|line| &line[..2])), ["wr", "ok", "wr"]);
    let groups =
        ran.err.lines().rev().take(2).map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    assert_eq!(
        Vec::from_iter(groups),
        [
            "ninefold: 10 0 of 1 (0.00%) 0 of 60 (0.00%)",
            "ninefold: 9 1 of 2 (50.00%) 119 of 120 (99.16%)"
        ]
    );
}

#[test]
fn our_own_jsonl_is_graded_even_if_it_starts_with_no_solution() {
    let own = run("solve --format jsonl", "$C\n$P\n").out;
    run("verify", &own).gives(1, "wrong: the value is missing\nok\n");
    let desk = Desk::new();
    desk.save("own", &own)
        .run("verify --answers own", "$C\n$P\n")
        .gives(1, "wrong: the value is missing\nok\n");
}

#[test]
fn with_extract_an_empty_line_is_an_answer() {
    let desk = Desk::new();
    for answers in ["So: $S\n\n```$S```\n", "{\"output\":\"So:\\n$S\"}\n\n{\"output\":\"$S\"}\n"] {
        let ran =
            desk.save("answers", answers).run("verify --extract --answers answers", "$P\n$P\n$P\n");
        assert_eq!(Vec::from_iter(ran.out.lines().map(|line| &line[..2])), ["ok", "wr", "ok"]);
    }
}
