//! The `npy` format, and the frame around the rows of any NumPy file.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};

use zip::write::SimpleFileOptions;

use super::encoder::{Answers, Container, Encoder, Extent, Frame, Site};
use super::table::{Field, Values};
use crate::puzzle::Grid;
use crate::read::numpy::{Array, Arrays, Packing};
use crate::read::{Batch, Type, Value, grid_value};

/// One field as an array. Where there is no value it has zeros for a grid, -1, NaN or false.
pub struct Npy {
    field: Field,
    arrays: Arrays,
}

impl Npy {
    pub fn new(field: Field) -> Result<Self, String> {
        let (item, dims) = match field.kind {
            Type::Grid => ("|u1", vec![81]),
            Type::Integer => ("<i8", vec![]),
            Type::Float => ("<f8", vec![]),
            Type::Boolean => ("|b1", vec![]),
            Type::Text => {
                return Err(format!(
                    "the npy format holds grids or numbers, and {} is text",
                    field.name
                ));
            }
        };
        let item = item.parse().expect("these are NumPy's names");
        Ok(Self { field, arrays: Arrays::single(Array { name: String::new(), item, dims }) })
    }
}

impl Encoder for Npy {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        // As is usual, every record is a puzzle, and is solved.
        if let [Values::Solutions(findings)] = answers.columns[..]
            && findings.len() == batch.records.records.len()
            && findings.iter().all(|finding| finding.solutions == 1)
        {
            findings.iter().for_each(|finding| out.extend_from_slice(&finding.solution.0));
            return findings.len() as u64;
        }
        let table = answers.table(batch, std::slice::from_ref(&self.field));
        table.for_each_row(|_, _, row| match (self.field.kind, &row[0]) {
            (_, Value::Grid(grid)) => out.extend_from_slice(&grid.0),
            (Type::Integer, value) => out.extend(value.integer().unwrap_or(-1).to_le_bytes()),
            (Type::Float, value) => out.extend(value.float().unwrap_or(f64::NAN).to_le_bytes()),
            (Type::Boolean, value) => out.push(matches!(value, Value::Boolean(true)).into()),
            (_, value) => {
                out.extend(grid_value::answer(&value.text(), false).unwrap_or(Grid::EMPTY).0)
            }
        })
    }

    fn frame(&self, site: &Site) -> io::Result<Frame> {
        frame(&self.arrays, site)
    }
}

/// A header says how many rows follow, so it is written last: over the first one, if that can be.
pub fn frame(arrays: &Arrays, site: &Site) -> io::Result<Frame> {
    let (arrays, is_archive) = (arrays.clone(), arrays.packing == Packing::Archive);
    if site.can_seek && !is_archive {
        let header = arrays.header(0);
        let final_header = Some(Box::new(move |rows| arrays.header(rows)) as _);
        return Ok(Frame { header, stands_alone: true, final_header, ..Frame::default() });
    }
    let parts = match is_archive {
        true => arrays.columns.into_iter().map(Arrays::single).collect(),
        false => vec![arrays],
    };
    let parts = parts.into_iter().map(|part| Ok((part, BufWriter::new(tempfile::tempfile()?))));
    let held = HeldBack { parts: parts.collect::<io::Result<_>>()?, rows: 0, is_archive };
    Ok(Frame { container: Some(Box::new(held)), ..Frame::default() })
}

/// Keeps each array in a nameless file until its rows are counted.
struct HeldBack {
    parts: Vec<(Arrays, BufWriter<File>)>,
    rows: u64,
    is_archive: bool,
}

impl Container for HeldBack {
    fn add(&mut self, rows: &mut Vec<u8>, batches: &[Extent], _: &mut dyn Write) -> io::Result<()> {
        self.rows += batches.iter().map(|batch| batch.rows).sum::<u64>();
        if let [(_, file)] = &mut self.parts[..] {
            return file.write_all(rows);
        }
        let mut rows = &rows[..];
        while !rows.is_empty() {
            for (part, file) in &mut self.parts {
                file.write_all(rows.split_off(..part.row_bytes()).expect("rows come whole"))?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let write = |(part, file): &mut (Arrays, BufWriter<File>), mut out: &mut dyn Write| {
            out.write_all(&part.header(self.rows))?;
            file.rewind()?;
            // The default is slower into a file, and a quarter of a mebibyte into a pipe.
            io::copy(&mut BufReader::with_capacity(1 << 15, file.get_mut()), &mut out).map(drop)
        };
        if !self.is_archive {
            return write(&mut self.parts[0], out);
        }
        let mut archive = zip::ZipWriter::new_stream(out);
        let options = SimpleFileOptions::default().compression_level(Some(1)).large_file(true);
        for part in &mut self.parts {
            archive.start_file(format!("{}.npy", part.0.columns[0].name), options)?;
            write(part, &mut archive)?;
        }
        Ok(archive.finish().map(drop)?)
    }
}
