//! What to fix next, in order of how much it unblocks.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use super::evidence::{Standing, Trial};
use crate::model::{CaseResult, Verdict};
use crate::suite::{Api, Case};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Task<'a> {
    /// A function.
    Add(&'a str),
    /// A requirement.
    Repair(&'a str),
    UpdateBaseline,
    /// Cases that could apply, but gave no verdict.
    Judge(Verdict),
}

pub struct Fix<'a> {
    pub task: Task<'a>,
    /// The cases that wait for it. Never empty.
    pub blocked: Vec<&'a CaseResult>,
}

pub fn ranked<'a>(api: &'a Api, trials: &[Trial<'a>]) -> Vec<Fix<'a>> {
    let mut blocked: IndexMap<Task, Vec<&CaseResult>> = IndexMap::new();
    for (case, trial) in api.cases.iter().cartesian_product(trials) {
        let Some(result) = trial.results.get(&*case.id) else { continue };
        if Standing::over(trials, &[case]) != Standing::Proved {
            tasks(case, result, trial).into_iter().for_each(|task| blocked.entry(task).or_default().push(result));
        }
    }
    let distinct = |results: Vec<&'a CaseResult>| results.into_iter().unique_by(|result| &result.id).collect();
    let fixes = blocked.into_iter().map(|(task, results)| Fix { task, blocked: distinct(results) });
    fixes.sorted_by_key(|fix| (matches!(fix.task, Task::Judge(_)), Reverse(fix.blocked.len()))).collect()
}

fn tasks<'a>(case: &'a Case, result: &'a CaseResult, trial: &Trial<'a>) -> Vec<Task<'a>> {
    // A result names only the first absent function that the case met.
    let subjects = case
        .script()
        .into_iter()
        .flat_map(|script| &script.subject)
        .map(String::as_str)
        .filter(|function| trial.absent.contains(function));
    let absent = result.missing_function.as_deref().into_iter().chain(subjects).unique().map(Task::Add).collect_vec();
    match Standing::of(result.verdict) {
        Standing::Wrong(Verdict::UnexpectedPass) => vec![Task::UpdateBaseline],
        Standing::Wrong(_) if !absent.is_empty() => absent,
        Standing::Wrong(_) => case.covers.iter().map(|id| Task::Repair(id)).collect(),
        Standing::Unjudged(verdict) => vec![Task::Judge(verdict)],
        _ => Vec::new(),
    }
}
