//! Handles the signals that end a run. This is the harness's only `unsafe` code.
#![allow(unsafe_code)]

use std::ptr;

use nix::libc;

/// `handler` runs on a thread of its own after SIGINT, SIGTERM or SIGHUP. Under `nohup`, SIGHUP stays ignored.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    // SAFETY: `sigaction` is plain data for which zeroes are valid, and with no new action the call only reads.
    let survives_hangup = unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    };
    // This fails if a host program has its own handler.
    let _ = ctrlc::set_handler(handler);
    if survives_hangup {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
}
