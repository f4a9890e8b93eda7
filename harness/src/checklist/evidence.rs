//! What results prove about a platform. Only a real run there proves anything.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::model::{CaseResult, Level, Results, Verdict};
use crate::plan::{Profile, Step};
use crate::suite::{Api, Case, Platform, Suite};

pub struct Evidence<'a> {
    pub platform: &'a Arc<Platform>,
    pub counted: Vec<&'a Results>,
    /// Each with the reason.
    pub ignored: Vec<(&'a Results, String)>,
}

/// How far a set of cases is from being proved. Ordered from the best.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Standing {
    Proved,
    /// No case can apply to this platform and implementation.
    DoesNotApply,
    NotRun,
    Unjudged(Verdict),
    Wrong(Verdict),
}

/// All that one implementation showed of one API on one target, over however many shards and runs.
pub struct Trial<'a> {
    /// The worst result of each case that can apply.
    pub results: HashMap<&'a str, &'a CaseResult>,
    inapplicable: Vec<&'a str>,
    pub absent: Vec<&'a str>,
}

impl<'a> Evidence<'a> {
    pub fn weigh(suite: &Suite, platform: &'a Arc<Platform>, all: &'a [Results]) -> Result<Evidence<'a>> {
        let mut evidence = Evidence { platform, counted: Vec::new(), ignored: Vec::new() };
        for results in all {
            match objection(suite, platform, results)? {
                Some(reason) => evidence.ignored.push((results, reason)),
                None => evidence.counted.push(results),
            }
        }
        Ok(evidence)
    }

    pub fn trials(&self, api: &Arc<Api>) -> Vec<Trial<'a>> {
        let runs = self.counted.iter().filter(|run| run.cases.iter().any(|case| case.id.api() == api.id));
        let groups = runs.copied().into_group_map_by(|run| (&run.implementation, &run.target));
        groups.into_iter().sorted_by_key(|(key, _)| *key).map(|(_, runs)| self.trial(api, &runs)).collect()
    }

    fn trial(&self, api: &Arc<Api>, runs: &[&'a Results]) -> Trial<'a> {
        let cases: HashMap<&str, &Case> = api.cases.iter().map(|case| (&*case.id, case)).collect();
        let mut trial = Trial { results: HashMap::new(), inapplicable: Vec::new(), absent: Vec::new() };
        for run in runs {
            let report = run.apis.iter().find(|report| report.id == api.id);
            let functions = report.into_iter().flat_map(|report| &report.functions);
            trial.absent.extend(functions.filter(|function| function.file.is_none()).map(|f| f.name.as_str()));
            let profile = Profile {
                api: api.clone(),
                platform: self.platform.clone(),
                absent: Vec::new(),
                supports: Vec::new(),
                properties: report.map(|report| report.properties.clone()).unwrap_or_default(),
                level: Level::Should,
                strict: false,
            };
            for result in &run.cases {
                let Some(case) = cases.get(&*result.id).filter(|case| case.level != Level::Info) else {
                    continue;
                };
                let is_ruled_out = || matches!(profile.step(case), Step::Settled(_));
                if result.verdict == Verdict::Skipped && is_ruled_out() {
                    trial.inapplicable.push(&result.id);
                    continue;
                }
                let worst = trial.results.entry(&result.id).or_insert(result);
                if Standing::of(result.verdict) > Standing::of(worst.verdict) {
                    *worst = result;
                }
            }
        }
        trial
    }
}

/// Why these results say nothing about the platform.
fn objection(suite: &Suite, platform: &Platform, results: &Results) -> Result<Option<String>> {
    if results.platform != platform.name {
        return Ok(Some(format!("it is for the platform {}", results.platform)));
    }
    if results.simulated {
        return Ok(Some("it is simulated".to_owned()));
    }
    if let Some(other) = &results.against {
        return Ok(Some(format!("it compares with {other} instead of judging")));
    }
    // `--platform` can hold a library to any table, wherever it runs. A user's platform may be a system unknown to us.
    let native = Platform::for_target(&suite.files, &results.target)?;
    let is_ours = |name: &String| suite.files.get(&format!("platforms/{name}.toml")).is_some();
    let could_be_there = results.target.is_empty()
        || platform.lineage.contains(&native.name)
        || !is_ours(&platform.name) && (native.is_fallback() || !platform.lineage.iter().any(is_ours));
    Ok((!could_be_there).then(|| format!("it ran on {}", native.name)))
}

impl Standing {
    pub fn of(verdict: Verdict) -> Standing {
        match verdict {
            Verdict::Pass | Verdict::Unsupported => Standing::Proved,
            Verdict::Info | Verdict::Skipped | Verdict::Inconclusive => Standing::Unjudged(verdict),
            _ => Standing::Wrong(verdict),
        }
    }

    /// One trial must prove all the cases, and none may contradict it.
    pub fn over(trials: &[Trial], cases: &[&Case]) -> Standing {
        let standings = trials.iter().map(|trial| trial.standing(cases)).collect_vec();
        match standings.iter().copied().minmax().into_option() {
            Some((_, worst @ Standing::Wrong(_))) => worst,
            Some((best, _)) => best,
            None => Standing::NotRun,
        }
    }
}

impl Trial<'_> {
    fn standing(&self, cases: &[&Case]) -> Standing {
        let of_case = |case: &&Case| match self.results.get(&*case.id) {
            Some(result) => Some(Standing::of(result.verdict)),
            None if self.inapplicable.contains(&&*case.id) => None,
            None => Some(Standing::NotRun),
        };
        cases.iter().filter_map(of_case).max().unwrap_or(Standing::DoesNotApply)
    }
}
