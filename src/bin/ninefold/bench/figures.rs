//! Reads a record's samples as the figures that people quote.

use super::estimate::Estimate;
use super::record::{BenchRecord, Scope, WorkDone};
use ninefold::{Backend, Engine};

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    All,
}

impl Threads {
    pub const BOTH: [Self; 2] = [Self::One, Self::All];

    pub fn text(self) -> &'static str {
        match self {
            Self::One => "one thread",
            Self::All => "all threads",
        }
    }
}

/// A record, seen through some of its workloads.
pub struct Figures<'a> {
    pub record: &'a BenchRecord,
    /// Safe to print, and unlike that of any other record beside it.
    pub label: String,
    /// Indices into the record's workloads. The methods take indices into this.
    pub workloads: Vec<usize>,
}

impl<'a> Figures<'a> {
    pub fn whole(record: &'a BenchRecord) -> Self {
        Self {
            record,
            label: ninefold::printable(&record.label),
            workloads: (0..record.workloads.len()).collect(),
        }
    }

    pub fn signature(&self, workload: usize) -> &'a WorkDone {
        &self.record.workloads[self.workloads[workload]]
    }

    fn samples(&self, workload: usize, scope: Scope, threads: Threads) -> Option<&'a [f64]> {
        let threads = if threads == Threads::One { 1 } else { self.record.threads };
        self.record.samples(self.workloads[workload], scope, &self.record.backend, threads)
    }

    pub fn speed(&self, workload: usize, scope: Scope, threads: Threads) -> Option<Estimate> {
        self.samples(workload, scope, threads).map(Estimate::of)
    }

    /// The geometric mean over the workloads of the search's speed, taken round by round.
    pub fn score(&self, threads: Threads) -> Estimate {
        let series: Vec<&[f64]> = (0..self.workloads.len())
            .filter_map(|workload| self.samples(workload, Scope::Search, threads))
            .collect();
        let mean = |round: usize| {
            (series.iter().map(|samples| samples[round].ln()).sum::<f64>() / series.len() as f64)
                .exp()
        };
        Estimate::of(&(0..series[0].len()).map(mean).collect::<Vec<_>>())
    }

    fn searches(&self, workload: usize) -> impl Iterator<Item = (&'a str, usize, Estimate)> {
        let workload = self.workloads[workload];
        let searches = self
            .record
            .measurements
            .iter()
            .filter(move |it| it.setup.workload == workload && it.setup.scope == Scope::Search);
        searches.map(|it| (&*it.setup.solver, it.setup.threads, Estimate::of(&it.samples)))
    }

    pub fn gpu(&self, workload: usize) -> Option<Estimate> {
        self.searches(workload)
            .find(|(solver, ..)| *solver == Backend::Cuda.to_string())
            .map(|(.., speed)| speed)
    }

    /// The speed at each number of threads, on the last workload.
    pub fn scaling(&self) -> Vec<(usize, Estimate)> {
        let searches = self
            .searches(self.workloads.len() - 1)
            .filter(|(solver, ..)| *solver == self.record.backend);
        let mut scaling: Vec<_> = searches.map(|(_, threads, speed)| (threads, speed)).collect();
        scaling.sort_by_key(|&(threads, _)| threads);
        scaling
    }

    /// One thread's speed on the last workload with each back end, and then with `mrv`.
    pub fn solvers(&self) -> Vec<(&'a str, Estimate)> {
        let searches = self
            .searches(self.workloads.len() - 1)
            .filter(|&(solver, threads, _)| threads == 1 && solver != Backend::Cuda.to_string());
        let mut solvers: Vec<_> = searches.map(|(solver, _, speed)| (solver, speed)).collect();
        solvers.sort_by_key(|&(solver, _)| solver == Engine::Mrv.to_string());
        solvers
    }

    pub fn last_name(&self) -> String {
        self.name(self.workloads.len() - 1)
    }

    pub fn name(&self, workload: usize) -> String {
        ninefold::printable(&self.signature(workload).name)
    }
}
