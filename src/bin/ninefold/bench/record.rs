//! The JSON record of one run of `bench`. Every later release must be able to read it.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::machine::Machine;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BenchRecord {
    /// The format's version.
    pub ninefold_bench: u32,
    pub label: String,
    pub ninefold: String,
    pub compiler: String,
    pub debug_build: bool,
    pub quick: bool,
    pub pinned: bool,
    /// What "all threads" means here, and the back end of the scores.
    pub threads: usize,
    pub backend: String,
    pub machine: Machine,
    pub workloads: Vec<WorkDone>,
    pub measurements: Vec<Measurement>,
}

/// What a workload is and what it takes. It is the same on every CPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkDone {
    pub name: String,
    pub puzzles: usize,
    pub input_hash: String,
    pub answer_checksum: String,
    pub guesses: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// From grids in memory to grids in memory.
    Search,
    /// From a file to a file.
    File,
}

/// What is timed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// An index into the record's workloads.
    pub workload: usize,
    pub scope: Scope,
    /// A back end of the `lanes` engine, or `mrv`.
    pub solver: String,
    pub threads: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub setup: Setup,
    /// Puzzles a second, one for each round.
    pub samples: Vec<f64>,
}

impl BenchRecord {
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            ninefold_bench: u32,
        }
        let Versioned { ninefold_bench: version } =
            serde_json::from_slice(json).context("not a bench record, or a damaged one")?;
        ensure!(
            version <= VERSION,
            "a newer ninefold wrote this record (format {version}); upgrade to read it"
        );
        let record: Self = serde_json::from_slice(json).context("a damaged bench record")?;
        record.check().context("a damaged bench record")?;
        Ok(record)
    }

    fn check(&self) -> Result<()> {
        let rounds = self.measurements.first().map_or(0, |first| first.samples.len());
        ensure!(rounds > 0 && !self.workloads.is_empty(), "it has no samples");
        for Measurement { setup, samples } in &self.measurements {
            ensure!(
                setup.workload < self.workloads.len() && setup.threads > 0,
                "a measurement is of nothing"
            );
            ensure!(samples.len() == rounds, "a measurement lacks samples");
            ensure!(
                samples.iter().all(|sample| (1e-9..1e15).contains(sample)),
                "a sample is not a speed"
            );
        }
        for (workload, signature) in self.workloads.iter().enumerate() {
            let is_measured =
                |threads| self.samples(workload, Scope::Search, &self.backend, threads).is_some();
            ensure!(
                is_measured(1) && is_measured(self.threads),
                "{:?} lacks measurements",
                signature.name
            );
        }
        Ok(())
    }

    pub fn samples(
        &self,
        workload: usize,
        scope: Scope,
        solver: &str,
        threads: usize,
    ) -> Option<&[f64]> {
        let setup = Setup { workload, scope, solver: solver.into(), threads };
        self.measurements
            .iter()
            .find(|measurement| measurement.setup == setup)
            .map(|measurement| &*measurement.samples)
    }
}
