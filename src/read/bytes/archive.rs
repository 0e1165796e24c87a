//! Chooses the member of a zip or tar archive to read. Nothing is ever written under a member's name.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use zip::ZipArchive;

use super::stream::Outlet;
use super::wrapping::{Explained, PICKLE, WORKBOOK, explain, peel};
use crate::read::numpy;

const MOST_LISTED: usize = 20;
const MOST_ARRAYS: usize = 100;

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a member may hold puzzles, to go by its name.
fn is_data(path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    let is_about_the_rest = ["readme", "license", "licence", "copying"]
        .contains(&name.split('.').next().unwrap_or_default());
    !(name.is_empty() || name.starts_with('.') || path.contains("__MACOSX/") || is_about_the_rest)
}

fn is_called(path: &str, member: &str) -> bool {
    let names = [path, path.trim_start_matches("./"), file_name(path)];
    names.contains(&member) || path.strip_suffix(".npy") == Some(member)
}

fn list(paths: &[&String]) -> String {
    let listed =
        Vec::from_iter(paths.iter().take(MOST_LISTED).map(|path| path.as_str())).join(", ");
    match paths.len().checked_sub(MOST_LISTED + 1) {
        None => listed,
        Some(more) => format!("{listed} and {} more", more + 1),
    }
}

/// The index of the one of `paths` to read.
fn choose(paths: &[String], member: Option<&str>) -> io::Result<usize> {
    let matching = |test: &dyn Fn(&str) -> bool| Vec::from_iter(paths.iter().filter(|it| test(it)));
    let (data, exact) = (matching(&is_data), matching(&|path| Some(path) == member));
    let found = match member {
        None => data.clone(),
        Some(_) if !exact.is_empty() => exact,
        Some(member) => matching(&|path| is_called(path, member) && !path.contains("__MACOSX/")),
    };
    let cause = match (&found[..], member) {
        ([only], _) => return Ok(paths.iter().position(|path| path == *only).unwrap_or_default()),
        ([], None) => "the archive holds no data file".into(),
        ([], Some(member)) => format!("the archive has no member {member:?}, but {}", list(&data)),
        _ => format!(
            "the archive holds several data files: {}; choose one with --member NAME",
            list(&found)
        ),
    };
    Err(io::Error::other(cause))
}

/// One of several readers of a file, each with its own place in it.
#[derive(Clone)]
struct Bookmark<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Bookmark<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.offset))?;
        self.file.read(buffer).inspect(|&length| self.offset += length as u64)
    }
}

impl Seek for Bookmark<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(SeekFrom::Start(self.offset))?;
        self.file.seek(to).inspect(|&offset| self.offset = offset)
    }
}

/// Passes the chosen member to `read`, or else joins the arrays of a `.npz` file.
pub fn unzip(
    file: File,
    member: Option<&str>,
    out: &mut Outlet,
    read: impl Fn(&mut dyn Read, &mut Outlet) -> io::Result<()>,
) -> io::Result<()> {
    let explain = |error: zip::result::ZipError| explain(io::Error::other(error));
    let mut archive = ZipArchive::new(Bookmark { file: &file, offset: 0 }).map_err(explain)?;
    let paths = archive.file_names().map(|path| path.map(String::from));
    let paths = paths.collect::<Result<Vec<_>, _>>().map_err(explain)?;
    if archive.has_duplicate_names() {
        return Err(io::Error::other("the archive has two members of one name"));
    } else if paths.iter().any(|path| ["[Content_Types].xml", "mimetype"].contains(&&**path)) {
        return Err(io::Error::other(WORKBOOK));
    } else if paths.iter().any(|path| path.ends_with("/data.pkl")) {
        return Err(io::Error::other(PICKLE));
    }
    let is_array = |path: &String| path.ends_with(".npy") && !path.contains('/');
    if member.is_none() && (1..=MOST_ARRAYS).contains(&paths.len()) && paths.iter().all(is_array) {
        let mut copies = vec![archive; paths.len()];
        let arrays = copies.iter_mut().zip(&paths).enumerate().map(|(index, (copy, path))| {
            Ok((
                path[..path.len() - ".npy".len()].into(),
                Explained(copy.by_index(index).map_err(explain)?),
            ))
        });
        return numpy::gather_archive(arrays.collect::<io::Result<_>>()?, out);
    }
    let chosen = archive.by_index(choose(&paths, member)?).map_err(explain)?;
    read(&mut Explained(BufReader::with_capacity(1 << 16, chosen)), out)
}

/// Shows `each` the path and the bytes of every regular member.
fn walk_tar(
    reader: impl Read,
    mut each: impl FnMut(String, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut archive = tar::Archive::new(reader);
    for entry in archive.entries()? {
        let mut entry = entry.map_err(explain)?;
        if entry.header().entry_type().is_file() {
            each(String::from_utf8_lossy(&entry.path_bytes()).into(), &mut entry)?;
        }
    }
    // A compressed archive checks its sum at the very end.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
}

/// Passes the chosen member to `read`. The members of a `file` are listed first. Those of a stream can
/// be only after the first that fits has been read.
pub fn untar<'a>(
    mut reader: Box<dyn Read + 'a>,
    file: Option<&'a File>,
    member: Option<&str>,
    out: &mut Outlet,
    read: impl Fn(&mut dyn Read, &mut Outlet) -> io::Result<()>,
) -> io::Result<()> {
    let (mut paths, mut chosen) = (Vec::new(), None);
    if let Some(mut file) = file {
        let listed = walk_tar(reader, |path, _| {
            paths.push(path);
            Ok(())
        });
        // Damage is met again in its turn, after the answers before it.
        chosen = Some(choose(&paths, member).map_err(|cause| listed.err().unwrap_or(cause))?);
        file.rewind()?;
        (reader, paths) = (peel(Box::new(file))?.reader, Vec::new());
    }
    walk_tar(reader, |path, bytes| {
        if member.map_or_else(|| is_data(&path), |member| is_called(&path, member)) {
            chosen.get_or_insert(paths.len());
        }
        paths.push(path);
        if chosen == Some(paths.len() - 1) { read(bytes, out) } else { Ok(()) }
    })?;
    match choose(&paths, member)? {
        index if Some(index) == chosen => Ok(()),
        _ => Err(io::Error::other(
            "another member ends with that name; read the archive from a file",
        )),
    }
}
