//! Windows finds a DLL by its bare name, first of all beside the program. So each program gets its DLLs beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::builder::Builder;
use super::cache::Key;
use super::library::{Form, Library, dlls_imported_by};
use super::parts::Part;
use crate::process::run_tool;

/// The DLLs that `imports` lead to, directly or not, each with the name that it is asked for by.
/// Those that are found nowhere are taken to be the system's.
fn needed(builder: &Builder, imports: Vec<String>, parts: &[Part]) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    let (mut pending, mut seen) = (imports, Vec::new());
    while let Some(name) = pending.pop() {
        let is_bare = Path::new(&name).file_name().is_some_and(|bare| *bare == *name);
        if !is_bare || seen.contains(&name.to_lowercase()) {
            continue;
        }
        seen.push(name.to_lowercase());
        if let Some(path) = among(parts, &name).or(builder.runtime_file(&name)?) {
            let library = builder.library(&path).with_context(|| format!("cannot use {}", path.display()))?;
            pending.extend(library.needed.clone());
            found.push((name, path));
        }
    }
    Ok(found)
}

/// A named file that answers to `name`, or else a neighbour of one, as the DLL of an import library is.
fn among(parts: &[Part], name: &str) -> Option<PathBuf> {
    let libraries = || parts.iter().map(|part| &part.library);
    let named = libraries().find(|library| library.own_name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)));
    named.map(|library| library.path.clone()).or_else(|| {
        let folders = libraries().filter(|library| library.form != Form::Object).filter_map(|l| l.path.parent());
        let files = folders.unique().flat_map(|folder| [folder.to_owned(), folder.join("../bin")]);
        let mut files = files.flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
        files.find(|file| file.file_name().eq_ignore_ascii_case(name)).map(|file| file.path())
    })
}

/// The same program in a folder that also holds what it needs. A changed DLL gives a new folder.
pub fn with_its_dlls(builder: &Builder, series: &Key, program: &Path, parts: &[Part]) -> Result<PathBuf> {
    const PROGRAM: &str = "fixture.exe";
    let mut files = needed(builder, dlls_imported_by(program)?, parts)?;
    let mut key = Key::default().word(program);
    for (name, path) in &mut files {
        // A copy in the cache can be linked to, and does not change when the user builds again.
        let copy_name = Key::default().word(&*path).versioned(&Key::default().word(builder.hash(path)?));
        *path = builder.cache.entry("dlls", &copy_name, |copy| Ok(fs::copy(&path, copy).map(drop)?))?;
        key = key.word(name).word(path);
    }
    files.push((PROGRAM.to_owned(), program.to_owned()));
    let folder = builder.cache.entry("programs", &series.versioned(&key), |folder| {
        fs::create_dir(folder)?;
        Ok(files.iter().try_for_each(|(name, path)| fs::hard_link(path, folder.join(name)))?)
    })?;
    Ok(folder.join(PROGRAM))
}

/// An import library for all that `dll` exports except `hidden`.
pub fn import_library(builder: &Builder, dll: &Library, hidden: &[&str]) -> Result<PathBuf> {
    let exports = dll.defined.iter().filter(|symbol| !hidden.contains(&symbol.as_str())).sorted();
    let definition = format!("EXPORTS\n{}", exports.map(|symbol| format!("\"{symbol}\"\n")).join(""));
    let own_name = dll.own_name.as_deref().unwrap_or_default();
    let name = format!("{}.a", Key::default().word(own_name).word(&definition).name());
    builder.cache.entry("archives", &name, |archive| {
        fs::write(archive.with_extension("def"), definition)?;
        let mut dlltool = Command::new(builder.toolchain.companion("dlltool")?);
        dlltool.current_dir(archive.with_file_name("")).args(["--dllname", own_name, "--output-lib", &name]);
        run_tool(dlltool.arg("--input-def").arg(archive.with_extension("def"))).map(drop)
    })
}
