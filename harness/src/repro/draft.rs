//! A program that has yet to be tried, and the parts that every program shares.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::c;
use super::problem::Problem;
use crate::model::Value;
use crate::suite::SuiteFiles;

pub struct Draft {
    pub source: String,
    /// Freed and fresh memory is filled while it runs, as it is for a case.
    pub poisons: bool,
    /// It holds the fixture with its support code.
    pub is_whole: bool,
}

/// A header of `c-fixtures/support/repro/`, whose definitions are copied into programs that use them.
pub fn helpers(files: &SuiteFiles, name: &str) -> Result<String> {
    let path = format!("c-fixtures/support/repro/{name}");
    let text = String::from_utf8_lossy(files.get(&path).with_context(|| format!("the suite has no {path}"))?);
    Ok(text.split_once("*/\n").map_or(&*text, |(_, after_its_comment)| after_its_comment).to_owned())
}

/// `left_out` says what the case checks and the program does not.
pub fn opening(problem: &Problem, left_out: &[String]) -> String {
    let reading = match problem.checks.list.is_empty() && !problem.is_failure() {
        true => "That is unspecified, so no answer is a defect.",
        false => "Exits with 1 if not.",
    };
    let mut paragraphs = vec![format!("{} {reading}", problem.summary)];
    let traits = problem.traits.iter().filter(|(_, value)| **value != Value::Text(String::new()));
    let traits = traits.map(|(name, value)| format!("{name} = {}", value.abridged(0, 40))).join(", ");
    if !traits.is_empty() {
        paragraphs.push(format!("That holds for a library with {traits}."));
    }
    if !left_out.is_empty() {
        paragraphs.push(format!("Not checked here in full: {}.", left_out.iter().unique().format("; ")));
    }
    c::comment(&paragraphs)
}
