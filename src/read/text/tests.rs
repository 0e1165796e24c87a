use proptest::prelude::*;

use super::sniff::{HEAD, sniff};
use crate::read::grid_value::parse_cells;
use crate::read::{Content, Layout, Record, Records, Wanted, check_reader};
use crate::testing::{MINIMAL, cases};

fn puzzle(number: usize) -> &'static str {
    MINIMAL.lines().nth(number).unwrap()
}

fn rows(number: usize) -> Vec<&'static str> {
    (0..9).map(|row| &puzzle(number)[9 * row..][..9]).collect()
}

/// `{0}`, `{1}` and `{2}` are puzzles, `{g0}` and so on the same as grids, `{s}` is a full grid, and
/// `{short}` a puzzle that lacks a cell.
fn fill(template: &str) -> String {
    let text = template.replace("{short}", &puzzle(3)[1..]).replace("{s}", &"123456789".repeat(9));
    (0..3).fold(text, |text, n| {
        text.replace(&format!("{{{n}}}"), puzzle(n))
            .replace(&format!("{{g{n}}}"), &rows(n).join("\n"))
    })
}

/// A character for each record: its puzzle's number, `!` if invalid, or `h` for a header.
fn read_with(template: &str, column: Option<&str>) -> Result<String, String> {
    let (text, column) = (fill(template), column.map(|column| column.parse().unwrap()));
    check_reader(text.as_bytes(), 7 + text.len() / 500);
    let layout =
        sniff(text.as_bytes(), true, &Wanted { main: column, ..Wanted::default() })?.unwrap();
    let mut batch = Records::default();
    layout.read(text.as_bytes(), 0, usize::MAX, &mut batch);
    let mut puzzles =
        batch.puzzles.iter().map(|grid| (0..3).find(|&number| puzzle(number) == grid.to_string()));
    let describe = |record: &Record| match record.content {
        Content::Puzzle { .. } => {
            puzzles.next().unwrap().map_or("?".into(), |number| number.to_string())
        }
        Content::Invalid(_) => "!".into(),
        Content::Header { .. } => "h".into(),
    };
    Ok(batch.records.iter().map(describe).collect())
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        assert_eq!(read_with(template, None).as_deref(), Ok(*expected), "{template:?}");
    }
}

#[test]
fn lines_that_are_not_puzzles_are_passed_over() {
    assert_reads(&[
        ("", ""),
        ("# only a comment\n\n", ""),
        ("0\n", ""),
        ("puzzle,solution\n", "h"),
        ("My puzzle list\n3\n{0}\n\n# note\n{1}\r\n  {2}  \r", "012"),
        ("100000000\n{0}", "0"),
        ("{0}\n END \n{1}\n", "0"),
        ("Title,,\n,,\nid,Quiz,x\n1,{0},a\n,,\nid,Quiz,x\n2,{1},b\nend,,\n", "h0h1"),
    ]);
}

/// `check_reader` holds the quick way to that column against the general one.
#[test]
fn the_column_beside_the_puzzle_is_read_alike_however_it_is_bounded() {
    let rests = [
        "{s}", "{s}9", "{s}\r", "{s},1", "{s};1", "{s} ", " {s}", "{short}", "{short}x",
        "{short},", "\"{s}\"", ",{s}", "",
    ];
    for separator in [",", ";", "\t", " "] {
        for (first, rest) in
            ["{0}", "{0},{s}"].map(|first| rests.map(|rest| (first, rest))).concat()
        {
            let read = read_with(&format!("{first}\n{{1}}{separator}{rest}\n"), None).unwrap();
            assert!(
                read == "01" || read == "0!" && separator != ",",
                "{first} {separator:?} {rest}: {read}"
            );
        }
    }
}

