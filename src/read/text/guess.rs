//! Guesses where a record of several lines ends, since to be sure one must read all the text before it.

use super::shape::{Arrangement, Shape};
use super::stencil::is_cell;
use crate::read::grid_value::{Assembler, RowStyle};
use crate::read::lines::{Line, MAX_LINE, cut_lines, lines};

/// How much text is read for a guess, at each end of the chunk: a few grids.
const REACH: usize = 2048;

/// As [`Layout::guess_cut`](crate::read::Layout::guess_cut).
pub fn guess_cut(
    arrangement: &Arrangement,
    text: &[u8],
    offset: u64,
    wanted: usize,
) -> Option<usize> {
    let near_the_end = text.get(wanted..wanted + REACH).filter(|_| offset >= arrangement.body)?;
    let Shape::Grids(style) = arrangement.shape else {
        // Few quoted fields hold a line end.
        return cut_lines(text, true, wanted, MAX_LINE).filter(|_| arrangement.has_quotes);
    };
    let end = by_length(text, style, wanted)
        .or_else(|| Some(wanted + after_empty_line(near_the_end, style)?))?;
    // A CR may have its LF just beyond what was read.
    (Line::at(text, end - 1).next == end).then_some(end)
}

/// Supposes that all grids are as long as the first or the second, if the last then looks like it.
fn by_length(text: &[u8], style: RowStyle, wanted: usize) -> Option<usize> {
    let mut start = 0;
    grid_ends(&text[..wanted.min(REACH)], style).take(2).find_map(|next| {
        let grid = &text[std::mem::replace(&mut start, next)..next];
        let end = wanted - (wanted - next) % grid.len();
        let mut bytes = grid.iter().zip(&text[end - grid.len()..]);
        bytes.all(|(&a, &b)| a == b || is_cell(a) && is_cell(b)).then_some(end)
    })
}

/// Supposes that empty lines lie only between grids.
fn after_empty_line(text: &[u8], style: RowStyle) -> Option<usize> {
    let start = lines(text).skip(1).find(Line::is_empty)?.next;
    Some(start + grid_ends(&text[start..], style).next()?)
}

fn grid_ends(text: &[u8], style: RowStyle) -> impl Iterator<Item = usize> {
    let mut assembler = Assembler::default();
    lines(text).filter_map(move |line| {
        let mut ends_a_grid = false;
        assembler.feed(line, 0, style, |grid| ends_a_grid = grid.grid.is_ok());
        ends_a_grid.then_some(line.next)
    })
}
