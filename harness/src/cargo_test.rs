//! Every case as a test of its own, for `cargo test` and `cargo nextest run`.

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use libtest_mimic::{Arguments, Completion, Failed, Trial};

use crate::commands;
use crate::options::{Selection, Setup, Subject};
use crate::pipeline::Pipeline;
use crate::plan::{Candidate, Plan, Session, Step};
use crate::report::failure;
use crate::results::Verdict;
use crate::suite::{Case, Level, api_of};
use crate::text::printable;

static HAS_JUDGED: AtomicBool = AtomicBool::new(false);

/// The `main` of a test target that has `harness = false`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tickproof::Conformance::new().cdylib("acme").baseline("tests/baseline.toml").run()
/// }
/// ```
///
/// With no library it tests the reference. `TICKPROOF_IMPL`, `TICKPROOF_LIB` and `TICKPROOF_INCLUDE` (lists like `PATH`),
/// `TICKPROOF_API` (a list with commas), `TICKPROOF_BASELINE`, `TICKPROOF_SUITE`, `TICKPROOF_PLATFORM`,
/// `TICKPROOF_TARGET` and `TICKPROOF_RUNNER` stand for the options of `tickproof run`, and override what is set here.
/// `TICKPROOF_BLESS=1 cargo test` rewrites the baseline.
#[derive(Clone, Debug, Default)]
pub struct Conformance {
    /// The library is one that Cargo builds with the test.
    is_built_by_cargo: bool,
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

    /// Adds the library of the crate under test, whose `crate-type` must be `["cdylib", "rlib"]`.
    pub fn cdylib(mut self, name: &str) -> Conformance {
        self.is_built_by_cargo = true;
        // Cargo leaves it beside the test's executable.
        let file = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
        self.library(env::current_exe().unwrap_or_default().with_file_name(file))
    }

    /// Records a breach of a `should` requirement without failing the test, as `--level must` does.
    pub fn must_only(mut self) -> Conformance {
        self.subject.level = Some(Level::Must);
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
        let (conformance, arguments) = (self.with_environment(), Arguments::from_args());
        let outcome = conformance.check_library_was_built().and_then(|()| match env::var_os("TICKPROOF_BLESS") {
            Some(value) if value == "1" => conformance.bless(&arguments),
            _ => conformance.run_tests(&arguments),
        });
        commands::finish(outcome)
    }

    fn check_library_was_built(&self) -> Result<()> {
        let beside_test = |path: &&PathBuf| env::current_exe().is_ok_and(|test| test.parent() == path.parent());
        match self.subject.libraries.iter().filter(beside_test).find(|path| !path.exists()) {
            Some(path) => bail!(
                "Cargo did not build {}; check the name, and set `crate-type = [\"cdylib\", \"rlib\"]` under [lib]",
                path.display()
            ),
            None => Ok(()),
        }
    }

    fn bless(self, arguments: &Arguments) -> Result<ExitCode> {
        ensure!(!arguments.list, "TICKPROOF_BLESS needs one process for all cases, so use `cargo test`");
        let Conformance { selection, mut subject, setup, .. } = self;
        let mut words = vec!["tickproof".to_owned(), "run".to_owned(), "--bless".to_owned()];
        words.extend(subject.baseline.take().map(|path| format!("--baseline={}", path.display())));
        words.extend(selection.apis.iter().map(|id| format!("--api={id}")));
        words.extend([subject.to_arguments(), setup.to_arguments()].concat());
        words.extend(arguments.exact.then(|| "--exact".to_owned()).into_iter().chain(arguments.filter.clone()));
        commands::execute(words)
    }

    fn with_environment(mut self) -> Conformance {
        let text = |name: &str| env::var(format!("TICKPROOF_{name}")).ok().filter(|value| !value.is_empty());
        let paths = |name: &str| text(name).map(|list| env::split_paths(&list).collect::<Vec<_>>());
        let (subject, setup) = (&mut self.subject, &mut self.setup);
        // Another library has another baseline, other headers and other properties.
        if text("IMPL").is_some() || text("LIB").is_some() {
            self.is_built_by_cargo = false;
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
        let candidate: &mut Candidate = Box::leak(Candidate::new(session, &self.subject)?.into());
        if self.is_built_by_cargo {
            // Only Cargo would build the library again after a fix.
            candidate.rerun = "cargo test --".to_owned();
        }
        let candidate = &*candidate;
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
        let conclusion = libtest_mimic::run(arguments, trials);
        let ran_all =
            !arguments.list && conclusion.num_filtered_out == 0 && arguments.filter.is_none() && !arguments.bench;
        ensure!(
            !ran_all || conclusion.has_failed() || HAS_JUDGED.load(Ordering::Relaxed),
            "nothing was judged: every case is info, skipped or inconclusive"
        );
        Ok(conclusion.exit_code())
    }
}

fn test(pipeline: &Pipeline, case: &Case) -> Result<Completion, Failed> {
    let result = pipeline.with_baseline(pipeline.run(case).map_err(|error| format!("set-up error: {error:#}"))?);
    HAS_JUDGED.fetch_or(result.verdict.is_judged(), Ordering::Relaxed);
    let ignored = |reason: String| Ok(Completion::ignored_with(printable(&format!("{}: {reason}", result.verdict))));
    match result.verdict {
        Verdict::Skipped | Verdict::Inconclusive => ignored(result.headline()),
        Verdict::KnownFailure => ignored(result.baseline.clone().unwrap_or_default()),
        verdict if verdict.fails_the_run() => {
            let api = pipeline.candidate.session.suite.api(api_of(&case.id))?;
            let context = failure::context(&pipeline.blank_results());
            Err(failure::describe(&result, &context, api.requirements.values()).into())
        }
        _ => Ok(Completion::Completed),
    }
}
