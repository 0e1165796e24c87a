//! Pieces that take their turn before they are answered: to be dealt their grids of a second input, or to
//! learn that no earlier piece has ended the records. The slow work then runs in any order.

use std::time::Instant;

use super::answered::Answered;
use super::paired::PairedGrids;
use super::piece::Piece;
use super::worker::{Halfway, Stage, Step, Worker};
use crate::engine::Search;
use crate::error::Error;
use crate::operation::Cursor;
use crate::read::Records;

/// A batch that has been read, and the piece that begins with it.
struct Ready {
    piece: Piece,
    records: Records,
    paired: Option<PairedGrids>,
}

/// Reads a chunk's worth of `piece`, and has that answered once its turn has come.
pub fn admit(piece: Piece, worker: &Worker<Answered>) -> Stage<Answered> {
    let (plan, mut rest, mut batches) = (piece.plan.clone(), Some(piece), Vec::new());
    while let Some(piece) = rest.take_if(|_| batches.len() < plan.portions.batches_in_a_chunk()) {
        let records = piece.first_batch();
        rest = piece.rest(&records, Cursor::default());
        batches.push(Ready { piece, records, paired: None });
    }
    // The rest must have its place in the order before any later piece takes its turn.
    rest.into_iter().for_each(|rest| worker.follow_with(|worker| Ok(admit(rest, worker))));
    let is_last = batches.iter().any(|batch| batch.records.stop.is_some());
    let counts = Vec::from_iter(batches.iter().map(|batch| data_in(&batch.records)));
    let step: Step<Answered> = Box::new(move |idle| {
        if let Some(mut paired) = plan.paired() {
            for (batch, count) in batches.iter_mut().zip(counts) {
                batch.paired = Some(paired.take(count, idle)?);
            }
        }
        Ok(Box::new(move |worker| answer(batches, worker)))
    });
    // Only answers are ever waited for, so to read more puzzles meanwhile would gain nothing.
    Stage::Halfway(Halfway { step, weight: None, is_last })
}

fn data_in(records: &Records) -> usize {
    records.records.iter().filter(|record| record.is_data()).count()
}

/// There is at least one batch. An operation behind a gate does not pause.
fn answer(batches: Vec<Ready>, worker: &Worker<Answered>) -> Result<Stage<Answered>, Error> {
    let (plan, mut answered) = (batches[0].piece.plan.clone(), Answered::new());
    let mut findings = plan.buffers.findings.take().unwrap_or_default();
    let (mut batches, began) = (batches.into_iter(), Instant::now());
    for Ready { piece, mut records, paired } in batches.by_ref() {
        let paired = paired.as_ref().map(PairedGrids::to_vec);
        let batch = &mut piece.batch(&mut records, paired.as_deref());
        answered.add_input(&plan, batch);
        let search = &mut Search::new(&worker.pool, &worker.cancel, &mut findings);
        let (mut answers, account, step) = piece.apply(batch, search, None, worker)?;
        if let Some(step) = step {
            answers = worker.alone(|| step(batch.records))?;
        }
        answered.add_answers(&plan, batch, &answers, account);
        plan.buffers.batches.put(records);
        if plan.portions.is_late(began.elapsed()) {
            break;
        }
    }
    batches.for_each(|batch| worker.share(move |worker| answer(vec![batch], worker)));
    plan.buffers.findings.put(findings);
    answered.seal(&plan).map(Stage::Done)
}
