//! Names the likely reason why some text holds no puzzle.

use super::fields::Separator;
use crate::read::fault::{Cause, Fault};
use crate::read::grid_value::{self, Assembler, Look, RowStyle, is_exponent, is_nearly_puzzle};
use crate::read::lines::{count_lines, lines};

/// `whole` says that `text` is all of the input. `misfit` is a puzzle seen in the wrong column.
pub fn diagnose(text: &[u8], whole: bool, misfit: Option<Fault>) -> String {
    let located = |fault: Fault| {
        format!("line {}: {}", count_lines(&text[..fault.at as usize]) + 1, fault.cause)
    };
    let content = || lines(text).filter(|line| !line.is_comment());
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
    } else if let Some(other_size) =
        Look::explain(other_sizes(content().take(100).map(|line| line.text).collect()))
    {
        other_size
    } else if let Some(fault) = misfit {
        format!("in the column that the header or --column names, {}", located(fault))
    } else if let Some(fault) = first_near_miss(text) {
        located(fault)
    } else {
        "a puzzle is a line of 81 cells or nine rows of nine, with . or 0 for a blank".into()
    };
    format!("no puzzle found{}: {cause}", if whole { "" } else { " in the first MiB" })
}

/// The fields, lines and blocks of lines that look like Sudoku of another size.
fn other_sizes(lines: Vec<&[u8]>) -> impl Iterator<Item = Look> + Clone {
    let rows: Vec<&[u8]> = lines
        .iter()
        .copied()
        .filter(|line| line.iter().any(u8::is_ascii_alphanumeric) || !line.contains(&b'-'))
        .collect();
    // The largest first, since a row of 16x16 may pass for a grid of 4x4.
    let blocks =
        [16, 6, 4].into_iter().flat_map(|side| rows.windows(side).map(|block| block.join(&b'\n')));
    let blocks = blocks.map(|block| Look::of(&block));
    let separators = [Separator::Any, Separator::Byte(b','), Separator::Byte(b'\n')];
    let fields =
        lines.iter().flat_map(|line| separators.map(|separator| separator.split(line)).concat());
    let looks: Vec<Look> =
        blocks.chain(fields.map(Look::of)).filter(|look| look.other_side.is_some()).collect();
    looks.into_iter()
}

fn first_near_miss(text: &[u8]) -> Option<Fault> {
    let in_a_line = lines(text).find_map(|line| {
        let span = Separator::Any
            .fields(line.text)
            .find(|span| is_nearly_puzzle(&line.text[span.clone()]))?;
        Some(grid_value::read(&line.text[span.clone()]).err()?.after(line.start + span.start))
    });
    in_a_line.or_else(|| {
        let (mut assembler, mut first) = (Assembler::default(), None);
        for line in lines(text).skip_while(|&line| !RowStyle::default().may_start_at(line)) {
            assembler
                .feed(line, 0, RowStyle::default(), |assembled| _ = first.get_or_insert(assembled));
        }
        first.or(assembler.close())?.grid.err()
    })
}
