//! Ctrl-C, SIGTERM, and the signal that a mapped file raises when it is cut short.

use std::time::Duration;

use super::{Exit, say};
use crate::Cancel;

/// A job that has not stopped by now is stuck writing to a pipe that no one reads.
const GRACE: Duration = Duration::from_millis(800);

/// Returns the flag that an interrupt raises.
pub fn watch() -> Result<Cancel, ctrlc::Error> {
    let cancel = Cancel::new();
    let flag = cancel.clone();
    ctrlc::set_handler(move || {
        flag.cancel();
        std::thread::sleep(GRACE);
        say("interrupted");
        std::process::exit(Exit::Interrupted as i32);
    })?;
    #[cfg(unix)]
    // SAFETY: the handler makes only calls that are safe in a signal handler. With SIGXFSZ ignored, a
    // write past the limit on file size fails like any other.
    unsafe {
        libc::signal(libc::SIGBUS, cut_short as *const () as libc::sighandler_t);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    Ok(cancel)
}

#[cfg(unix)]
extern "C" fn cut_short(_: libc::c_int) {
    use std::sync::atomic::{AtomicBool, Ordering};

    static TOLD: AtomicBool = AtomicBool::new(false);
    const MESSAGE: &str = "ninefold: an input file was cut short while it was mapped; \
                           use --no-mmap for files that may change\n";
    // SAFETY: `write`, `pause` and `_exit` are async-signal-safe, and the message is a live buffer.
    unsafe {
        // Several threads may fault at once. The first one speaks and ends the process.
        while TOLD.swap(true, Ordering::Relaxed) {
            libc::pause();
        }
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(Exit::Failed as i32);
    }
}
