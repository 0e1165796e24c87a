//! The commands that measure and compare machines: `bench` and `compare`.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::arguments::{Running, backends, input};
use super::progress::Meter;
use super::{Exit, print, say};
use crate::bench::{
    Comparison, Markup, Options, Record, Workload, comparison_text, measure, page, record_text,
    warnings,
};
use crate::error::shown;
use crate::pipeline::read_puzzles;
use crate::{Backend, Cancel, Column, Error};

/// Enough of a file for any sample, and little enough to hold in memory.
const MOST_PUZZLES: usize = 1 << 18;

#[derive(Args)]
pub struct Bench {
    /// Measure these files instead of the built-in suite
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take under ten seconds instead of about a minute
    #[arg(long)]
    quick: bool,
    /// What to call this machine in comparisons [default: its CPU]
    #[arg(long, value_name = "L")]
    label: Option<String>,
    /// Also write the record, with every sample, for `compare`
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    /// Keep each searching thread on one core
    #[arg(long)]
    pin: bool,
    /// The back end for the scores; auto adds the GPU if there is one, and cuda insists on it
    #[arg(long, default_value = "auto", value_parser = backends())]
    backend: Backend,
    /// The field of the files that holds the puzzle: its header, or its place from 1
    #[arg(long, value_name = "NAME|N")]
    column: Option<Column>,
    #[command(flatten)]
    running: Running,
}

impl Bench {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        self.json.as_deref().map(|path| check_writable(path, &self.files)).transpose()?;
        let meter = Meter::new(self.running.progress());
        let warn = |warning: &str| {
            if !self.running.quiet {
                meter.aside(|| say(warning));
            }
        };
        let workloads = match self.files.is_empty() {
            true => Workload::suite(),
            false => self.files.iter().map(|path| self.load(path, warn)).collect::<Result<_>>()?,
        };
        let options = Options {
            label: self.label.clone(),
            quick: self.quick,
            pin: self.pin,
            backend: self.backend,
            threads: self.running.threads(),
        };
        let record = measure(
            workloads,
            &options,
            cancel,
            |share| meter.show(Some(share), || "measuring".into()),
            warn,
        )?;
        warnings(&record).iter().for_each(|warning| warn(warning));
        drop(meter);

        // The table is printed even if the record cannot be saved, and the other way round.
        let printed = print(record_text(&record).as_bytes());
        if let Some(path) = &self.json {
            fs::write(path, serde_json::to_string_pretty(&record)? + "\n")
                .map_err(Error::writing(path))?;
        }
        printed
    }

    fn load(&self, path: &Path, warn: impl Fn(&str)) -> Result<Workload> {
        let records = read_puzzles(input(path.into()), self.column.as_ref(), MOST_PUZZLES)?;
        let puzzles: Vec<_> = records.iter().flatten().copied().collect();
        ensure!(!puzzles.is_empty(), "{}: no puzzles to measure", shown(path));
        if puzzles.len() < records.len() {
            warn(&format!(
                "{}: invalid records left out: {}",
                shown(path),
                records.len() - puzzles.len()
            ));
        }
        if records.len() == MOST_PUZZLES {
            warn(&format!("{}: measuring its first {MOST_PUZZLES} puzzles", shown(path)));
        }
        // Without its folders, which may hold a user's name.
        Ok(Workload::new(
            path.file_name().unwrap_or_default().to_string_lossy().into(),
            puzzles,
            false,
        ))
    }
}

#[derive(Args)]
pub struct Compare {
    /// Two or more records from `bench --json`; ratios are to the first
    #[arg(value_name = "RECORD", required = true, num_args = 2..)]
    records: Vec<PathBuf>,
    /// Print the table as Markdown
    #[arg(long)]
    markdown: bool,
    /// Also write a self-contained page with charts
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let read = |path: &PathBuf| {
            Record::parse(&fs::read(path).map_err(Error::reading(&shown(path)))?)
                .with_context(|| shown(path))
        };
        let records = self.records.iter().map(read).collect::<Result<Vec<_>>>()?;
        let comparison = Comparison::new(&records)?;
        if let Some(path) = &self.html {
            check_writable(path, &self.records)?;
            fs::write(path, page(&comparison)).map_err(Error::writing(path))?;
        }
        print(
            comparison_text(
                &comparison,
                if self.markdown { Markup::Markdown } else { Markup::Text },
            )
            .as_bytes(),
        )
    }
}

/// Fails now, and not after a minute of timing. It changes no file.
fn check_writable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let is_input = path.is_file()
        && inputs
            .iter()
            .any(|input| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false));
    ensure!(!is_input, "cannot write {}: it is one of the inputs", shown(path));
    let probe = match path.symlink_metadata() {
        Ok(_) if path.is_file() || path.is_dir() => {
            OpenOptions::new().append(true).open(path).map(drop)
        }
        Ok(_) => Ok(()),
        Err(_) => fs::File::create_new(path).and_then(|_| fs::remove_file(path)),
    };
    Ok(probe.map_err(Error::writing(path))?)
}
