//! Files as people have them. Each fixture holds the first three puzzles of `data/minimal.txt`.

use std::io::Write;

use super::*;

fn expected() -> String {
    let answers = run("solve --engine mrv", &MINIMAL[..3 * 82]).out;
    assert_eq!(answers.len(), 3 * 82);
    answers
}

fn fixtures() -> Vec<(String, String)> {
    let paths = fs::read_dir("tests/fixtures/shapes").unwrap().map(|entry| entry.unwrap().path());
    let fixtures: Vec<_> =
        paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect();
    assert!(fixtures.len() >= 12);
    fixtures
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    archive.write_all(bytes).unwrap();
    archive.finish().unwrap()
}

/// As `pzstd --long=31` writes it: after a skippable frame, and with the largest window.
fn demanding_zstd(bytes: &[u8]) -> Vec<u8> {
    let mut archive = zstd::Encoder::new(b"\x50\x2a\x4d\x18\x01\0\0\0!".to_vec(), 1).unwrap();
    archive.window_log(31).unwrap();
    archive.write_all(bytes).unwrap();
    archive.finish().unwrap()
}

type Pack = fn(&[u8]) -> Vec<u8>;

const ARCHIVES: [Pack; 4] = [
    gzip,
    demanding_zstd,
    |bytes| zstd::encode_all(bytes, 1).unwrap(),
    |bytes| liblzma::encode_all(bytes, 1).unwrap(),
];

#[test]
fn every_shape_gives_the_same_answers_however_it_is_saved() {
    let (desk, expected) = (Desk::new(), expected());
    for (name, text) in fixtures() {
        let marked = format!("\u{feff}{text}");
        let mut saved = vec![
            text.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.trim_end_matches('\n').into(),
            format!("BZ's export of 2026-01-15\n\n{text}\n\n").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ];
        saved.extend(ARCHIVES.map(|pack| pack(text.as_bytes())));
        for (way, bytes) in saved.into_iter().enumerate() {
            fs::write(desk.path("f"), bytes).unwrap();
            let ran = desk.run("solve --unique f", "");
            assert_eq!((ran.code, &ran.out, &*ran.err), (0, &expected, ""), "{name}, way {way}");
        }
    }
}

#[test]
fn shuffling_keeps_every_shape_readable() {
    for (name, text) in fixtures() {
        let shuffled = run("shuffle --seed 1 --copies 2", &text).out;
        assert_eq!(run("count", &shuffled).out, "1\n".repeat(6), "{name}:\n{shuffled}");
        assert_ne!(run("solve", &shuffled).out[..82], expected()[..82], "{name}");
    }
}

#[test]
fn joined_archives_are_read_whole_and_truncated_ones_refused() {
    let desk = Desk::new();
    for pack in ARCHIVES {
        let archive = pack(MINIMAL.as_bytes());
        fs::write(desk.path("twice"), archive.repeat(2)).unwrap();
        desk.run("count twice", "").gives(0, &"1\n".repeat(4000));
        fs::write(desk.path("cut"), &archive[..archive.len() - 3]).unwrap();
        desk.run("count cut -o out", "").fails("cannot read cut").says("truncated");
        assert!(!desk.path("out").exists());
        _ = fs::remove_file(desk.path("out.partial"));
    }
}

#[test]
fn a_column_can_be_named_or_numbered() {
    for column in ["B", "2"] {
        run(&format!("count --column {column}"), "a,b\n$P,$A\n$P\n")
            .gives(3, "2\ninvalid\n")
            .says("no column 2");
    }
    run("count --column c", "a,b\n$P,$A\n").gives(2, "").fails("no header names a column \"c\"");
}

#[test]
fn a_record_with_several_unsolved_grids_gets_one_warning() {
    for text in ["$P $A\n$P $A\n", "id,puzzle\n1,$P\n2,$P,$S,$A\n"] {
        let ran = run("count", text).gives(0, "1\n1\n").says("several unsolved grids");
        assert_eq!(ran.err.lines().count(), 1);
    }
    assert_eq!(run("count --column 1", "$P,$A\n").err + &run("count", "$P,$S,$S\n").err, "");
}

#[test]
fn text_with_no_puzzle_is_an_error_with_no_output() {
    run("solve --format append", "quizzes\n8.00000E+80\n").gives(2, "").fails("spreadsheet");
    run("solve", &"words\n".repeat(200_000)).gives(2, "").fails("no puzzle found in the first MiB");
}

#[test]
fn a_line_over_a_mebibyte_is_an_error_after_the_answers_before_it() {
    let (desk, text) =
        (Desk::new(), |length: usize| format!("$P\n$P {}\n$P\n", "c".repeat(length - 82)));
    for source in ["f", "f --no-mmap", "-"] {
        let solve = |text: String| desk.save("f", &text).run(&format!("solve {source}"), &text);
        solve(text(1 << 20)).gives(0, "$S\n$S\n$S\n");
        solve(text((1 << 20) + 1)).gives(2, "$S\n").fails(":2: the line is longer than 1 MiB");
    }
}

#[test]
fn input_that_cannot_be_sharded_is_refused() {
    let desk = Desk::new();
    desk.save("grid", &"000000000\n".repeat(9)).save("ended", "$P\nend\n$P\n$P\n");
    fs::write(desk.path("gz"), gzip(b"")).unwrap();
    for (input, cause) in [
        ("-", "plain file"),
        ("gz", "plain file"),
        ("grid", "nine rows"),
        ("grid grid", "exactly one file"),
        ("ended", "ended:2: `end`"),
    ] {
        desk.run(&format!("solve --shard 1/2 {input}"), "$P\n").fails(cause);
    }
}
