//! A last line by which `probe` knows a file as its own and unedited.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::disk::text_file;

const OPENING: &str = "# Once this file is edited, `tickproof probe` will not replace it. Checksum: ";

pub fn sealed(text: &str) -> String {
    format!("{text}{OPENING}{:.16}\n", blake3::hash(text.as_bytes()).to_hex())
}

pub fn check_replaceable(file: &Path) -> Result<()> {
    if !file.metadata().is_ok_and(|status| status.is_file() && status.len() > 0) {
        return Ok(());
    }
    let text = text_file::read(file, 16).unwrap_or_default().replace("\r\n", "\n");
    let is_unedited = text.rsplit_once(OPENING).is_some_and(|(body, _)| sealed(body) == text);
    ensure!(is_unedited, "{} holds what `probe` did not write; remove it, or name another file", file.display());
    Ok(())
}
