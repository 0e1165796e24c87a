//! The `append` format: each record as it came, with more fields after its own.

use std::io;

use super::delimited::write_field;
use super::encoder::{Answers, Encoder, Frame, Site};
use super::jsonl::{key, members_bytes, write_value};
use super::records::{accept_alike, end_line, joint, own_frame};
use super::table::{Field, Table};
use crate::read::{Batch, Holder, Outline, Record, Value, json, split_line_end};

pub struct Append {
    pub fields: Vec<Field>,
    pub blank: u8,
    /// The first input, whose format the output has.
    pub first: Outline,
}

impl Append {
    /// Keeps the lines between records, except in lists. Whichever of the rows and the header has fewer fields is padded,
    /// so that the new columns line up.
    fn to_lines(
        &self,
        table: &Table<'_>,
        joiner: u8,
        header_excess: isize,
        out: &mut Vec<u8>,
    ) -> u64 {
        let (batch, mut copied, lists) = (table.batch, 0, table.lists());
        let names: Vec<Value<'_>> =
            self.fields.iter().map(|it| Value::Text(it.name.as_bytes().into())).collect();
        let mut append =
            |record: &Record, values: &[Value<'_>], padding: isize, out: &mut Vec<u8>| {
                let (content, line_end) = split_line_end(batch.bytes_of(record));
                let start = if lists.is_some() { record.span().start } else { copied };
                out.extend_from_slice(&batch.text[start..record.span().start + content.len()]);
                out.extend(std::iter::repeat_n(joiner, padding.max(0) as usize));
                for (value, field) in values.iter().zip(&self.fields) {
                    out.push(joiner);
                    write_field(value, field.is_copied(), joiner, self.blank, out);
                }
                out.extend_from_slice(line_end);
                copied = record.span().end;
            };
        let is_header = |record: &&Record| !record.is_data();
        let headers = match lists {
            Some(stretches) => {
                Vec::from_iter(stretches.iter().map(|it| &it.record).filter(is_header))
            }
            None => Vec::from_iter(batch.records.records.iter().filter(is_header)),
        };
        let mut headers = headers.into_iter().peekable();
        let rows = table.for_each_row(|record, _, row| {
            while let Some(header) = headers.next_if(|header| header.line < record.line) {
                append(header, &names, -header_excess, out);
            }
            append(record, row, header_excess, out);
        });
        headers.for_each(|header| append(header, &names, -header_excess, out));
        if copied < batch.records.used && lists.is_none() {
            out.extend_from_slice(&batch.text[copied..batch.records.used]);
            end_line(out);
        }
        rows
    }

    /// An object or a row of fields gains members. Anything else becomes the `puzzle` of a new object.
    fn to_json(&self, table: &Table<'_>, out: &mut Vec<u8>) -> u64 {
        let (outline, mut is_first) = (table.batch.outline(), true);
        let keys = Vec::from_iter(self.fields.iter().map(|field| key(&field.name)));
        let has_tuples = outline.names.len() > 1 && outline.names.concat().is_empty();
        table.for_each_row(|record, _, row| {
            out.extend_from_slice(if std::mem::take(&mut is_first) {
                &[]
            } else {
                joint(&self.first.holder)
            });
            let (text, line_end) = split_line_end(table.batch.bytes_of(record));
            let in_tuple = json::members_end(text, b'[').filter(|_| has_tuples);
            let end = json::members_end(text, b'{').or(in_tuple);
            let (head, tail) =
                end.map_or((&b"{\"puzzle\":"[..], &b"}"[..]), |end| text.split_at(end));
            out.extend_from_slice(head);
            if end.is_none() {
                write_value(&Value::Json(text.into()), self.blank, out);
            }
            for (key, value) in keys.iter().zip(row) {
                let key = if in_tuple.is_some() { &key[..1] } else { key };
                out.extend_from_slice(&key[usize::from(matches!(out.last(), Some(b'{' | b'[')))..]);
                write_value(value, self.blank, out);
            }
            out.extend_from_slice(tail);
            out.extend_from_slice(if outline.holder.enclosure().is_none() {
                line_end
            } else {
                &[]
            });
        })
    }

    #[cfg(feature = "formats")]
    fn to_parquet(&self, table: &Table<'_>, out: &mut Vec<u8>) -> u64 {
        use crate::read::parquet::packed::{contents, push_sized};

        table.for_each_row(|record, _, row| {
            push_sized(out, |out| {
                out.extend_from_slice(contents(table.batch.bytes_of(record)));
                super::parquet::pack_fields(&self.fields, row, self.blank, out);
            })
        })
    }
}

impl Encoder for Append {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        let table = &answers.table(batch, &self.fields);
        match batch.outline().holder {
            Holder::Lines { joiner, header_excess } => {
                self.to_lines(table, joiner, header_excess, out)
            }
            #[cfg(feature = "formats")]
            Holder::Parquet(_) => self.to_parquet(table, out),
            _ => self.to_json(table, out),
        }
    }

    fn row_bytes(&self) -> usize {
        members_bytes(&self.fields)
    }

    fn accept(&self, input: &Outline) -> Result<Option<String>, String> {
        match &input.holder {
            Holder::Lines { .. }
            | Holder::JsonLines
            | Holder::JsonValues
            | Holder::JsonArray(_) => accept_alike(&self.first, input),
            #[cfg(feature = "formats")]
            Holder::Parquet(_) => accept_alike(&self.first, input),
            other => Err(format!(
                "the append format needs one puzzle a line, JSON or Parquet, and this has {}; try --format csv",
                other.name()
            )),
        }
    }

    fn frame(&self, site: &Site) -> io::Result<Frame> {
        #[cfg(feature = "formats")]
        if let Holder::Parquet(schema) = &self.first.holder {
            let kinds =
                self.first.types.iter().copied().chain(self.fields.iter().map(|it| it.kind));
            return super::parquet::frame(
                &super::parquet::schema_with(Some(schema), &self.fields)?,
                kinds,
                site,
            );
        }
        own_frame(&self.first, site)
    }
}
