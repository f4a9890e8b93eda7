//! The checklist as Markdown for a tracking issue.

use std::sync::Arc;

use itertools::Itertools;

use super::boxes::{Boxes, State};
use super::evidence::Evidence;
use super::fixes::{self, Effect, Fix, Task};
use super::trial::Standing;
use crate::model::text::{count, markdown, printable, shell_line};
use crate::model::{CaseResult, Requirement, Results, Verdict};
use crate::suite::{Api, Platform, Reference, Support};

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
        text += &Section { platform, boxes: Boxes { api, trials: evidence.trials(api) } }.render(options);
    }
    text
}

struct Section<'a> {
    platform: &'a Platform,
    boxes: Boxes<'a>,
}

impl Section<'_> {
    fn render(&self, options: &[String]) -> String {
        let Boxes { api, trials } = &self.boxes;
        let states = api.functions.keys().map(|name| (name, self.boxes.function(name))).collect_vec();
        let done = states.iter().filter(|(_, state)| state.is_ticked()).count();
        let asked = states.iter().filter(|(_, state)| !matches!(state, State::NoBox(_))).count();
        let words = ["tickproof", "run", "--api", &api.id].into_iter().chain(options.iter().map(String::as_str));
        let library = ["--lib", "LIBRARY"].into_iter().filter(|_| !matches!(api.reference, Some(Reference::System(_))));
        let opening = format!(
            "\n## {}\n\n{} {done} of {} done. Check with {}.\n",
            markdown(&api.id),
            markdown(&api.summary),
            count(asked, "function"),
            code(&shell_line(words.chain(library).chain(["--json", "results.json"]))),
        );
        let opening =
            opening + if trials.is_empty() { "No run of it is counted, so every box is empty.\n" } else { "" };
        let fixes = fixes::ranked(api, trials).into_iter().zip(1..);
        opening
            + &block("### Fix next\n\n", fixes.map(|(fix, rank)| format!("{rank}. {}\n", self.fix(&fix))))
            + &block("### Functions\n\n", states.into_iter().map(|(name, state)| self.function(name, state)))
            + &block("### The API as a whole\n\n", self.boxes.general_rules().map(|rule| self.rule(rule, None)))
    }

    fn support(&self, function: &str) -> Support {
        self.platform.support(&self.boxes.api.id, function).cloned().unwrap_or_default()
    }

    /// A ticked box repeats neither the hint nor the call behind it, since no case tests those.
    fn function(&self, name: &String, state: State) -> String {
        let support = self.support(name);
        let hint = self.boxes.api.functions[name].hint.as_ref().filter(|_| support.refusal.is_none());
        let hint = hint.map(|hint| format!(" {}", markdown(hint))).unwrap_or_default();
        let text = match (state, &support.refusal) {
            (State::Refused, Some(refusal)) => format!("refuses with {}.", code(&refusal.to_string())),
            (State::Refused, None) => "refuses as it may; nothing else was checked.".to_owned(),
            (State::Proved, _) => "keeps the rules ticked below.".to_owned(),
            (State::Exists, _) => "exists; no rule about it is judged here.".to_owned(),
            _ => format!("{}.{hint}{}", duty(&support), self.note(state)),
        };
        let rules = self.boxes.rules_of(name).map(|rule| format!("  {}", self.rule(rule, Some(name)))).join("");
        format!("- {}{}: {text}\n{rules}", tick(state), code(name))
    }

    fn rule(&self, requirement: &Requirement, function: Option<&String>) -> String {
        let (Requirement { id, level, rule, .. }, state) = (requirement, self.boxes.rule(requirement, function));
        format!("- {}{} ({level}): {}{}\n", tick(state), markdown(id), markdown(rule), self.note(state))
    }

    fn note(&self, state: State) -> String {
        let reason = match state {
            State::Proved | State::Exists => return String::new(),
            State::Refused => return " *(only the refusal was checked)*".to_owned(),
            State::NoBox(why) => return format!(" *({why})*"),
            State::Unwritten { is_stub: true } => "still a stub".to_owned(),
            State::Unwritten { is_stub: false } => "missing".to_owned(),
            // With no results at all, the opening has said so.
            State::NotRun if self.boxes.trials.is_empty() => return String::new(),
            State::NotRun => "not all run".to_owned(),
            State::Open(result) => why_open(result),
        };
        format!(" **({reason})**")
    }

    fn fix(&self, fix: &Fix) -> String {
        let example = fix.blocked[0].result;
        let seen = format!("Seen: {}", markdown(&example.headline()));
        let (title, detail) = match fix.task {
            Task::Add(function) => {
                (format!("Add {}", code(function)), format!("To do: {}", duty(&self.support(function))))
            }
            Task::Declare(function) => (
                format!("Declare {} supported, or make it refuse", code(function)),
                markdown(example.hint.as_deref().unwrap_or_default()),
            ),
            Task::Repair(id) => {
                (format!("Meet {}: {}", markdown(id), markdown(&self.boxes.api.requirements[id].rule)), seen)
            }
            Task::UpdateBaseline => ("Remove stale entries from the baseline".to_owned(), "They pass now".to_owned()),
            Task::Judge(Verdict::Info) => ("Judge every level".to_owned(), "The run had `--level must`".to_owned()),
            Task::Judge(verdict) => {
                let remedy = example.remedy.iter().map(|remedy| format!(". To do: {}", markdown(remedy))).join("");
                (format!("Get a verdict on what was {verdict}"), seen + &remedy)
            }
        };
        let fallback = shell_line(["tickproof", "run", "--lib", "LIBRARY", "--exact", &example.id]);
        let command = if example.rerun.is_empty() { &fallback } else { &example.rerun };
        format!("{title}. {}. {detail}. Check with {}", effects(fix), code(command))
    }
}

fn why_open(result: &CaseResult) -> String {
    let id = code(&result.id);
    match (Standing::of(result), &result.missing_function, &result.unrefused) {
        (Standing::Missing, Some(function), _) => format!("waits for {}", code(function)),
        (Standing::Wrong, _, Some(function)) => format!("{} works, but the platform file refuses it", code(function)),
        (Standing::Wrong, ..) => format!("{}: {id}", result.verdict),
        _ if result.verdict == Verdict::Info && !result.died_unjudged() => format!("not judged at that level: {id}"),
        _ => format!("{}: {id}: {}", result.ungraded_verdict.unwrap_or(result.verdict), markdown(&result.headline())),
    }
}

fn effects(fix: &Fix) -> String {
    let words = |effect| {
        let cases = Some(fix.count(effect)).filter(|number| *number > 0).map(|number| count(number, "case"))?;
        Some(match effect {
            Effect::Unblocks => format!("Unblocks {cases}"),
            Effect::LetsGoOn => format!("It is the first thing missing in {cases}"),
            Effect::Awaited => format!("It is tested by {cases} that may need other functions first"),
        })
    };
    [Effect::Unblocks, Effect::LetsGoOn, Effect::Awaited].into_iter().filter_map(words).join(". ")
}

fn duty(support: &Support) -> String {
    if let Some(refusal) = &support.refusal {
        return format!("refuse with {}", code(&refusal.to_string()));
    }
    let call = support.backed_by.iter().map(|call| format!(", usually with {}", markdown(call)));
    let resolution = support.resolution_ns.iter().map(|resolution| format!(", to a resolution of {resolution} ns"));
    ["implement".to_owned()].into_iter().chain(call).chain(resolution).collect()
}

fn tick(state: State) -> &'static str {
    match state {
        State::NoBox(_) => "",
        _ if state.is_ticked() => "[x] ",
        _ => "[ ] ",
    }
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
