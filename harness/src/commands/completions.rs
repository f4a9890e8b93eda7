//! `tickproof completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::model::Status;
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "tickproof", &mut script);
    report::print_document(&String::from_utf8(script)?)?;
    Ok(Status::Conforms)
}
