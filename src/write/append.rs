//! The `append` format: each record as it came, with more fields after its own.

use std::io;

use super::delimited::write_field;
use super::encoder::{Answers, Encoder, Frame};
use super::records::{accept_alike, end_line, own_frame};
use super::table::{Field, Table};
use crate::read::{Batch, Holder, Outline, Record, Value, split_line_end};

pub struct Append {
    fields: Vec<Field>,
    blank: u8,
    /// The first input, whose format the output has.
    first: Outline,
}

impl Append {
    pub fn new(fields: Vec<Field>, blank: u8, first: &Outline) -> Result<Self, String> {
        Ok(Self { fields, blank, first: first.clone() })
    }

    /// Keeps the lines between records. Whichever of the rows and the header has fewer fields is padded,
    /// so that the new columns line up.
    fn to_lines(
        &self,
        table: &Table<'_>,
        joiner: u8,
        header_excess: isize,
        out: &mut Vec<u8>,
    ) -> u64 {
        let (batch, mut copied) = (table.batch, 0);
        let names: Vec<Value<'_>> =
            self.fields.iter().map(|it| Value::Text(it.name.as_bytes().into())).collect();
        let mut append =
            |record: &Record, values: &[Value<'_>], padding: isize, out: &mut Vec<u8>| {
                let (content, line_end) = split_line_end(batch.bytes_of(record));
                out.extend_from_slice(&batch.text[copied..record.span().start + content.len()]);
                out.extend(std::iter::repeat_n(joiner, padding.max(0) as usize));
                for (value, field) in values.iter().zip(&self.fields) {
                    out.push(joiner);
                    write_field(value, field.is_copied(), joiner, self.blank, out);
                }
                out.extend_from_slice(line_end);
                copied = record.span().end;
            };
        let mut headers =
            batch.records.records.iter().filter(|record| !record.is_data()).peekable();
        let rows = table.for_each_row(|record, _, row| {
            while let Some(header) = headers.next_if(|header| header.line < record.line) {
                append(header, &names, -header_excess, out);
            }
            append(record, row, header_excess, out);
        });
        headers.for_each(|header| append(header, &names, -header_excess, out));
        if copied < batch.records.used {
            out.extend_from_slice(&batch.text[copied..batch.records.used]);
            end_line(out);
        }
        rows
    }
}

impl Encoder for Append {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        let table = &answers.table(batch, &self.fields);
        match batch.outline().holder {
            Holder::Lines { joiner, header_excess } => {
                self.to_lines(table, joiner, header_excess, out)
            }
            Holder::Grids | Holder::Numbers => unreachable!("it was not accepted"),
        }
    }

    fn accept(&self, input: &Outline) -> Result<Option<String>, String> {
        match &input.holder {
            Holder::Lines { .. } => accept_alike(&self.first, input),
            other @ (Holder::Grids | Holder::Numbers) => Err(format!(
                "the append format needs one puzzle a line, JSON or Parquet, and this has {}; try --format csv",
                other.name()
            )),
        }
    }

    fn frame(&self, threads: usize) -> io::Result<Frame> {
        own_frame(&self.first.holder, threads)
    }
}
