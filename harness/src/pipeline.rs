//! Takes cases through the stages: build, run, judge.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use crate::compare::{compare_case, is_input_id};
use crate::judge;
use crate::plan::{Candidate, Plan, Step};
use crate::results::{self, CaseResult, Results, Toolchain, Verdict};
use crate::run::{Execution, in_parallel};
use crate::suite::{Baseline, Case, api_of};
use crate::text::shell_line;

/// A new failure is run this many times in all, to tell how often it happens.
const RUNS_OF_A_FAILURE: usize = 3;

pub struct Pipeline<'a> {
    pub candidate: &'a Candidate<'a>,
    pub baseline: Baseline,
    pub repeat: usize,
    /// Cases are compared with this implementation instead of being judged.
    pub against: Option<&'a Candidate<'a>>,
    pub fail_fast: bool,
}

impl<'a> Pipeline<'a> {
    /// With `may_create`, a baseline that does not exist yet counts as empty.
    pub fn new(candidate: &'a Candidate<'a>, may_create: bool) -> Result<Pipeline<'a>> {
        let path: Option<&Path> = candidate.manifest.baseline.as_deref().filter(|path| !may_create || path.exists());
        let baseline = path.map(Baseline::load).transpose()?.unwrap_or_default();
        Ok(Pipeline { candidate, baseline, repeat: 1, against: None, fail_fast: false })
    }

    /// Builds everything first, so that a set-up error comes before any verdict. The results have no cases yet.
    pub fn build(&self, plan: &Plan) -> Result<Results> {
        let candidate = self.candidate;
        let session = candidate.session;
        let jobs = session.setup.jobs();
        let prepared = in_parallel(&plan.api_ids().collect_vec(), jobs, |api| candidate.prepare(api))?;
        let with_fixtures = plan.cases().into_iter().filter(|case| case.header_check.is_none());
        let fixtures = with_fixtures.map(|case| (api_of(&case.id), &case.fixture)).unique().collect_vec();
        for side in [candidate].into_iter().chain(self.against) {
            in_parallel(&fixtures, jobs, |(api, fixture)| side.prepare(api)?.build(fixture))?;
        }
        let toolchain = &session.builder()?.toolchain;
        Ok(Results {
            toolchain: Toolchain {
                tickproof: env!("CARGO_PKG_VERSION").to_owned(),
                compiler: toolchain.command_line(),
                version: toolchain.version.clone(),
                runner: session.launcher.runner_line(),
            },
            apis: prepared.iter().map(|prepared| prepared.report()).collect(),
            baseline_errors: self.baseline_errors()?,
            ..self.blank_results()
        })
    }

    /// Says only what is under test, and where.
    pub fn blank_results(&self) -> Results {
        let (candidate, session) = (self.candidate, self.candidate.session);
        Results {
            format: results::FORMAT,
            implementation: candidate.manifest.name.clone(),
            platform: session.platform.name.clone(),
            target: session.target.clone(),
            simulated: candidate.simulated,
            level: candidate.level,
            against: self.against.map(|other| other.manifest.name.clone()),
            ..Results::default()
        }
    }

    /// Entries that name no case.
    pub fn baseline_errors(&self) -> Result<Vec<String>> {
        let mut errors = Vec::new();
        for (id, (_, origin)) in &self.baseline.entries {
            if !is_input_id(id) && !self.candidate.session.suite.has_case(id)? {
                errors.push(format!("{origin}: there is no case `{id}`; remove or correct the entry"));
            }
        }
        Ok(errors)
    }

    /// Runs long cases first and exclusive ones last. The results are in the order given, before the baseline.
    pub fn run_all(&self, cases: &[&Case], on_result: impl Fn(&CaseResult) + Sync) -> Result<Vec<CaseResult>> {
        // A run that stops at a finding gets there sooner through the short cases.
        let rank = |case: &Case| (case.exclusive, self.fail_fast.then_some(case.cost_ms), Reverse(case.cost_ms));
        let order = cases.iter().enumerate().sorted_by_key(|(_, case)| rank(case));
        let has_stopped = AtomicBool::new(false);
        let run = |(position, case): &(usize, &&Case)| {
            let result = match has_stopped.load(Ordering::Relaxed) {
                true => judge::unjudged(case, Verdict::Skipped, Some("--fail-fast stopped the run".to_owned())),
                false => self.run(case)?,
            };
            if self.fail_fast && self.with_baseline(result.clone()).verdict.fails_the_run() {
                has_stopped.store(true, Ordering::Relaxed);
            }
            on_result(&result);
            Ok((*position, result))
        };
        // A sleeping case leaves its processor free, so such cases get workers of their own.
        let jobs = self.candidate.session.setup.jobs();
        let (sleeping, working): (Vec<_>, Vec<_>) = order.partition(|(_, case)| case.sleeps && jobs > 1);
        let pools = in_parallel(&[working, sleeping], 2, |cases| in_parallel(cases, jobs, run))?;
        let mut results = pools.into_iter().flatten().collect_vec();
        results.sort_by_key(|(position, _)| *position);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// One case's result, before the baseline.
    pub fn run(&self, case: &Case) -> Result<CaseResult> {
        let started = Instant::now();
        let run = || match self.against {
            Some(other) => compare_case(self.candidate, other, case),
            None => run_once(self.candidate, case),
        };
        let mut runs: Vec<CaseResult> = (0..self.repeat).map(|_| run()).try_collect()?;
        let is_new_failure =
            |run: &CaseResult| matches!(self.with_baseline(run.clone()).verdict, Verdict::Fail | Verdict::Crash);
        // A comparison has already run both sides twice.
        let counts_failures = !self.fail_fast && self.against.is_none();
        if counts_failures && runs.iter().filter(|run| run.verdict.is_defect()).any(is_new_failure) {
            while runs.len() < RUNS_OF_A_FAILURE && started.elapsed() < self.candidate.session.launcher.timeout / 4 {
                runs.push(run()?);
            }
        }
        let rerun = format!("{} --exact {}", self.candidate.rerun, shell_line([&case.id]));
        Ok(CaseResult { rerun, ..judge::combine_runs(runs).unwrap_or_default() })
    }

    pub fn with_baseline(&self, result: CaseResult) -> CaseResult {
        let known = self.baseline.entry(&result.id);
        judge::apply_baseline(result, known)
    }
}

pub fn run_once(candidate: &Candidate, case: &Case) -> Result<CaseResult> {
    match candidate.prepare(api_of(&case.id))?.step(candidate, case)? {
        Step::Settled(result) => Ok(*result),
        Step::Run(expectation) => Ok(judge::judge(case, &expectation, &execute(candidate, case)?)),
    }
}

pub fn execute(candidate: &Candidate, case: &Case) -> Result<Execution> {
    let invocation = candidate.prepare(api_of(&case.id))?.case_invocation(case)?;
    let processors = &candidate.session.processors;
    let _alone = case.exclusive.then(|| processors.write().unwrap_or_else(PoisonError::into_inner));
    let _shared = (!case.exclusive).then(|| processors.read().unwrap_or_else(PoisonError::into_inner));
    candidate.session.launcher.execute(&invocation)
}