#[test]
fn the_puzzles_column_is_found() {
    assert_reads(&[
        ("{s},{0}\n{s},{1}\n", "01"),
        ("{0},{1}\n", "0"),
        ("{s},1\n{0},2\n", "?0"),
        ("#,other,puzzle\n1,{0},{1}\n", "h1"),
        ("id,puzzle\n#N/A,{0}\n#2,{2}\n3,{1}\n", "h021"),
        ("\"solution\" \"puzzle\"\n\"1\" \"{s}\" \"{0}\"\n\"2\" \"{s}\" \"{1}\"\n", "h01"),
        ("puzzle,solution\n1,{0},{s}\n", "h0"),
        ("id,puzzle\n1,{0},{s}\n", "h0"),
        ("Puzzle\nid,board\n1,{0}\n", "h0"),
        ("other;PUZZLE\n{0};{1}\n", "h1"),
        ("\"a, \"\"b\"\"\",\"{0}\"\nc,{1}\n", "01"),
        ("7 ,  {0} , 1.5\n8,{1}\n", "01"),
        ("id\t\t{0}\tsome, words\n2\t\t{1}\n", "01"),
        ("Sudoku puzzle list\n{0}  11.9 9.1\n{1}\t2.0\n", "01"),
        ("{0}:1:{s}\n{1}:0\n", "01"),
        ("7,{0} hard\n8,{1} easy\n", "01"),
        ("{0}\n{1},rated\n{2} # remark\n", "012"),
    ]);
    assert_eq!(read_with("a,b\n{0},{1}\n", Some("B")).unwrap(), "h1");
    assert_eq!(read_with("{0},{1}\n", Some("2")).unwrap(), "1");
    assert!(
        read_with("a,b\n{0},{1}\n", Some("c"))
            .unwrap_err()
            .contains("no header names a column \"c\"")
    );
    assert!(read_with("{0},{1}\n", Some("3")).unwrap_err().contains("no column 3"));
}

#[test]
fn damaged_lines_are_invalid_in_their_place() {
    assert_reads(&[
        ("{0}\n{short}\n{1}5\nwords\n{2}\n", "0!!!2"),
        ("{short}\n{1}\n", "!1"),
        ("{short},{s}\n{1},{s}\n", "!1"),
        ("puzzle,solution\n,{s}\n12,34\n{1},{s}\n", "h!!1"),
        (",{s}\n{1},{s}\n", "!1"),
        ("puzzle\n123,\n{1}\n", "h!1"),
        ("4.30021E+78,8.64371E+80\n{1},{s}\n", "!1"),
        ("{0}{2}\n{1}\n", "!1"),
        (&format!("{}\n{{1}}\n", puzzle(0).replace('.', "?")), "!1"),
        (&format!("{} 1.2\n{{1}} 3.4\n", &puzzle(0)[..78]), "!1"),
        ("1,{0}\n{1}\n2,{2} x\n", "0!!"),
    ]);
}

#[test]
fn a_line_that_is_plausibly_a_record_gets_an_answer() {
    let first = |line: &str| format!("{line}\n{{1}}\n");
    let spread = |cells: &str| cells.chars().map(String::from).collect::<Vec<_>>().join(" ");
    assert_reads(&[
        ("id,puzzle\n#1,{0}\n#2,{1}\n", "h01"),
        ("id,puzzle\n#1,\n# a remark, no more\n#2,{short}\n#3,{1}\n", "h!!1"),
        ("#1,{0}\n#2,{1}\n", "01"),
        ("# was: {0}\n#1: {2}\n#{2}\n{1}\n", "1"),
        ("puzzle\n{0}\n\"\"\n{1}\n", "h0!1"),
        ("puzzle\n\"\"\n{1}\n", "h!1"),
        (&first("\"\""), "!1"),
        (&first(&puzzle(0)[..12]), "!1"),
        (&first(&puzzle(0)[..40]), "!1"),
        (&first(&puzzle(0)[..60].replace('.', "0")), "!1"),
        (&first(&puzzle(0).replace('.', " ")), "!1"),
        (&format!("1,{}\n2,{{1}}\n", &puzzle(0)[..40]), "!1"),
        (&format!("{}\n{}\n", spread(&puzzle(0)[..40]), spread(puzzle(1))), "!1"),
        (&first("2026-01-15 10:00:00, v1.2.3\n..........\n20260115"), "1"),
    ]);
}

