//! Systems whose only signal is an interrupt.

use std::time::Duration;
use std::{io, thread};

use ninefold::Cancel;

use crate::terminal::{Exit, say};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Ends the process if it outlives an interrupt by `grace`.
pub fn end_after(grace: Duration, cancel: &Cancel) -> io::Result<()> {
    let cancel = cancel.clone();
    let watch = move || {
        while !cancel.is_cancelled() {
            thread::sleep(LOOK_EVERY);
        }
        thread::sleep(grace);
        say("interrupted");
        std::process::exit(Exit::Interrupted as i32);
    };
    thread::Builder::new().spawn(watch).map(drop)
}

pub fn pass_on_ctrl_c() {}

pub fn report_faults(_inputs: &str) {}

pub fn stdout_is_closed() -> bool {
    false
}
