//! Makes one stream of whole rows from the arrays of an archive, or from an array in Fortran order.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use super::header::{ARCHIVE_MARK, Arrays, Declared, Packing};
use crate::read::framed::CUT_SHORT;

const BLOCK: usize = 1 << 18;

fn declared(reader: impl Read) -> io::Result<Declared> {
    Declared::read(reader).and_then(|it| it.ok_or(CUT_SHORT.into())).map_err(io::Error::other)
}

/// Gives the rows of an array whose first index runs fastest.
struct Transposed {
    file: File,
    start: u64,
    rows: u64,
    item_bytes: usize,
    /// For each item of a row, which run of `rows` items it lies in.
    runs: Vec<u64>,
    next_row: u64,
    block: io::Cursor<Vec<u8>>,
}

impl Transposed {
    /// `file` stands at the first item.
    fn new(mut file: File, rows: u64, arrays: &Arrays) -> io::Result<Self> {
        let (array, mut runs) = (&arrays.columns[0], vec![0]);
        let mut stride = 1;
        for &dim in &array.dims {
            runs = runs
                .iter()
                .flat_map(|run| (0..dim).map(move |index| run + index * stride))
                .collect();
            stride *= dim;
        }
        let (start, item_bytes) = (file.stream_position()?, array.bytes() / array.items().max(1));
        Ok(Self { file, start, rows, item_bytes, runs, next_row: 0, block: Default::default() })
    }

    fn refill(&mut self) -> io::Result<()> {
        let (size, row_bytes) = (self.item_bytes, self.item_bytes * self.runs.len());
        let rows = (self.rows - self.next_row).min((4 * BLOCK).div_ceil(row_bytes) as u64) as usize;
        let (mut block, mut run_bytes) = (vec![0; rows * row_bytes], vec![0; rows * size]);
        for (index, run) in self.runs.iter().enumerate() {
            self.file.seek(SeekFrom::Start(
                self.start + (run * self.rows + self.next_row) * size as u64,
            ))?;
            self.file.read_exact(&mut run_bytes)?;
            for (row, item) in block.chunks_exact_mut(row_bytes).zip(run_bytes.chunks_exact(size)) {
                row[index * size..][..size].copy_from_slice(item);
            }
        }
        (self.block, self.next_row) = (io::Cursor::new(block), self.next_row + rows as u64);
        Ok(())
    }
}

impl Read for Transposed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            self.refill()?;
        }
        self.block.read(buffer)
    }
}

/// `file` is a whole `.npy` file in Fortran order.
pub fn gather_array(mut file: File, out: &mut dyn Write) -> io::Result<()> {
    let (rows, arrays) = declared(&mut file)?.rows("").map_err(io::Error::other)?;
    out.write_all(&arrays.header(rows))?;
    interleave(
        vec![(arrays.row_bytes(), Box::new(Transposed::new(file, rows, &arrays)?))],
        rows,
        out,
    )
}

/// The arrays that have a row for each grid become the columns. Others, such as settings, are passed
/// over. Each of `members` is a name and a `.npy` file.
pub fn gather_archive(members: Vec<(String, impl Read)>, out: &mut dyn Write) -> io::Result<()> {
    let in_array = |name: &str, cause: String| io::Error::other(format!("array {name}: {cause}"));
    let mut opened = Vec::new();
    for (name, mut reader) in members {
        let declared = declared(&mut reader).map_err(|it| in_array(&name, it.to_string()))?;
        opened.push((name, declared, reader));
    }
    let (rows, is_one_grid) =
        count_rows(opened.iter().map(|(name, declared, _)| (&**name, declared)))?;
    let mut all = Arrays { columns: Vec::new(), packing: Packing::Archive };
    let mut parts: Vec<(usize, Box<dyn Read + '_>)> = Vec::new();
    for (name, declared, mut reader) in opened {
        let arrays = match declared.shape.split_first() {
            _ if is_one_grid => match declared.rows(&name) {
                Ok((1, arrays)) => arrays,
                _ => continue,
            },
            Some((&first, dims)) if first == rows => declared
                .arrays(&name, dims)
                .map_err(|it| in_array(&name, it + ", or choose one with --member NAME"))?,
            _ => continue,
        };
        if arrays.row_bytes() > 1 << 20 {
            return Err(in_array(
                &name,
                "a row is longer than 1 MiB; choose an array with --member NAME".into(),
            ));
        }
        parts.push((
            arrays.row_bytes(),
            match declared.is_fortran && declared.shape.len() > 1 {
                false => Box::new(BufReader::with_capacity(BLOCK, reader)),
                true => {
                    let mut file = tempfile::tempfile()?;
                    io::copy(&mut reader, &mut file).and_then(|_| file.rewind())?;
                    Box::new(Transposed::new(file, rows, &arrays)?)
                }
            },
        ));
        all.columns.extend(arrays.columns);
    }
    out.write_all(&[ARCHIVE_MARK, &all.header(rows)].concat())?;
    interleave(parts, rows, out)
}

/// How many grids each array of grids has, and whether that is one with no row around it.
fn count_rows<'a>(
    arrays: impl Iterator<Item = (&'a str, &'a Declared)> + Clone,
) -> io::Result<(u64, bool)> {
    let of_grids = arrays.clone().filter_map(|(name, declared)| {
        let (rows, arrays) = declared.rows(name).ok()?;
        let is_one_grid = declared.shape.first() != Some(&rows);
        arrays.columns.iter().any(|column| column.may_hold_grids()).then_some((rows, is_one_grid))
    });
    // A column of 81 numbers looks like one grid.
    let (lone, stacked): (Vec<_>, Vec<_>) = of_grids.partition(|&(_, is_one_grid)| is_one_grid);
    let listed = arrays.clone().take(20).map(|(name, it)| format!("{name} {}", it.shape_text()));
    let listed = Vec::from_iter(listed).join(", ");
    let refusal = arrays
        .clone()
        .find_map(|(name, it)| Some(format!("array {name}: {}", it.rows(name).err()?)));
    match stacked.first().or(lone.first()) {
        Some(first) if stacked.iter().all(|it| it == first) => Ok(*first),
        Some(_) => {
            Err(format!("its arrays differ in length: {listed}; choose one with --member NAME"))
        }
        None => {
            Err(refusal.unwrap_or(format!("no array has the shape (N, 81) or (N, 9, 9): {listed}")))
        }
    }
    .map_err(io::Error::other)
}

/// Each part is the bytes that it has in a row, and a reader of those.
fn interleave(
    mut parts: Vec<(usize, Box<dyn Read + '_>)>,
    rows: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut out, mut row) = (BufWriter::with_capacity(BLOCK, out), Vec::new());
    for _ in 0..rows {
        for (length, reader) in &mut parts {
            row.resize(*length, 0);
            reader.read_exact(&mut row).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::other("an array is cut short"),
                _ => error,
            })?;
            out.write_all(&row)?;
        }
    }
    // An archive checks its sums at the end of each member.
    parts.iter_mut().try_for_each(|(_, reader)| reader.read(&mut [0]).map(drop))?;
    out.flush()
}
