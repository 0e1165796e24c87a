//! Ctrl-C, SIGTERM, a closed pipe, and the signal that a mapped file raises when it is cut short.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use ninefold::Cancel;

use crate::terminal::{Exit, say};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A job that has not stopped by now is stuck writing to a pipe that no one reads.
const GRACE: Duration = Duration::from_millis(700);

/// Returns the flag that an interrupt raises. The handler itself raises it, because Ctrl-C also ends
/// the program that feeds us, and the end of its output must not pass for the end of the puzzles.
pub fn watch() -> io::Result<Cancel> {
    let flag = Arc::new(AtomicBool::new(false));
    let cancel = Cancel::from(flag.clone());
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    #[cfg(unix)]
    unix::note_the_terminal()?;
    let watched = cancel.clone();
    std::thread::Builder::new().spawn(move || {
        while !watched.is_cancelled() {
            std::thread::sleep(LOOK_EVERY);
        }
        std::thread::sleep(GRACE);
        say("interrupted");
        pass_on_ctrl_c();
        std::process::exit(Exit::Interrupted as i32);
    })?;
    Ok(cancel)
}

#[cfg(unix)]
pub use unix::{pass_on_ctrl_c, report_faults, stdout_is_closed};

#[cfg(not(unix))]
pub fn pass_on_ctrl_c() {}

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

    use crate::terminal::Exit;

    static CUT_SHORT: OnceLock<String> = OnceLock::new();

    static FROM_TERMINAL: AtomicBool = AtomicBool::new(false);

    pub fn note_the_terminal() -> std::io::Result<()> {
        let note = |signal: &libc::siginfo_t| {
            // On Linux the sender's id is also 0 for a program outside our container.
            #[cfg(target_os = "linux")]
            let from_terminal = signal.si_code == libc::SI_KERNEL;
            #[cfg(not(target_os = "linux"))]
            // SAFETY: every SIGINT has this field.
            let from_terminal = unsafe { signal.si_pid() } == 0;
            FROM_TERMINAL.fetch_or(from_terminal, Ordering::Relaxed);
        };
        // SAFETY: the handler only sets a flag.
        unsafe { signal_hook_registry::register_sigaction(libc::SIGINT, note) }.map(drop)
    }

    /// Ends the process by SIGINT if a terminal sent one. A shell leaves a loop only if its child
    /// died of the signal.
    pub fn pass_on_ctrl_c() {
        if FROM_TERMINAL.load(Ordering::Relaxed) {
            _ = signal_hook::low_level::emulate_default_handler(libc::SIGINT);
        }
    }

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
        // macOS reports a hang-up, and only to a caller that asks for some event.
        let closed = if cfg!(target_os = "linux") { libc::POLLERR } else { libc::POLLHUP };
        let mut stdout =
            libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
        // SAFETY: one live `pollfd`, and no wait.
        unsafe { libc::poll(&raw mut stdout, 1, 0) == 1 && stdout.revents & closed != 0 }
    }
}
