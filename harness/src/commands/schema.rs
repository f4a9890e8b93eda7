//! `tickproof schema`

use anyhow::Result;

use crate::model::Status;
use crate::report;

const RESULTS: &str = include_str!("../../../docs/schemas/results.schema.json");
const FAULTS: &str = include_str!("../../../docs/schemas/faults.schema.json");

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
    report::print_document(match arguments.document {
        Document::Results => RESULTS,
        Document::Faults => FAULTS,
    })?;
    Ok(Status::Conforms)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use schemars::{Schema, schema_for};

    use super::*;

    #[rstest]
    #[case("results", RESULTS, schema_for!(report::json::Document))]
    #[case("faults", FAULTS, schema_for!(crate::faults::Report))]
    fn the_published_schema_is_that_of_the_types(#[case] name: &str, #[case] published: &str, #[case] current: Schema) {
        let current = serde_json::to_string_pretty(&current).unwrap() + "\n";
        let proposal = std::env::temp_dir().join(format!("{name}.schema.json"));
        if current != published {
            std::fs::write(&proposal, current).unwrap();
            panic!("copy {} to docs/schemas/", proposal.display());
        }
    }
}
