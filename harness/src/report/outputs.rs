//! The report files that a command can be asked for.

use std::path::PathBuf;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::merge::Run;
use super::{html, json, junit};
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
    /// Write the results as one self-contained HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Outputs {
    /// Call it before the work, so that a long run is not lost to a wrong path.
    pub fn check_writable(&self) -> Result<()> {
        let paths = [&self.json, &self.junit, &self.html].into_iter().flatten().collect_vec();
        if let Some(path) = paths.iter().duplicates().next() {
            bail!("two reports would both be written to {}", path.display());
        }
        paths.into_iter().try_for_each(|path| output_file::check_writable(path))
    }

    pub fn write(&self, results: &Results) -> Result<()> {
        if let Some(path) = &self.json {
            json::write(path, results)?;
        }
        if let Some(path) = &self.junit {
            output_file::write(path, junit::render(results)?.as_bytes())?;
        }
        if let Some(path) = &self.html {
            output_file::write(path, html::render(&[Run::new(results.clone())?])?.as_bytes())?;
        }
        Ok(())
    }
}
