//! Writes a bundle.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use super::implementation::{Copied, shipments};
use super::index::{self, Index};
use super::recipe::Recipe;
use super::runs::{self, Run};
use crate::abi::Inspector;
use crate::build::Target;
use crate::disk::OutputFolder;
use crate::engine::{Candidate, hangs};
use crate::model::text::shell_line;
use crate::model::{CaseResult, FORMAT, SIMULATE_VARIABLE, STUB_PREFIX, Selection, Subject, Unjudged};
use crate::plan::Plan;
use crate::run::checkers::{SETTINGS, Setting};
use crate::suite::{Api, Baseline, Case, Reference};

const FIXED_FILES: [(&str, &str); 5] = [
    ("common.sh", include_str!("files/common.sh")),
    ("suppliers.awk", include_str!("files/suppliers.awk")),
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
    for part in ["cases", "c-fixtures", "include", "platforms"] {
        for (name, bytes) in session.suite().files.under(part) {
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
        has_library |= !libraries.is_empty() || matches!(api.reference, Some(Reference::System(_)));
        let inputs = runs.iter().map(|run| add_input(&mut folder, run)).collect_vec();
        let recipe = Recipe { candidate, api: &api, copied: &copied, runs: &runs };
        folder.add(format!("apis/{id}.sh"), recipe.script(&libraries, &inputs)?);
        add_reference(&mut folder, candidate, &api);
        rules += &recipe.rules()?;
        index.inspected = inspect(candidate, &api, &cases)?;
        apis.insert(id.to_owned(), index);
    }

    FIXED_FILES.into_iter().for_each(|(name, text)| folder.add(name, text));
    // What comes after this can change, as a baseline does, and leave earlier results valid.
    let contents = folder.files().map(|(name, digest, _)| format!("{digest} {}\n", name.display())).sorted().join("");
    let id = blake3::hash((contents + &rules).as_bytes()).to_hex()[..16].to_owned();
    let setup = session.setup();
    let adjustable = [
        ("APIS", plan.api_ids().join(" ")),
        ("TIMEOUT", setup.timeout().as_secs_f64().ceil().to_string()),
        ("MEMORY", setup.memory_mib().to_string()),
        ("RUNNER", String::new()),
    ];
    let default = if has_library { "Left empty, it is the copy in implementation/." } else { "Required." };
    let opening = include_str!("files/Makefile").replace("@DEFAULT@", default);
    let opening = adjustable.iter().fold(opening, |text, (name, value)| text.replace(&format!("@{name}@"), value));
    folder.add("Makefile", opening + &rules);
    folder.add("settings.sh", settings(candidate, plan, &id, &adjustable)?);
    manifest.baseline.iter().try_for_each(|baseline| folder.copy(baseline, index::BASELINE))?;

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
        dealt_from: selection.shard.map(|_| plan.selection().apis.clone()).unwrap_or_default(),
        shipments: shipments(&folder)?,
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

/// The suite does not load without the files that an `api.toml` names.
fn add_reference(folder: &mut OutputFolder, candidate: &Candidate, api: &Api) {
    let paths = match &api.reference {
        Some(Reference::Sources(paths)) => &paths[..],
        Some(Reference::Library(path)) => std::slice::from_ref(path),
        _ => &[],
    };
    for path in paths {
        folder.add(format!("{}/{path}", index::SUITE), candidate.session().suite().files.get(path).unwrap_or_default());
    }
}

fn settings(candidate: &Candidate, plan: &Plan, id: &str, adjustable: &[(&str, String)]) -> Result<String> {
    let (session, manifest) = (candidate.session(), candidate.manifest());
    let apis: Vec<_> = plan.api_ids().chain(&manifest.apis).map(|id| session.suite().api(id)).try_collect()?;
    let baseline = manifest.baseline.as_deref().map(Baseline::load).transpose()?.unwrap_or_default();
    let fixed = [
        ("bundle", id.to_owned()),
        ("all_apis", plan.api_ids().join(" ")),
        ("all_symbols", apis.iter().flat_map(|api| api.functions.keys()).map(|name| manifest.symbol(name)).join(" ")),
        ("suffix", if Target(session.target()).has("windows") { ".exe" } else { "" }.to_owned()),
        ("stub_prefix", STUB_PREFIX.to_owned()),
        ("fewest_timeouts", hangs::FEWEST_TIMEOUTS.to_string()),
        ("hangs_one_in", hangs::ONE_IN.to_string()),
        ("known_hangs", baseline.listed_cases().map(|(case, _)| case).join(" ")),
    ];
    let assign = |(name, value): &(&str, String)| format!("{name}={}\n", shell_line([value]));
    let unless_set = |pair: &(&str, String)| format!("[ -n \"${{{}+set}}\" ] || {}", pair.0, assign(pair));
    let export = |Setting { variable, value, separator }: &Setting| {
        let inherited = separator.map(|separator| format!("${{{variable}:+${variable}{separator}}}"));
        format!("export {variable}=\"{}{value}\"\n", inherited.unwrap_or_default())
    };
    Ok(format!(
        "# Read by link.sh and run.sh.\n{}{}{}unset {SIMULATE_VARIABLE}\n",
        fixed.iter().map(assign).format(""),
        adjustable.iter().map(unless_set).format(""),
        SETTINGS.iter().map(export).format(""),
    ))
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
