//! Writing a folder of files for the user, with nothing touched until all of them are known.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;

enum Content {
    Bytes(Vec<u8>),
    Copy(PathBuf),
}

pub struct OutputFolder {
    root: PathBuf,
    files: IndexMap<PathBuf, Content>,
}

impl OutputFolder {
    pub fn new(root: &Path) -> OutputFolder {
        OutputFolder { root: root.to_owned(), files: IndexMap::new() }
    }

    pub fn is(&self, path: &Path) -> bool {
        fs::canonicalize(&self.root).is_ok_and(|root| fs::canonicalize(path).is_ok_and(|path| path == root))
    }

    pub fn add(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), Content::Bytes(bytes.into()));
    }

    pub fn copy(&mut self, from: &Path, name: impl Into<PathBuf>) -> Result<()> {
        ensure!(from.is_file(), "there is no file {}", from.display());
        self.files.insert(name.into(), Content::Copy(from.to_owned()));
        Ok(())
    }

    /// Replaces files only where `marker` shows that an earlier call wrote them. Nothing is ever removed.
    pub fn write(mut self, marker: &str) -> Result<()> {
        if !self.root.join(marker).exists()
            && let Some(taken) = self.files.keys().map(|name| self.root.join(name)).find(|path| path.exists())
        {
            bail!("{} is in the way; name another folder", taken.display());
        }
        // First, so that a write that is cut short can be repeated.
        self.files.sort_by_cached_key(|name, _| name != Path::new(marker));
        for (name, content) in &self.files {
            let path = self.root.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(&self.root)).and_then(|()| match content {
                Content::Bytes(bytes) => fs::write(&path, bytes),
                Content::Copy(from) => fs::write(&path, fs::read(from)?),
            });
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}
