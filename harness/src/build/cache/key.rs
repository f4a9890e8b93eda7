//! Digests that name and vouch for the cache's entries.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub const NAME_LENGTH: usize = 32;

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
        self.0.finalize().to_hex()[..NAME_LENGTH].to_owned()
    }

    /// The name of an entry that makes earlier versions of this key useless.
    pub fn versioned(&self, version: &Key) -> String {
        format!("{}-{}", self.name(), version.name())
    }
}

pub fn hash_file(path: &Path) -> Result<String> {
    let mut key = Key::default();
    File::open(path)
        .and_then(|file| key.0.update_reader(file).map(drop))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(key.name())
}

/// Of a file or a whole folder: names, contents, and which files can be executed.
pub fn digest(root: &Path) -> Result<String> {
    let mut key = Key::default();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let is_executable = fs::metadata(entry.path())?.permissions().mode() & 0o100 != 0;
            key = key.word(entry.path().strip_prefix(root)?).word(hash_file(entry.path())?);
            key = key.bytes(&[is_executable.into()]);
        }
    }
    Ok(key.name())
}
