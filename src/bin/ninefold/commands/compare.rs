//! `ninefold compare`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::bench::{BenchRecord, Comparison, Markup, comparison_csv, comparison_text, page};
use crate::report_file::{check_writable, write};
use crate::terminal::{Exit, print, say};

const EXAMPLES: &str = "Examples:
  ninefold compare laptop.json server.json
  ninefold compare a.json b.json c.json --html report.html
  ninefold compare results/*.json --csv >figures.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Two or more records from `bench --json`; ratios are to the first
    #[arg(value_name = "RECORD", required = true, num_args = 2..)]
    records: Vec<PathBuf>,
    /// Print the table as Markdown
    #[arg(long)]
    markdown: bool,
    /// Print the figures as CSV, in puzzles a second, with a column for each record
    #[arg(long, conflicts_with = "markdown")]
    csv: bool,
    /// Also write a self-contained page with charts
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let read = |path: &PathBuf| {
            BenchRecord::parse(
                &fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
            )
            .with_context(|| path.display().to_string())
        };
        let records = self.records.iter().map(read).collect::<Result<Vec<_>>>()?;
        let comparison = Comparison::new(&records)?;
        if let Some(path) = &self.html {
            check_writable(path, &self.records)?;
            write(path, page(&comparison))?;
        }
        if self.csv {
            comparison.notes.iter().for_each(|note| say(note));
            return print(comparison_csv(&comparison).as_bytes());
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
