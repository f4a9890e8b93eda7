//! A case as it was expanded from its defaults, rows, imports and circumstance, with where each part was written.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::model::Value;
use crate::model::text::{count, printable};
use crate::suite::{Api, Case, Checks, Manner, Operand, Rule, Script};

/// Where positions start, unless the text is longer.
const TEXT_WIDTH: usize = 70;
const MOST_INPUT_LINES: usize = 60;
const BYTES_A_LINE: usize = 32;
const MOST_CHARS: usize = 2000;

#[derive(Default)]
struct Sheet {
    text: String,
    last_label: String,
}

pub fn render(api: &Api, case: &Case) -> String {
    let mut sheet = Sheet { text: format!("{}\n", printable(&case.id)), ..Sheet::default() };
    sheet.line("case", &case.summary, Some(case.origin.to_string()));
    for rule in case.covers.iter().map(|id| &api.requirements[id]) {
        sheet.line("rule", &format!("{} ({}): {}", rule.id, rule.level, rule.rule), Some(rule.source.clone()));
    }
    if let Some(circumstance) = &case.circumstance {
        sheet.line("under", &circumstance.name, None);
        sheet.line("made of", &circumstance.plain.id, Some(circumstance.plain.origin.to_string()));
    }
    for (name, condition) in case.needs.iter().map(|name| (name, &api.conditions[name])) {
        sheet.line("needs", &format!("{name}: {}", condition.holds), None);
    }
    match case.script() {
        Some(script) => sheet.script(api, script),
        None => sheet.line("checks", "the headers, by compiling them; it runs no program", None),
    }
    let Manner { cost_ms, sleeps, exclusive, volatile, .. } = case.manner;
    let traits = [(sleeps, "mostly sleeps"), (exclusive, "runs alone"), (volatile, "varies between runs")];
    let traits = traits.iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_string());
    let manner = traits.chain((cost_ms > 0).then(|| format!("takes about {cost_ms} ms"))).join(", ");
    if !manner.is_empty() {
        sheet.line("manner", &manner, None);
    }
    sheet.text
}

impl Sheet {
    fn line(&mut self, label: &str, text: &str, position: Option<String>) {
        let shown = if label == self.last_label { "" } else { label };
        let line =
            format!("  {shown:<12} {:<TEXT_WIDTH$}  {}", printable(text), printable(&position.unwrap_or_default()));
        self.text += &format!("{}\n", line.trim_end());
        self.last_label = label.to_owned();
    }

    fn script(&mut self, api: &Api, script: &Script) {
        let at = |key: &str| script.origins.get(key).map(ToString::to_string);
        self.line("fixture", &format!("c-fixtures/{}", script.fixture), at("fixture"));
        script.sources.iter().for_each(|source| self.line("fixture", &format!("c-fixtures/{source}"), None));
        if !script.subject.is_empty() {
            self.line("subject", &script.subject.join(", "), None);
        }
        for (name, value) in &script.params {
            self.line("params", &format!("{name} = {}", abridged(value)), at(&format!("params.{name}")));
        }
        for name in &script.pass_properties {
            self.line("properties", &format!("{name}: {}", api.properties[name].summary), None);
        }
        script.env.iter().for_each(|(name, value)| self.line("env", &format!("{name}={value}"), None));
        if let Some(input) = &script.input {
            self.input(&input.bytes(), at("input"));
        }
        if let Some(condition) = &script.supported_if {
            self.line("supported if", &condition.to_string(), at("supported_if"));
        }
        self.checks("checks", &script.checks, &|name| at(&format!("let.{name}")));
        if let Some(checks) = &script.unsupported {
            let of_let = |name: &str| at(&format!("unsupported.let.{name}")).or(at(&format!("let.{name}")));
            self.checks("unsupported", checks, &of_let);
        }
        if !script.show.is_empty() {
            self.line("shows", &script.show.join(", "), None);
        }
        script.hint.iter().for_each(|hint| self.line("hint", hint, None));
    }

    fn input(&mut self, bytes: &[u8], position: Option<String>) {
        self.line("input", &count(bytes.len(), "byte"), position);
        let is_binary =
            bytes.iter().take(MOST_CHARS).filter(|byte| **byte < b'\t').count() * 10 > bytes.len().min(MOST_CHARS);
        let mut lines: Box<dyn Iterator<Item = String>> = match is_binary {
            true => Box::new(bytes.chunks(BYTES_A_LINE).map(|row| row.chunks(4).map(hex::encode).join(" "))),
            false => Box::new(bytes.lines_with_terminator().map(|line| {
                let cut = if line.len() > MOST_CHARS { "..." } else { "" };
                format!("{}{cut}", line[..line.len().min(MOST_CHARS)].escape_bytes()).replace("\\x20", " ")
            })),
        };
        lines.by_ref().take(MOST_INPUT_LINES).for_each(|line| self.line("input", &format!("| {line}"), None));
        if lines.next().is_some() {
            self.line("input", "| ...", None);
        }
    }

    fn checks(&mut self, label: &str, checks: &Checks, origin_of_let: &dyn Fn(&str) -> Option<String>) {
        for (name, expression) in &checks.derived {
            self.line(label, &format!("let {name} = {expression}"), origin_of_let(name));
        }
        for check in &checks.list {
            let name = &check.name;
            let text = match &check.rule {
                Rule::Expect(value) => format!("{name} = {}", abridged(value)),
                Rule::Relation(relation) => format!("{name}: {relation}"),
                Rule::Bound(bound) => {
                    let words = ["at least", "at most", "equal to", "give or take"];
                    let limits = words.iter().zip([&bound.min, &bound.max, &bound.equals, &bound.within]);
                    let limits = limits.filter_map(|(words, operand)| match operand.as_ref()? {
                        Operand::Literal(value) => Some(format!("{words} {value}")),
                        Operand::Computed(expression) => Some(format!("{words} {expression}")),
                    });
                    format!(
                        "{name} is {}",
                        limits.chain(bound.when.iter().map(|when| format!("if {when}"))).format(", ")
                    )
                }
            };
            self.line(label, &text, Some(check.origin.to_string()));
        }
    }
}

fn abridged(value: &Value) -> Value {
    value.abridged(MOST_INPUT_LINES, MOST_CHARS)
}
