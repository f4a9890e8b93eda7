//! Every case as a test of its own, for `cargo test` and `cargo nextest run`.

mod cdylib;
mod trials;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use libtest_mimic::Arguments;

use crate::engine::{Candidate, Contract, Policy, Run, Session};
use crate::exit;
use crate::model::{CaseId, Conclusion, Event, Level, Selection, Setup, Status, Subject};
use crate::report::Progress;
use trials::{is_chosen, keep};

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
/// `TICKPROOF_TARGET` and `TICKPROOF_RUNNER` stand for the options of `tickproof run`, and override what is set here,
/// except that a library which is named here cannot be replaced.
/// `TICKPROOF_BLESS=1 cargo test` rewrites the baseline.
#[derive(Clone, Debug, Default)]
pub struct Conformance {
    /// The names of the libraries that Cargo builds with the test, each with its place among all the libraries.
    cdylibs: Vec<(usize, String)>,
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
        self.selection.apis.push(id.into().as_str().into());
        self
    }

    /// Adds a shared library or a static archive. The first definition wins.
    pub fn library(mut self, path: impl Into<PathBuf>) -> Conformance {
        self.subject.libraries.push(path.into());
        self
    }

    /// Adds the library of the crate under test, whose `crate-type` must be `["cdylib", "rlib"]`.
    pub fn cdylib(mut self, name: &str) -> Conformance {
        self.cdylibs.push((self.subject.libraries.len(), name.to_owned()));
        self.library(name)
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
        exit::finish(self.with_environment().and_then(Conformance::with_cdylibs).and_then(Conformance::run_tests))
    }

    fn with_cdylibs(mut self) -> Result<Conformance> {
        for (place, name) in &self.cdylibs {
            self.subject.libraries[*place] = cdylib::find(name)?;
        }
        Ok(self)
    }

    fn with_environment(mut self) -> Result<Conformance> {
        let text = |name: &str| env::var(format!("TICKPROOF_{name}")).ok().filter(|value| !value.is_empty());
        let paths = |name: &str| text(name).map(|list| env::split_paths(&list).collect::<Vec<_>>());
        let (subject, setup) = (&mut self.subject, &mut self.setup);
        for name in ["IMPL", "LIB"].into_iter().filter(|name| env::var_os(format!("TICKPROOF_{name}")).is_some()) {
            ensure!(
                subject.libraries.is_empty() && subject.implementation.is_none(),
                "TICKPROOF_{name} is set, but this test names a library of its own; unset the variable"
            );
            ensure!(text(name).is_some(), "TICKPROOF_{name} is set, but names nothing; unset it to test the reference");
        }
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
            self.selection.apis = apis.split(',').map(|id| id.trim().into()).collect();
        }
        Ok(self)
    }

    fn run_tests(mut self) -> Result<Status> {
        let (arguments, session) = (Arguments::from_args(), keep(Session::open(&self.setup)?));
        let candidate = Candidate::new(session, &self.subject)?;
        let candidate = keep(match self.cdylibs.is_empty() {
            true => candidate.rerun_with(self.subject.to_arguments()),
            // Only Cargo would build the library again after a fix.
            false => candidate.rerun_by("cargo test --".to_owned()),
        });
        if let Some(id) = arguments.filter.as_deref().filter(|_| arguments.exact).map(CaseId::from)
            && candidate.api_ids(&self.selection.apis)?.contains(&id.api())
            && session.suite().has_case(&id)?
        {
            (self.selection.filters, self.selection.exact) = (vec![id.to_string()], true);
        }
        let all = keep(candidate.runnable_plan(&self.selection, true)?);
        let (filters, skips) = (arguments.filter.iter().cloned().collect(), arguments.skip.clone());
        let chosen = all.only(|case| is_chosen(&arguments, &case.id), &Selection { filters, skips, ..self.selection });

        let bless = env::var_os("TICKPROOF_BLESS").is_some_and(|value| value == "1");
        let policy = Policy { baseline: candidate.baseline(bless)?, bless, ..Policy::default() };
        match (bless, arguments.list) {
            (false, false) => trials::run(candidate, all, keep(chosen), policy, &arguments),
            (false, true) => trials::list(candidate, all, &policy, &arguments),
            (true, true) => bail!("TICKPROOF_BLESS needs one process for all cases, so use `cargo test`"),
            (true, false) => {
                let progress = Progress::new(false);
                let observer = |event: Event| progress.show(event);
                let run = Run::start(candidate, &Contract, &chosen, policy, &observer)?;
                run.judge_all(self.setup.jobs())?;
                Conclusion::of(&run.finish()?).into_status()
            }
        }
    }
}
