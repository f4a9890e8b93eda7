//! Counts and phrases that every report shares.

use itertools::Itertools;

use crate::model::text::printable;
use crate::model::{CaseResult, Conclusion, RequirementId};

pub fn tally(cases: &[CaseResult]) -> String {
    let counts = cases.iter().map(|case| case.verdict).sorted().dedup_with_count();
    counts.map(|(number, verdict)| format!("{number} {verdict}")).join(", ")
}

/// The requirements all of whose cases, among those of one API, were skipped or inconclusive.
pub fn untested_requirements<'a>(cases: &[&'a CaseResult]) -> Vec<&'a str> {
    let is_untested =
        |id: &&RequirementId| cases.iter().all(|case| case.verdict.is_withheld() || !case.covers.contains(id));
    let gaps = cases.iter().filter(|case| case.verdict.is_withheld());
    gaps.flat_map(|case| &case.covers).unique().filter(is_untested).map(|id| &**id).collect()
}

/// Such as `toy::sums::large and 2 more`.
pub fn first_and_more(cases: &[&CaseResult]) -> String {
    let others = if cases.len() == 1 { String::new() } else { format!(" and {} more", cases.len() - 1) };
    printable(&cases[0].id) + &others
}

/// What follows the conclusion's words, each part after a semicolon.
pub fn notes(conclusion: &Conclusion) -> String {
    conclusion.notes.iter().map(|note| format!("; {note}")).collect()
}

/// Each entry has a long form and a short one. As many of the first are long as leave the whole within `most_lines`.
pub fn fit(entries: Vec<[String; 2]>, most_lines: usize) -> String {
    let lines = |text: &String| text.lines().count();
    let mut room = most_lines.saturating_sub(entries.iter().map(|[_, short]| lines(short)).sum());
    // However many there are, the gravest few are worth their lines.
    room = room.max(most_lines / 4);
    let mut is_full = false;
    let choose = |[long, short]: [String; 2]| {
        let extra = lines(&long).saturating_sub(lines(&short));
        is_full |= extra > room;
        room = room.saturating_sub(extra);
        if is_full { short } else { long }
    };
    entries.into_iter().map(choose).collect()
}
