//! Keeps a file that replaces another from being open to more people than that one was.

use std::fs::{File, Metadata, OpenOptions};

/// How to open a file that will replace `earlier`. If it is made, it is private from its first moment.
pub fn options_replacing(earlier: Option<&Metadata>) -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, earlier.map_or(0o666, |_| 0o600));
    #[cfg(not(unix))]
    let _ = earlier;
    options.read(true).write(true);
    options
}

pub fn make_private(file: &File) {
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
    #[cfg(not(unix))]
    let _ = file;
}

/// Gives `file` the group and permissions of `earlier`, less any that would now serve someone else.
/// Not all file systems can say so, and then the file stays as it was made.
#[cfg(unix)]
pub fn inherit(file: &File, earlier: &Metadata) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    const SETUID: u32 = 0o4000;
    const SETGID: u32 = 0o2000;

    _ = fchown(file, None, Some(earlier.gid()));
    let Ok(ours) = file.metadata() else { return };
    let mut mode = earlier.mode() & 0o7777;
    if ours.uid() != earlier.uid() {
        mode &= !(SETUID | SETGID);
    }
    if ours.gid() != earlier.gid() {
        let everyones = mode >> 3 & mode & 0o7;
        mode = mode & !(SETGID | 0o77) | everyones << 3 | everyones;
    }
    _ = file.set_permissions(PermissionsExt::from_mode(mode));
}

#[cfg(not(unix))]
pub fn inherit(file: &File, earlier: &Metadata) {
    _ = file.set_permissions(earlier.permissions());
}
