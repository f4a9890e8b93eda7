//! Cuts a user's file down to the part that two libraries read differently.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::differences::{Difference, between, has_finished};
use super::problem::{Libraries, Outcome, Problem};
use super::template::{Cut, Template};
use crate::model::text::printable;
use crate::model::{CaseId, Ending, Execution, Value};
use crate::suite::{Check, Rule};

/// A file is searched in blocks of about this size, since all of a block's records are held at once.
const BLOCK_BYTES: usize = 256 << 10;
/// For a file that cannot be split, or whose difference shows only in all of it.
const MOST_WHOLE_MIB: usize = 16;
const MOST_TRIALS: usize = 300;
/// A part that is no larger needs no rewriting.
const SMALL_BYTES: usize = 400;

struct Cutter<'a> {
    libraries: Libraries<'a>,
    problem: Problem,
    /// The observation that words an error, which is the library's choice.
    refusal: Option<&'a str>,
}

/// `bytes` are what the file at `path` gives the library. `field` chooses among the differences, or else the first is taken.
pub fn of_input(libraries: Libraries, id: CaseId, path: &Path, bytes: &[u8], field: Option<&str>) -> Result<Problem> {
    let control = libraries.control.context("there is no reference to compare with; name a library with --against")?;
    let api = &*libraries.tested.session().suite().api(&id.api())?;
    let dump = api.dump.as_ref().context("the API reads no files")?;
    let (fixture, shown) = (dump.fixture.get_ref(), printable(&path.to_string_lossy()));
    let dumping = Problem { fixture: fixture.clone(), ..Problem::default() };
    let template = Template::all(&libraries.tested.session().suite().files, api, &dumping)?.into_iter().next();
    let cut = template.map(|(template, _)| template.cut).unwrap_or_default();

    let (other, refusal) = (&control.manifest().name, dump.refusal.as_ref().map(|name| name.get_ref().as_str()));
    let fixture = cut.reader.as_ref().unwrap_or(fixture).clone();
    let mut cutter = Cutter { libraries, refusal, problem: Problem { id, fixture, ..Problem::default() } };
    let Some((block, difference)) = cutter.first_difference(bytes, &cut, field)? else {
        let place = field.map(|field| format!(" in `{field}`")).unwrap_or_default();
        bail!("{shown} shows no difference from {other}{place} that a program could check");
    };
    let part = cutter.smallest(block, &cut, &difference)?;

    let [ours, theirs] = cutter.read(&part)?;
    let examples = theirs.observations.values;
    let expected = difference.expected_of(&examples);
    let mut problem = cutter.problem;
    let check = |(name, value)| Check { name, origin: Default::default(), rule: Rule::Expect(value) };
    problem.checks.list = expected.into_iter().map(check).collect();
    let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
    Ok(Problem {
        summary: format!("This part of {name} reads as it does with {other}."),
        cause: Some(format!("A part of {name} is read differently than by {other}, in {}.", difference.field)),
        outcome: if has_finished(&ours) { Outcome::Fails } else { Outcome::Dies(ours.process.ending) },
        examples,
        ..problem
    })
}

