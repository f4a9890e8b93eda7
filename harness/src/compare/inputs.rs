//! Puts the user's own files through two implementations. Each file gets a result, as a case does.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use walkdir::WalkDir;

use super::differences::Differences;
use super::stream::{Stream, with_stream};
use crate::engine::Candidate;
use crate::model::text::{printable, shell_line};
use crate::model::{ApiId, CaseId, CaseResult, Ending, Execution, Marker, Record, Selection, Value, Verdict};
use crate::run::input_argument;
use crate::suite::{Api, Dump};

/// On top of the timeout, a file gets a second for each of these.
const BYTES_PER_SECOND: u64 = 1 << 20;

#[derive(Default)]
pub struct Inputs {
    pub files: Vec<InputFile>,
}

pub struct InputFile {
    id: CaseId,
    api: Arc<Api>,
    path: PathBuf,
}

impl Inputs {
    /// `paths` are files or folders. Each file is compared for every chosen API that reads inputs.
    pub fn gather(candidate: &Candidate, paths: &[PathBuf], selection: &Selection) -> Result<Inputs> {
        if paths.is_empty() {
            return Ok(Inputs::default());
        }
        let ids = candidate.api_ids(&selection.apis)?;
        let mut apis: Vec<Arc<Api>> = ids.iter().map(|id| candidate.session().suite().api(id)).try_collect()?;
        apis.retain(|api| api.dump.is_some());
        ensure!(!apis.is_empty(), "--input needs an API that reads files, unlike {}", ids.iter().format(", "));
        let found: Vec<Vec<PathBuf>> = paths.iter().map(|path| files_at(path)).try_collect()?;
        let pairs = apis.iter().cartesian_product(found.into_iter().flatten().unique());
        let chosen =
            pairs.enumerate().filter(|(position, _)| selection.shard.is_none_or(|shard| shard.takes(*position)));
        let files = chosen.map(|(_, (api, path))| {
            let id = CaseId::new(&api.id, CaseId::INPUT_GROUP, &printable(&path.to_string_lossy()));
            InputFile { id, api: api.clone(), path }
        });
        Ok(Inputs { files: files.collect() })
    }

    /// Whether the filters ask for inputs and no case of the suite, as a rerun command does.
    pub fn are_all_that_is_chosen(&self, selection: &Selection) -> bool {
        let is_ours =
            |filter: &String| filter.contains("input::") && self.files.iter().any(|file| file.id.contains(filter));
        !selection.filters.is_empty() && selection.filters.iter().all(is_ours)
    }

    /// Each API, with its number of files.
    pub fn counts(&self) -> Vec<(ApiId, usize)> {
        self.files
            .iter()
            .map(|file| file.api.id.clone())
            .dedup_with_count()
            .map(|(number, api)| (api, number))
            .collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let find = || {
        std::fs::metadata(path)?;
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries: Vec<_> = WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
            .try_collect()?;
        let files = entries
            .into_iter()
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path())
            .collect_vec();
        ensure!(!files.is_empty(), "it is neither a regular file nor a folder that holds one");
        files.iter().try_for_each(|file| File::open(file).map(drop).with_context(|| file.display().to_string()))?;
        Ok(files)
    };
    find().with_context(|| format!("cannot read the input {}", path.display()))
}

impl InputFile {
    pub fn compare(&self, ours: &Candidate, theirs: &Candidate) -> Result<CaseResult> {
        let Dump { fixture, record } = self.api.dump.as_ref().context("only an API with a dump has inputs")?;
        let (launcher, list) = (&*ours.session().launcher()?, record.get_ref());
        let invocation = |candidate: &Candidate| {
            let invocation = candidate.prepared(&self.api.id)?.invocation(fixture.get_ref(), &Record::new(), None)?;
            let mut invocation = invocation.map_err(|why| anyhow!("cannot read an input: {}", why.reason()))?;
            invocation.params.push(input_argument(&self.path)?);
            anyhow::Ok(invocation)
        };
        let timeout =
            ours.session().setup().timeout() + Duration::from_secs(self.path.metadata()?.len() / BYTES_PER_SECOND);
        let mut differences = Differences::default();
        // Ours holds theirs up if it hangs, so theirs gets longer.
        let ((counts, their_run), our_run) = with_stream(launcher, &invocation(ours)?, list, timeout, |our_stream| {
            with_stream(launcher, &invocation(theirs)?, list, timeout.saturating_mul(2), |their_stream| {
                compare_streams(&mut differences, list, our_stream, their_stream)
            })
        })?;

        let [our_count, their_count] = counts.map(Value::Int);
        let total = format!("{list}_count");
        differences.compare(&total, &total, Some(&our_count), Some(&their_count));
        differences.compare_records("", "", &our_run.observations.values, &their_run.observations.values);
        let other = &theirs.manifest().name;
        let (verdict, reason) = match (mishap(&our_run)?, mishap(&their_run)?) {
            (None, None) if differences.is_empty() => (Verdict::Pass, None),
            (None, None) => (Verdict::Fail, None),
            (Some(ours), Some(theirs)) if ours == theirs && differences.is_empty() => (Verdict::Pass, None),
            (Some((verdict, what)), _) => (verdict, Some(format!("the process {what}"))),
            (None, Some((_, what))) => (Verdict::Fail, Some(format!("with {other}, the process {what}"))),
        };
        let path = self.path.display().to_string();
        let mut observations = our_run.observations.values;
        observations.shift_remove(list);
        observations.insert(total, our_count);
        Ok(CaseResult {
            id: self.id.clone(),
            summary: format!("The file reads as it does with {other}."),
            failures: differences.into_failures(other, &path),
            seconds: our_run.process.duration.as_secs_f64(),
            rerun: format!(
                "{} {}",
                ours.rerun_command(),
                shell_line(["--api", &self.api.id, "--input", &path, "--exact", &self.id])
            ),
            source: path,
            verdict,
            reason,
            observations,
            ..CaseResult::default()
        })
    }
}

/// Returns how many records each side had. Records are numbered from 1.
fn compare_streams(
    differences: &mut Differences,
    list: &str,
    ours: &mut Stream,
    theirs: &mut Stream,
) -> Result<[i128; 2]> {
    let mut counts = [0; 2];
    loop {
        let present = [ours.advance()?, theirs.advance()?];
        if present == [false; 2] {
            return Ok(counts);
        }
        counts = [0, 1].map(|side| counts[side] + i128::from(present[side]));
        if present == [true; 2] && ours.record != theirs.record {
            differences.compare(
                list,
                &format!("{list} {}", counts[0]),
                ours.decode().as_ref(),
                theirs.decode().as_ref(),
            );
        }
    }
}

/// How a dump failed to finish, if it did.
fn mishap(run: &Execution) -> Result<Option<(Verdict, String)>> {
    Ok(match (&run.observations.marker, run.process.ending) {
        (Some(Marker::Unjudged(why)), _) => bail!("cannot read an input: {}", why.reason()),
        (Some(Marker::Missing(function)), _) => Some((Verdict::Missing, format!("called the absent {function}"))),
        (Some(Marker::End), Ending::Exited(0)) => {
            run.observations.damage.clone().map(|damage| (Verdict::Crash, damage))
        }
        (_, ending @ Ending::TimedOut(_)) => Some((Verdict::Timeout, ending.to_string())),
        (_, ending) => Some((Verdict::Crash, ending.to_string())),
    })
}
