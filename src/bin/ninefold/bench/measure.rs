//! Times everything in alternating rounds, until the scores settle or the time is spent.

use std::ops::Range;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};

use super::cores::Kind;
use super::figures::{Figures, Threads};
use super::machine::Machine;
use super::method::{LEAST_ERROR, Method};
use super::plan::Plan;
use super::record::{BenchRecord, Measurement, Scope, Setup, Sustained, VERSION, WorkDone};
use super::search_trial::SearchTrial;
use super::suite::Workload;
use super::turn::{BLOCK, Speeds, TURN, Turn};
use ninefold::{Backend, Cancel, Error};

/// The rounds in which everything has a turn, whatever it costs.
const FULL_ROUNDS: u32 = 3;

/// A machine is quiet if its usual speed is this much of its best.
const QUIET: f64 = 0.95;

/// How many figures a sustained run gives.
const SUSTAINED_SLICES: u32 = 60;

pub struct Options {
    pub label: Option<String>,
    pub quick: bool,
    /// The cores to keep threads on. With none, they are free.
    pub pin_to: Vec<Kind>,
    pub backend: Backend,
    /// 0 for all.
    pub threads: usize,
    pub sustain: Duration,
}

impl Options {
    /// From when the rounds may end, to when they must.
    fn budget(&self) -> Range<Duration> {
        let [least, most] = if self.quick { [3, 6] } else { [30, 57] };
        Duration::from_secs(least)..Duration::from_secs(most)
    }

    fn file_time(&self) -> Duration {
        Duration::from_millis(if self.quick { 25 } else { 60 })
    }
}

/// A measurement under way.
struct Entry<'a> {
    turn: Turn<'a>,
    is_scored: bool,
    spent: Duration,
}

impl Entry<'_> {
    /// Most of the time goes to the scores. The rest sit out rounds, the slow ones most.
    fn has_a_turn(&self, round: u32) -> bool {
        self.is_scored || round <= FULL_ROUNDS || self.spent < TURN * round / 3
    }
}

/// `progress` hears the share that is done, and `warn` of what is left out.
pub fn measure(
    mut workloads: Vec<Workload>,
    options: &Options,
    cancel: &Cancel,
    progress: impl Fn(f64),
    warn: impl Fn(&str),
) -> Result<BenchRecord> {
    let plan = Plan::new(options.backend, options.threads, &options.pin_to)?;
    let signatures = workloads.iter_mut().map(|workload| workload.answer(&plan.all, cancel));
    let mut record = blank_record(options, &plan, signatures.collect::<Result<_>>()?);
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;

    let (start, budget) = (Instant::now(), options.budget());
    let show = |done: Duration| -> Result<()> {
        progress(done.div_duration_f64(budget.end + options.sustain).min(1.0));
        ensure!(!cancel.is_cancelled(), Error::Cancelled);
        Ok(())
    };
    let waiting = || show(start.elapsed().min(budget.end));
    let take = |turn: &Turn<'_>| waiting().and_then(|()| turn.take(&waiting));

    // A first turn warms each search up, and sizes its file.
    let mut entries = Vec::new();
    for (setup, pool) in plan.searches(workloads.len())? {
        let workload = &workloads[setup.workload];
        let turn = Turn::search(workload, &setup, pool);
        let is_scored =
            setup.solver == record.backend && [1, record.threads].contains(&setup.threads);
        let Some(Speeds { peak, .. }) = take(&turn)? else {
            let too_slow =
                format!("{} is too slow on {} to be measured", setup.solver, workload.name);
            ensure!(!is_scored, too_slow);
            warn(&format!("{too_slow}, and is left out"));
            continue;
        };
        let mut add = |setup, turn, is_scored| {
            record.measurements.push(Measurement { setup, samples: Vec::new(), peaks: Vec::new() });
            entries.push(Entry { turn, is_scored, spent: Duration::ZERO });
        };
        add(setup.clone(), turn, is_scored);
        if is_scored && setup.core.is_none() {
            let time = options.file_time();
            let file = Turn::file(workload, &setup, plan.backend, folder.path(), time, peak)?;
            add(Setup { scope: Scope::File, ..setup }, file, false);
        }
    }

    for round in 1.. {
        for (entry, measurement) in entries.iter_mut().zip(&mut record.measurements) {
            if entry.has_a_turn(round) {
                let before = Instant::now();
                let Speeds { mean, peak } = take(&entry.turn)?.with_context(|| {
                    format!("{} stalled, though it ran before", measurement.setup.solver)
                })?;
                measurement.add(mean, peak);
                entry.spent += before.elapsed();
            }
        }
        let elapsed = start.elapsed();
        let may_end = round >= FULL_ROUNDS && elapsed >= budget.start;
        if may_end && (elapsed >= budget.end || is_settled(&record)) {
            break;
        }
    }

    if let Some(workload) = workloads.last().filter(|_| !options.sustain.is_zero()) {
        let (start, slice) = (Instant::now(), options.sustain / SUSTAINED_SLICES);
        let trial = SearchTrial::new(workload, plan.all.clone(), BLOCK);
        let timeline =
            trial.run(slice, SUSTAINED_SLICES, &|| show(budget.end + start.elapsed()))?;
        let speeds = timeline.context("the sustained run stalled")?.speeds();
        record.sustained = Some(Sustained { seconds: options.sustain.as_secs(), speeds });
    }
    Ok(record)
}

/// On a busy machine, a peak that has been seen often may still be that of a half quiet moment.
fn is_settled(record: &BenchRecord) -> bool {
    let peaks = Figures::whole(record);
    let medians = Figures { method: Method::Medians, ..Figures::whole(record) };
    Threads::BOTH.into_iter().all(|threads| {
        let (best, usual) = (peaks.score(threads), medians.score(threads));
        best.error <= LEAST_ERROR && usual.value >= QUIET * best.value
    })
}

fn blank_record(options: &Options, plan: &Plan<'_>, workloads: Vec<WorkDone>) -> BenchRecord {
    let machine = Machine::this(plan.gpu.as_ref().and_then(|pool| Some(pool.gpu()?.name())));
    let label = options.label.clone().unwrap_or_else(|| match options.backend {
        Backend::Auto => machine.cpu.clone(),
        forced => format!("{}, {forced}", machine.cpu),
    });
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    BenchRecord {
        ninefold_bench: VERSION,
        label,
        date: chrono::DateTime::from_timestamp_secs(now as i64)
            .map(|it| it.date_naive().to_string()),
        ninefold: env!("CARGO_PKG_VERSION").into(),
        compiler: env!("NINEFOLD_COMPILER").into(),
        debug_build: cfg!(debug_assertions),
        quick: options.quick,
        pinned: !options.pin_to.is_empty(),
        threads: plan.all.threads(),
        backend: plan.backend.to_string(),
        machine,
        workloads,
        measurements: Vec::new(),
        sustained: None,
    }
}