impl Cutter<'_> {
    fn read(&mut self, input: &[u8]) -> Result<[Execution; 2]> {
        self.problem.input = Some(input.to_vec());
        let Libraries { tested, control } = self.libraries;
        let run = |candidate| {
            let mut execution = self.problem.run(candidate, &self.problem.fixture)?;
            let is_unread = execution.observations.damage.is_some() && execution.process.ending == Ending::Exited(0);
            ensure!(
                !is_unread,
                "the records of {} cannot be read; one that packs them needs `reader` in a template",
                self.problem.fixture
            );
            execution.observations.values.retain(|name, _| Some(name.as_str()) != self.refusal);
            Ok(execution)
        };
        Ok([run(tested)?, run(control.context("there is nothing to compare with")?)?])
    }

    /// The position of the first item that shows it.
    fn position_of(&mut self, difference: &Difference, input: &[u8]) -> Result<Option<usize>> {
        let [ours, theirs] = self.read(input)?;
        Ok(between(&ours, &theirs).into_iter().find(|(found, _)| found == difference).map(|(_, position)| position))
    }

    fn first_difference<'b>(
        &mut self,
        bytes: &'b [u8],
        cut: &Cut,
        field: Option<&str>,
    ) -> Result<Option<(&'b [u8], Difference)>> {
        let mut blocks = Vec::new();
        if let Some(start) = &cut.record_starts_with {
            let (mut from, mut to) = (0, 0);
            for record in records(bytes, start) {
                to += record.len();
                if to - from >= BLOCK_BYTES || to == bytes.len() {
                    blocks.push(&bytes[from..to]);
                    from = to;
                }
            }
        }
        if blocks.len() != 1 {
            blocks.push(bytes);
        }
        for block in blocks {
            let limit = format!("the limit of {MOST_WHOLE_MIB} MiB for a file that is read whole");
            ensure!(
                block.len() <= MOST_WHOLE_MIB << 20,
                "no part of the file shows a difference, and it is over {limit}"
            );
            let [ours, theirs] = self.read(block)?;
            let mut found = between(&ours, &theirs).into_iter().map(|(difference, _)| difference);
            if let Some(difference) =
                found.find(|that| that.is_exact() && field.is_none_or(|field| that.field == field))
            {
                return Ok(Some((block, difference)));
            }
        }
        Ok(None)
    }

    fn smallest(&mut self, block: &[u8], cut: &Cut, difference: &Difference) -> Result<Vec<u8>> {
        let part = match &cut.record_starts_with {
            Some(start) => self.fewest(records(block, start), difference)?,
            None => {
                let lines = self.fewest(block.lines_with_terminator().collect(), difference)?;
                self.fewest(lines.chunks(1).collect(), difference)?
            }
        };
        let Some(fixture) = cut.rewriter.as_ref().filter(|_| part.len() > SMALL_BYTES) else { return Ok(part) };
        let position = self.position_of(difference, &part)?.unwrap_or(0);
        for params in cut.attempts.iter().cloned().chain(cut.attempts.is_empty().then(Default::default)) {
            let (id, input) = (self.problem.id.clone(), Some(part.clone()));
            let mut rewriting =
                Problem { id, fixture: self.problem.fixture.clone(), input, params, ..Problem::default() };
            rewriting.params.insert("record".to_owned(), Value::Int(position.try_into()?));
            let written =
                rewriting.run(self.libraries.control.context("there is nothing to read it with")?, fixture)?;
            if let Some(Value::Text(digits)) = written.observations.values.get("input")
                && let alone = hex::decode(digits)?
                && self.position_of(difference, &alone)?.is_some()
            {
                return Ok(alone);
            }
        }
        Ok(part)
    }

    /// Drops runs of pieces, ever shorter ones, for as long as the difference stays.
    fn fewest(&mut self, mut pieces: Vec<&[u8]>, difference: &Difference) -> Result<Vec<u8>> {
        let (mut length, mut trials) = (pieces.len(), 0);
        while length > 1 && pieces.len() > 1 {
            length = length.min(pieces.len()).div_ceil(2);
            let mut end = pieces.len();
            while end > 0 && trials < MOST_TRIALS {
                let start = end.saturating_sub(length);
                let rest = [&pieces[..start], &pieces[end..]].concat();
                trials += 1;
                if !rest.is_empty() && self.position_of(difference, &rest.concat())?.is_some() {
                    pieces = rest;
                }
                end = start;
            }
        }
        Ok(pieces.concat())
    }
}

/// Each begins at a line that begins with `start`, apart from the first.
fn records<'a>(bytes: &'a [u8], start: &str) -> Vec<&'a [u8]> {
    let starts = bytes.find_iter(&format!("\n{start}")).map(|at| at + 1).collect_vec();
    [0].into_iter().chain(starts).chain([bytes.len()]).tuple_windows().map(|(from, to)| &bytes[from..to]).collect()
}
