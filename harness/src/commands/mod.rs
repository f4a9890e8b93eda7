//! The command line: a module for each command.

mod bundle;
mod cache;
mod checklist;
mod completions;
mod diff;
mod export;
mod faults;
mod init;
mod judge;
mod list;
mod one_case;
mod outputs;
mod probe;
mod report;
mod repro;
mod requirements;
mod run;
mod schema;
mod show;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::exit;

/// Checks whether a library keeps the contract of a profiling or timing C API.
#[derive(Parser)]
#[command(
    name = "tickproof",
    version,
    after_help = "Exit status: 0 conforms, 1 findings, 2 usage or set-up error, 3 incomplete."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run cases against a library
    Run(run::Arguments),
    /// Print case ids, one a line
    List(list::Arguments),
    /// Print one case as it is expanded, with where each part was written
    Show(show::Arguments),
    /// Write the headers and the reference libraries to a folder
    Export(export::Arguments),
    /// Show that the suite catches the shipped faulty libraries and passes the conforming variants
    Faults(faults::Arguments),
    /// Merge shards, platforms and implementations into one report, or one exit status
    Report(report::Arguments),
    /// List what changed between two runs, or only what got worse
    Diff(diff::Arguments),
    /// Write a stand-alone C reproducer of one case, for a bug report
    Repro(repro::Arguments),
    /// Write the fixtures with a Makefile, for a machine that has only make, sh and a C compiler
    Bundle(bundle::Arguments),
    /// Judge the results that a bundle brought back
    Judge(judge::Arguments),
    /// Measure the target's CPU clocks, and write a platform file
    Probe(probe::Arguments),
    /// Write a C skeleton of an API, or a small suite for an API of your own
    Init(init::Arguments),
    /// Print a platform's porting checklist as Markdown, ticked by results
    Checklist(checklist::Arguments),
    /// Print every requirement with its source and its cases, as Markdown
    Requirements(requirements::Arguments),
    /// Print where the build cache is and how large it is, or prune it
    Cache(cache::Arguments),
    /// Print the JSON Schema of what --json writes
    Schema(schema::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

/// The `tickproof` program.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            outputs::Outputs::named_in(std::env::args_os().collect()).withdraw(&error.kind().to_string());
        }
        error.exit()
    });
    exit::finish(match cli.command {
        Command::Run(arguments) => run::execute(&arguments),
        Command::List(arguments) => list::execute(&arguments),
        Command::Show(arguments) => show::execute(&arguments),
        Command::Export(arguments) => export::execute(&arguments),
        Command::Faults(arguments) => faults::execute(&arguments),
        Command::Report(arguments) => report::execute(&arguments),
        Command::Diff(arguments) => diff::execute(&arguments),
        Command::Repro(arguments) => repro::execute(&arguments),
        Command::Bundle(arguments) => bundle::execute(&arguments),
        Command::Judge(arguments) => judge::execute(&arguments),
        Command::Probe(arguments) => probe::execute(&arguments),
        Command::Init(arguments) => init::execute(&arguments),
        Command::Checklist(arguments) => checklist::execute(&arguments),
        Command::Requirements(arguments) => requirements::execute(&arguments),
        Command::Cache(arguments) => cache::execute(&arguments),
        Command::Schema(arguments) => schema::execute(&arguments),
        Command::Completions(arguments) => completions::execute(&arguments),
    })
}
