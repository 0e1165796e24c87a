//! Compresses output a piece at a time. Archives joined end to end are one archive, so workers can.

use std::io::{self, Write};
use std::path::Path;

use zstd::zstd_safe::CParameter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
    Xz,
}

impl Compression {
    pub fn of_file(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_lowercase() {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            "xz" => Some(Self::Xz),
            _ => None,
        }
    }

    /// Adds a whole archive of `bytes` to `out`. The levels are low, as higher ones gain little on digits.
    pub fn pack(self, bytes: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Gzip => {
                let mut archive = flate2::write::GzEncoder::new(out, flate2::Compression::new(2));
                archive.write_all(bytes).and_then(|()| archive.try_finish())
            }
            Self::Zstd => {
                let mut archive = zstd::Encoder::new(out, 1)?;
                archive.include_checksum(true)?;
                // Short matches among digits cost time and save nothing.
                archive.set_parameter(CParameter::MinMatch(7))?;
                archive.set_parameter(CParameter::HashLog(10))?;
                archive.write_all(bytes).and_then(|()| archive.do_finish())
            }
            Self::Xz => liblzma::copy_encode(bytes, out, 0),
        }
    }
}
