//! Tells what an input is wrapped in, and takes off any compression.

use std::io::{self, BufReader, Cursor, Read};

/// How many bytes tell any wrapping: tar's mark comes late.
const MAGIC: usize = 263;
/// An archive can be made to hold itself.
pub const MOST_LAYERS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Zip,
    Tar,
    Parquet,
    Array,
    /// Something that is not read, and what to tell the user of it.
    Foreign(&'static str),
}

pub const WORKBOOK: &str = "it is a workbook; save the sheet as CSV, with the puzzles as text";
pub const PICKLE: &str =
    "it is a pickle, which ninefold never loads; save the puzzles as .npy, Parquet or CSV";

impl Wrapping {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', b'S', b'Y', ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => Self::Bzip2,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [b'P', b'A', b'R', b'1', 0..9 | 14..32, ..] => Self::Parquet,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Array,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Foreign(WORKBOOK),
            [0x80, 2..=5, ..] => Self::Foreign(PICKLE),
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
                Self::Foreign("it is an Arrow or Feather file; save it as Parquet")
            }
            [0x89, b'H', b'D', b'F', ..] => {
                Self::Foreign("it is an HDF5 file; save the array as .npy")
            }
            [b'7', b'z', 0xbc, 0xaf, ..]
            | [b'R', b'a', b'r', b'!', 0x1a, ..]
            | [4, 0x22, 0x4d, 0x18, ..] => {
                Self::Foreign("it is a 7z, RAR or LZ4 archive; unpack it first")
            }
            _ if matches!(head.get(257..MAGIC), Some(b"ustar\0" | b"ustar ")) => Self::Tar,
            _ => return None,
        })
    }
}

/// An input with its compression taken off.
pub struct Peeled<'a> {
    pub reader: Box<dyn Read + 'a>,
    /// What it is still wrapped in.
    pub wrapping: Option<Wrapping>,
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "only holders seek"))]
    pub was_compressed: bool,
}

pub fn peel<'a>(mut reader: Box<dyn Read + 'a>) -> io::Result<Peeled<'a>> {
    for layer in 0..MOST_LAYERS {
        let magic = read_magic(&mut reader)?;
        let wrapping = Wrapping::of(&magic);
        let whole = Cursor::new(magic).chain(reader);
        let buffered = |whole| BufReader::with_capacity(1 << 16, whole);
        // Each of these reads on through archives that are joined end to end.
        reader = match wrapping {
            Some(Wrapping::Gzip) => {
                Box::new(Explained(flate2::bufread::MultiGzDecoder::new(buffered(whole))))
            }
            Some(Wrapping::Zstd) => {
                let mut decoder = zstd::Decoder::with_buffer(buffered(whole))?;
                // As `zstd --long=31` needs. Only what a frame declares is allocated.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Box::new(Explained(decoder))
            }
            Some(Wrapping::Xz) => {
                Box::new(Explained(liblzma::bufread::XzDecoder::new_multi_decoder(buffered(whole))))
            }
            #[cfg(feature = "formats")]
            Some(Wrapping::Bzip2) => {
                Box::new(Explained(bzip2::bufread::MultiBzDecoder::new(buffered(whole))))
            }
            _ => {
                return Ok(Peeled { reader: Box::new(whole), wrapping, was_compressed: layer > 0 });
            }
        };
    }
    Err(io::Error::other("it is packed over 8 layers deep"))
}

/// A short first line, such as `end`, must not wait for more. No wrapping has a line end before its mark.
fn read_magic(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let (mut magic, mut length) = (vec![0; MAGIC], 0);
    while length < MAGIC
        && !magic[..length].iter().any(|byte| b"\r\n".contains(byte))
        && Wrapping::of(&magic[..length]).is_none()
    {
        match reader.read(&mut magic[length..]) {
            Ok(0) => break,
            Ok(more) => length += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    magic.truncate(length);
    Ok(magic)
}

/// Says what a decompressor's terse errors mean.
pub struct Explained<R>(pub R);

pub fn explain(error: io::Error) -> io::Error {
    const DAMAGED: &str = "the archive is truncated, damaged or too demanding";
    match error.raw_os_error().is_some() || error.to_string().starts_with(DAMAGED) {
        true => error,
        false => io::Error::new(error.kind(), format!("{DAMAGED} ({error})")),
    }
}

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(explain)
    }
}
