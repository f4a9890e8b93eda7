//! Copies the files of the implementation under test into a bundle.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use object::archive::THIN_MAGIC;
use walkdir::WalkDir;

use super::index::{Original, SUITE, Shipment};
use crate::build::{Library, LibraryKind, Part, find_headers, is_cxx, is_linker_script};
use crate::disk::OutputFolder;
use crate::embedded::HOST;
use crate::engine::Candidate;
use crate::suite::Api;

const REFERENCE: &str = "implementation/reference";

/// Paths are relative to the bundle.
#[derive(Default)]
pub struct Copied {
    pub include: Vec<String>,
    pub sources: Vec<String>,
    libraries: Vec<String>,
    /// Where the libraries came from, which is where what they depend on may be.
    pub origins: Vec<PathBuf>,
}

impl Copied {
    pub fn of(candidate: &Candidate, folder: &mut OutputFolder) -> Result<Copied> {
        let manifest = candidate.manifest();
        let mut copied = Copied::default();
        for (number, include) in manifest.include.iter().enumerate() {
            copied.include.push(format!("implementation/include{number}"));
            copy_headers(include, usize::MAX, folder, &copied.include[number])?;
        }
        for (number, source) in manifest.sources.iter().enumerate() {
            ensure!(!is_cxx(source), "a bundle compiles only C; build {} into a library", source.display());
            let home = format!("implementation/source{number}");
            folder.copy(source, format!("{home}/source.c"))?;
            copy_headers(std::path::absolute(source)?.parent().unwrap_or(source), 1, folder, &home)?;
            copied.sources.push(format!("{home}/source.c"));
        }
        let libraries: Vec<_> = manifest.libraries.iter().map(|named| files_of(candidate, named)).try_collect()?;
        for (number, library) in libraries.iter().flatten().enumerate() {
            let real = fs::canonicalize(library)?;
            copied.libraries.push(copy_library(library, folder, &format!("implementation/lib{number}"))?);
            copied.origins.extend(real.parent().map(Path::to_owned));
        }
        Ok(copied)
    }

    /// What to link with if the user names nothing else.
    pub fn libraries(&self, candidate: &Candidate, api: &Api, folder: &mut OutputFolder) -> Result<Vec<String>> {
        if !candidate.manifest().include.is_empty() {
            find_headers(api, candidate.manifest(), &candidate.manifest().include)?;
        }
        let mut words = self.libraries.clone();
        let is_for_here = candidate.session().target() == HOST && candidate.session().is_on_its_platform()?;
        if candidate.links_reference()
            && is_for_here
            && api.reference.is_some()
            && let Some(reference) = candidate.session().reference_file(&api.id, LibraryKind::Shared)?
        {
            words.push(copy_library(&reference, folder, REFERENCE)?);
        }
        Ok(words.into_iter().chain(candidate.manifest().ldflags.iter().cloned()).collect())
    }
}

/// The library itself, or those that it leads to if it is a linker script.
fn files_of(candidate: &Candidate, named: &Path) -> Result<Vec<PathBuf>> {
    ensure!(named.is_file(), "there is no library {}{}", named.display(), candidate.manifest().install_advice());
    let files = match is_linker_script(named) {
        true => Part::all_of(&*candidate.session().builder()?, named)?.iter().map(|p| p.library.path.clone()).collect(),
        false => vec![named.to_owned()],
    };
    let is_thin = |file: &&PathBuf| {
        let mut start = [0; THIN_MAGIC.len()];
        File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == THIN_MAGIC
    };
    if let Some(thin) = files.iter().find(is_thin) {
        bail!(
            "{} is a thin archive, which holds no code to copy; name it on the target: make LIBS=...",
            thin.display()
        );
    }
    Ok(files)
}

/// What judging checks to be unchanged.
pub fn shipments(folder: &OutputFolder) -> Result<Vec<Shipment>> {
    let mut shipments = Vec::new();
    for (name, digest, from) in folder.files() {
        let is_own = name.starts_with("implementation") && !name.starts_with(REFERENCE);
        if is_own || name.starts_with(Path::new(SUITE).join("include")) {
            let original = |from: &Path| {
                let path = std::path::absolute(from)?.to_string_lossy().into_owned().into();
                anyhow::Ok(Original { named: from.display().to_string(), path })
            };
            let (name, original) = (name.to_string_lossy().into_owned().into(), from.map(original).transpose()?);
            shipments.push(Shipment { name, digest: digest.to_owned(), original });
        }
    }
    Ok(shipments)
}

/// Also under the name that the loader will ask for.
fn copy_library(library: &Path, folder: &mut OutputFolder, home: &str) -> Result<String> {
    let real = fs::canonicalize(library)?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let own_name = Library::read(library).ok().and_then(|library| library.own_name).map(PathBuf::from);
    for name in own_name.iter().filter_map(|name| name.file_name()?.to_str()).chain([&*name]) {
        folder.copy(library, format!("{home}/{name}"))?;
    }
    Ok(format!("{home}/{name}"))
}

fn copy_headers(from: &Path, depth: usize, folder: &mut OutputFolder, home: &str) -> Result<()> {
    let is_header =
        |path: &Path| path.extension().is_some_and(|suffix| ["h", "inc", "def"].iter().any(|s| suffix == *s));
    let entries = WalkDir::new(from).follow_links(true).max_depth(depth).into_iter();
    // The bundle may lie within the folder, and a dangling link there is no concern of ours.
    for entry in entries.filter_entry(|entry| !folder.is(entry.path())).flatten().collect::<Vec<_>>() {
        if entry.file_type().is_file() && is_header(entry.path()) {
            let within = entry.path().strip_prefix(from).context("a folder holds its files")?;
            folder.copy(entry.path(), Path::new(home).join(within))?;
        }
    }
    Ok(())
}
