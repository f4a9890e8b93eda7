//! `tickproof report`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Outcome;
use crate::output_file;
use crate::report::{self, failure, html, merge, summary};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 the page was written, whatever it shows; 2 usage error or unreadable file.")]
pub struct Arguments {
    /// What `run --json` wrote. The shards of a run become one column
    #[arg(value_name = "RESULTS.json", required = true)]
    results: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let runs = merge::read(&arguments.results)?;
    let page = arguments.html.canonicalize().ok();
    let is_an_input = page.is_some() && arguments.results.iter().any(|path| path.canonicalize().ok() == page);
    ensure!(!is_an_input, "the page would overwrite the results in {}", arguments.html.display());
    output_file::write(&arguments.html, html::render(&runs)?.as_bytes())?;
    for run in &runs {
        let (context, tally) = (failure::context(&run.results), summary::tally(&run.results.cases));
        let absence = run.absence().map(|absence| format!("; {absence}")).unwrap_or_default();
        report::print(&format!("{context} {}: {tally}{absence}\n", run.conclusion().words));
    }
    Ok(Outcome::Clean)
}
