//! The files that a user names as the implementation.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::builder::Builder;
use super::library::Library;
use crate::process::run_tool;

/// A linker script that stands for a library is a few lines.
const SCRIPT_BYTES: u64 = 64 << 10;

/// A library or a compiled source, under the name that the user knows it by.
#[derive(Clone)]
pub struct Part {
    pub named: PathBuf,
    pub library: Arc<Library>,
    /// What the linker is given instead, where some of the library's definitions must not be used.
    pub(super) stand_in: Option<PathBuf>,
}

impl Part {
    pub fn new(named: &Path, library: Arc<Library>) -> Part {
        Part { named: named.to_owned(), library, stand_in: None }
    }

    /// One part, or those that a linker script leads to.
    pub fn all_of(builder: &Builder, named: &Path) -> Result<Vec<Part>> {
        let files = if is_linker_script(named) { inputs_of_script(builder, named)? } else { vec![named.to_owned()] };
        files.iter().map(|file| Ok(Part::new(named, builder.library(file)?))).collect()
    }
}

pub fn is_linker_script(path: &Path) -> bool {
    let mut text = String::new();
    let is_text =
        path.is_file() && File::open(path).and_then(|f| f.take(SCRIPT_BYTES).read_to_string(&mut text)).is_ok();
    let text = text.split_whitespace().join("");
    is_text && !text.starts_with("!<") && (text.contains("INPUT(") || text.contains("GROUP("))
}

fn inputs_of_script(builder: &Builder, script: &Path) -> Result<Vec<PathBuf>> {
    let (script, staging) = (fs::canonicalize(script)?, builder.cache.staging("programs")?);
    let mut command = builder.toolchain.command();
    command.args(["-shared", "-nostdlib", "-Wl,-t,--whole-archive,--allow-multiple-definition", "-L"]);
    command.arg(script.with_file_name("")).arg(&script).args(&builder.toolchain.ldflags);
    let trace =
        run_tool(command.args(["-Wl,--no-whole-archive,--noinhibit-exec", "-o"]).arg(staging.path().join("so")));
    let mut files = traced_files(&trace.context("the linker cannot follow this linker script")?);
    files.retain(|file| {
        !is_linker_script(file) && !builder.toolchain.ldflags.iter().any(|flag| file == Path::new(flag))
    });
    ensure!(!files.is_empty(), "this linker script leads to no library");
    Ok(files)
}

/// From what a linker prints for `-t`: `FILE`, `FILE(MEMBER)`, `(FILE)MEMBER` or `-lNAME (FILE)`.
pub fn traced_files(trace: &str) -> Vec<PathBuf> {
    let file = |line: &str| {
        let before_member = line.rsplit_once('(').map(|(archive, _)| archive);
        [line].into_iter().chain(before_member).chain(line.split(['(', ')'])).map(PathBuf::from).find(|p| p.is_file())
    };
    trace.lines().filter_map(file).unique().collect()
}
