//! One API of one implementation, linked and probed, and what each of its cases must show.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::candidate::Candidate;
use super::properties;
use crate::build::{Builder, Linkage};
use crate::judge::{self, Expectation};
use crate::results::{ApiReport, CaseResult, FunctionReport, PropertyReport, Verdict};
use crate::run::Invocation;
use crate::suite::{Api, Case, Input, Level, Manifest};
use crate::value::{Record, Value};

pub struct Prepared {
    pub api: Arc<Api>,
    pub manifest: Manifest,
    pub linkage: Linkage,
    pub properties: Vec<PropertyReport>,
    builder: Arc<Builder>,
}

pub enum Step<'a> {
    /// The result is known without running anything.
    Settled(Box<CaseResult>),
    Run(Expectation<'a>),
}

impl Prepared {
    pub(super) fn new(candidate: &Candidate, api: Arc<Api>, manifest: Manifest) -> Result<Prepared> {
        let session = candidate.session;
        session.platform.check_against(&api)?;
        let builder = session.builder()?;
        let linkage = Linkage::new(&builder, &session.launcher, &api, &manifest, session.setup.jobs())?;
        let mut prepared = Prepared { api, manifest, linkage, properties: Vec::new(), builder };
        prepared.properties = properties::settle(session, &prepared)?;
        Ok(prepared)
    }

    pub fn program(&self, fixture: &str) -> Result<PathBuf> {
        self.linkage.program(&self.builder, fixture)
    }

    pub fn invocation(&self, fixture: &str, params: &Record, input: Option<&Input>) -> Result<Invocation> {
        let pairs = params.iter().map(|(name, value)| format!("{name}={}", value.to_argument()));
        let lacks = self.linkage.absent().map(|function| format!("lacks.{function}="));
        Ok(Invocation {
            program: self.program(fixture)?,
            params: pairs.chain(lacks).map(OsString::from).collect(),
            input: input.map(Input::bytes),
            env: self.manifest.env.clone().into_iter().collect(),
        })
    }

    pub fn case_invocation(&self, case: &Case) -> Result<Invocation> {
        let passed = self.properties.iter().filter(|property| case.pass_properties.contains(&property.name));
        let params = passed.map(|property| (property.name.clone(), property.value.clone())).chain(case.params.clone());
        let mut invocation = self.invocation(&case.fixture, &params.collect(), case.input.as_ref())?;
        invocation.env.extend(case.env.clone());
        Ok(invocation)
    }

    pub fn step<'a>(&self, candidate: &Candidate, case: &'a Case) -> Result<Step<'a>> {
        let skip = |reason: String| Ok(Step::Settled(judge::unjudged(case, Verdict::Skipped, Some(reason)).into()));
        if let Some(function) = self.linkage.absent().find(|absent| case.subject.iter().any(|name| name == absent)) {
            return Ok(Step::Settled(judge::missing(case, function).into()));
        }
        let mut settings: Record = self.properties.iter().map(|p| (p.name.clone(), p.value.clone())).collect();
        settings.extend(case.params.clone());
        for condition in case.needs.iter().map(|name| &self.api.conditions[name]) {
            if !condition.holds.holds(|name| settings.get(name)).with_context(|| case.origin.to_string())? {
                return skip(condition.otherwise.clone());
            }
        }

        let platform = &candidate.session.platform;
        let table =
            case.subject.iter().filter_map(|name| Some((name, platform.support(&self.api.id, name)?))).collect_vec();
        let resolution = table.iter().filter_map(|(_, support)| support.resolution_ns).max().unwrap_or(0);
        settings.entry("resolution_ns".to_owned()).or_insert(Value::Int(resolution.into()));
        let mut refusals = table.iter().filter(|(name, _)| !self.manifest.supports.contains(name));
        let unsupported = match refusals.find_map(|(name, support)| Some((name, support.refusal.clone()?))) {
            Some((function, refusal)) => {
                settings.insert("refusal".to_owned(), refusal);
                Some(format!("{} refuses {function}, which this case needs", platform.name))
            }
            None => match &case.supported_if {
                Some(that) if !that.holds(|name| settings.get(name)).with_context(|| case.origin.to_string())? => {
                    Some(format!("this case needs `{that}`"))
                }
                _ => None,
            },
        };
        let (checks, on_success) = match (unsupported, &case.unsupported) {
            (None, _) => (&case.checks, Verdict::Pass),
            (Some(_), Some(checks)) => (checks, Verdict::Unsupported),
            (Some(reason), None) => return skip(reason),
        };
        let is_graded = case.level <= candidate.level;
        let is_judged = is_graded || case.level == Level::Info && candidate.strict;
        Ok(Step::Run(Expectation {
            checks,
            on_success: if is_graded { on_success } else { Verdict::Info },
            is_judged,
            settings,
        }))
    }

    pub fn report(&self) -> ApiReport {
        let functions = self.linkage.suppliers.iter().map(|(name, supplier)| FunctionReport {
            name: name.clone(),
            file: supplier.as_ref().map(|supplier| supplier.file.display().to_string()),
            from_dependency: supplier.as_ref().is_some_and(|supplier| supplier.is_dependency),
        });
        ApiReport {
            id: self.api.id.clone(),
            summary: self.api.summary.clone(),
            functions: functions.collect(),
            properties: self.properties.clone(),
            requirements: self.api.requirements.values().cloned().collect(),
        }
    }
}
