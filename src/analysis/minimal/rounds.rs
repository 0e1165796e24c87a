//! Puts clues on trial. Each round takes trials from every puzzle, which fills the lanes.

use super::draft::{Draft, Pair};
use crate::engine::{Finding, Goal, Search};
use crate::error::Error;
use crate::puzzle::Grid;

/// More would be wasted on a puzzle whose first clue is spare, and fewer would make for thin rounds.
const TRIALS_PER_ROUND: usize = 8;

/// So many puzzles have trials enough for the lanes. The lists of more would need fresh memory each time.
const PUZZLES_AT_ONCE: usize = 1024;

/// Whether each puzzle has one solution and no clue to spare. `findings` are of a search to a second
/// solution, which kept the first.
pub fn are_minimal(
    puzzles: &[Grid],
    findings: &[Finding],
    search: &mut Search<'_>,
) -> Result<Vec<bool>, Error> {
    let mut answers = Vec::with_capacity(puzzles.len());
    for (puzzles, findings) in puzzles.chunks(PUZZLES_AT_ONCE).zip(findings.chunks(PUZZLES_AT_ONCE))
    {
        answers.extend(try_every_clue(puzzles, findings, search)?);
    }
    Ok(answers)
}

fn try_every_clue(
    puzzles: &[Grid],
    findings: &[Finding],
    search: &mut Search<'_>,
) -> Result<Vec<bool>, Error> {
    let (mut answers, mut undecided) = (vec![false; puzzles.len()], Vec::new());
    for ((puzzle, finding), is_minimal) in puzzles.iter().zip(findings).zip(&mut answers) {
        let draft = finding.only_solution().map(|solution| Draft::new(puzzle, solution));
        if let Some(draft) = draft.filter(|it| !it.clues().any(|clue| it.is_plainly_spare(clue))) {
            *is_minimal = true;
            undecided.push((draft.clues(), draft, is_minimal, 0..0));
        }
    }
    let mut trials = Vec::new();
    while !undecided.is_empty() {
        trials.clear();
        for (untried, draft, _, own) in &mut undecided {
            let doubtful = untried.filter(|&clue| !draft.is_plainly_needed(clue));
            own.start = trials.len();
            doubtful.take(TRIALS_PER_ROUND).for_each(|clue| draft.add_trials(clue, &mut trials));
            own.end = trials.len();
        }
        let findings = search.run_marks(&trials, Goal::count(1), None)?;
        undecided.retain_mut(|(_, _, is_minimal, own)| {
            **is_minimal = findings[own.clone()].iter().all(|it| it.solutions == 1);
            **is_minimal && own.len() == TRIALS_PER_ROUND
        });
    }
    Ok(answers)
}

/// Each draft less every pair of clues that it can spare, tried in the order given. One draft's trials
/// depend on each other, so a round takes just one pair from each.
pub fn trimmed(
    drafts: impl IntoIterator<Item = (Draft, impl Iterator<Item = Pair>)>,
    search: &mut Search<'_>,
) -> Result<Vec<Grid>, Error> {
    let (mut drafts, mut trials) = (Vec::from_iter(drafts), Vec::new());
    let mut active = Vec::from_iter(drafts.iter_mut().map(|draft| (draft, [0; 2], 0..0)));
    while !active.is_empty() {
        trials.clear();
        active.retain_mut(|((draft, untried), on_trial, own)| {
            let Some(pair) = next_doubtful(draft, untried) else { return false };
            (*on_trial, own.start) = (pair, trials.len());
            draft.add_trials(pair, &mut trials);
            own.end = trials.len();
            true
        });
        let findings = search.run_marks(&trials, Goal::count(1), None)?;
        for ((draft, _), on_trial, own) in &mut active {
            if findings[own.clone()].iter().all(|it| it.solutions == 0) {
                draft.remove(*on_trial);
            }
        }
    }
    Ok(drafts.iter().map(|(draft, _)| draft.puzzle()).collect())
}

/// Settles pairs until it meets one that only a search can.
fn next_doubtful(draft: &mut Draft, untried: &mut impl Iterator<Item = Pair>) -> Option<Pair> {
    untried.find(|&pair| {
        if draft.has(pair) && draft.is_plainly_spare(pair) {
            draft.remove(pair);
        }
        draft.has(pair) && !draft.is_plainly_needed(pair)
    })
}
