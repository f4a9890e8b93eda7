//! The changes between two runs, as text. Like changes are told once.

use indexmap::IndexMap;
use itertools::Itertools;

use super::changes::{self, Change, Kind};
use super::{defects, failure, summary, terminal};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Results, Value, Verdict};

/// Two long values are shown from this many characters before they part.
const LEAD_CHARS: usize = 60;
const SHOWN_CHARS: usize = 240;
/// Of one `info` case, unless every case is asked for.
const MOST_VALUES: usize = 2;

#[derive(Clone, Copy)]
pub struct Options {
    pub only_regressions: bool,
    pub every_case: bool,
}

pub struct Diff {
    pub text: String,
    pub has_changes: bool,
}

pub fn between(old: &Results, new: &Results, options: Options) -> Diff {
    let mut changes = changes::between(old, new);
    changes.retain(|change| change.is_worse || !options.only_regressions);
    let side = |name, results: &Results| {
        let absences = results.absences.iter().map(|absence| format!("; {}", printable(absence)));
        format!("{name}: {}{}\n", failure::context(results), absences.format(""))
    };
    let mut text = side("old", old) + &side("new", new);
    // Properties explain changes, and are not counted as such.
    let properties = changed_properties(old, new);
    if !properties.is_empty() {
        text += &format!("\nChanged properties ({})\n{}", properties.len(), properties.concat());
    }
    for (kind, section) in changes.iter().into_group_map_by(|change| change.kind).into_iter().sorted_by_key(|s| s.0) {
        text += &format!("\n{} ({})\n", title(kind), section.len());
        text.extend(alike(&section, options).iter().map(|group| entry(group, options)));
    }
    let total = count(old.cases.iter().chain(&new.cases).unique_by(|case| &case.id).count(), "case");
    let ending = match changes.iter().filter(|change| change.is_worse).count() {
        _ if options.only_regressions => "got worse".to_owned(),
        0 => "changed".to_owned(),
        worse => format!("changed, {worse} for the worse"),
    };
    Diff { text: format!("{text}\n{} of {total} {ending}\n", changes.len()), has_changes: !changes.is_empty() }
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::NewFailure => "New failures",
        Kind::OtherFailure => "Failing in another way",
        Kind::NoLongerJudged => "No longer judged",
        Kind::Fixed => "Fixed",
        Kind::Verdict => "Changed verdicts",
        Kind::Info => "Changed info",
        Kind::OnlyOld => "Only in the old run",
        Kind::OnlyNew => "Only in the new run",
    }
}

fn alike<'a>(changes: &[&'a Change<'a>], options: Options) -> Vec<Vec<&'a Change<'a>>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for change in changes {
        let manner = |case: &'a CaseResult| {
            let verdict = case.verdict_before_baseline();
            let has_manner = verdict.is_defect() && !matches!(change.kind, Kind::OnlyOld | Kind::Verdict);
            (verdict, has_manner.then(|| defects::likeness(case)), case.reason.as_ref())
        };
        let rules = (change.kind == Kind::Info).then_some(&change.case.covers);
        let own = options.every_case.then_some(&change.case.id);
        let key = (change.case.id.api(), change.old.map(manner), change.new.map(manner), rules, own);
        groups.entry(key).or_default().push(*change);
    }
    groups.into_values().collect()
}

fn entry(group: &[&Change], options: Options) -> String {
    let name = summary::first_and_more(&group.iter().map(|change| change.case).collect_vec());
    match *group[0] {
        Change { kind: Kind::Info, old: Some(old), new: Some(new), .. } => {
            let most = if options.every_case { usize::MAX } else { MOST_VALUES };
            format!("  {name}\n{}", changed_values(old, new).iter().take(most).format(""))
        }
        Change { old: Some(old), new: Some(new), .. } => {
            let reasons = explanation("old", old, Some(new)) + &explanation("new", new, Some(old));
            format!("  {name}: {} -> {}\n{reasons}", verdict(old), verdict(new))
        }
        Change { kind: Kind::NewFailure, case, .. } => {
            format!("  {name}: not run -> {}\n{}", verdict(case), explanation("new", case, None))
        }
        Change { case, .. } => format!("  {name}: {}\n", verdict(case)),
    }
}

fn verdict(case: &CaseResult) -> String {
    let verdict = case.verdict_before_baseline();
    terminal::style_of(verdict).apply_to(verdict).to_string()
}

/// Of several failed checks, it tells the first that the `other` run does not share.
fn explanation(side: &str, case: &CaseResult, other: Option<&CaseResult>) -> String {
    let verdict = case.verdict_before_baseline();
    if matches!(verdict, Verdict::Pass | Verdict::Unsupported | Verdict::Info) && !case.died_unjudged() {
        return String::new();
    }
    let shared = other.map_or(&[][..], |other| &other.failures);
    let own = case.failures.iter().find(|own| !shared.iter().any(|twin| changes::fail_alike(own, twin)));
    let words =
        own.map_or_else(|| case.headline(), |own| format!("observed {}; allowed {}", own.observed, own.allowed));
    format!("    {side}: {}\n", printable(&words))
}

/// How the process ended comes first.
fn changed_values(old: &CaseResult, new: &CaseResult) -> Vec<String> {
    let ending = |case: &CaseResult| case.reason.as_deref().map_or("it finished".to_owned(), printable);
    let ending = (old.reason != new.reason).then(|| format!("    {} -> {}\n", ending(old), ending(new)));
    let (before, after) = (&old.observations, &new.observations);
    let names = after.keys().chain(before.keys()).unique().filter(|_| !old.volatile && !new.volatile);
    let names = names.filter(|name| before.get(*name) != after.get(*name));
    ending.into_iter().chain(names.map(|name| changed_value(name, before.get(name), after.get(name)))).collect()
}

fn changed_value(name: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    let [old, new] = [old, new].map(|value| value.map_or("not observed".to_owned(), Value::to_string));
    let shared = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    let start = if shared < SHOWN_CHARS - LEAD_CHARS { 0 } else { shared - LEAD_CHARS };
    let [old, new] = [old, new].map(|text| {
        let dots = |is_cut| if is_cut { "..." } else { "" };
        let shown: String = text.chars().skip(start).take(SHOWN_CHARS).collect();
        printable(&format!("{}{shown}{}", dots(start > 0), dots(text.chars().count() > start + SHOWN_CHARS)))
    });
    let name = printable(name);
    match old.len() + new.len() < LEAD_CHARS {
        true => format!("    {name}: {old} -> {new}\n"),
        false => format!("    {name}:\n      old: {old}\n      new: {new}\n"),
    }
}

fn changed_properties(old: &Results, new: &Results) -> Vec<String> {
    let [before, after] = [old, new].map(|results| {
        let all = results.apis.iter().flat_map(|api| api.properties.iter().map(move |property| (api, property)));
        all.map(|(api, property)| ((&api.id, &property.name), &property.value)).collect::<IndexMap<_, _>>()
    });
    let changed = after.iter().filter_map(|(key, new)| Some((key, before.get(key).filter(|old| *old != new)?, new)));
    changed.map(|((api, name), old, new)| printable(&format!("  {api} {name}: {old} -> {new}")) + "\n").collect()
}
