//! What to fix next: first what is known to let cases go on.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use super::trial::{Showing, Standing, Trial};
use crate::model::{CaseResult, Level, Verdict};
use crate::suite::{Api, Case};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Task<'a> {
    /// A function that is absent or a stub.
    Add(&'a str),
    /// A function that works where the platform file refuses it.
    Declare(&'a str),
    /// A requirement.
    Repair(&'a str),
    UpdateBaseline,
    /// Cases that could apply, but gave no verdict.
    Judge(Verdict),
}

/// How sure it is that a task is what a case needs. Ordered from the surest.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Effect {
    /// The case can need nothing else that is unwritten.
    Unblocks,
    /// The case ran as far as this function, and may need others after it.
    LetsGoOn,
    /// The case is about this function, and may need others before it.
    Awaited,
}

pub struct Blocked<'a> {
    pub result: &'a CaseResult,
    pub effect: Effect,
}

pub struct Fix<'a> {
    pub task: Task<'a>,
    /// The surest first. Never empty.
    pub blocked: Vec<Blocked<'a>>,
}

impl Fix<'_> {
    pub fn count(&self, effect: Effect) -> usize {
        self.blocked.iter().filter(|blocked| blocked.effect == effect).count()
    }
}

pub fn ranked<'a>(api: &'a Api, trials: &[Trial<'a>]) -> Vec<Fix<'a>> {
    let mut by_task: IndexMap<Task, Vec<Blocked>> = IndexMap::new();
    for (case, trial) in api.cases.iter().cartesian_product(trials) {
        let Some(result) = trial.result(case) else { continue };
        let is_only_recorded = case.level == Level::Info && Standing::of(result) == Standing::Unjudged;
        if is_only_recorded || Showing::over(trials, &[case]).standing.ticks() {
            continue;
        }
        for (task, effect) in tasks(api, case, result, trial) {
            by_task.entry(task).or_default().push(Blocked { result, effect });
        }
    }
    let fixes = by_task.into_iter().map(|(task, blocked)| {
        let surest_first = blocked.into_iter().sorted_by_key(|blocked| blocked.effect);
        Fix { task, blocked: surest_first.unique_by(|blocked| &blocked.result.id).collect() }
    });
    let rank = |fix: &Fix| {
        let sure = fix.blocked.len() - fix.count(Effect::Awaited);
        (matches!(fix.task, Task::Judge(_)), Reverse(sure), Reverse(fix.blocked.len()))
    };
    fixes.sorted_by_key(rank).collect()
}

fn tasks<'a>(api: &Api, case: &'a Case, result: &'a CaseResult, trial: &Trial<'a>) -> Vec<(Task<'a>, Effect)> {
    let tasks = match (Standing::of(result), &result.missing_function, &result.unrefused) {
        (Standing::Missing, Some(function), _) => return additions(api, case, function, trial),
        (Standing::Wrong, ..) if result.verdict == Verdict::UnexpectedPass => vec![Task::UpdateBaseline],
        (Standing::Wrong, _, Some(function)) => vec![Task::Declare(function)],
        (Standing::Wrong, ..) => case.covers.iter().map(|id| Task::Repair(id)).collect(),
        (Standing::Unjudged, ..) => vec![Task::Judge(result.verdict)],
        _ => Vec::new(),
    };
    tasks.into_iter().map(|task| (task, Effect::Unblocks)).collect()
}

/// A result names one missing function: where the case stopped, or a subject that kept it from starting.
fn additions<'a>(api: &Api, case: &'a Case, missing: &'a str, trial: &Trial) -> Vec<(Task<'a>, Effect)> {
    let Some(script) = case.script() else { return vec![(Task::Add(missing), Effect::Unblocks)] };
    let subjects = script.subject.iter().map(String::as_str).filter(|subject| trial.lacks(subject)).collect_vec();
    let mentioned = api.fixture_calls.get(&script.fixture).into_iter().flatten().map(String::as_str);
    let mut may_call = mentioned.chain(subjects.iter().copied());
    if !may_call.any(|function| function != missing && trial.lacks(function)) {
        vec![(Task::Add(missing), Effect::Unblocks)]
    } else if subjects.is_empty() {
        vec![(Task::Add(missing), Effect::LetsGoOn)]
    } else {
        subjects.into_iter().map(|subject| (Task::Add(subject), Effect::Awaited)).collect()
    }
}
