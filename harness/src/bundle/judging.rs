//! A bundle that has been run, as a source of executions.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use super::freshness;
use super::index::{self, ApiIndex, Index, Variant};
use super::returned::{Facts, Returned};
use super::runs::{arguments, placeholder};
use crate::build::redacted;
use crate::engine::{RUN_THE_REST, Session, Source, probe_properties};
use crate::model::text::{shell_line, unknown};
use crate::model::{
    ApiId, CaseId, CaseResult, Execution, FORMAT, FunctionReport, Level, Results, Selection, Setup, Toolchain, Unjudged,
};
use crate::plan::{Plan, Profile};
use crate::suite::{Case, HeaderCheck, Platform, Reference, Script, Suite, SuiteFiles};

pub struct ReturnedBundle {
    folder: PathBuf,
    index: Index,
    returned: Returned,
    session: Session,
    target: String,
    /// Those that were run.
    apis: IndexMap<ApiId, (Arc<Profile>, Facts)>,
    edited_header: Option<PathBuf>,
}

impl ReturnedBundle {
    /// `level` takes the place of the bundle's.
    pub fn open(folder: &Path, level: Option<Level>) -> Result<ReturnedBundle> {
        let mut index = Index::read(folder)?;
        index.level = level.unwrap_or(index.level);
        let returned = Returned::open(folder, &index)?;
        let setup = Setup { platform: Some(index.platform.clone()), ..Setup::default() };
        let session = Session::with_suite(&setup, Suite::of(SuiteFiles::open_alone(&Index::suite(folder))?))?;
        let target = index.target.clone().unwrap_or_else(|| returned.target());
        let native = Platform::for_target(&session.suite().files, &target)?.name;
        ensure!(
            !index.is_for_this_system || native == session.platform().name,
            "the bundle is for {}, but it ran on {target}; write it again with --platform {native}",
            session.platform().name
        );
        let edited_header = freshness::edited_header(folder, &index).map(Path::to_owned);
        let apis = IndexMap::new();
        let mut bundle =
            ReturnedBundle { folder: folder.into(), index, returned, session, target, apis, edited_header };
        // Without its probes, nothing can be said of an API.
        let has_begun = |(id, listed): &(&ApiId, &ApiIndex)| {
            let ends = listed.probes.values().map(|run| format!("{run}.end"));
            ends.chain(["setup".to_owned()]).all(|name| bundle.returned.is_marked(id, &name))
        };
        let ran = bundle.index.apis.iter().filter(has_begun).map(|(id, _)| id);
        bundle.apis = ran.map(|id| bundle.read_api(id).map(|api| (id.clone(), api))).try_collect()?;
        ensure!(!bundle.apis.is_empty(), "no API has results; {RUN_THE_REST}");
        Ok(bundle)
    }

    /// The cases of the APIs that were run.
    pub fn plan(&self) -> Result<Plan> {
        let mut chosen = Vec::new();
        for (id, (profile, _)) in &self.apis {
            let api = &profile.api;
            let position = |case: &CaseId| {
                let found = api.cases.iter().position(|own| own.id == *case);
                found.with_context(|| format!("the bundle's suite has no case `{case}`"))
            };
            chosen.push((api.clone(), self.listed(id)?.cases.keys().map(position).try_collect()?));
        }
        Ok(Plan::of(chosen, &Selection::default()))
    }

    /// The known failures that the bundle was written with.
    pub fn baseline(&self) -> Option<PathBuf> {
        self.index.baseline(&self.folder)
    }

    /// What judging reads, apart from the results.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let suite = self.suite().files.own_paths().map(Path::to_owned);
        suite
            .chain([self.folder.join(index::FILE), self.index.platform.clone().into()])
            .chain(self.baseline())
            .collect()
    }

    fn listed(&self, id: &ApiId) -> Result<&ApiIndex> {
        self.index.apis.get(id).ok_or_else(|| unknown("API of the bundle", id, self.index.apis.keys()))
    }

    fn read_api(&self, id: &ApiId) -> Result<(Arc<Profile>, Facts)> {
        let (index, listed) = (&self.index, self.listed(id)?);
        let (api, facts) = (self.suite().api(id)?, self.returned.api_facts(id)?);
        freshness::check(&self.folder, index, &self.returned, id, &facts)?;
        let properties = probe_properties(&self.session, &api, &index.properties, |name, _| {
            self.returned.execution(id, *listed.probes.get(name).context("the bundle's suite has been changed")?)
        })?;
        let profile = Profile {
            api,
            platform: self.session.platform().clone(),
            absent: facts.words("absent").chain(facts.words("stubs")).map(str::to_owned).collect(),
            supports: index.supports.clone(),
            properties,
            level: index.level,
            strict: index.strict || index.is_reference && facts.get("libraries").is_empty() && !index.has_own_headers,
        };
        Ok((profile.into(), facts))
    }

    /// The file that supplied a function, by the name that the user knows it by.
    fn supplier(&self, api: &ApiId, facts: &Facts, function: &str) -> Option<String> {
        let file = Some(facts.get(&format!("supplier.{function}"))).filter(|file| !file.is_empty())?;
        let source = file.strip_prefix(&format!("made/{api}/own")).and_then(|rest| rest.strip_suffix(".o"));
        let copy = source.map_or(file.to_owned(), |number| format!("implementation/source{number}/source.c"));
        let shipment = self.index.shipments.iter().find(|shipment| shipment.name == Path::new(&copy));
        Some(
            shipment
                .and_then(|shipment| shipment.original.as_ref())
                .map_or(file, |original| &original.named)
                .to_owned(),
        )
    }
}

