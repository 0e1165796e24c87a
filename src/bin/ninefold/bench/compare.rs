//! Lines up several records, on the workloads that all of them ran.

use anyhow::{Result, ensure};

use super::estimate::{Estimate, Verdict};
use super::figures::{Figures, Threads};
use super::method::Method;
use super::record::{BenchRecord, Scope, Sustained};
use super::warnings::{differences, warnings};
use ninefold::printable;

/// The first record is the base of every ratio.
pub struct Comparison<'a> {
    pub sides: Vec<Figures<'a>>,
    /// The best that every record allows.
    pub method: Method,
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

        let method = records.iter().map(Method::of).fold(Method::Peaks, Method::min);
        let (mut sides, mut notes) = (Vec::<Figures<'a>>::new(), Vec::new());
        for (record, number) in records.iter().zip(1..) {
            let mut side = Figures { method, ..Figures::whole(record) };
            side.workloads = common.iter().filter_map(|hash| position(record, hash)).collect();
            if records.iter().filter(|other| other.label == record.label).count() > 1 {
                side.label += &format!(" ({number})");
            }
            let mut note = |text: String| notes.push(format!("{}: {text}", side.label));
            warnings(&side).into_iter().for_each(&mut note);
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
        let notes = [differences(&sides), notes].concat();
        Ok(Self { sides, method, notes })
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
            let title = format!("Score, {}, {}", threads.text(), self.method);
            self.row(title, |side| Some(side.score(threads)))
        }));
        rows.extend(self.kind_rows(|kind| format!("Score, one {kind} core, {}", self.method)));
        rows.push(self.row(format!("{}: sustained, all threads", base.last_name()), |side| {
            side.sustained().map(Sustained::at_the_end)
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
        let title = |solver: &str| format!("{}: {solver}, one thread", base.last_name());
        rows.extend(self.named_rows(title, Figures::solvers));
        rows.retain(|row| row.speeds.iter().any(Option::is_some));
        rows
    }

    /// A row for each kind of core.
    pub fn kind_rows(&self, title: impl Fn(&str) -> String) -> Vec<Row> {
        self.named_rows(title, Figures::kinds)
    }

    /// A row for each name that any side has a speed for.
    fn named_rows(
        &self,
        title: impl Fn(&str) -> String,
        speeds: impl Fn(&Figures<'a>) -> Vec<(&'a str, Estimate)>,
    ) -> Vec<Row> {
        let speeds: Vec<_> = self.sides.iter().map(speeds).collect();
        let (mut names, mut rows) = (Vec::new(), Vec::new());
        for &(name, _) in speeds.iter().flatten() {
            if !names.contains(&name) {
                names.push(name);
                let find =
                    |side: &Vec<(&str, Estimate)>| Some(side.iter().find(|it| it.0 == name)?.1);
                rows.push(Row {
                    title: title(&printable(name)),
                    speeds: speeds.iter().map(find).collect(),
                });
            }
        }
        rows
    }

    /// How to read the table.
    pub fn legend(&self) -> String {
        let marks =
            "Ratios are to the first record: ≈ marks equals, and ? what is too noisy to tell.";
        format!("{} {}", self.method.legend(), if self.sides.len() > 1 { marks } else { "" })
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
            let (faster, slower) = (&faster.label, &slower.label);
            match ratio.verdict {
                Verdict::Different => {
                    format!("On {threads}, {faster} is {ratio} as fast as {slower}.")
                }
                Verdict::Equal { within } => format!(
                    "On {threads}, {faster} and {slower} are equal within {:.0}% ({ratio}).",
                    (100.0 * within).ceil()
                ),
                Verdict::TooNoisy => {
                    format!(
                        "On {threads}, it is too noisy to tell {faster} from {slower} ({ratio})."
                    )
                }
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
                        .map(|ratio| format!("{}{ratio}", ratio.verdict.mark()))
                        .unwrap_or_default(),
                );
            }
        }
        cells
    }
}
