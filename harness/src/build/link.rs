//! Links fixtures to exactly the files of an implementation.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use super::builder::{Builder, include_flags, is_cxx};
use super::cache::Key;
use super::dlls;
use super::library::{Form, Library};
use super::suppliers::{self, Supplier};
use super::target::system_libraries;
use crate::memo::Memo;
use crate::run::{Launcher, in_parallel, run_tool};
use crate::suite::{Api, Manifest};

/// A library or a compiled source, under the name that the user knows it by.
#[derive(Clone)]
pub struct Part {
    pub named: PathBuf,
    pub library: Arc<Library>,
}

/// The inputs of a link, apart from the fixture itself.
#[derive(Clone)]
pub struct LinkLine {
    pub objects: Vec<PathBuf>,
    pub parts: Vec<Part>,
    ldflags: Vec<String>,
}

/// One implementation of one API, ready to have fixtures linked to it.
pub struct Linkage {
    /// For each function of the API. None if the implementation lacks it.
    pub suppliers: IndexMap<String, Option<Supplier>>,
    /// What fixtures are compiled with.
    pub flags: Vec<OsString>,
    line: LinkLine,
    programs: Memo<String, PathBuf>,
}

impl Linkage {
    pub fn new(builder: &Builder, launcher: &Launcher, api: &Api, manifest: &Manifest, jobs: usize) -> Result<Linkage> {
        let mut flags = header_flags(builder, api, manifest)?;
        let mut line = LinkLine::new(builder, manifest, jobs)?;
        let source_flags = manifest.source_flags.iter().map(OsString::from).chain(flags.clone()).collect_vec();
        let compiled = in_parallel(&manifest.sources, jobs, |source| {
            ensure!(source.is_file(), "there is no source file {}{}", source.display(), manifest.install_advice());
            let object = builder.object(&std::path::absolute(source)?, &source_flags)?;
            Ok(Part { named: source.clone(), library: builder.library(&object)? })
        })?;
        line.parts.splice(0..0, compiled);

        flags.extend(builder.support_flags());
        flags.push(format!("-DFX_API_{}", api.id.to_uppercase().replace('-', "_")).into());
        flags.extend(manifest.rename.iter().map(|(ours, theirs)| format!("-D{ours}={theirs}").into()));
        for source in &api.sources {
            line.objects.push(builder.object(&builder.tree.join("c-fixtures").join(source), &flags)?);
        }

        let symbols = api.functions.keys().map(|function| manifest.symbol(function)).collect_vec();
        if builder.toolchain.is_windows() {
            line.load_every_dll(&symbols);
        }
        let found = suppliers::find(builder, launcher, manifest, &line, &symbols, true)?;
        if found.iter().all(Option::is_none) {
            bail!("{} has none of the functions of `{}`, such as {}", manifest.name, api.id, symbols[0]);
        }
        if !builder.toolchain.is_apple() {
            line.let_first_definitions_win(builder, &symbols)?;
        }
        for dependency in found.iter().flatten().filter(|supplier| supplier.is_dependency).map(|s| &s.file).unique() {
            // Under an emulator or a sysroot, the loader's path need not exist here.
            if let Ok(library) = builder.library(dependency) {
                line.parts.push(Part { named: dependency.clone(), library });
            }
        }

        let suppliers: IndexMap<_, _> = api.functions.keys().cloned().zip(found).collect();
        let absent = suppliers.iter().filter(|(_, supplier)| supplier.is_none()).map(|(name, _)| name).collect_vec();
        if !absent.is_empty() {
            line.objects.push(builder.support_object(&builder.generated(&stand_ins(&absent, manifest))?)?);
        }
        // A header that lacks a function which the library lacks too must not spoil the other cases.
        let is_lenient = !absent.is_empty() && !manifest.include.is_empty();
        let undeclared = ["-Wno-implicit-function-declaration", "-Wno-int-conversion"];
        flags.extend(
            if is_lenient { &undeclared[..] } else { &["-Werror=implicit-function-declaration"] }
                .iter()
                .map(OsString::from),
        );
        Ok(Linkage { suppliers, flags, line, programs: Memo::default() })
    }

    /// The executable for a fixture, named relative to `c-fixtures/`.
    pub fn program(&self, builder: &Builder, fixture: &str) -> Result<PathBuf> {
        self.programs.get(fixture.to_owned(), || {
            let object = builder.object(&builder.tree.join("c-fixtures").join(fixture), &self.flags)?;
            self.line.link(builder, &object).with_context(|| format!("cannot link c-fixtures/{fixture}"))
        })
    }

    pub fn absent(&self) -> impl Iterator<Item = &str> {
        self.suppliers.iter().filter(|(_, supplier)| supplier.is_none()).map(|(name, _)| name.as_str())
    }
}

