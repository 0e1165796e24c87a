//! Fields as Parquet columns.

use std::io;
use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::Result;
use parquet::schema::types::{SchemaDescriptor, Type as Node};

use super::file::frame;
use crate::puzzle::CELLS;
use crate::read::parquet::Schema;
use crate::read::parquet::packed::{push_cell, push_sized};
use crate::read::{Batch, Type, Value};
use crate::write::encoder::{Answers, Encoder, Frame, Site};
use crate::write::table::Field;

pub struct Parquet {
    pub fields: Vec<Field>,
    pub blank: u8,
}

impl Encoder for Parquet {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        answers.table(batch, &self.fields).for_each_row(|_, _, row| {
            push_sized(out, |out| pack_fields(&self.fields, row, self.blank, out))
        })
    }

    fn row_bytes(&self) -> usize {
        self.fields.len() * (CELLS + 14)
    }

    fn frame(&self, site: &Site) -> io::Result<Frame> {
        frame(&schema_with(None, &self.fields)?, self.fields.iter().map(|it| it.kind), site)
    }
}

/// Adds a cell for each of `fields`. Words such as `unsolvable` are nulls, except in a column of text.
#[inline]
pub fn pack_fields(fields: &[Field], row: &[Value<'_>], blank: u8, out: &mut Vec<u8>) {
    for (field, value) in fields.iter().zip(row) {
        let is_null = match (field.kind, value) {
            (_, Value::Null) | (Type::Grid, Value::Word(_)) => true,
            (Type::Grid | Type::Text, _) => false,
            (Type::Integer, _) => value.integer().is_none(),
            (Type::Float, _) => value.float().is_none(),
            (Type::Boolean, _) => !matches!(value, Value::Boolean(_)),
        };
        push_cell(&[(!is_null).into()], &[0], out, |out| match (field.kind, value) {
            _ if is_null => {}
            (Type::Integer, _) => out.extend(value.integer().unwrap_or_default().to_le_bytes()),
            (Type::Float, _) => out.extend(value.float().unwrap_or_default().to_le_bytes()),
            (Type::Boolean, _) => out.push(matches!(value, Value::Boolean(true)).into()),
            (_, Value::Text(text) | Value::Json(text)) => push_sized(out, |out| {
                out.extend_from_slice(String::from_utf8_lossy(text).as_bytes())
            }),
            _ => push_sized(out, |out| value.write(blank, out)),
        });
    }
}

/// The columns of `earlier`, then one for each of `fields`.
pub fn schema_with(earlier: Option<&Schema>, fields: &[Field]) -> Result<Schema> {
    let mut nodes = earlier.map_or(Vec::new(), |it| it.columns.root_schema().get_fields().to_vec());
    for field in fields {
        let (physical, logical) = match field.kind {
            Type::Grid | Type::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Type::Integer => (Physical::INT64, None),
            Type::Float => (Physical::DOUBLE, None),
            Type::Boolean => (Physical::BOOLEAN, None),
        };
        // Most readers refuse two columns of one name.
        let mut names =
            [field.name.clone()].into_iter().chain((2..).map(|it| format!("{}_{it}", field.name)));
        let name = names.find(|name| nodes.iter().all(|it| it.name() != name)).unwrap_or_default();
        let node = Node::primitive_type_builder(&name, physical).with_logical_type(logical);
        nodes.push(Arc::new(node.with_repetition(Repetition::OPTIONAL).build()?));
    }
    let root = Node::group_type_builder("schema").with_fields(nodes).build()?;
    // Other notes, such as Arrow's, list every column and would now be wrong.
    let notes = earlier
        .into_iter()
        .flat_map(|it| it.notes.iter().flatten())
        .filter(|it| it.key == "pandas");
    let notes = Some(Vec::from_iter(notes.cloned())).filter(|notes| !notes.is_empty());
    Ok(Schema { columns: Arc::new(SchemaDescriptor::new(Arc::new(root))), notes })
}
