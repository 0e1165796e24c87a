//! Takes an input out of its wrappings, and turns UTF-16 into UTF-8.

use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::stream::Outlet;
use super::wrapping::{Peeled, Wrapping, peel};

pub enum Packed<'a> {
    /// A regular file, which can be read again and in any order.
    File(&'a File),
    Stream(&'a mut dyn Read),
}

/// `member` names the file to take from an archive. `depth` counts the archives around `packed`.
pub fn unpack(
    packed: Packed<'_>,
    member: Option<&str>,
    depth: usize,
    out: &mut Outlet,
) -> io::Result<()> {
    let (peeled, file) = match packed {
        Packed::File(file) => (peel(Box::new(file))?, Some(file)),
        Packed::Stream(reader) => (peel(Box::new(reader))?, None),
    };
    match peeled.wrapping {
        None => out.pour(
            DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(peeled.reader),
        ),
        Some(Wrapping::Foreign(what)) => Err(io::Error::other(what)),
        Some(_) => unpack_holder(peeled, file, member, depth, out),
    }
}

#[cfg(feature = "formats")]
fn unpack_holder(
    mut peeled: Peeled<'_>,
    file: Option<&File>,
    member: Option<&str>,
    depth: usize,
    out: &mut Outlet,
) -> io::Result<()> {
    use std::io::{Cursor, Seek};

    use super::archive;
    use crate::read::{numpy, parquet};

    if depth >= super::wrapping::MOST_LAYERS {
        return Err(io::Error::other("it is packed over 8 layers deep"));
    }
    // Zip, Parquet and Fortran order are not read front to back, so a stream goes to a nameless file.
    let was_compressed = peeled.was_compressed;
    let seekable = |mut reader: &mut dyn Read| {
        let mut whole = match file.filter(|_| !was_compressed) {
            Some(file) => file.try_clone()?,
            None => tempfile::tempfile()
                .and_then(|mut it| io::copy(&mut reader, &mut it).map(|_| it))?,
        };
        whole.rewind().map(|()| whole)
    };
    let inner = |reader: &mut dyn Read, out: &mut Outlet| {
        unpack(Packed::Stream(reader), None, depth + 1, out)
    };
    match peeled.wrapping {
        Some(Wrapping::Parquet) => parquet::decode(seekable(&mut peeled.reader)?, out),
        Some(Wrapping::Zip) => archive::unzip(seekable(&mut peeled.reader)?, member, out, inner),
        Some(Wrapping::Tar) => archive::untar(peeled.reader, file, member, out, inner),
        _ => {
            let mut head = Vec::new();
            peeled.reader.by_ref().take(super::stamp::END).read_to_end(&mut head)?;
            let is_transposed = numpy::is_in_fortran_order(&head);
            let mut whole = Cursor::new(head).chain(peeled.reader);
            if is_transposed {
                numpy::gather_array(seekable(&mut whole)?, out)
            } else {
                out.pour(whole)
            }
        }
    }
}

#[cfg(not(feature = "formats"))]
fn unpack_holder(
    _: Peeled<'_>,
    _: Option<&File>,
    _: Option<&str>,
    _: usize,
    _: &mut Outlet,
) -> io::Result<()> {
    Err(io::Error::other("Parquet, NumPy, zip, tar and bzip2 need ninefold's feature `formats`"))
}

/// Whether a file that starts with `head` needs no unpacking.
pub fn is_plain(head: &[u8]) -> bool {
    match Wrapping::of(head) {
        None => Encoding::for_bom(head).is_none_or(|(encoding, _)| encoding == UTF_8),
        #[cfg(feature = "formats")]
        Some(Wrapping::Array) => !crate::read::numpy::is_in_fortran_order(head),
        Some(_) => false,
    }
}

pub fn utf8_bom_length(head: &[u8]) -> u64 {
    Encoding::for_bom(head).map_or(0, |(_, length)| length as u64)
}
