//! Loads the file that a container names. The path comes from the input, so only a regular file is opened:
//! a pipe could block for ever, and a device might never end or might act on being opened.

use super::container::MAGIC;
use super::damage::{Damage, Result};
use crate::{Storage, limits};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;

pub(super) fn load<'a>(path: &[u8], storage: &'a Storage) -> Result<&'a [u8]> {
    let loaded = if storage.refuses_files {
        Err(io::Error::other("this parser does not open files"))
    } else {
        os::path(path).and_then(read)
    };
    match loaded {
        Ok(_) if storage.external_file.get().is_some() => Damage::Encoding("This storage already holds a file.").fail(),
        Ok(bytes) => Ok(storage.external_file.get_or_init(|| bytes)),
        Err(cause) => Damage::ExternalFile { path: String::from_utf8_lossy(path).into_owned(), cause }.fail(),
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    size(&fs::metadata(path)?)?;
    // The path may name something else by now, so the open file is checked as well.
    let mut file = os::open(path)?;
    let size = size(&file.metadata()?)?;
    let mut bytes = Vec::new();
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    // A file of another kind is refused here, where the message shows nothing of its content or its size.
    if !bytes.is_empty() && bytes != MAGIC {
        return Err(io::Error::other("not a remarks file"));
    }
    let rest = size.saturating_sub(MAGIC.len() as u64);
    bytes.try_reserve_exact(rest as usize)?;
    file.take(rest).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn size(metadata: &Metadata) -> io::Result<u64> {
    match metadata.len() {
        _ if !metadata.is_file() => Err(io::Error::other("not a regular file")),
        size @ ..=limits::FILE_BYTES => Ok(size),
        _ => Err(io::Error::other(format!("larger than {} bytes", limits::FILE_BYTES))),
    }
}

#[cfg(unix)]
mod os {
    use super::{File, Path, io};
    use std::ffi::OsStr;
    use std::os::unix::{ffi::OsStrExt, fs::OpenOptionsExt};

    pub(super) fn path(bytes: &[u8]) -> io::Result<&Path> {
        Ok(Path::new(OsStr::from_bytes(bytes)))
    }

    pub(super) fn open(path: &Path) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)
    }
}

#[cfg(not(unix))]
mod os {
    use super::{File, Path, io};

    pub(super) fn path(bytes: &[u8]) -> io::Result<&Path> {
        str::from_utf8(bytes).map(Path::new).map_err(io::Error::other)
    }

    pub(super) fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }
}
