//! Writing a folder of files for the user, with nothing touched until all of them are known.
//!
//! A ledger in the folder lists what a command wrote. Only a file that still reads as listed is replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use super::output_file;

const LEDGER_HEADING: &str = "# The files that tickproof wrote here, and may replace while they read the same.\n";

enum Content {
    Bytes(Vec<u8>),
    Copy(PathBuf),
}

/// Each name with its digest. A write that was cut short leaves two for a name.
type Ledger = BTreeSet<(PathBuf, String)>;

pub struct OutputFolder {
    root: PathBuf,
    files: IndexMap<PathBuf, (Content, String)>,
}

impl OutputFolder {
    pub fn new(root: &Path) -> OutputFolder {
        OutputFolder { root: root.to_owned(), files: IndexMap::new() }
    }

    pub fn is(&self, path: &Path) -> bool {
        fs::canonicalize(&self.root).is_ok_and(|root| fs::canonicalize(path).is_ok_and(|path| path == root))
    }

    pub fn add(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        let digest = blake3::hash(&bytes).to_string();
        self.files.insert(name.into(), (Content::Bytes(bytes), digest));
    }

    pub fn copy(&mut self, from: &Path, name: impl Into<PathBuf>) -> Result<()> {
        ensure!(from.is_file(), "there is no file {}", from.display());
        let digest = digest_of(from).with_context(|| format!("cannot read {}", from.display()))?;
        self.files.insert(name.into(), (Content::Copy(from.to_owned()), digest));
        Ok(())
    }

