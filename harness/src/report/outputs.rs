//! The report files that a command can be asked for.

use std::path::PathBuf;

use anyhow::Result;

use super::{json, junit};
use crate::output_file;
use crate::results::Results;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Report files")]
pub struct Outputs {
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Outputs {
    /// Call it before the work, so that a long run is not lost to a wrong path.
    pub fn check_writable(&self) -> Result<()> {
        self.json.iter().chain(&self.junit).try_for_each(|path| output_file::check_writable(path))
    }

    pub fn write(&self, results: &Results) -> Result<()> {
        self.json.iter().try_for_each(|path| json::write(path, results))?;
        self.junit.iter().try_for_each(|path| output_file::write(path, junit::render(results)?.as_bytes()))
    }
}
