//! A grid in a frame, for people to look at.

use crate::puzzle::Grid;

const TOP: &str = "┏━━━━━━━━━━━┳━━━━━━━━━━━┳━━━━━━━━━━━┓\n";
const WITHIN_BAND: &str = "┃           ┃           ┃           ┃\n";
const BETWEEN_BANDS: &str = "┣━━━━━━━━━━━╋━━━━━━━━━━━╋━━━━━━━━━━━┫\n";
const BOTTOM: &str = "┗━━━━━━━━━━━┻━━━━━━━━━━━┻━━━━━━━━━━━┛\n";
const BOLD_CYAN: &[u8] = b"\x1b[1;36m";
const RESET: &[u8] = b"\x1b[0m";

/// Draws `grid`, colouring the cells that are given in `highlight`.
pub fn draw(grid: &Grid, highlight: &Grid, out: &mut Vec<u8>) {
    for (cell, (&digit, &given)) in grid.0.iter().zip(&highlight.0).enumerate() {
        let above = match cell {
            0 => TOP,
            27 | 54 => BETWEEN_BANDS,
            _ if cell % 9 == 0 => WITHIN_BAND,
            _ => "",
        };
        out.extend(above.as_bytes());
        out.extend(if cell % 3 == 0 { "┃ " } else { "  " }.as_bytes());
        match given {
            0 => out.push(b'0' + digit),
            _ => out.extend(BOLD_CYAN.iter().chain(&[b'0' + digit]).chain(RESET)),
        }
        out.extend(if cell % 9 == 8 { " ┃\n" } else { " " }.as_bytes());
    }
    out.extend(BOTTOM.as_bytes());
}
