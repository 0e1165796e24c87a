//! `filter`, `verify`, `generate` and `shuffle`.

use super::*;

#[test]
fn filter_keeps_the_header_and_the_kinds_named() {
    let text = "Title\nid,puzzle\r\n1,$P\r\n# note\n2, \"$A\"\n3,$C\rid,puzzle\n4,oops\n5,$P";
    run("filter --keep unique", text).gives(3, "id,puzzle\r\n1,$P\r\n5,$P");
    run("filter --keep multiple,invalid", text).gives(3, "id,puzzle\r\n2, \"$A\"\n4,oops\n");
    Desk::new().save("a", "$P\n$C").run("filter --keep unsolvable a a", "").gives(0, "$C\n$C");
}

#[test]
fn verify_names_the_first_broken_rule() {
    let wrong = [
        format!("9{}", &SOLUTION[1..]),
        format!("81.{}", &SOLUTION[3..]),
        format!("813{}", &SOLUTION[3..]),
        SOLUTION[1..].into(),
        "I think\x1b".into(),
    ];
    let text = format!(
        "Puzzle,Answer\n$P,$S\n{}bad,$S\n",
        wrong.map(|answer| format!("$P,{answer}\n")).concat()
    );
    let verdicts = "ok\nwrong: r1c1 is 9, but the given is 8\nwrong: r1c3 is blank\nwrong: row 1 has 3 twice, at r1c3 and r1c6\n\
                    wrong: 80 cells, not 81\nwrong: 'I' is neither a digit nor a blank\ninvalid\n";
    run("verify", &text).gives(3, verdicts).says("accuracy: 1 of 6 (16.66%)");
    run("verify", "$E,$S\n").gives(0, "ok\n").says("100.00%");
    run("verify --solution-column 3", "$P,$S,$P\n").gives(1, "wrong: r1c2 is blank\n");
    run("verify", "$P\n").gives(2, "").fails("no solution column");
    run("verify --solution-column 9", "$P,$S\n").gives(2, "").fails("no column 9");
}

#[test]
fn verify_grades_the_prediction_and_says_so() {
    for name in ["prediction", "Pred", "response", "output"] {
        let text = format!("question,answer,{name}\n$P,$S,$P\n");
        run("verify", &text)
            .gives(1, "wrong: r1c2 is blank\n")
            .says(&format!("0 of 1 (0.00%), in column \"{name}\""))
            .says("column \"answer\" also holds full grids");
        Desk::new().save("p", "$P").run("verify p --answers -", &text).says("0 of 1");
        let chosen = run("verify --solution-column answer", &text).gives(0, "ok\n");
        assert!(!chosen.err.contains("also holds"));
    }
    run("verify", "$P,$S,$S\n").says("in column 2").says("column 3 also holds");
}

#[test]
fn verify_reads_answers_in_each_format_that_solve_writes() {
    let desk = Desk::new();
    desk.save("p", "id,puzzle\n1,$C\n2,$P\n3,$A\n").save("bare", "$C\n$P\n$A\n");
    for job in ["p --format line", "p --format grid", "p --format append", "bare --format append"] {
        let verdicts = desk.run("verify p --answers -", &desk.run(&format!("solve {job}"), "").out);
        assert!(
            verdicts.out.starts_with("wrong: ")
                && verdicts.out.ends_with("\nok\nok\n")
                && verdicts.code == 1,
            "{job}: {}",
            verdicts.out
        );
    }
}

#[test]
fn garbled_answers_are_wrong_and_keep_their_place() {
    let desk = Desk::new();
    desk.save("p", "$P\n$P\n$P\n");
    for (answers, right) in [
        ("123\nno idea\n$S\n", 1),
        ("The answer is $S\n$S\n$S\n", 2),
        ("id,prediction\n1,bad\n2,$S\n3,$S\n", 2),
        ("1,bad\n2,$S\n3,$S\n", 2),
        ("prediction\n$S\n$S\n$S\n", 3),
        ("solution\nbad\nbad\nbad\n", 0),
    ] {
        let ran =
            desk.run("verify p --answers -", answers).says(&format!("accuracy: {right} of 3"));
        assert_eq!(ran.out.lines().count(), 3);
    }
}

#[test]
fn an_answers_file_of_another_length_is_an_error() {
    let desk = Desk::new();
    desk.save("p", "$P\n$P\n").run("verify p --answers -", "$S\n").fails("fewer answers (1)");
    desk.run("verify p --answers - -o out", "$S\n$S\n$S\n").fails("more answers");
    assert!(!desk.path("out").exists());
}

#[test]
fn a_seed_repeats_at_any_thread_count_and_a_new_one_is_shown() {
    for threads in [1, 3] {
        run(&format!("generate -n 300 --seed 2 -j {threads}"), "").gives(0, &MINIMAL[..300 * 82]);
    }
    let first = run("generate -n 3 --level easy --symmetry mirror", "");
    let seed = first.err.strip_prefix("ninefold: seed ").unwrap();
    run(&format!("generate -n 3 --level easy --symmetry mirror --seed {seed}"), "")
        .gives(0, &first.out);
    assert_ne!(run("generate -n 3 --level easy --symmetry mirror", "").out, first.out);
}

#[test]
fn shuffle_transforms_puzzle_and_solution_alike_and_keeps_the_rest() {
    let text =
        format!("id,board,result,rating\r\n6,$P,,0\r\n7,{},$S,9.9\r\n", PUZZLE.replace('.', "0"));
    let shuffled = run("shuffle --seed 5 --copies 20", &text).out;
    let lines: Vec<&str> = shuffled.split_terminator("\r\n").collect();
    assert_eq!((lines.len(), lines[0]), (41, "id,board,result,rating"));
    assert!(lines[21..].iter().all(|line| line.starts_with("7,")
        && line.ends_with(",9.9")
        && line.matches('0').count() == 60));
    assert_eq!(lines.iter().collect::<std::collections::HashSet<_>>().len(), 41);
    run("verify", &lines[21..].join("\n")).gives(0, &"ok\n".repeat(20));

    let twice = run("shuffle --seed 5", "$P,$S,$S\n").out;
    run("verify --solution-column 3", &twice).gives(0, "ok\n");
    run("shuffle --seed 5 --copies 2", "puzzle,solution\n$P,123\n")
        .gives(3, "puzzle,solution\n$P,123\n$P,123\n")
        .says(":2:86: invalid");
}
