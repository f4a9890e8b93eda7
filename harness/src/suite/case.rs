//! A case, checked against its API and its fixture.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use toml::Spanned;

use super::api::Api;
use super::case_file::{CaseFile, Expanded};
use super::checks::{Checks, known_names, parse_known};
use super::document::{Document, Origin};
use super::expression::Expression;
use super::files::{SuiteFiles, folder_of, stem_of};
use super::fixture::Fixture;
use super::header_cases::HeaderCheck;
use super::input::Input;
use crate::model::text::unknown;
use crate::model::{CaseId, CaseResult, Level, Record, RequirementId, Unjudged, Verdict};

/// Values that the harness supplies to every expression.
const BUILT_IN: [&str; 4] = ["refusal", "resolution_ns", "stdout", "stderr"];

#[derive(Clone, Debug)]
pub struct Case {
    pub id: CaseId,
    pub origin: Origin,
    pub summary: String,
    pub covers: Vec<RequirementId>,
    pub level: Level,
    pub needs: Vec<String>,
    pub procedure: Procedure,
    pub manner: Manner,
    pub circumstance: Option<Circumstance>,
}

#[derive(Clone, Debug)]
pub enum Procedure {
    Run(Box<Script>),
    Inspect(HeaderCheck),
}

/// A fixture, what it is given, and what it must observe.
#[derive(Clone, Debug)]
pub struct Script {
    /// Relative to `c-fixtures/`.
    pub fixture: String,
    /// What its circumstance links into the fixture; likewise relative.
    pub sources: Vec<String>,
    pub params: Record,
    pub pass_properties: Vec<String>,
    pub input: Option<Input>,
    pub env: IndexMap<String, String>,
    pub checks: Checks,
    pub unsupported: Option<Checks>,
    pub subject: Vec<String>,
    pub supported_if: Option<Expression>,
    pub show: Vec<String>,
    pub hint: Option<String>,
    /// Where keys such as `input` and `params.size` were written.
    pub origins: HashMap<String, Origin>,
}

/// How a case behaves as a job.
#[derive(Clone, Copy, Debug, Default)]
pub struct Manner {
    pub cost_ms: u64,
    pub sleeps: bool,
    pub exclusive: bool,
    pub volatile: bool,
}

/// What sets a case apart from the one that it was made of.
#[derive(Clone, Debug)]
pub struct Circumstance {
    pub name: String,
    pub plain: Arc<Case>,
}

/// The file that a case comes from.
pub struct CaseSource<'a> {
    pub files: &'a SuiteFiles,
    pub path: &'a str,
    pub document: &'a Document,
    pub file: &'a CaseFile,
}

impl Case {
    pub fn new(api: &Api, source: &CaseSource, fixture: &Fixture, expanded: Expanded) -> Result<Case> {
        let Expanded { name, origin, spec, chosen } = expanded;
        let document = source.document;
        let names = |list: &Option<Vec<Spanned<String>>>, what: &str, known: &[&str]| {
            known_names(document, list.as_deref().unwrap_or_default(), what, known)
        };
        check_name(&origin, "case", &name)?;
        let (covers, level) =
            requirements_of(api, document, &origin, &name, spec.covers.as_deref().unwrap_or_default())?;

        let mut params: Record =
            spec.params.iter().map(|(name, value)| (name.clone(), value.get_ref().clone())).collect();
        params.extend(chosen);
        let settings = [keys(&params), keys(&api.properties)].concat();
        let needs = [api.needs.clone(), names(&spec.needs, "condition", &keys(&api.conditions))?].concat();
        for condition in &needs {
            if let Some(name) =
                api.conditions[condition].holds.names.iter().find(|name| !settings.contains(&name.as_str()))
            {
                return Err(origin
                    .error(format!("the condition `{condition}` reads an {}", unknown("property", name, &settings))));
            }
        }
        let observed = fixture.observations.iter().map(String::as_str);
        let known = observed.chain(settings.iter().copied()).chain(BUILT_IN).collect_vec();
        let checks = spec.checks().compile(document, known.clone())?;
        let unsupported = spec.unsupported_checks().map(|spec| spec.compile(document, known.clone())).transpose()?;
        if level != Level::Info && [&checks].into_iter().chain(&unsupported).any(|checks| checks.list.is_empty()) {
            return Err(origin.error(format!("the case `{name}` checks nothing")));
        }
        let showable = known.iter().copied().chain(checks.derived.iter().map(|(name, _)| name.as_str())).collect_vec();
        let input = spec.input.as_ref().map(|input| {
            input.get_ref().resolve(source.files, folder_of(source.path)).map_err(|error| document.error(input, error))
        });

        let origins = spec.origins(document);
        let summary = spec.summary.ok_or_else(|| origin.error(format!("the case `{name}` has no `summary`")))?;
        let script = Script {
            fixture: spec.fixture.iter().map(Spanned::get_ref).join(""),
            sources: Vec::new(),
            pass_properties: names(&spec.pass_properties, "property", &keys(&api.properties))?,
            subject: names(&spec.subject, "function", &keys(&api.functions))?,
            show: names(&spec.show, "observation", &showable)?,
            supported_if: spec
                .supported_if
                .map(|that| parse_known(document, &that, "property", &settings))
                .transpose()?,
            input: input.transpose()?,
            env: spec.env,
            hint: spec.hint,
            origins,
            params,
            checks,
            unsupported,
        };
        let is_read =
            |name: &str| fixture.literals.contains(name) || source.file.is_default_param(name) || script.reads(name);
        if let Some((name, value)) = spec.params.iter().find(|(name, _)| !is_read(name)) {
            return Err(document.error(value, format!("nothing reads the parameter `{name}`")));
        }
        Ok(Case {
            id: CaseId::new(&api.id, &stem_of(source.path), &name),
            procedure: Procedure::Run(script.into()),
            manner: Manner {
                cost_ms: spec.cost_ms.unwrap_or(0),
                sleeps: spec.sleeps.unwrap_or(false),
                exclusive: spec.exclusive.unwrap_or(false),
                volatile: spec.volatile.unwrap_or(false),
            },
            circumstance: None,
            origin,
            summary,
            covers,
            needs,
            level,
        })
    }

