//! The handlers of Unix signals. They make only calls that are safe in one.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ninefold::Cancel;

use crate::terminal::Exit;

static CUT_SHORT: OnceLock<String> = OnceLock::new();

static FROM_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Ends the process if it outlives an interrupt by `grace`. A timer does that, since to start a thread
/// would slow every short run.
pub fn end_after(grace: Duration, _: &Cancel) -> io::Result<()> {
    static IS_SET: AtomicBool = AtomicBool::new(false);
    let time = |it: Duration| libc::timeval {
        tv_sec: it.as_secs() as _,
        tv_usec: it.subsec_micros() as _,
    };
    let timer = libc::itimerval { it_interval: time(Duration::ZERO), it_value: time(grace) };
    let on_interrupt = move |signal: &libc::siginfo_t| {
        FROM_TERMINAL.fetch_or(is_ctrl_c(signal), Ordering::Relaxed);
        if !IS_SET.swap(true, Ordering::Relaxed) {
            // SAFETY: `overdue` is fit for a handler, and the timer is a live value.
            unsafe {
                libc::signal(libc::SIGALRM, overdue as *const () as libc::sighandler_t);
                libc::setitimer(libc::ITIMER_REAL, &raw const timer, std::ptr::null_mut());
            }
        }
    };
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler only sets flags and makes two plain system calls.
        unsafe { signal_hook_registry::register_sigaction(signal, on_interrupt) }?;
    }
    Ok(())
}

fn is_ctrl_c(signal: &libc::siginfo_t) -> bool {
    // On Linux the sender's id is also 0 for a program outside our container.
    #[cfg(target_os = "linux")]
    let from_terminal = signal.si_code == libc::SI_KERNEL;
    #[cfg(not(target_os = "linux"))]
    // SAFETY: every SIGINT and SIGTERM has this field.
    let from_terminal = unsafe { signal.si_pid() } == 0;
    from_terminal && signal.si_signo == libc::SIGINT
}

extern "C" fn overdue(_: libc::c_int) {
    tell("ninefold: interrupted\n");
    pass_on_ctrl_c();
    signal_hook::low_level::exit(Exit::Interrupted as i32);
}

/// Writes to standard error, with no lock and no allocation.
fn tell(message: &str) {
    // SAFETY: the pointer and the length are those of one string.
    unsafe { libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len()) };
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
    // Several threads may fault at once. The first one speaks and ends the process.
    while TOLD.swap(true, Ordering::Relaxed) {
        // SAFETY: it only waits.
        unsafe { libc::pause() };
    }
    tell(CUT_SHORT.get().map_or("", String::as_str));
    signal_hook::low_level::exit(Exit::Failed as i32);
}

/// Whether standard output is a pipe whose reader has gone. A write would say so too, but the next
/// answer may be hours away.
pub fn stdout_is_closed() -> bool {
    // macOS reports a hang-up, and only to a caller that asks for some event.
    let closed = if cfg!(target_os = "linux") { libc::POLLERR } else { libc::POLLHUP };
    let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
    // SAFETY: one live `pollfd`, and no wait.
    unsafe { libc::poll(&raw mut stdout, 1, 0) == 1 && stdout.revents & closed != 0 }
}
