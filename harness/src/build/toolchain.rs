//! The C compiler for the target.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use super::cache::{Key, hash_file};
use super::environment::redacted;
use super::flag_files::named_paths;
use super::target::Target;
use crate::embedded::HOST;
use crate::model::text::shell_line;
use crate::process::{run_quietly, run_tool};

pub struct Toolchain {
    pub target: String,
    /// The program with its leading arguments, `CFLAGS` among them.
    words: Vec<OsString>,
    pub ldflags: Vec<String>,
    pub version: String,
    /// Changes whenever the compiler or its flags do.
    pub identity: String,
    /// Where it looks for `<headers>`.
    pub header_folders: Vec<PathBuf>,
    /// The files and folders that its flags and variables name.
    pub named_paths: BTreeSet<PathBuf>,
}

impl Toolchain {
    pub fn detect(target: &str, chosen: Option<&str>) -> Result<Toolchain> {
        // A plain `CC` is often the host's, so for another target it counts only if it builds for that.
        let plain = plain_cc().filter(|_| chosen.is_none() && target != HOST && !is_named_for(target));
        plain.and_then(|cc| Toolchain::new(target, Some(&cc)).ok()).map_or_else(|| Toolchain::new(target, chosen), Ok)
    }

    /// What the chosen compiler builds for by itself.
    pub fn own_target(chosen: Option<&str>) -> String {
        let ask = |line: String| {
            let words = command_words(&line, "C compiler").ok()?;
            let answer = run_tool(Command::new(&words[0]).args(&words[1..]).arg("-dumpmachine")).ok()?;
            Target::foreign_triple(answer.trim())
        };
        chosen.map(str::to_owned).or_else(plain_cc).and_then(ask).unwrap_or_else(|| HOST.to_owned())
    }

    fn new(target: &str, chosen: Option<&str>) -> Result<Toolchain> {
        let usual = Target(target).usual_compiler();
        let advice = usual.as_ref().map_or_else(
            || "install one, or name one with --cc".to_owned(),
            |usual| format!("install `{}` (Debian: {}), or give --cc", usual.program, usual.debian_packages),
        );
        let mut build = cc::Build::new();
        // Unoptimised, so that a fixture makes exactly the calls and reads that its source shows.
        build.target(target).host(HOST).opt_level(0).debug(false).out_dir(env::temp_dir());
        build.cargo_metadata(false).cargo_warnings(false).emit_rerun_if_env_changed(false).shell_escaped_flags(true);
        let chosen = chosen.map(|line| command_words(line, "C compiler")).transpose()?.unwrap_or_default();
        if let Some(program) = chosen.first() {
            build.compiler(program);
        } else if let Some(program) = usual.filter(|_| !is_named_for(target)).and_then(|c| which::which(c.program).ok())
        {
            build.compiler(program);
        }
        let tool =
            build.try_get_compiler().with_context(|| format!("cannot find a C compiler for `{target}`"))?.to_command();
        let program = which::which(tool.get_program())
            .map_err(|_| anyhow!("cannot find the C compiler `{}`; {advice}", tool.get_program().display()))?;
        let mut words = vec![program.clone().into_os_string()];
        words.extend(chosen.into_iter().skip(1).chain(tool.get_args().map(OsString::from)));

        let ldflags = shlex::split(&env::var("LDFLAGS").unwrap_or_default()).context("LDFLAGS has an open quote")?;
        let search_paths = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(env::var_os);
        let mut named_paths = named_paths(&words[1..]);
        named_paths.extend(search_paths.iter().flatten().flat_map(env::split_paths));
        let (target_name, (version, identity, header_folders)) = (target.to_owned(), Default::default());
        let mut toolchain =
            Toolchain { target: target_name, words, ldflags, version, identity, header_folders, named_paths };
        toolchain.survey().context("the C compiler does not work")?;
        ensure!(
            target == HOST || toolchain.builds_for_target()?,
            "`{}` does not build for {target}; {advice}",
            program.display()
        );
        Ok(toolchain)
    }

    /// Asks the compiler what it runs and where it looks, which shows what wrappers, specs and variables add.
    fn survey(&mut self) -> Result<()> {
        let banner = run_tool(self.command().arg("--version"))?;
        let survey = run_quietly(self.command().env("LC_ALL", "C").args(["-E", "-dM", "-v", "-x", "c", "/dev/null"]))?;
        self.header_folders = header_folders_in(&survey.stderr).map(PathBuf::from).collect();
        // Of the commands that it prints, parts differ with the current folder and with each response file's copy.
        let is_steady = |word: &&str| !word.contains("-dir=") && !word.starts_with(['@', '/']);
        let commands = survey.stderr.lines().filter(|line| line.contains("cc1"));
        let key = Key::default().words(commands.flat_map(str::split_whitespace).filter(is_steady));
        let key = key.words(&self.words).word(&banner).word(&survey.stdout).words(&self.header_folders);
        self.identity = key.word(hash_file(self.words[0].as_ref())?).name();
        self.version = banner.lines().next().unwrap_or_default().to_owned();
        Ok(())
    }

    /// The host's compiler would otherwise pass for that of any target with the same processor.
    fn builds_for_target(&self) -> Result<bool> {
        let mut probe = tempfile::Builder::new().suffix(".c").tempfile()?;
        writeln!(probe, "#include <errno.h>\n#include <stdio.h>")?;
        for condition in Target(&self.target).conditions() {
            writeln!(probe, "#if !({condition})\n#error\n#endif")?;
        }
        Ok(run_tool(self.command().arg("-E").arg(probe.path())).is_ok())
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// For a report, so without the values of macros.
    pub fn command_line(&self) -> String {
        shell_line(redacted(self.words.iter().map(|word| word.to_string_lossy().into_owned())))
    }

    /// A program of the compiler's own binary tools, such as `objcopy`.
    pub fn companion(&self, name: &str) -> Result<PathBuf> {
        Ok(run_tool(self.command().arg(format!("-print-prog-name={name}")))?.trim().into())
    }

    pub fn is_apple(&self) -> bool {
        self.target.contains("apple")
    }

    pub fn is_wasi(&self) -> bool {
        Target(&self.target).has("wasi")
    }

    pub fn is_windows(&self) -> bool {
        self.target.contains("windows")
    }
}

/// The search path in what a compiler prints for `-E -v` in the C locale.
pub fn header_folders_in(listing: &str) -> impl Iterator<Item = &str> {
    let folders = listing.lines().skip_while(|line| !line.ends_with("search starts here:"));
    folders.take_while(|line| !line.starts_with("End of")).filter_map(|line| line.strip_prefix(' '))
}

fn plain_cc() -> Option<String> {
    env::var("CC").ok().filter(|line| !line.trim().is_empty())
}

/// Whether the environment names a compiler for this target in particular.
fn is_named_for(target: &str) -> bool {
    let names = [format!("CC_{target}"), format!("CC_{}", target.replace('-', "_"))];
    names.iter().map(String::as_str).chain(["TARGET_CC", "CROSS_COMPILE"]).any(|name| env::var_os(name).is_some())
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
