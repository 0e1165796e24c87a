//! `ninefold convert`.

use indicatif::HumanCount;
use ninefold::{Cancel, Fields, Job};

use crate::flags::{FIELDS_HELP, Formatting, Reading, Searching, Writing};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::{Exit, say};

const EXAMPLES: &str = "Examples:
  ninefold convert puzzles.json -o puzzles.txt
  ninefold convert *.csv train.parquet --fields file,puzzle,solution,clues,in.rating -o all.parquet
  ninefold convert sudoku.zip --fields 'status,*' --blank 0 -o checked.csv.gz";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[arg(long, value_name = "F,…", default_value = "puzzle", help = FIELDS_HELP)]
    fields: Fields,
    /// How to write a puzzle's blanks
    #[arg(long, default_value = ".", value_parser = [".", "0"])]
    blank: String,
    /// Where the field `count` stops
    #[arg(long, value_name = "N|none", default_value = "1000000", value_parser = numbers::limit)]
    limit: u64,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Convert {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let job = Job::convert(self.fields.limit(self.limit)).zero_blanks(self.blank == "0");
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, 0);
        let summary = runner.formatting(&self.formatting).read(job, &self.reading)?;
        if summary.unsolvable() + summary.multiple() > 0 && !self.writing.running.quiet {
            let [unsolvable, multiple] = [summary.unsolvable(), summary.multiple()].map(HumanCount);
            say(&format!(
                "puzzles with no single solution: {unsolvable} unsolvable, {multiple} multiple"
            ));
        }
        Ok(Exit::of(&summary, 0))
    }
}
