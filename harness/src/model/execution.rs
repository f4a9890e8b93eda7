//! One run of a fixture: how it is started, and what it left.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use nix::sys::signal::Signal;

use super::{Marker, Observations, Unjudged};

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

/// With which a fixture says that the disk had no room for its observations (`fx_observe.c`).
const DISK_FULL: (Ending, &str) = (Ending::Exited(70), "fixture error: the disk is full");

impl Execution {
    /// What the machine was short of, if that could explain whatever went wrong.
    pub fn shortage(&self) -> Option<Unjudged> {
        let Execution { process, observations } = self;
        if process.ending == DISK_FULL.0 && process.stderr.contains(DISK_FULL.1) {
            return Some(Unjudged::gap("the disk is full", "make room there, or set TMPDIR"));
        }
        // Few programs survive being refused memory or a thread, and a dead one cannot say that it was.
        let has_died = match process.ending {
            Ending::Exited(_) => observations.marker.is_none(),
            Ending::Signalled(_) => true,
            Ending::TimedOut(_) | Ending::OverMemory(_) | Ending::OverDisk(_) => return None,
        };
        let is_unexplained = !matches!(observations.marker, Some(Marker::Missing(_) | Marker::Unjudged(_)));
        let limits = if has_died { &observations.low_limits } else { &observations.reached_limits };
        (is_unexplained && !limits.is_empty()).then(|| {
            let reason = format!("it went wrong under `ulimit {}`, which may be the cause", limits.join(" "));
            Unjudged::gap(reason, "raise or lift that limit")
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut(Duration),
    /// Both hold the limit, in MiB.
    OverMemory(u64),
    OverDisk(u64),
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
            Ending::OverMemory(mib) => write!(out, "used more than {mib} MiB of memory (--memory)"),
            Ending::OverDisk(mib) => write!(out, "wrote more than {mib} MiB to its folder"),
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
