//! Notices a library that has an API's functions under other names.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::link_line::LinkLine;
use crate::model::text::printable;
use crate::suite::{Api, Manifest};

/// With upstream's own earlier names, every case would be `missing` for one reason, so that is an error.
/// Any other likeness is only a guess, and a port in progress must still run.
pub fn check(line: &LinkLine, api: &Api, manifest: &Manifest, absent: &[&String]) -> Result<()> {
    let symbols = || line.parts.iter().flat_map(|part| &part.library.defined);
    let is_defined = |symbol: &String| line.parts.iter().any(|part| part.library.defined.contains(symbol));
    let former = api.functions.iter().filter_map(|(name, function)| Some((name, function.formerly.as_ref()?)));
    let former = former.collect_vec();
    if !former.is_empty() && former.iter().all(|(name, earlier)| absent.contains(name) && is_defined(earlier)) {
        bail!("{} has earlier names for functions of `{}`{}", manifest.name, api.id, advice(&former));
    }

    let is_taken = |symbol: &String| api.functions.keys().any(|function| manifest.symbol(function) == symbol);
    let likeness = |name: &String| {
        let wanted = letters(name);
        symbols().filter(|symbol| resembles(symbol, name, &wanted) && !is_taken(symbol)).exactly_one().ok()
    };
    let guesses = absent.iter().filter_map(|name| Some((*name, likeness(name)?))).collect_vec();
    let message = format!("the symbols of {} look renamed{}", manifest.name, advice(&guesses));
    match guesses.len() {
        0 => {}
        _ if absent.len() == api.functions.len() => bail!(message),
        _ => eprintln!("note: {message}"),
    }
    Ok(())
}

/// The name with a prefix or a version, or in another style of capitals and underscores.
fn resembles(symbol: &str, name: &str, its_letters: &str) -> bool {
    let is_version = |suffix: &str| suffix.trim_start_matches(['_', 'v']).bytes().all(|byte| byte.is_ascii_digit());
    symbol.strip_prefix(name).is_some_and(is_version) || letters(symbol).ends_with(its_letters)
}

fn letters(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

fn advice(pairs: &[(&String, &String)]) -> String {
    let lines = pairs.iter().map(|(name, symbol)| format!("\n{name} = \"{}\"", printable(symbol))).join("");
    format!("; give --impl a manifest that has\n[rename]{lines}")
}
