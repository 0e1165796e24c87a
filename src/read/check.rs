//! What must hold of the reader for any bytes at all. Property tests and the fuzzer both ask this.

use super::answers::AnswerGrids;
use super::columns::{Role, Wanted};
use super::grid_value;
use super::holders::sniff;
use super::layout::Layout;
use super::records::{Content, Records, Stop};
use crate::puzzle::{Grid, Transform};

/// A record's place in its file, its line, and what it is.
type Seen = (usize, usize, u64, Result<Grid, String>);

/// Panics unless the fast path, the general reader, and any way of cutting `text` all read the same.
pub fn check_reader(text: &[u8], step: usize) {
    _ = grid_value::answer(text, true);
    for (role, is_prose) in [(Role::Puzzles, false), (Role::Answers, false), (Role::Answers, true)]
    {
        let wanted = &Wanted { role, is_prose, ..Wanted::default() };
        let Ok(layout) = sniff(text, true, wanted) else { continue };
        let layout = &*layout.expect("a whole file needs no more text");
        let whole = read(layout, text, text.len(), text.len(), 3);
        assert_eq!(read(layout, text, text.len(), text.len(), 1), whole, "the general reader");
        assert_eq!(read(layout, text, text.len(), step, 3), whole, "in chunks");
        assert_eq!(read(layout, text, step, text.len(), 3), whole, "as a stream");

        let lengths = (1..).map(|steps| steps * step.max(text.len() / 16));
        let partly = lengths.take_while(|&length| length < text.len());
        if let Some(early) =
            partly.map(|length| sniff(&text[..length], false, wanted)).find_map(Result::transpose)
        {
            let early = early.expect("the start of a sound file is not refused");
            assert_eq!(
                read(&*early, text, text.len(), text.len(), 3),
                whole,
                "from the start alone"
            );
        }
    }
}

/// The text arrives `arriving` bytes at a time, is cut into chunks of about `wanted`, and is read `most`
/// records at a time. Text that has all arrived is cut on guesses, but for a chunk after each wrong one.
fn read(
    layout: &dyn Layout,
    text: &[u8],
    arriving: usize,
    wanted: usize,
    most: usize,
) -> Vec<Seen> {
    let (mut seen, mut batch) = (Vec::new(), Records::default());
    let (mut offset, mut arrived, mut lines) = (0, 0, 0);
    let mut was_miscut = false;
    'chunks: while offset < text.len() {
        let (rest, complete) = (&text[offset..arrived], arrived == text.len());
        let may_guess = complete && !std::mem::take(&mut was_miscut);
        let guess = layout.guess_cut(rest, offset as u64, wanted).filter(|_| may_guess);
        let Some(length) = guess.or_else(|| layout.cut(rest, offset as u64, complete, wanted))
        else {
            assert!(arrived < text.len(), "the end of a file is always a chunk");
            arrived = text.len().min(arrived + arriving);
            continue;
        };
        let end = offset + length;
        let lines_at_end = lines + layout.count_lines(&text[offset..end], offset as u64);
        while offset < end {
            batch.clear();
            match guess {
                Some(_) => layout.read_guessed(&text[offset..end], offset as u64, most, &mut batch),
                None => layout.read(&text[offset..end], offset as u64, most, &mut batch),
            }
            check_answers(layout, &text[offset..end], &batch);
            for (record, puzzle) in batch.iter() {
                let span = offset + record.span().start..offset + record.span().end;
                let content = match (record.content, puzzle) {
                    (Content::Invalid(fault), _) => {
                        assert!((span.start..=span.end).contains(&(offset + fault.at as usize)));
                        Err(format!("{}: {}", offset + fault.at as usize, fault.cause))
                    }
                    (content, None) => Err(format!("{content:?}")),
                    (_, Some(index)) => Ok(batch.puzzles[index]),
                };
                check_record(layout, &text[span.clone()], content.as_ref().ok());
                seen.push((span.start, span.end, lines + u64::from(record.line), content));
            }
            (offset, lines) = (offset + batch.used, lines + u64::from(batch.lines));
            match batch.stop {
                None => assert!(batch.used > 0, "a reader that does not stop goes on"),
                Some(Stop::Miscut) => {
                    was_miscut = true;
                    continue 'chunks;
                }
                Some(_) => return seen,
            }
        }
        // The last line of all may lack its end.
        assert!(lines == lines_at_end || end == text.len() && lines == lines_at_end + 1);
    }
    seen
}

/// The quick way to the column after the puzzle finds what the general one does.
fn check_answers(layout: &dyn Layout, text: &[u8], batch: &Records) {
    for column in [1, 2].map(|later| layout.outline().choice.main + later) {
        let answers = AnswerGrids::in_column(layout, text, batch.records.iter(), column, false);
        for (record, answer) in batch.records.iter().zip(answers.iter()) {
            let general = layout.grid(&text[record.span()], column, false);
            assert_eq!(answer.copied(), general.map_err(|fault| fault.cause), "column {column}");
        }
    }
}

/// Any record's fields can be asked for, and any puzzle's places written to.
fn check_record(layout: &dyn Layout, record: &[u8], puzzle: Option<&Grid>) {
    let column = layout.outline().choice.main;
    layout.fields(record, &mut Vec::new());
    _ = layout.grid(record, column, true);
    if let Some((puzzle, places)) = puzzle.and_then(|it| Some((it, layout.places(record, column)?)))
    {
        places.write(record, 0, &Transform::seeded(0, 0, 0, 0).apply(puzzle), &mut Vec::new());
    }
}
