//! A window that moves over an input's text, whether that is mapped or streamed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Select, TryRecvError};
use memmap2::Mmap;

use super::block::{BLOCK, Block};
use super::spent::Spent;
use super::stream::{self, Blocks, Outlet};
use crate::error::Error;
use crate::read::layout::Layout;
use crate::read::records::Records;

/// The longest that the calling thread waits before it looks at the cancel flag and shows progress.
pub const TICK: Duration = Duration::from_millis(50);

/// Called before each wait. Its error ends the wait.
pub type Idle<'a> = &'a mut dyn FnMut() -> Result<(), Error>;

/// A file whose bytes need no unpacking, so that it can be mapped, measured and cut.
#[derive(Clone)]
pub struct Plain {
    pub path: PathBuf,
    /// The length of the byte order mark. Offsets count from after it.
    pub bom: u64,
    pub length: u64,
}

/// Some of an input's text, which a worker may keep.
#[derive(Clone)]
pub struct Text {
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
    /// Whether its end is only guessed to be a record's.
    is_guessed: bool,
}

impl Text {
    /// What is left after the first `used` bytes.
    pub fn after(&self, used: usize) -> Self {
        Self { range: self.range.start + used..self.range.end, ..self.clone() }
    }

    /// Brings in the page where a mapped file is likely to be cut, so many `chunks` like this one later.
    /// That fault would otherwise be the largest cost of the thread that cuts.
    pub fn prepare_cut(&self, chunks: usize) {
        let later = (*self.bytes).as_ref().get(self.range.end + chunks * self.range.len());
        std::hint::black_box(later.copied());
    }

    /// As [`Layout::read`], but it may end in a [`Stop::Miscut`](crate::read::Stop::Miscut).
    pub fn read(&self, layout: &dyn Layout, offset: u64, most: usize, batch: &mut Records) {
        batch.clear();
        match self.is_guessed {
            true => layout.read_guessed(self, offset, most, batch),
            false => layout.read(self, offset, most, batch),
        }
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.range.clone()]
    }
}

pub struct Source {
    name: String,
    /// The offset in the input of the first byte not yet taken.
    pub offset: u64,
    body: Body,
    miscuts: u32,
    /// The chunks still to be cut with care after the last of those.
    careful_cuts: u64,
}

enum Body {
    Mapped { map: Arc<Mmap>, rest: Range<usize>, released: usize },
    Streamed { blocks: Blocks, latest: Arc<Block>, taken: usize, state: State },
}

enum State {
    Open,
    Complete,
    Failed(io::Error),
}

impl Source {
    pub fn plain(name: &str, plain: &Plain, part: Range<u64>, mmap: bool) -> io::Result<Self> {
        let mut file = File::open(&plain.path)?;
        let (start, end) = (plain.bom + part.start, plain.bom + part.end);
        // SAFETY: the bytes are only read, through bounds-checked slices. No program can rule out that
        // another changes the file meanwhile; `Job::mmap` documents that, and is the way around it.
        let map = (mmap && start < end).then(|| unsafe { Mmap::map(&file) }.ok()).flatten();
        let body = match map.filter(|map| map.len() as u64 >= end) {
            Some(map) => {
                Body::Mapped { map: Arc::new(map), rest: start as usize..end as usize, released: 0 }
            }
            None => {
                file.seek(SeekFrom::Start(start))?;
                Body::streamed(stream::spawn(move |out| out.pour(file.take(end - start))))
            }
        };
        Ok(Self { name: name.into(), offset: part.start, body, miscuts: 0, careful_cuts: 0 })
    }

    /// `produce` runs on a thread of its own.
    pub fn streamed(
        name: &str,
        produce: impl FnOnce(&mut Outlet) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let body = Body::streamed(stream::spawn(produce));
        Self { name: name.into(), offset: 0, body, miscuts: 0, careful_cuts: 0 }
    }

    /// The text that has arrived and is not yet taken.
    pub fn available(&self) -> &[u8] {
        match &self.body {
            Body::Mapped { map, rest, .. } => &map[rest.clone()],
            Body::Streamed { latest, taken, .. } => &(**latest).as_ref()[*taken..],
        }
    }

    /// Whether all of the text has arrived.
    pub fn is_complete(&self) -> bool {
        matches!(self.body, Body::Mapped { .. } | Body::Streamed { state: State::Complete, .. })
    }

    pub fn is_used_up(&self) -> bool {
        self.is_complete() && self.available().is_empty()
    }

    /// The channel on which more text may arrive.
    pub fn blocks(&self) -> Option<&Blocks> {
        match &self.body {
            Body::Streamed { blocks, state: State::Open, .. } => Some(blocks),
            _ => None,
        }
    }

