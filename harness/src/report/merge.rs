//! Joins the results files that are parts of one run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use itertools::Itertools;

use crate::model::{Results, Shard};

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

    pub fn read_from(self, file: &Path) -> Run {
        Run { files: vec![file.to_owned()], ..self }
    }

    /// Says which shards are absent, if any are.
    fn absence(&self) -> Option<String> {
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

    /// A file that repeats a case is another run, so no verdict is ever overwritten.
    fn continues_with(&self, part: &Run) -> bool {
        let set_up = |Run { results, shards, .. }: &Run| {
            let Results { implementation, platform, target, simulated, level, against, toolchain, .. } = results;
            // Shards deal out what their filters chose, so those of other filters do not add up.
            let dealt =
                shards.first().map(|shard| (shard.count, results.selection.clone(), results.dealt_from.clone()));
            let names = [implementation, platform, target, &toolchain.version, &toolchain.tickproof].map(String::clone);
            (names, [*simulated, results.no_baseline], *level, against.clone(), toolchain.runner.clone(), dealt)
        };
        let ids: HashSet<_> = self.results.cases.iter().map(|case| &case.id).collect();
        set_up(self) == set_up(part)
            && !part.shards.iter().any(|shard| self.shards.contains(shard))
            && !part.results.cases.iter().any(|case| ids.contains(&case.id))
    }

    fn add(&mut self, part: Run) {
        let Results { apis, cases, baseline_errors, errors, absences, selection, seconds, .. } = &mut self.results;
        let known = apis.iter().map(|api| api.id.clone()).collect_vec();
        apis.extend(part.results.apis.into_iter().filter(|api| !known.contains(&api.id)));
        cases.extend(part.results.cases);
        let Results { baseline_errors: stale, errors: wrong, absences: absent, selection: chosen, .. } = part.results;
        for (own, more) in [(baseline_errors, stale), (errors, wrong), (absences, absent), (selection, chosen)] {
            *own = own.drain(..).chain(more).unique().collect();
        }
        *seconds += part.results.seconds;
        self.files.extend(part.files);
        self.shards.extend(part.shards);
    }
}

/// The runs are in the order of their first files.
pub fn join(parts: Vec<Run>) -> Vec<Run> {
    join_among_last(usize::MAX, parts)
}

/// A file can only continue the run of the one before it, so a new run's shard never fills a hole in an old run.
pub fn join_neighbours(parts: Vec<Run>) -> Vec<Run> {
    join_among_last(1, parts)
}

fn join_among_last(number: usize, parts: Vec<Run>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for part in parts {
        let first = runs.len().saturating_sub(number);
        match runs[first..].iter_mut().find(|run| run.continues_with(&part)) {
            Some(run) => run.add(part),
            None => runs.push(part),
        }
    }
    for run in &mut runs {
        let absence = run.absence();
        run.results.absences.extend(absence);
        run.results.shard = None;
    }
    runs
}