impl Source for ReturnedBundle {
    fn suite(&self) -> &Suite {
        self.session.suite()
    }

    fn prepare(&self, _: &Plan, _: &[ApiId]) -> Result<Results> {
        let (index, (_, built)) = (&self.index, &self.apis[0]);
        let is_system =
            |(profile, _): &(Arc<Profile>, Facts)| matches!(profile.api.reference, Some(Reference::System(_)));
        let shown = |key: &str| redacted(built.words(key).map(str::to_owned)).join(" ");
        // Libraries that were named on the target take the place of the bundle's.
        let name = match shown("libraries") {
            named if !named.is_empty() => named,
            _ if index.is_reference && self.apis.values().all(is_system) => "the system".to_owned(),
            _ => index.implementation.clone(),
        };
        let report = |api @ (profile, facts): &(Arc<Profile>, Facts)| {
            let function = |function: &String| {
                let unnamed = || if is_system(api) { "the system" } else { &name }.to_owned();
                let file = self.supplier(&profile.api.id, facts, function).unwrap_or_else(unnamed);
                FunctionReport {
                    name: function.clone(),
                    file: facts.words("absent").all(|absent| absent != function).then_some(file),
                    stub: facts.words("stubs").any(|stub| stub == function),
                    ..FunctionReport::default()
                }
            };
            profile.report(profile.api.functions.keys().map(function).collect(), index.has_own_headers)
        };
        let absence = |id: &ApiId| match self.apis.contains_key(id) {
            true => self.returned.is_marked(id, "unfinished").then(|| format!("only a part of `{id}` was run")),
            false => Some(format!("`{id}` is in the bundle, but was not run; run make without APIS=")),
        };
        Ok(Results {
            format: FORMAT,
            implementation: name.clone(),
            platform: self.session.platform().name.clone(),
            target: self.target.clone(),
            level: index.level,
            shard: index.shard.clone(),
            dealt_from: index.dealt_from.clone(),
            selection: index.selection.clone(),
            toolchain: Toolchain {
                tickproof: env!("CARGO_PKG_VERSION").to_owned(),
                compiler: shown("compiler"),
                runner: Some(self.returned.facts.get("runner").to_owned()).filter(|runner| !runner.is_empty()),
                ..Toolchain::default()
            },
            apis: self.apis.values().map(report).collect(),
            absences: index.apis.keys().filter_map(absence).collect(),
            ..Results::default()
        })
    }

    fn profile(&self, api: &ApiId) -> Result<Arc<Profile>> {
        Ok(self.apis[api].0.clone())
    }

    fn inspect(&self, case: &Case, _: HeaderCheck) -> Result<CaseResult> {
        if let Some(header) = &self.edited_header {
            let reason = format!("{} was edited after the bundle checked it", header.display());
            return Ok(case.unjudged(Unjudged::gap(reason, "write a bundle with the edited header")));
        }
        let inspected = self.listed(&case.id.api())?.inspected.iter().find(|result| result.id == case.id);
        inspected.cloned().with_context(|| format!("the bundle has no result for `{}`", case.id))
    }

    fn execute(&self, case: &Case, script: &Script) -> Result<Result<Execution, Unjudged>> {
        let api = case.id.api();
        let (listed, (profile, facts)) = (self.listed(&api)?, &self.apis[&api]);
        let as_passed = |variant: &Variant| {
            let answered =
                |pair: String, run: &usize| pair.replace(&placeholder(*run), facts.get(&format!("answer{run}")));
            variant.params.iter().map(|pair| listed.probes.values().fold(pair.clone(), answered)).collect_vec()
        };
        let params = arguments(&profile.params(script));
        let Some(variant) =
            listed.cases.get(&case.id).into_iter().flatten().find(|variant| as_passed(variant) == params)
        else {
            let probed = profile.properties.iter().filter(|property| listed.probes.contains_key(&property.name));
            let passed = probed.filter(|property| script.pass_properties.contains(&property.name));
            let settings = passed.map(|property| format!("--set {}={}", property.name, property.value)).join(" ");
            let reason = "the bundle could not foresee what a probe would find";
            return Ok(Err(Unjudged::gap(reason, format!("write it again with {settings}"))));
        };
        self.returned.execution(&api, variant.run)
    }

    fn patience(&self) -> Option<Duration> {
        None
    }

    fn rerun(&self, case: &Case) -> String {
        match case.header_check() {
            Some(_) => shell_line(["tickproof", "run", "--include", "DIR", "--exact", &case.id]),
            None => shell_line(["sh", "run.sh", &case.id]),
        }
    }
}
