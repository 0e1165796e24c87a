//! `rate`, the fields of difficulty, `filter --rating`, and generating to order.

use super::*;

fn ratings(puzzles: &str) -> Vec<f64> {
    run("rate", puzzles).out.lines().map(|rating| rating.parse().unwrap()).collect()
}

#[test]
fn rate_answers_in_place() {
    let nearly = format!(".{}", &SOLUTION[1..]);
    run("rate", &format!("{nearly}\n$S\n")).gives(0, "1.0\n0.0\n");
    run("rate", &format!("$A\n{nearly}\n$C\n"))
        .gives(1, "multiple\n1.0\nunsolvable\n")
        .says("clash");
    run("rate --format append", &format!("id,puzzle\n1,{nearly}\n2,short\n"))
        .gives(3, &format!("id,puzzle,rating\n1,{nearly},1.0\n2,short,invalid\n"));
    let objects = run("rate --format jsonl", &format!("{nearly}\n$A\n")).out;
    assert!(
        objects.contains(r#""status":"ok","rating":1.0}"#) && objects.ends_with("\"multiple\"}\n")
    );
    run("convert --fields rating,technique,depth,guesses", &format!("{nearly}\n$A\n"))
        .gives(0, "1.0\tfull-house single\t0\t0.0\n\t\t\t\n");
}

#[test]
fn filter_keeps_what_rate_says() {
    let all = Vec::from_iter(MINIMAL.lines().zip(ratings(MINIMAL)));
    for (range, low, high) in
        [("2.6..4.4", 2.6, 4.4), ("8..", 8.0, 12.0), ("..1.5", 0.0, 1.5), ("7.2", 7.2, 7.2)]
    {
        let kept = all.iter().filter(|(_, rating)| (low..=high).contains(rating));
        let expected = String::from_iter(kept.map(|(puzzle, _)| format!("{puzzle}\n")));
        assert!(!expected.is_empty());
        run(&format!("filter --rating {range}"), &format!("$A\n{MINIMAL}$C\n")).gives(0, &expected);
    }
    run("filter --rating 7.25", "").says("in tenths");
}

#[test]
fn orders_are_met_alike_on_any_threads() {
    for (order, clues, rating) in [
        ("--rating 2.6..4.4 --clues 26..30 --symmetry rotation", 26..=30, 2.6..=4.4),
        ("--clues 22", 22..=22, 1.0..=12.0),
        ("--clues 80 --symmetry rotation", 80..=80, 1.0..=1.0),
        ("--clues 45.. --rating 7..", 45..=80, 7.0..=12.0),
        ("--clues ..23 --level easy", 17..=23, 1.0..=2.3),
        ("--rating 1", 17..=80, 1.0..=1.0),
    ] {
        let made = run(&format!("generate -n 20 --seed 1 -j 1 {order}"), "").out;
        run(&format!("generate -n 20 --seed 1 -j 3 {order}"), "").gives(0, &made);
        assert_eq!(ratings(&made).iter().filter(|it| rating.contains(*it)).count(), 20, "{order}");
        assert!(made.lines().all(|it| clues.contains(&it.replace('.', "").len())), "{order}");
    }
    run("generate -n 5 --seed 1 --rating 8.. --stats", "").says(" tried");
}

#[test]
fn an_impossible_order_is_refused() {
    for (order, cause) in [
        ("--clues 12", "from 17 to 81 clues"),
        ("--rating 13", "the nearest is 11.9"),
        ("--rating 1.3..1.4", "the nearest is 1.2"),
        ("--rating 7 --level easy", "2.3 at most"),
        ("--rating ..3 --level hard", "7.0 at least"),
        ("--rating 1 --level minimal", "clues to spare"),
        ("--clues 50 --level minimal", "over 40 clues"),
        ("--clues 78.. --rating 1.2..", "too few blanks"),
    ] {
        let desk = Desk::new();
        desk.run(&format!("generate -n 1 --seed 1 {order} -o out"), "").fails(cause);
        assert_eq!(desk.files(), [""; 0]);
    }
}
