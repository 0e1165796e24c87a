//! The small files that some commands write whole, beside their output.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, and not after a minute of timing. It changes no file.
pub fn check_writable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let is_input = path.is_file()
        && inputs
            .iter()
            .any(|input| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false));
    ensure!(!is_input, "cannot write {}: it is one of the inputs", path.display());
    let probe = match path.symlink_metadata() {
        Ok(_) if path.is_file() || path.is_dir() => {
            OpenOptions::new().append(true).open(path).map(drop)
        }
        Ok(_) => Ok(()),
        Err(_) => fs::File::create_new(path).and_then(|_| fs::remove_file(path)),
    };
    probe.with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses to write two reports to one place.
pub fn check_apart<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<()> {
    let mut earlier = Vec::new();
    for path in paths {
        let absolute = std::path::absolute(path)?;
        ensure!(!earlier.contains(&absolute), "{} is named for two outputs", path.display());
        earlier.push(absolute);
    }
    Ok(())
}
