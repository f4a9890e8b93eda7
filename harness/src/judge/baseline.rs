//! Holds results against a baseline, and says what a baseline would have to hold to accept them.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::model::{CaseResult, Record, Results, Verdict};
use crate::suite::{Baseline, Blessed, Blessing, Failure, KnownFailure};

pub fn apply_baseline(result: CaseResult, baseline: &Baseline, target: &str) -> CaseResult {
    if result.remedy.is_some() {
        let accepted = baseline.accepted_gap(&result.id, &result.headline(), target);
        return CaseResult { baseline: accepted.map(|gap| gap.reason.clone()), ..result };
    }
    match baseline.known_failure(&result.id, target) {
        Some(known) => hold_to(result, known),
        None => result,
    }
}

pub(super) fn hold_to(mut result: CaseResult, known: &KnownFailure) -> CaseResult {
    let (verdict, note) = match failure_of(&result) {
        Some(failure) if failure.is_as(known) => (Verdict::KnownFailure, known.reason.clone()),
        Some(Failure { entry, .. }) => {
            let differs_in_detail = (entry.verdict, &entry.checks) == (known.verdict, &known.checks);
            let [expected, seen] = [known, &entry].map(|that| manner(that, differs_in_detail));
            (result.verdict, format!("it expects {expected}, but this is {seen}"))
        }
        None if known.intermittent || !result.verdict.is_judged() => return result,
        None => {
            let note = format!("it expects {}; remove the entry, or run with --bless", manner(known, false));
            (Verdict::UnexpectedPass, note)
        }
    };
    // A known failure runs once, so only the baseline can tell that its values repeat.
    if verdict == Verdict::KnownFailure && result.repeats.is_none() {
        result.failures.iter_mut().for_each(|failure| drop(failure.values.take_if(|own| !known.how.contains(own))));
    }
    let raw_verdict = Some(result.verdict).filter(|raw| *raw != verdict);
    CaseResult { verdict, raw_verdict, baseline: Some(note), ..result }
}

pub fn without_baseline(result: CaseResult) -> CaseResult {
    CaseResult { verdict: result.verdict_before_baseline(), raw_verdict: None, baseline: None, ..result }
}

pub fn is_known(result: &CaseResult, baseline: &Baseline, target: &str) -> bool {
    baseline
        .known_failure(&result.id, target)
        .is_some_and(|known| failure_of(result).is_some_and(|own| own.is_as(known)))
}

/// Each feature that the library has gained or lost since the baseline was blessed.
pub fn changed_features(baseline: &Baseline, results: &Results) -> Vec<String> {
    let Some((blessed, origin)) = baseline.blessed_for(&results.target) else { return Vec::new() };
    let properties = results.apis.iter().flat_map(|api| api.properties.iter().map(|property| (&api.id, property)));
    let changed = properties.filter_map(|(api, property)| {
        let (name, now) = (&property.name, &property.value);
        let before = blessed.properties.get(api)?.get(name).filter(|before| *before != now)?;
        Some(format!("{origin}: {name} of `{api}` was {before}, and is {now} now; restore it, or run with --bless"))
    });
    changed.collect()
}

/// `results` are before any baseline.
pub fn blessing(results: &Results, may_accept: impl Fn(&CaseResult) -> bool) -> Blessing {
    let features = results.apis.iter().map(|api| {
        let own = api.properties.iter().filter(|property| property.is_feature);
        (api.id.clone(), own.map(|property| (property.name.clone(), property.value.clone())).collect::<Record>())
    });
    let mut gaps = IndexMap::<_, Vec<_>>::new();
    for gap in results.open_gaps().filter(|gap| may_accept(gap)) {
        gaps.entry(gap.headline()).or_default().push(gap.id.clone());
    }
    let judged = results.cases.iter().filter(|case| case.verdict.is_judged());
    Blessing {
        subject: Blessed {
            target: results.target.clone(),
            implementation: results.implementation.clone(),
            against: results.against.clone(),
            properties: features.filter(|(_, values)| !values.is_empty()).collect(),
        },
        judged: judged.map(|case| (case.id.clone(), failure_of(case))).collect(),
        gaps,
    }
}

fn failure_of(result: &CaseResult) -> Option<Failure> {
    let wordings = result.verdict.is_defect().then(|| result.ways_of_failing())?;
    let entry = KnownFailure {
        case: result.id.clone(),
        verdict: result.verdict,
        checks: result.failures.iter().map(|failure| failure.check.clone()).sorted().dedup().collect(),
        how: wordings.iter().filter_map(|ways| ways.first()).cloned().collect(),
        reason: result.headline(),
        ..KnownFailure::default()
    };
    Some(Failure { entry, wordings })
}

fn manner(failure: &KnownFailure, in_detail: bool) -> String {
    match failure.checks.is_empty() {
        _ if in_detail => format!("`{}` with {}", failure.verdict, failure.how.join("; ")),
        true => format!("`{}`", failure.verdict),
        false => format!("`{}` of {}", failure.verdict, failure.checks.join(", ")),
    }
}
