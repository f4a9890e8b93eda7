//! The C compiler for the target.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use super::cache::{Key, hash_file};
use crate::embedded::HOST;
use crate::run::run_tool;
use crate::text::shell_line;

pub struct Toolchain {
    pub target: String,
    /// The program with its leading arguments, `CFLAGS` among them.
    words: Vec<OsString>,
    pub ldflags: Vec<String>,
    pub version: String,
    /// Changes whenever the compiler or its flags do.
    pub identity: String,
}

impl Toolchain {
    pub fn detect(target: &str, chosen: Option<&str>) -> Result<Toolchain> {
        let mut build = cc::Build::new();
        // Unoptimised, so that a fixture makes exactly the calls and reads that its source shows.
        build.target(target).host(HOST).opt_level(0).debug(false).out_dir(std::env::temp_dir());
        build.cargo_metadata(false).cargo_warnings(false).emit_rerun_if_env_changed(false).shell_escaped_flags(true);
        let chosen = chosen.map(|line| command_words(line, "C compiler")).transpose()?.unwrap_or_default();
        if let Some(program) = chosen.first() {
            build.compiler(program);
        }
        let tool = build.try_get_compiler().context("cannot find a C compiler")?.to_command();
        let program = which::which(tool.get_program()).map_err(|_| {
            anyhow!("cannot find the C compiler `{}`; install it, or name one with --cc", tool.get_program().display())
        })?;
        let mut words = vec![program.clone().into_os_string()];
        words.extend(chosen.into_iter().skip(1).chain(tool.get_args().map(OsString::from)));

        let ldflags =
            shlex::split(&std::env::var("LDFLAGS").unwrap_or_default()).context("LDFLAGS has an open quote")?;
        let mut toolchain =
            Toolchain { target: target.to_owned(), words, ldflags, version: String::new(), identity: String::new() };
        let banner = run_tool(toolchain.command().arg("--version")).context("the C compiler does not work")?;
        let search_paths = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT"];
        let key = Key::default().words(&toolchain.words).word(&banner).word(hash_file(&program)?);
        toolchain.identity = key.words(search_paths.map(|name| std::env::var_os(name).unwrap_or_default())).name();
        toolchain.version = banner.lines().next().unwrap_or_default().to_owned();
        Ok(toolchain)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    pub fn command_line(&self) -> String {
        shell_line(self.words.iter().map(|word| word.to_string_lossy()))
    }

    /// A program of the compiler's own binary tools, such as `objcopy`.
    pub fn companion(&self, name: &str) -> Result<PathBuf> {
        Ok(run_tool(self.command().arg(format!("-print-prog-name={name}")))?.trim().into())
    }

    pub fn is_apple(&self) -> bool {
        self.target.contains("apple")
    }

    pub fn is_windows(&self) -> bool {
        self.target.contains("windows")
    }
}

/// Splits a command as a shell would, and finds its program.
pub fn command_words(line: &str, what: &str) -> Result<Vec<OsString>> {
    if let Ok(program) = which::which(line) {
        return Ok(vec![program.into()]);
    }
    let words = shlex::split(line).with_context(|| format!("the {what} `{line}` has an open quote"))?;
    ensure!(!words.is_empty(), "the {what} is empty");
    let program = which::which(&words[0]).map_err(|_| anyhow!("cannot find the {what} `{}`", words[0]))?;
    Ok([program.into()].into_iter().chain(words.into_iter().skip(1).map(OsString::from)).collect())
}
