//! Writes chosen records byte for byte, in the format that they came in.

use std::io;

use super::encoder::{Answers, Encoder, Frame};
use super::template::Template;
use crate::read::{Batch, Holder, Outline};

pub struct OwnRecords {
    /// The first input, whose format the output has.
    first: Outline,
}

impl OwnRecords {
    pub fn new(first: &Outline) -> Result<Self, String> {
        Ok(Self { first: first.clone() })
    }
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
        for (index, (record, puzzle)) in batch.records.iter().enumerate() {
            let (bytes, mut is_fitted) = (batch.bytes_of(record), false);
            while let Some(copy) = chosen.next_if(|chosen| chosen.record == index) {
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
                if batch.outline().holder.has_lines()
                    && (copy.transform.is_some() || !batch.origin.is_last)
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

    fn frame(&self, threads: usize) -> io::Result<Frame> {
        own_frame(&self.first.holder, threads)
    }
}

/// Checks that the records of `input` can follow those of `first` in one file.
pub fn accept_alike(first: &Outline, input: &Outline) -> Result<Option<String>, String> {
    let is_alike = first.holder == input.holder
        && first.names == input.names
        && first.choice.main == input.choice.main;
    let (ours, theirs) = (input.holder.name(), first.holder.name());
    let difference = if ours == theirs {
        "its columns are not the first input's".into()
    } else {
        format!("it has {ours}, and the first input {theirs}")
    };
    let message = format!(
        "{difference}, so the output mixes shapes; `ninefold convert` makes one table of them"
    );
    Ok((!is_alike && first.has_puzzles && input.has_puzzles).then_some(message))
}

/// What goes around the records of `holder`.
pub fn own_frame(holder: &Holder, _threads: usize) -> io::Result<Frame> {
    Ok(match holder {
        Holder::Lines { .. } | Holder::Grids | Holder::Numbers => Frame::default(),
    })
}
