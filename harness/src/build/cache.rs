//! A content-addressed store that processes can share. An entry appears whole or not at all.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::suite::SuiteFiles;

/// Everything that an entry depends on.
#[derive(Clone, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn bytes(mut self, bytes: &[u8]) -> Key {
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    pub fn word(self, word: impl AsRef<OsStr>) -> Key {
        self.bytes(word.as_ref().as_encoded_bytes())
    }

    pub fn words<S: AsRef<OsStr>>(self, words: impl IntoIterator<Item = S>) -> Key {
        words.into_iter().fold(self, Key::word).word("")
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

pub fn hash_file(path: &Path) -> Result<String> {
    let mut key = Key::default();
    File::open(path)
        .and_then(|file| key.0.update_reader(file).map(drop))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(key.name())
}

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Cache> {
        if let Some(chosen) = std::env::var_os("TICKPROOF_CACHE").filter(|path| !path.is_empty()) {
            return Cache::at(Path::new(&chosen));
        }
        // A build account often has no home that it may write to.
        let in_home = dirs::cache_dir().context("no home").and_then(|folder| Cache::at(&folder.join("tickproof")));
        in_home.or_else(|_| Cache::at(&crate::process::scratch_folder()?))
    }

    fn at(root: &Path) -> Result<Cache> {
        let root = fs::create_dir_all(root)
            .and_then(|()| tempfile::tempfile_in(root))
            .and_then(|_| fs::canonicalize(root))
            .with_context(|| format!("cannot write to the cache {} (TICKPROOF_CACHE moves it)", root.display()))?;
        Ok(Cache { root })
    }

    pub fn path(&self, kind: &str, name: &str) -> PathBuf {
        self.root.join(kind).join(name)
    }

    /// The entry's path. If it is absent, `make` creates it, as a file or a folder, at the path it is given.
    pub fn entry(&self, kind: &str, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let path = self.path(kind, name);
        if path.exists() {
            return Ok(path);
        }
        let _lock = self.lock(kind, name)?;
        if !path.exists() {
            let staging = self.staging(kind)?;
            make(&staging.path().join(name))?;
            fs::rename(staging.path().join(name), &path).with_context(|| self.complaint())?;
        }
        Ok(path)
    }

    /// Held while an entry is made, so that others wait for it instead of making it too.
    pub fn lock(&self, kind: &str, name: &str) -> Result<File> {
        let lock = fs::create_dir_all(self.root.join(kind))
            .and_then(|()| File::create(self.path(kind, &format!("{name}.lock"))))
            .and_then(|file| file.lock().map(|()| file));
        lock.with_context(|| self.complaint())
    }

    /// A folder from which files can be renamed into the cache.
    pub fn staging(&self, kind: &str) -> Result<tempfile::TempDir> {
        tempfile::Builder::new().prefix(".staging-").tempdir_in(self.root.join(kind)).with_context(|| self.complaint())
    }

    fn complaint(&self) -> String {
        format!("cannot write to the cache {}", self.root.display())
    }

    /// The files of the suite that compilers and manifests need, on disk.
    pub fn unpack(&self, files: &SuiteFiles) -> Result<PathBuf> {
        let folders = ["c-fixtures", "include", "implementations"];
        self.tree("suites", &folders.into_iter().flat_map(|folder| files.under(folder)).collect::<Vec<_>>())
    }

    pub fn tree(&self, kind: &str, files: &[(&str, &[u8])]) -> Result<PathBuf> {
        let key = files.iter().fold(Key::default(), |key, (path, bytes)| key.word(path).bytes(bytes));
        self.entry(kind, &key.name(), |root| {
            let write = |(name, bytes): &(&str, &[u8])| {
                let path = root.join(name);
                fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| fs::write(path, bytes))
            };
            files.iter().try_for_each(write).with_context(|| self.complaint())
        })
    }
}
