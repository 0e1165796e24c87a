//! The `jsonl` format: one JSON object a record.

use super::encoder::{Answers, Encoder};
use super::table::{Field, Values};
use crate::puzzle::CELLS;
use crate::read::{Batch, Content, Value, split_line_end};

pub fn write_string(text: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &String::from_utf8_lossy(text)).expect("a vector takes any write");
}

/// Writes what is known to need no escapes.
#[inline]
fn write_plain_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

#[inline]
pub fn write_value(value: &Value<'_>, blank: u8, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.extend(b"null"),
        Value::Float(number) if !number.is_finite() => out.extend(b"null"),
        Value::Grid(grid) => write_plain_string(&grid.text(blank), out),
        Value::Word(word) => write_plain_string(word.as_bytes(), out),
        Value::Text(text) => write_string(text, out),
        // What Python printed may not be JSON, and indented JSON would not stay on its line.
        Value::Json(text) => {
            match str::from_utf8(text).map(serde_json::from_str::<serde::de::IgnoredAny>) {
                Ok(Ok(_)) => out.extend(text.iter().filter(|byte| !b"\r\n".contains(byte))),
                _ => write_string(text, out),
            }
        }
        Value::AtLeast(count) => Value::Integer((*count).into()).write(blank, out),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => value.write(blank, out),
    }
}

/// `,"name":`
pub fn key(name: &str) -> Vec<u8> {
    let mut key = vec![b','];
    write_string(name.as_bytes(), &mut key);
    key.push(b':');
    key
}

/// About the most that `fields` take as the members of an object.
pub fn members_bytes(fields: &[Field]) -> usize {
    fields.iter().map(|field| key(&field.name).len() + CELLS + 2).sum()
}

/// The fields that the user has asked for, each under its name.
pub struct FieldObjects {
    fields: Vec<Field>,
    keys: Vec<Vec<u8>>,
    blank: u8,
}

impl FieldObjects {
    pub fn new(fields: Vec<Field>, blank: u8) -> Self {
        let mut keys: Vec<Vec<u8>> = fields.iter().map(|field| key(&field.name)).collect();
        keys[0][0] = b'{';
        Self { fields, keys, blank }
    }
}

impl Encoder for FieldObjects {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        answers.table(batch, &self.fields).for_each_row(|_, _, row| {
            for (key, value) in self.keys.iter().zip(row) {
                out.extend_from_slice(key);
                write_value(value, self.blank, out);
            }
            out.extend(b"}\n");
        })
    }

    fn row_bytes(&self) -> usize {
        members_bytes(&self.fields)
    }
}

/// A command's answer, after the record's place, its puzzle and a status.
pub struct AnswerObjects {
    answer: Field,
    /// Before any answer but a solution.
    key: Vec<u8>,
}

impl AnswerObjects {
    pub fn new(answer: Field) -> Self {
        Self { key: key(&answer.name), answer }
    }
}

impl Encoder for AnswerObjects {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        let mut opening = b"{\"file\":".to_vec();
        write_string(batch.origin.name.as_bytes(), &mut opening);
        opening.extend(b",\"line\":");
        answers.table(batch, std::slice::from_ref(&self.answer)).for_each_row(
            |record, puzzle, row| {
                out.extend_from_slice(&opening);
                Value::Integer((batch.line_of(record) + 1).into()).write(b'.', out);
                out.extend_from_slice(b",\"puzzle\":");
                match (
                    record.content,
                    puzzle,
                    puzzle.and_then(|index| batch.records.marks_of(index)),
                ) {
                    (Content::Puzzle { field: Some(start) }, ..) => {
                        write_plain_string(&batch.text[start as usize..][..CELLS], out);
                    }
                    (_, _, Some(marks)) => write_plain_string(&marks.text(), out),
                    (_, Some(index), None) => {
                        write_plain_string(&batch.records.puzzles[index].text(b'.'), out)
                    }
                    _ if batch.outline().holder.is_binary() => out.extend(b"null"),
                    _ => write_string(split_line_end(batch.bytes_of(record)).0, out),
                }
                out.extend_from_slice(b",\"status\":");
                match (record.content, &row[0]) {
                    (Content::Invalid(fault), _) => {
                        out.extend(b"\"invalid\",\"error\":");
                        write_string(fault.cause.to_string().as_bytes(), out);
                    }
                    (_, answer) => {
                        let status: &[&[u8]] = match (&answers.columns[0], answer) {
                            (_, Value::Word(_)) => &[],
                            (Values::Solutions(_), _) => &[b"\"solved\",\"solution\":"],
                            (_, Value::AtLeast(_)) => &[b"\"limit\"", &self.key],
                            (Values::Counts { .. }, _) => &[b"\"counted\"", &self.key],
                            (Values::Verdicts(_), _) => &[b"\"wrong\"", &self.key],
                            _ => &[b"\"ok\"", &self.key],
                        };
                        status.iter().for_each(|part| out.extend_from_slice(part));
                        write_value(answer, b'.', out);
                    }
                }
                out.extend_from_slice(b"}\n");
            },
        )
    }

    fn row_bytes(&self) -> usize {
        400
    }

    fn needs_lines(&self) -> bool {
        true
    }
}
