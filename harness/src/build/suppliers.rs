//! Finds which file supplies each function: from symbol tables, and from the target's own loader.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::builder::Builder;
use super::library::Form;
use super::link_line::LinkLine;
use crate::run::{Ending, Invocation, Launcher, Marker};
use crate::suite::{Manifest, Suite};
use crate::value::Value;

const LOCATOR: &str = "c-fixtures/support/programs/locate.c";

#[derive(Clone, Debug)]
pub struct Supplier {
    pub file: PathBuf,
    pub is_dependency: bool,
}

/// Also proves that the libraries load, so that no case is blamed if they do not.
/// With `bind_now`, a symbol that they import and nothing defines is an error too.
pub fn find(
    builder: &Builder,
    launcher: &Launcher,
    manifest: &Manifest,
    line: &LinkLine,
    symbols: &[&str],
    bind_now: bool,
) -> Result<Vec<Option<Supplier>>> {
    let loaded = ask_loader(builder, launcher, manifest, line, symbols, bind_now)?;
    let supplier = |(symbol, loaded): (&&str, Option<PathBuf>)| {
        let Some(part) = line.parts.iter().find(|part| part.library.defined.contains(*symbol)) else {
            return Ok(loaded.map(|file| Supplier { file, is_dependency: true }));
        };
        let is_named = |file: &PathBuf| line.parts.iter().any(|part| part.library.path == *file);
        let intruder = loaded.and_then(|file| fs::canonicalize(file).ok()).filter(|file| !is_named(file));
        if let Some(intruder) = intruder.filter(|_| part.library.form == Form::Shared) {
            bail!(
                "the loader takes {symbol} from {}, not {}; is it preloaded?",
                intruder.display(),
                part.named.display()
            );
        }
        Ok(Some(Supplier { file: part.named.clone(), is_dependency: false }))
    };
    symbols.iter().zip(loaded).map(supplier).collect()
}

fn ask_loader(
    builder: &Builder,
    launcher: &Launcher,
    manifest: &Manifest,
    line: &LinkLine,
    symbols: &[&str],
    bind_now: bool,
) -> Result<Vec<Option<PathBuf>>> {
    let locator = builder.support_object(&builder.tree.join(LOCATOR))?;
    let program = line.link(builder, &[locator]).with_context(|| format!("cannot link to {}", manifest.name))?;
    let mut env = manifest.env.clone().into_iter().collect_vec();
    env.extend(bind_now.then(|| ("LD_BIND_NOW".to_owned(), "1".to_owned())));
    let params = vec![format!("symbols={}", symbols.join(",")).into()];
    let execution = launcher.execute_patiently(&Invocation { program: program.clone(), params, input: None, env })?;
    let (process, observations) = (execution.process, execution.observations);
    // A memory checker's complaint about loading is left for the cases to report.
    match (observations.marker, observations.values.get("files")) {
        (Some(Marker::End), Some(Value::List(files))) if files.len() == symbols.len() => {
            Ok(files.iter().map(|file| if let Value::Text(path) = file { Some(path.into()) } else { None }).collect())
        }
        _ => {
            let said = process.stderr.replace(&format!("{}: ", program.display()), "");
            let said = said.lines().take(20).map(|line| format!("\n{line}")).join("");
            let early = if process.ending == Ending::Exited(0) { " before it got to run" } else { "" };
            bail!("cannot load {}: a program that only links to it {}{early}{said}", manifest.name, process.ending)
        }
    }
}

/// The APIs of which the libraries have a function that no other API shares.
pub fn infer_apis(
    builder: &Builder,
    launcher: &Launcher,
    suite: &Suite,
    manifest: &Manifest,
    jobs: usize,
) -> Result<Vec<String>> {
    let line = LinkLine::new(builder, manifest, jobs)?;
    let mut owners = Vec::new();
    for id in suite.api_ids() {
        owners.extend(suite.function_names(id)?.iter().map(|function| (manifest.symbol(function).to_owned(), id)));
    }
    let shared = owners.iter().map(|(symbol, _)| symbol.clone()).duplicates().collect_vec();
    owners.retain(|(symbol, _)| !shared.contains(symbol));

    let is_defined = |symbol: &String| line.parts.iter().any(|part| part.library.defined.contains(symbol));
    let mut present = owners.iter().map(|(symbol, _)| is_defined(symbol)).collect_vec();
    if !present.contains(&true) {
        let symbols = owners.iter().map(|(symbol, _)| symbol.as_str()).collect_vec();
        present = find(builder, launcher, manifest, &line, &symbols, false)?.iter().map(Option::is_some).collect();
    }
    let apis = owners.iter().zip(present).filter(|(_, present)| *present).map(|((_, id), _)| id.to_string());
    let apis = apis.unique().collect_vec();
    if apis.is_empty() {
        bail!("{} has none of the functions that identify an API ({})", manifest.name, suite.api_ids().join(", "));
    }
    Ok(apis)
}
