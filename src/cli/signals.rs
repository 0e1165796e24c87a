//! Ctrl-C, SIGTERM, a closed pipe, and the signal that a mapped file raises when it is cut short.

use std::io;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Exit, say};
use crate::Cancel;

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A job that has not stopped by now is stuck writing to a pipe that no one reads.
const GRACE: Duration = Duration::from_millis(700);

/// Returns the flag that an interrupt raises. The handler itself raises it, because Ctrl-C also ends
/// the program that feeds us, and the end of its output must not pass for the end of the puzzles.
pub fn watch() -> io::Result<Cancel> {
    let cancel = Cancel::new();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, cancel.flag())?;
    }
    let watched = cancel.clone();
    std::thread::Builder::new().spawn(move || {
        while !watched.is_cancelled() {
            std::thread::sleep(LOOK_EVERY);
        }
        std::thread::sleep(GRACE);
        say("interrupted");
        std::process::exit(Exit::Interrupted as i32);
    })?;
    Ok(cancel)
}

#[cfg(unix)]
pub use unix::{report_faults, stdout_is_closed};

#[cfg(not(unix))]
pub fn report_faults(_inputs: &str) {}

#[cfg(not(unix))]
pub fn stdout_is_closed() -> bool {
    false
}

#[cfg(unix)]
mod unix {
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::Exit;

    static CUT_SHORT: OnceLock<String> = OnceLock::new();

    /// Turns two signals that would kill the process without a word into errors.
    pub fn report_faults(inputs: &str) {
        CUT_SHORT.get_or_init(|| format!("ninefold: cannot read {inputs}: it was cut short while mapped; use --no-mmap for files that may change\n"));
        // SAFETY: the handler makes only calls that are safe in one. With SIGXFSZ ignored, a write past
        // the limit on file size fails like any other.
        unsafe {
            libc::signal(libc::SIGBUS, cut_short as *const () as libc::sighandler_t);
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        }
    }

    extern "C" fn cut_short(_: libc::c_int) {
        static TOLD: AtomicBool = AtomicBool::new(false);
        let message = CUT_SHORT.get().map_or("", String::as_str);
        // SAFETY: `pause`, `write` and `_exit` are async-signal-safe, and the message is never freed.
        unsafe {
            // Several threads may fault at once. The first one speaks and ends the process.
            while TOLD.swap(true, Ordering::Relaxed) {
                libc::pause();
            }
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(Exit::Failed as i32);
        }
    }

    /// Whether standard output is a pipe whose reader has gone. A write would say so too, but the next
    /// answer may be hours away.
    pub fn stdout_is_closed() -> bool {
        let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
        // SAFETY: one live `pollfd`, and no wait.
        unsafe { libc::poll(&raw mut stdout, 1, 0) == 1 && stdout.revents & libc::POLLERR != 0 }
    }
}
