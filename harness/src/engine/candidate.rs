//! An implementation under test on this machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::prepared::Prepared;
use super::resolve::resolve;
use super::session::Session;
use super::source::Source;
use crate::abi::Inspector;
use crate::build::{LibraryKind, flag_assignments, infer_apis};
use crate::memo::Memo;
use crate::model::text::{shell_line, unknown};
use crate::model::{
    ApiId, CaseResult, Execution, FORMAT, Level, PropertyReport, Record, Results, SIMULATE_VARIABLE, Selection,
    Subject, Toolchain, Unjudged,
};
use crate::plan::{HeaderCases, Plan, Profile};
use crate::process::in_parallel;
use crate::suite::{Api, Case, HeaderCheck, Manifest, Platform, Reference, Script, Suite};

pub struct Candidate<'s> {
    session: &'s Session,
    manifest: Manifest,
    /// The reference's library for each API comes after the manifest's own files.
    links_reference: bool,
    simulated: bool,
    subject: Subject,
    /// A command that runs one case again, less the case.
    rerun: String,
    prepared: Memo<ApiId, Arc<Prepared>>,
}

impl<'s> Candidate<'s> {
    pub fn new(session: &'s Session, subject: &Subject) -> Result<Candidate<'s>> {
        let mut candidate = Candidate::unsimulated(session, subject)?;
        if candidate.links_reference {
            candidate.simulate_platform()?;
        }
        Ok(candidate)
    }

    /// For a run that will take place on the platform itself.
    pub fn unsimulated(session: &'s Session, subject: &Subject) -> Result<Candidate<'s>> {
        let (manifest, links_reference) = resolve(session, subject)?;
        let subject =
            Subject { strict: subject.strict || links_reference && subject.include.is_empty(), ..subject.clone() };
        Ok(Candidate { subject, ..Candidate::from_manifest(session, manifest, links_reference) })
    }

    pub fn from_manifest(session: &'s Session, manifest: Manifest, links_reference: bool) -> Candidate<'s> {
        let (subject, rerun, prepared) = Default::default();
        Candidate { session, manifest, links_reference, simulated: false, subject, rerun, prepared }
    }

    /// `options` are those of `tickproof run`, apart from the set-up and the choice of cases.
    pub fn rerun_with(self, options: Vec<String>) -> Candidate<'s> {
        let words = ["tickproof", "run"].map(String::from).into_iter().chain(options);
        let command = shell_line(words.chain(self.session.setup().to_arguments()));
        let command = flag_assignments(self.session.target()) + &command;
        self.rerun_by(command)
    }

    pub fn rerun_by(self, rerun: String) -> Candidate<'s> {
        Candidate { rerun, ..self }
    }

    fn simulate_platform(&mut self) -> Result<()> {
        let (session, platform) = (self.session, self.session.platform());
        if session.is_on_its_platform()? {
            return Ok(());
        }
        let native = Platform::for_target(&session.suite().files, session.target())?.name;
        match &platform.simulated_as {
            Some(table) if *table == native => {}
            Some(table) if native == "linux" => {
                self.manifest.env.insert(SIMULATE_VARIABLE.to_owned(), table.clone());
                self.simulated = true;
            }
            _ => bail!("the reference cannot simulate `{}` on {native}; use --target for a real run", platform.name),
        }
        Ok(())
    }

    pub fn session(&self) -> &'s Session {
        self.session
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn links_reference(&self) -> bool {
        self.links_reference
    }

    pub fn level(&self) -> Level {
        self.subject.level.unwrap_or_default()
    }

    /// What `--exact` and a case's id follow in a command that runs the case again.
    pub fn rerun_command(&self) -> &str {
        &self.rerun
    }

    /// The file of known failures. To be blessed, it must be the user's own.
    pub fn baseline(&self, is_to_be_blessed: bool) -> Result<Option<PathBuf>> {
        let Manifest { is_shipped, name, baseline, .. } = &self.manifest;
        ensure!(
            !(is_to_be_blessed && *is_shipped),
            "the baseline of {name} is built in; name a file to bless with --baseline"
        );
        Ok(baseline.clone())
    }

    /// Every file of the user's that is known to go into a run.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let (manifest, session) = (&self.manifest, self.session);
        let chosen = self.subject.implementation.iter().chain(&session.setup().platform).map(Path::new);
        let named =
            manifest.libraries.iter().chain(&manifest.sources).chain(&manifest.baseline).chain(&self.subject.baseline);
        let headers = manifest.include.iter().flat_map(WalkDir::new).flatten().map(DirEntry::into_path);
        let headers = headers.filter(|path| path.extension().is_some_and(|suffix| suffix == "h"));
        let named = named.map(PathBuf::as_path).chain(chosen).chain(session.suite().files.own_paths());
        named.map(Path::to_owned).chain(headers).collect()
    }

