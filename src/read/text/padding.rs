//! Tells the empty rows that a spreadsheet leaves above a grid from a grid's own empty first rows.

use super::labels::{self, Labels};
use crate::read::grid_value::RowStyle;
use crate::read::lines::{Line, lines};

/// How many bytes of `text`, which starts with a row of empty fields, are no part of a grid. `ended`
/// says that nothing follows it.
pub fn padding(text: &[u8], style: RowStyle, ended: bool) -> usize {
    let Some(first) = lines(text).find(|line| !line.is_empty()) else { return 0 };
    let rows = Vec::from_iter(lines(text).filter(|&line| style.cells(line).is_whole()));
    let (above, below) = rows.split_at(rows.partition_point(|row| row.start < first.start));
    let has_labels = labels::under(first, &text[first.next..], ended, true) != Some(Labels::None);
    let is_whole_without = ended && below.len().is_multiple_of(9);
    let writes_blanks = below.iter().take(8).all(|&row| style.cells(row).empty == 0);
    match rows.len() % 9 {
        _ if has_labels || below.first().is_none_or(|row| row.start > first.start) => first.start,
        0 if ended && !is_whole_without => 0,
        _ if writes_blanks => first.start,
        // With empty rows at both ends, there is no telling which are the grid's.
        _ if !ended || rows.last().is_some_and(Line::is_empty) => 0,
        extra => above.get(..extra).and_then(<[_]>::last).map_or(0, |row| row.next),
    }
}
