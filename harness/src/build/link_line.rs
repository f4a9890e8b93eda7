//! The link itself, which differs with the target's loader.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::builder::{Builder, is_cxx};
use super::cache::Key;
use super::dlls;
use super::library::{Form, Library};
use super::target::system_libraries;
use crate::process::{in_parallel, run_tool};
use crate::suite::Manifest;

/// A library or a compiled source, under the name that the user knows it by.
#[derive(Clone)]
pub struct Part {
    pub named: PathBuf,
    pub library: Arc<Library>,
    /// What the linker is given instead, where some of the library's definitions must not be used.
    stand_in: Option<PathBuf>,
}

impl Part {
    pub fn new(named: &Path, library: Arc<Library>) -> Part {
        Part { named: named.to_owned(), library, stand_in: None }
    }
}

/// The inputs of a link, apart from the fixture itself.
#[derive(Clone)]
pub struct LinkLine {
    pub objects: Vec<PathBuf>,
    pub parts: Vec<Part>,
    pub ldflags: Vec<String>,
}

impl LinkLine {
    /// The fixture support and the manifest's libraries, each checked to be a library for the target.
    pub fn new(builder: &Builder, manifest: &Manifest, jobs: usize) -> Result<LinkLine> {
        let mut parts = Vec::new();
        for named in &manifest.libraries {
            ensure!(named.exists(), "there is no library {}{}", named.display(), manifest.install_advice());
            let library = builder.library(named).with_context(|| format!("cannot use {}", named.display()))?;
            parts.push(Part::new(named, library));
        }
        let objects = in_parallel(builder.support_sources(), jobs, |source| builder.support_object(source))?;
        for part in &parts {
            let ours = builder.library(objects.first().context("the suite has no fixture support")?)?.machine;
            if let Some((theirs, ours)) = part.library.machine.zip(ours).filter(|(theirs, ours)| theirs != ours) {
                let named = part.named.display();
                bail!("{named} is for the architecture {theirs}, but the compiler builds for {ours}; see --target");
            }
        }
        let mut ldflags = [manifest.ldflags.clone(), builder.toolchain.ldflags.clone()].concat();
        if manifest.sources.iter().any(|source| is_cxx(source)) || parts.iter().any(|part| part.library.needs_cxx) {
            ldflags.push(if builder.toolchain.is_apple() { "-lc++" } else { "-lstdc++" }.to_owned());
        }
        Ok(LinkLine { objects, parts, ldflags })
    }

