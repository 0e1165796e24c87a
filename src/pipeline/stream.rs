//! Reads and decodes on a thread of its own, so that waiting for input holds up nothing else.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use crossbeam_channel::{Receiver, bounded};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use liblzma::read::XzDecoder;

const BLOCK: usize = 1 << 18;
const BLOCKS_AHEAD: usize = 16;
/// How many bytes niffler needs to tell an archive.
const MAGIC: usize = 5;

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
        if let Err(error) = pump() {
            // No one listens if the job is over.
            _ = sender.send(Err(error));
        }
    });
    receiver
}

/// Unpacks an archive, and turns UTF-16 into UTF-8.
pub fn decode(reader: Box<dyn Read + Send>) -> io::Result<Box<dyn Read>> {
    let (mut reader, mut magic) = (BufReader::with_capacity(1 << 16, reader), Vec::new());
    // A short first line, such as `end`, must not wait for more.
    while magic.len() < MAGIC && (magic.is_empty() || !magic.is_ascii()) {
        if (&mut reader).take((MAGIC - magic.len()) as u64).read_until(b'\n', &mut magic)? == 0 {
            break;
        }
    }
    let may_be_archive = magic.len() == MAGIC;
    let mut reader: Box<dyn Read> = Box::new(Cursor::new(magic).chain(reader));
    if may_be_archive {
        reader = match niffler::sniff(reader).map_err(io::Error::other)? {
            (plain, niffler::Format::No) => plain,
            (_, niffler::Format::Bzip) => {
                return Err(io::Error::other("bzip2 is not read; pipe it through bzcat"));
            }
            // niffler's own would stop, without a word, after the first of several joined archives.
            (xz, niffler::Format::Lzma) => {
                Box::new(Archive(Box::new(XzDecoder::new_multi_decoder(xz))))
            }
            (archive, _) => {
                Box::new(Archive(niffler::get_reader(archive).map_err(io::Error::other)?.0))
            }
        };
    }
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)))
}

/// Whether a file that starts with `head` needs no decoding.
pub fn is_plain(head: &[u8]) -> bool {
    niffler::sniff(Box::new(head)).map_or(true, |(_, format)| format == niffler::Format::No)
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
