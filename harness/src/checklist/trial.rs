//! All that one implementation showed of one API on one target, over however many shards and runs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use crate::model::{CaseResult, FunctionReport, Level, Results, Verdict};
use crate::plan::{Profile, Step};
use crate::suite::{Api, Case, Platform};

pub struct Trial<'a> {
    /// The worst result of each case that can apply.
    results: HashMap<&'a str, &'a CaseResult>,
    inapplicable: HashSet<&'a str>,
    pub unwritten: Vec<&'a FunctionReport>,
}

/// How far a case is from being proved. Ordered from the best.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Standing {
    /// It does not apply to this platform and implementation.
    DoesNotApply,
    /// The refusal was right, and nothing else was checked.
    Refused,
    Proved,
    NotRun,
    Unjudged,
    Missing,
    Wrong,
}

/// The standing of several cases, with a result that shows it.
#[derive(Clone, Copy)]
pub struct Showing<'a> {
    pub standing: Standing,
    pub example: Option<&'a CaseResult>,
}

impl Standing {
    pub fn of(result: &CaseResult) -> Standing {
        match result.verdict {
            Verdict::Pass => Standing::Proved,
            Verdict::Unsupported => Standing::Refused,
            // All that is asked of an info case is that it runs.
            Verdict::Info if result.level == Level::Info => Standing::Proved,
            Verdict::Info | Verdict::Skipped | Verdict::Inconclusive | Verdict::Broken => Standing::Unjudged,
            Verdict::UnexpectedPass => Standing::Wrong,
            _ if result.missing_function.is_some() => Standing::Missing,
            _ => Standing::Wrong,
        }
    }

    pub fn ticks(self) -> bool {
        matches!(self, Standing::Proved | Standing::Refused)
    }
}

impl<'a> Showing<'a> {
    /// One trial must prove all the cases, and none may contradict it.
    pub fn over(trials: &[Trial<'a>], cases: &[&Case]) -> Showing<'a> {
        let showings = trials.iter().map(|trial| trial.showing(cases)).sorted_by_key(|showing| showing.standing);
        let showings = showings.collect_vec();
        let contradiction = showings.last().filter(|worst| worst.standing >= Standing::Missing);
        let best = showings.iter().find(|showing| showing.standing != Standing::DoesNotApply).or(showings.first());
        contradiction.or(best).copied().unwrap_or(Showing { standing: Standing::NotRun, example: None })
    }
}

impl<'a> Trial<'a> {
    pub fn of(api: &Arc<Api>, platform: &Arc<Platform>, runs: &[&'a Results]) -> Trial<'a> {
        let cases: HashMap<&str, &Case> = api.cases.iter().map(|case| (&*case.id, case)).collect();
        let mut trial = Trial { results: HashMap::new(), inapplicable: HashSet::new(), unwritten: Vec::new() };
        for run in runs {
            let report = run.apis.iter().find(|report| report.id == api.id);
            let functions = report.into_iter().flat_map(|report| &report.functions);
            trial.unwritten.extend(functions.filter(|function| function.is_unwritten()));
            let profile = Profile {
                api: api.clone(),
                platform: platform.clone(),
                absent: Vec::new(),
                supports: Vec::new(),
                properties: report.map(|report| report.properties.clone()).unwrap_or_default(),
                level: Level::Should,
                strict: false,
            };
            for result in &run.cases {
                let Some(case) = cases.get(&*result.id) else { continue };
                // Results of the first release do not tell a case that does not apply from a gap.
                let is_ruled_out_now = || matches!(profile.step(case), Step::Settled(now) if now.ruled_out);
                if result.verdict == Verdict::Skipped
                    && (result.ruled_out || result.remedy.is_none() && is_ruled_out_now())
                {
                    trial.inapplicable.insert(&result.id);
                    continue;
                }
                let worst = trial.results.entry(&result.id).or_insert(result);
                if Standing::of(result) > Standing::of(worst) {
                    *worst = result;
                }
            }
        }
        trial
    }

    pub fn result(&self, case: &Case) -> Option<&'a CaseResult> {
        self.results.get(&*case.id).copied()
    }

    pub fn lacks(&self, function: &str) -> bool {
        self.unwritten.iter().any(|unwritten| unwritten.name == function)
    }

    fn showing(&self, cases: &[&Case]) -> Showing<'a> {
        let of_case = |case: &&Case| match self.result(case) {
            Some(result) => Showing { standing: Standing::of(result), example: Some(result) },
            None if self.inapplicable.contains(&*case.id) => {
                Showing { standing: Standing::DoesNotApply, example: None }
            }
            None => Showing { standing: Standing::NotRun, example: None },
        };
        // Of equals, the first.
        let worst = cases.iter().rev().map(of_case).max_by_key(|showing| showing.standing);
        worst.unwrap_or(Showing { standing: Standing::DoesNotApply, example: None })
    }
}