    pub fn first_to_define(&self, symbol: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.library.defined.contains(symbol))
    }

    /// A Windows program loads only the DLLs that it calls, and one that cannot be loaded must show before any case.
    pub fn load_every_dll(&mut self, symbols: &[&str]) {
        for symbol in symbols {
            let is_imported = |part: &Part| {
                part.library.form == Form::Shared || part.library.defined.contains(&format!("__imp_{symbol}"))
            };
            if self.first_to_define(symbol).is_some_and(is_imported) {
                self.ldflags.push(format!("-Wl,--undefined={symbol}"));
            }
        }
    }

    /// A GNU linker prefers static code to an earlier shared library, and takes DLLs in no fixed order.
    /// So later definitions are hidden from it.
    pub fn let_first_definitions_win(&mut self, builder: &Builder, symbols: &[&str]) -> Result<()> {
        let is_windows = builder.toolchain.is_windows();
        for index in 0..self.parts.len() {
            let library = self.parts[index].library.clone();
            let first = |symbol: &str| self.parts[..index].iter().find(|part| part.library.defined.contains(symbol));
            let is_hidden = |symbol: &&str| {
                library.defined.contains(*symbol)
                    && first(symbol).is_some_and(|part| is_windows || part.library.form == Form::Shared)
            };
            let hidden = symbols.iter().copied().filter(is_hidden).collect_vec();
            let replacement = match library.form {
                _ if hidden.is_empty() => continue,
                Form::Shared if !is_windows => continue,
                Form::Shared => dlls::import_library(builder, &library, &hidden)?,
                Form::Archive | Form::Object => localized_copy(builder, &library, &hidden)?,
            };
            self.parts[index].stand_in = Some(replacement);
        }
        Ok(())
    }

    pub fn link(&self, builder: &Builder, own: &[PathBuf]) -> Result<PathBuf> {
        let arguments = self.arguments(builder)?;
        let mut key = Key::default().word(&builder.toolchain.identity).words(own).words(&arguments);
        let named = self.parts.iter().flat_map(|part| [&part.library.path].into_iter().chain(&part.library.members));
        for file in named.cloned().chain(files_in_flags(&self.ldflags)) {
            key = key.word(builder.hash(&file)?);
        }
        let name = key.name() + if builder.toolchain.is_windows() { ".exe" } else { "" };
        let program = builder.cache.entry("programs", &name, |program| {
            run_tool(builder.toolchain.command().args(own).args(&arguments).arg("-o").arg(program))?;
            if builder.toolchain.is_apple() { self.pin_install_names(builder, program) } else { Ok(()) }
        })?;
        if builder.toolchain.is_windows() { dlls::with_its_dlls(builder, &program, &self.parts) } else { Ok(program) }
    }

    /// macOS loads a library from its install name, which may be another file or none.
    fn pin_install_names(&self, builder: &Builder, program: &Path) -> Result<()> {
        for (name, path) in
            self.parts.iter().filter_map(|part| Some((part.library.own_name.as_ref()?, &part.library.path)))
        {
            let tool = builder.toolchain.companion("install_name_tool")?;
            run_tool(Command::new(tool).arg("-change").arg(name).arg(path).arg(program))?;
        }
        Ok(())
    }

    fn arguments(&self, builder: &Builder) -> Result<Vec<OsString>> {
        let mut words: Vec<OsString> = self.objects.iter().map(OsString::from).collect();
        let libraries =
            self.parts.iter().map(|part| OsString::from(part.stand_in.as_ref().unwrap_or(&part.library.path)));
        let shared = self.parts.iter().filter(|part| part.library.form == Form::Shared).collect_vec();
        let flags = |line: &'static str| line.split(' ').map(OsString::from);
        if builder.toolchain.is_windows() {
            words.extend(flags("-Wl,--allow-multiple-definition,--start-group").chain(libraries));
            words.extend(flags("-Wl,--end-group").chain(self.ldflags.iter().map(OsString::from)));
            return Ok(words.into_iter().chain(flags(system_libraries(&builder.toolchain.target))).collect());
        }
        if builder.toolchain.is_wasi() {
            words.extend(libraries);
        } else if builder.toolchain.is_apple() {
            words.extend(flags("-Wl,-export_dynamic,-headerpad_max_install_names").chain(libraries));
        } else {
            // Libraries call back into the fixture for a scripted clock, and may need each other in any order.
            words.extend(flags("-rdynamic -Wl,--no-as-needed,--allow-shlib-undefined,--allow-multiple-definition"));
            for part in &shared {
                words.push(pin(builder, &part.library.path)?.into());
            }
            words.extend(
                flags("-Wl,--start-group").chain(libraries).chain(flags("-Wl,--end-group,--disable-new-dtags")),
            );
        }
        for folder in shared.iter().filter_map(|part| part.library.path.parent()).unique() {
            words.extend(flags("-Xlinker -rpath -Xlinker").chain([folder.into()]));
        }
        words.extend(self.ldflags.iter().map(OsString::from).chain(flags(system_libraries(&builder.toolchain.target))));
        Ok(words)
    }
}

fn localized_copy(builder: &Builder, library: &Library, hidden: &[&str]) -> Result<PathBuf> {
    let name = format!("{}.a", Key::default().word(builder.hash(&library.path)?).words(hidden).name());
    builder.cache.entry("archives", &name, |copy| {
        let mut objcopy = Command::new(builder.toolchain.companion("objcopy")?);
        objcopy.args(hidden.iter().map(|symbol| format!("--localize-symbol={symbol}")));
        run_tool(objcopy.arg(&library.path).arg(copy)).map(drop)
    })
}

/// An empty library whose soname is the candidate's path. A program linked to it loads that very
/// file, whatever else answers to the candidate's soname, and the candidate's `$ORIGIN` stays true.
fn pin(builder: &Builder, candidate: &Path) -> Result<PathBuf> {
    let empty = builder.object(&builder.generated("typedef int empty;\n")?, &[])?;
    // Spelled differently from the link line, or the linker would take the candidate for a repeat.
    let soname = candidate.with_file_name(".").join(candidate.file_name().unwrap_or_default());
    let name = format!("{}.so", Key::default().word(&empty).word(&soname).name());
    builder.cache.entry("pins", &name, |pin| {
        let mut command = builder.toolchain.command();
        command.args(["-shared", "-nostdlib", "-Xlinker", "-soname", "-Xlinker"]).arg(&soname);
        run_tool(command.arg(&empty).arg("-o").arg(pin)).map(drop)
    })
}

/// Files that link flags name, directly or as `-L` with `-l`, so that a change to one relinks.
fn files_in_flags(flags: &[String]) -> Vec<PathBuf> {
    let values = |option: &'static str| {
        let joined = flags.iter().filter_map(move |flag| flag.strip_prefix(option));
        joined
            .chain(flags.iter().tuple_windows().filter(move |(flag, _)| *flag == option).map(|(_, next)| next.as_str()))
    };
    let searched =
        values("-L").flat_map(|folder| values("-l").map(move |name| Path::new(folder).join(format!("lib{name}.a"))));
    flags
        .iter()
        .flat_map(|flag| flag.split(','))
        .map(PathBuf::from)
        .chain(searched)
        .filter(|path| path.is_file())
        .collect()
}
