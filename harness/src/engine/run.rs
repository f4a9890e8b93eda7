//! One run, from its first case to its results.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::hangs::{self, Hangs};
use super::schedule;
use super::source::{Source, Standard};
use crate::disk::output_file;
use crate::judge;
use crate::model::{ApiId, CaseId, CaseResult, Conclusion, Event, Observer, Results, Unjudged, Verdict};
use crate::plan::Plan;
use crate::suite::{Baseline, Case, Manner};

/// A new failure is run this many times in all, to tell how often it happens and whether its values repeat.
const RUNS_OF_A_FAILURE: usize = 3;
/// How often a measurement that could not be set up is tried again, with the machine to itself.
const ATTEMPTS_ALONE: usize = 2;
/// Of the cases that a run gave up on. No baseline accepts such a gap.
pub const MEND_THE_FINDINGS: &str = "mend the findings above, or accept them with --bless";
/// Likewise, of the cases that a bundle brought no result for.
pub const RUN_THE_REST: &str = "run make to its end, and bring all of results/ back";

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub baseline: Option<PathBuf>,
    /// Rewrite the baseline to agree with the run.
    pub bless: bool,
    /// How often each case runs after its first time.
    pub repeats: usize,
    pub fail_fast: bool,
    /// Results that will be recorded besides those of the plan's cases, for each API.
    pub extra: Vec<(ApiId, usize)>,
}

pub struct Run<'a> {
    source: &'a dyn Source,
    standard: &'a dyn Standard,
    plan: &'a Plan,
    policy: Policy,
    observer: Observer<'a>,
    baseline: Baseline,
    /// What is under test. The cases join it at the end.
    results: Results,
    cases: Mutex<Vec<Arc<CaseResult>>>,
    hangs: Hangs,
    has_finding: AtomicBool,
    started: Instant,
}

impl<'a> Run<'a> {
    /// Does all the set-up, so that an error in it blames no case.
    pub fn start(
        source: &'a dyn Source,
        standard: &'a dyn Standard,
        plan: &'a Plan,
        policy: Policy,
        observer: Observer<'a>,
    ) -> Result<Run<'a>> {
        let started = Instant::now();
        if policy.bless {
            output_file::check_writable(
                policy.baseline.as_ref().context("--bless needs a file; name one with --baseline")?,
            )?;
        }
        let existing = policy.baseline.as_deref().filter(|path| !policy.bless || path.exists());
        let baseline = existing.map(Baseline::load).transpose()?.unwrap_or_default();