    /// Takes in one more block, or the news that there is none. Returns false if that would wait.
    fn pull(&mut self) -> bool {
        let Body::Streamed { blocks, latest, taken, state: state @ State::Open } = &mut self.body
        else {
            return false;
        };
        match blocks.try_recv() {
            Ok(Ok(mut block)) => {
                let rest = &(**latest).as_ref()[*taken..];
                if block.prepend(rest) {
                    *latest = Arc::new(block);
                } else {
                    // Workers may still be reading what was taken.
                    if *taken > 0 {
                        *latest = Arc::new(rest.into());
                    }
                    Arc::get_mut(latest).expect("none of it is handed out").append(block.as_ref());
                }
                *taken = 0;
            }
            Ok(Err(error)) => *state = State::Failed(error),
            Err(TryRecvError::Disconnected) => *state = State::Complete,
            Err(TryRecvError::Empty) => return false,
        }
        true
    }

    /// Reports a failed read, once. Ask only when the text before it has been dealt with.
    pub fn check(&mut self) -> Result<(), Error> {
        if let Body::Streamed { state: state @ State::Failed(_), .. } = &mut self.body
            && let State::Failed(error) = std::mem::replace(state, State::Complete)
        {
            return Err(Error::reading(&self.name)(error));
        }
        Ok(())
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.body, Body::Streamed { state: State::Failed(_), .. })
    }

    /// Waits until there is more text, or it is complete. It reports a failed read.
    pub fn wait(&mut self, idle: Idle<'_>) -> Result<(), Error> {
        self.await_more(idle).and_then(|()| self.check())
    }

    /// The same, but it leaves a failed read for [`check`](Self::check).
    pub fn await_more(&mut self, idle: Idle<'_>) -> Result<(), Error> {
        while !self.pull()
            && let Some(blocks) = self.blocks()
        {
            idle()?;
            let mut select = Select::new();
            select.recv(blocks);
            _ = select.ready_timeout(TICK);
        }
        Ok(())
    }

    /// Takes in what has arrived, until `wanted` bytes are available. Never waits.
    pub fn take_in(&mut self, wanted: usize) {
        while self.available().len() < wanted && self.pull() {}
    }

    /// Takes whole records, about `wanted` bytes of them if so many have arrived. Never waits.
    pub fn next_chunk(&mut self, layout: &dyn Layout, wanted: usize) -> Option<Text> {
        // A block that is near enough needs no copying.
        self.take_in(if wanted < 2 * BLOCK { wanted.min(BLOCK * 3 / 4) } else { wanted });
        loop {
            if let Some(length) =
                layout.cut(self.available(), self.offset, self.is_complete(), wanted)
            {
                return Some(self.take(length));
            }
            self.pull().then_some(())?;
        }
    }

    /// The same, but a mapped file may be cut on a guess. [`Text::read`] tells if that was wrong.
    pub fn guess_chunk(&mut self, layout: &dyn Layout, wanted: usize) -> Option<Text> {
        if self.careful_cuts == 0
            && matches!(self.body, Body::Mapped { .. })
            && let Some(length) = layout.guess_cut(self.available(), self.offset, wanted)
        {
            return Some(Text { is_guessed: true, ..self.take(length) });
        }
        self.careful_cuts = self.careful_cuts.saturating_sub(1);
        self.next_chunk(layout, wanted)
    }

    /// Goes back to `offset` after a wrong guess. That has wasted work, so guesses grow ever rarer.
    pub fn rewind(&mut self, offset: u64) {
        let Body::Mapped { rest, .. } = &mut self.body else { unreachable!("it was not guessed") };
        rest.start -= (self.offset - offset) as usize;
        (self.offset, self.miscuts) = (offset, self.miscuts + 1);
        self.careful_cuts = 4_u64.saturating_pow(self.miscuts);
    }

    /// Takes up to `most` bytes wherever they end, waiting for some. `None` at the end of the input.
    pub fn next_bytes(&mut self, most: u64, idle: Idle<'_>) -> Result<Option<Text>, Error> {
        drop(self.spent(self.offset));
        idle()?;
        while self.available().is_empty() && !self.is_complete() {
            self.wait(idle)?;
        }
        let length = self.available().len().min(most.min(1 << 20) as usize);
        Ok((length > 0).then(|| self.take(length)))
    }

    fn take(&mut self, length: usize) -> Text {
        self.offset += length as u64;
        match &mut self.body {
            Body::Mapped { map, rest, .. } => {
                rest.start += length;
                Text {
                    bytes: map.clone(),
                    range: rest.start - length..rest.start,
                    is_guessed: false,
                }
            }
            Body::Streamed { latest, taken, .. } => {
                *taken += length;
                Text { bytes: latest.clone(), range: *taken - length..*taken, is_guessed: false }
            }
        }
    }

    /// The mapped pages before `offset`, once there are enough to be worth giving back.
    pub fn spent(&mut self, offset: u64) -> Option<Spent> {
        // A multiple of any page size, huge pages included.
        const STEP: usize = 2 << 20;
        let Body::Mapped { map, rest, released } = &mut self.body else { return None };
        let end = (rest.start - (self.offset - offset) as usize) / STEP * STEP;
        let range = std::mem::replace(released, end)..end;
        (cfg!(unix) && !range.is_empty()).then(|| Spent { map: map.clone(), range })
    }
}

impl Body {
    fn streamed(blocks: Blocks) -> Self {
        Self::Streamed { blocks, latest: Arc::default(), taken: 0, state: State::Open }
    }
}
