//! `tickproof repro`

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::one_case::OneCase;
use crate::compare::Inputs;
use crate::engine::{Candidate, Session};
use crate::model::text::{printable, shell_line};
use crate::model::{Selection, Setup, Status, Subject};
use crate::report::{self, failure};
use crate::repro::{self, Libraries, Problem, Reproducer};

/// It is held in memory while it is cut down.
const MOST_INPUT_MIB: u64 = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    case: OneCase,
    /// Gets repro.c, build.sh and issue.md
    #[arg(value_name = "DIR", required_unless_present = "lengths")]
    folder: Option<PathBuf>,
    /// Write nothing, and print the length of the short program of every case that the filter matches
    #[arg(long, conflicts_with_all = ["folder", "whole", "check", "inputs"])]
    lengths: bool,
    /// Show this failed check, or the difference in this field of an input [default: the first]
    #[arg(long, value_name = "NAME")]
    check: Option<String>,
    /// Copy the whole fixture into the program, even where a short one would do
    #[arg(long)]
    whole: bool,
    /// Your own file or folder, as for `run`. The filter `input::` then chooses it
    #[arg(long = "input", value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The library that is taken to be correct [default: the reference]
    #[arg(long, value_name = "NAME|FILE")]
    against: Option<String>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let session = Session::open(&arguments.setup)?;
    let tested = Candidate::new(&session, &arguments.subject)?;
    let Some(folder) = &arguments.folder else { return print_lengths(arguments, &tested) };
    let control = match &arguments.against {
        Some(path) if crate::build::is_library(path.as_ref()) => {
            Some(Candidate::new(&session, &Subject { libraries: vec![path.into()], ..Subject::default() })?)
        }
        Some(choice) => {
            Some(Candidate::new(&session, &Subject { implementation: Some(choice.clone()), ..Subject::default() })?)
        }
        // It cannot stand for every platform.
        None => Candidate::new(&session, &Subject::default()).ok(),
    };
    let mut libraries = Libraries { tested: &tested, control: control.as_ref() };
    let check = arguments.check.as_deref();
    let selection = Selection { apis: arguments.case.named_apis(&tested), ..Selection::default() };
    let inputs = Inputs::gather(&tested, &arguments.inputs, &selection)?.files;
    let inputs = inputs.iter().filter(|file| file.id.contains(&arguments.case.filter)).collect_vec();
    let problem = match inputs.is_empty() {
        false => {
            let file = inputs[arguments.case.choose(&inputs.iter().map(|file| &*file.id).collect_vec())?];
            repro::of_input(libraries, file.id.clone(), &file.path, &file.bytes(MOST_INPUT_MIB)?, check)?
        }
        true => {
            let case = arguments.case.find(&tested)?;
            if let (Some(_), Some(control)) = (&arguments.against, &control) {
                control.prepared(&case.id.api())?;
            } else if tested.links_reference() || session.suite().outline(&case.id.api())?.is_system() {
                libraries.control = None;
            }
            Problem::of_case(libraries, &case, check, arguments.subject.strict)?
        }
    };
    let reproducer = repro::search(libraries, &problem, arguments.whole)?;
    let mut results = tested.blank_results();
    if tested.links_reference() && session.suite().outline(&problem.id.api())?.is_system() {
        results.implementation = "the system".to_owned();
    }
    repro::write(folder, &problem, &reproducer, &failure::context(&results))?;
    report::print(&account(folder, &problem, &reproducer, &results.implementation));
    Ok(Status::Conforms)
}

fn print_lengths(arguments: &Arguments, tested: &Candidate) -> Result<Status> {
    let (filters, apis) = (vec![arguments.case.filter.clone()], arguments.case.named_apis(tested));
    let libraries = Libraries { tested, control: None };
    for case in tested.plan(&Selection { filters, apis, ..Selection::default() })?.cases() {
        let answer = match Problem::of_case(libraries, case, None, arguments.subject.strict) {
            Ok(problem) => repro::short_length(libraries, &problem)
                .map_or_else(|why| format!("whole: {why:#}"), |lines| lines.to_string()),
            Err(why) => format!("refused: {why:#}"),
        };
        report::print(&(printable(&format!("{} {answer}", case.id)) + "\n"));
    }
    Ok(Status::Conforms)
}

fn account(folder: &Path, problem: &Problem, reproducer: &Reproducer, tested: &str) -> String {
    let path = |name: &str| shell_line([folder.join(name).to_string_lossy()]);
    let control = match &reproducer.control {
        Some(control) => format!(", and with 0 with {control}"),
        None if problem.is_failure() => "; there is no correct library of its kind to try it with".to_owned(),
        None => String::new(),
    };
    let lines = [
        Some(format!("wrote {} ({} lines) for {}", path("repro.c"), reproducer.lines(), problem.id)),
        reproducer.warning().map(|why| format!("  it is {why}")),
        reproducer
            .why_whole
            .as_ref()
            .map(|why| format!("  it holds the whole fixture, since a short program would not do: {why}")),
        Some(format!("  it exits with {} with {tested}{control}", u8::from(problem.is_failure()))),
        Some(format!("  run it   sh {}", path("build.sh"))),
        Some(format!("  report   {}", path("issue.md"))),
    ];
    lines.into_iter().flatten().map(|line| printable(&line) + "\n").collect()
}