        let extra: usize = policy.extra.iter().map(|(_, number)| number).sum();
        observer(Event::Planned { cases: plan.cases().len() + extra });
        let apis = plan.api_ids().chain(policy.extra.iter().map(|(api, _)| api)).unique().cloned().collect_vec();
        let mut results = source.prepare(plan, &apis)?;
        results.against = standard.other();
        results.selection.extend(plan.selection().to_arguments());
        if let Some(shard) = plan.selection().shard {
            (results.shard, results.dealt_from) = (Some(shard.to_string()), plan.selection().apis.clone());
        }
        for api in plan.api_ids() {
            results.errors.extend(source.profile(api)?.fatal_errors(&plan.cases_of(api)));
        }
        results.baseline_errors = baseline_errors(source, &baseline, &results)?;
        observer(Event::Prepared(&results));
        let (cases, hangs, has_finding) = Default::default();
        Ok(Run { source, standard, plan, policy, observer, baseline, results, cases, hangs, has_finding, started })
    }

    /// What is under test, with no cases.
    pub fn subject(&self) -> &Results {
        &self.results
    }

    pub fn has_baseline(&self) -> bool {
        !self.baseline.is_empty()
    }

    pub fn judge_all(&self, jobs: usize) -> Result<()> {
        schedule::each_case(&self.plan.cases(), jobs, self.policy.fail_fast, |case| self.judge(case).map(drop))
    }

    pub fn judge(&self, case: &Case) -> Result<Arc<CaseResult>> {
        let result = match self.reason_to_stop(case) {
            Some(reason) => case.unjudged(Unjudged::gap(reason, MEND_THE_FINDINGS)),
            None => self.attempts(case)?,
        };
        Ok(self.record(CaseResult { rerun: self.source.rerun(case), ..result }))
    }

    /// Takes a result in. This is where the baseline is applied.
    pub fn record(&self, result: CaseResult) -> Arc<CaseResult> {
        let result = self.results.naming_its_stub(result);
        let result = Arc::new(judge::apply_baseline(result, &self.baseline, &self.results.target));
        self.hangs.count(&result);
        self.has_finding.fetch_or(result.verdict.fails_the_run(), Ordering::Relaxed);
        (self.observer)(Event::Judged { run: &self.results, case: &result });
        self.cases.lock().unwrap_or_else(PoisonError::into_inner).push(result.clone());
        result
    }

    /// The results of what has been judged, in the plan's order.
    pub fn finish(&self) -> Result<Results> {
        let positions: HashMap<&CaseId, usize> = self.plan.cases().into_iter().map(|case| &case.id).zip(0..).collect();
        let mut cases = std::mem::take(&mut *self.cases.lock().unwrap_or_else(PoisonError::into_inner));
        cases.sort_by_cached_key(|case| positions.get(&case.id).copied().unwrap_or(usize::MAX));
        let mut results =
            Results { cases: cases.into_iter().map(Arc::unwrap_or_clone).collect(), ..self.results.clone() };
        results.seconds = match self.source.patience() {
            Some(_) => self.started.elapsed().as_secs_f64(),
            None => results.cases.iter().map(|case| case.seconds).sum(),
        };
        if self.policy.bless {
            results = self.bless(results)?;
        }
        (self.observer)(Event::Finished(&results));
        Ok(results)
    }

    fn reason_to_stop(&self, case: &Case) -> Option<&'static str> {
        if self.policy.fail_fast && self.has_finding.load(Ordering::Relaxed) {
            return Some("--fail-fast stopped the run");
        }
        let would_wait = self.source.patience().is_some() && case.script().is_some();
        (would_wait && self.hangs.are_the_rule(&case.id.api())).then_some(hangs::REASON)
    }

    fn attempts(&self, case: &Case) -> Result<CaseResult> {
        let Some(patience) = self.source.patience() else { return self.standard.judge(self.source, case) };
        let started = Instant::now();
        let runs = (0..=self.policy.repeats).map(|_| self.attempt(case));
        let is_quick = |run: &Result<CaseResult>| run.as_ref().is_ok_and(|run| run.verdict != Verdict::Timeout);
        let mut runs: Vec<CaseResult> = runs.take_while_inclusive(is_quick).try_collect()?;
        let is_new =
            |run: &CaseResult| self.policy.bless || !judge::is_known(run, &self.baseline, &self.results.target);
        let is_worth_repeating =
            |run: &CaseResult| matches!(run.verdict, Verdict::Fail | Verdict::Crash) && is_new(run);
        // A comparison has already run both sides twice.
        if self.policy.fail_fast || self.results.against.is_some() || !runs.iter().any(is_worth_repeating) {
            return judge::combine_runs(runs).context("a case runs at least once");
        }
        while runs.len() < RUNS_OF_A_FAILURE && started.elapsed() < patience {
            runs.push(self.attempt(case)?);
        }
        let circumstance = case.circumstance.as_ref().map(|circumstance| {
            let (name, plain) = (&circumstance.name, self.attempt(&circumstance.plain)?);
            anyhow::Ok(match plain.verdict {
                Verdict::Pass | Verdict::Unsupported => format!("{name}; without it, {} passes", plain.id),
                verdict => format!("{name}; without it, {} gives `{verdict}`", plain.id),
            })
        });
        let combined = judge::combine_runs(runs).context("a case runs at least once")?;
        Ok(CaseResult { circumstance: circumstance.transpose()?, ..combined })
    }

    /// Only a case that measured nothing is tried again, so no failure is ever retried away.
    fn attempt(&self, case: &Case) -> Result<CaseResult> {
        let mut result = self.standard.judge(self.source, case)?;
        for _ in 0..ATTEMPTS_ALONE {
            if result.verdict == Verdict::Inconclusive {
                let alone = Case { manner: Manner { exclusive: true, ..case.manner }, ..case.clone() };
                result = self.standard.judge(self.source, &alone)?;
            }
        }
        Ok(result)
    }

    /// A run that is an error blesses nothing.
    fn bless(&self, mut results: Results) -> Result<Results> {
        let file = self.policy.baseline.as_deref().filter(|_| !Conclusion::of(&results).is_error());
        let Some(file) = file else { return Ok(results) };
        results.cases = results.cases.into_iter().map(judge::without_baseline).collect();
        let baseline = Baseline::bless(
            file,
            &judge::blessing(&results, |gap| !matches!(gap.remedy.as_deref(), Some(MEND_THE_FINDINGS | RUN_THE_REST))),
        )?;
        (self.observer)(Event::Blessed { file, failures: baseline.failure_count(), gaps: baseline.gap_count() });
        results.baseline_errors = baseline_errors(self.source, &baseline, &results)?;
        let cases = std::mem::take(&mut results.cases).into_iter();
        results.cases = cases.map(|case| judge::apply_baseline(case, &baseline, &results.target)).collect();
        Ok(results)
    }
}

/// What the baseline says that is no longer true, apart from verdicts.
fn baseline_errors(source: &dyn Source, baseline: &Baseline, results: &Results) -> Result<Vec<String>> {
    let mut errors = judge::changed_features(baseline, results);
    for (id, origin) in baseline.listed_cases() {
        if !id.is_input() && !source.suite().has_case(id)? {
            errors.push(format!("{origin}: there is no case `{id}`; remove or correct the entry"));
        }
    }
    Ok(errors)
}
