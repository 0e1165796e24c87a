//! Streams new puzzles through the same ordered pool and sink as answers go through.

use std::sync::Arc;

use super::job::Job;
use super::journal::Signature;
use super::monitor::Monitor;
use super::ordered::{Held, Ordered};
use super::sink::{Sink, Target};
use super::summary::Summary;
use super::task::Task;
use crate::engine::Crew;
use crate::generate::Recipe;
use crate::{Error, Grid};

impl Held for Vec<Grid> {
    fn bytes(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

impl Job<'_> {
    /// A job that reads nothing, for [`generate`](Self::generate).
    pub(crate) fn generator() -> Self {
        Self::new(Task::Shuffle { seed: 0, copies: 1 })
    }

    /// Writes `count` new puzzles.
    pub(crate) fn generate(
        mut self,
        recipe: Recipe,
        count: u64,
        target: Target<'_>,
    ) -> Result<Summary, Error> {
        let crew = Arc::new(Crew::new(self.settings.crew)?);
        let signature = Signature::new(format!("generate -n {count} {recipe}"), Vec::new());
        let mut sink = Sink::open(target, &[], &signature, self.settings.resume)?;
        sink.warning().into_iter().for_each(|warning| self.monitor.notify(warning));
        let result = stream(recipe, count, crew, &mut sink, &mut self.monitor);
        sink.close(result)
    }
}

fn stream(
    recipe: Recipe,
    count: u64,
    crew: Arc<Crew>,
    sink: &mut Sink<'_>,
    monitor: &mut Monitor<'_>,
) -> Result<(), Error> {
    let mut ordered = Ordered::new(crew, 1, recipe.batch_size());
    let mut next = sink.mark.tally.puzzles;
    while sink.mark.tally.puzzles < count {
        monitor.progress.puzzles = sink.mark.tally.puzzles;
        monitor.progress.fraction = Some(sink.mark.tally.puzzles as f64 / count as f64);
        monitor.tick()?;
        ordered.collect();
        while next < count && ordered.has_room() {
            let size = (count - next).min(ordered.next_size() as u64);
            let numbers = next..next + size;
            ordered
                .spawn(size as usize, move |crew, cancel| recipe.generate(numbers, crew, cancel));
            next += size;
        }
        if let Some(puzzles) = ordered.pop().transpose()? {
            let lines: Vec<u8> = puzzles
                .iter()
                .flat_map(|puzzle| puzzle.text(b'.').into_iter().chain(*b"\n"))
                .collect();
            let mut checksum = crc32fast::Hasher::new();
            checksum.update(&lines);
            sink.write(&lines, &checksum)?;
            sink.mark.tally.puzzles += puzzles.len() as u64;
            sink.commit()?;
        } else {
            sink.flush()?;
            ordered.wait(None);
        }
    }
    Ok(())
}
