//! JSON files that carry a format version.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{output_file, text_file};

/// A hundred times the results of the whole shipped suite.
const MOST_MIB: u64 = 256;

/// Read before the rest, whose shape a newer format may have changed.
#[derive(Deserialize)]
#[serde(expecting = "the results of `tickproof run --json`")]
struct Versioned {
    format: u32,
}

pub fn read<T: DeserializeOwned>(path: &Path, current: u32) -> Result<T> {
    let text = text_file::read(path, MOST_MIB)?;
    let Versioned { format } = serde_json::from_str(&text)?;
    ensure!(
        format <= current,
        "format {format} is newer than this tickproof, which reads format {current}; upgrade tickproof"
    );
    ensure!(format == current, "there is no format {format}");
    Ok(serde_json::from_str(&text)?)
}

pub fn write(path: &Path, document: &impl Serialize) -> Result<()> {
    let mut bytes = serde_json::to_vec_pretty(document)?;
    bytes.push(b'\n');
    output_file::write(path, &bytes)
}
