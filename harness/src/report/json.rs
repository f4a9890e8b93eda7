//! Results as JSON.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::output_file;
use crate::results::{FORMAT, Results};

/// Read before the rest, whose shape a newer format may have changed.
#[derive(Deserialize)]
#[serde(expecting = "the results of `tickproof run --json`")]
struct Versioned {
    format: u32,
}

pub fn read(path: &Path) -> Result<Results> {
    read_versioned(path).with_context(|| format!("cannot read results from {}", path.display()))
}

pub fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = fs::read(path)?;
    let Versioned { format } = serde_json::from_slice(&bytes)?;
    ensure!(
        format <= FORMAT,
        "format {format} is newer than this tickproof, which reads format {FORMAT}; upgrade tickproof"
    );
    ensure!(format == FORMAT, "there is no format {format}");
    Ok(serde_json::from_slice(&bytes)?)
}

pub fn write(path: &Path, document: &impl Serialize) -> Result<()> {
    let mut bytes = serde_json::to_vec_pretty(document)?;
    bytes.push(b'\n');
    output_file::write(path, &bytes)
}
