//! Which programs to run on a machine where nothing can read a probe's answer.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use super::arithmetic;
use super::index::{ApiIndex, Variant};
use crate::engine::Candidate;
use crate::model::{Record, Value};
use crate::plan::{Profile, Step, open_probes, settle_properties};
use crate::suite::{Api, Case, Input, Script};

pub struct Run<'a> {
    /// The case's id, or the name of the property that is probed.
    pub label: &'a str,
    pub fixture: &'a str,
    pub params: Vec<String>,
    pub input: Option<&'a Input>,
    pub env: IndexMap<String, String>,
    /// For a probe whose answer the target can work out: the default, the arithmetic and the names that it reads.
    pub answer: Option<Vec<String>>,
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
        let (params, input, default) = (arguments(&probe.params), probe.input.as_ref(), &api.properties[name].default);
        let code = arithmetic::translate(&probe.value).filter(|_| matches!(default, Value::Int(_)));
        let answer = code.map(|code| [vec![default.to_string(), code], probe.value.names.clone()].concat());
        for report in profile.properties.iter_mut().filter(|report| answer.is_some() && report.name == name) {
            report.value = Value::Text(placeholder(runs.len()));
        }
        runs.push(Run { label: name, fixture: &probe.fixture, params, input, env: manifest.env.clone(), answer });
    }
    for case in cases {
        let mut variants = Vec::new();
        if let Some(script) = case.script() {
            for params in possible_params(&mut profile, &index, case, script) {
                variants.push(Variant { run: runs.len(), params: params.clone() });
                let env = manifest.env.clone().into_iter().chain(script.env.clone()).collect();
                let input = script.input.as_ref();
                runs.push(Run { label: &case.id, fixture: &script.fixture, params, input, env, answer: None });
            }
        }
        index.cases.insert(case.id.clone(), variants);
    }
    Ok((runs, index))
}

/// Tries both answers of each yes-or-no probe that matters. One that the target cannot work out is taken to give
/// its default.
fn possible_params(profile: &mut Profile, index: &ApiIndex, case: &Case, script: &Script) -> Vec<Vec<String>> {
    let api = profile.api.clone();
    let conditions = case.needs.iter().map(|name| &api.conditions[name].holds).chain(&script.supported_if);
    let deciding = conditions.flat_map(|condition| &condition.names).filter(|name| index.probes.contains_key(*name));
    let is_switch = |name: &&String| matches!(api.properties[*name].default, Value::Bool(_));
    let may_be_misjudged = !deciding.clone().all(|name| is_switch(&name));
    let passed = script.pass_properties.iter().filter(|name| index.probes.contains_key(*name));

    let switches = deciding.chain(passed).filter(is_switch).unique().collect_vec();
    let mut found = Vec::new();
    for switched_on in switches.iter().powerset() {
        for property in profile.properties.iter_mut().filter(|property| switches.contains(&&property.name)) {
            property.value = Value::Bool(switched_on.contains(&&&property.name));
        }
        if may_be_misjudged || matches!(profile.step(case), Step::Run(_)) {
            found.push(arguments(&profile.params(script)));
        }
    }
    found.into_iter().unique().collect()
}