#[test]
fn grids_end_at_captions_and_at_empty_lines_off_a_band() {
    let part = |count: usize| rows(2)[..count].join("\n");
    let banded = rows(1).chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n\n");
    let damaged = |row: usize, text: &str| {
        let mut rows = rows(2);
        rows[row] = text;
        rows.join("\n")
    };
    assert_reads(&[
        ("2026-01-15\n{g0}\nNo. 1000\n{g1}\nPuzzle 100002\n{g2}\n", "012"),
        (&format!("{}\n{{g0}}\n", damaged(0, "4300209")), "!0"),
        (&format!("{}\n{{g0}}\n", fill("{g1}").replace('.', "?")), "!0"),
        ("2\n{g0}\n{g1}", "01"),
        ("10000\nGrid 01\n{g0}\n=====\nGrid 02\n{g1}\n", "01"),
        (&format!("{{g0}}\n\n{banded}\n"), "01"),
        (&format!("{{g0}}\n{}\n\n{{g1}}\n", part(4)), "0!1"),
        (&format!("{{g0}}\n{}\nGrid 3\n{{g1}}\n{}", part(3), part(8)), "0!1!"),
        (&format!("{}\n{{g0}}\n", damaged(0, "12345678")), "!0"),
        (&format!("{{g0}}\n{}\n{{g1}}\n", damaged(4, "1234?6789")), "0!1"),
        (&format!("{{g0}}\n{}\n{{g1}}\n", damaged(8, "12")), "0!1"),
        ("{g0}\n{2}\n17\n{g1}\n", "0!!1"),
    ]);
}

#[test]
fn a_field_may_hold_any_grid_value_and_span_lines() {
    let list = format!("{:?}", puzzle(1).parse::<crate::Grid>().unwrap().digits());
    assert_reads(&[
        ("question,answer\n\"{g0}\",x\n\"{g1}\",\"a\n\n# b\nend\n\"\n{2},y\n", "h012"),
        ("puzzle\n\"{g0}\"\n\"{g1}\"\n", "h01"),
        ("\"{g0}\"\n\"{g1}\"\n", "01"),
        ("id,puzzle,note\n1,{0},\"5 inch\n2,{1},a \"b\" c\n3,{2},\"\n", "h012"),
        (&format!("id,puzzle\n1,\"{list}\"\n2,{{2}}\n"), "h12"),
        (&format!("7;{}\n", rows(0).join(" ")), "0"),
        ("{0}|{s}|a b\n{1}|{s}|c\n", "01"),
        ("{0}\t, x\n{1} ,\ty\n", "01"),
        ("grid,board\n{s},{0}\n", "h0"),
        (&format!("{}\n{}\n{{1}}\n", "-".repeat(81), puzzle(0).replace('.', "-")), "01"),
        (&format!(":0000:x:{}:::\n:0100-1:5:{{1}}::\n", puzzle(0).replace('5', "+5")), "01"),
    ]);
}

#[test]
fn rows_may_have_labels_dashes_and_numbers_as_programs_print_them() {
    let table = |number,
                 separator: &str,
                 label: &dyn Fn(usize) -> String,
                 cell: &dyn Fn(char) -> String| {
        let row = |(index, row): (usize, &str)| {
            label(index) + &Vec::from_iter(row.chars().map(cell)).join(separator) + "\n"
        };
        rows(number).into_iter().enumerate().map(row).collect::<String>()
    };
    let (none, numbered) = (&|_| String::new(), &|row| format!("{row},"));
    let blank = |blank: &'static str| {
        move |cell: char| if cell == '.' { blank.into() } else { cell.to_string() }
    };
    let float = &|cell: char| if cell == '.' { String::new() } else { format!("{cell}.0") };
    let labelled = |number| format!(",0,1,2,3,4,5,6,7,8\n{}", table(number, ",", numbered, float));
    let cells = (0..81).map(|cell| format!(",{cell}")).collect::<String>();
    assert_reads(&[
        (&(labelled(0) + &labelled(1)), "h0h1"),
        (&format!("0,1,2,3,4,5,6,7,8\n{}", table(0, ",", none, &blank("0"))), "h0"),
        (&format!("0,1,2,3,4,5,6,7,8\n{}", "0,0,0,0,0,0,0,0,0\n".repeat(8)), "?"),
        (
            &format!(
                "   0  1  2  3  4  5  6  7  8\n{}",
                table(1, "  ", &|row| format!("{row}  "), &blank("0"))
            ),
            "h1",
        ),
        (
            &format!("{cells}\n0,{}\n", table(2, ",", none, &blank("0")).trim().replace('\n', ",")),
            "h2",
        ),
        (
            &table(0, " ", none, &|cell| {
                format!("{}.000e+00", if cell == '.' { '0' } else { cell })
            }),
            "0",
        ),
        (&(table(0, ", ", none, &blank("-1")) + &table(1, " ", none, &blank("NA"))), "01"),
        (
            &format!("---------\n{}\n{}", rows(0)[1..].join("\n"), fill("{g1}")).replace('.', "-"),
            "?1",
        ),
        ("---------\n{g0}\n---------\n{g1}\n", "01"),
    ]);
}

