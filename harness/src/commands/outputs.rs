//! The report files that a command can be asked for.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;
use serde::Deserialize;

use crate::disk::{json, output_file};
use crate::model::text::{count, printable};
use crate::model::{Conclusion, FORMAT, Results, Status};
use crate::report::json::Document;
use crate::report::merge::{self, Run};
use crate::report::{failure, html, junit, markdown};

/// Names the file that GitHub Actions shows on a job's page.
const STEP_SUMMARY: &str = "GITHUB_STEP_SUMMARY";
/// A run reads more files than it knows of, such as a library's dependencies. No report is named like these.
const SOURCE_SUFFIXES: [&str; 11] = ["c", "h", "cc", "cpp", "hpp", "inc", "rs", "toml", "rsp", "so", "a"];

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
    /// Write a short summary as Markdown. It is also appended to $GITHUB_STEP_SUMMARY, where that is set
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    #[arg(skip)]
    inputs: OnceLock<Vec<PathBuf>>,
    /// The results files that the reports are made of, if they are not of a run that takes place now.
    #[arg(skip)]
    merged_from: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Json,
    Junit,
    Html,
    Markdown,
}

impl Kind {
    /// Whether the file is a report of this kind that tickproof wrote.
    fn is_of(self, path: &Path) -> bool {
        let has =
            |marks: &[&str]| start_of(path).is_some_and(|start| marks.iter().all(|mark| start.contains_str(mark)));
        match self {
            Kind::Json => path.is_file() && read_results(path).is_ok(),
            Kind::Junit => has(&["<testsuites", "\"tickproof: "]),
            Kind::Html => has(&["<html", "<title>Conformance of "]),
            Kind::Markdown => has(&[markdown::MARK]),
        }
    }

    fn write(self, path: &Path, runs: &[Run]) -> Result<()> {
        match (self, runs) {
            (Kind::Json, [run]) => json::write(path, &Document::of(run)),
            (Kind::Junit, [run]) => output_file::write(path, junit::render(&run.results)?.as_bytes()),
            (Kind::Html, _) => output_file::write(path, html::render(runs)?.as_bytes()),
            (Kind::Markdown, _) => output_file::write(path, summary_of(runs).as_bytes()),
            _ => bail!("{} can hold one run, but the files are of {}", path.display(), list_of(runs)),
        }
    }
}

impl Outputs {
    /// Those that a command line names although it was refused.
    pub fn named_in(words: Vec<OsString>) -> Outputs {
        let is_a_run = words.get(1).is_some_and(|command| command == "run" || command == "judge");
        let value_of = |option: &str| {
            let apart = words.iter().skip_while(|word| *word != option).nth(1).map(PathBuf::from);
            let joined = words.iter().find_map(|word| word.to_str()?.strip_prefix(option)?.strip_prefix('='));
            apart.or(joined.map(PathBuf::from)).filter(|_| is_a_run)
        };
        let [json, junit, html, markdown] = ["--json", "--junit", "--html", "--markdown"].map(value_of);
        Outputs { json, junit, html, markdown, ..Outputs::default() }
    }

    /// For reports that are made of these results files.
    pub fn merging(&self, files: &[PathBuf]) -> Outputs {
        Outputs { merged_from: files.to_vec(), ..self.clone() }
    }

    /// The job's summary holds what other steps wrote, so it is only ever appended to.
    fn files(&self) -> impl Iterator<Item = (Kind, &Path)> {
        let Outputs { json, junit, html, markdown, .. } = self;
        let all = [(Kind::Json, json), (Kind::Junit, junit), (Kind::Html, html), (Kind::Markdown, markdown)];
        let named = all.into_iter().filter_map(|(kind, path)| Some((kind, path.as_deref()?)));
        named.filter(|(kind, path)| *kind != Kind::Markdown || step_summary().as_deref() != Some(path))
    }

