//! The checklist as Markdown for a tracking issue.

use std::sync::Arc;

use itertools::Itertools;

use super::evidence::{Evidence, Standing, Trial};
use super::fixes::{self, Fix, Task};
use crate::model::text::{count, markdown, printable, shell_line};
use crate::model::{Level, Requirement, Results, Verdict};
use crate::suite::{Api, Case, HeaderCheck, Support};

/// `options` are those that make `tickproof run` choose the same suite and platform.
pub fn render(evidence: &Evidence, apis: &[Arc<Api>], options: &[String]) -> String {
    let platform = evidence.platform;
    let mut text = format!("# Porting checklist: {}\n\n", markdown(&platform.name));
    if !platform.summary.is_empty() {
        text += &format!("For {}. ", markdown(platform.summary.trim_end_matches('.')));
    }
    text += "A box is ticked when a real run on this platform passes every case for it that can apply.\n";
    let run = |results: &Results| {
        let target = if results.target.is_empty() { &results.platform } else { &results.target };
        markdown(&format!("{} on {target}, {}", results.implementation, count(results.cases.len(), "case")))
    };
    let counted = evidence.counted.iter().map(|results| format!("- Counted: {}\n", run(results)));
    let ignored =
        evidence.ignored.iter().map(|(that, why)| format!("- Not counted: {}: {}\n", run(that), markdown(why)));
    text += &block("", counted.chain(ignored));
    for api in apis {
        text += &Section { evidence, api, trials: evidence.trials(api) }.render(options);
    }
    text
}

struct Section<'a> {
    evidence: &'a Evidence<'a>,
    api: &'a Arc<Api>,
    trials: Vec<Trial<'a>>,
}

impl Section<'_> {
    fn render(&self, options: &[String]) -> String {
        let api = self.api;
        let functions = api.functions.keys().map(|name| self.function(name)).collect_vec();
        let done = functions.iter().filter(|(is_done, _)| *is_done).count();
        let words = ["tickproof", "run", "--api", &api.id].into_iter().chain(options.iter().map(String::as_str));
        let command = shell_line(words.chain(["--lib", "LIBRARY", "--json", "results.json"]));
        let opening = format!(
            "\n## {}\n\n{} {done} of {} done. Check with {}.\n",
            markdown(&api.id),
            markdown(&api.summary),
            count(functions.len(), "function"),
            code(&command),
        );
        let fixes = fixes::ranked(api, &self.trials).into_iter().zip(1..);
        let general =
            self.judged().filter(|requirement| requirement.functions.is_empty() && self.is_asked(requirement));
        opening
            + &block("### Fix next\n\n", fixes.map(|(fix, rank)| format!("{rank}. {}\n", self.fix(&fix))))
            + &block("### Functions\n\n", functions.into_iter().map(|(_, lines)| lines))
            + &block("### The API as a whole\n\n", general.map(|requirement| self.requirement(requirement)))
    }

    fn judged(&self) -> impl Iterator<Item = &Requirement> {
        self.api.requirements.values().filter(|requirement| requirement.level != Level::Info)
    }

    fn covering(&self, requirement: &Requirement) -> Vec<&Case> {
        self.api.cases.iter().filter(|case| case.covers.contains(&requirement.id)).collect()
    }

    /// A port that uses the shipped headers has none to compare.
    fn is_asked(&self, requirement: &Requirement) -> bool {
        let has_result = |case: &&Case| self.trials.iter().any(|trial| trial.results.contains_key(&*case.id));
        !HeaderCheck::behind(&requirement.id).is_some_and(HeaderCheck::needs_own_headers)
            || self.covering(requirement).iter().any(has_result)
    }

    /// Whether it is done, and its lines.
    fn function(&self, name: &String) -> (bool, String) {
        let support = self.evidence.platform.support(&self.api.id, name).cloned().unwrap_or_default();
        let requirements = self.judged().filter(|requirement| requirement.functions.contains(name)).collect_vec();
        let bears_on_it = |case: &&Case| {
            case.script().is_some_and(|script| script.subject.contains(name))
                || requirements.iter().any(|requirement| case.covers.contains(&requirement.id))
        };
        let cases = self.api.cases.iter().filter(|case| case.level != Level::Info).filter(bears_on_it).collect_vec();
        let is_absent = self.trials.iter().any(|trial| trial.absent.contains(&name.as_str()));
        let is_done = !is_absent && Standing::over(&self.trials, &cases) == Standing::Proved;

        let hint = self.api.functions[name].hint.as_ref().filter(|_| support.refusal.is_none());
        let hint = hint.map(|hint| format!(" {}", markdown(hint))).unwrap_or_default();
        let rules = requirements.iter().map(|requirement| format!("  {}", self.requirement(requirement))).join("");
        (is_done, format!("- {} {}: {}.{hint}\n{rules}", tick(is_done), code(name), duty(&support)))
    }

    fn requirement(&self, requirement: &Requirement) -> String {
        let standing = Standing::over(&self.trials, &self.covering(requirement));
        let note = match standing {
            Standing::NotRun if !self.trials.is_empty() => " *(not all run)*".to_owned(),
            Standing::Proved | Standing::NotRun => String::new(),
            Standing::DoesNotApply => " *(does not apply)*".to_owned(),
            Standing::Unjudged(verdict) | Standing::Wrong(verdict) => format!(" **({verdict})**"),
        };
        let Requirement { id, level, rule, .. } = requirement;
        format!("- {} {} ({level}): {}{note}\n", tick(standing == Standing::Proved), markdown(id), markdown(rule))
    }

    fn fix(&self, Fix { task, blocked }: &Fix) -> String {
        let example = blocked[0];
        let (title, detail) = match *task {
            Task::Add(function) => {
                let support = self.evidence.platform.support(&self.api.id, function).cloned().unwrap_or_default();
                (format!("Add {}", code(function)), format!("To do: {}", duty(&support)))
            }
            Task::Repair(id) => (
                format!("Meet {}: {}", markdown(id), markdown(&self.api.requirements[id].rule)),
                format!("Seen: {}", markdown(&example.headline())),
            ),
            Task::UpdateBaseline => ("Remove stale entries from the baseline".to_owned(), "They pass now".to_owned()),
            Task::Judge(Verdict::Info) => ("Judge every level".to_owned(), "The run had `--level must`".to_owned()),
            Task::Judge(verdict) => {
                (format!("Get a verdict on what was {verdict}"), format!("Seen: {}", markdown(&example.headline())))
            }
        };
        let fallback = shell_line(["tickproof", "run", "--lib", "LIBRARY", "--exact", &example.id]);
        let command = if example.rerun.is_empty() { &fallback } else { &example.rerun };
        format!("{title}. Unblocks {}. {detail}. Check with {}", count(blocked.len(), "case"), code(command))
    }
}

fn duty(support: &Support) -> String {
    if let Some(refusal) = &support.refusal {
        return format!("refuse with {}", code(&refusal.to_string()));
    }
    let call = support.backed_by.iter().map(|call| format!(", usually with {}", markdown(call)));
    let resolution = support.resolution_ns.iter().map(|resolution| format!(", to a resolution of {resolution} ns"));
    ["implement".to_owned()].into_iter().chain(call).chain(resolution).collect()
}

fn tick(is_done: bool) -> &'static str {
    if is_done { "[x]" } else { "[ ]" }
}

/// Nothing if there are no lines.
fn block(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("\n{heading}{lines}") }
}

/// A code span that the text cannot close.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}
