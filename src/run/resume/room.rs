//! Claims the disk's room for a large write in one call. Otherwise ext4 books it a block at a time.

use std::fs::File;

#[cfg(target_os = "linux")]
use rustix::fs::{FallocateFlags, FsWord, fallocate, fstatfs, tell};

/// Only ext4 is known to gain, and Btrfs would not compress what is written to claimed room.
#[cfg(target_os = "linux")]
pub fn gains_from_claims(file: &File) -> bool {
    const EXT4: FsWord = 0xef53;
    fstatfs(file).is_ok_and(|system| system.f_type == EXT4)
}

/// For the `bytes` that are written next. If there is no room, that write will say so.
#[cfg(target_os = "linux")]
pub fn claim_room(file: &File, bytes: usize) {
    // Small claims would scatter a file that grows slowly.
    if bytes >= 128 << 10 {
        _ = tell(file).and_then(|at| fallocate(file, FallocateFlags::KEEP_SIZE, at, bytes as u64));
    }
}

#[cfg(not(target_os = "linux"))]
pub fn gains_from_claims(_: &File) -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
pub fn claim_room(_: &File, _: usize) {}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::MetadataExt;

    use super::*;

    /// A killed run's partial file must not end in zeros.
    #[test]
    fn a_claim_takes_room_after_the_answers_and_leaves_the_length() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&vec![b'1'; 1 << 20]).unwrap();
        let mebibytes_after = |claim| {
            claim_room(&file, claim);
            let metadata = file.metadata().unwrap();
            assert_eq!(metadata.len(), 1 << 20);
            (metadata.blocks() * 512) as f64 / f64::from(1 << 20)
        };
        let (small, large) = (mebibytes_after(100_000), mebibytes_after(1 << 20));
        if gains_from_claims(&file) {
            assert!(small < 1.05 && (2.0..2.05).contains(&large), "{small} {large}");
        }
    }
}
