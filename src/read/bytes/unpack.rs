//! Takes an input out of its wrappings, and turns UTF-16 into UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::stream::Outlet;

/// How many bytes tell a wrapping.
const MAGIC: u64 = 10;

#[derive(Clone, Copy)]
enum Wrapping {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Wrapping {
    fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', b'S', b'Y', ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => Some(Self::Bzip2),
            _ => None,
        }
    }
}

pub fn unpack(reader: &mut dyn Read, out: &mut Outlet) -> io::Result<()> {
    let (mut reader, mut magic) = (BufReader::with_capacity(1 << 16, reader), Vec::new());
    // A short first line, such as `end`, must not wait for more. No magic number has a line end.
    (&mut reader).take(MAGIC).read_until(b'\n', &mut magic)?;
    let wrapping = Wrapping::of(&magic);
    let packed = Cursor::new(magic).chain(reader);
    // Each of these reads on through archives that are joined end to end.
    let unpacked: Box<dyn Read> = match wrapping {
        None => Box::new(packed),
        Some(Wrapping::Gzip) => Box::new(Explained(flate2::bufread::MultiGzDecoder::new(packed))),
        Some(Wrapping::Zstd) => {
            let mut decoder = zstd::Decoder::with_buffer(packed)?;
            // As `zstd --long=31` needs. Only what a frame declares is allocated.
            decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
            Box::new(Explained(decoder))
        }
        Some(Wrapping::Xz) => {
            Box::new(Explained(liblzma::bufread::XzDecoder::new_multi_decoder(packed)))
        }
        Some(Wrapping::Bzip2) => {
            return Err(io::Error::other("bzip2 is not read; pipe it through bzcat"));
        }
    };
    out.pour(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked))
}

/// Whether a file that starts with `head` needs no unpacking.
pub fn is_plain(head: &[u8]) -> bool {
    Wrapping::of(head).is_none()
        && Encoding::for_bom(head).is_none_or(|(encoding, _)| encoding == UTF_8)
}

pub fn utf8_bom_length(head: &[u8]) -> u64 {
    Encoding::for_bom(head).map_or(0, |(_, length)| length as u64)
}

/// Says what a decompressor's terse errors mean.
struct Explained<R>(R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::new(
                error.kind(),
                format!("the archive is truncated, damaged or too demanding ({error})"),
            ),
        })
    }
}
