//! What one measurement does in a round.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::file_trial::FileTrial;
use super::record::Setup;
use super::search_trial::SearchTrial;
use super::suite::Workload;
use ninefold::internals::Pool;
use ninefold::{Backend, Engine};

/// Short enough to fit between a neighbour's bursts.
const SLICE: Duration = Duration::from_millis(2);
const SLICES: u32 = 10;
pub const TURN: Duration = SLICE.saturating_mul(SLICES);

/// Few, for short samples, yet enough that the lanes are full nearly throughout.
pub const BLOCK: usize = 1024;

/// Bounds the temporary files, at 82 bytes a puzzle.
const MOST_PUZZLES_IN_A_FILE: usize = 1 << 20;

pub enum Turn<'a> {
    /// Each slice is a sample.
    Sliced(SearchTrial<'a>),
    /// One sample, always from the first block on: for threads that queue, for the card or for a core,
    /// and for `mrv`, to which the blocks are not equal.
    Whole(SearchTrial<'a>, Duration),
    File(FileTrial<'a>),
}

/// Puzzles a second over a whole turn, and in its best slice.
pub struct Speeds {
    pub mean: f64,
    pub peak: f64,
}

impl<'a> Turn<'a> {
    pub fn search(workload: &'a Workload, setup: &Setup, pool: Arc<Pool>) -> Self {
        let is_crowded =
            std::thread::available_parallelism().is_ok_and(|cores| pool.threads() > cores.get());
        if pool.gpu().is_some() {
            // Long enough that the card is busy for nearly all of it.
            Self::Whole(SearchTrial::new(workload, pool.clone(), pool.batch_size()), 5 * TURN)
        } else if setup.solver == Engine::Mrv.to_string() {
            Self::Whole(SearchTrial::new(workload, pool, 16), TURN)
        } else if is_crowded {
            Self::Whole(SearchTrial::new(workload, pool, BLOCK), TURN)
        } else {
            Self::Sliced(SearchTrial::new(workload, pool, BLOCK))
        }
    }

    /// With a file in `folder` that takes about `time`, if the search alone has `speed`.
    pub fn file(
        workload: &'a Workload,
        setup: &Setup,
        backend: Backend,
        folder: &Path,
        time: Duration,
        speed: f64,
    ) -> Result<Self> {
        // However many threads search, writing takes its 50 ns a puzzle or so.
        let count = (time.as_secs_f64() / (1.0 / speed + 50e-9)) as usize;
        let count = count.clamp(1, MOST_PUZZLES_IN_A_FILE);
        let input = folder.join(format!("{}-{}.txt", setup.workload, setup.threads));
        FileTrial::new(workload, input, count, backend, setup.threads).map(Self::File)
    }

    /// `None` if it is too slow to be measured.
    pub fn take(&self, waiting: &dyn Fn() -> Result<()>) -> Result<Option<Speeds>> {
        let steady = |speed| Speeds { mean: speed, peak: speed };
        Ok(match self {
            Self::Sliced(trial) => trial.run(SLICE, SLICES, waiting)?.map(|timeline| {
                let speeds = timeline.speeds();
                let mean = speeds.iter().sum::<f64>() / f64::from(SLICES);
                // No thread may have had a core before the deadline.
                let sliced = Speeds { mean, peak: speeds.into_iter().fold(0.0, f64::max) };
                if mean < 1.0 { steady(timeline.whole_speed()) } else { sliced }
            }),
            Self::Whole(trial, time) => {
                trial.rewind();
                trial.run(*time, 1, waiting)?.map(|timeline| steady(timeline.whole_speed()))
            }
            Self::File(trial) => Some(steady(trial.run()?)),
        })
    }
}
