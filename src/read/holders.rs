//! Tells from an input's first bytes what holds its records.

use std::sync::Arc;

use super::bytes::{Idle, Inspected, Source};
use super::columns::Wanted;
use super::layout::Layout;
use super::numbers::Numbers;
use super::{json, text};
#[cfg(feature = "formats")]
use super::{numpy, parquet, xml};
use crate::error::{Error, printable};

/// The layout of the input that starts with `head`, `None` if that takes more of it, or else why it has
/// no puzzles. `complete` says that there is no more.
pub fn sniff(
    head: &[u8],
    complete: bool,
    wanted: &Wanted,
) -> Result<Option<Arc<dyn Layout>>, String> {
    // Each knows its own at once, and so text must come last: it takes anything.
    #[cfg(feature = "formats")]
    if let Some(sniffed) = (numpy::sniff(head, complete, wanted).map(shared))
        .or_else(|| parquet::sniff(head, complete, wanted).map(shared))
        .or_else(|| xml::sniff(head, complete, wanted).map(shared))
    {
        return sniffed;
    }
    json::sniff(head, complete, wanted)
        .map_or_else(|| shared(text::sniff(head, complete, wanted)), shared)
}

fn shared(
    sniffed: Result<Option<impl Layout + 'static>, String>,
) -> Result<Option<Arc<dyn Layout>>, String> {
    Ok(sniffed?.map(|layout| Arc::new(layout) as _))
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
    let (mut wanted, unhinted) = (wanted, &Wanted { main: None, ..wanted.clone() });
    loop {
        let arrived = source.available().len();
        match sniff(source.available(), source.is_complete(), wanted) {
            Ok(Some(layout)) => return Ok((source, layout)),
            // The records before the damage get their answers first.
            Ok(None) if source.has_failed() => match sniff(source.available(), true, wanted) {
                Ok(Some(layout)) if layout.outline().has_puzzles => return Ok((source, layout)),
                _ => source.check()?,
            },
            Ok(None) => source.await_more(idle)?,
            Err(_) if wanted.is_main_a_hint && wanted.main.is_some() => wanted = unhinted,
            Err(cause) => return Err(Error::Input(printable(&format!("{}: {cause}", input.name)))),
        }
        source.take_in(2 * arrived);
    }
}
