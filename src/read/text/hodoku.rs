//! The lines of HoDoKu's library: `:technique:digits:cells:deleted candidates:…`.

use super::fields::Separator;
use crate::puzzle::{CELLS, Candidates};
use crate::read::fault::{Cause, Fault};
use crate::read::grid_value::{GridValue, parse_cells};

pub const SEPARATOR: Separator = Separator::Byte(b':');
/// The field of the cells, counted from 0. The deleted candidates are next.
pub const PUZZLE: usize = 3;

pub fn is_line(line: &[u8]) -> bool {
    matches!(line, [b':', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b':' | b'-', ..])
}

/// Also says where the cells start, if they are 81 in a row.
pub fn read(line: &[u8]) -> (Result<GridValue, Fault>, Option<usize>) {
    let mut fields = SEPARATOR.fields(line).skip(PUZZLE);
    let Some(cells) = fields.next() else {
        return (Err(Fault::new(line.len(), Cause::NoColumn(PUZZLE as u32 + 1))), None);
    };
    let deleted = fields.next().unwrap_or(0..0);
    let read = || {
        // A plus marks a digit that was placed, and not given.
        let unmarked: Vec<u8> =
            line[cells.clone()].iter().copied().filter(|&byte| byte != b'+').collect();
        let grid = parse_cells(&unmarked).map_err(|fault| Fault::new(cells.start, fault.cause))?;
        if deleted.is_empty() {
            return Ok(GridValue::Givens(grid));
        }
        let mut marks = Box::new(Candidates::of(&grid));
        for candidate in
            line[deleted.clone()].split(|&byte| byte == b' ').filter(|it| !it.is_empty())
        {
            let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = candidate else {
                let cause = Cause::Other(&"a deleted candidate is a digit, a row and a column");
                return Err(Fault::new(deleted.start, cause));
            };
            marks.0[usize::from(9 * (row - b'1') + (column - b'1'))] &= !(1 << (digit - b'1'));
        }
        Ok(GridValue::Marks(marks))
    };
    (read(), (cells.len() == CELLS).then_some(cells.start))
}
