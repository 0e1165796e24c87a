//! Fields that are copied from the inputs' own columns.

use crate::error::printable;
use crate::read::{Column, Outline, Type};
use crate::write::{Field, Supply};

/// The field `name`, `in.NAME` or `in.N`. It is an error if no input has it.
pub fn named(name: &str, inputs: &[&Outline]) -> Result<Field, String> {
    let Ok(column) = name.strip_prefix("in.").unwrap_or(name).parse();
    let is_empty = inputs.iter().all(|input| !input.has_puzzles);
    if is_empty || inputs.iter().any(|input| input.position(&column).is_some()) {
        return Ok(field(column, inputs));
    }
    let known: Vec<String> = all(inputs).into_iter().take(20).map(|field| field.name).collect();
    let known =
        if known.is_empty() { String::new() } else { format!("; there are {}", known.join(", ")) };
    Err(printable(&format!("no input has a column {column}{known}")))
}

/// Every column of every input, once for each name, in the order met.
pub fn all(inputs: &[&Outline]) -> Vec<Field> {
    let mut columns: Vec<Column> = Vec::new();
    for input in inputs {
        let mut is_copied = vec![false; input.names.len()];
        columns
            .iter()
            .filter_map(|column| input.position(column))
            .for_each(|index| is_copied[index] = true);
        for index in (0..input.names.len()).filter(|&index| !is_copied[index]) {
            // The second column of one name can be found only by its place.
            let by_name = Some(Column::at(index, &input.names))
                .filter(|it| input.position(it) == Some(index));
            columns.push(by_name.unwrap_or(Column::at(index, &[])));
        }
    }
    columns.into_iter().map(|column| field(column, inputs)).collect()
}

fn field(column: Column, inputs: &[&Outline]) -> Field {
    let kinds = inputs.iter().filter_map(|input| Some(input.types[input.position(&column)?]));
    let kind = kinds.reduce(|one, other| match (one, other) {
        _ if one == other => one,
        (Type::Integer, Type::Float) | (Type::Float, Type::Integer) => Type::Float,
        _ => Type::Text,
    });
    let name = match &column {
        Column::Name(name) => name.clone(),
        Column::Number(number) => format!("in.{number}"),
    };
    Field::new(&name, kind.unwrap_or(Type::Text), Supply::Own(column))
}

/// Puts `in.` before the name of each copied field that another field has.
pub fn tell_apart(fields: &mut [Field]) {
    for index in (0..fields.len()).rev() {
        while matches!(fields[index].supply, Supply::Own(_))
            && fields
                .iter()
                .filter(|field| field.name.eq_ignore_ascii_case(&fields[index].name))
                .count()
                > 1
        {
            fields[index].name.insert_str(0, "in.");
        }
    }
}
