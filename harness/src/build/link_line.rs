//! The link itself, which differs with the target's loader.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::builder::{Builder, is_cxx};
use super::cache::{Key, hash_file};
use super::dlls;
use super::library::{Form, Library, defined_by_program};
use super::parts::{Part, traced_files};
use super::target::system_libraries;
use crate::process::run_tool;
use crate::suite::Manifest;

pub const EMPTY_PROGRAM: &str = "int main(void) { return 0; }\n";

/// The inputs of a link, apart from the fixture itself.
#[derive(Clone)]
pub struct LinkLine {
    pub objects: Vec<PathBuf>,
    pub parts: Vec<Part>,
    pub ldflags: Vec<String>,
    /// Whether the flags are more than those that the harness adds.
    has_own_flags: bool,
    /// What the linker read and made in this run's trial link.
    trial: Key,
    /// The files that it read, and when they were written.
    inputs: Vec<(PathBuf, Option<SystemTime>)>,
}

impl LinkLine {
    /// The fixture support and the manifest's libraries, each checked to be a library for the target.
    pub fn new(builder: &Builder, manifest: &Manifest, jobs: usize) -> Result<LinkLine> {
        let mut parts = Vec::new();
        for named in &manifest.libraries {
            ensure!(named.exists(), "there is no library {}{}", named.display(), manifest.install_advice());
            parts.extend(Part::all_of(builder, named).with_context(|| format!("cannot use {}", named.display()))?);
        }
        let objects = builder.support_objects(jobs)?;
        for part in &parts {
            let ours = builder.library(objects.first().context("the suite has no fixture support")?)?.machine;
            if let Some((theirs, ours)) = part.library.machine.zip(ours).filter(|(theirs, ours)| theirs != ours) {
                let named = part.named.display();
                bail!("{named} is for the architecture {theirs}, but the compiler builds for {ours}; see --target");
            }
        }
        let mut ldflags = [manifest.ldflags.clone(), builder.toolchain.ldflags.clone()].concat();
        let has_own_flags = !ldflags.is_empty() || !builder.toolchain.named_paths.is_empty();
        if parts.iter().any(|part| part.library.is_bitcode) {
            ldflags.push("-flto".to_owned());
        }
        if manifest.sources.iter().any(|source| is_cxx(source)) || parts.iter().any(|part| part.library.needs_cxx()) {
            ldflags.push(if builder.toolchain.is_apple() { "-lc++" } else { "-lstdc++" }.to_owned());
        }
        Ok(LinkLine { objects, parts, ldflags, has_own_flags, trial: Key::default(), inputs: Vec::new() })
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

    /// Links a program afresh, with all the code that `symbols` lead to. Only the linker knows what it would read
    /// now, so the programs of earlier runs are used only while this link reads and makes the same bytes.
    pub fn trial_link(&mut self, builder: &Builder, own: &[PathBuf], symbols: &[&str]) -> Result<PathBuf> {
        let staging = builder.cache.staging("programs")?;
        let output = staging.path().join("trial.exe");
        let prefix = if builder.toolchain.is_apple() { "_" } else { "" };
        let mut command = builder.toolchain.command();
        command.args(symbols.iter().map(|symbol| format!("-Wl,-u,{prefix}{symbol}")));
        let trace = run_tool(command.args(own).args(self.arguments(builder)?).args(["-Wl,-t", "-o"]).arg(&output))?;
        let named = self.parts.iter().map(|part| part.library.path.clone());
        self.inputs = named.chain(traced_files(&trace)).map(|file| (file.clone(), modified(&file))).collect();
        let read: Vec<String> = self.inputs.iter().map(|(file, _)| builder.hash(file)).try_collect()?;
        self.trial = Key::default().word(hash_file(&output)?).words(read);
        let series = self.series(builder).words(own).words(symbols);
        self.keep(builder, &series, &self.trial, |program| Ok(fs::rename(&output, program)?))
    }

    /// For a line that differs from `tried` only in what the harness adds.
    pub fn share_trial(&mut self, tried: &LinkLine) {
        (self.trial, self.inputs) = (tried.trial.clone(), tried.inputs.clone());
    }

    /// `name` tells the program from others that are linked to the same files.
    pub fn link(&self, builder: &Builder, name: &str, own: &[PathBuf]) -> Result<PathBuf> {
        let arguments = self.arguments(builder)?;
        let version = self.trial.clone().words(own).words(&arguments);
        self.keep(builder, &self.series(builder).word(name), &version, |program| {
            run_tool(builder.toolchain.command().args(own).args(&arguments).arg("-o").arg(program))?;
            match self.inputs.iter().find(|(file, written)| modified(file) != *written) {
                Some((file, _)) => bail!("{} changed during the run", file.display()),
                None => Ok(()),
            }
        })
    }

    /// What stays the same when the user builds the library again.
    fn series(&self, builder: &Builder) -> Key {
        let named = self.parts.iter().map(|part| std::path::absolute(&part.named).unwrap_or_default());
        Key::default().word(&builder.toolchain.identity).words(named).words(&self.ldflags)
    }

    fn keep(
        &self,
        builder: &Builder,
        series: &Key,
        version: &Key,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let is_windows = builder.toolchain.is_windows();
        let name = series.versioned(version) + if is_windows { ".exe" } else { "" };
        let program = builder.cache.entry("programs", &name, |program| {
            make(program)?;
            if builder.toolchain.is_apple() { self.pin_install_names(builder, program) } else { Ok(()) }
        })?;
        match is_windows {
            true => dlls::with_its_dlls(builder, &series.clone().word("folder"), &program, &self.parts),
            false => Ok(program),
        }
    }

    /// What a program defines that is linked with the user's flags and no named file. None if there is no such program.
    pub fn brought_by_flags(&self, builder: &Builder) -> Result<Option<HashSet<String>>> {
        if !self.has_own_flags {
            return Ok(None);
        }
        let (main, staging) =
            (builder.object(&builder.generated(EMPTY_PROGRAM)?, &[])?, builder.cache.staging("programs")?);
        let (bare, output) =
            (LinkLine { parts: vec![], objects: vec![], ..self.clone() }, staging.path().join("bare.exe"));
        // The flags may bring a helper that calls the library.
        let lenient =
            if builder.toolchain.is_apple() { "-Wl,-undefined,dynamic_lookup" } else { "-Wl,--noinhibit-exec" };
        let mut command = builder.toolchain.command();
        command.arg(main).args(bare.arguments(builder)?).args([lenient, "-o"]).arg(&output);
        Ok(run_tool(&mut command).and_then(|_| defined_by_program(&output)).ok())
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
            words.extend(flags("-Wl,--no-insert-timestamp,--allow-multiple-definition,--start-group").chain(libraries));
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

fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|status| status.modified()).ok()
}

fn localized_copy(builder: &Builder, library: &Library, hidden: &[&str]) -> Result<PathBuf> {
    let version = Key::default().word(builder.hash(&library.path)?);
    let name = Key::default().word(&library.path).words(hidden).versioned(&version) + ".a";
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
