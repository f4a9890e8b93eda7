//! Starts fixtures, through the runner if there is one, each in a clean folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::model::text::shell_line;
use crate::model::{Execution, Finished, Invocation, Observations, Runner, SIMULATE_VARIABLE};
use crate::process::{self, scratch_folder};

const MAX_OBSERVATION_BYTES: u64 = 256 << 20;

/// What `VALGRIND_OPTS` below asks for.
pub const CHECKER_STATUS: i32 = 97;

/// Unless the user set them: poison the heap, and make memory checkers fail the process.
const DEFAULT_ENVIRONMENT: [(&str, &str); 5] = [
    ("MALLOC_PERTURB_", "85"),
    // Blocks in glibc's per-thread cache escape both the poison and the count of freed bytes.
    ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0"),
    ("MallocScribble", "1"),
    ("UBSAN_OPTIONS", "halt_on_error=1"),
    (
        "VALGRIND_OPTS",
        "-q --error-exitcode=97 --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite",
    ),
];

pub struct Launcher {
    runner: Runner,
    timeout: Duration,
    /// Folders that no fixture is using. Reuse saves creating one for every case.
    idle: Mutex<Vec<PathBuf>>,
}

impl Launcher {
    pub fn new(runner: Runner, timeout: Duration) -> Launcher {
        Launcher { runner, timeout, idle: Mutex::default() }
    }

    pub fn runner_line(&self) -> Option<String> {
        let words = &self.runner.words;
        (!words.is_empty()).then(|| shell_line(words.iter().map(|word| word.to_string_lossy())))
    }

    /// What a fixture's environment gets unless the user's has it.
    pub fn default_environment() -> impl Iterator<Item = (&'static str, &'static str)> {
        DEFAULT_ENVIRONMENT.into_iter()
    }

    pub fn execute(&self, invocation: &Invocation) -> Result<Execution> {
        self.execute_within(invocation, self.timeout)
    }

    /// For set-up, which a timeout that was chosen to catch hangs quickly should not cut short.
    pub fn execute_patiently(&self, invocation: &Invocation) -> Result<Execution> {
        self.execute_within(invocation, self.timeout.max(Duration::from_secs(20)))
    }

    fn execute_within(&self, invocation: &Invocation, timeout: Duration) -> Result<Execution> {
        self.in_folder(|folder| {
            let channel = folder.join("observations");
            let process = self.run_in(folder, invocation, &channel, timeout)?;
            let mut bytes = Vec::new();
            match File::open(&channel) {
                Ok(file) => file.take(MAX_OBSERVATION_BYTES).read_to_end(&mut bytes).and(fs::remove_file(&channel))?,
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error).context("cannot read a fixture's observations"),
            }
            Ok(Execution { process, observations: Observations::parse(&bytes) })
        })
    }

    /// Lends a folder that has an empty `work` in it.
    pub fn in_folder<T>(&self, body: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        let folder = reused
            .map_or_else(|| scratch_folder().and_then(|new| fs::create_dir(new.join("work")).map(|()| new)), Ok)
            .with_context(|| format!("cannot make a folder in {}", std::env::temp_dir().display()))?;
        let result = body(&folder)?;
        if fs::read_dir(folder.join("work")).is_ok_and(|mut entries| entries.next().is_none()) {
            idle().push(folder);
        }
        Ok(result)
    }

    pub fn run_in(
        &self,
        folder: &Path,
        invocation: &Invocation,
        channel: &Path,
        timeout: Duration,
    ) -> Result<Finished> {
        let runner = &self.runner;
        let mut words = runner.words.iter().map(OsString::as_os_str).chain([invocation.program.as_os_str()]);
        let mut command = Command::new(words.next().context("a fixture has a program")?);
        // The fixture changes folder by itself, so the user's relative paths hold for the runner and the loader.
        command.args(words).arg(channel).arg(pair("fx.folder", &folder.join("work"))).args(&invocation.params);
        if let Some(input) = &invocation.input {
            let path = folder.join("input");
            fs::write(&path, input).with_context(|| format!("cannot write {}", path.display()))?;
            command.arg(pair("input", &path));
        }
        command.envs(runner.env.iter().cloned());
        command.envs(Launcher::default_environment().filter(|(name, _)| std::env::var_os(name).is_none()));
        command.env_remove(SIMULATE_VARIABLE).envs(invocation.env.iter().map(|(name, value)| (name, value)));
        let program = command.get_program().display().to_string();
        process::run(&mut command, timeout).with_context(|| format!("cannot start {program}"))
    }
}

/// The parameter that has a fixture read its input from an existing file.
pub fn input_argument(path: &Path) -> Result<OsString> {
    Ok(pair("input", &std::path::absolute(path)?))
}

fn pair(name: &str, path: &Path) -> OsString {
    OsString::from_iter([name.as_ref(), "=".as_ref(), path.as_os_str()])
}
