//! Which programs to run on a machine where nothing can read a probe's answer.

use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use super::arithmetic;
use super::index::{ApiIndex, Variant};
use crate::plan::{Candidate, Profile, Step, settle_properties};
use crate::suite::{Api, Case, Input};
use crate::value::{Record, Value};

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
    let (session, manifest) = (candidate.session, &candidate.manifest);
    let properties = settle_properties(session, api, &manifest.properties, |_, _| Ok(Err("not yet".to_owned())))?;
    let mut profile = candidate.profile(api, Vec::new(), properties);
    let (mut runs, mut index) = (Vec::new(), ApiIndex::default());
    for (name, property) in &api.properties {
        let is_open = !manifest.properties.contains_key(name) && session.platform.property(&api.id, name).is_none();
        if let Some(probe) = property.probe.as_ref().filter(|_| is_open) {
            index.probes.insert(name.clone(), runs.len());
            let (params, input) = (arguments(&probe.params), probe.input.as_ref());
            let code = arithmetic::translate(&probe.value).filter(|_| matches!(property.default, Value::Int(_)));
            let answer =
                code.map(|code| [vec![property.default.to_string(), code], probe.value.names.clone()].concat());
            for report in profile.properties.iter_mut().filter(|report| answer.is_some() && report.name == *name) {
                report.value = Value::Text(placeholder(runs.len()));
            }
            runs.push(Run { label: name, fixture: &probe.fixture, params, input, env: manifest.env.clone(), answer });
        }
    }
    for case in cases {
        let mut variants = Vec::new();
        for params in possible_params(candidate, &mut profile, &index, case)? {
            variants.push(Variant { run: runs.len(), params: params.clone() });
            let env = manifest.env.clone().into_iter().chain(case.env.clone()).collect();
            runs.push(Run {
                label: &case.id,
                fixture: &case.fixture,
                params,
                input: case.input.as_ref(),
                env,
                answer: None,
            });
        }
        index.cases.insert(case.id.clone(), variants);
    }
    Ok((runs, index))
}

/// Tries both answers of each yes-or-no probe that matters. One that the target cannot work out is taken to give
/// its default.
fn possible_params(
    candidate: &Candidate,
    profile: &mut Profile,
    index: &ApiIndex,
    case: &Case,
) -> Result<Vec<Vec<String>>> {
    if case.header_check.is_some() {
        return Ok(Vec::new());
    }
    let api = profile.api.clone();
    let conditions = case.needs.iter().map(|name| &api.conditions[name].holds).chain(&case.supported_if);
    let deciding = conditions.flat_map(|condition| &condition.names).filter(|name| index.probes.contains_key(*name));
    let is_switch = |name: &&String| matches!(api.properties[*name].default, Value::Bool(_));
    let may_be_misjudged = !deciding.clone().all(|name| is_switch(&name));
    let passed = case.pass_properties.iter().filter(|name| index.probes.contains_key(*name));

    let switches = deciding.chain(passed).filter(is_switch).unique().collect_vec();
    let mut found = Vec::new();
    for switched_on in switches.iter().powerset() {
        for property in profile.properties.iter_mut().filter(|property| switches.contains(&&property.name)) {
            property.value = Value::Bool(switched_on.contains(&&&property.name));
        }
        if may_be_misjudged || matches!(profile.step(&candidate.session.platform, case)?, Step::Run(_)) {
            found.push(arguments(&profile.params(case)));
        }
    }
    Ok(found.into_iter().unique().collect())
}
