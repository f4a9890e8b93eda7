//! What changed between two runs.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{failure, terminal};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Results, Value, Verdict};

/// Two long values are shown from this many characters before they part.
const LEAD_CHARS: usize = 60;
const SHOWN_CHARS: usize = 240;

pub struct Diff {
    pub text: String,
    pub has_changes: bool,
}

pub fn between(old: &Results, new: &Results) -> Diff {
    let (before, after) = (by_id(old), by_id(new));
    let pairs = after.iter().filter_map(|(id, case)| Some((*before.get(id)?, *case))).collect_vec();
    let only = |these: &IndexMap<&str, &CaseResult>, others: &IndexMap<&str, &CaseResult>| {
        let alone = these.values().filter(|case| !others.contains_key(&*case.id));
        alone.map(|case| format!("  {}: {}\n", printable(&case.id), verdict(case))).collect_vec()
    };
    let sections = [
        ("Changed verdicts", pairs.iter().filter_map(|(old, new)| changed_verdict(old, new)).collect_vec()),
        ("Changed info", pairs.iter().filter_map(|(old, new)| changed_info(old, new)).collect_vec()),
        ("Only in the old run", only(&before, &after)),
        ("Only in the new run", only(&after, &before)),
    ];
    let changed: usize = sections.iter().map(|(_, entries)| entries.len()).sum();
    let mut text = format!("old: {}\nnew: {}\n", failure::context(old), failure::context(new));
    // Properties explain changes, and are not counted as such.
    for (title, entries) in [("Changed properties", changed_properties(old, new))].into_iter().chain(sections) {
        if !entries.is_empty() {
            text += &format!("\n{title} ({})\n{}", entries.len(), entries.concat());
        }
    }
    let total = before.len() + after.len() - pairs.len();
    Diff { text: format!("{text}\n{changed} of {} changed\n", count(total, "case")), has_changes: changed > 0 }
}

fn by_id(results: &Results) -> IndexMap<&str, &CaseResult> {
    results.cases.iter().map(|case| (&*case.id, case)).collect()
}

fn verdict(case: &CaseResult) -> String {
    terminal::style_of(case.verdict).apply_to(case.verdict).to_string()
}

fn changed_verdict(old: &CaseResult, new: &CaseResult) -> Option<String> {
    let explain = |side, case: &CaseResult| {
        let needs_no_words = matches!(case.verdict, Verdict::Pass | Verdict::Unsupported | Verdict::Info);
        let words = case.baseline.clone().unwrap_or_else(|| case.headline());
        if needs_no_words { String::new() } else { format!("    {side}: {}\n", printable(&words)) }
    };
    (old.verdict != new.verdict).then(|| {
        let heading = format!("  {}: {} -> {}\n", printable(&new.id), verdict(old), verdict(new));
        heading + &explain("old", old) + &explain("new", new)
    })
}

fn changed_info(old: &CaseResult, new: &CaseResult) -> Option<String> {
    let (before, after) = (old.comparable_record()?, new.comparable_record()?);
    let names = after.keys().chain(before.keys()).unique().filter(|name| before.get(*name) != after.get(*name));
    let lines = names.map(|name| changed_value(name, before.get(name), after.get(name))).join("");
    (!lines.is_empty()).then(|| format!("  {}\n{lines}", printable(&new.id)))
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
