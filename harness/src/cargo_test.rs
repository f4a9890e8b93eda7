//! Every case as a test of its own, for `cargo test` and `cargo nextest run`.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Failed, Trial};

use crate::options::{Selection, Setup, Subject};
use crate::pipeline::Pipeline;
use crate::plan::{Candidate, Plan, Session, Step};
use crate::report::failure;
use crate::results::Verdict;
use crate::suite::{Case, api_of};

/// The `main` of a test target that has `harness = false`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tickproof::Conformance::new().library("target/release/libacme.so").baseline("tests/baseline.toml").run()
/// }
/// ```
///
/// With no library it tests the reference. `TICKPROOF_IMPL`, `TICKPROOF_LIB` and `TICKPROOF_INCLUDE` (lists like `PATH`),
/// `TICKPROOF_API` (a list with commas), `TICKPROOF_BASELINE`, `TICKPROOF_SUITE`, `TICKPROOF_PLATFORM`,
/// `TICKPROOF_TARGET` and `TICKPROOF_RUNNER` stand for the options of `tickproof run`, and override what is set here.
#[derive(Clone, Debug, Default)]
pub struct Conformance {
    selection: Selection,
    subject: Subject,
    setup: Setup,
}

impl Conformance {
    pub fn new() -> Conformance {
        Conformance::default()
    }

    /// Adds an API to test. The default is those that the library has.
    pub fn api(mut self, id: impl Into<String>) -> Conformance {
        self.selection.apis.push(id.into());
        self
    }

    /// Adds a shared library or a static archive. The first definition wins.
    pub fn library(mut self, path: impl Into<PathBuf>) -> Conformance {
        self.subject.libraries.push(path.into());
        self
    }

    /// Adds a folder of the library's own headers.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Conformance {
        self.subject.include.push(folder.into());
        self
    }

    /// A shipped manifest's name, or the path of a manifest.
    pub fn implementation(mut self, name_or_path: impl Into<String>) -> Conformance {
        self.subject.implementation = Some(name_or_path.into());
        self
    }

    /// The file of known failures.
    pub fn baseline(mut self, path: impl Into<PathBuf>) -> Conformance {
        self.subject.baseline = Some(path.into());
        self
    }

    /// Declares a property.
    pub fn set(mut self, key: &str, value: impl ToString) -> Conformance {
        self.subject.settings.push(format!("{key}={}", value.to_string()));
        self
    }

    /// A folder to lay over the shipped suite.
    pub fn suite(mut self, folder: impl Into<PathBuf>) -> Conformance {
        self.setup.suite = Some(folder.into());
        self
    }

    /// Lists or runs the tests, as the process's arguments ask.
    pub fn run(self) -> ExitCode {
        crate::commands::finish(self.with_environment().run_tests(&Arguments::from_args()))
    }

    fn with_environment(mut self) -> Conformance {
        let text = |name: &str| env::var(format!("TICKPROOF_{name}")).ok().filter(|value| !value.is_empty());
        let paths = |name: &str| text(name).map(|list| env::split_paths(&list).collect::<Vec<_>>());
        let (subject, setup) = (&mut self.subject, &mut self.setup);
        // Another library has another baseline, other headers and other properties.
        if text("IMPL").is_some() || text("LIB").is_some() {
            *subject = Subject {
                implementation: text("IMPL"),
                libraries: paths("LIB").unwrap_or_default(),
                ..Subject::default()
            };
        }
        subject.include = paths("INCLUDE").unwrap_or_else(|| subject.include.clone());
        subject.baseline = text("BASELINE").map(PathBuf::from).or(subject.baseline.take());
        setup.suite = text("SUITE").map(PathBuf::from).or(setup.suite.take());
        (setup.platform, setup.target, setup.runner) = (text("PLATFORM"), text("TARGET"), text("RUNNER"));
        if let Some(apis) = text("API") {
            self.selection.apis = apis.split(',').map(|id| id.trim().to_owned()).collect();
        }
        self
    }

    fn run_tests(mut self, arguments: &Arguments) -> Result<ExitCode> {
        // Tests are 'static closures, and these live until the process ends in any case.
        let session: &Session = Box::leak(Session::open(&self.setup)?.into());
        let candidate: &Candidate = Box::leak(Candidate::new(session, &self.subject)?.into());
        let pipeline: &Pipeline = Box::leak(Pipeline::new(candidate, false)?.into());
        if let Some(id) = arguments.filter.as_ref().filter(|_| arguments.exact)
            && candidate.api_ids(&self.selection.apis)?.iter().any(|api| api == api_of(id))
            && session.suite.has_case(id)?
        {
            (self.selection.filters, self.selection.exact) = (vec![id.clone()], true);
        }
        let plan: &Plan = Box::leak(Plan::runnable(candidate, &self.selection)?.into());

        // nextest shows a skip at run time as a pass, so it must learn of skips from the list.
        let decides_early = arguments.list && env::var_os("NEXTEST").is_some();
        let mut trials = Vec::new();
        for case in plan.cases() {
            let mut trial = Trial::ignorable_test(&case.id, move || test(pipeline, case));
            if decides_early || !arguments.list && !arguments.is_filtered_out(&trial) {
                // An error here is the set-up's, and must not be blamed on a case.
                let step = candidate.prepare(api_of(&case.id))?.step(candidate, case)?;
                let is_skipped = matches!(step, Step::Settled(result) if result.verdict == Verdict::Skipped);
                trial = trial.with_ignored_flag(decides_early && is_skipped);
            }
            trials.push(trial);
        }
        if !pipeline.baseline.entries.is_empty() {
            trials.push(Trial::test("baseline::names_only_existing_cases", || match pipeline.baseline_errors()? {
                errors if errors.is_empty() => Ok(()),
                errors => Err(errors.join("\n").into()),
            }));
        }
        Ok(libtest_mimic::run(arguments, trials).exit_code())
    }
}

fn test(pipeline: &Pipeline, case: &Case) -> Result<Completion, Failed> {
    let result = pipeline.with_baseline(pipeline.run(case).map_err(|error| format!("set-up error: {error:#}"))?);
    match result.verdict {
        Verdict::Skipped | Verdict::Inconclusive => {
            Ok(Completion::ignored_with(crate::text::printable(&format!("{}: {}", result.verdict, result.headline()))))
        }
        verdict if verdict.fails_the_run() => {
            let api = pipeline.candidate.session.suite.api(api_of(&case.id))?;
            let context = failure::context(&pipeline.blank_results());
            Err(failure::describe(&result, &context, api.requirements.values()).into())
        }
        _ => Ok(Completion::Completed),
    }
}
