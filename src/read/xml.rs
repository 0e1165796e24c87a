//! OpenSudoku's XML: each `game` is a record, and its attributes are the columns.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader, XmlVersion};

use super::columns::{Column, Wanted};
use super::fault::{Cause, Fault};
use super::framed::{self, CUT_SHORT, Framing, Next};
use super::grid_value::Places;
use super::layout::{Enclosure, Holder, Layout, Outline};
use super::records::Records;
use super::survey::{SURVEYED, Survey};
use super::value::{Type, Value};

struct Games;

fn reader(text: &[u8]) -> Reader<&[u8]> {
    let mut reader = Reader::from_reader(text);
    // A chunk starts in the middle of the document.
    (reader.config_mut().allow_unmatched_ends, reader.config_mut().check_end_names) = (true, false);
    reader
}

impl Framing for Games {
    fn start(&self) -> u64 {
        0
    }

    fn next(&self, text: &[u8], at: usize, _: bool) -> Next {
        let (mut reader, mut open) = (reader(&text[at..]), None);
        loop {
            let start = at + reader.buffer_position() as usize;
            let event = reader.read_event();
            let end = at + reader.buffer_position() as usize;
            match event {
                Ok(Event::Start(tag) | Event::Empty(tag))
                    if open.is_some() && tag.name().0 == "game" =>
                {
                    return Next::Damage("the XML is damaged: a game is not closed");
                }
                Ok(Event::Empty(tag)) if tag.name().0 == "game" => return Next::Record(start..end),
                Ok(Event::Start(tag)) if tag.name().0 == "game" => open = Some(start),
                Ok(Event::End(tag)) => match (tag.name().0, open) {
                    ("game", Some(open)) => return Next::Record(open..end),
                    ("opensudoku", None) => return Next::End(end),
                    _ => {}
                },
                Ok(Event::Eof) | Err(Error::Syntax(_)) => return Next::Unknown,
                Err(_) if end >= text.len() => return Next::Unknown,
                Err(_) => return Next::Damage("the XML is damaged, or is not UTF-8"),
                Ok(_) => {}
            }
        }
    }
}

fn tag(record: &[u8]) -> Option<BytesStart<'_>> {
    match reader(record).read_event().ok()? {
        Event::Start(tag) | Event::Empty(tag) => Some(tag),
        _ => None,
    }
}

fn fields(names: &[String], record: &[u8], out: &mut Vec<Value<'_>>) {
    let tag = tag(record);
    out.extend(names.iter().map(|name| {
        let attribute = tag.as_ref().and_then(|tag| tag.try_get_attribute(name).ok()?);
        let text = attribute
            .and_then(|it| Some(it.normalized_value(XmlVersion::default()).ok()?.into_owned()));
        text.map_or(Value::Null, |text| Value::Text(text.into_bytes().into()))
    }));
}

pub struct XmlLayout(Outline);

/// As [`holders::sniff`](super::holders::sniff), or `None` if the input is not XML.
pub fn sniff(
    head: &[u8],
    complete: bool,
    wanted: &Wanted,
) -> Option<Result<Option<XmlLayout>, String>> {
    let start = head.trim_ascii_start();
    (start.starts_with(b"<?xml") || start.starts_with(b"<opensudoku")).then(|| {
        let text = &head[..head.len().min(SURVEYED)];
        let wanted = &Wanted {
            main: wanted.main.clone().or(Some(Column::Name("data".into()))),
            ..wanted.clone()
        };
        let (mut survey, mut first) = (Survey::new(wanted, Vec::new()), None);
        for step in framed::steps(&Games, text, 0, complete) {
            match step {
                Next::Record(_) if survey.is_thorough() => break,
                Next::Record(span) => {
                    first.get_or_insert(span.start);
                    see(&text[span], &mut survey);
                }
                Next::Unknown if !complete && head.len() <= SURVEYED => return Ok(None),
                Next::Damage(cause) if first.is_none() => return Err(cause.into()),
                Next::Unknown if first.is_none() => {
                    let is_ours = memchr::memmem::find(text, b"<opensudoku").is_some();
                    return Err(if is_ours {
                        CUT_SHORT
                    } else {
                        "it is XML, but not OpenSudoku's"
                    }
                    .into());
                }
                Next::End(end) => {
                    _ = first.get_or_insert(memchr::memrchr(b'<', &text[..end]).unwrap_or(0))
                }
                Next::Unknown | Next::Damage(_) => {}
            }
        }
        let opening = &text[..first.unwrap_or(0)];
        let joint = opening[opening.trim_ascii_end().len()..].into();
        let holder = Holder::Xml(Enclosure {
            opening: opening.into(),
            joint,
            depth: memchr::memmem::find_iter(opening, b"<folder").count(),
        });
        survey.outline(holder, |_| Type::Text).map(|outline| Some(XmlLayout(outline)))
    })
}

fn see(record: &[u8], survey: &mut Survey<'_>) {
    for attribute in tag(record).iter().flat_map(|tag| tag.attributes().flatten().take(100)) {
        if !survey.names.iter().any(|name| name == attribute.key.0) {
            survey.names.push(attribute.key.0.into());
        }
    }
    let mut values = Vec::new();
    fields(&survey.names, record, &mut values);
    survey.see(&values);
}

impl Layout for XmlLayout {
    fn outline(&self) -> &Outline {
        &self.0
    }

    fn cut(&self, text: &[u8], offset: u64, complete: bool, wanted: usize) -> Option<usize> {
        framed::cut(&Games, text, offset, complete, wanted)
    }

    fn guess_cut(&self, text: &[u8], offset: u64, wanted: usize) -> Option<usize> {
        framed::guess_cut(&Games, text, offset, wanted)
    }

    fn read(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records) {
        let (main, mut values) =
            (self.0.names.get(self.0.choice.main..=self.0.choice.main), Vec::new());
        framed::read(&Games, text, offset, most, batch, |span, row, batch| {
            fields(main.unwrap_or_default(), &text[span.clone()], &mut values);
            let grid = values.pop().map_or(Err(Fault::new(0, Cause::MISSING)), |it| it.read_grid());
            batch.push_value(span, row, grid, None);
        });
    }

    fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>) {
        fields(&self.0.names, record, out);
    }

    fn places(&self, record: &[u8], column: usize) -> Option<Places> {
        let tag = tag(record)?;
        let value = tag.try_get_attribute(self.0.names.get(column)?).ok()??.value;
        // The value is a slice of the record.
        Places::of(value.as_bytes(), value.as_ptr().addr().checked_sub(record.as_ptr().addr())?)
    }

    fn count_lines(&self, text: &[u8], offset: u64) -> u64 {
        framed::count(&Games, text, offset)
    }

    fn may_hold_puzzles(&self, rest: &[u8]) -> bool {
        memchr::memmem::find(rest, b"<game").is_some()
    }
}
