//! Tells the row and column labels that pandas and R put around a grid from its cells.

use super::fields::Separator;
use crate::puzzle::{Grid, clash};
use crate::read::grid_value::RowStyle;
use crate::read::lines::{Line, lines};

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    None,
    Columns,
    ColumnsAndRows,
}

fn split(line: &[u8]) -> Vec<&[u8]> {
    let separator = b",;\t".iter().find(|byte| line.contains(byte));
    separator.map_or(Separator::Spaces, |&byte| Separator::Byte(byte)).split(line)
}

/// Whether `labels` count up from 0, 1 or A, perhaps each after the same word.
fn count_up(labels: &[&[u8]]) -> bool {
    let Some((&first, word)) = labels.first().and_then(|label| label.split_last()) else {
        return false;
    };
    let is_next = |(label, step): (&&[u8], u8)| match first {
        b'0' | b'1' => {
            label.strip_prefix(word) == Some((first - b'0' + step).to_string().as_bytes())
        }
        _ => label.strip_prefix(word) == Some(&[first.saturating_add(step)]),
    };
    b"01Aa".contains(&first) && labels.iter().zip(0..).all(is_next)
}

/// Whether `header` labels the 81 cells of `row`, after a label of the row's own.
pub fn labels_a_line(header: &[u8], row: &[u8]) -> bool {
    let labels = split(header);
    matches!(labels.len(), 81 | 82)
        && split(row).len() == 82
        && count_up(&labels[labels.len() - 81..][..9])
}

/// The labels of the grid under `line`, or `None` if that takes more of the text, which is `rest`.
pub fn under(line: Line<'_>, rest: &[u8], ended: bool, is_all_there_is: bool) -> Option<Labels> {
    let labels = split(line.text);
    if !matches!(labels.len(), 9 | 10) || !count_up(&labels[labels.len() - 9..]) {
        return Some(Labels::None);
    }
    let rows: Vec<Vec<&[u8]>> = lines(rest).take(9).map(|row| split(row.text)).collect();
    let firsts: Vec<&[u8]> = rows.iter().filter(|row| row.len() == 10).map(|row| row[0]).collect();
    if firsts.len() == 9 && count_up(&firsts) {
        return Some(Labels::ColumnsAndRows);
    }
    // The labels 0 to 8 also make a good row. They are labels if whole grids are left without them.
    let style = RowStyle::default();
    let is_row = |row: &Line<'_>| style.cells(*row).is_whole();
    let count = lines(rest).take_while(is_row).filter(|row| row.text != line.text).count();
    let are_labels = if !is_row(&line) {
        return (rows.len() == 9 || is_all_there_is).then_some(Labels::None);
    } else if ended || lines(rest).any(|row| !is_row(&row)) {
        count > 0 && count.is_multiple_of(9)
    } else if is_all_there_is {
        let mut grid = Grid::EMPTY;
        let first_nine = [line].into_iter().chain(lines(rest));
        grid.0
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(first_nine)
            .for_each(|(cells, row)| *cells = style.cells(row).digits);
        clash(&grid).is_some()
    } else {
        return None;
    };
    Some(if are_labels { Labels::Columns } else { Labels::None })
}
