//! `solutions`, `minimize`, `neighbors` and the test of minimality.

use super::*;

#[test]
fn solutions_are_listed_in_place_and_a_cut_is_told() {
    let both = run("solutions --engine backtrack", "$A").out;
    let [first, second] = Vec::from_iter(both.lines()).try_into().unwrap();
    run("solutions --engine backtrack --limit 2", "$P\n$C\nshort\n$A\n")
        .gives(3, &format!("$S\nunsolvable\ninvalid\n{both}"))
        .says("<stdin>:2:1: the givens clash");
    assert_eq!(run("solutions --limit 2", "$A").err, "");
    run("solutions", "$C").gives(1, "unsolvable\n");
    run("solutions --engine backtrack --limit 1", "$P\n$A\n")
        .gives(0, &format!("$S\n{first}\n"))
        .says("<stdin>:2:1: it has more solutions than the 1 listed")
        .says("lists cut at the --limit: 1 of 2");
    assert_eq!(run("solutions", "$E").says("the 1000 listed").out.lines().count(), 1000);
    run("solutions --engine backtrack --format append", "id,puzzle\n# two\n7,$A")
        .gives(0, &format!("id,puzzle,solution\n7,$A,{first}\n7,$A,{second}\n"));
    run("solutions --format csv", "$P\n$C\n").gives(1, "puzzle,solution\n$P,$S\n$C,unsolvable\n");
}

#[test]
fn a_long_list_has_one_order_and_one_header() {
    let (job, input) = ("solutions --limit 40k --format append", "puzzle\n$E\n$P\n$E\n");
    let whole = run(&format!("{job} -j 1"), input).out;
    assert_eq!(std::collections::BTreeSet::from_iter(whole.lines()).len(), 40_002);
    assert_eq!(whole.lines().count(), 80_002);
    assert!(run(&format!("{job} -j 3 --backend portable"), input).out == whole);
}

#[test]
fn pencil_marks_are_listed_and_not_minimised() {
    let nine = |cell: char| {
        if cell == '.' { "123456789".into() } else { "123456789".replace(|it| it != cell, ".") }
    };
    let marks = String::from_iter(PUZZLE.chars().map(nine));
    let emptied = format!("{}.........", &marks[..720]);
    for engine in ["lanes", "mrv", "backtrack"] {
        run(&format!("solutions --engine {engine}"), &format!("{marks}\n{emptied}\n"))
            .gives(1, "$S\nunsolvable\n");
    }
    for command in ["minimize", "neighbors"] {
        run(command, &marks).gives(3, "invalid\n").says("pencil marks");
    }
    run("filter --minimal", &marks).gives(3, "").says("pencil marks");
}

#[test]
fn minimize_leaves_what_filter_calls_minimal() {
    run("minimise", "$A\n$P\n$C\n").gives(1, "multiple\n$P\nunsolvable\n");
    run("convert --fields minimal", "$P\n$S\n$A\n$C\nshort\n")
        .gives(3, "true\nfalse\nfalse\nfalse\ninvalid\n");
    let (full, kinds) =
        ("$S\n".repeat(50), |out: &str| std::collections::BTreeSet::from_iter(out.lines()).len());
    let [plain, seeded] = ["minimize", "minimize --seed 1"].map(|job| run(job, &full).out);
    assert_eq!((kinds(&plain), kinds(&seeded)), (1, 50));
    assert!(plain.starts_with("........."));
    run("filter --minimal", &format!("$S\n{seeded}$A\n{plain}$C\n"))
        .gives(0, &(seeded.clone() + &plain));
    run("filter --minimal --clues ..21", &format!("{plain}$P\n")).gives(0, "$P\n");
    run("solve --unique", &seeded).gives(0, &full);
}

#[test]
fn neighbors_differ_by_the_clues_asked_for() {
    let source = MINIMAL.lines().next().unwrap();
    let listed = run("neighbours --stats", source).says(" listed").out;
    let lacks = |one: &str, other: &str| {
        one.chars().zip(other.chars()).filter(|&(a, b)| b != '.' && a != b).count()
    };
    assert!(listed.lines().count() > 5);
    assert!(listed.lines().all(|it| (lacks(it, source), lacks(source, it)) == (1, 1)));
    run("filter --keep unique", &listed).gives(0, &listed);
    run("neighbors --add 0 --format csv", source).gives(0, "puzzle,neighbor\n");
    run("neighbors --remove 0 --add 0", source).fails("removed or added");
    run("neighbors --remove 82", source).fails("82 cells");
}
