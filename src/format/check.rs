//! What must hold of the reader for any bytes at all. Property tests and the fuzzer both ask this.

use super::{
    Answer, Content, Format, Layout, Reader, Records, Role, Source, Style, count_lines, cut, sniff,
};
use crate::Grid;

/// A record's place in its file, its line, and what it is.
type Seen = (u64, u64, u64, Result<Grid, String>);

/// Panics unless the fast path, the general reader, and any way of cutting `text` all read the same.
pub fn check_reader(text: &[u8], step: usize) {
    for role in [Role::Puzzles, Role::Answers] {
        let Ok(layout) = sniff(text, true, role, [None; 2]) else { continue };
        let layout = layout.expect("a whole file needs no more text");
        let partly = (1..)
            .map(|steps| steps * step.max(text.len() / 16))
            .take_while(|&length| length < text.len());
        if let Some(early) = partly
            .map(|length| sniff(&text[..length], false, role, [None; 2]))
            .find_map(Result::transpose)
        {
            assert_eq!(format!("{early:?}"), format!("{:?}", Ok::<_, String>(&layout)));
        }
        let whole = read(&layout, text, text.len(), text.len(), true);
        assert_eq!(read(&layout, text, text.len(), text.len(), false), whole, "the general reader");
        assert_eq!(read(&layout, text, text.len(), step, true), whole, "in chunks");
        assert_eq!(read(&layout, text, step, text.len(), true), whole, "as a stream");
    }
}

/// The text arrives `arriving` bytes at a time, and is cut into chunks of about `wanted`.
fn read(layout: &Layout, text: &[u8], arriving: usize, wanted: usize, fast: bool) -> Vec<Seen> {
    let (mut seen, mut batch) = (Vec::new(), Records::default());
    let (mut offset, mut arrived, mut lines) = (0, 0, 0);
    while offset < text.len() {
        let Some(length) =
            cut(layout, &text[offset..arrived], offset as u64, arrived == text.len(), wanted)
        else {
            assert!(arrived < text.len(), "the end of a file is always a chunk");
            arrived = text.len().min(arrived + arriving);
            continue;
        };
        let chunk = &text[offset..offset + length];
        let mut reader = Reader::new(layout, chunk, offset as u64);
        if !fast {
            reader = reader.without_fast_path();
        }
        while !reader.is_done() {
            reader.read(3, &mut batch);
            let mut puzzles = batch.puzzles.iter();
            for record in &batch.records {
                let content = match record.content {
                    Content::Puzzle { .. } => {
                        Ok(*puzzles.next().expect("each such record has a puzzle"))
                    }
                    Content::Invalid(fault) => {
                        Err(format!("{}: {}", offset + fault.at as usize, fault.cause))
                    }
                    Content::Header { repeat } => Err(format!("header, {repeat}")),
                };
                let (source, mut json) =
                    (Source { name: "", layout, text: chunk, lines_before: lines }, Vec::new());
                Style { format: Format::Jsonl, colour: false }.write(
                    &source,
                    record,
                    content.as_ref().ok(),
                    Answer::Multiple,
                    &mut json,
                );
                serde_json::from_slice::<serde_json::Value>(&json)
                    .expect("any record makes valid JSON");
                let line = lines + u64::from(record.line);
                assert_eq!(line, count_lines(&text[..offset + record.span().start]));
                seen.push((
                    (offset + record.span().start) as u64,
                    (offset + record.span().end) as u64,
                    line,
                    content,
                ));
            }
            assert!(puzzles.next().is_none());
        }
        if reader.stop.is_some() {
            break;
        }
        (offset, lines) = (offset + length, lines + u64::from(reader.lines));
    }
    seen
}
