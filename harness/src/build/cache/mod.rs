//! A store that processes can share. An entry appears whole or not at all, and a damaged one is made again.

mod key;
mod pruning;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::memo::Memo;
use crate::suite::SuiteFiles;
pub use key::{Key, hash_file};
pub use pruning::LIMIT_BYTES;

/// Beside each entry. It holds the entry's digest, and was last modified when the entry was last used.
const SEAL: &str = ".seal";
/// Locked by every process that uses the cache, and exclusively by one that removes entries.
const IN_USE: &str = "in-use.lock";
/// Exists if an entry was added since the last pruning.
const GROWN: &str = "grown";

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    in_use: Arc<File>,
    checked: Arc<Memo<PathBuf, ()>>,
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
        let open = || -> Result<Cache> {
            fs::create_dir_all(root)?;
            let in_use = File::options().read(true).append(true).create(true).open(root.join(IN_USE))?.into();
            let cache = Cache { root: fs::canonicalize(root)?, in_use, checked: Arc::default() };
            tempfile::tempfile_in(root)?;
            if root.join(GROWN).exists() && cache.in_use.try_lock().is_ok() {
                pruning::prune(&cache.root, LIMIT_BYTES)?;
            }
            cache.in_use.lock_shared()?;
            Ok(cache)
        };
        open().with_context(|| format!("cannot write to the cache {} (TICKPROOF_CACHE moves it)", root.display()))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, kind: &str, name: &str) -> PathBuf {
        self.root.join(kind).join(name)
    }

    /// The entry's path. Unless it is there and intact, `make` creates it, as a file or a folder, at the path it is given.
    pub fn entry(&self, kind: &str, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let path = self.path(kind, name);
        self.checked.get(path.clone(), || {
            if self.intact(kind, name).is_some() {
                return Ok(());
            }
            let _lock = self.lock(kind, name)?;
            if self.intact(kind, name).is_some() {
                return Ok(());
            }
            let staging = self.staging(kind)?;
            make(&staging.path().join(name))?;
            self.install(&staging.path().join(name), kind, name).with_context(|| self.complaint())
        })?;
        Ok(path)
    }

    /// The entry's path, if it is still as it was made.
    pub fn intact(&self, kind: &str, name: &str) -> Option<PathBuf> {
        let (path, seal) = (self.path(kind, name), self.path(kind, &format!("{name}{SEAL}")));
        let is_intact = fs::read_to_string(&seal).ok()? == key::digest(&path).ok()?;
        // In a cache that several accounts share, only the owner can say when an entry was used.
        let _ = File::open(seal).and_then(|seal| seal.set_modified(SystemTime::now()));
        is_intact.then_some(path)
    }

    /// Moves `made` from a staging folder into place, over whatever is there.
    pub fn install(&self, made: &Path, kind: &str, name: &str) -> Result<()> {
        let (path, digest) = (self.path(kind, name), key::digest(made)?);
        if made.is_dir() || path.is_dir() {
            pruning::remove(&path)?;
        }
        fs::rename(made, path)?;
        fs::write(self.path(kind, &format!("{name}{SEAL}")), digest)?;
        Ok(fs::write(self.root.join(GROWN), "")?)
    }

    /// Held while an entry is made, so that others wait for it instead of making it too.
    pub fn lock(&self, kind: &str, name: &str) -> Result<File> {
        let lock = fs::create_dir_all(self.root.join(kind))
            .and_then(|()| File::options().append(true).create(true).open(self.path(kind, &format!("{name}{SEAL}"))))
            .and_then(|file| file.lock().map(|()| file));
        lock.with_context(|| self.complaint())
    }

    /// A folder from which files can be renamed into the cache.
    pub fn staging(&self, kind: &str) -> Result<tempfile::TempDir> {
        fs::create_dir_all(self.root.join(kind))
            .and_then(|()| tempfile::Builder::new().prefix(pruning::STAGING).tempdir_in(self.root.join(kind)))
            .with_context(|| self.complaint())
    }

    pub fn size(&self) -> u64 {
        pruning::total_size(&self.root)
    }

    /// Removes what is out of date, and then what was used longest ago, down to `limit` bytes.
    pub fn prune(&self, limit: u64) -> Result<()> {
        self.in_use.try_lock().with_context(|| format!("another run is using the cache {}", self.root.display()))?;
        pruning::prune(&self.root, limit).with_context(|| self.complaint())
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