    pub fn script(&self) -> Option<&Script> {
        match &self.procedure {
            Procedure::Run(script) => Some(script),
            Procedure::Inspect(_) => None,
        }
    }

    pub fn header_check(&self) -> Option<HeaderCheck> {
        match self.procedure {
            Procedure::Run(_) => None,
            Procedure::Inspect(check) => Some(check),
        }
    }

    /// A result that describes the case, and holds nothing that was observed.
    pub fn result(&self, verdict: Verdict) -> CaseResult {
        CaseResult {
            id: self.id.clone(),
            covers: self.covers.clone(),
            level: self.level,
            summary: self.summary.clone(),
            source: self.origin.to_string(),
            volatile: self.manner.volatile,
            verdict,
            ..CaseResult::default()
        }
    }

    pub fn unjudged(&self, why: Unjudged) -> CaseResult {
        self.result(Verdict::Skipped).unjudged(why)
    }

    pub fn missing(&self, function: &str) -> CaseResult {
        let reason = Some(format!("the implementation has no function {function}"));
        CaseResult { reason, missing_function: Some(function.to_owned()), ..self.result(Verdict::Missing) }
    }
}

impl Script {
    /// Whether any of its expressions or checks names this value.
    pub(super) fn reads(&self, name: &str) -> bool {
        let all = || [&self.checks].into_iter().chain(&self.unsupported);
        let mut expressions = all().flat_map(|checks| &checks.derived).map(|(_, e)| e).chain(&self.supported_if);
        all().flat_map(|checks| &checks.list).any(|check| check.names().contains(&name))
            || expressions.any(|expression| expression.names.iter().any(|read| read == name))
    }
}

pub fn check_name(origin: &Origin, what: &str, name: &str) -> Result<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        return Err(origin.error(format!("the {what} name `{name}` may hold only letters, digits, `_`, `-` and `.`")));
    }
    Ok(())
}

/// The requirements that the case `name` covers, and the level that they share.
pub fn requirements_of(
    api: &Api,
    document: &Document,
    origin: &Origin,
    name: &str,
    ids: &[Spanned<String>],
) -> Result<(Vec<RequirementId>, Level)> {
    let covers = known_names(document, ids, "requirement", &keys(&api.requirements))?;
    let covers = covers.iter().map(|id| RequirementId::from(id.as_str())).collect_vec();
    match covers.iter().map(|id| api.requirements[id].level).dedup().collect_vec()[..] {
        [] => Err(origin.error(format!("the case `{name}` covers no requirement"))),
        [level] => Ok((covers, level)),
        _ => Err(origin.error(format!("the case `{name}` covers requirements of different levels"))),
    }
}

pub fn keys<K: AsRef<str>, T>(table: &IndexMap<K, T>) -> Vec<&str> {
    table.keys().map(K::as_ref).collect()
}
