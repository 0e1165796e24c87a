//! How many answers of each kind a job gave. Resume journals store these under their names.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::score::Score;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub puzzles: u64,
    pub unsolvable: u64,
    /// Those of the unsolvable whose givens clash.
    pub clashing: u64,
    pub multiple: u64,
    pub invalid: u64,
    /// Answers that `verify` rejected.
    pub wrong: u64,
    /// Lists that were cut at their limit.
    #[serde(default)]
    pub cut: u64,
    pub guesses: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(flatten)]
    pub totals: Totals,
    /// By the value of the field that answers are grouped by, or else all under an empty one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub scores: BTreeMap<String, Score>,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, Self { totals: other, scores }: Self) {
        let totals = &mut self.totals;
        totals.puzzles += other.puzzles;
        totals.unsolvable += other.unsolvable;
        totals.clashing += other.clashing;
        totals.multiple += other.multiple;
        totals.invalid += other.invalid;
        totals.wrong += other.wrong;
        totals.cut += other.cut;
        totals.guesses += other.guesses;
        scores
            .into_iter()
            .for_each(|(group, score)| *self.scores.entry(group).or_default() += score);
    }
}
