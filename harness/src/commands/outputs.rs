//! The report files that a command can be asked for.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::disk::{json, output_file};
use crate::model::{Conclusion, FORMAT, Results, Status};
use crate::report::merge::{self, Run};
use crate::report::{html, junit};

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

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Json,
    Junit,
    Html,
}

impl Kind {
    /// The kind of report that an existing file is, if tickproof wrote it.
    fn of(path: &Path) -> Option<Kind> {
        let mut start = Vec::new();
        File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(1024).read_to_end(&mut start).ok()?;
        let marks = [
            (Kind::Json, ["\"format\"", "\"implementation\""]),
            (Kind::Junit, ["<testsuites", "\"tickproof: "]),
            (Kind::Html, ["<html", "tickproof"]),
        ];
        marks.into_iter().find(|(_, marks)| marks.iter().all(|mark| start.contains_str(mark))).map(|(kind, _)| kind)
    }

    /// A forgotten file name would otherwise cost the results that follow it.
    pub fn check_replaceable(self, path: &Path) -> Result<()> {
        let holds_results = self != Kind::Json && Kind::of(path) == Some(Kind::Json);
        ensure!(!holds_results, "the report would overwrite the results in {}", path.display());
        Ok(())
    }

    pub fn write(self, path: &Path, results: &Results) -> Result<()> {
        match self {
            Kind::Json => json::write(path, results),
            Kind::Junit => output_file::write(path, junit::render(results)?.as_bytes()),
            Kind::Html => output_file::write(path, html::render(&[Run::new(results.clone())?])?.as_bytes()),
        }
    }
}

impl Outputs {
    fn files(&self) -> impl Iterator<Item = (Kind, &Path)> {
        let all = [(Kind::Json, &self.json), (Kind::Junit, &self.junit), (Kind::Html, &self.html)];
        all.into_iter().filter_map(|(kind, path)| Some((kind, path.as_deref()?)))
    }

    /// Call it before the work, so that a long run is not lost to a wrong path, nor one of its `inputs` to a report.
    pub fn check<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        output_file::check_all(self.files().map(|(_, path)| path), inputs)?;
        self.files().try_for_each(|(kind, path)| kind.check_replaceable(path))
    }

    /// Writes what a run came to. An error replaces the reports of earlier runs, which would pass for this one's.
    pub fn conclude(&self, outcome: Result<Results>) -> Result<Status> {
        let results = outcome.inspect_err(|error| {
            let errors = vec![format!("{error:#}")];
            let results =
                Results { format: FORMAT, implementation: "the library".to_owned(), errors, ..Results::default() };
            for (kind, path) in self.files().filter(|(kind, path)| Kind::of(path) == Some(*kind)) {
                // The first error is the one to tell.
                let _ = kind.write(path, &results);
            }
        })?;
        self.files().try_for_each(|(kind, path)| kind.write(path, &results))?;
        Conclusion::of(&results).into_status()
    }
}

pub fn read_results(path: &Path) -> Result<Results> {
    json::read(path, FORMAT).with_context(|| format!("cannot read results from {}", path.display()))
}

/// Joins the files that are parts of one run.
pub fn read_runs(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let read = |path: &PathBuf| {
        let run =
            Run::new(read_results(path)?).with_context(|| format!("cannot read results from {}", path.display()))?;
        Ok(run.read_from(path))
    };
    Ok(merge::join(itertools::Itertools::unique(paths.iter()).map(read).collect::<Result<Vec<_>>>()?))
}
