//! Writes a record again with an equivalent puzzle, and everything else as it was.

use crate::puzzle::{Grid, Transform, verify};
use crate::read::grid_value::{self, Places};
use crate::read::{Layout, Value};

/// A record's grids and where they are, in order.
#[derive(Default)]
pub struct Template<'a> {
    grids: Vec<(Places, Grid)>,
    fields: Vec<Value<'a>>,
}

impl<'a> Template<'a> {
    /// Finds the puzzle and its solution. One in any other column would be left wrong, so it goes along.
    pub fn fit(&mut self, layout: &dyn Layout, record: &'a [u8], puzzle: &Grid) {
        let choice = layout.outline().choice;
        self.grids.clear();
        self.grids.extend(layout.places(record, choice.main).map(|places| (places, *puzzle)));
        self.fields.clear();
        layout.fields(record, &mut self.fields);
        for (column, field) in
            self.fields.iter().enumerate().filter(|&(column, _)| column != choice.main)
        {
            if let Value::Text(text) | Value::Json(text) = field
                && text.len() >= 81
                && let Ok(grid) = grid_value::answer(text, false)
                && (choice.second == Some(column) || verify(puzzle, &grid).is_ok())
            {
                self.grids.extend(layout.places(record, column).map(|places| (places, grid)));
            }
        }
        self.grids.sort_unstable_by_key(|(places, _)| places.start());
    }

    pub fn write(&self, record: &[u8], transform: &Transform, out: &mut Vec<u8>) {
        let write = |copied, (places, grid): &(Places, Grid)| {
            places.write(record, copied, &transform.apply(grid), out)
        };
        let copied = self.grids.iter().fold(0, write);
        out.extend_from_slice(&record[copied..]);
    }
}