/// The implementer's own headers if there are any, and never a silent mixture with ours.
fn header_flags(builder: &Builder, api: &Api, manifest: &Manifest) -> Result<Vec<OsString>> {
    let mut folders: Vec<PathBuf> = manifest.include.iter().map(std::path::absolute).try_collect()?;
    if let Some(folder) = manifest.include.iter().find(|folder| !folder.is_dir()) {
        bail!("there is no include folder {}{}", folder.display(), manifest.install_advice());
    }
    if folders.is_empty() {
        folders.push(builder.tree.join("include").join(&api.id));
    }
    // Where each header was found is part of the flags, so one that newly shadows another rebuilds.
    let mut found = Vec::new();
    for header in &api.headers {
        let Some(index) = folders.iter().position(|folder| folder.join(header).is_file()) else {
            bail!(
                "`{}` needs {header}, which is not in {}",
                api.id,
                manifest.include.iter().map(|f| f.display()).format(", ")
            );
        };
        found.push(index);
    }
    let mut flags = include_flags(folders);
    flags.push(format!("-DFX_HEADERS_FOUND_IN=_{}", found.iter().join("_")).into());
    flags.extend(manifest.cflags.iter().map(OsString::from));
    Ok(flags)
}

/// Definitions that end a case as `missing` if, and only if, it calls them.
fn stand_ins(absent: &[&String], manifest: &Manifest) -> String {
    let define = |name: &&String| format!("FX_STAND_IN({}, \"{name}\")\n", manifest.symbol(name));
    format!("#include \"fx_internal.h\"\n{}", absent.iter().map(define).join(""))
}

impl LinkLine {
    /// The fixture support and the manifest's libraries, each checked to be a library for the target.
    pub fn new(builder: &Builder, manifest: &Manifest, jobs: usize) -> Result<LinkLine> {
        let mut parts = Vec::new();
        for named in &manifest.libraries {
            ensure!(named.exists(), "there is no library {}{}", named.display(), manifest.install_advice());
            let library = builder.library(named).with_context(|| format!("cannot use {}", named.display()))?;
            parts.push(Part { named: named.clone(), library });
        }
        let objects = in_parallel(builder.support_sources(), jobs, |source| builder.support_object(source))?;
        let ours = builder.library(objects.first().context("the suite has no fixture support")?)?.machine;
        for part in &parts {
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

    /// A Windows program loads only the DLLs that it calls, and one that cannot be loaded must show before any case.
    fn load_every_dll(&mut self, symbols: &[&str]) {
        for symbol in symbols {
            let is_imported = |part: &Part| {
                part.library.form == Form::Shared || part.library.defined.contains(&format!("__imp_{symbol}"))
            };
            if self.parts.iter().find(|part| part.library.defined.contains(*symbol)).is_some_and(is_imported) {
                self.ldflags.push(format!("-Wl,--undefined={symbol}"));
            }
        }
    }

    /// A GNU linker prefers static code to an earlier shared library, so such later definitions are hidden.
    fn let_first_definitions_win(&mut self, builder: &Builder, symbols: &[&str]) -> Result<()> {
        for index in 0..self.parts.len() {
            let library = &self.parts[index].library;
            let first = |symbol: &str| self.parts[..index].iter().find(|part| part.library.defined.contains(symbol));
            let is_hidden = |symbol: &&&str| {
                library.defined.contains(**symbol)
                    && first(symbol).is_some_and(|part| part.library.form == Form::Shared)
            };
            let hidden =
                symbols.iter().filter(is_hidden).map(|symbol| format!("--localize-symbol={symbol}")).collect_vec();
            if library.form == Form::Shared || hidden.is_empty() {
                continue;
            }
            let name = format!("{}.a", Key::default().word(builder.hash(&library.path)?).words(&hidden).name());
            let copy = builder.cache.entry("archives", &name, |copy| {
                let objcopy = builder.toolchain.companion("objcopy")?;
                run_tool(std::process::Command::new(objcopy).args(&hidden).arg(&library.path).arg(copy)).map(drop)
            })?;
            self.parts[index].library = builder.library(&copy)?;
        }
        Ok(())
    }

    pub fn link(&self, builder: &Builder, main: &Path) -> Result<PathBuf> {
        let arguments = self.arguments(builder)?;
        let mut key = Key::default().word(&builder.toolchain.identity).word(main).words(&arguments);
        let named = self.parts.iter().flat_map(|part| [&part.library.path].into_iter().chain(&part.library.members));
        for file in named.cloned().chain(files_in_flags(&self.ldflags)) {
            key = key.word(builder.hash(&file)?);
        }
        let name = key.name() + if builder.toolchain.is_windows() { ".exe" } else { "" };
        let program = builder.cache.entry("programs", &name, |program| {
            run_tool(builder.toolchain.command().arg(main).args(&arguments).arg("-o").arg(program))?;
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
            run_tool(std::process::Command::new(tool).arg("-change").arg(name).arg(path).arg(program))?;
        }
        Ok(())
    }

    fn arguments(&self, builder: &Builder) -> Result<Vec<OsString>> {
        let mut words: Vec<OsString> = self.objects.iter().map(OsString::from).collect();
        let libraries = self.parts.iter().map(|part| OsString::from(&part.library.path));
        let shared = self.parts.iter().filter(|part| part.library.form == Form::Shared).collect_vec();
        let flags = |line: &'static str| line.split(' ').map(OsString::from);
        if builder.toolchain.is_windows() {
            words.extend(flags("-Wl,--allow-multiple-definition,--start-group").chain(libraries));
            words.extend(flags("-Wl,--end-group").chain(self.ldflags.iter().map(OsString::from)));
            return Ok(words.into_iter().chain(flags(system_libraries(&builder.toolchain.target))).collect());
        }
        if builder.toolchain.is_apple() {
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
