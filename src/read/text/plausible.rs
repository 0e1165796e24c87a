//! Whether a line above the first sound puzzle is a damaged record, which must get an answer.

use super::fields::Separator;
use crate::read::grid_value::{count_cells, is_nearly_puzzle, spread_cells};

/// Whether `field` is nearly a puzzle, or one cut short, or one with spaces for blanks. Counts, dates
/// and rules are none of these.
pub fn is_scrap_of_puzzle(field: &[u8]) -> bool {
    let count = |test: fn(&u8) -> bool| field.iter().filter(|byte| test(byte)).count();
    let (givens, dashes) = (count(|byte| matches!(byte, b'1'..=b'9')), count(|&byte| byte == b'-'));
    let has_pair = |blank| field.windows(2).any(|pair| pair == [blank; 2]);
    let has_blanks = field.starts_with(b"00") || has_pair(b'.');
    let is_cut = count_cells(field) == field.len() && (field.len() >= 16 || has_blanks);
    let is_cut_with_dashes = givens + dashes == field.len() && givens >= 4 && has_pair(b'-');
    let spaces = count(|&byte| byte == b' ');
    let is_spaced = givens + spaces == field.len() && givens >= 8 && field.len() >= 16;
    is_nearly_puzzle(field) || givens > 0 && is_cut || is_cut_with_dashes || is_spaced
}

/// A separator may itself be the damage, so the whole line and each way to split it are tried.
pub fn is_plausible_record(line: &[u8]) -> bool {
    let separators = [Separator::Any].into_iter().chain(b",;\t".map(Separator::Byte));
    let mut fields = separators.flat_map(|separator| separator.fields(line));
    let is_plausible =
        |field| is_scrap_of_puzzle(field) || field != line && is_plausible_cells(field);
    line.trim_ascii() == b"\"\"" || fields.any(|span| is_plausible(&line[span]))
}

/// Whether `line` may be 81 separated cells that are garbled or cut short.
pub fn is_plausible_cells(line: &[u8]) -> bool {
    let cells = spread_cells(line);
    let has_givens = cells.digits.iter().any(|&digit| digit != 0);
    // A date and a time have as many cells, with a few other characters among them.
    let least = if cells.strays == 0 && has_givens && !line.contains(&b'-') { 20 } else { 70 };
    (least..=90).contains(&cells.written)
}