    /// Call it before the work, so that a long run is not lost to a wrong path, nor one of its `inputs` to a report.
    pub fn check<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let inputs = self.inputs.get_or_init(|| inputs.into_iter().map(Path::to_owned).collect());
        output_file::check_all(self.files().map(|(_, path)| path), inputs.iter().map(PathBuf::as_path))?;
        self.files().try_for_each(|(kind, path)| self.check_replaceable(kind, path))
    }

    /// A forgotten file name would otherwise cost the file that follows the option.
    fn check_replaceable(&self, kind: Kind, path: &Path) -> Result<()> {
        let Some(start) = start_of(path).filter(|start| !start.is_empty()) else { return Ok(()) };
        let suffix = path.extension().unwrap_or_default();
        let holds_results = match kind {
            Kind::Json => !self.merged_from.is_empty() && Kind::Json.is_of(path) && !is_merged(path),
            _ => !kind.is_of(path) && (suffix == "json" || Kind::Json.is_of(path)),
        };
        ensure!(!holds_results, "the report would overwrite the results in {}", path.display());
        let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
        let is_binary = start.contains(&0) && !is_utf16;
        let is_code = is_binary || start.starts_with(b"#!") || SOURCE_SUFFIXES.iter().any(|own| suffix == *own);
        ensure!(!is_code, "the report would overwrite {}, which is a source, a library or a program", path.display());
        Ok(())
    }

    /// Writes what a run came to.
    pub fn conclude(&self, outcome: Result<Results>) -> Result<Status> {
        let runs = self.write(outcome.and_then(Run::new).map(|run| vec![run]))?;
        Conclusion::of(&runs[0].results).into_status()
    }

    pub fn write(&self, outcome: Result<Vec<Run>>) -> Result<Vec<Run>> {
        let write = |runs: Vec<Run>| self.files().try_for_each(|(kind, path)| kind.write(path, &runs)).map(|()| runs);
        let written = outcome.and_then(write).inspect_err(|error| self.withdraw(&format!("{error:#}")));
        written.inspect(|runs| append_to_step_summary(runs))
    }

    /// Replaces the reports of earlier runs, which would pass for this one's, by reports of its `error`.
    pub fn withdraw(&self, error: &str) {
        let (implementation, errors) = ("the library".to_owned(), vec![error.to_owned()]);
        let Ok(mut run) = Run::new(Results { format: FORMAT, implementation, errors, ..Results::default() }) else {
            return;
        };
        run.files.clone_from(&self.merged_from);
        let runs = [run];
        for (kind, path) in self.files().filter(|(kind, path)| kind.is_of(path)) {
            let inputs = self.inputs.get().into_iter().flatten().map(PathBuf::as_path);
            // The first error is the one to tell.
            let _ = output_file::check_all([path], inputs)
                .and_then(|()| self.check_replaceable(kind, path))
                .and_then(|()| kind.write(path, &runs));
        }
    }
}

fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(1024).read_to_end(&mut start).ok()?;
    Some(start)
}

/// Such results can be made again from their parts.
fn is_merged(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Merged {
        merged_from: Vec<String>,
    }
    json::read(path, FORMAT).is_ok_and(|Merged { merged_from }| !merged_from.is_empty())
}

fn summary_of(runs: &[Run]) -> String {
    markdown::render(&runs.iter().map(|run| &run.results).collect_vec())
}

fn step_summary() -> Option<PathBuf> {
    env::var_os(STEP_SUMMARY).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// A container may inherit the variable without the file, which is no reason to lose a verdict.
fn append_to_step_summary(runs: &[Run]) {
    let Some(path) = step_summary() else { return };
    let file = File::options().create(true).append(true).open(path);
    if let Err(error) = file.and_then(|mut file| file.write_all(format!("\n{}", summary_of(runs)).as_bytes())) {
        eprintln!("note: cannot append to ${STEP_SUMMARY}: {error}");
    }
}

/// Such as `2 runs: a on linux (1.json, 2.json); b on linux (3.json)`.
pub fn list_of(runs: &[Run]) -> String {
    let one = |run: &Run| {
        let files = run.files.iter().map(|file| printable(&file.to_string_lossy())).join(", ");
        format!("{} ({files})", failure::context(&run.results))
    };
    format!("{}: {}", count(runs.len(), "run"), runs.iter().map(one).format("; "))
}

pub fn read_results(path: &Path) -> Result<Results> {
    json::read(path, FORMAT).with_context(|| format!("cannot read results from {}", path.display()))
}

pub fn read_part(path: &Path) -> Result<Run> {
    let run = Run::new(read_results(path)?).with_context(|| format!("cannot read results from {}", path.display()))?;
    Ok(run.read_from(path))
}

/// Joins the files that are parts of one run.
pub fn read_runs(paths: &[PathBuf]) -> Result<Vec<Run>> {
    Ok(merge::join(paths.iter().unique().map(|path| read_part(path)).try_collect()?))
}
