//! The calling thread's part of a job: it plans the output, and gives each input its turn.

use std::sync::{Arc, Mutex};

use super::feed::Feed;
use super::monitor::Monitor;
use super::ordered::Ordered;
use super::outlet::Outlet;
use super::paired::Paired;
use super::plan::Plan;
use super::portions::{Chunking, Demands, Portions};
use super::resume::{Mark, Replay, Replayed};
use super::settings::{Encoding, Settings};
use super::turn::Turn;
use super::writer::Writer;
use crate::engine::Pool;
use crate::error::{Error, printable};
use crate::operation::{Needs, Operation};
use crate::read::{self, Holder, Inspected, Layout, Origin, Outline, Role, Source, Wanted};
use crate::write::{Format, Output, Site};

pub struct Runner<'a, 'm, 'w> {
    pub operation: Arc<dyn Operation>,
    pub settings: &'a Settings,
    pub encoding: Encoding,
    pub pool: Arc<Pool>,
    pub monitor: &'a mut Monitor<'m>,
    pub writer: &'a mut Writer<'w>,
}

type Opened = (Source, Arc<dyn Layout>);

impl Runner<'_, '_, '_> {
    pub fn run(
        mut self,
        inputs: &mut [Inspected],
        paired: Option<Inspected>,
        against: Vec<Inspected>,
    ) -> Result<(), Error> {
        let (needs, mmap) = (self.operation.needs(), !self.settings.no_mmap);
        let wanted = self.settings.wanted(needs, paired.is_some());
        let mut total_bytes: Option<u64> = inputs.iter().map(Inspected::length).sum();
        self.monitor.lists = needs.lists;
        self.monitor.measure(&self.writer.mark, total_bytes, &self.pool);
        self.writer.warning().into_iter().for_each(|warning| self.monitor.notify(warning));
        let (paired, checksum) = paired.map(|input| self.open_paired(input)).transpose()?.unzip();
        let mut replay = Replay::new(&self.writer.mark, checksum.unwrap_or_default());
        let (mut opened, layouts) = self.survey(inputs, &wanted)?;
        let plan = self.plan(&Vec::from_iter(layouts.iter().map(|it| it.outline())), paired)?;

        against.into_iter().try_for_each(|known| self.run_prelude(known))?;
        let count = inputs.len();
        self.monitor.total_rows =
            layouts.first().filter(|_| count == 1).and_then(|it| it.outline().rows);
        for (number, input) in inputs.iter_mut().enumerate() {
            self.writer.flush()?;
            let (mut source, layout) = match opened.get_mut(number).and_then(Option::take) {
                Some(opened) => opened,
                None => read::open(input, &wanted, mmap, &mut || self.monitor.tick())?,
            };
            input.check_unchanged()?;
            self.accept(&input.name, layout.outline(), wanted.role)?;
            self.heed(&input.name, plan.encoder.accept(layout.outline()))?;
            let (mut part, is_last) = (0..input.length().unwrap_or(0), number + 1 == count);
            let idle = &mut || self.monitor.tick();
            if let (Some(shard), Some(plain)) = (self.settings.shard, &input.plain) {
                part = shard.locate(input, plain, &*layout, mmap, idle)?;
                source = input.open_part(plain, part.clone(), mmap)?;
                total_bytes = Some(part.end - part.start);
            }
            match replay.input(number, is_last, &mut source, idle)? {
                Replayed::Different => return Err(self.writer.other_input()),
                Replayed::Finished => continue,
                Replayed::Unfinished => {}
            }
            let largest = plan.portions.largest_chunk(
                layout.outline().record_bytes,
                source.available().len(),
                &self.pool,
            );
            let largest = self.settings.largest_chunk.unwrap_or(largest);
            let ordered = Ordered::new(
                self.pool.clone(),
                if needs.is_slow { 1 } else { largest.div_ceil(64) },
                largest,
            );
            let origin = Origin { name: input.name.clone(), number, is_last, layout };
            let feed =
                Feed::new(input, origin, (source, part), plan.clone(), mmap, &self.writer.mark);
            let (monitor, writer, is_shard) =
                (&mut *self.monitor, &mut *self.writer, self.settings.shard.is_some());
            Turn {
                feed,
                plan: &plan,
                pool: &self.pool,
                monitor,
                writer,
                total_bytes,
                is_shard,
                said: Vec::new(),
            }
            .run(ordered)?;
        }
        plan.paired().map_or(Ok(()), |mut paired| paired.finish(&mut || self.monitor.tick()))?;
        self.operation.finish(&self.writer.mark.tally);
        self.monitor.measure(&self.writer.mark, total_bytes, &self.pool);
        self.monitor.progress.fraction = self.monitor.progress.fraction.map(|_| 1.0);
        if needs.remembers {
            self.pool.discard((plan, self.operation));
        }
        self.monitor.tick()
    }

    /// Reads a file that the input is to be held against, as a job of its own with no output.
    fn run_prelude(&mut self, known: Inspected) -> Result<(), Error> {
        let refusal = || Error::Usage("this job holds its input against no other file".into());
        let (operation, settings) =
            (self.operation.prelude().ok_or_else(refusal)?, &self.settings.of_prelude());
        let writer = &mut Writer::new(Outlet::nowhere(), Mark::default(), None);
        let (encoding, pool, monitor) =
            (settings.encoding(None), self.pool.clone(), &mut *self.monitor);
        Runner { operation, settings, encoding, pool, monitor, writer }.run(
            &mut [known],
            None,
            Vec::new(),
        )
    }

    /// Also reads past the grids that an earlier run used, and gives their checksum.
    fn open_paired(&mut self, input: Inspected) -> Result<(Paired, u32), Error> {
        let (wanted, idle) =
            (self.settings.wanted_of_paired(self.operation.needs()), &mut || self.monitor.tick());
        let mut paired =
            Paired::open(input, &wanted, !self.settings.no_mmap, self.pool.clone(), idle)?;
        let checksum = paired.skip(self.writer.mark.tally.totals.puzzles, idle)?;
        self.accept(paired.name(), paired.outline(), Role::Answers)?;
        Ok((paired, checksum))
    }

    /// Opens the first input, or all if their columns make up the output's. A file is closed again until
    /// its turn, as there may be thousands.
    #[expect(clippy::type_complexity, reason = "two lists with an entry for each input")]
    fn survey(
        &mut self,
        inputs: &mut [Inspected],
        wanted: &Wanted,
    ) -> Result<(Vec<Option<Opened>>, Vec<Arc<dyn Layout>>), Error> {
        let surveyed = inputs.iter_mut().take(if wanted.all_columns { usize::MAX } else { 1 });
        let opened = surveyed.enumerate().map(|(number, input)| {
            let (source, layout) =
                read::open(input, wanted, !self.settings.no_mmap, &mut || self.monitor.tick())?;
            Ok(((number == 0 || !input.is_named_file()).then(|| (source, layout.clone())), layout))
        });
        opened.collect()
    }

    fn plan(&mut self, inputs: &[&Outline], paired: Option<Paired>) -> Result<Arc<Plan>, Error> {
        let (needs, none) = (self.operation.needs(), Outline::of(Holder::Numbers));
        let (first, style) = (inputs.first().copied().unwrap_or(&none), self.encoding.style);
        let output = self.operation.output(inputs).map_err(Error::Usage)?;
        match (&output, self.encoding.suggested) {
            (Output::Records, None) if style.format != Format::Line => {
                return Err(Error::Usage("this job keeps its input's format, and takes no other".into()));
            }
            (Output::Records, Some(named)) if named.is_binary() && Format::holding(&first.holder) != Some(named) => {
                return Err(Error::Usage(format!(
                    "this job keeps its input's format, which is not {named}; `ninefold convert` changes it"
                )));
            }
            (Output::Answer(_) | Output::Fields(_), Some(named)) if named != style.format => self.monitor.notify(format!(
                "the output has one answer a line, whatever its name; --format {named} writes {named}"
            )),
            _ => {}
        }
        let encoder = style.encoder(output, first).map_err(Error::Usage)?;
        let mut frame =
            encoder.frame(&Site { pool: self.pool.clone(), can_seek: self.writer.can_seek() });
        if let Ok(frame) = &mut frame
            && !frame.stands_alone
            && self.settings.shard.is_some_and(|shard| !shard.is_first())
        {
            frame.header.clear();
        }
        let chunking = match needs {
            Needs { takes_turns: true, .. } => Chunking::Stepped,
            Needs { remembers: true, .. } => Chunking::Gated,
            _ if paired.is_some() => Chunking::Paired,
            Needs { pauses: true, .. } => Chunking::Pausing,
            _ => Chunking::Joined,
        };
        let demands = Demands {
            chunking,
            row_bytes: encoder.row_bytes(),
            holds_rows: frame.as_ref().is_ok_and(|frame| frame.container.is_some()),
            most: self.settings.largest_batch.or(needs.most_puzzles),
            patience: self.settings.patience,
        };
        let joint = frame.as_ref().map(|frame| frame.joint.clone()).unwrap_or_default();
        self.writer.start(frame, self.settings.resume)?;
        Ok(Arc::new(Plan {
            row_bytes: demands.row_bytes,
            portions: Portions::new(&self.pool, demands),
            operation: self.operation.clone(),
            encoder,
            joint,
            compression: self.encoding.compression,
            is_resumable: self.writer.is_resumable(),
            // Whoever names the column knows of the others, and an answer may well have blanks.
            warns_of_other_grids: self.settings.column.is_none() && needs.role != Role::Graded,
            buffers: Default::default(),
            paired: paired.map(Mutex::new),
        }))
    }

    fn accept(&mut self, name: &str, input: &Outline, role: Role) -> Result<(), Error> {
        self.heed(name, self.operation.accept(input, role, self.settings.solution_column.is_some()))
    }

    /// Passes on a refusal of the input `name`, or a warning about it.
    fn heed(&mut self, name: &str, verdict: Result<Option<String>, String>) -> Result<(), Error> {
        let warning =
            verdict.map_err(|cause| Error::Usage(printable(&format!("{name}: {cause}"))))?;
        warning.into_iter().for_each(|warning| self.monitor.notify(format!("{name}: {warning}")));
        Ok(())
    }
}
