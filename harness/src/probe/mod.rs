//! Measures a target's CPU clocks, and writes the platform file that follows from them.

mod measure;
mod platform_file;
mod seal;

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use crate::disk::output_file;
use crate::engine::Session;
use crate::model::Status;
use crate::model::text::{printable, shell_line};
use crate::report;
use crate::suite::ClockTable;
use measure::Health;

/// Incomplete if this machine could not judge a clock, which then backs nothing.
pub fn probe(session: &Session, file: &Path) -> Result<Status> {
    seal::check_replaceable(file)?;
    output_file::check_writable(file)?;
    let suite = session.suite();
    let mut tables = Vec::new();
    for id in ClockTable::api_ids(&suite.files) {
        if suite.outline(&id)?.is_for(session.target()) {
            let api = suite.api(&id)?;
            tables.push((ClockTable::load(&suite.files, &api)?, api));
        }
    }

    report::print(&format!("measuring the CPU clocks of {}\n", printable(session.target())));
    let mut clocks = Vec::new();
    for (table, api) in tables.iter().filter(|(table, _)| !table.clocks.is_empty()) {
        clocks.extend(measure::clocks(session, api, table)?);
    }
    report::print(&clocks.iter().map(|clock| format!("  {clock}\n")).join(""));

    tables.retain(|(table, _)| !table.functions.is_empty());
    let text = platform_file::render(session, &clocks, &tables);
    // The measurement took a while, and the file may have changed in it.
    seal::check_replaceable(file)?;
    output_file::write(file, seal::sealed(&text).as_bytes())?;

    let options = session.setup().to_arguments();
    for clock in &clocks {
        if let Health::Wrong { case, .. } | Health::Unjudged { case, .. } = &clock.health {
            let words = ["tickproof", "run", "--api", &case.api(), "--exact", case].map(String::from);
            report::print(&format!("to see why: {}\n", printable(&shell_line(words.iter().chain(&options)))));
        }
    }
    // A bare word would be taken for the name of a shipped platform.
    let is_bare = file.components().count() == 1 && file.extension().is_none_or(|suffix| suffix != "toml");
    let path = if is_bare { Path::new(".").join(file) } else { file.to_owned() };
    let next = printable(&shell_line([path.to_string_lossy()]));
    let written = printable(&file.to_string_lossy());
    report::print(&format!("wrote {written}\nnext: tickproof init DIR --api ID --platform {next}\n"));
    let is_complete = !clocks.iter().any(|clock| matches!(clock.health, Health::Unjudged { .. }));
    Ok(if is_complete { Status::Conforms } else { Status::Incomplete })
}