    /// The APIs to run: those asked for, or else those that the implementation has.
    pub fn api_ids(&self, requested: &[ApiId]) -> Result<Vec<ApiId>> {
        let (session, suite) = (self.session, self.session.suite());
        let Manifest { apis: declared, name, .. } = &self.manifest;
        requested.iter().chain(declared).try_for_each(|id| suite.check_api_id(id))?;
        if let Some(id) = requested.iter().find(|id| !declared.is_empty() && !declared.contains(id)) {
            bail!("{name} implements {}, not `{id}`", declared.iter().format(", "));
        }
        if !requested.is_empty() || !declared.is_empty() {
            return Ok(if requested.is_empty() { declared } else { requested }.iter().unique().cloned().collect());
        }
        let mut unnamed = Vec::new();
        for id in suite.api_ids() {
            let outline = suite.outline(&id)?;
            unnamed.extend((!outline.is_system() && outline.is_for(session.target())).then_some(id));
        }
        if self.links_reference {
            return Ok(unnamed);
        }
        ensure!(self.manifest.sources.is_empty(), "{name} has `sources`, so it must name its `apis`");
        let launcher = session.launcher()?;
        let execute = |invocation: &_| launcher.execute_patiently(invocation);
        infer_apis(&*session.builder()?, &execute, suite, &unnamed, &self.manifest, session.setup().jobs())
    }

    /// The chosen cases, whether or not there is anything to run them on.
    pub fn plan(&self, selection: &Selection) -> Result<Plan> {
        self.plan_of(&self.api_ids(&selection.apis)?, selection, true)
    }

    /// For a run: an API that has neither a library nor a reference is left out, with a note.
    pub fn runnable_plan(&self, selection: &Selection, with_header_cases: bool) -> Result<Plan> {
        let plan = self.plan_of(&self.api_ids(&selection.apis)?, selection, with_header_cases)?;
        let lacks_code =
            |id: &&ApiId| self.links_reference && self.suite().api(id).is_ok_and(|api| api.reference.is_none());
        let unrunnable = plan.api_ids().filter(lacks_code).collect_vec();
        if !selection.apis.is_empty() || unrunnable.is_empty() || unrunnable.len() == plan.api_ids().count() {
            return Ok(plan);
        }
        for id in &unrunnable {
            eprintln!("note: `{id}` has no reference, so it runs only with --lib or --impl");
        }
        Ok(plan.only(|case| !unrunnable.contains(&&case.id.api()), plan.selection()))
    }

    fn plan_of(&self, ids: &[ApiId], selection: &Selection, with_header_cases: bool) -> Result<Plan> {
        self.check_declarations(ids)?;
        in_parallel(ids, self.session.setup().jobs(), |id| self.suite().api(id))?;
        let headers = match self.manifest.include.is_empty() {
            _ if !with_header_cases => HeaderCases::None,
            true => HeaderCases::OfShippedHeaders,
            false => HeaderCases::OfOwnHeaders,
        };
        Plan::new(self.suite(), ids, selection, headers)
    }

    /// Refuses a declaration that means nothing to any of these APIs, since it is a typing mistake.
    pub fn check_declarations(&self, ids: &[ApiId]) -> Result<()> {
        let Manifest { properties, supports, rename, .. } = &self.manifest;
        if properties.is_empty() && supports.is_empty() && rename.is_empty() {
            return Ok(());
        }
        let apis: Vec<Arc<Api>> = ids.iter().chain(&self.manifest.apis).map(|id| self.suite().api(id)).try_collect()?;
        let known = apis.iter().flat_map(|api| api.properties.keys()).collect_vec();
        if let Some(name) = properties.keys().find(|name| !known.contains(name)) {
            return Err(unknown("property", name, known));
        }
        let known = apis.iter().flat_map(|api| api.functions.keys()).collect_vec();
        match supports.iter().chain(rename.keys()).find(|name| !known.contains(name)) {
            Some(name) => Err(unknown("function", name, known)),
            None => Ok(()),
        }
    }

