//! Reads on a thread of its own, so that waiting for input holds up nothing else.

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::block::{BLOCK, Block, Spares};

const BLOCKS_AHEAD: usize = 16;

/// Bytes as they arrive. The channel closes at the end of the input, or after an error.
pub type Blocks = Receiver<io::Result<Block>>;

/// The reading thread's end of the channel. Each write is a block, and fails once the job is over.
pub struct Outlet(Sender<io::Result<Block>>);

pub fn spawn(produce: impl FnOnce(&mut Outlet) -> io::Result<()> + Send + 'static) -> Blocks {
    let (sender, receiver) = bounded(BLOCKS_AHEAD);
    let mut outlet = Outlet(sender.clone());
    let started = std::thread::Builder::new().spawn(move || {
        // Left alone, a panic would close the channel just as the end of the input does.
        let produced = catch_unwind(AssertUnwindSafe(|| produce(&mut outlet)));
        if let Err(error) =
            produced.unwrap_or_else(|_| Err(io::Error::other("its reader panicked")))
        {
            // No one listens if the job is over.
            _ = outlet.0.send(Err(error));
        }
    });
    if let Err(cause) = started {
        _ = sender.send(Err(io::Error::other(format!("cannot start a thread: {cause}"))));
    }
    receiver
}

impl Outlet {
    /// Passes on each read as it comes, since a program may wait for its answer before it sends more.
    pub fn pour(&mut self, mut reader: impl Read) -> io::Result<()> {
        let spares = Spares::default();
        loop {
            match Block::read(&mut reader, &spares) {
                Ok(block) if block.as_ref().is_empty() => return Ok(()),
                Ok(block) => self.send(block)?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn send(&mut self, block: Block) -> io::Result<()> {
        self.0.send(Ok(block)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let block = &bytes[..bytes.len().min(BLOCK)];
        self.send(block.into()).map(|()| block.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
