//! Writes a bundle.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use super::implementation::Copied;
use super::index::{self, Index};
use super::recipe::Recipe;
use super::runs::{self, Run};
use crate::abi::Inspector;
use crate::disk::OutputFolder;
use crate::engine::Candidate;
use crate::model::text::shell_line;
use crate::model::{CaseResult, FORMAT, SIMULATE_VARIABLE, Selection, Subject, Unjudged};
use crate::plan::Plan;
use crate::run::Launcher;
use crate::run::checkers::CHECKER_STATUS;
use crate::suite::{Api, Case};

const FIXED_FILES: [(&str, &str); 3] = [
    ("link.sh", include_str!("files/link.sh")),
    ("run.sh", include_str!("files/run.sh")),
    ("supervise.c", include_str!("files/supervise.c")),
];

/// Returns whether the bundle holds a library to run against.
pub fn write(
    path: &Path,
    candidate: &Candidate,
    plan: &Plan,
    selection: &Selection,
    subject: &Subject,
) -> Result<bool> {
    let (session, manifest) = (candidate.session(), candidate.manifest());
    let mut folder = OutputFolder::new(path);
    let copied = Copied::of(candidate, &mut folder)?;
    let mut identity = blake3::Hasher::new();
    for part in ["cases", "c-fixtures", "include", "platforms"] {
        for (name, bytes) in session.suite().files.under(part) {
            identity.update(bytes);
            folder.add(format!("{}/{name}", index::SUITE), bytes);
        }
    }

    let (mut apis, mut rules, mut has_library) = (IndexMap::new(), String::new(), !copied.sources.is_empty());
    for id in plan.api_ids() {
        let api = session.suite().api(id)?;
        session.platform().check_against(&api)?;
        let cases = plan.cases_of(id);
        let (runs, mut index) = runs::plan(candidate, &api, &cases)?;
        let libraries = copied.libraries(candidate, &api, &mut folder)?;
        has_library |= !libraries.is_empty();
        let inputs = runs.iter().map(|run| add_input(&mut folder, run)).collect_vec();
        let recipe = Recipe { candidate, api: &api, copied: &copied, runs: &runs };
        let script = recipe.script(&libraries, &inputs)?;
        identity.update(script.as_bytes());
        folder.add(format!("apis/{id}.sh"), script);
        rules += &recipe.rules()?;
        index.inspected = inspect(candidate, &api, &cases)?;
        apis.insert(id.to_owned(), index);
    }

    let id = identity.finalize().to_hex()[..16].to_owned();
    let (ids, timeout) = (plan.api_ids().join(" "), session.setup().timeout().as_secs_f64().ceil().to_string());
    let default = if has_library { "Left empty, it is the copy in implementation/." } else { "Required." };
    let opening = include_str!("files/Makefile").replace("@APIS@", &ids).replace("@TIMEOUT@", &timeout);
    folder.add("Makefile", opening.replace("@DEFAULT@", default) + &rules);
    folder.add("settings.sh", settings(&id, &ids, &timeout));
    FIXED_FILES.into_iter().for_each(|(name, text)| folder.add(name, text));
    manifest.baseline.iter().try_for_each(|baseline| folder.copy(baseline, index::BASELINE))?;

    let setup = session.setup();
    let platform_file = setup.platform.as_deref().map(Path::new).filter(|path| path.is_file());
    let index = Index {
        format: FORMAT,
        id,
        implementation: manifest.name.clone(),
        is_reference: candidate.links_reference(),
        platform: match platform_file {
            Some(path) => std::path::absolute(path)?.display().to_string(),
            None => session.platform().name.clone(),
        },
        is_for_this_system: setup.platform.is_none() && setup.target.is_none(),
        target: setup.target.clone(),
        level: candidate.level(),
        strict: subject.strict,
        shard: selection.shard.map(|shard| shard.to_string()),
        selection: selection.to_arguments(),
        has_own_headers: !manifest.include.is_empty(),
        has_baseline: manifest.baseline.is_some(),
        properties: manifest.properties.clone(),
        supports: manifest.supports.clone(),
        apis,
    };
    folder.add(index::FILE, serde_json::to_vec_pretty(&index)?);
    folder.write("bundle")?;
    Ok(has_library)
}

/// Cases that share an input share its file.
fn add_input(folder: &mut OutputFolder, run: &Run) -> String {
    let Some(bytes) = run.input.map(|input| input.bytes()) else { return String::new() };
    let name = blake3::hash(&bytes).to_hex()[..16].to_owned();
    folder.add(format!("inputs/{name}"), bytes);
    name
}

fn settings(id: &str, apis: &str, timeout: &str) -> String {
    let unless_set =
        |(name, value): (&str, &str)| format!("[ -n \"${{{name}+set}}\" ] || {name}={}\n", shell_line([value]));
    let environment = Launcher::default_environment().collect_vec();
    format!(
        "# Read by run.sh.\nbundle={id}\nchecker_status={CHECKER_STATUS}\n{}export {}\nunset {SIMULATE_VARIABLE}\n",
        [("APIS", apis), ("RUNNER", ""), ("TIMEOUT", timeout)]
            .into_iter()
            .chain(environment.clone())
            .map(unless_set)
            .join(""),
        environment.iter().map(|(name, _)| name).format(" "),
    )
}

/// Judges the header cases here, since no flag asks every compiler to be pedantic.
fn inspect(candidate: &Candidate, api: &Arc<Api>, cases: &[&Case]) -> Result<Vec<CaseResult>> {
    let session = candidate.session();
    let checks = cases.iter().filter_map(|case| Some((case, case.header_check()?)));
    let builder = if session.is_on_its_platform()? { session.builder().ok() } else { None };
    let Some(builder) = builder else {
        let reason = "checking headers needs a compiler for the target where the bundle is written";
        return Ok(checks
            .map(|(case, _)| case.unjudged(Unjudged::gap(reason, "write it again with --target")))
            .collect());
    };
    let inspector = Inspector::new(builder, api.clone(), candidate.manifest().clone())?;
    // make stops at a fixture that does not compile, so results come back only if none is refused.
    checks.map(|(case, check)| inspector.judge(case, check, Vec::new)).collect()
}
