//! One API of one implementation, linked and probed.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::candidate::Candidate;
use super::probing::probe_properties;
use crate::abi::{Finding, Inspector};
use crate::build::{Builder, Linkage};
use crate::model::{ApiReport, CaseResult, FunctionReport, Invocation, Record, Unjudged};
use crate::plan::Profile;
use crate::process::in_parallel;
use crate::suite::{Api, Case, HeaderCheck, Input, Manifest, Script};

pub struct Prepared {
    /// With the reference among its libraries, if that is linked.
    manifest: Manifest,
    linkage: Linkage,
    profile: Arc<Profile>,
    inspector: Inspector,
    builder: Arc<Builder>,
}

impl Prepared {
    pub(super) fn new(candidate: &Candidate, api: Arc<Api>, manifest: Manifest) -> Result<Prepared> {
        let session = candidate.session();
        session.platform().check_against(&api)?;
        let (builder, launcher) = (session.builder()?, session.launcher()?);
        let execute = |invocation: &Invocation| launcher.execute_patiently(invocation);
        let linkage = Linkage::new(&builder, &execute, session.suite(), &api, &manifest, session.setup().jobs())?;
        let inspector = Inspector::new(builder.clone(), api.clone(), manifest.clone())?;
        let absent = linkage.absent().map(str::to_owned).collect_vec();
        let profile = candidate.profile_with(&api, absent.clone(), Vec::new()).into();
        let unprobed = Prepared { manifest, linkage, profile, inspector, builder };
        let properties = probe_properties(session, &api, &candidate.declared_properties(&api)?, |_, probe| {
            match unprobed.invocation(&probe.fixture, &probe.params, probe.input.as_ref())? {
                Ok(invocation) => launcher.execute(&invocation).map(Ok),
                Err(why) => Ok(Err(why)),
            }
        })?;
        Ok(Prepared { profile: candidate.profile_with(&api, absent, properties).into(), ..unprobed })
    }

    pub fn api(&self) -> &Api {
        &self.profile.api
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn linkage(&self) -> &Linkage {
        &self.linkage
    }

    pub fn profile(&self) -> &Arc<Profile> {
        &self.profile
    }

    /// Builds the fixture, unless its cases will be skipped for the headers' sake.
    pub(super) fn build(&self, fixture: &str) -> Result<()> {
        self.invocation(fixture, &Record::new(), None).map(drop)
    }

    /// There is none if the implementation's own headers cannot compile the fixture.
    pub fn invocation(
        &self,
        fixture: &str,
        params: &Record,
        input: Option<&Input>,
    ) -> Result<Result<Invocation, Unjudged>> {
        if let Some(finding) = self.refused(fixture) {
            let reason = format!("with the implementation's headers, {}", finding.observed);
            return Ok(Err(Unjudged::gap(reason, "make the headers declare what the shipped ones do")));
        }
        let pairs = params.iter().map(|(name, value)| format!("{name}={}", value.to_argument()));
        let lacks = self.linkage.absent().map(|function| format!("lacks.{function}="));
        Ok(Ok(Invocation {
            program: self.linkage.program(&self.builder, fixture)?,
            params: pairs.chain(lacks).map(OsString::from).collect(),
            input: input.map(Input::bytes),
            env: self.manifest.env.clone().into_iter().collect(),
        }))
    }

    pub fn case_invocation(&self, script: &Script) -> Result<Result<Invocation, Unjudged>> {
        let mut invocation = self.invocation(&script.fixture, &self.profile.params(script), script.input.as_ref())?;
        invocation.iter_mut().for_each(|invocation| invocation.env.extend(script.env.clone()));
        Ok(invocation)
    }

    pub(super) fn inspect(&self, case: &Case, check: HeaderCheck, jobs: usize) -> Result<CaseResult> {
        self.inspector.judge(case, check, || {
            let fixtures = self.api().scripts().map(|script| &script.fixture).unique().collect_vec();
            let found = in_parallel(&fixtures, jobs, |fixture| Ok(self.refused(fixture)));
            found.into_iter().flatten().flatten().unique_by(|finding| finding.name.clone()).collect()
        })
    }

    /// A header that cannot compile a caller is a finding of one case, and not a set-up error.
    fn refused(&self, fixture: &str) -> Option<Finding> {
        let refusal = self.linkage.refusal(&self.builder, fixture)?;
        Some(Finding::refusal(&refusal.source, "it compiles, as it does with the shipped headers", &refusal.printed))
    }

    pub(super) fn report(&self) -> ApiReport {
        let functions = self.linkage.suppliers.iter().map(|(name, supplier)| FunctionReport {
            name: name.clone(),
            file: supplier.as_ref().map(|supplier| supplier.file.display().to_string()),
            from_dependency: supplier.as_ref().is_some_and(|supplier| supplier.is_dependency),
            stub: self.linkage.stubs.contains(name),
            hint: None,
        });
        self.profile.report(functions.collect(), !self.manifest.include.is_empty())
    }
}
