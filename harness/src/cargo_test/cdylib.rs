//! Finds the shared library that Cargo built for the crate under test.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use itertools::Itertools;

pub fn find(name: &str) -> Result<PathBuf> {
    let (name, test) = (name.replace('-', "_"), env::current_exe()?);
    let file = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
    if test.with_file_name(&file).exists() {
        return Ok(test.with_file_name(&file));
    }
    // Cargo's newer layout gives each unit that it compiles a folder, `build/PACKAGE/HASH`.
    let (own, build) = (test.ancestors().nth(2).unwrap_or(&test), test.ancestors().nth(4).unwrap_or(&test));
    let units = children(build).flat_map(|package| children(&package));
    let mut units = units.filter(|unit| unit.join("out").join(&file).exists()).collect_vec();
    let count = units.len();
    units.retain(|unit| count == 1 || depends_on(own, unit, &name));
    match &units[..] {
        [unit] => Ok(unit.join("out").join(file)),
        _ if count == 0 => bail!(
            "Cargo did not build {file}; check the name, and set `crate-type = [\"cdylib\", \"rlib\"]` under [lib]"
        ),
        _ => bail!("{} holds {count} builds of {file}, and this test's is unknown; run `cargo clean`", build.display()),
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Builds with other features lie side by side. The record of a test holds the fingerprint of the one that is its own.
fn depends_on(test: &Path, library: &Path, name: &str) -> bool {
    let written = fs::read_to_string(library.join(format!("fingerprint/lib-{name}"))).unwrap_or_default();
    let Ok(fingerprint) = u64::from_str_radix(written.trim(), 16).map(u64::swap_bytes) else { return false };
    let mut records = children(&test.join("fingerprint")).filter_map(|record| fs::read_to_string(record).ok());
    records.any(|record| record.contains(&format!(",{fingerprint}]")))
}
