use proptest::prelude::*;

use super::*;
use crate::Solver;
use crate::puzzle::{Candidates, Grid, Transform};
use crate::testing::{MINIMAL, cases, grids};

/// `grid` with these marks before, between the cells, between the rows and after, and this blank.
fn written(
    grid: &Grid,
    [before, between, row_end, after]: [&str; 4],
    blank: &str,
    digit: &str,
) -> String {
    let cell =
        |&cell: &u8| if cell == 0 { blank.into() } else { digit.replace('d', &cell.to_string()) };
    let rows = grid.0.chunks(9).map(|row| Vec::from_iter(row.iter().map(cell)).join(between));
    format!("{before}{}{after}", Vec::from_iter(rows).join(row_end))
}

const FORMS: [([&str; 4], &str, &str); 14] = [
    (["", "", "", ""], "-", "d"),
    ([" ", "", " ", "\n"], "0", "d"),
    (["", " ", "\r\n", ""], "_", "d"),
    (["", ",", ",", ""], "", "d"),
    (["", ", ", ", ", ""], "NaN", "d.0"),
    (["", " ", "\n", "\n"], "-1", "d"),
    (["", ",", ",", ""], "-1", "d"),
    (["| ", " | ", " |\n| ", " |"], ".", "d"),
    (["[", ",", ",", "]"], "null", "d"),
    (["[[", ", ", "], [", "]]"], "None", "'d'"),
    (["[[", " ", "]\n [", "]]"], "0.", "d."),
    (["[\n[", ",\n", "],\n[", "]\n]"], "\"\"", "d.0e+00"),
    (["[\"", "", "\", \"", "\"]"], ".", "d"),
    (["((", ", ", "), (", "))"], "-1", "d"),
];

#[test]
fn every_form_is_read_and_can_be_rewritten() {
    for (grid, (marks, blank, digit)) in grids(MINIMAL).iter().take(140).zip(FORMS.iter().cycle()) {
        let (text, other) =
            (written(grid, *marks, blank, digit), Transform::seeded(1, 0, 0, 0).apply(grid));
        assert_eq!(text.parse(), Ok(*grid), "{text}");
        let mut rewritten = Vec::new();
        let copied = Places::of(text.as_bytes(), 0).unwrap().write(
            text.as_bytes(),
            0,
            &other,
            &mut rewritten,
        );
        assert_eq!(
            String::from_utf8(rewritten).unwrap() + &text[copied..],
            written(&other, *marks, blank, digit)
        );
    }
}

#[test]
fn what_is_nearly_a_grid_is_refused_with_its_cause() {
    let list = |cells: &str| format!("[{cells}{}]", ", 0".repeat(80));
    for (text, cause) in [
        (list("10"), "neither a digit nor a blank"),
        (list("2.5"), "neither a digit nor a blank"),
        (list("-2"), "neither a digit nor a blank"),
        (list("true"), "neither a digit nor a blank"),
        (list("1, 2"), "82 cells"),
        (list("1").replace(']', ""), "not closed"),
        (list("1") + " 5", "'5' is neither"),
        (format!("[[{}], [{}]]", "0,".repeat(40), "0,".repeat(41)), "a row of 40 cells"),
        ("123456789\n".repeat(8), "a grid of 8 rows"),
        ("123456789\n".repeat(10), "more after the grid"),
        (format!("{} 5", "1".repeat(80)), "' ' is neither"),
        ("-".repeat(81), "'-' is neither"),
        ("123456789".repeat(81), "pencil marks"),
    ] {
        let error = text.parse::<Grid>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn pencil_marks_are_read_in_their_places() {
    let mut marks = Candidates::of(&grids(MINIMAL)[0]);
    (marks.0[0], marks.0[80]) = (0b1_0000_0101, 0);
    assert!(marks.text().starts_with(b"1.3.....9"));
    assert_eq!(read(&marks.text()), Ok(GridValue::Marks(marks.into())));
}

#[test]
fn the_last_full_grid_is_found_in_free_text() {
    let puzzle = grids(MINIMAL)[0];
    let solution = Solver::new().solve(&puzzle).unwrap();
    let other = Transform::seeded(1, 0, 0, 0).apply(&solution);
    let rows = |grid: &Grid, row_end| written(grid, ["", " ", row_end, ""], "0", "d");
    let labelled = |label: &str| {
        let lines = rows(&solution, "\n");
        Vec::from_iter(
            lines
                .lines()
                .zip(1..)
                .map(|(row, n): (_, u8)| label.replace('#', &n.to_string()) + row),
        )
        .join("\n")
    };
    let mut answers = vec![
        format!("The answer is {solution}."),
        format!("Hmm...{solution}... that took 2 tries"),
        format!("First {other}, but no: <answer>{solution}</answer> for {puzzle}"),
        format!(
            "{}\n\n{}\n\nIt was:\n{}",
            rows(&other, "\n"),
            rows(&solution, "\n"),
            rows(&puzzle, "\n")
        ),
        format!("Row 1 needs a 5.\n```\n{}\n```\nAll 9 rows hold.", rows(&solution, "\n---+---\n")),
        format!("{}\nOr:\n{}", rows(&solution, "\n\n"), &rows(&other, "\n")[..90]),
        format!(
            "\\boxed{{\\begin{{array}}{}\\end{{array}}}}",
            written(&solution, ["", " & ", " \\\\\n", ""], "", "d")
        ),
        format!("{{\"solution\": \"{}\"}}", rows(&solution, "\\n")),
        format!("| | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |\n|---|\n{}", labelled("| **#** | ")),
        labelled("Row #: "),
        labelled("#. "),
        labelled("R# "),
    ];
    answers.extend(
        FORMS[8..]
            .iter()
            .filter(|it| !it.2.contains('e'))
            .map(|(marks, ..)| format!("So:\n{}\nDone", written(&solution, *marks, "", "d"))),
    );
    for answer in answers {
        assert_eq!(Grid::extract(&answer), Some(solution), "{answer}");
    }
    for answer in [
        String::new(),
        format!("I give up on {puzzle}"),
        format!("So: {}", &rows(&solution, "\n")[..150]),
    ] {
        assert_eq!(Grid::extract(&answer), None, "{answer}");
    }
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn a_damaged_value_causes_no_panic(form in 0..FORMS.len(), at in 0..2000usize, damage: Vec<u8>) {
        let (marks, blank, digit) = FORMS[form];
        let mut text = written(&grids(&MINIMAL[..82])[0], marks, blank, digit).into_bytes();
        let at = at % text.len();
        text.splice(at..=at, damage.into_iter().take(3));
        prop_assert!(read(&text).err().is_none_or(|fault| fault.at as usize <= text.len()));
        prop_assert_eq!(Look::of(&text).is_grid, read(&text).is_ok());
        _ = (Places::of(&text, 0), answer(&text, true));
    }
}