    /// The manifest's properties, and those that its own headers settle.
    pub fn declared_properties(&self, api: &Arc<Api>) -> Result<Record> {
        let mut declared = Record::new();
        if !api.extensible.is_empty()
            && !self.manifest.include.is_empty()
            && let Ok(builder) = self.session.builder()
        {
            declared = Inspector::new(builder, api.clone(), self.manifest.clone())?.declared_counters();
        }
        declared.extend(self.manifest.properties.clone());
        Ok(declared)
    }

    pub fn profile_with(&self, api: &Arc<Api>, absent: Vec<String>, properties: Vec<PropertyReport>) -> Profile {
        let (api, platform, supports) = (api.clone(), self.session.platform().clone(), self.manifest.supports.clone());
        Profile { api, platform, absent, supports, properties, level: self.level(), strict: self.subject.strict }
    }

    /// Links the implementation, and probes its properties.
    pub fn prepared(&self, id: &ApiId) -> Result<Arc<Prepared>> {
        self.prepared.get(id.clone(), || {
            let (session, api) = (self.session, self.suite().api(id)?);
            ensure!(
                self.suite().outline(id)?.is_for(session.target()),
                "`{id}` is not for {}; see --target",
                session.target()
            );
            session.launcher_for(self.links_reference && matches!(api.reference, Some(Reference::Crate(_))))?;
            let mut manifest = self.manifest.clone();
            if self.links_reference {
                manifest.libraries.extend(session.reference_file(id, LibraryKind::Shared)?);
            }
            Prepared::new(self, api, manifest).map(Arc::new)
        })
    }

    /// Says only what is under test, and where.
    pub fn blank_results(&self) -> Results {
        Results {
            format: FORMAT,
            implementation: self.manifest.name.clone(),
            platform: self.session.platform().name.clone(),
            target: self.session.target().to_owned(),
            simulated: self.simulated,
            level: self.level(),
            no_baseline: self.subject.no_baseline,
            ..Results::default()
        }
    }
}

impl Source for Candidate<'_> {
    fn suite(&self) -> &Suite {
        self.session.suite()
    }

    fn prepare(&self, plan: &Plan, apis: &[ApiId]) -> Result<Results> {
        let jobs = self.session.setup().jobs();
        let prepared = in_parallel(apis, jobs, |api| self.prepared(api))?;
        let cases = plan.cases();
        let fixtures =
            cases.iter().filter_map(|case| Some((case.id.api(), &case.script()?.fixture))).unique().collect_vec();
        in_parallel(&fixtures, jobs, |(api, fixture)| self.prepared(api)?.build(fixture))?;
        let toolchain = &self.session.builder()?.toolchain;
        let mut results = Results {
            toolchain: Toolchain {
                tickproof: env!("CARGO_PKG_VERSION").to_owned(),
                compiler: toolchain.command_line(),
                version: toolchain.version.clone(),
                runner: self.session.launcher()?.runner_line(),
            },
            apis: prepared.iter().map(|prepared| prepared.report()).collect(),
            ..self.blank_results()
        };
        let is_system = |prepared: &Arc<Prepared>| matches!(prepared.api().reference, Some(Reference::System(_)));
        if results.implementation == Results::REFERENCE && !prepared.is_empty() && prepared.iter().all(is_system) {
            results.implementation = "the system".to_owned();
        }
        Ok(results)
    }

    fn profile(&self, api: &ApiId) -> Result<Arc<Profile>> {
        Ok(self.prepared(api)?.profile().clone())
    }

    fn inspect(&self, case: &Case, check: HeaderCheck) -> Result<CaseResult> {
        self.prepared(&case.id.api())?.inspect(case, check, self.session.setup().jobs())
    }

    fn execute(&self, case: &Case, script: &Script) -> Result<Result<Execution, Unjudged>> {
        match self.prepared(&case.id.api())?.case_invocation(script)? {
            Ok(invocation) => self.session.execute(&invocation, case.manner.exclusive).map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }

    fn patience(&self) -> Option<Duration> {
        Some(self.session.setup().timeout() / 4)
    }

    fn rerun(&self, case: &Case) -> String {
        format!("{} --exact {}", self.rerun, shell_line([&case.id]))
    }
}
