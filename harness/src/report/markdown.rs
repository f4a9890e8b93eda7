//! A short summary for a job's page or a tracking issue.

use itertools::Itertools;

use super::defects::{self, Defect};
use super::failure::{self, Line};
use super::{gaps, summary};
use crate::model::text::{count, markdown, printable};
use crate::model::{Conclusion, Results};

/// The first line. By it, a later run knows a file that it may replace.
pub const MARK: &str = "<!-- tickproof summary -->";
/// For the defects of all runs together.
const LINES_FOR_DEFECTS: usize = 88;
/// In one list. The rest are counted.
const MOST_ITEMS: usize = 40;

pub fn render(runs: &[&Results]) -> String {
    let failing = runs.iter().filter(|results| !defects::new_in(results).is_empty()).count();
    let sections = runs.iter().map(|results| section(results, LINES_FOR_DEFECTS / failing.max(1)));
    format!("{MARK}\n{}", sections.format("\n"))
}

fn section(results: &Results, lines_for_defects: usize) -> String {
    let conclusion = Conclusion::of(results);
    let heading = format!("### {} {}\n", markdown(&failure::context(results)), markdown(&conclusion.words));
    let tally = Some(summary::tally(&results.cases)).filter(|tally| !tally.is_empty());
    let facts = tally.into_iter().chain(results.no_baseline.then(|| "no baseline".to_owned())).chain(conclusion.notes);
    let facts = facts.map(|fact| markdown(&fact)).join("; ") + "\n";

    let (known, new): (Vec<_>, Vec<_>) = defects::of(results).into_iter().partition(Defect::is_known);
    let entries = new.iter().take(MOST_ITEMS).map(|defect| forms(defect, results)).collect();
    let new = summary::fit(entries, lines_for_defects) + &rest(new.len());
    let stale = results.baseline_errors.iter().map(|error| format!("- stale baseline: {}\n", markdown(error)));
    let gaps = gaps::pressing(results).into_iter().map(|gap| format!("- {}\n", markdown(&gap.sentence())));
    let open = new + &list(stale.chain(gaps).collect());
    let known = match known.len() {
        0 => String::new(),
        number => {
            let items = list(known.iter().map(|defect| one_line(defect, results)).collect());
            format!("<details><summary>{}</summary>\n\n{items}\n</details>\n", count(number, "known defect"))
        }
    };
    [heading, facts, open, known].iter().filter(|part| !part.is_empty()).join("\n")
}

fn list(items: Vec<String>) -> String {
    items.iter().take(MOST_ITEMS).join("") + &rest(items.len())
}

fn rest(total: usize) -> String {
    if total > MOST_ITEMS { format!("- and {} more\n", total - MOST_ITEMS) } else { String::new() }
}

fn one_line(defect: &Defect, results: &Results) -> String {
    let example = defect.example();
    let verdict = if defect.is_known() { example.verdict_before_baseline() } else { example.verdict };
    let title = markdown(&failure::title(defect, results));
    format!("- **{verdict}** {title} ({}: {})\n", defect.extent(), code(&example.id))
}

fn forms(defect: &Defect, results: &Results) -> [String; 2] {
    let short = one_line(defect, results);
    let mut long = short.clone();
    let details = failure::brief(defect.example(), results).into_iter().filter(|_| defect.missing_function().is_none());
    for Line { label, text, .. } in details {
        match label {
            "rule" => {}
            "case" | "hint" => long += &format!("  - {label}: {}\n", markdown(&text)),
            _ => long += &format!("  - {label} {}\n", code(&text)),
        }
    }
    [long, short]
}

/// A code span, whose fence is longer than any run of backticks in it.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}
