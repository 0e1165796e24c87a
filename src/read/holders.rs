//! Tells from an input's first bytes what holds its records.

use std::sync::Arc;

use super::bytes::{Idle, Inspected, Source};
use super::columns::Wanted;
use super::layout::Layout;
use super::numbers::Numbers;
use super::text;
use crate::error::{Error, printable};

/// The layout of the input that starts with `head`, `None` if that takes more of it, or else why it has
/// no puzzles. `complete` says that there is no more.
pub fn sniff(
    head: &[u8],
    complete: bool,
    wanted: &Wanted,
) -> Result<Option<Arc<dyn Layout>>, String> {
    fn shared(layout: Option<impl Layout + 'static>) -> Option<Arc<dyn Layout>> {
        Some(Arc::new(layout?))
    }
    text::sniff(head, complete, wanted).map(shared)
}

/// Opens `input` and reads as far as its first puzzle. The source still has all of its bytes to give.
pub fn open(
    input: &mut Inspected,
    wanted: &Wanted,
    mmap: bool,
    idle: Idle<'_>,
) -> Result<(Source, Arc<dyn Layout>), Error> {
    let mut source = input.open(mmap)?;
    if input.is_numbers() {
        return Ok((source, Arc::new(Numbers::new())));
    }
    loop {
        let arrived = source.available().len();
        match sniff(source.available(), source.is_complete(), wanted) {
            Ok(Some(layout)) => return Ok((source, layout)),
            Ok(None) => source.check().and_then(|()| source.wait(idle))?,
            Err(cause) => return Err(Error::Input(printable(&format!("{}: {cause}", input.name)))),
        }
        source.take_in(2 * arrived);
    }
}
