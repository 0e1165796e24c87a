//! Lines up several records, on the workloads that all of them ran.

use anyhow::{Result, ensure};

use super::estimate::Estimate;
use super::figures::{Figures, Threads};
use super::record::{BenchRecord, Scope};
use super::warnings::warnings;
use ninefold::printable;

/// The first record is the base of every ratio.
pub struct Comparison<'a> {
    pub sides: Vec<Figures<'a>>,
    /// What a reader should know before trusting the ratios.
    pub notes: Vec<String>,
}

pub struct Row {
    pub title: String,
    /// One for each side.
    pub speeds: Vec<Option<Estimate>>,
}

impl<'a> Comparison<'a> {
    pub fn new(records: &'a [BenchRecord]) -> Result<Self> {
        let position = |record: &BenchRecord, hash: &str| {
            record.workloads.iter().position(|workload| workload.input_hash == hash)
        };
        let hashes = records[0].workloads.iter().map(|workload| &*workload.input_hash);
        let common: Vec<&str> = hashes
            .filter(|hash| records.iter().all(|record| position(record, hash).is_some()))
            .collect();
        ensure!(
            !common.is_empty(),
            "the records have no workload in common: their input hashes all differ"
        );

        let (mut sides, mut notes) = (Vec::<Figures<'a>>::new(), Vec::new());
        for (record, number) in records.iter().zip(1..) {
            let mut side = Figures::whole(record);
            side.workloads = common.iter().filter_map(|hash| position(record, hash)).collect();
            if records.iter().filter(|other| other.label == record.label).count() > 1 {
                side.label += &format!(" ({number})");
            }
            let mut note = |text: String| notes.push(format!("{}: {text}", side.label));
            warnings(record).into_iter().for_each(&mut note);
            for workload in
                record.workloads.iter().filter(|workload| !common.contains(&&*workload.input_hash))
            {
                note(format!(
                    "{} is left out, as not every record has the same puzzles",
                    printable(&workload.name)
                ));
            }
            for workload in 0..common.len() {
                let (ours, base) =
                    (side.signature(workload), sides.first().unwrap_or(&side).signature(workload));
                if (ours.guesses, &ours.answer_checksum) != (base.guesses, &base.answer_checksum) {
                    let answers = if ours.answer_checksum == base.answer_checksum {
                        ""
                    } else {
                        ", and other answers"
                    };
                    note(format!(
                        "the work done on {} differs ({} guesses against {}{answers}), so its ratios compare versions as well as machines",
                        side.name(workload),
                        ours.guesses,
                        base.guesses,
                    ));
                }
            }
            sides.push(side);
        }
        Ok(Self { sides, notes })
    }

    pub fn workloads(&self) -> std::ops::Range<usize> {
        0..self.sides[0].workloads.len()
    }

    pub fn row(&self, title: String, speed: impl Fn(&Figures<'_>) -> Option<Estimate>) -> Row {
        Row { title, speeds: self.sides.iter().map(speed).collect() }
    }

    /// The heads above [`Row::cells`].
    pub fn heads(&self) -> Vec<String> {
        let others = self.sides[1..].iter().flat_map(|side| [side.label.clone(), "ratio".into()]);
        ["Puzzles a second".into(), self.sides[0].label.clone()].into_iter().chain(others).collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        let base = &self.sides[0];
        let mut rows = Vec::from(Threads::BOTH.map(|threads| {
            self.row(format!("Score, {}", threads.text()), |side| Some(side.score(threads)))
        }));
        for (scope, scope_text) in [(Scope::Search, "search"), (Scope::File, "file to file")] {
            for threads in Threads::BOTH {
                let title =
                    |workload| format!("{}: {scope_text}, {}", base.name(workload), threads.text());
                rows.extend(self.workloads().map(|workload| {
                    self.row(title(workload), |side| side.speed(workload, scope, threads))
                }));
            }
        }
        rows.extend(self.workloads().map(|workload| {
            self.row(format!("{}: GPU", base.name(workload)), |side| side.gpu(workload))
        }));
        let mut solvers = Vec::new();
        for (solver, _) in self.sides.iter().flat_map(Figures::solvers) {
            if !solvers.contains(&solver) {
                solvers.push(solver);
                let speed = |side: &Figures<'_>| {
                    side.solvers()
                        .into_iter()
                        .find(|(name, _)| *name == solver)
                        .map(|(_, speed)| speed)
                };
                rows.push(self.row(
                    format!("{}: {}, one thread", base.last_name(), printable(solver)),
                    speed,
                ));
            }
        }
        rows.retain(|row| row.speeds.iter().any(Option::is_some));
        rows
    }

    /// Which is faster, by how much, and how sure that is: a sentence for each record and score.
    pub fn verdicts(&self) -> Vec<String> {
        let base = &self.sides[0];
        let verdict = |side: &Figures<'_>, threads: Threads| {
            let (faster, slower) = if side.score(threads).value >= base.score(threads).value {
                (side, base)
            } else {
                (base, side)
            };
            let (ratio, threads) =
                (faster.score(threads).over(slower.score(threads)), threads.text());
            match ratio.is_even() {
                true => format!(
                    "On {threads}, {} and {} are equal within the error ({ratio}).",
                    faster.label, slower.label
                ),
                false => format!(
                    "On {threads}, {} is {ratio} as fast as {}.",
                    faster.label, slower.label
                ),
            }
        };
        self.sides[1..]
            .iter()
            .flat_map(|side| Threads::BOTH.map(|threads| verdict(side, threads)))
            .collect()
    }
}

impl Row {
    /// The texts of a table's row: each speed, and after all but the first its ratio.
    pub fn cells(&self) -> Vec<String> {
        let mut cells = vec![self.title.clone()];
        for (side, speed) in self.speeds.iter().enumerate() {
            cells.push(speed.map(|speed| speed.to_string()).unwrap_or_default());
            if side > 0 {
                let ratio = speed.zip(self.speeds[0]).map(|(speed, base)| speed.over(base));
                cells.push(
                    ratio
                        .map(|ratio| format!("{}{ratio}", if ratio.is_even() { "≈ " } else { "" }))
                        .unwrap_or_default(),
                );
            }
        }
        cells
    }
}

pub const LEGEND: &str = "Medians ± their spread. Ratios are to the first record; ≈ marks one that is 1 within its error.";
