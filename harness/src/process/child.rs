//! Runs one process to its end or to a limit, whatever it prints or leaves behind.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};

use super::groups::Group;
use super::watch::{Limits, Watch};
use crate::model::{Ending, Finished};

/// Each of stdout and stderr keeps this many bytes of its start, and as many of its end.
const KEPT_BYTES: usize = 128 << 10;
/// How soon an exit is noticed while a child left behind holds the pipes open.
const POLL_MS: u8 = 20;
const TOOL_TIMEOUT: Duration = Duration::from_secs(1800);

/// Runs a compiler or the like and returns its output. A failure carries what it printed.
pub fn run_tool(command: &mut Command) -> Result<String> {
    Ok(run_quietly(command)?.stdout)
}

/// The same, for a caller that wants standard error too.
pub fn run_quietly(command: &mut Command) -> Result<Finished> {
    // Never the command's debug form, which holds the environment.
    let program = command.get_program().display().to_string();
    let limits = Limits { time: TOOL_TIMEOUT, memory_mib: None, disk: None };
    let (finished, _) = run(command, limits).with_context(|| format!("cannot start {program}"))?;
    ensure!(finished.ending == Ending::Exited(0), "{program} {}:\n{}", finished.ending, finished.stderr.trim_end());
    Ok(finished)
}

/// Also returns whether the harness was suspended meanwhile.
pub fn run(command: &mut Command, limits: Limits) -> io::Result<(Finished, bool)> {
    let mut group = Group::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let mut watch = Watch::new(limits, group.leader.id());
    let mut streams = [Capture::new(group.leader.stdout.take()), Capture::new(group.leader.stderr.take())];
    let mut pause = Duration::from_micros(20);
    let ending = loop {
        if streams.iter().any(|stream| stream.pipe.is_some()) {
            read_ready(&mut streams, POLL_MS)?;
        } else {
            // The pipes close a moment before the exit status is there.
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(POLL_MS.into()));
        }
        watch.count_time();
        let exit = group.leader.try_wait()?.map(|status| watch.disk_breach().unwrap_or(status.into()));
        if let Some(ending) = exit.or_else(|| watch.breach()) {
            break ending;
        }
    };
    drop(group);
    // Bounded, because a child that escaped the group may write for ever.
    for _ in 0..256 {
        if !read_ready(&mut streams, 0)? {
            break;
        }
    }
    let [stdout, stderr] = streams.map(Capture::into_text);
    Ok((Finished { ending, stdout, stderr, duration: watch.elapsed() }, watch.was_suspended()))
}

/// Returns whether any pipe had something to report.
fn read_ready(streams: &mut [Capture], timeout_ms: u8) -> io::Result<bool> {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut polled: Vec<PollFd> = pipes.map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)).collect();
    match poll(&mut polled, timeout_ms) {
        Err(Errno::EINTR) => return Ok(true),
        other => other?,
    };
    let ready: Vec<bool> = polled.iter().map(|pipe| pipe.any().unwrap_or(true)).collect();
    let open = streams.iter_mut().filter(|stream| stream.pipe.is_some());
    open.zip(&ready).filter(|(_, ready)| **ready).try_for_each(|(stream, _)| stream.read())?;
    Ok(ready.contains(&true))
}

struct Capture {
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    dropped: usize,
}

impl Capture {
    fn new(pipe: Option<impl Into<OwnedFd>>) -> Capture {
        Capture { pipe: pipe.map(|pipe| pipe.into().into()), kept: Vec::new(), dropped: 0 }
    }

    fn read(&mut self) -> io::Result<()> {
        let mut chunk = [0; 1 << 15];
        match self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut chunk))? {
            0 => self.pipe = None,
            length => self.kept.extend_from_slice(&chunk[..length]),
        }
        if self.kept.len() > 8 * KEPT_BYTES {
            self.drop_middle();
        }
        Ok(())
    }

    fn drop_middle(&mut self) {
        if self.kept.len() > 2 * KEPT_BYTES {
            self.dropped += self.kept.drain(KEPT_BYTES..self.kept.len() - KEPT_BYTES).len();
        }
    }

    fn into_text(mut self) -> String {
        self.drop_middle();
        if self.dropped > 0 {
            self.kept.splice(KEPT_BYTES..KEPT_BYTES, format!("\n[{} bytes left out]\n", self.dropped).into_bytes());
        }
        String::from_utf8_lossy(&self.kept).into_owned()
    }
}
