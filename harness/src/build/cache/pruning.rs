//! Keeps the cache small. It touches only what bears the cache's own names, since the folder may hold a user's files.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use walkdir::WalkDir;

use super::key::NAME_LENGTH;
use super::{GROWN, SEAL};

pub const LIMIT_BYTES: u64 = 2 << 30;
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
pub(super) const STAGING: &str = ".staging-";
const KINDS: [&str; 11] =
    ["archives", "cargo", "dlls", "generated", "objects", "pins", "programs", "reference", "sources", "suites", "wine"];

struct Entry {
    path: PathBuf,
    name: String,
    used: SystemTime,
}

fn entries(root: &Path) -> impl Iterator<Item = Entry> {
    let listed = KINDS.iter().flat_map(|kind| fs::read_dir(root.join(kind)).into_iter().flatten().flatten());
    listed.filter_map(|file| {
        let (path, name) = (file.path(), file.file_name().into_string().ok()?);
        let is_keyed = name.get(..NAME_LENGTH).is_some_and(|key| key.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let used = fs::metadata(seal_of(&path)).or_else(|_| file.metadata()).and_then(|status| status.modified());
        (is_keyed || name.starts_with(STAGING)).then_some(Entry { path, name, used: used.ok()? })
    })
}

fn seal_of(entry: &Path) -> PathBuf {
    let mut path = entry.as_os_str().to_owned();
    path.push(SEAL);
    path.into()
}

fn size_of(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|status| status.len()).sum()
}

pub fn total_size(root: &Path) -> u64 {
    KINDS.iter().map(|kind| size_of(&root.join(kind))).sum()
}

/// No other process may be using the cache.
pub fn prune(root: &Path, limit: u64) -> io::Result<()> {
    let (seals, mut entries): (Vec<_>, Vec<_>) = entries(root).partition(|entry| entry.name.ends_with(SEAL));
    entries.sort_by_key(|entry| Reverse(entry.used));
    let (mut kept_bytes, mut kept_keys) = (0, HashSet::new());
    for Entry { path, name, used } in entries {
        let is_superseded = name.split_once('-').is_some_and(|(key, _)| !kept_keys.insert(key.to_owned()));
        let is_stale = name.starts_with(STAGING) || is_superseded || used.elapsed().is_ok_and(|age| age > LIFETIME);
        kept_bytes += if is_stale { 0 } else { size_of(&path) };
        if is_stale || kept_bytes >= limit {
            remove(&path)?;
        }
    }
    for seal in seals.iter().filter(|seal| !seal.path.with_extension("").exists()) {
        remove(&seal.path)?;
    }
    if limit == 0 && root.join("wine/prefix.seal").exists() {
        remove(&root.join("wine/prefix"))?;
    }
    remove(&root.join(GROWN))
}

/// A file, a folder, or nothing.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(status) if status.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
