//! Decides what backs each function, and words that as a platform file.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::measure::{Clock, Health};
use crate::engine::Session;
use crate::model::Value;
use crate::model::text::printable;
use crate::suite::{Api, Backing, ClockTable, Platform, Support};

#[derive(Default)]
struct Entry {
    support: Support,
    remark: Option<String>,
    /// Of the clock that was chosen.
    step_ns: Option<i64>,
}

pub fn render(session: &Session, clocks: &[Clock], tables: &[(ClockTable, Arc<Api>)]) -> String {
    let mut text = format!(
        "# Measured by `tickproof probe`:\n{}format = 1\nsummary = {}\nextends = {}\n",
        clocks.iter().map(|clock| format!("#   {clock}\n")).join(""),
        toml_value(&format!("{}, as measured", session.target())),
        toml_value(&session.platform().name),
    );
    for (table, api) in tables {
        text += &api_tables(session.platform(), clocks, table, api);
    }
    text + "\n"
}

fn api_tables(shipped: &Platform, clocks: &[Clock], table: &ClockTable, api: &Api) -> String {
    let entry = |function: &String| {
        let support = shipped.support(&api.id, function).cloned().unwrap_or_default();
        let is_unmeasured = table.unmeasured_on.contains(&shipped.name);
        match table.functions.get(function) {
            Some(backing) => decide(shipped, support, is_unmeasured, backing, clocks),
            None => Entry { support, ..Entry::default() },
        }
    };
    let lines = |of_clocks: bool| {
        let functions = api.functions.keys().filter(|function| table.functions.contains_key(*function) == of_clocks);
        functions.map(|function| line(function, &entry(function))).join("")
    };
    let (id, others) = (key(&api.id), lines(false));
    let mut text = format!("\n[api.{id}.functions]\n{}", lines(true));
    if !others.is_empty() {
        text += &format!("# These read no CPU clock.\n{others}");
    }
    // A fine clock says nothing of the scheduler's tick, so the shipped value is only ever raised.
    let longest_step = table.functions.keys().filter_map(|function| entry(function).step_ns).max();
    if let Some((name, step_ns)) = table.tick_property.as_ref().zip(longest_step) {
        let usual = shipped.property(&api.id, name).unwrap_or(&api.properties[name].default);
        if usual.as_real().is_some_and(|usual_ns| step_ns as f64 > usual_ns) {
            text += &format!("\n[api.{id}.properties]\n{} = {step_ns}\n", key(name));
        }
    }
    text
}

fn decide(shipped: &Platform, usual: Support, is_unmeasured: bool, backing: &Backing, clocks: &[Clock]) -> Entry {
    let mut candidates = backing.clocks.iter().filter_map(|name| clocks.iter().find(|clock| clock.name == *name));
    let best = candidates.find_map(|clock| match clock.health {
        Health::Sound { step_ns } => Some((&clock.call, step_ns)),
        _ => None,
    });
    let kept = |support, remark: String| Entry { support, remark: Some(remark), step_ns: None };
    match best {
        // On a platform that the API knows, a refusal is part of its contract.
        _ if usual.refusal.is_some() && !shipped.is_fallback() => {
            let could = best.iter().map(|(call, _)| format!("; {call} could back it")).join("");
            kept(usual, format!("as the API has it on {}{could}", shipped.name))
        }
        Some((call, step_ns)) => {
            let resolution_ns = Some(step_ns.max(backing.unit_ns));
            let support = Support { backed_by: Some(call.clone()), resolution_ns, refusal: None };
            Entry { support, remark: None, step_ns: Some(step_ns) }
        }
        None if is_unmeasured => kept(usual, format!("not measured; as the API has it on {}", shipped.name)),
        None => {
            let refusal = usual.refusal.or_else(|| Some(backing.refusal.clone()));
            kept(Support { refusal, ..Support::default() }, "no sound clock can back it".to_owned())
        }
    }
}

fn line(function: &str, Entry { support, remark, .. }: &Entry) -> String {
    let fields = [
        support.backed_by.as_ref().map(|call| format!("backed_by = {}", toml_value(call))),
        support.resolution_ns.map(|step| format!("resolution_ns = {step}")),
        support.refusal.as_ref().map(|refusal| format!("refusal = {}", refusal_value(refusal))),
    ];
    let fields = fields.into_iter().flatten().join(", ");
    let table = if fields.is_empty() { "{}".to_owned() } else { format!("{{ {fields} }}") };
    let remark = remark.iter().map(|remark| format!(" # {}", printable(remark))).join("");
    format!("{} = {table}{remark}\n", key(function))
}

fn refusal_value(refusal: &Value) -> String {
    match refusal {
        // TOML's integers are narrower than a value's, but every refusal was read from TOML.
        Value::Int(number) => number.to_string(),
        other => toml_value(other),
    }
}

/// The empty table stands for none.
fn toml_value(value: &impl Serialize) -> String {
    toml::Value::try_from(value).map_or_else(|_| "{}".to_owned(), |value| value.to_string())
}

fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}
