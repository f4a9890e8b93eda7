//! The usual way to run a target's programs on this machine.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::builder::Builder;
use super::target::Target;
use super::toolchain::command_words;
use super::wine;
use crate::embedded::HOST;
use crate::model::Runner;

pub enum Emulator {
    /// A command that needs nothing added. It is empty where programs run as they are.
    Plain(Vec<OsString>),
    /// The processor runs them, but the system has no loader for them in the usual place.
    OwnLoader,
    Qemu(PathBuf),
    Wine(Vec<OsString>),
}

impl Emulator {
    /// Looks only for the program, so that a missing one can be named along with a missing compiler.
    pub fn find(target: Target, chosen: Option<&str>) -> Result<Emulator> {
        let host = Target(HOST);
        let install = |program: &str, package: &str| {
            which::which(program)
                .map_err(|_| anyhow!("cannot find `{program}`; install it (Debian: {package}), or give --runner"))
        };
        if let Some(line) = chosen {
            let words = command_words(line, "runner")?;
            let is_wine = Path::new(&words[0]).file_name().is_some_and(|name| name == "wine" || name == "wine64");
            return Ok(if is_wine && target.has("windows") { Emulator::Wine(words) } else { Emulator::Plain(words) });
        }
        let is_linux = target.has("linux") && host.has("linux");
        Ok(match target.processor() {
            _ if target.is_host() || target.has("darwin") && host.has("darwin") => Emulator::Plain(Vec::new()),
            _ if target.has("windows") => Emulator::Wine(vec![install("wine", "wine wine64")?.into()]),
            _ if is_linux && target.has_host_architecture() => Emulator::Plain(Vec::new()),
            _ if is_linux && (target.architecture(), host.architecture()) == ("i686", "x86_64") => Emulator::OwnLoader,
            Some(processor) if is_linux => Emulator::Qemu(install(&format!("qemu-{}", processor.qemu), "qemu-user")?),
            _ => bail!("no emulator is known for {}; give --runner, or use `tickproof bundle`", target.0),
        })
    }

    pub fn runner(self, builder: &Builder) -> Result<Runner> {
        let words = match self {
            Emulator::Plain(words) => words,
            Emulator::Wine(words) => return wine::runner(builder, words).context("cannot set Wine up"),
            Emulator::OwnLoader => match builder.runtime_file("ld-linux.so.2")? {
                Some(loader) => vec![loader.clone().into(), "--library-path".into(), loader.with_file_name("").into()],
                None => Vec::new(),
            },
            Emulator::Qemu(qemu) => {
                let root = target_root(builder)?.filter(|_| env::var_os("QEMU_LD_PREFIX").is_none());
                [qemu.into()].into_iter().chain(root.into_iter().flat_map(|root| ["-L".into(), root.into()])).collect()
            }
        };
        Ok(Runner { words, env: Vec::new() })
    }
}

/// The folder whose `lib` has the C library that the compiler links to.
fn target_root(builder: &Builder) -> Result<Option<PathBuf>> {
    let library = builder.runtime_file("libc.so.6")?.or(builder.runtime_file("libc.so")?);
    Ok(library.and_then(|library| library.parent()?.join("..").canonicalize().ok()))
}
