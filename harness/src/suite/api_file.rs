//! Loads `api.toml` with the case files beside it, and checks that they fit together.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::api::{Api, Compatibility, Condition, Function, Probe, Property};
use super::case::{Case, CaseSource, keys};
use super::case_file::CaseFile;
use super::checks::{known_names, parse_known};
use super::circumstance::Circumstances;
use super::document::{Document, Format, Origin, Table};
use super::dump::Dump;
use super::expression::Expression;
use super::files::SuiteFiles;
use super::fixture::Fixture;
use super::header_cases;
use super::input::InputSpec;
use super::outline::Outline;
use crate::model::{ApiId, Level, Record, Requirement, RequirementId, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ApiFile {
    #[serde(default, rename = "format")]
    _format: Format,
    summary: String,
    origin: String,
    compatibility: Compatibility,
    headers: Vec<Spanned<String>>,
    check_headers: Option<bool>,
    /// The outline reads these three.
    #[serde(default, rename = "reference")]
    _reference: IgnoredAny,
    #[serde(default, rename = "targets")]
    _targets: IgnoredAny,
    #[serde(default, rename = "except_targets")]
    _except_targets: IgnoredAny,
    #[serde(default)]
    sources: Vec<String>,
    #[serde(default)]
    imports: Vec<Spanned<String>>,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
    functions: Table<Function>,
    #[serde(default)]
    requirement: Vec<RequirementSpec>,
    #[serde(default)]
    properties: IndexMap<String, PropertySpec>,
    #[serde(default)]
    conditions: IndexMap<String, ConditionSpec>,
    dump: Option<Dump>,
    #[serde(default)]
    extensible: IndexMap<String, Spanned<String>>,
    #[serde(default)]
    tolerated_in_headers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RequirementSpec {
    id: Spanned<RequirementId>,
    level: Level,
    rule: String,
    source: String,
    #[serde(default)]
    functions: Vec<Spanned<String>>,
    #[serde(default)]
    draft: bool,
    apis: Option<Vec<ApiId>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PropertySpec {
    summary: String,
    default: Value,
    probe: Option<ProbeSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProbeSpec {
    fixture: Spanned<String>,
    #[serde(default)]
    params: Record,
    input: Option<Spanned<InputSpec>>,
    value: Spanned<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConditionSpec {
    holds: Spanned<String>,
    otherwise: String,
    remedy: Option<String>,
    #[serde(default)]
    fatal: bool,
}

pub fn load(files: &SuiteFiles, id: &ApiId, outline: &Outline) -> Result<Api> {
    let folder = format!("cases/{id}");
    let document = files.document(&format!("{folder}/api.toml"))?;
    let mut file: ApiFile = document.parse()?;
    // An edited copy of a shipped API still gets what the shipped files that it imports rely on.
    let shipped = files.shipped_beneath(&format!("{folder}/api.toml")).filter(|_| !file.imports.is_empty());
    let shipped = shipped.transpose()?;
    let mut properties = std::mem::take(&mut file.properties).into_iter().map(|own| (own, &document)).collect_vec();
    if let Some(shipped) = &shipped {
        let original: ApiFile = shipped.parse()?;
        properties.extend(original.properties.into_iter().map(|inherited| (inherited, shipped)));
        file.sources = file.sources.into_iter().chain(original.sources).unique().collect();
    }
    if let Some(header) = file.headers.iter().find(|header| files.get(&format!("include/{id}/{header}")).is_none()) {
        return Err(document.error(header, format!("the suite has no include/{id}/{header}")));
    }
    let headers_origin =
        file.headers.first().filter(|_| file.check_headers != Some(false)).map(|header| document.origin(header));
    let sources =
        Fixture::with_what_they_name(files, &file.sources).map_err(|error| anyhow!("{}: {error}", document.name()))?;
    let mut fixtures = Fixtures { files, sources: &sources, scanned: HashMap::new() };
    let mut api = Api {
        id: id.clone(),
        reference: outline.reference().cloned(),
        summary: file.summary,
        origin: file.origin,
        compatibility: file.compatibility,
        headers: file.headers.into_iter().map(Spanned::into_inner).collect(),
        sources: sources.clone(),
        fixture_sources: HashMap::new(),
        fixture_calls: HashMap::new(),
        imports: file.imports.iter().map(|import| import.get_ref().clone()).collect(),
        needs: known_names(&document, &file.needs, "condition", &keys(&file.conditions))?,
        functions: file.functions.iter().map(|(name, function)| (name.clone(), function.get_ref().clone())).collect(),
        requirements: IndexMap::new(),
        properties: IndexMap::new(),
        conditions: IndexMap::new(),
        dump: file.dump,
        extensible: IndexMap::new(),
        tolerated_in_headers: file.tolerated_in_headers,
        cases: Vec::new(),
    };
    for ((name, spec), document) in properties.into_iter().unique_by(|((name, _), _)| name.clone()) {
        let PropertySpec { summary, default, probe } = spec;
        let probe = probe.map(|probe| probe.resolve(document, &folder, &mut fixtures)).transpose()?;
        api.properties.insert(name, Property { summary, default, probe });
    }
    for (name, ConditionSpec { holds, otherwise, remedy, fatal }) in file.conditions {
        let holds = Expression::parse(holds.get_ref()).map_err(|error| document.error(&holds, error))?;
        api.conditions.insert(name, Condition { holds, otherwise, remedy, is_fatal: fatal });
    }
    if let Some(dump) = &api.dump {
        let observed = fixtures.scan(&document, &dump.fixture)?.observations.iter().map(String::as_str).collect_vec();
        let named = [&dump.record].into_iter().chain(&dump.refusal).cloned().collect_vec();
        known_names(&document, &named, "observation", &observed)?;
    }
    for (name, property) in &file.extensible {
        known_names(&document, std::slice::from_ref(property), "property", &keys(&api.properties))?;
        api.extensible.insert(name.clone(), property.get_ref().clone());
    }

    let mut case_files = Vec::new();
    for path in case_paths(files, &document, &folder, &file.imports)? {
        let document = files.document(path)?;
        case_files.push((path, document.parse::<CaseFile>()?, document));
    }
    let mut declared = add_requirements(&mut api, &document, &file.requirement)?;
    for (_, file, document) in &case_files {
        declared.extend(add_requirements(&mut api, document, &file.requirement)?);
    }
    for (path, file, document) in &case_files {
        add_cases(&mut api, &CaseSource { files, path, document, file }, &mut fixtures)?;
    }
    let (circumstances, mut circumstanced) = (Circumstances::new(files, &api)?, Vec::new());
    for (_, file, document) in &case_files {
        for spec in file.circumstance.iter().filter(|spec| api.is_among(spec.apis.as_deref())) {
            circumstanced.extend(circumstances.cases_of(document, spec, |name| fixtures.read(name).cloned())?);
        }
    }
    api.cases.extend(circumstanced);

    api.fixture_sources = fixtures.sources_of_each(&api);
    let calls = |that: &Fixture| api.functions.keys().filter(|name| that.mentions(name)).cloned().collect();
    api.fixture_calls = fixtures.scanned.iter().map(|(name, fixture)| (name.clone(), calls(fixture))).collect();
    let used = api.scripts().map(|script| &script.fixture).unique().map(|name| &fixtures.scanned[name]).collect_vec();
    headers_origin.iter().try_for_each(|origin| header_cases::add(&mut api, origin))?;
    if let Some(case) = api.cases.iter().duplicates_by(|case| &case.id).next() {
        return Err(case.origin.error(format!("there is already a case `{}`", case.id)));
    }
    let covered: HashSet<&RequirementId> = api.cases.iter().flat_map(|case| &case.covers).collect();
    if let Some((id, origin)) = declared.iter().find(|(id, _)| !covered.contains(id) && !api.requirements[id].draft) {
        return Err(origin.error(format!("no case covers the requirement `{id}`")));
    }
    let is_called = |name: &String| used.iter().any(|fixture| fixture.mentions(name));
    let is_drafted = |name: &String| api.requirements.values().any(|rule| rule.draft && rule.functions.contains(name));
    match file.functions.iter().find(|(name, _)| !is_called(name) && !is_drafted(name)) {
        Some((name, function)) => Err(document.error(function, format!("no case calls the function `{name}`"))),
        None => Ok(api),
    }
}

fn case_paths<'a>(
    files: &'a SuiteFiles,
    document: &Document,
    folder: &str,
    imports: &[Spanned<String>],
) -> Result<Vec<&'a str>> {
    let mut paths = files.listed(folder, ".toml");
    paths.retain(|path| !path.ends_with("/api.toml"));
    for import in imports {
        let imported = files.listed(&format!("cases/{import}"), ".toml");
        if imported.is_empty() {
            return Err(document.error(import, format!("the suite has no case files in cases/{import}")));
        }
        paths.extend(imported);
    }
    Ok(paths)
}

/// Returns where each was declared.
fn add_requirements(
    api: &mut Api,
    document: &Document,
    specs: &[RequirementSpec],
) -> Result<Vec<(RequirementId, Origin)>> {
    let mut declared = Vec::new();
    for spec in specs {
        if !api.is_among(spec.apis.as_deref()) {
            continue;
        }
        let id = spec.id.get_ref();
        let functions = known_names(document, &spec.functions, "function", &keys(&api.functions))?;
        let (rule, source) = (spec.rule.clone(), spec.source.clone());
        let requirement = Requirement { id: id.clone(), level: spec.level, rule, source, functions, draft: spec.draft };
        if api.requirements.insert(id.clone(), requirement).is_some() {
            return Err(document.error(&spec.id, format!("there is already a requirement `{id}`")));
        }
        declared.push((id.clone(), document.origin(&spec.id)));
    }
    Ok(declared)
}

fn add_cases(api: &mut Api, source: &CaseSource, fixtures: &mut Fixtures) -> Result<()> {
    for expanded in source.file.expand(source.document)? {
        if !api.is_among(expanded.spec.apis.as_deref()) {
            continue;
        }
        let Some(name) = &expanded.spec.fixture else {
            return Err(expanded.origin.error(format!("the case `{}` has no `fixture`", expanded.name)));
        };
        let fixture = fixtures.scan(source.document, name)?;
        api.cases.push(Case::new(api, source, fixture, expanded)?);
    }
    Ok(())
}

impl ProbeSpec {
    fn resolve(self, document: &Document, folder: &str, fixtures: &mut Fixtures) -> Result<Probe> {
        let files = fixtures.files;
        let observed = fixtures.scan(document, &self.fixture)?.observations.iter().map(String::as_str);
        let known = observed.chain(keys(&self.params)).chain(["stdout", "stderr"]).collect_vec();
        let input =
            self.input.map(|input| input.get_ref().resolve(files, folder).map_err(|e| document.error(&input, e)));
        Ok(Probe {
            value: parse_known(document, &self.value, "observation", &known)?,
            input: input.transpose()?,
            fixture: self.fixture.into_inner(),
            params: self.params,
        })
    }
}

/// Scans each fixture once.
struct Fixtures<'a> {
    files: &'a SuiteFiles,
    sources: &'a [String],
    scanned: HashMap<String, Arc<Fixture>>,
}

impl Fixtures<'_> {
    fn scan(&mut self, document: &Document, name: &Spanned<String>) -> Result<&Fixture> {
        Ok(self.read(name.get_ref()).map_err(|error| document.error(name, error))?)
    }

    fn read(&mut self, name: &str) -> Result<&Arc<Fixture>> {
        if !self.scanned.contains_key(name) {
            self.scanned.insert(name.to_owned(), Fixture::scan(self.files, name, self.sources)?.into());
        }
        Ok(&self.scanned[name])
    }

    /// One program serves a fixture's cases, so it holds what any of their circumstances needs.
    fn sources_of_each(&self, api: &Api) -> HashMap<String, Vec<String>> {
        let mut all: HashMap<&String, BTreeSet<&String>> =
            self.scanned.iter().map(|(name, fixture)| (name, fixture.sources.iter().collect())).collect();
        for script in api.scripts() {
            let added = script.sources.iter().flat_map(|source| self.scanned[source].sources.iter().chain([source]));
            let added = added.filter(|source| **source != script.fixture && !self.sources.contains(source));
            all.entry(&script.fixture).or_default().extend(added);
        }
        all.into_iter().map(|(name, sources)| (name.clone(), sources.into_iter().cloned().collect())).collect()
    }
}
