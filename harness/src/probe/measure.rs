//! Runs the system's own cases on each clock.

use std::fmt;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::engine::{Candidate, Contract, Policy, Run, Session};
use crate::model::text::printable;
use crate::model::{CaseId, CaseResult, Selection, Subject, Value, Verdict};
use crate::suite::{Api, Case, ClockTable};

const FINEST_STEP_NS: i64 = 1_000;
const SHORTEST_TICK_NS: i64 = 1_000_000;

pub struct Clock {
    pub name: String,
    /// The call that reads it.
    pub call: String,
    pub health: Health,
}

pub enum Health {
    Sound { step_ns: i64 },
    Refused,
    Wrong { case: CaseId, rule: String },
    Unjudged { case: CaseId, reason: String },
}

pub fn clocks(session: &Session, api: &Api, table: &ClockTable) -> Result<Vec<Clock>> {
    let candidate = Candidate::new(session, &Subject::default())?;
    let selection = Selection { apis: vec![api.id.clone()], filters: table.rules.clone(), ..Selection::default() };
    let is_measured = |case: &Case| clock_of(case).is_some_and(|clock| table.clocks.contains_key(clock));
    let plan = candidate.plan(&selection)?.only(is_measured, &selection);
    let run = Run::start(&candidate, &Contract, &plan, Policy::default(), &|_| {})?;
    run.judge_all(session.setup().jobs())?;
    let results = run.finish()?;
    let broken = results.cases.iter().filter(|case| case.verdict == Verdict::Broken).map(CaseResult::mistake);
    let errors = results.errors.iter().cloned().chain(broken).join("\n");
    ensure!(errors.is_empty(), "{errors}");

    let clock = |(name, call): (&String, &String)| {
        let reads_it =
            |result: &&CaseResult| plan.cases().iter().any(|case| case.id == result.id && clock_of(case) == Some(name));
        let own = results.cases.iter().filter(reads_it).collect_vec();
        ensure!(!own.is_empty(), "no case of `{}` reads the clock `{name}`", api.id);
        Ok(Clock { name: name.clone(), call: call.clone(), health: health(api, &own) })
    };
    table.clocks.iter().map(clock).collect()
}

fn clock_of(case: &Case) -> Option<&String> {
    if let Value::Text(name) = case.script()?.params.get("clock")? { Some(name) } else { None }
}

fn health(api: &Api, results: &[&CaseResult]) -> Health {
    // The earliest rules are the plainest, and one mistake breaks many.
    let place = |result: &&&CaseResult| result.covers.iter().map(|id| api.requirements.get_index_of(id)).min();
    if let Some(wrong) = results.iter().filter(|result| result.verdict.is_defect()).min_by_key(place) {
        let rule = wrong.covers.iter().map(|id| format!("{id}: {}", api.requirements[id].rule)).join("; ");
        return Health::Wrong { case: wrong.id.clone(), rule };
    }
    if results.iter().any(|result| result.verdict == Verdict::Unsupported) {
        return Health::Refused;
    }
    if let Some(gap) = results.iter().find(|result| result.remedy.is_some()) {
        return Health::Unjudged { case: gap.id.clone(), reason: gap.headline() };
    }
    let steps = results.iter().filter_map(|result| result.observations.get("step_ns")?.as_real());
    match steps.map(|step| step as i64).filter(|step| *step > 0).min() {
        Some(step_ns) => Health::Sound { step_ns: rounded(step_ns) },
        None => Health::Unjudged { case: results[0].id.clone(), reason: "it was never seen to step".to_owned() },
    }
}

/// A fine step is mostly the cost of a reading, which differs from run to run.
fn rounded(step_ns: i64) -> i64 {
    let mut powers = std::iter::successors(Some(FINEST_STEP_NS), |power| Some(power * 10));
    if step_ns >= SHORTEST_TICK_NS { step_ns } else { powers.find(|power| *power >= step_ns).unwrap_or(step_ns) }
}

impl fmt::Display for Clock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let health = match &self.health {
            Health::Sound { step_ns } => format!("sound, in steps of at most {step_ns} ns"),
            Health::Refused => "absent or refused".to_owned(),
            Health::Wrong { rule, .. } => format!("WRONG, against {rule}"),
            Health::Unjudged { reason, .. } => format!("not judged: {reason}"),
        };
        write!(out, "{:<40} {}", printable(&self.call), printable(&health))
    }
}
