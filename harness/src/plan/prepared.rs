//! One API of one implementation, linked and probed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::candidate::Candidate;
use super::profile::{Profile, Step};
use super::properties::settle_properties;
use crate::abi::{Finding, Inspector};
use crate::build::{Builder, Linkage};
use crate::judge;
use crate::results::{ApiReport, FunctionReport, Verdict};
use crate::run::{Invocation, in_parallel};
use crate::suite::{Api, Case, Input, Manifest};
use crate::value::Record;

pub struct Prepared {
    pub api: Arc<Api>,
    pub manifest: Manifest,
    pub linkage: Linkage,
    pub profile: Profile,
    inspector: Inspector,
    builder: Arc<Builder>,
}

impl Prepared {
    pub(super) fn new(candidate: &Candidate, api: Arc<Api>, manifest: Manifest) -> Result<Prepared> {
        let session = candidate.session;
        session.platform.check_against(&api)?;
        let builder = session.builder()?;
        let linkage = Linkage::new(&builder, &session.launcher, &api, &manifest, session.setup.jobs())?;
        let inspector = Inspector::new(builder.clone(), api.clone(), manifest.clone())?;
        let profile = candidate.profile(&api, linkage.absent().map(str::to_owned).collect(), Vec::new());
        let mut prepared = Prepared { api, manifest, linkage, profile, inspector, builder };
        prepared.profile.properties =
            settle_properties(session, &prepared.api, &prepared.manifest.properties, |_, probe| {
                if let Some(finding) = prepared.refused(&probe.fixture) {
                    return Ok(Err(finding.observed));
                }
                session
                    .launcher
                    .execute(&prepared.invocation(&probe.fixture, &probe.params, probe.input.as_ref())?)
                    .map(Ok)
            })?;
        Ok(prepared)
    }

    pub fn program(&self, fixture: &str) -> Result<PathBuf> {
        self.linkage.program(&self.builder, fixture)
    }

    /// Builds the fixture, unless its cases will be skipped for the headers' sake.
    pub fn build(&self, fixture: &str) -> Result<()> {
        if self.refused(fixture).is_some() { Ok(()) } else { self.program(fixture).map(drop) }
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
        let mut invocation = self.invocation(&case.fixture, &self.profile.params(case), case.input.as_ref())?;
        invocation.env.extend(case.env.clone());
        Ok(invocation)
    }

    pub fn step<'a>(&self, candidate: &Candidate, case: &'a Case) -> Result<Step<'a>> {
        let step = self.profile.step(&candidate.session.platform, case)?;
        let Step::Run(expectation) = &step else { return Ok(step) };
        if let Some(check) = case.header_check {
            let result = self.inspector.judge(case, check, || self.refused_callers(candidate))?;
            return Ok(Step::Settled(expectation.grade(result).into()));
        }
        Ok(match self.refused(&case.fixture) {
            None => step,
            Some(finding) => {
                let reason = format!("with the implementation's headers, {}", finding.observed);
                Step::Settled(judge::unjudged(case, Verdict::Skipped, Some(reason)).into())
            }
        })
    }

    /// A header that cannot compile a caller is a finding of one case, and not a set-up error.
    fn refused(&self, fixture: &str) -> Option<Finding> {
        let refusal = self.linkage.refusal(&self.builder, fixture)?;
        Some(Finding::refusal(&refusal.source, "it compiles, as it does with the shipped headers", &refusal.printed))
    }

    fn refused_callers(&self, candidate: &Candidate) -> Vec<Finding> {
        let cases = self.api.cases.iter().filter(|case| case.header_check.is_none());
        let fixtures = cases.map(|case| &case.fixture).unique().collect_vec();
        let found = in_parallel(&fixtures, candidate.session.setup.jobs(), |fixture| Ok(self.refused(fixture)));
        found.into_iter().flatten().flatten().unique_by(|finding| finding.name.clone()).collect()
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
            properties: self.profile.properties.clone(),
            requirements: self.api.requirements_for(!self.manifest.include.is_empty()),
        }
    }
}
