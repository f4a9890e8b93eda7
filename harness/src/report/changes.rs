//! What changed between two runs, whatever their baselines said.

use std::collections::HashMap;

use itertools::Itertools;

use crate::model::{CaseResult, FailedCheck, Results, Verdict};

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    NewFailure,
    OtherFailure,
    NoLongerJudged,
    Fixed,
    Verdict,
    Info,
    OnlyOld,
    OnlyNew,
}

pub struct Change<'a> {
    pub kind: Kind,
    pub is_worse: bool,
    pub old: Option<&'a CaseResult>,
    pub new: Option<&'a CaseResult>,
    /// The new one, if there is one.
    pub case: &'a CaseResult,
}

pub fn between<'a>(old: &'a Results, new: &'a Results) -> Vec<Change<'a>> {
    let [before, after] =
        [old, new].map(|run| run.cases.iter().map(|case| (&case.id, case)).collect::<HashMap<_, _>>());
    let kept_or_added = new.cases.iter().filter_map(|case| {
        let old = before.get(&case.id).copied();
        let (kind, is_worse) = match old {
            Some(old) => of_case(old, case)?,
            None if case.verdict_before_baseline().is_defect() => (Kind::NewFailure, true),
            None => (Kind::OnlyNew, case.died_unjudged()),
        };
        Some(Change { kind, is_worse, old, new: Some(case), case })
    });
    // A filter or a newer suite may drop a case. An absent shard or a vanished API hides it.
    let apis = new.cases_by_api();
    let is_hidden =
        |case: &CaseResult| !new.absences.is_empty() || new.selection.is_empty() && !apis.contains_key(&case.id.api());
    let dropped = old.cases.iter().filter(|case| !after.contains_key(&case.id)).map(|case| {
        let is_worse = case.verdict.is_judged() && is_hidden(case);
        Change { kind: Kind::OnlyOld, is_worse, old: Some(case), new: None, case }
    });
    kept_or_added.chain(dropped).collect()
}

/// How one case changed, and whether for the worse.
pub fn of_case(old: &CaseResult, new: &CaseResult) -> Option<(Kind, bool)> {
    let (before, after) = (old.verdict_before_baseline(), new.verdict_before_baseline());
    let is_unjudged = new.remedy.is_some() || matches!(after, Verdict::Inconclusive | Verdict::Broken);
    let has_died = new.died_unjudged() && !old.died_unjudged();
    match (before.is_defect(), after.is_defect()) {
        (false, true) => Some((Kind::NewFailure, true)),
        (true, true) => other_failure(old, new).map(|is_worse| (Kind::OtherFailure, is_worse)),
        _ if before.is_judged() && is_unjudged => Some((Kind::NoLongerJudged, true)),
        (true, false) if after == Verdict::Pass => Some((Kind::Fixed, false)),
        (was_defect, _) if before != after => Some((Kind::Verdict, has_died && !was_defect)),
        _ => {
            let has_other_values = old.comparable_record().zip(new.comparable_record()).is_some_and(|(a, b)| a != b);
            (has_other_values || old.died_unjudged() != new.died_unjudged()).then_some((Kind::Info, has_died))
        }
    }
}

/// None if both fail alike. A failure is milder if it no longer kills the process, or is a part of the old one.
fn other_failure(old: &CaseResult, new: &CaseResult) -> Option<bool> {
    let covers = |whole: &CaseResult, part: &CaseResult| {
        part.failures.iter().all(|own| whole.failures.iter().any(|other| fail_alike(own, other)))
    };
    match (old.verdict_before_baseline(), new.verdict_before_baseline()) {
        (Verdict::Fail, Verdict::Fail) if covers(old, new) => (!covers(new, old)).then_some(false),
        (Verdict::Crash, Verdict::Crash) => (old.reason != new.reason).then_some(true),
        (Verdict::Timeout, Verdict::Timeout) | (Verdict::Missing, Verdict::Missing) => None,
        (Verdict::Crash | Verdict::Timeout | Verdict::Missing, Verdict::Fail) => Some(false),
        _ => Some(true),
    }
}

/// Results leave out the values, or the side, where those differ from run to run.
pub fn fail_alike(left: &FailedCheck, right: &FailedCheck) -> bool {
    let agree = |part: fn(&FailedCheck) -> &Option<String>| [left, right].into_iter().flat_map(part).all_equal();
    left.check == right.check && agree(|that| &that.values) && agree(|that| &that.side)
}
