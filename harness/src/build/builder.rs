//! Compiles sources into cached objects.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::cache::{Cache, Key, hash_file};
use super::library::Library;
use super::toolchain::Toolchain;
use crate::memo::Memo;
use crate::process::run_tool;
use crate::suite::SuiteFiles;

/// Stands for the unpacked suite in keys, so that one edited file does not rebuild all the others.
const TREE: &str = "<suite>";

pub struct Builder {
    pub cache: Cache,
    pub toolchain: Toolchain,
    /// The suite, unpacked.
    pub tree: PathBuf,
    support: Vec<PathBuf>,
    hashes: Memo<PathBuf, String>,
    objects: Memo<String, PathBuf>,
    libraries: Memo<PathBuf, Arc<Library>>,
    runtime_files: Memo<String, Option<PathBuf>>,
}

impl Builder {
    pub fn new(cache: Cache, toolchain: Toolchain, files: &SuiteFiles) -> Result<Builder> {
        let tree = cache.unpack(files)?;
        let support = files.listed("c-fixtures/support", ".c").into_iter().map(|path| tree.join(path)).collect();
        let (hashes, objects, libraries, runtime_files) = Default::default();
        Ok(Builder { cache, toolchain, tree, support, hashes, objects, libraries, runtime_files })
    }

    pub fn hash(&self, path: &Path) -> Result<String> {
        self.hashes.get(path.to_owned(), || hash_file(path))
    }

    pub fn library(&self, path: &Path) -> Result<Arc<Library>> {
        self.libraries.get(path.to_owned(), || Library::read(path).map(Arc::new))
    }

    /// A file of the compiler's own libraries.
    pub fn runtime_file(&self, name: &str) -> Result<Option<PathBuf>> {
        self.runtime_files.get(name.to_owned(), || {
            let answer = run_tool(self.toolchain.command().arg(format!("-print-file-name={name}")))?;
            // A compiler that has no such file repeats the name.
            Ok(Some(PathBuf::from(answer.trim_end())).filter(|path| path.is_absolute()))
        })
    }

    /// The sources that every fixture is linked with.
    pub fn support_sources(&self) -> &[PathBuf] {
        &self.support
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
        let key = Key::default().word(&self.toolchain.identity).word(self.hash(source)?);
        let key = key.word(self.portable(source)).words(flags.iter().map(|flag| self.portable(flag.as_ref())));
        self.objects.get(key.name(), || {
            self.cached_object(&key).map_or_else(|| self.compile(&key, source, flags), Ok).with_context(|| {
                format!("cannot compile {}", source.strip_prefix(&self.tree).unwrap_or(source).display())
            })
        })
    }

    /// The object, if the headers that went into it last time still read the same.
    fn cached_object(&self, key: &Key) -> Option<PathBuf> {
        let recorded = fs::read_to_string(self.cache.path("objects", &format!("{}.headers", key.name()))).ok()?;
        self.object_path(key, &recorded).ok().filter(|path| path.exists())
    }

    fn object_path(&self, key: &Key, headers: &str) -> Result<PathBuf> {
        let mut key = key.clone();
        for header in headers.lines() {
            key = key
                .word(self.hash(&Path::new(header).strip_prefix(TREE).map_or(header.into(), |p| self.tree.join(p)))?);
        }
        Ok(self.cache.path("objects", &format!("{}.o", key.name())))
    }

    fn compile(&self, key: &Key, source: &Path, flags: &[OsString]) -> Result<PathBuf> {
        let _lock = self.cache.lock("objects", &key.name())?;
        if let Some(made_meanwhile) = self.cached_object(key) {
            return Ok(made_meanwhile);
        }
        let staging = self.cache.staging("objects")?;
        let (object, rule) = (staging.path().join("object.o"), staging.path().join("object.d"));
        let mut command = self.toolchain.command();
        command.arg(if is_cxx(source) { "-std=gnu++17" } else { "-std=gnu11" }).arg("-pthread").args(flags);
        run_tool(
            command.args(["-MD", "-MT", "object", "-MF"]).arg(&rule).arg("-c").arg(source).arg("-o").arg(&object),
        )?;

        let headers = prerequisites(&fs::read_to_string(&rule)?);
        let headers: String = headers.iter().map(|header| self.portable(header.as_ref()) + "\n").collect();
        let path = self.object_path(key, &headers)?;
        fs::rename(object, &path)?;
        fs::write(&rule, headers)?;
        fs::rename(rule, self.cache.path("objects", &format!("{}.headers", key.name())))?;
        Ok(path)
    }

    fn portable(&self, path: &Path) -> String {
        path.to_string_lossy().replace(&*self.tree.to_string_lossy(), TREE)
    }
}

pub fn include_flags(folders: impl IntoIterator<Item = PathBuf>) -> Vec<OsString> {
    folders.into_iter().flat_map(|folder| ["-I".into(), folder.into()]).collect()
}

pub fn is_cxx(source: &Path) -> bool {
    source.extension().is_some_and(|suffix| ["cc", "cpp", "cxx", "C"].iter().any(|cxx| suffix == *cxx))
}

/// The files in the make rule that a compiler writes for `-MD`.
fn prerequisites(rule: &str) -> Vec<String> {
    let joined = rule.trim_start_matches("object:").replace("\\\n", " ").replace("\\ ", "\0");
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    joined.split_ascii_whitespace().map(unescape).collect()
}
