//! Starts fixtures, through the runner if there is one, each in a clean folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::groups::scratch_folder;
use super::observations::Observations;
use super::process::{self, Finished};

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

/// One run of a fixture.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    pub program: PathBuf,
    /// `NAME=VALUE` pairs.
    pub params: Vec<OsString>,
    pub input: Option<Vec<u8>>,
    pub env: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Execution {
    pub process: Finished,
    pub observations: Observations,
}

/// What a fixture is started through, such as an emulator.
pub struct Runner {
    pub words: Vec<OsString>,
    pub env: Vec<(&'static str, OsString)>,
}

pub struct Launcher {
    /// Set late, because finding it can take the compiler.
    pub runner: OnceLock<Runner>,
    pub timeout: Duration,
    /// Folders that no fixture is using. Reuse saves creating one for every case.
    idle: Mutex<Vec<PathBuf>>,
}

impl Launcher {
    pub fn new(timeout: Duration) -> Launcher {
        Launcher { runner: OnceLock::new(), timeout, idle: Mutex::default() }
    }

    pub fn runner_line(&self) -> Option<String> {
        let runner = self.runner.get().filter(|runner| !runner.words.is_empty())?;
        Some(crate::text::shell_line(runner.words.iter().map(|word| word.to_string_lossy())))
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
        let runner = self.runner.get().context("the session is not ready to run anything")?;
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
        command
            .env_remove(crate::plan::SIMULATE_VARIABLE)
            .envs(invocation.env.iter().map(|(name, value)| (name, value)));
        let program = command.get_program().display().to_string();
        let finished = process::run(&mut command, timeout).with_context(|| format!("cannot start {program}"))?;
        if let Some(line) = finished.stderr.lines().find(|line| line.contains(" the observation file: ")) {
            bail!("{line}");
        }
        Ok(finished)
    }
}

impl Invocation {
    /// Has the fixture read its input from an existing file.
    pub fn with_input_file(mut self, path: &Path) -> Result<Invocation> {
        self.params.push(pair("input", &std::path::absolute(path)?));
        Ok(self)
    }
}

fn pair(name: &str, path: &Path) -> OsString {
    OsString::from_iter([name.as_ref(), "=".as_ref(), path.as_os_str()])
}
