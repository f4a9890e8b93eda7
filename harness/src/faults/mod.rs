//! Shows that the suite catches broken libraries and passes unusual ones, all of them wrappers around the reference.

mod trial;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use crate::engine::Session;
use crate::model::text::count;
use crate::model::{ApiId, FORMAT, Level, Status};
use crate::process::in_parallel;
use crate::report;
use crate::suite::{Api, HeaderCheck, Wrapper};
use trial::{Bench, Trial};

pub struct Request<'a> {
    pub filters: &'a [String],
    pub apis: &'a [ApiId],
    /// A library to wrap in place of the API's reference.
    pub reference: Option<&'a Path>,
    pub all_cases: bool,
    /// Otherwise a wrapper is done with when this many cases have failed.
    pub catches: usize,
}

/// What `tickproof faults --json` writes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Faults"))]
pub struct Report {
    #[cfg_attr(test, schemars(extend("const" = FORMAT)))]
    format: u32,
    faults: Vec<Trial>,
    variants: Vec<Trial>,
    requirements_without_fault: Vec<String>,
}

/// Prints a line for each wrapper as it goes.
pub fn try_all(session: &Session, request: &Request) -> Result<Report> {
    let mut wrappers = Vec::new();
    let mut requirements_without_fault = Vec::new();
    for api in chosen_apis(session, request)? {
        let own = Wrapper::load_all(&session.suite().files, &api)?;
        requirements_without_fault.extend(bare_requirements(&api, &own));
        wrappers.extend(own.into_iter().map(|wrapper| (api.clone(), wrapper)));
    }
    if !request.filters.is_empty() {
        wrappers.retain(|(_, wrapper)| request.filters.iter().any(|filter| wrapper.id.contains(filter)));
        ensure!(!wrappers.is_empty(), "no fault or variant matches {}", request.filters.join(" or "));
        requirements_without_fault.clear();
    }
    let bench = Bench::new(session, request);
    let trials = in_parallel(&wrappers, session.setup().jobs(), |(api, wrapper)| bench.try_one(api, wrapper))?;
    let (variants, faults) = trials.into_iter().partition(Trial::is_of_a_variant);
    let outcome = Report { format: FORMAT, faults, variants, requirements_without_fault };
    report::print(&outcome.summary());
    Ok(outcome)
}

fn chosen_apis(session: &Session, request: &Request) -> Result<Vec<Arc<Api>>> {
    let mut chosen = Vec::new();
    for api in session.suite().chosen_apis(request.apis)? {
        if !request.apis.is_empty() {
            chosen.push(api);
        } else if api.reference.is_none() {
            eprintln!("note: `{0}` has no reference to wrap; give --api {0} --reference PATH", api.id);
        } else if session.suite().outline(&api.id)?.is_for(session.target()) {
            chosen.push(api);
        }
    }
    Ok(chosen)
}

/// No library can break a rule about headers. The harness's own tests give each a faulty header.
fn bare_requirements(api: &Api, wrappers: &[Wrapper]) -> Vec<String> {
    let of_libraries = api.requirements.values().filter(|rule| HeaderCheck::behind(&rule.id).is_none());
    let judged = of_libraries.filter(|rule| rule.level != Level::Info && !rule.draft);
    let bare = judged.filter(|rule| !wrappers.iter().any(|wrapper| wrapper.breaks.contains(&rule.id)));
    bare.map(|rule| format!("{}::{}", api.id, rule.id)).collect()
}

impl Report {
    /// An error if a case turned out to be broken, since the counts then say too little.
    pub fn status(&self) -> Result<Status> {
        let trials = || self.faults.iter().chain(&self.variants);
        let broken = trials().flat_map(Trial::mistakes).unique().join("\n");
        ensure!(broken.is_empty(), "{broken}");
        let is_clean = trials().all(Trial::went_well) && self.requirements_without_fault.is_empty();
        Ok(if is_clean { Status::Conforms } else { Status::DoesNotConform })
    }

    fn summary(&self) -> String {
        let share = |trials: &[Trial], noun| {
            format!("{} of {}", trials.iter().filter(|trial| trial.went_well()).count(), count(trials.len(), noun))
        };
        format!(
            "{}\n{} caught, {} passed, {} without a fault\n",
            self.requirements_without_fault.iter().map(|id| format!("NO FAULT  {id}\n")).format(""),
            share(&self.faults, "fault"),
            share(&self.variants, "variant"),
            count(self.requirements_without_fault.len(), "requirement"),
        )
    }
}
