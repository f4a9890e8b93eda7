//! The text of a bug report, in Markdown.

use itertools::Itertools;

use super::problem::{Outcome, Problem};
use super::search::Reproducer;
use crate::model::text::{markdown, printable};

const MOST_OUTPUT_LINES: usize = 15;
const MOST_OUTPUT_CHARS: usize = 300;

/// `context` names the library and its target.
pub fn text(problem: &Problem, reproducer: &Reproducer, context: &str) -> String {
    let title = match (&problem.cause, problem.outcome) {
        (Some(cause), _) => cause.clone(),
        (None, Outcome::Passes) => format!("No defect: {}", problem.summary),
        (None, _) => format!("This does not hold: {}", problem.summary),
    };
    let mut parts = vec![format!("# {}", markdown(title.trim_end_matches('.')))];
    parts.extend(reproducer.warning().map(|why| format!("> This is {why}. Cut `repro.c` down first.")));
    let rules = problem.rules.iter().map(|rule| format!(" The rule: {}.", markdown(rule))).join("");
    parts.push(format!("Expected: {}{rules}", markdown(&problem.summary)));

    let Reproducer { draft, recipe, output, .. } = reproducer;
    parts.push(if draft.is_whole {
        "The program is attached as `repro.c`.".to_owned()
    } else {
        fenced("c", &draft.source)
    });
    parts.push(fenced("sh", &recipe.commands(draft).iter().map(|line| printable(line)).join("\n")));
    if recipe.uses_shipped_headers(draft) {
        parts.push("For `include`, name the folder that holds the library's own headers.".to_owned());
    }

    let status = u8::from(problem.is_failure());
    parts.push(format!("With {} it exits with {status} and prints:", markdown(context)));
    let lines = output.lines().filter(|line| !line.is_empty()).collect_vec();
    let is_telling =
        |line: &&&str| lines.len() <= MOST_OUTPUT_LINES || !line.starts_with("ok ") && !line.starts_with("seen ");
    let telling = lines.iter().filter(is_telling).tail(MOST_OUTPUT_LINES);
    parts.push(fenced(
        "text",
        &telling.map(|line| printable(&line.chars().take(MOST_OUTPUT_CHARS).join(""))).join("\n"),
    ));
    parts.push(format!("Found by tickproof, as {}.", markdown(&problem.id)));
    parts.join("\n\n") + "\n"
}

fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}
