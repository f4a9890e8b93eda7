//! Starts fixtures, through the runner if there is one, each in a clean folder.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::checkers::{SETTINGS, with_checks};
use super::folders::{Folders, WORK};
use crate::model::text::shell_line;
use crate::model::{Execution, Finished, Invocation, Observations, Runner, SIMULATE_VARIABLE, Setup};
use crate::process::{self, Limits};

/// What a case's folder may hold. `fx_limits.c` holds any one file to the same, the observations too.
const DISK_MIB: u64 = 256;
/// How often an execution is started again because the run was suspended in the middle of it.
const RESTARTS: usize = 2;
/// A user's file is in memory whole, and a library may build a tree of it. That much is on top of the limit.
const INPUT_COPIES: u64 = 4;

pub struct Launcher {
    runner: Runner,
    timeout: Duration,
    memory_mib: u64,
    folders: Folders,
}

impl Launcher {
    pub fn new(runner: Runner, setup: &Setup) -> Launcher {
        Launcher { runner, timeout: setup.timeout(), memory_mib: setup.memory_mib(), folders: Folders::default() }
    }

    pub fn runner_environment(&self) -> &[(&'static str, OsString)] {
        &self.runner.env
    }

    pub fn runner_line(&self) -> Option<String> {
        let words = &self.runner.words;
        (!words.is_empty()).then(|| shell_line(words.iter().map(|word| word.to_string_lossy())))
    }

    /// What a fixture's environment gets, besides the user's own options for each checker.
    pub fn default_environment() -> impl Iterator<Item = (&'static str, &'static str)> {
        SETTINGS.iter().map(|setting| (setting.variable, setting.value))
    }

    pub fn execute(&self, invocation: &Invocation) -> Result<Execution> {
        self.execute_within(invocation, self.timeout)
    }

    /// For set-up, which a timeout that was chosen to catch hangs quickly should not cut short.
    pub fn execute_patiently(&self, invocation: &Invocation) -> Result<Execution> {
        self.execute_within(invocation, self.timeout.max(Duration::from_secs(20)))
    }

    /// What was measured across a suspension says nothing, whether it would pass or fail.
    fn execute_within(&self, invocation: &Invocation, timeout: Duration) -> Result<Execution> {
        let once = || {
            self.in_folder(|folder| {
                let channel = folder.join("observations");
                let (process, was_suspended) = self.start(folder, invocation, &channel, timeout)?;
                let observations = read_observations(&channel).context("cannot read a fixture's observations")?;
                Ok((Execution { process, observations }, was_suspended))
            })
        };
        for _ in 0..RESTARTS {
            if let (execution, false) = once()? {
                return Ok(execution);
            }
        }
        Ok(once()?.0)
    }

    /// Lends a folder for [`Launcher::run_in`].
    pub fn in_folder<T>(&self, body: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        self.folders.lend(body)
    }

    pub fn run_in(
        &self,
        folder: &Path,
        invocation: &Invocation,
        channel: &Path,
        timeout: Duration,
    ) -> Result<Finished> {
        Ok(self.start(folder, invocation, channel, timeout)?.0)
    }

    /// Also returns whether the run was suspended meanwhile.
    fn start(
        &self,
        folder: &Path,
        invocation: &Invocation,
        channel: &Path,
        time: Duration,
    ) -> Result<(Finished, bool)> {
        let work = folder.join(WORK);
        let runner = &self.runner;
        let mut words = runner.words.iter().map(OsString::as_os_str).chain([invocation.program.as_os_str()]);
        let mut command = Command::new(words.next().context("a fixture has a program")?);
        // The fixture changes folder by itself, so the user's relative paths hold for the runner and the loader.
        command.args(words).arg(channel).arg(pair("fx.folder", &work)).args(&invocation.params);
        if let Some(input) = &invocation.input {
            let path = folder.join("input");
            fs::write(&path, input).with_context(|| format!("cannot write {}", path.display()))?;
            command.arg(pair("input", &path));
        }
        command.envs(runner.env.iter().cloned());
        command.envs(SETTINGS.iter().map(|setting| (setting.variable, setting.after_inherited())));
        command.env_remove(SIMULATE_VARIABLE);
        command.envs(invocation.env.iter().map(|(name, value)| (name, with_checks(name, value))));
        let memory_mib = Some(self.memory_mib.saturating_add(INPUT_COPIES * input_mib(invocation)));
        let program = command.get_program().display().to_string();
        process::run(&mut command, Limits { time, memory_mib, disk: Some((&work, DISK_MIB)) })
            .with_context(|| format!("cannot start {program}"))
    }
}

/// There are none if the library ended the process before the fixture began.
pub fn read_observations(channel: &Path) -> io::Result<Observations> {
    let mut bytes = Vec::new();
    match File::open(channel) {
        Ok(file) => drop(file.take(DISK_MIB << 20).read_to_end(&mut bytes)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    Ok(Observations::parse(&bytes))
}

/// The size of the file that [`input_argument`] named, if it did.
fn input_mib(invocation: &Invocation) -> u64 {
    let named = invocation.params.iter().find_map(|pair| pair.as_bytes().strip_prefix(b"input="));
    named.and_then(|path| fs::metadata(OsStr::from_bytes(path)).ok()).map_or(0, |file| file.len() >> 20)
}

/// The parameter that has a fixture read its input from an existing file.
pub fn input_argument(path: &Path) -> Result<OsString> {
    Ok(pair("input", &std::path::absolute(path)?))
}

fn pair(name: &str, path: &Path) -> OsString {
    OsString::from_iter([name.as_ref(), "=".as_ref(), path.as_os_str()])
}
