//! `tickproof report`

use std::path::PathBuf;

use anyhow::Result;

use super::outputs::{Kind, read_runs};
use crate::disk::output_file;
use crate::model::{Conclusion, Status};
use crate::report::{self, failure, html, summary};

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

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let runs = read_runs(&arguments.results)?;
    output_file::check_all([&*arguments.html], arguments.results.iter().map(PathBuf::as_path))?;
    Kind::Html.check_replaceable(&arguments.html)?;
    output_file::write(&arguments.html, html::render(&runs)?.as_bytes())?;
    for run in &runs {
        let (context, tally) = (failure::context(&run.results), summary::tally(&run.results.cases));
        let Conclusion { words, notes, .. } = Conclusion::of(&run.results);
        let notes: String = notes.iter().map(|note| format!("; {note}")).collect();
        report::print(&format!("{context} {words}: {tally}{notes}\n"));
    }
    Ok(Status::Conforms)
}
