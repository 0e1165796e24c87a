//! Turns a lister's grids into rows, a stint at a time.
//!
//! The cursor counts rows and headers, from a batch's first record. The lister goes from stint to stint
//! as a bookmark. A resumed run has none, so it makes the batch's lists again and drops what is written.

use std::time::{Duration, Instant};

use super::stint::{Cursor, Ending, Stint};
use crate::analysis::{Lister, Next};
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Content};
use crate::write::{Answers, Stretch, Values};

/// Rows that come seldom should not wait until they fill a budget.
const LONGEST_STINT: Duration = Duration::from_millis(100);

/// How a puzzle's list has ended.
#[derive(Clone, Copy, Default)]
pub struct Ended {
    pub grids: u64,
    pub is_cut: bool,
}

/// How far the lists of one batch have got.
struct Listing<L> {
    lister: L,
    /// The record whose turn it is.
    record: usize,
    /// How many grids it has had.
    grids: u64,
    passed: u64,
    ended: Vec<Ended>,
}

impl<L: Lister> Listing<L> {
    /// The next of the current record's rows.
    fn next(
        &mut self,
        batch: &Batch<'_>,
        if_empty: Option<&'static str>,
        search: &mut Search<'_>,
    ) -> Result<Stretch, Error> {
        let record = batch.records.records[self.record];
        let puzzle = matches!(record.content, Content::Puzzle { .. }).then_some(self.ended.len());
        let word = match record.content {
            Content::Header { repeat } => (!repeat).then_some("header"),
            Content::Invalid(_) => Some("invalid"),
            Content::Puzzle { .. } => match self.lister.next(search)? {
                Next::Grids(grids) => {
                    self.grids += grids.len() as u64;
                    return Ok(Stretch { record, puzzle, grids: Ok(grids) });
                }
                Next::End { is_cut } => {
                    let grids = std::mem::take(&mut self.grids);
                    self.ended.push(Ended { grids, is_cut });
                    if_empty.filter(|_| grids == 0)
                }
            },
        };
        self.record += 1;
        Ok(Stretch { record, puzzle, grids: word.map_or(Ok(Vec::new()), Err) })
    }
}

/// One stint's rows. The last also tells how each puzzle's list ended. `if_empty` is the word that stands
/// for an empty list, if one does.
pub fn list<L: Lister>(
    batch: &Batch<'_>,
    start: impl FnOnce() -> L,
    if_empty: Option<&'static str>,
    search: &mut Search<'_>,
    stint: &mut Stint<'_>,
) -> Result<(Answers<'static>, Option<Vec<Ended>>), Error> {
    let mut listing =
        stint.bookmark.take().and_then(|it| it.downcast().ok()).unwrap_or_else(|| {
            Box::new(Listing { lister: start(), record: 0, grids: 0, passed: 0, ended: Vec::new() })
        });
    let (Cursor(written), began) = (stint.from, Instant::now());
    let (mut stretches, mut bytes) = (Vec::new(), 0);
    while listing.record < batch.records.records.len() {
        if bytes >= Stint::BUDGET || began.elapsed() > LONGEST_STINT {
            stint.pause_at(Cursor(written.max(listing.passed)), Some(listing));
            return Ok((Answers::column(Values::Lists(stretches)), None));
        }
        let mut stretch = listing.next(batch, if_empty, search)?;
        let rows = stretch.grids.as_ref().map_or(1, Vec::len);
        let dropped = written.saturating_sub(listing.passed).min(rows as u64) as usize;
        listing.passed += rows as u64;
        if dropped < rows {
            stretch.grids.iter_mut().for_each(|grids| drop(grids.drain(..dropped)));
            bytes += (rows - dropped) * (stint.row_bytes + stretch.record.span().len());
            stretches.push(stretch);
        }
    }
    stint.ending = Ending::Finished(Cursor(written.saturating_sub(listing.passed)));
    Ok((Answers::column(Values::Lists(stretches)), Some(listing.ended)))
}
