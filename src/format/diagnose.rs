//! Names the likely reason why some text holds no puzzle.

use super::cells::{is_exponent, parse_cells};
use super::fault::{Cause, Fault};
use super::fields::Separator;
use super::grids::{Assembler, may_start_grids};
use super::layout::{Role, is_nearly_puzzle};
use super::lines::{count_lines, lines};

/// Names a holder whose bytes would pass for text, and lose puzzles.
pub fn unread_holder(head: &[u8]) -> Option<&'static str> {
    if head.starts_with(b"PK\x03\x04") {
        Some("it is a zip archive or a workbook; unpack it, or save it as CSV")
    } else if head.get(257..262) == Some(b"ustar") && head.contains(&0) {
        Some("it is a tar archive; unpack it")
    } else if matches!(head, [b'[', b'{' | b'"', ..]) {
        Some("it is a JSON array, which ninefold does not read")
    } else {
        None
    }
}

/// `whole` says that `text` is all of the input. `misfit` is a puzzle seen in the wrong column.
pub fn diagnose(text: &[u8], whole: bool, misfit: Option<Fault>) -> String {
    let located = |fault: Fault| {
        format!("line {}: {}", count_lines(&text[..fault.at as usize]) + 1, fault.cause)
    };
    let content = || lines(text).filter(|line| !line.is_comment());
    let has_field = |length| {
        content().any(|line| Separator::Any.fields(line.text).any(|span| span.len() == length))
    };
    let has_sixteen_fields = |line: &[u8]| {
        let fields = Separator::Any.fields(line).filter(|span| line[span.clone()] != *b"|");
        fields
            .map(|span| span.len())
            .try_fold(0, |count, length| (length <= 2).then_some(count + 1))
            == Some(16)
    };

    let cause = if text.starts_with(b"version https://git-lfs") {
        "it is a Git LFS pointer; `git lfs pull` fetches the file itself".into()
    } else if text.contains(&0) {
        "it is binary data, not text".into()
    } else if let Some(last) =
        lines(text).last().filter(|last| !whole && last.text.len() > text.len() / 2)
    {
        format!("line {} is too long; the limit is 1 MiB", count_lines(&text[..last.start]) + 1)
    } else if let Some(at) = (0..text.len()).find(|&at| is_exponent(&text[at..])) {
        located(Fault::new(at, Cause::Exponent))
    } else if let Some(fault) = misfit {
        format!("in the column that the header or --column names, {}", located(fault))
    } else if has_field(729) {
        "lines of 729 characters are pencil marks, which ninefold does not read".into()
    } else if has_field(256)
        || content().filter(|line| line.text.len() == 16 || has_sixteen_fields(line.text)).count()
            >= 16
    {
        "it looks like 16x16 Sudoku, and ninefold solves only 9x9".into()
    } else if let Some(fault) = first_near_miss(text) {
        located(fault)
    } else {
        "a puzzle is a line of 81 cells or nine rows of nine, with . or 0 for a blank".into()
    };
    format!("no puzzle found{}: {cause}", if whole { "" } else { " in the first MiB" })
}

fn first_near_miss(text: &[u8]) -> Option<Fault> {
    let in_a_line = lines(text).find_map(|line| {
        let span = Separator::Any
            .fields(line.text)
            .find(|span| is_nearly_puzzle(&line.text[span.clone()]))?;
        Some(parse_cells(&line.text[span.clone()]).err()?.after(line.start + span.start))
    });
    in_a_line.or_else(|| {
        let (mut assembler, mut first) = (Assembler::default(), None);
        for line in lines(text).skip_while(|&line| !may_start_grids(line)) {
            assembler.feed(line, 0, Role::Puzzles, |assembled| _ = first.get_or_insert(assembled));
        }
        first.or(assembler.close())?.grid.err()
    })
}
