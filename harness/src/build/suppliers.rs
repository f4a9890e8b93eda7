//! Finds which file supplies each function: from symbol tables, and from the target's own loader.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::builder::Builder;
use super::library::{Form, defined_by_program};
use super::link_line::{EMPTY_PROGRAM, LinkLine};
use crate::model::{ApiId, Ending, Execution, Invocation, Marker, Value};
use crate::suite::{Manifest, Suite};

const LOCATOR: &str = "c-fixtures/support/programs/locate.c";

/// Runs a program on the target.
pub type Execute<'a> = &'a dyn Fn(&Invocation) -> Result<Execution>;

#[derive(Clone, Debug)]
pub struct Supplier {
    pub file: PathBuf,
    pub is_dependency: bool,
}

/// Also proves that the libraries load, so that no case is blamed if they do not.
/// With `bind_now`, a symbol that they import and nothing defines is an error too.
pub fn find(
    builder: &Builder,
    execute: Execute,
    manifest: &Manifest,
    line: &mut LinkLine,
    symbols: &[&str],
    bind_now: bool,
) -> Result<Vec<Option<Supplier>>> {
    let locator = builder.support_object(&builder.tree.join(LOCATOR))?;
    let defined = symbols.iter().copied().filter(|symbol| line.first_to_define(symbol).is_some()).collect_vec();
    let program = line.trial_link(builder, &[locator], &defined);
    let program = program.with_context(|| format!("cannot link to {}", manifest.name))?;
    let loaded = ask_loader(execute, manifest, &program, symbols, bind_now)?;
    let linked_in = LazyCell::new(|| defined_by_program(&program).unwrap_or_default());
    let supplier = |(symbol, loaded): (&&str, Option<PathBuf>)| {
        let Some(part) = line.first_to_define(symbol) else {
            return Ok(loaded.map(|file| Supplier { file, is_dependency: true }));
        };
        let is_named = |file: &PathBuf| line.parts.iter().any(|part| part.library.path == *file);
        let intruder = loaded.and_then(|file| fs::canonicalize(file).ok()).filter(|file| !is_named(file));
        if let Some(intruder) = intruder.filter(|_| part.library.form == Form::Shared || !linked_in.contains(*symbol)) {
            bail!(
                "the loader takes {symbol} from {}, not {}; is it preloaded, or named in the flags?",
                intruder.display(),
                part.named.display()
            );
        }
        Ok(Some(Supplier { file: part.named.clone(), is_dependency: false }))
    };
    symbols.iter().zip(loaded).map(supplier).collect()
}

/// For an API of the target's own. A static C library has no loader to ask, and the API's header leaves out
/// what the system lacks.
pub fn of_the_system(builder: &Builder, line: &mut LinkLine, symbols: &[&str]) -> Result<Vec<Option<Supplier>>> {
    line.trial_link(builder, &[builder.object(&builder.generated(EMPTY_PROGRAM)?, &[])?], &[])?;
    let file = |symbol: &str| line.first_to_define(symbol).map_or("the system".into(), |part| part.named.clone());
    Ok(symbols.iter().map(|symbol| Some(Supplier { file: file(symbol), is_dependency: false })).collect())
}

fn ask_loader(
    execute: Execute,
    manifest: &Manifest,
    program: &Path,
    symbols: &[&str],
    bind_now: bool,
) -> Result<Vec<Option<PathBuf>>> {
    let mut env = manifest.env.clone().into_iter().collect_vec();
    env.extend(bind_now.then(|| ("LD_BIND_NOW".to_owned(), "1".to_owned())));
    let params = vec![format!("symbols={}", symbols.join(",")).into()];
    let execution = execute(&Invocation { program: program.to_owned(), params, input: None, env })?;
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

/// Those of `ids` of which the libraries have a function that no other API shares.
pub fn infer_apis(
    builder: &Builder,
    execute: Execute,
    suite: &Suite,
    ids: &[ApiId],
    manifest: &Manifest,
    jobs: usize,
) -> Result<Vec<ApiId>> {
    let mut line = LinkLine::new(builder, manifest, jobs)?;
    let mut owners = Vec::new();
    for id in ids {
        owners.extend(suite.outline(id)?.functions().map(|function| (manifest.symbol(function).to_owned(), id)));
    }
    let shared = owners.iter().map(|(symbol, _)| symbol.clone()).duplicates().collect_vec();
    owners.retain(|(symbol, _)| !shared.contains(symbol));

    let is_defined = |symbol: &String| line.parts.iter().any(|part| part.library.defined.contains(symbol));
    let mut present = owners.iter().map(|(symbol, _)| is_defined(symbol)).collect_vec();
    if !present.contains(&true) {
        let symbols = owners.iter().map(|(symbol, _)| symbol.as_str()).collect_vec();
        present = find(builder, execute, manifest, &mut line, &symbols, false)?.iter().map(Option::is_some).collect();
    }
    let apis = owners.iter().zip(present).filter(|(_, present)| *present).map(|((_, id), _)| ApiId::clone(id));
    let apis = apis.unique().collect_vec();
    if apis.is_empty() {
        bail!("{} has none of the functions that identify an API ({})", manifest.name, ids.iter().format(", "));
    }
    Ok(apis)
}
