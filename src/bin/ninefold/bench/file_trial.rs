//! Times a whole job, from a file to a file.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::suite::Workload;
use ninefold::{Backend, Input, Job};

pub struct FileTrial<'a> {
    workload: &'a Workload,
    input: PathBuf,
    count: usize,
    backend: Backend,
    threads: usize,
}

impl<'a> FileTrial<'a> {
    /// Writes `count` of the workload's puzzles to `input`.
    pub fn new(
        workload: &'a Workload,
        input: PathBuf,
        count: usize,
        backend: Backend,
        threads: usize,
    ) -> Result<Self> {
        crate::report_file::write(&input, workload.input_text(count))?;
        Ok(Self { workload, input, count, backend, threads })
    }

    /// Puzzles a second. The answers are checked outside the time.
    pub fn run(&self) -> Result<f64> {
        let output = self.input.with_extension("out");
        let job = if self.workload.unique { Job::solve_unique() } else { Job::solve() };
        let job = job.backend(self.backend).threads(self.threads);
        let start = Instant::now();
        job.run_to_file([Input::file(&self.input)], &output)?;
        let time = start.elapsed();
        let answers =
            fs::read(&output).and_then(|answers| fs::remove_file(&output).map(|()| answers));
        let answers = answers.context("cannot read back a temporary file")?;
        self.workload.check_text(self.count, &answers)?;
        Ok(self.count as f64 / time.as_secs_f64())
    }
}
