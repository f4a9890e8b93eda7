//! `tickproof schema`

use anyhow::Result;
use schemars::schema_for;

use crate::model::Status;
use crate::{faults, report};

#[derive(clap::Args)]
pub struct Arguments {
    document: Document,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Document {
    /// What `run --json` writes
    Results,
    /// What `faults --json` writes
    Faults,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let schema = match arguments.document {
        Document::Results => schema_for!(report::json::Document),
        Document::Faults => schema_for!(faults::Report),
    };
    report::print_document(&(serde_json::to_string_pretty(&schema)? + "\n"))?;
    Ok(Status::Conforms)
}