#[test]
fn nine_empty_fields_are_a_row() {
    for separator in [",", ";", "\t"] {
        let text = format!("{}\n", separator.repeat(8)).repeat(9);
        assert_eq!(read_with(&text, None).unwrap(), "?");
    }
}

#[test]
fn empty_rows_above_a_grid_are_no_part_of_it() {
    let sheet = |rows: &[&str], blank| {
        let row = |row: &&str| Vec::from_iter(row.chars().map(String::from)).join(",") + "\n";
        rows.iter().map(row).collect::<String>().replace('.', blank)
    };
    for above in [",,,,,,,,\n", "Title,,,,,,,,\n,,,,,,,,\n,,,,,,,,\n"] {
        assert_reads(&[
            (&format!("{above}{}", sheet(&rows(0), "0")), "0"),
            (&format!("{above}{}{}", sheet(&rows(0), ""), sheet(&rows(1), "")), "01"),
            (&format!("{above}0,1,2,3,4,5,6,7,8\n{}", sheet(&rows(0), "0")), "h0"),
            (&format!("{above},,,,,,,,\n{}", sheet(&rows(0)[1..], "")), "?"),
        ]);
    }
    assert_reads(&[(&format!(",,,,,,,,\n{}", sheet(&rows(0)[1..], "")), "?")]);
}

