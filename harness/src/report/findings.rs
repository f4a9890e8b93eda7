//! The defects of a run, as a terminal shows them: each once, and all within a few screens.

use std::collections::HashSet;

use itertools::Itertools;

use super::defects::{self, Defect};
use super::terminal::style_of;
use super::{failure, summary};
use crate::model::Results;
use crate::model::text::{count, printable};

/// Accounts are shortened to keep within this, from the least grave.
const LINES_FOR_ACCOUNTS: usize = 120;

/// `after_every_case`: each case has been shown in full, so a line for each defect is enough, known ones included.
pub fn render(results: &Results, after_every_case: bool) -> String {
    let shown = if after_every_case { defects::of(results) } else { defects::new_in(results) };
    let (missing, wrong): (Vec<_>, Vec<_>) = shown.iter().partition(|defect| defect.missing_function().is_some());
    let one_line = |defect: &&Defect| one_line(defect, results);
    let accounts = if after_every_case { wrong.iter().map(one_line).collect() } else { accounts(&wrong, results) };
    let cases: usize = wrong.iter().map(|defect| defect.cases.len()).sum();
    let overview = match cases > 1 && !after_every_case {
        true => {
            format!(
                "{} show {}; -v prints every case, and `tickproof repro` makes a bug report of one\n",
                count(cases, "case"),
                count(wrong.len(), "defect")
            )
        }
        false => String::new(),
    };
    let parts = [accounts, overview, missing.iter().map(one_line).collect()];
    parts.iter().filter(|part| !part.is_empty()).map(|part| part.trim_end().to_owned() + "\n").join("\n")
}

/// What someone who is writing the library should do now.
pub fn next_step(results: &Results) -> String {
    let Some(function) = results.next_to_write() else { return String::new() };
    let waiting = results.cases.iter().filter(|case| case.missing_function.as_ref() == Some(&function.name));
    let example = waiting.min_by_key(|case| !case.stopped_at_missing);
    let hint = function.hint.as_ref().map(|hint| format!(". {hint}")).unwrap_or_default();
    let rerun = example.map(|case| format!("  then try: {}\n", printable(&case.rerun))).unwrap_or_default();
    printable(&format!("next: write {}{hint}", function.name)) + "\n" + &rerun
}

fn accounts(defects: &[&Defect], results: &Results) -> String {
    let block = |defect: &Defect, note: String, lines: Vec<failure::Line>| {
        format!("{} {}  ({note})\n{}", verdict(defect), printable(&defect.example().id), failure::rows(&lines))
    };
    let full = |defect: &&Defect| block(defect, failure::context(results), failure::full(defect, results));
    let brief = |defect: &&Defect| block(defect, defect.extent(), failure::brief(defect.example(), results));
    // A rule that has been spelled out is only named.
    let mut told = HashSet::new();
    let terse = defects.iter().map(|defect| {
        let (mut lines, rules) = (failure::brief(defect.example(), results), &defect.example().covers);
        if rules.is_empty() || told.insert(rules) {
            return block(defect, defect.extent(), lines);
        }
        lines.retain(|line| line.label != "rule");
        block(defect, format!("{}; the rule is {}, as above", defect.extent(), rules.iter().join(", ")), lines)
    });
    let terse = terse.collect_vec();
    let spaced =
        [defects.iter().map(full).join("\n"), defects.iter().map(brief).join("\n"), terse.join("\n"), terse.concat()];
    let fitting = spaced.into_iter().find(|text| defects.len() == 1 || text.lines().count() <= LINES_FOR_ACCOUNTS);
    fitting.unwrap_or_else(|| {
        let forms = defects.iter().map(|defect| [brief(defect), one_line(defect, results)]);
        summary::fit(forms.collect(), LINES_FOR_ACCOUNTS)
    })
}

fn one_line(defect: &Defect, results: &Results) -> String {
    let (verdict, title, extent) = (verdict(defect), failure::title(defect, results), defect.extent());
    match defect.missing_function() {
        Some(_) => format!("{verdict} {title}  ({extent})\n"),
        None => format!("{verdict} {}  ({extent})  {title}\n", printable(&defect.example().id)),
    }
}

fn verdict(defect: &Defect) -> String {
    let verdict = defect.example().verdict;
    style_of(verdict).apply_to(failure::capitals(verdict)).to_string()
}
