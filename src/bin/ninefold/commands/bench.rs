//! `ninefold bench`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use ninefold::{Backend, Cancel, Column, Error, Puzzles};

use crate::bench::{
    Comparison, Figures, Options, Workload, kinds, measure, page, record_text, warnings,
};
use crate::flags::{Running, input, one_of};
use crate::progress::Meter;
use crate::report_file::{check_apart, check_writable, write};
use crate::terminal::{Exit, print, say};

const EXAMPLES: &str = "Examples:
  ninefold bench --quick
  ninefold bench --label laptop --json laptop.json
  ninefold bench --pin --sustain 300 --html laptop.html";

/// Enough of a file for any sample, and little enough to hold in memory.
const MOST_PUZZLES: usize = 1 << 18;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// Measure these files instead of the built-in suite
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take under ten seconds instead of about a minute
    #[arg(long)]
    quick: bool,
    /// What to call this machine in comparisons [default: its CPU, and any --backend]
    #[arg(long, value_name = "L")]
    label: Option<String>,
    /// Also write the record, with every sample, for `compare`
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    /// Also write a self-contained page with charts
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Keep each searching thread on one core, and score each kind of core
    #[arg(long)]
    pin: bool,
    /// Then run all threads for this long without a pause, and draw their speed over time
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    sustain: Option<u64>,
    /// The back end for the scores; auto adds the GPU if there is one, and cuda insists on it
    #[arg(long, default_value = "auto", value_parser = one_of::<Backend>(Backend::NAMES))]
    backend: Backend,
    /// The field of the files that holds the puzzle: its header, or its place from 1
    #[arg(long, value_name = "NAME|N")]
    column: Option<Column>,
    #[command(flatten)]
    running: Running,
}

impl Bench {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        let outputs = || self.json.as_deref().into_iter().chain(self.html.as_deref());
        check_apart(outputs())?;
        outputs().try_for_each(|path| check_writable(path, &self.files))?;
        let meter = Meter::new(self.running.progress());
        let warn = |warning: &str| {
            if !self.running.quiet {
                meter.aside(|| say(warning));
            }
        };
        let workloads = match self.files.is_empty() {
            true => Workload::suite(),
            false => self
                .files
                .iter()
                .map(|path| self.load(path, cancel, warn))
                .collect::<Result<_>>()?,
        };
        let options = Options {
            label: self.label.clone(),
            quick: self.quick,
            pin_to: if self.pin { kinds()? } else { Vec::new() },
            backend: self.backend,
            threads: self.running.threads(),
            sustain: Duration::from_secs(self.sustain.unwrap_or(0)),
        };
        let record = measure(
            workloads,
            &options,
            cancel,
            |share| meter.show(Some(share), || "measuring".into()),
            warn,
        )?;
        warnings(&Figures::whole(&record)).iter().for_each(|warning| warn(warning));
        drop(meter);

        // The table is printed even if the record cannot be saved, and the other way round.
        let printed = print(record_text(&record).as_bytes());
        if let Some(path) = &self.json {
            write(path, serde_json::to_string_pretty(&record)? + "\n")?;
        }
        if let Some(path) = &self.html {
            write(path, page(&Comparison::new(&[record])?))?;
        }
        printed
    }

    fn load(&self, path: &Path, cancel: &Cancel, warn: impl Fn(&str)) -> Result<Workload> {
        let read = self
            .column
            .iter()
            .cloned()
            .fold(Puzzles::new(input(path)).cancel_on(cancel), Puzzles::column);
        let records = read.take(MOST_PUZZLES).map(|record| match record {
            Err(Error::Invalid(_)) => Ok(None),
            record => record.map(Some),
        });
        let records = records.collect::<Result<Vec<_>, _>>()?;
        let puzzles: Vec<_> = records.iter().flatten().copied().collect();
        ensure!(!puzzles.is_empty(), "{}: no puzzles to measure", path.display());
        if puzzles.len() < records.len() {
            warn(&format!(
                "{}: invalid records left out: {}",
                path.display(),
                records.len() - puzzles.len()
            ));
        }
        if records.len() == MOST_PUZZLES {
            warn(&format!("{}: measuring its first {MOST_PUZZLES} puzzles", path.display()));
        }
        // Without its folders, which may hold a user's name.
        Ok(Workload::new(
            path.file_name().unwrap_or_default().to_string_lossy().into(),
            puzzles,
            false,
        ))
    }
}
