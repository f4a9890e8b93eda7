//! Results as JSON.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::output_file;

pub fn write(path: &Path, document: &impl Serialize) -> Result<()> {
    let mut bytes = serde_json::to_vec_pretty(document)?;
    bytes.push(b'\n');
    output_file::write(path, &bytes)
}
