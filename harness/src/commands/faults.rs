//! `tickproof faults`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::Outcome;
use crate::options::Setup;
use crate::plan::{Candidate, Session};
use crate::report::{self, failure, json};
use crate::results::{self, CaseResult, Verdict};
use crate::run::in_parallel;
use crate::suite::{Api, Level, Manifest, Wrapper};
use crate::text::count;
use crate::{output_file, pipeline};

/// Enough to show what catches a fault, without running every case of a broad requirement.
const ENOUGH_CATCHES: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only faults and variants whose id contains one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only this API
    #[arg(long = "api", value_name = "ID")]
    apis: Vec<String>,
    /// A conforming shared library to wrap, in place of the embedded reference
    #[arg(long, value_name = "PATH", requires = "apis")]
    reference: Option<PathBuf>,
    /// Run every covering case, instead of stopping at the third that catches a fault
    #[arg(long)]
    all_cases: bool,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

/// What `tickproof faults --json` writes.
#[derive(JsonSchema, Serialize)]
#[schemars(rename = "Faults")]
pub struct Report {
    #[schemars(extend("const" = results::FORMAT))]
    format: u32,
    faults: Vec<Trial>,
    variants: Vec<Trial>,
    requirements_without_fault: Vec<String>,
}

#[derive(JsonSchema, Serialize)]
struct Trial {
    id: String,
    api: String,
    summary: String,
    breaks: Vec<String>,
    /// The cases that failed. For a variant there must be none.
    caught_by: Vec<String>,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let session = Session::open(&arguments.setup)?;
    arguments.json.as_deref().map(output_file::check_writable).transpose()?;
    let mut ids = arguments.apis.iter().map(String::as_str).unique().collect_vec();
    if ids.is_empty() {
        ids = session.suite.api_ids().into_iter().filter(|id| crate::build::reference_exists(id)).collect();
    }
    let mut wrappers = Vec::new();
    let mut requirements_without_fault = Vec::new();
    for id in ids {
        let api = session.suite.api(id)?;
        let own = Wrapper::load_all(&session.suite.files, &api)?;
        // No library can break a rule about headers. The harness's own tests give each a faulty header.
        let of_libraries = api.requirements.values().filter(|requirement| requirement.header_check().is_none());
        let judged = of_libraries.filter(|requirement| requirement.level != Level::Info);
        let bare = judged.filter(|requirement| !own.iter().any(|wrapper| wrapper.breaks.contains(&requirement.id)));
        requirements_without_fault.extend(bare.map(|requirement| format!("{id}::{}", requirement.id)));
        wrappers.extend(own.into_iter().map(|wrapper| (api.clone(), wrapper)));
    }
    if !arguments.filters.is_empty() {
        wrappers.retain(|(_, wrapper)| arguments.filters.iter().any(|filter| wrapper.id.contains(filter)));
        ensure!(!wrappers.is_empty(), "no fault or variant matches {}", arguments.filters.join(" or "));
        requirements_without_fault.clear();
    }

    let trials =
        in_parallel(&wrappers, session.setup.jobs(), |(api, wrapper)| try_one(&session, arguments, api, wrapper))?;
    let (variants, faults): (Vec<_>, Vec<_>) = trials.into_iter().partition(|trial| trial.breaks.is_empty());
    let survivors = faults.iter().filter(|fault| fault.caught_by.is_empty()).count();
    let blamed = variants.iter().filter(|variant| !variant.caught_by.is_empty()).count();
    requirements_without_fault.iter().for_each(|id| report::print(&format!("NO FAULT  {id}\n")));
    report::print(&format!(
        "\n{} of {} caught, {} of {} passed, {} without a fault\n",
        faults.len() - survivors,
        count(faults.len(), "fault"),
        variants.len() - blamed,
        count(variants.len(), "variant"),
        count(requirements_without_fault.len(), "requirement"),
    ));
    let has_findings = survivors + blamed + requirements_without_fault.len() > 0;
    if let Some(path) = &arguments.json {
        json::write(path, &Report { format: results::FORMAT, faults, variants, requirements_without_fault })?;
    }
    Ok(Outcome::of(has_findings))
}

fn try_one(session: &Session, arguments: &Arguments, api: &Arc<Api>, wrapper: &Wrapper) -> Result<Trial> {
    let manifest = Manifest {
        name: wrapper.id.clone(),
        sources: vec![session.builder()?.tree.join(&wrapper.source)],
        source_flags: vec![
            format!("-I{}", session.builder()?.tree.join("implementations/faulty").display()),
            api.flag(),
        ],
        libraries: arguments.reference.iter().cloned().collect(),
        env: wrapper.settings.iter().map(|(name, value)| (format!("FAULT_{name}"), value.to_argument())).collect(),
        properties: wrapper.properties.clone(),
        supports: wrapper.supports.clone(),
        ..Manifest::default()
    };
    let candidate = Candidate::from_manifest(session, manifest, arguments.reference.is_none());
    candidate.check_declarations(std::slice::from_ref(&api.id))?;
    let is_variant = wrapper.breaks.is_empty();
    let covering =
        api.cases.iter().filter(|case| is_variant || case.covers.iter().any(|id| wrapper.breaks.contains(id)));
    let mut failed = Vec::new();
    let mut judged = 0;
    for case in covering
        .filter(|case| case.level != Level::Info && case.header_check.is_none())
        .sorted_by_key(|case| case.cost_ms)
    {
        let result = pipeline::run_once(&candidate, case)?;
        judged += usize::from(result.verdict.is_judged());
        let was_slow = result.verdict == Verdict::Timeout;
        failed.extend(result.verdict.is_defect().then_some(result));
        if !arguments.all_cases && (was_slow || failed.len() == ENOUGH_CATCHES) {
            break;
        }
    }
    if is_variant && judged == 0 {
        bail!("no case judged the variant {}", wrapper.id);
    }
    report::print(&describe(session, api, wrapper, &mut failed));
    let Wrapper { id, summary, breaks, .. } = wrapper.clone();
    Ok(Trial {
        id,
        api: api.id.clone(),
        summary,
        breaks,
        caught_by: failed.into_iter().map(|result| result.id).collect(),
    })
}

fn describe(session: &Session, api: &Api, wrapper: &Wrapper, failed: &mut [CaseResult]) -> String {
    let id = &wrapper.id;
    match (wrapper.breaks.is_empty(), failed.is_empty()) {
        (false, false) => format!("caught    {id}  by {}\n", failed.iter().map(|result| &result.id).join(", ")),
        (false, true) => format!("SURVIVED  {id}  breaks {}: {}\n", wrapper.breaks.join(", "), wrapper.summary),
        (true, true) => format!("passed    {id}\n"),
        (true, false) => {
            let words = ["tickproof", "faults", id].map(String::from).into_iter().chain(session.setup.to_arguments());
            let rerun = crate::text::shell_line(words);
            failed.iter_mut().for_each(|result| result.rerun = rerun.clone());
            let accounts = failed.iter().map(|result| failure::describe(result, id, api.requirements.values()));
            format!("BLAMED    {id}  conforms, but:\n{}", accounts.format(""))
        }
    }
}
