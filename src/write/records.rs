//! Writes chosen records byte for byte, in the format that they came in.

use std::io;

use super::encoder::{Answers, Encoder, Frame, Site};
use super::template::Template;
use crate::read::{Batch, Holder, Outline};

pub struct OwnRecords {
    /// The first input, whose format the output has.
    pub first: Outline,
}

/// What goes between two records of a document.
pub fn joint(holder: &Holder) -> &[u8] {
    holder.enclosure().map_or(&[], |enclosure| &enclosure.joint)
}

/// Ends the line that `out` ends in, if nothing has.
pub fn end_line(out: &mut Vec<u8>) {
    if !matches!(out.last(), Some(b'\n' | b'\r')) {
        out.push(b'\n');
    }
}

impl Encoder for OwnRecords {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        let (mut chosen, mut template, mut rows) =
            (answers.chosen.iter().peekable(), Template::default(), 0);
        let holder = &batch.outline().holder;
        for (index, (record, puzzle)) in batch.records.iter().enumerate() {
            let (bytes, mut is_fitted) = (batch.bytes_of(record), false);
            while let Some(copy) = chosen.next_if(|chosen| chosen.record == index) {
                out.extend_from_slice(if rows > 0 { joint(&self.first.holder) } else { &[] });
                match copy.transform.zip(puzzle) {
                    Some((transform, puzzle)) => {
                        if !std::mem::replace(&mut is_fitted, true) {
                            template.fit(
                                &*batch.origin.layout,
                                bytes,
                                &batch.records.puzzles[puzzle],
                            );
                        }
                        template.write(bytes, &transform, out);
                    }
                    None => out.extend_from_slice(bytes),
                }
                // A last line stays without its end only where nothing can follow it.
                if holder.has_lines() && (copy.transform.is_some() || !batch.origin.is_last)
                    || *holder == Holder::JsonValues
                {
                    end_line(out);
                }
                rows += u64::from(record.is_data());
            }
        }
        rows
    }

    fn accept(&self, input: &Outline) -> Result<Option<String>, String> {
        accept_alike(&self.first, input)
    }

    fn frame(&self, site: &Site) -> io::Result<Frame> {
        own_frame(&self.first, site)
    }
}

/// Checks that the records of `input` can follow those of `first` in one file.
pub fn accept_alike(first: &Outline, input: &Outline) -> Result<Option<String>, String> {
    let is_text = |it: &Outline| matches!(it.holder, Holder::Lines { .. } | Holder::Grids);
    let is_empty = |it: &Outline| !it.has_puzzles && it.holder.has_lines();
    let (ours, theirs) = (input.holder.name(), first.holder.name());
    let difference = match ours == theirs {
        true => "its columns are not the first input's".into(),
        false => format!("it has {ours}, and the first input {theirs}"),
    };
    let advice = "`ninefold convert` makes one table of them";
    if first.holder != input.holder && !(is_text(first) && is_text(input)) {
        return match is_empty(first) && input.holder.has_lines()
            || is_empty(input) && first.holder.has_lines()
        {
            true => Ok(None),
            false => Err(format!("{difference}, so their records cannot share a file; {advice}")),
        };
    }
    let is_alike = first.holder == input.holder
        && first.names == input.names
        && first.choice.main == input.choice.main;
    let warning = format!("{difference}, so the output mixes shapes; {advice}");
    Ok((!is_alike && first.has_puzzles && input.has_puzzles).then_some(warning))
}

/// What goes around the records of `input`.
pub fn own_frame(input: &Outline, site: &Site) -> io::Result<Frame> {
    match (&input.holder, site) {
        #[cfg(feature = "formats")]
        (Holder::Arrays(arrays), site) => super::npy::frame(arrays, site),
        #[cfg(feature = "formats")]
        (Holder::Parquet(schema), site) => {
            super::parquet::frame(schema, input.types.iter().copied(), site)
        }
        (holder, _) => Ok(holder.enclosure().map_or_else(Frame::default, |enclosure| Frame {
            header: enclosure.opening.clone(),
            joint: enclosure.joint.clone(),
            keeps_ending: true,
            ..Frame::default()
        })),
    }
}
