//! The holders that need the feature `formats`, whole and damaged.

use std::io::Cursor;

use proptest::prelude::*;

use crate::read::check_reader;
use crate::testing::{MINIMAL, cases, grids};
use crate::{Error, Format, Input, Job, Puzzles};

fn xml() -> Vec<u8> {
    let games =
        MINIMAL.lines().take(5).map(|puzzle| format!("<game id='&lt;' data=\"{puzzle}\"/>\n"));
    format!(
        "<?xml version='1.0'?><opensudoku><!-- <game/> -->{}</opensudoku>",
        games.collect::<String>()
    )
    .into()
}

fn converted(format: Format, fields: &str) -> Vec<u8> {
    let (input, mut bytes) = (Input::reader("xml", Cursor::new(xml())), Vec::new());
    Job::convert(fields.parse().unwrap()).format(format).run([input], &mut bytes).unwrap();
    bytes
}

/// Each holder as its layout sees it.
fn streams() -> [Vec<u8>; 3] {
    let (mut file, mut packed) = (tempfile::tempfile().unwrap(), Vec::new());
    std::io::Write::write_all(&mut file, &converted(Format::Parquet, "id,puzzle,clues")).unwrap();
    super::parquet::decode(file, &mut packed).unwrap();
    [xml(), converted(Format::Npy, "puzzle"), packed]
}

#[test]
fn a_holder_that_is_cut_short_is_never_taken_for_whole() {
    let read = |bytes: &[u8]| {
        Vec::from_iter(Puzzles::new(Input::reader("it", Cursor::new(bytes.to_vec()))))
    };
    for whole in [xml(), converted(Format::Npy, "puzzle"), converted(Format::Parquet, "puzzle")] {
        assert_eq!(Vec::from_iter(read(&whole).into_iter().flatten()), grids(MINIMAL)[..5]);
        for length in (12..whole.len()).step_by(7) {
            let last = read(&whole[..length]).pop();
            assert!(
                matches!(last, Some(Err(Error::Input(_) | Error::Read { .. }))),
                "{length}: {last:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn all_ways_of_reading_a_damaged_holder_agree(holder in 0..3usize, damage: Vec<(usize, u8)>, lost in 0..100usize, step in 1..200usize) {
        static STREAMS: std::sync::LazyLock<[Vec<u8>; 3]> = std::sync::LazyLock::new(streams);
        let mut bytes = STREAMS[holder].clone();
        let length = bytes.len();
        damage.into_iter().take(lost % 3).for_each(|(at, byte)| bytes[at % length] = byte);
        check_reader(&bytes[..length - lost * (lost % 2)], step);
    }
}
