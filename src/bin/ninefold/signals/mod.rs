//! Ctrl-C, SIGTERM, a closed pipe, and the signal that a mapped file raises when it is cut short.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod system;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use ninefold::Cancel;

pub use system::{pass_on_ctrl_c, report_faults, stdout_is_closed};

/// A job that has not stopped by now is stuck writing to a pipe that no one reads.
const GRACE: Duration = Duration::from_millis(700);

/// Returns the flag that an interrupt raises. The handler itself raises it, because Ctrl-C also ends
/// the program that feeds us, and the end of its output must not pass for the end of the puzzles.
pub fn watch() -> io::Result<Cancel> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    let cancel = Cancel::from(flag);
    system::end_after(GRACE, &cancel)?;
    Ok(cancel)
}