    /// The name and the digest of each file so far, and for a copy its original.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str, Option<&Path>)> {
        self.files.iter().map(|(name, (content, digest))| match content {
            Content::Copy(from) => (&**name, &**digest, Some(&**from)),
            Content::Bytes(_) => (&**name, &**digest, None),
        })
    }

    /// Takes the place of what `command` wrote here before.
    pub fn write(self, command: &str) -> Result<()> {
        let earlier = self.put_files(command)?;
        for (name, digest) in earlier.iter().filter(|(name, _)| !self.files.contains_key(name)) {
            let path = self.root.join(name);
            if digest_of(&path).is_ok_and(|found| found == *digest) && !path.is_symlink() {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        self.write_ledger(command, self.entries().collect())
    }

    /// Joins what `command` wrote here before.
    pub fn extend(self, command: &str) -> Result<()> {
        let others = self.put_files(command)?.into_iter().filter(|(name, _)| !self.files.contains_key(name));
        self.write_ledger(command, others.chain(self.entries()).collect())
    }

    /// Returns the ledger as it was.
    fn put_files(&self, command: &str) -> Result<Ledger> {
        let earlier = self.read_ledger(command)?;
        let mut due = Vec::new();
        for (name, (content, digest)) in &self.files {
            if self.is_due(name, digest, &earlier)? {
                due.push((self.root.join(name), content));
            }
        }
        fs::create_dir_all(&self.root).with_context(|| format!("cannot create {}", self.root.display()))?;
        // First, so that a write that is cut short can be repeated.
        self.write_ledger(command, earlier.iter().cloned().chain(self.entries()).collect())?;
        for (path, content) in due {
            put(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(earlier)
    }

    /// Whether the file has to be written. An error if that would lose something.
    fn is_due(&self, name: &Path, digest: &str, earlier: &Ledger) -> Result<bool> {
        let path = self.root.join(name);
        let in_the_way = |path: &Path| format!("{} is in the way; move it, or name another folder", path.display());
        if let Some(blocker) = path.ancestors().skip(1).find(|above| above.exists()).filter(|above| !above.is_dir()) {
            bail!(in_the_way(blocker));
        }
        ensure!(path.is_file() || path.symlink_metadata().is_err(), in_the_way(&path));
        let found = match digest_of(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
            found => found.with_context(|| format!("cannot read {}", path.display()))?,
        };
        if found == digest {
            return Ok(false);
        }
        ensure!(earlier.iter().any(|(listed, _)| listed == name) && !path.is_symlink(), in_the_way(&path));
        ensure!(
            earlier.contains(&(name.to_owned(), found)),
            "{} was edited since tickproof wrote it; move it, or name another folder",
            path.display()
        );
        Ok(true)
    }

    fn entries(&self) -> impl Iterator<Item = (PathBuf, String)> {
        self.files.iter().map(|(name, (_, digest))| (name.clone(), digest.clone()))
    }

    fn ledger_path(&self, command: &str) -> PathBuf {
        self.root.join(format!(".tickproof-{command}"))
    }

    fn read_ledger(&self, command: &str) -> Result<Ledger> {
        let path = self.ledger_path(command);
        if !path.exists() {
            return Ok(Ledger::new());
        }
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let entries = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        let is_within = |name: &Path| name.components().all(|part| matches!(part, Component::Normal(_)));
        let entries = entries.map(|(digest, name)| (PathBuf::from(name), digest.to_owned()));
        Ok(entries.filter(|(name, _)| is_within(name)).collect())
    }

    fn write_ledger(&self, command: &str, ledger: Ledger) -> Result<()> {
        let lines = ledger.iter().map(|(name, digest)| format!("{digest} {}\n", name.display())).join("");
        output_file::write(&self.ledger_path(command), (LEDGER_HEADING.to_owned() + &lines).as_bytes())
    }
}

pub fn digest_of(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

/// By renaming, which spares a program that has the old file loaded, and another name of the same file.
fn put(path: &Path, content: &Content) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut staged = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    match content {
        Content::Bytes(bytes) => staged.write_all(bytes)?,
        Content::Copy(from) => drop(io::copy(&mut File::open(from)?, staged.as_file_mut())?),
    }
    staged.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn folder_of(root: &TempDir, files: &[(&str, &str)]) -> OutputFolder {
        let mut folder = OutputFolder::new(root.path());
        files.iter().for_each(|(name, text)| folder.add(name, *text));
        folder
    }

    fn texts<const N: usize>(root: &TempDir, names: [&str; N]) -> [String; N] {
        names.map(|name| fs::read_to_string(root.path().join(name)).unwrap_or("absent".to_owned()))
    }

    #[test]
    fn only_its_own_unedited_files_are_replaced_or_removed() {
        let root = TempDir::new().unwrap();
        folder_of(&root, &[("kept", "1"), ("deep/dropped", "1"), ("edited", "1")]).write("x").unwrap();
        fs::write(root.path().join("edited"), "mine").unwrap();
        folder_of(&root, &[("kept", "2"), ("new", "2")]).write("x").unwrap();
        assert_eq!(texts(&root, ["kept", "deep/dropped", "edited", "new"]), ["2", "absent", "mine", "2"]);

        folder_of(&root, &[("more", "3")]).extend("x").unwrap();
        folder_of(&root, &[("kept", "4")]).extend("x").unwrap();
        folder_of(&root, &[("another", "5")]).write("y").unwrap();
        assert_eq!(texts(&root, ["kept", "new", "more"]), ["4", "2", "3"]);
    }

    #[test]
    fn a_refusal_touches_nothing() {
        let root = TempDir::new().unwrap();
        let path = |name: &str| root.path().join(name);
        folder_of(&root, &[("first", "1"), ("edited", "1"), ("linked", "1")]).write("x").unwrap();
        fs::write(path("edited"), "mine").unwrap();
        fs::write(path("foreign"), "mine").unwrap();
        fs::create_dir(path("folder")).unwrap();
        fs::rename(path("linked"), path("moved")).unwrap();
        std::os::unix::fs::symlink("moved", path("linked")).unwrap();
        std::os::unix::fs::symlink("nowhere", path("dangling")).unwrap();
        for (name, cause) in [
            ("edited", "edited was edited since"),
            ("foreign", "foreign is in the way"),
            ("foreign/below", "foreign is in the way"),
            ("folder", "folder is in the way"),
            ("linked", "linked is in the way"),
            ("dangling", "dangling is in the way"),
        ] {
            let error = folder_of(&root, &[("first", "2"), (name, "2")]).write("x").unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(texts(&root, ["first", "edited", "foreign", "moved"]), ["1", "mine", "mine", "1"]);
        }
    }
}
