//! Finds the shared library that Cargo built for the crate under test.

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::{Context, Result};

pub fn find(name: &str) -> Result<PathBuf> {
    let file = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    Some(env::current_exe()?.with_file_name(&file)).filter(|path| path.exists()).with_context(|| {
        format!("Cargo did not build {file}; check the name, and set `crate-type = [\"cdylib\", \"rlib\"]` under [lib]")
    })
}
