//! `ninefold describe`.

use std::path::PathBuf;

use ninefold::{Cancel, Description, Fields, Job, printable};

use crate::description::Report;
use crate::flags::{FIELDS_HELP, Reading, Searching, Writing, is_dash};
use crate::numbers;
use crate::report_file::{check_apart, check_writable, write};
use crate::runner::Runner;
use crate::terminal::{Exit, print};

const EXAMPLES: &str = "Examples:
  ninefold describe corpus.csv
  ninefold describe corpus.csv --html corpus.html
  ninefold describe *.parquet --fields file,clues,in.source --json -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |it| it.help("Write the text to FILE")))]
#[command(mut_arg("resume", |it| it.hide(true)), mut_arg("shard", |it| it.hide(true)))]
pub struct Describe {
    #[arg(long, value_name = "F,…", default_value = "status,clues", help = FIELDS_HELP)]
    fields: Fields,
    /// Where the field `count` stops
    #[arg(long, value_name = "N|none", default_value = "1000000", value_parser = numbers::limit)]
    limit: u64,
    /// Also write every count as JSON; with -, print that in place of the text
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    /// Also write a self-contained page with charts
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

type Form = fn(&Report) -> String;

impl Describe {
    pub fn run(mut self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let is_printing = [&self.json, &self.html].into_iter().flatten().any(|path| is_dash(path));
        let text = self.writing.output.take().or_else(|| (!is_printing).then(|| "-".into()));
        let forms =
            [(self.json, Report::json as Form), (self.html, Report::html), (text, Report::text)];
        let forms =
            Vec::from_iter(forms.into_iter().filter_map(|(path, form)| Some((path?, form))));
        check_apart(forms.iter().map(|(path, _)| &**path))?;
        for (path, _) in forms.iter().filter(|(path, _)| !is_dash(path)) {
            check_writable(path, &self.reading.files)?;
        }

        let description = Description::new(self.fields.limit(self.limit));
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, 0);
        let summary = runner.read(Job::describe(&description), &self.reading)?;
        let name = |file: &PathBuf| match is_dash(file) {
            true => "<stdin>".into(),
            false => printable(&file.to_string_lossy()),
        };
        let files = self.reading.files.iter().map(name).collect();
        let report = Report { files, summary, histograms: description.histograms() };
        for (path, form) in forms {
            match is_dash(&path) {
                true => _ = print(form(&report).as_bytes())?,
                false => write(&path, form(&report))?,
            }
        }
        Ok(Exit::of(&summary, 0))
    }
}
