//! The folders that fixtures run in. Making and removing one costs a quarter as much as a whole trivial case,
//! so one that a fixture left untouched serves again.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::memo::Memo;
use crate::process::{remove_folder, scratch_folder};

/// The fixture's current folder, within the one that is lent.
pub const WORK: &str = "work";
const MODE: u32 = 0o700;

#[derive(Default)]
pub struct Folders {
    scratch: Memo<(), PathBuf>,
    lent: AtomicUsize,
    idle: Mutex<Vec<PathBuf>>,
}

impl Folders {
    /// Lends a folder that holds nothing but an empty [`WORK`].
    pub fn lend<T>(&self, body: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let folder =
            self.take().with_context(|| format!("cannot make a folder in {}", std::env::temp_dir().display()))?;
        let result = body(&folder);
        match tidy(&folder) {
            Ok(true) => self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(folder),
            _ => remove_folder(&folder),
        }
        result
    }

    /// Under a new name each time, so that no path known to an earlier process leads into it.
    fn take(&self) -> Result<PathBuf> {
        let number = self.lent.fetch_add(1, Ordering::Relaxed);
        let folder = self.scratch.get((), || Ok(scratch_folder()?))?.join(number.to_string());
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        if idle.is_none_or(|idle| fs::rename(idle, &folder).is_err()) {
            DirBuilder::new().recursive(true).mode(MODE).create(folder.join(WORK))?;
        }
        Ok(folder)
    }
}

/// Returns whether the folder is now as it was made.
fn tidy(folder: &Path) -> io::Result<bool> {
    let work = folder.join(WORK);
    for path in [folder, &work] {
        let status = path.symlink_metadata()?;
        if !status.is_dir() || status.permissions().mode() & 0o7777 != MODE {
            return Ok(false);
        }
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path != work {
            fs::remove_file(path)?;
        }
    }
    Ok(fs::read_dir(work)?.next().is_none())
}

#[cfg(test)]
mod tests {
    use std::fs::Permissions;

    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::nothing(|_: &Path| Ok(()))]
    #[case::a_file(|work: &Path| fs::write(work.join("core"), ""))]
    #[case::a_file_beside(|work: &Path| fs::write(work.join("../observations"), ""))]
    #[case::a_folder_beside(|work: &Path| fs::create_dir(work.join("../logs")))]
    #[case::a_mode(|work: &Path| fs::set_permissions(work, Permissions::from_mode(0o500)))]
    #[case::a_removal(|work: &Path| fs::remove_dir(work))]
    #[case::a_link(|work: &Path| fs::remove_dir(work).and_then(|()| std::os::unix::fs::symlink(".", work)))]
    fn what_a_fixture_does_to_its_folder_never_reaches_the_next(#[case] spoil: fn(&Path) -> io::Result<()>) {
        let root = tempfile::tempdir().unwrap();
        let folders = Folders::default();
        folders.scratch.get((), || Ok(root.path().to_owned())).unwrap();
        let first = folders.lend(|folder| Ok(spoil(&folder.join(WORK)).map(|()| folder.to_owned())?)).unwrap();
        let inspect = |folder: &Path| {
            let mode = folder.join(WORK).symlink_metadata()?.permissions().mode() & 0o7777;
            Ok((first.exists(), fs::read_dir(folder)?.count(), fs::read_dir(folder.join(WORK))?.count(), mode))
        };
        assert_eq!(folders.lend(inspect).unwrap(), (false, 1, 0, MODE));
    }
}
