//! Reads and decodes on a thread of its own, so that waiting for input holds up nothing else.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crossbeam_channel::{Receiver, bounded};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

const BLOCK: usize = 1 << 18;
const BLOCKS_AHEAD: usize = 16;
/// How many bytes tell a compressor.
const MAGIC: usize = 10;

/// Text as it arrives. The channel closes at the end of the input, or after an error.
pub type Blocks = Receiver<io::Result<Vec<u8>>>;

pub fn spawn(open: impl FnOnce() -> io::Result<Box<dyn Read>> + Send + 'static) -> Blocks {
    let (sender, receiver) = bounded(BLOCKS_AHEAD);
    std::thread::spawn(move || {
        let pump = || {
            let (mut reader, mut block) = (open()?, vec![0; BLOCK]);
            loop {
                match reader.read(&mut block) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                    Ok(length)
                        if length > 0 && sender.send(Ok(block[..length].to_vec())).is_ok() => {}
                    Ok(_) => return Ok(()),
                }
            }
        };
        // Left alone, a panic would close the channel just as the end of the input does.
        let pumped = catch_unwind(AssertUnwindSafe(pump));
        if let Err(error) = pumped.unwrap_or_else(|_| Err(io::Error::other("its reader panicked")))
        {
            // No one listens if the job is over.
            _ = sender.send(Err(error));
        }
    });
    receiver
}

#[derive(Clone, Copy)]
enum Compressor {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Compressor {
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

    /// Each of these reads on through archives that are joined end to end.
    fn unpack(self, packed: impl BufRead + 'static) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Archive(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(packed)?;
                // As `zstd --long=31` needs. Only what a frame declares is allocated.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Box::new(decoder)
            }
            Self::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(packed)),
            Self::Bzip2 => {
                return Err(io::Error::other("bzip2 is not read; pipe it through bzcat"));
            }
        })))
    }
}

/// Unpacks an archive, and turns UTF-16 into UTF-8.
pub fn decode(reader: Box<dyn Read + Send>) -> io::Result<Box<dyn Read>> {
    let (mut reader, mut magic) = (BufReader::with_capacity(1 << 16, reader), Vec::new());
    // A short first line, such as `end`, must not wait for more. No magic number has a line end.
    (&mut reader).take(MAGIC as u64).read_until(b'\n', &mut magic)?;
    let compressor = Compressor::of(&magic);
    let reader = Cursor::new(magic).chain(reader);
    let reader = match compressor {
        Some(compressor) => compressor.unpack(reader)?,
        None => Box::new(reader),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)))
}

/// Whether a file that starts with `head` needs no decoding.
pub fn is_plain(head: &[u8]) -> bool {
    Compressor::of(head).is_none()
        && Encoding::for_bom(head).is_none_or(|(encoding, _)| encoding == UTF_8)
}

pub fn utf8_bom_length(head: &[u8]) -> u64 {
    Encoding::for_bom(head).map_or(0, |(_, length)| length as u64)
}

/// Says what a decompressor's terse errors mean.
struct Archive(Box<dyn Read>);

impl Read for Archive {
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