#[test]
fn text_with_no_puzzle_is_refused_with_its_likely_cause() {
    let long = "1".repeat(HEAD + 5);
    for (text, cause) in [
        ("quizzes\n1.02003E+80\n", "line 2: a spreadsheet"),
        ("version https://git-lfs.example/spec\n", "Git LFS"),
        (&"A.".repeat(128), "16x16"),
        (&format!("{}\n", "12 _ ".repeat(8)).repeat(16), "16x16"),
        (&"213456789".repeat(81), "a pencil mark is out of its place"),
        ("grid,filled\n3102200002100320,3142243142131324\n", "4x4"),
        ("1 . . 4\n. . 1 .\n. 1 . .\n4 . . 1\n", "4x4"),
        (&"12.4.6".repeat(6), "6x6"),
        (&"1 2 . 4 . 6\n".repeat(6), "6x6"),
        ("\u{1}\0\u{2}", "binary"),
        ("# one\n{short}\n", "line 2: 80 cells, not 81"),
        (&rows(0)[..7].join("\n"), "a grid of 7 rows"),
        (&long, "line 1 is too long"),
        ("id,puzzle\n#1,\n#2,\n", "a puzzle is a line of 81 cells"),
        ("hello\n", "a puzzle is a line of 81 cells"),
    ] {
        let message = read_with(text, None).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_vector_conversion_checks_every_byte() {
    for (at, byte) in (0..81).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut text = puzzle(0).as_bytes().to_vec();
        text[at] = byte;
        let expected = match byte {
            b'1'..=b'9' => Ok(byte - b'0'),
            _ if b".0_*xX-".contains(&byte) => Ok(0),
            _ => Err(at as u32),
        };
        assert_eq!(parse_cells(&text).map(|grid| grid.0[at]).map_err(|fault| fault.at), expected);
    }
}

fn pieces() -> impl Strategy<Value = Vec<u8>> {
    let words = [
        "{0}",
        "{1}\n",
        "{2}\r\n",
        "{s}",
        "{short}",
        "{g0}\n",
        "{g1}",
        "123...789\n",
        "1,,3,,5,,7,,9\n",
        "\n",
        "\r",
        "\r\n",
        ",",
        ";",
        ":",
        "\t",
        " ",
        "\"",
        "#",
        "puzzle",
        "solution",
        "end",
        "---",
        "|",
        "┃",
        "Grid 1",
        "é",
        "\u{feff}",
        "7",
        "-",
        "1--4--7--\n",
        ",0,1,2,3,4,5,6,7,8\n",
        "0,1,2,3,4,5,6,7,8\n",
        "\"{g0}\"",
        ":0000:x:",
        "1.0 ",
    ];
    let piece = prop_oneof![
        12 => proptest::sample::select(words.to_vec()).prop_map(|word| fill(word).into_bytes()),
        1 => proptest::collection::vec(any::<u8>(), 1..4),
    ];
    proptest::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// Enough grids of one layout for a stencil, with a few of `pieces` put in or bytes taken out.
fn long_runs_of_grids() -> impl Strategy<Value = Vec<u8>> {
    let layouts = [
        ("", "", "", ""),
        ("", "", "", "\n"),
        ("", "Grid 1\n", "", ""),
        ("", "\n\n", "", "\r\n"),
        ("", "# next\n", " ", "\n"),
        ("0,1,2,3,4,5,6,7,8\n", "", ",", ""),
    ];
    let damage = (any::<proptest::sample::Index>(), 0..40usize, pieces(), 0..12usize);
    let damages = proptest::collection::vec(damage, 0..3);
    (proptest::sample::select(layouts.to_vec()), damages).prop_map(|(layout, damages)| {
        let (header, before, between, after) = layout;
        let grid = |number: usize| {
            let row =
                |row: &str| Vec::from_iter(row.chars().map(String::from)).join(between) + "\n";
            let header = if number.is_multiple_of(50) { header } else { "" };
            [header, before, &String::from_iter(rows(number % 3).into_iter().map(row)), after]
                .concat()
        };
        let mut text = String::from_iter((0..120).map(grid)).into_bytes();
        for (at, removed, added, most) in damages {
            let at = at.index(text.len() - removed);
            text.splice(at..at + removed, added.into_iter().take(most));
        }
        text
    })
}

/// Rows whose puzzle is between two other fields, with quotes used well and badly.
fn quoted_tables() -> impl Strategy<Value = Vec<u8>> {
    let puzzles = ["\"{0}\"", "\"{1}\"", "{2}", "\"{0}", "{1}\"", "\"{2}\"x", "\"{short}\""];
    let others = [
        "7",
        "",
        "\"\"",
        "\"a\"",
        "\"a,b\"",
        "\"#\"",
        "\"{s}\"",
        "\"{1}\"",
        "\"a\"\",b\"",
        "\"a\nb\"",
        "\"a\rb\"",
        " \"a,b\"",
        "\"a,b\" ",
        "a\"b",
        "a\",\"b",
        "\"",
        "\"a;b\";c",
    ];
    let one_of = |words: &[&'static str]| proptest::sample::select(words.to_vec());
    let row = (one_of(&others), one_of(&puzzles), one_of(&others), one_of(&["\n", "\r\n", "\r"]));
    let rows = proptest::collection::vec(row, 1..12);
    (rows, one_of(&[",", ";", "\t", " ", "|"]), 0..2usize).prop_map(|(rows, separator, first)| {
        let start = [("id", "puzzle", "note", "\n"), ("1", "\"{0}\"", "\"a\"", "\n")];
        let lines = start.into_iter().chain(rows).map(|(before, puzzle, after, end)| {
            [before, puzzle, after][first..].join(",").replace(',', separator) + end
        });
        fill(&String::from_iter(lines)).into_bytes()
    })
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn grids_that_are_passed_over_are_cut_where_they_end(text in long_runs_of_grids(), step in 1500..15_000usize) {
        check_reader(&text, step);
    }
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn all_ways_of_reading_agree(text in pieces(), step in 1..200usize) {
        check_reader(&text, step);
    }

    #[test]
    fn all_ways_of_reading_quotes_agree(text in quoted_tables(), step in 1..600usize) {
        check_reader(&text, step);
    }

    #[test]
    fn no_bytes_cause_a_panic(start in 0..3usize, bytes in proptest::collection::vec(any::<u8>(), 0..300)) {
        check_reader(&[fill(["", "{0}\n", "{g0}\n"][start]).as_bytes(), &bytes].concat(), 11);
    }
}

#[test]
fn guesses_at_the_end_of_a_grid_are_right_in_a_tidy_file() {
    let tidy = [fill("{g0}\n"), fill("{g1}\r\n\r\n"), fill("{g0} \n\n{g1}\n\n{g2}  \n\n")];
    for text in tidy.map(|grids| grids.repeat(200).into_bytes()) {
        let layout = sniff(&text, true, &Wanted::default()).unwrap().unwrap();
        for wanted in 5000..5300 {
            let (length, mut batch) = (layout.guess_cut(&text, 0, wanted), Records::default());
            layout.read_guessed(&text[..length.unwrap()], 0, usize::MAX, &mut batch);
            assert!(batch.stop.is_none() && batch.puzzles.len() > 50, "{wanted}");
        }
    }
}
