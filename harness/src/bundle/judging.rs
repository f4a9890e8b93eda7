//! Turns what came back for one API into ordinary results.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::index::{ApiIndex, Index, Variant};
use super::returned::{Facts, Returned};
use super::runs::{arguments, placeholder};
use crate::judge;
use crate::plan::{Candidate, Profile, Step, settle_properties};
use crate::results::{ApiReport, CaseResult, FunctionReport, Verdict};
use crate::suite::Case;
use crate::text::{shell_line, unknown};

/// The results are before the baseline.
pub fn judge_api(
    candidate: &Candidate,
    index: &Index,
    returned: &Returned,
    id: &str,
) -> Result<(ApiReport, Vec<CaseResult>)> {
    let session = candidate.session;
    let listed = index.apis.get(id).ok_or_else(|| unknown("API of the bundle", id, index.apis.keys()))?;
    let api = session.suite.api(id)?;
    let facts = returned.api_facts(id)?;
    let absent = facts.get("absent").split_whitespace().map(str::to_owned).collect_vec();
    let properties = settle_properties(session, &api, &index.properties, |name, _| {
        returned.execution(id, *listed.probes.get(name).context("the bundle's suite has been changed")?).map(Ok)
    })?;
    let profile = candidate.profile(&api, absent, properties);

    let mut results = Vec::new();
    for case_id in listed.cases.keys() {
        let case = api.cases.iter().find(|case| case.id == *case_id);
        let case = case.with_context(|| format!("the bundle's suite has no case `{case_id}`"))?;
        let rerun = match case.header_check {
            Some(_) => shell_line(["tickproof", "run", "--include", "DIR", "--exact", case_id]),
            None => shell_line(["sh", "run.sh", case_id]),
        };
        results.push(CaseResult { rerun, ..judge_case(candidate, &profile, listed, returned, &facts, case)? });
    }
    let function = |name: &String| FunctionReport {
        name: name.clone(),
        file: (!profile.absent.contains(name)).then(|| candidate.manifest.name.clone()),
        from_dependency: false,
    };
    let report = ApiReport {
        id: api.id.clone(),
        summary: api.summary.clone(),
        functions: api.functions.keys().map(function).collect(),
        properties: profile.properties.clone(),
        requirements: api.requirements_for(index.has_own_headers),
    };
    Ok((report, results))
}

fn judge_case(
    candidate: &Candidate,
    profile: &Profile,
    listed: &ApiIndex,
    returned: &Returned,
    facts: &Facts,
    case: &Case,
) -> Result<CaseResult> {
    let expectation = match profile.step(&candidate.session.platform, case)? {
        Step::Settled(result) => return Ok(*result),
        Step::Run(expectation) => expectation,
    };
    if let Some(result) = listed.inspected.iter().find(|result| result.id == case.id) {
        return Ok(expectation.grade(result.clone()));
    }
    let params = arguments(&profile.params(case));
    let as_passed = |variant: &Variant| {
        let answered = |pair: String, run: &usize| pair.replace(&placeholder(*run), facts.get(&format!("answer{run}")));
        variant.params.iter().map(|pair| listed.probes.values().fold(pair.clone(), answered)).collect_vec()
    };
    let Some(variant) = listed.cases[&case.id].iter().find(|variant| as_passed(variant) == params) else {
        let probed = profile.properties.iter().filter(|property| listed.probes.contains_key(&property.name));
        let passed = probed.filter(|property| case.pass_properties.contains(&property.name));
        let settings = passed.map(|property| format!("--set {}={}", property.name, property.value)).join(" ");
        let reason = format!("the bundle could not foresee what a probe would find; write it again with {settings}");
        return Ok(judge::unjudged(case, Verdict::Inconclusive, Some(reason)));
    };
    Ok(judge::judge(case, &expectation, &returned.execution(&profile.api.id, variant.run)?))
}
