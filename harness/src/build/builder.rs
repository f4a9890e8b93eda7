//! The compiler, the cache and the unpacked suite, with what a run has learned from them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

use super::cache::{Cache, Key, hash_file};
use super::library::Library;
use super::objects::Compilation;
use super::target::Target;
use super::toolchain::Toolchain;
use crate::memo::Memo;
use crate::process::{in_parallel, run_tool};
use crate::suite::SuiteFiles;

pub struct Builder {
    pub cache: Cache,
    pub toolchain: Toolchain,
    /// The suite, unpacked.
    pub tree: PathBuf,
    support: Vec<PathBuf>,
    suite_headers: Key,
    header_names: Memo<(), String>,
    hashes: Memo<PathBuf, String>,
    objects: Memo<String, PathBuf>,
    libraries: Memo<PathBuf, Arc<Library>>,
    runtime_files: Memo<String, Option<PathBuf>>,
}

impl Builder {
    pub fn new(cache: Cache, toolchain: Toolchain, files: &SuiteFiles) -> Result<Builder> {
        let tree = cache.unpack(files)?;
        let support = files.listed("c-fixtures/support", ".c").into_iter().map(|path| tree.join(path)).collect();
        let unpacked = ["c-fixtures", "include", "implementations"].into_iter().flat_map(|folder| files.under(folder));
        let suite_headers = Key::default().words(unpacked.map(|(path, _)| path).filter(|path| path.ends_with(".h")));
        let (header_names, hashes, objects, libraries, runtime_files) = Default::default();
        Ok(Builder {
            cache,
            toolchain,
            tree,
            support,
            suite_headers,
            header_names,
            hashes,
            objects,
            libraries,
            runtime_files,
        })
    }

    /// Changes when a header appears in the suite or the system's folders, where it may take the place of another.
    pub(super) fn header_names(&self) -> Result<String> {
        self.header_names.get((), || {
            let folders = self.toolchain.header_folders.iter();
            let listed = folders.flat_map(|folder| WalkDir::new(folder).max_depth(2)).flatten();
            let mut names: Vec<OsString> = listed.map(|entry| entry.into_path().into()).collect();
            names.sort_unstable();
            Ok(self.suite_headers.clone().words(names).name())
        })
    }

    pub fn hash(&self, path: &Path) -> Result<String> {
        self.hashes.get(path.to_owned(), || hash_file(path))
    }

    pub fn library(&self, path: &Path) -> Result<Arc<Library>> {
        self.libraries.get(path.to_owned(), || {
            let mut library = Library::read_for(path, Target(&self.toolchain.target))?;
            if library.is_bitcode {
                let mut nm = std::process::Command::new(self.toolchain.companion("nm")?);
                library.absorb_listing(&run_tool(nm.args(["-P", "-g"]).arg(&library.path))?);
            }
            Ok(library.into())
        })
    }

    /// A file of the compiler's own libraries.
    pub fn runtime_file(&self, name: &str) -> Result<Option<PathBuf>> {
        self.runtime_files.get(name.to_owned(), || {
            let answer = run_tool(self.toolchain.command().arg(format!("-print-file-name={name}")))?;
            // A compiler that has no such file repeats the name.
            Ok(Some(PathBuf::from(answer.trim_end())).filter(|path| path.is_absolute()))
        })
    }

    /// What every fixture is linked with.
    pub fn support_objects(&self, jobs: usize) -> Result<Vec<PathBuf>> {
        in_parallel(&self.support, jobs, |source| self.support_object(source))
    }

    /// Compiles a file that needs the fixture support's headers and no others.
    pub fn support_object(&self, source: &Path) -> Result<PathBuf> {
        self.object(source, &self.support_flags())
    }

    pub fn support_flags(&self) -> Vec<OsString> {
        let is_wasi = self.toolchain.is_wasi();
        let folders =
            is_wasi.then_some("c-fixtures/support/wasi").into_iter().chain(["c-fixtures/support", "c-fixtures"]);
        let emulated = ["PROCESS_CLOCKS", "GETPID", "SIGNAL", "MMAN"].iter().filter(|_| is_wasi);
        let macros = emulated.map(|part| OsString::from(format!("-D_WASI_EMULATED_{part}")));
        include_flags(folders.map(|folder| self.tree.join(folder))).into_iter().chain(macros).collect()
    }

    /// A source file that the harness made up.
    pub fn generated(&self, code: &str) -> Result<PathBuf> {
        let name = format!("{}.c", Key::default().word(code).name());
        self.cache.entry("generated", &name, |path| Ok(fs::write(path, code)?))
    }

    pub fn object(&self, source: &Path, flags: &[OsString]) -> Result<PathBuf> {
        let compilation = Compilation::new(self, source, flags);
        self.objects.get(compilation.key.name(), || compilation.object())
    }
}

pub fn include_flags(folders: impl IntoIterator<Item = PathBuf>) -> Vec<OsString> {
    folders.into_iter().flat_map(|folder| ["-I".into(), folder.into()]).collect()
}

pub fn is_cxx(source: &Path) -> bool {
    source.extension().is_some_and(|suffix| ["cc", "cpp", "cxx", "C"].iter().any(|cxx| suffix == *cxx))
}
