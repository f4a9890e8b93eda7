//! Which programs to run on a machine where nothing can evaluate an expression.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use super::index::{ApiIndex, Variant};
use crate::engine::Candidate;
use crate::model::{CaseId, Record, Value};
use crate::plan::{Profile, Step, open_probes, settle_properties};
use crate::suite::{Api, Case, Expression, Input, Procedure, Property, Script};

pub struct Run<'a> {
    pub purpose: Purpose<'a>,
    pub fixture: &'a str,
    pub params: Vec<String>,
    pub input: Option<&'a Input>,
    pub env: IndexMap<String, String>,
}

pub enum Purpose<'a> {
    Probe(Option<Reading<'a>>),
    /// With the answers, by the number of their probe's run, without which the case does not apply.
    Case(&'a CaseId, Vec<(usize, bool)>),
}

/// How the target finds a probe's answer by itself, which it can if the answer is one observation as it stands.
pub struct Reading<'a> {
    pub default: &'a Value,
    /// As in a line of the observations.
    pub kind: &'static str,
    pub name: &'a str,
}

impl Reading<'_> {
    fn of(property: &Property) -> Option<Reading<'_>> {
        let value = &property.probe.as_ref()?.value;
        let name = value.names.first().filter(|name| **name == value.to_string())?;
        let kind = match property.default {
            Value::Int(_) => "int",
            Value::Bool(_) => "bool",
            _ => return None,
        };
        Some(Reading { default: &property.default, kind, name })
    }
}

/// Stands in a parameter for the answer of the probe with this number.
pub fn placeholder(run: usize) -> String {
    format!("${{answer{run}}}")
}

pub fn arguments(params: &Record) -> Vec<String> {
    params.iter().map(|(name, value)| format!("{name}={}", value.to_argument())).collect()
}

/// A run's number is its position.
pub fn plan<'a>(candidate: &Candidate, api: &'a Arc<Api>, cases: &[&'a Case]) -> Result<(Vec<Run<'a>>, ApiIndex)> {
    let (session, manifest) = (candidate.session(), candidate.manifest());
    // This machine's compiler cannot tell how another platform lays a struct out.
    let declared =
        if session.is_on_its_platform()? { candidate.declared_properties(api)? } else { manifest.properties.clone() };
    let properties = settle_properties(api, session.platform(), &declared, &HashMap::new())?;
    let mut profile = candidate.profile_with(api, Vec::new(), properties);
    let (mut runs, mut index) = (Vec::new(), ApiIndex::default());
    for (name, probe) in open_probes(api, session.platform(), &manifest.properties) {
        index.probes.insert(name.to_owned(), runs.len());
        let (params, input) = (arguments(&probe.params), probe.input.as_ref());
        let purpose = Purpose::Probe(Reading::of(&api.properties[name]));
        runs.push(Run { purpose, fixture: &probe.fixture, params, input, env: manifest.env.clone() });
    }
    for case in cases {
        let mut variants = Vec::new();
        if let Some(script) = case.script() {
            for (params, answers) in possible_params(&mut profile, &index, case, script) {
                variants.push(Variant { run: runs.len(), params: params.clone() });
                let env = manifest.env.clone().into_iter().chain(script.env.clone()).collect();
                let (purpose, input) = (Purpose::Case(&case.id, answers), script.input.as_ref());
                runs.push(Run { purpose, fixture: &script.fixture, params, input, env });
            }
        }
        index.cases.insert(case.id.clone(), variants);
    }
    Ok((runs, index))
}

/// Tries both answers of each yes-or-no probe that matters. Any other that the target cannot read is taken to give
/// its default. Each set of parameters comes with the readable answers that it is always run with.
fn possible_params(
    profile: &mut Profile,
    index: &ApiIndex,
    case: &Case,
    script: &Script,
) -> IndexMap<Vec<String>, Vec<(usize, bool)>> {
    let api = profile.api.clone();
    let conditions = case.needs.iter().map(|name| &api.conditions[name].holds).chain(&script.supported_if);
    let deciding = conditions.flat_map(|condition| &condition.names).filter(|name| index.probes.contains_key(*name));
    let is_switch = |name: &&String| matches!(api.properties[*name].default, Value::Bool(_));
    let is_foreseeable =
        |that: &Expression| that.names.iter().all(|name| !index.probes.contains_key(name) || is_switch(&name));
    // Only what can be known here rules a run out.
    let supported_if = script.supported_if.clone().filter(is_foreseeable);
    let foreseen = Case {
        needs: case.needs.iter().filter(|name| is_foreseeable(&api.conditions[*name].holds)).cloned().collect(),
        procedure: Procedure::Run(Script { supported_if, ..script.clone() }.into()),
        ..case.clone()
    };
    let passed = script.pass_properties.iter().filter(|name| index.probes.contains_key(*name));
    let reading_run = |name: &String| Reading::of(&api.properties[name]).map(|_| index.probes[name]);

    let switches = deciding.chain(passed.clone()).filter(is_switch).unique().collect_vec();
    let mut found = IndexMap::new();
    for switched_on in switches.iter().copied().powerset() {
        for property in profile.properties.iter_mut().filter(|property| switches.contains(&&property.name)) {
            property.value = Value::Bool(switched_on.contains(&&property.name));
        }
        if !matches!(profile.step(&foreseen), Step::Run(_)) {
            continue;
        }
        let mut params = profile.params(script);
        let open = passed.clone().filter(|name| !script.params.contains_key(*name));
        params.extend(open.filter_map(|name| Some((name.clone(), Value::Text(placeholder(reading_run(name)?))))));
        let answers = switches.iter().filter_map(|name| Some((reading_run(name)?, switched_on.contains(name))));
        let answers = answers.collect_vec();
        found.entry(arguments(&params)).or_insert_with(|| answers.clone()).retain(|answer| answers.contains(answer));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Suite;

    #[test]
    fn a_bundle_can_tell_each_shipped_fixture_what_was_probed() {
        let suite = Suite::open(None).unwrap();
        for api in suite.api_ids().iter().map(|id| suite.api(id).unwrap()) {
            for name in api.scripts().flat_map(|script| &script.pass_properties) {
                let property = &api.properties[name];
                let is_foreseeable = property.probe.is_none() || matches!(property.default, Value::Bool(_));
                assert!(is_foreseeable || Reading::of(property).is_some(), "`{name}` of `{}`", api.id);
            }
        }
    }
}
