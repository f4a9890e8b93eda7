//! Writing a user's file so that a failure or a kill leaves the old one whole.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

/// Finds out early, before a long run, that `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        ensure!(!path.is_dir(), "it is a folder");
        if !is_stream(path) {
            stage(&destination(path))?;
        }
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

/// The same for each of `outputs`, none of which may be another of them or one of `inputs`, under any name.
pub fn check_all<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let outputs: Vec<_> = outputs.into_iter().map(|path| (path, identity(path))).collect();
    let find = |path: &Path, own: &Identity| outputs.iter().find(|(_, other)| other == own && !is_stream(path));
    for (index, (path, own)) in outputs.iter().enumerate() {
        let is_repeated = outputs[..index].iter().any(|(_, earlier)| earlier == own);
        ensure!(!is_repeated || is_stream(path), "two reports would both be written to {}", path.display());
        check_writable(path)?;
    }
    for input in inputs.into_iter().take_while(|_| !outputs.is_empty()) {
        if let Some((output, _)) = find(input, &identity(input)) {
            bail!("the report {} would overwrite {}, which is an input", output.display(), input.display());
        }
    }
    Ok(())
}

/// A file's device and inode, or those of its folder with its name if it does not exist yet.
type Identity = (Option<(u64, u64)>, Option<OsString>);

fn identity(path: &Path) -> Identity {
    let numbers = |path: &Path| fs::metadata(path).ok().map(|status| (status.dev(), status.ino()));
    match numbers(path) {
        Some(own) => (Some(own), None),
        None => (numbers(&path.with_file_name(".")), path.file_name().map(OsString::from)),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> Result<()> {
        if is_stream(path) {
            return Ok(File::options().append(true).open(path)?.write_all(bytes)?);
        }
        let destination = destination(path);
        let mut staged = stage(&destination)?;
        staged.as_file_mut().write_all(bytes)?;
        staged.as_file().sync_all()?;
        if let Ok(existing) = fs::metadata(&destination) {
            staged.as_file().set_permissions(existing.permissions())?;
        }
        staged.persist(destination)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Devices and pipes, such as `/dev/stdout`, are written to and never replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path == Path::new("/dev/stdout") || fs::metadata(path).is_ok_and(|s| !s.is_file())
}

/// A symbolic link keeps pointing at the file.
fn destination(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn stage(destination: &Path) -> Result<NamedTempFile> {
    if destination.exists() {
        File::options().append(true).open(destination)?;
    }
    let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
    let staged = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    Ok(staged.map_err(|error| std::io::Error::from(error.kind()))?)
}
