//! Joins the results files that are parts of one run.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use super::json;
use super::summary::{self, Conclusion};
use crate::options::Shard;
use crate::results::{Results, Verdict};

/// More absent shards than this are counted, not named.
const MOST_NAMED_SHARDS: usize = 20;

/// One implementation in one place.
pub struct Run {
    pub results: Results,
    pub files: Vec<PathBuf>,
    shards: Vec<Shard>,
}

impl Run {
    pub fn new(results: Results) -> Result<Run> {
        let shard = results.shard.iter().map(|text| text.parse().map_err(|error| anyhow!("shard `{text}`: {error}")));
        Ok(Run { shards: shard.try_collect()?, results, files: Vec::new() })
    }

    /// Says which shards are absent, if any are.
    pub fn absence(&self) -> Option<String> {
        let count = self.shards.first()?.count;
        let absent = (1..=count).filter(|index| self.shards.iter().all(|shard| shard.index != *index));
        let mut named = absent.map(|index| Shard { index, count });
        match count - self.shards.len() {
            0 => None,
            1 => Some(format!("shard {} is absent", named.next()?)),
            2..=MOST_NAMED_SHARDS => Some(format!("shards {} are absent", named.join(", "))),
            number => Some(format!("{number} of {count} shards are absent")),
        }
    }

    pub fn conclusion(&self) -> Conclusion {
        match self.absence().is_some() && !self.results.has_findings() {
            true => Conclusion { words: "is incomplete".into(), tone: Verdict::Inconclusive },
            false => summary::conclusion(&self.results),
        }
    }

    /// A file that repeats a case is another run, so no verdict is ever overwritten.
    fn continues_with(&self, part: &Run) -> bool {
        let set_up = |Run { results, shards, .. }: &Run| {
            let Results { implementation, platform, target, simulated, level, against, toolchain, .. } = results;
            let names = [implementation, platform, target, &toolchain.version].map(String::clone);
            (names, *simulated, *level, against.clone(), toolchain.runner.clone(), shards.first().map(|s| s.count))
        };
        let ids: HashSet<_> = self.results.cases.iter().map(|case| &case.id).collect();
        set_up(self) == set_up(part)
            && !part.shards.iter().any(|shard| self.shards.contains(shard))
            && !part.results.cases.iter().any(|case| ids.contains(&case.id))
    }

    fn add(&mut self, part: Run) {
        let Results { apis, cases, baseline_errors, seconds, .. } = &mut self.results;
        let known = apis.iter().map(|api| api.id.clone()).collect_vec();
        apis.extend(part.results.apis.into_iter().filter(|api| !known.contains(&api.id)));
        cases.extend(part.results.cases);
        *baseline_errors = baseline_errors.drain(..).chain(part.results.baseline_errors).unique().collect();
        *seconds += part.results.seconds;
        self.files.extend(part.files);
        self.shards.extend(part.shards);
    }
}

/// The runs are in the order of their first files.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    for path in paths.iter().unique() {
        let part =
            Run::new(json::read(path)?).with_context(|| format!("cannot read results from {}", path.display()))?;
        let part = Run { files: vec![path.clone()], ..part };
        match runs.iter_mut().find(|run| run.continues_with(&part)) {
            Some(run) => run.add(part),
            None => runs.push(part),
        }
    }
    Ok(runs)
}
