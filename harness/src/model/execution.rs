//! One run of a fixture: how it is started, and what it left.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use nix::sys::signal::Signal;

use super::Observations;

/// Tells the reference which platform's support table to apply. No other library ever gets it.
pub const SIMULATE_VARIABLE: &str = "TICKPROOF_SIMULATE";

#[derive(Clone, Debug, Default)]
pub struct Invocation {
    pub program: PathBuf,
    /// `NAME=VALUE` pairs.
    pub params: Vec<OsString>,
    pub input: Option<Vec<u8>>,
    pub env: Vec<(String, String)>,
}

/// What a fixture is started through, such as an emulator.
pub struct Runner {
    pub words: Vec<OsString>,
    pub env: Vec<(&'static str, OsString)>,
}

#[derive(Clone, Debug)]
pub struct Execution {
    pub process: Finished,
    pub observations: Observations,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut(Duration),
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Ending::Exited(status) => write!(out, "exited with status {status}"),
            Ending::Signalled(number) => match Signal::try_from(number) {
                Ok(signal) => write!(out, "was killed by {signal}"),
                Err(_) => write!(out, "was killed by signal {number}"),
            },
            Ending::TimedOut(limit) => write!(out, "did not end within {} s", limit.as_secs_f64()),
        }
    }
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Ending {
        status.code().map_or_else(|| Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited)
    }
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
    pub duration: Duration,
}
