//! Links fixtures to exactly the files of an implementation.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use super::builder::{Builder, include_flags};
use super::link_line::LinkLine;
use super::parts::Part;
use super::suppliers::{self, Execute, Supplier};
use super::{renamed, stubs, usage};
use crate::memo::Memo;
use crate::process::in_parallel;
use crate::suite::{Api, Manifest, Reference, Suite};

/// One implementation of one API, ready to have fixtures linked to it.
pub struct Linkage {
    /// For each function of the API. None if the implementation lacks it.
    pub suppliers: IndexMap<String, Option<Supplier>>,
    /// Functions that have a supplier, but are not written yet.
    pub stubs: Vec<String>,
    /// What fixtures are compiled with.
    pub flags: Vec<OsString>,
    /// Set if the implementation brings headers of its own, and a case judges them.
    shipped_headers: Option<PathBuf>,
    /// Of a source that every fixture is linked with.
    common_refusal: Option<Refusal>,
    line: LinkLine,
    fixture_sources: HashMap<String, Vec<String>>,
    /// The one fixture that is optimised, since it reads files of any size.
    dump: Option<String>,
    programs: Memo<String, PathBuf>,
}

impl Linkage {
    pub fn new(
        builder: &Builder,
        execute: Execute,
        suite: &Suite,
        api: &Api,
        manifest: &Manifest,
        jobs: usize,
    ) -> Result<Linkage> {
        let mut flags = header_flags(builder, api, manifest)?;
        let mut line = LinkLine::new(builder, manifest, jobs)?;
        let source_flags = manifest.source_flags.iter().map(OsString::from).chain(flags.clone()).collect_vec();
        let compiled = in_parallel(&manifest.sources, jobs, |source| {
            ensure!(source.is_file(), "there is no source file {}{}", source.display(), manifest.install_advice());
            let object = builder.object(&std::path::absolute(source)?, &source_flags)?;
            Ok(Part::new(source, builder.library(&object)?))
        })?;
        line.parts.splice(0..0, compiled);

        flags.extend(builder.support_flags());
        flags.push(api.flag().into());
        flags.extend(manifest.rename_flags().map(OsString::from));
        let shipped_headers =
            (!manifest.include.is_empty() && api.checks_headers()).then(|| builder.tree.join("include").join(&*api.id));
        let mut common_refusal = None;
        for source in &api.sources {
            match refusal(builder, source, &flags, shipped_headers.as_ref()) {
                None => line.objects.push(builder.object(&builder.tree.join("c-fixtures").join(source), &flags)?),
                refusal => common_refusal = common_refusal.or(refusal),
            }
        }

        let symbols = api.functions.keys().map(|function| manifest.symbol(function)).collect_vec();
        if !builder.toolchain.is_apple() {
            line.let_first_definitions_win(builder, &symbols)?;
        }
        if builder.toolchain.is_windows() {
            line.load_every_dll(&symbols);
        }
        // The API's common sources may call a function that no named file has. The loader is asked past these.
        let is_undefined =
            |name: &&String| !line.parts.iter().any(|part| part.library.defined.contains(manifest.symbol(name)));
        let (undefined, mut tolerant) = (api.functions.keys().filter(is_undefined).collect_vec(), line.clone());
        if !undefined.is_empty() && !api.sources.is_empty() {
            tolerant.objects.push(builder.support_object(&builder.generated(&stand_ins(&undefined, manifest))?)?);
        }
        let found = match api.reference {
            Some(Reference::System(_)) => suppliers::of_the_system(builder, &mut tolerant, &symbols)?,
            _ => suppliers::find(builder, execute, manifest, &mut tolerant, &symbols, true)?,
        };
        let lacked = api.functions.keys().zip(&found).filter(|(_, supplier)| supplier.is_none()).map(|(name, _)| name);
        renamed::check(&line, api, manifest, &lacked.collect_vec())?;
        if found.iter().all(Option::is_none) {
            bail!("{} has none of the functions of `{}`, such as {}", manifest.name, api.id, symbols[0]);
        }
        usage::check_dependencies(&line, &symbols, &found)?;
        usage::check_flags(builder, &line, &symbols)?;
        if !manifest.is_wrapper {
            usage::check_every_part_is_used(&line, manifest, &symbols, || all_symbols(suite, manifest))?;
        }
        line.share_trial(&tolerant);
        for dependency in found.iter().flatten().filter(|supplier| supplier.is_dependency).map(|s| &s.file).unique() {
            // Under an emulator or a sysroot, the loader's path need not exist here.
            if let Ok(library) = builder.library(dependency) {
                line.parts.push(Part::new(dependency, library));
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
        let (fixture_sources, programs) = (api.fixture_sources.clone(), Memo::default());
        let stubs = stubs::find(&line, api, manifest)?;
        let dump = api.dump.as_ref().map(|dump| dump.fixture.get_ref().clone());
        Ok(Linkage { dump, suppliers, stubs, flags, shipped_headers, common_refusal, line, fixture_sources, programs })
    }

    /// The executable for a fixture, named relative to `c-fixtures/`.
    pub fn program(&self, builder: &Builder, fixture: &str) -> Result<PathBuf> {
        self.programs.get(fixture.to_owned(), || {
            let mut flags = self.flags.clone();
            flags.extend((self.dump.as_deref() == Some(fixture)).then(|| "-O2".into()));
            let objects = compile(builder, &mut self.sources_of(fixture), &flags)?;
            self.line.link(builder, fixture, &objects).with_context(|| format!("cannot link c-fixtures/{fixture}"))
        })
    }

    /// The executable for sources that no case names, likewise relative.
    pub fn program_of(&self, builder: &Builder, name: &str, sources: &[String]) -> Result<PathBuf> {
        self.line.link(builder, name, &compile(builder, &mut sources.iter().map(String::as_str), &self.flags)?)
    }

    /// Why the implementation's own headers keep this fixture from being built, if they do.
    pub fn refusal(&self, builder: &Builder, fixture: &str) -> Option<Refusal> {
        let of_source = |source| refusal(builder, source, &self.flags, self.shipped_headers.as_ref());
        self.common_refusal.clone().or_else(|| self.sources_of(fixture).find_map(of_source))
    }

    fn sources_of<'a>(&'a self, fixture: &'a str) -> impl Iterator<Item = &'a str> {
        [fixture].into_iter().chain(self.fixture_sources.get(fixture).into_iter().flatten().map(String::as_str))
    }

    /// The manifest's libraries, then those of their dependencies that supply a function.
    pub fn libraries(&self, manifest: &Manifest) -> impl Iterator<Item = &Path> {
        self.line.parts[manifest.sources.len()..].iter().map(|part| part.named.as_path()).dedup()
    }

    pub fn ldflags(&self) -> &[String] {
        &self.line.ldflags
    }

    /// Stubs count as absent.
    pub fn absent(&self) -> impl Iterator<Item = &str> {
        let is_absent = |name: &&String| self.suppliers[*name].is_none() || self.stubs.contains(name);
        self.suppliers.keys().filter(is_absent).map(String::as_str)
    }
}

fn compile(builder: &Builder, sources: &mut dyn Iterator<Item = &str>, flags: &[OsString]) -> Result<Vec<PathBuf>> {
    sources.map(|source| builder.object(&builder.tree.join("c-fixtures").join(source), flags)).collect()
}

/// What the implementation calls the functions of the APIs that it may serve.
fn all_symbols(suite: &Suite, manifest: &Manifest) -> Result<Vec<String>> {
    let mut symbols = Vec::new();
    for id in if manifest.apis.is_empty() { suite.api_ids() } else { manifest.apis.clone() } {
        symbols.extend(suite.outline(&id)?.functions().map(|function| manifest.symbol(function).to_owned()));
    }
    Ok(symbols)
}

/// A source that the implementation's headers cannot compile, although the shipped ones can.
#[derive(Clone)]
pub struct Refusal {
    pub source: String,
    pub printed: String,
}

fn refusal(builder: &Builder, name: &str, flags: &[OsString], shipped_headers: Option<&PathBuf>) -> Option<Refusal> {
    let with_shipped = [&include_flags([shipped_headers?.clone()]), flags].concat();
    let source = format!("c-fixtures/{name}");
    let path = builder.tree.join(&source);
    let error = builder.object(&path, flags).err()?;
    builder.object(&path, &with_shipped).is_ok().then(|| Refusal { source, printed: format!("{error:#}") })
}

/// The implementer's own headers if there are any, and never a silent mixture with ours.
pub fn header_flags(builder: &Builder, api: &Api, manifest: &Manifest) -> Result<Vec<OsString>> {
    let mut folders: Vec<PathBuf> = manifest.include.iter().map(std::path::absolute).try_collect()?;
    if folders.is_empty() {
        folders.push(builder.tree.join("include").join(&*api.id));
    }
    find_headers(api, manifest, &folders)?;
    let mut flags = include_flags(folders);
    flags.extend(manifest.cflags.iter().map(OsString::from));
    Ok(flags)
}

/// Refuses folders that lack a header of the API.
pub fn find_headers(api: &Api, manifest: &Manifest, folders: &[PathBuf]) -> Result<()> {
    if let Some(folder) = manifest.include.iter().find(|folder| !folder.is_dir()) {
        bail!("there is no include folder {}{}", folder.display(), manifest.install_advice());
    }
    for header in &api.headers {
        if !folders.iter().any(|folder| folder.join(header).is_file()) {
            bail!(
                "`{}` needs {header}, which is not in {}",
                api.id,
                manifest.include.iter().map(|f| f.display()).format(", ")
            );
        }
    }
    Ok(())
}

/// Definitions that end a case as `missing` if, and only if, it calls them.
fn stand_ins(absent: &[&String], manifest: &Manifest) -> String {
    let define = |name: &&String| format!("FX_STAND_IN({}, \"{name}\")\n", manifest.symbol(name));
    format!("#include \"fx_internal.h\"\n{}", absent.iter().map(define).join(""))
}
