//! The one reader of the user's text files: UTF-8, or whatever a byte order mark says.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};

/// A file of more than `most_mib` is refused unread.
pub fn read(path: &Path, most_mib: u64) -> Result<String> {
    let (file, limit) = (File::open(path)?, most_mib << 20);
    let mut bytes = Vec::new();
    // A pipe has no size, so the read is bounded too.
    let fits = file.metadata()?.len() <= limit && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
    ensure!(fits, "it is over the limit of {most_mib} MiB");
    decode(&bytes)
}

pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
        bail!("line {line} is not UTF-8 text; save the file as UTF-8");
    }
    Ok(text.into_owned())
}
