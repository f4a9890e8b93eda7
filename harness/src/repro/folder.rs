//! Writes a reproducer for the user.

use std::path::Path;

use anyhow::Result;

use super::issue;
use super::problem::Problem;
use super::recipe::PROGRAM;
use super::search::Reproducer;
use crate::disk::OutputFolder;

/// `context` names the library and its target.
pub fn write(path: &Path, problem: &Problem, reproducer: &Reproducer, context: &str) -> Result<()> {
    let Reproducer { draft, recipe, .. } = reproducer;
    let mut commands = recipe.commands(draft);
    let run = commands.pop().unwrap_or_default();
    let build: String = commands.iter().map(|command| format!("{command} || exit 2\n")).collect();
    let opening = format!("#!/bin/sh\n# Builds and runs {PROGRAM}. Exits with 2 if it does not build.\n");

    let mut folder = OutputFolder::new(path);
    folder.add("build.sh", format!("{opening}cd \"$(dirname \"$0\")\" || exit 2\n{build}{run}\n"));
    folder.add("issue.md", issue::text(problem, reproducer, context));
    recipe.files(draft).into_iter().for_each(|(name, bytes)| folder.add(name, bytes));
    folder.write("repro")
}
