//! `tickproof diff`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::outputs::{list_of, read_part};
use crate::model::Status;
use crate::report::merge::{self, Run};
use crate::report::{self, diff};

#[derive(clap::Args)]
#[command(
    override_usage = "tickproof diff [OPTIONS] <OLD.json>... <NEW.json>...",
    after_help = "Exit status: 0 nothing changed, 1 something did, 2 usage error or unreadable file."
)]
pub struct Arguments {
    /// What `run --json` wrote before the change, and then afterwards. Either run may be in shards
    #[arg(value_name = "RESULTS.json", required = true, num_args = 2..)]
    files: Vec<PathBuf>,
    /// List only what got worse, and exit 1 only for that
    #[arg(long)]
    regressions: bool,
    /// List every case, and not one of each kind of change
    #[arg(long, short)]
    verbose: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let parts: Vec<Run> = arguments.files.iter().map(|file| read_part(file)).try_collect()?;
    for Run { results, files, .. } in &parts {
        let errors = results.errors.join("; ");
        ensure!(errors.is_empty(), "the run in {} was not judged: {errors}", files[0].display());
    }
    let runs = match parts.len() {
        2 => parts.into_iter().flat_map(|part| merge::join(vec![part])).collect(),
        _ => merge::join_neighbours(parts),
    };
    let [old, new] = &runs[..] else { bail!("expected an old run and then a new one, but found {}", list_of(&runs)) };
    let options = diff::Options { only_regressions: arguments.regressions, every_case: arguments.verbose };
    let diff = diff::between(&old.results, &new.results, options);
    report::print_document(&diff.text)?;
    Ok(if diff.has_changes { Status::DoesNotConform } else { Status::Conforms })
}
