//! Puts the user's own files through two implementations. Each file gets a result, as a case does.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::differences::Differences;
use super::files::{self, Found, Section};
use super::packed::Walk;
use super::stream::{Entry, Stream, with_stream};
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
    pub id: CaseId,
    api: Arc<Api>,
    pub path: PathBuf,
    section: Option<Section>,
}

impl Inputs {
    /// `paths` are files or folders. Each file is compared for every chosen API that recognises it.
    pub fn gather(candidate: &Candidate, paths: &[PathBuf], selection: &Selection) -> Result<Inputs> {
        if paths.is_empty() {
            return Ok(Inputs::default());
        }
        let ids = candidate.api_ids(&selection.apis)?;
        let mut apis: Vec<Arc<Api>> = ids.iter().map(|id| candidate.session().suite().api(id)).try_collect()?;
        apis.retain(|api| api.dump.is_some());
        ensure!(!apis.is_empty(), "--input needs an API that reads files, unlike {}", ids.iter().format(", "));
        let dumps = apis.iter().filter_map(|api| api.dump.as_ref()).collect_vec();
        let found: Vec<Vec<Found>> = paths.iter().map(|path| files::find(path, &dumps)).try_collect()?;
        let found = found.into_iter().flatten().unique().sorted_by_key(|found| found.dump);
        let chosen =
            found.enumerate().filter(|(position, _)| selection.shard.is_none_or(|shard| shard.takes(*position)));
        let files = chosen.map(|(_, Found { dump, path, section })| {
            let part = section.iter().flat_map(|section| &section.architecture).map(|name| format!("({name})"));
            let name = printable(&path.to_string_lossy()) + &part.collect::<String>();
            let api = apis[dump].clone();
            InputFile { id: CaseId::new(&api.id, CaseId::INPUT_GROUP, &name), api, path, section }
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

impl InputFile {
    /// What the library is given.
    pub fn bytes(&self, most_mib: u64) -> Result<Vec<u8>> {
        let whole = || {
            ensure!(self.path.metadata()?.len() <= most_mib << 20, "it is over the limit of {most_mib} MiB");
            Ok(std::fs::read(&self.path)?)
        };
        match &self.section {
            Some(section) => self.read(section),
            None => whole().with_context(|| format!("cannot read the input {}", self.path.display())),
        }
    }

    pub fn compare(&self, ours: &Candidate, theirs: &Candidate) -> Result<CaseResult> {
        let Dump { fixture, record, refusal, .. } =
            self.api.dump.as_ref().context("only an API with a dump has inputs")?;
        let (launcher, list) = (&*ours.session().launcher()?, record.get_ref());
        let invocation = |candidate: &Candidate| {
            let invocation = candidate.prepared(&self.api.id)?.invocation(fixture.get_ref(), &Record::new(), None)?;
            let mut invocation = invocation.map_err(|why| anyhow!("cannot read an input: {}", why.reason()))?;
            match &self.section {
                Some(section) => invocation.input = Some(self.read(section)?),
                None => invocation.params.push(input_argument(&self.path)?),
            }
            anyhow::Ok(invocation)
        };
        let timeout =
            ours.session().setup().timeout() + Duration::from_secs(self.path.metadata()?.len() / BYTES_PER_SECOND);
        let mut differences = Differences::default();
        // Ours holds theirs up if it hangs, so theirs gets longer.
        let ((counts, mut their_run), mut our_run) =
            with_stream(launcher, &invocation(ours)?, list, timeout, |our_stream| {
                with_stream(launcher, &invocation(theirs)?, list, timeout.saturating_mul(2), |their_stream| {
                    compare_streams(&mut differences, list, our_stream, their_stream)
                })
            })?;

        let [our_count, their_count] = counts.map(Value::Int);
        let total = format!("{list}_count");
        differences.compare(&total, &total, Some(&our_count), Some(&their_count));
        let take_refusal = |run: &mut Execution| run.observations.values.shift_remove(refusal.as_ref()?.get_ref());
        let refusals = take_refusal(&mut our_run).zip(take_refusal(&mut their_run));
        differences.compare_records("", "", &our_run.observations.values, &their_run.observations.values);
        let other = &theirs.manifest().name;
        let (verdict, reason) = match (mishap(&our_run)?, mishap(&their_run)?) {
            (None, None) if differences.is_empty() => match refusals {
                None => (Verdict::Pass, None),
                Some((_, why)) => {
                    let beyond = if counts[0] > 0 { format!(" beyond {list} {}", counts[0]) } else { String::new() };
                    let why = printable(why.to_argument().lines().next().unwrap_or_default());
                    (
                        Verdict::Broken,
                        Some(format!("neither {} nor {other} can read it{beyond}: {why}", ours.manifest().name)),
                    )
                }
            },
            (None, None) => (Verdict::Fail, None),
            (Some(ours), Some(theirs)) if ours == theirs && differences.is_empty() => {
                (Verdict::Broken, Some(format!("neither side can read it: each process {}", ours.1)))
            }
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

    fn read(&self, section: &Section) -> Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(section.bytes.end - section.bytes.start)?];
        let read = File::open(&self.path).and_then(|file| file.read_exact_at(&mut bytes, section.bytes.start));
        read.map(|()| bytes).with_context(|| format!("cannot read the input {}", self.path.display()))
    }
}

/// Returns how many records each side had. Records are numbered from 1.
fn compare_streams(
    differences: &mut Differences,
    list: &str,
    ours: &mut Stream,
    theirs: &mut Stream,
) -> Result<[i128; 2]> {
    let (mut counts, mut walk) = ([0; 2], Walk::default());
    loop {
        let present = [ours.advance()?, theirs.advance()?];
        if present == [false; 2] {
            return Ok(counts);
        }
        counts = [0, 1].map(|side| counts[side] + i128::from(present[side]));
        match (ours.entry(), theirs.entry()) {
            (our, their) if present != [true; 2] || our == their => {}
            (Entry::Packed(our), Entry::Packed(their)) => {
                walk.compare(differences, ours.names(), counts[0], [our, their])
            }
            _ => {
                let place = format!("{list} {}", counts[0]);
                differences.compare(list, &place, ours.decode().as_ref(), theirs.decode().as_ref());
            }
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
