//! The JSON record of one run of `bench`. Every later release must be able to read it.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::machine::Machine;

pub const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BenchRecord {
    /// The format's version.
    pub ninefold_bench: u32,
    pub label: String,
    /// In UTC. Format 1 has none.
    pub date: Option<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sustained: Option<Sustained>,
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
    /// The kind of core, if the measurement is of one kind among several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub core: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub setup: Setup,
    /// Puzzles a second, one for each of its turns.
    pub samples: Vec<f64>,
    /// The same in each turn's best slice. Format 1 has none.
    #[serde(default)]
    pub peaks: Vec<f64>,
}

impl Measurement {
    pub fn add(&mut self, mean: f64, peak: f64) {
        // Further digits would only fill the file.
        let rounded = |speed: f64| if speed < 1e4 { speed } else { speed.round() };
        self.samples.push(rounded(mean));
        self.peaks.push(rounded(peak));
    }
}

/// The last workload on all threads, without a pause.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sustained {
    pub seconds: u64,
    /// Puzzles a second in equal slices of that time.
    pub speeds: Vec<f64>,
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
        ensure!(!self.measurements.is_empty() && !self.workloads.is_empty(), "it has no samples");
        for Measurement { setup, samples, peaks } in &self.measurements {
            ensure!(
                setup.workload < self.workloads.len() && setup.threads > 0,
                "a measurement is of nothing"
            );
            let rounds = match self.ninefold_bench {
                ..2 => self.measurements[0].samples.len(),
                _ => peaks.len(),
            };
            ensure!(samples.len() == rounds && rounds > 0, "a measurement lacks samples");
            ensure!(
                samples.iter().chain(peaks).all(|sample| (1e-9..1e15).contains(sample)),
                "a sample is not a speed"
            );
        }
        for (workload, signature) in self.workloads.iter().enumerate() {
            let is_measured = |threads| self.find(workload, Scope::Search, threads, None).is_some();
            ensure!(
                is_measured(1) && is_measured(self.threads),
                "{:?} lacks measurements",
                signature.name
            );
        }
        if let Some(Sustained { seconds, speeds }) = &self.sustained {
            let are_speeds = speeds.iter().all(|speed| (0.0..1e15).contains(speed));
            let has_work = *seconds > 0 && speeds.iter().any(|&speed| speed > 0.0);
            ensure!(are_speeds && has_work, "its sustained run has no speeds");
        }
        Ok(())
    }

    /// A measurement with the scores' back end.
    pub fn find(
        &self,
        workload: usize,
        scope: Scope,
        threads: usize,
        core: Option<&str>,
    ) -> Option<&Measurement> {
        let (solver, core) = (self.backend.clone(), core.map(Into::into));
        let setup = Setup { workload, scope, solver, threads, core };
        self.measurements.iter().find(|measurement| measurement.setup == setup)
    }
}
