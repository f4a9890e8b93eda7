//! Refuses a link in which code that the user named would never run, or other code would run in its place.

use std::collections::HashSet;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::builder::Builder;
use super::library::Library;
use super::link_line::LinkLine;
use super::parts::Part;
use super::suppliers::Supplier;
use crate::suite::Manifest;

/// A dependency may supply a function that the named files lack, but not all of them, and none that they hide.
pub fn check_dependencies(line: &LinkLine, symbols: &[&str], found: &[Option<Supplier>]) -> Result<()> {
    let supplied = || symbols.iter().zip(found).filter_map(|(symbol, supplier)| Some((*symbol, supplier.as_ref()?)));
    for (symbol, Supplier { file, .. }) in supplied().filter(|(_, supplier)| supplier.is_dependency) {
        if let Some(part) = line.parts.iter().find(|part| part.library.hidden.contains(symbol)) {
            let (named, file) = (part.named.display(), file.display());
            bail!("{named} has {symbol} but does not export it, so its dependency {file} would be judged instead");
        }
        if supplied().all(|(_, supplier)| supplier.is_dependency) {
            let (named, file) = (line.parts.iter().map(|part| part.named.display()).format(" + "), file.display());
            bail!("{named} exports no function of the API; {symbol} is from its dependency {file}, so name that file");
        }
    }
    Ok(())
}

/// Each named file must supply a function, or be needed by one that does.
/// `of_other_apis` gives the rest of the suite's symbols, for a file that serves another API of the run.
pub fn check_every_part_is_used(
    line: &LinkLine,
    manifest: &Manifest,
    symbols: &[&str],
    of_other_apis: impl FnOnce() -> Result<Vec<String>>,
) -> Result<()> {
    if unused(line, manifest, symbols).is_none() {
        return Ok(());
    }
    let others = of_other_apis()?;
    let all = symbols.iter().copied().chain(others.iter().map(String::as_str)).collect_vec();
    let Some(part) = unused(line, manifest, &all) else { return Ok(()) };
    let named = part.named.display();
    let shadowed = all.iter().filter(|symbol| part.library.defined.contains(**symbol));
    match shadowed.filter_map(|symbol| Some((symbol, line.first_to_define(symbol)?))).next() {
        Some((symbol, first)) => bail!(
            "none of the code of {named} would run: {} comes first and supplies the same functions, such as {symbol}",
            first.named.display()
        ),
        None => bail!("{named} exports no function of the API, and no other named file needs it"),
    }
}

fn unused<'l>(line: &'l LinkLine, manifest: &Manifest, symbols: &[&str]) -> Option<&'l Part> {
    let has_functions = |part: &Part| symbols.iter().any(|symbol| part.library.defined.contains(*symbol));
    let helpers = line.parts.iter().filter(|part| manifest.sources.contains(&part.named) && !has_functions(part));
    let suppliers = symbols.iter().filter_map(|symbol| line.first_to_define(symbol));
    let mut pending = suppliers.chain(helpers).unique_by(|part| &part.library.path).collect_vec();
    let mut unused = line.parts.iter().collect_vec();
    unused.retain(|part| pending.iter().all(|used| used.library.path != part.library.path));
    let mut used: HashSet<_> = pending.iter().map(|part| &part.named).collect();
    while let Some(user) = pending.pop() {
        for helper in unused.extract_if(.., |helper| needs(&user.library, &helper.library, symbols)) {
            used.insert(&helper.named);
            pending.push(helper);
        }
    }
    unused.into_iter().find(|part| !used.contains(&part.named))
}

fn needs(user: &Library, helper: &Library, symbols: &[&str]) -> bool {
    let is_loaded_by_name = |name: &String| {
        helper.own_name.as_ref() == Some(name) || helper.path.file_name() == std::path::Path::new(name).file_name()
    };
    // The API's own functions come from the first file that has them, which is in use already.
    let is_called = |name: &String| helper.defined.contains(name) && !symbols.contains(&name.as_str());
    user.needed.iter().any(is_loaded_by_name) || user.imported.iter().any(is_called) || user.may_look_up(helper)
}

/// An object among the flags is linked whole, and its definitions may displace those of the named files.
pub fn check_flags(builder: &Builder, line: &LinkLine, symbols: &[&str]) -> Result<()> {
    let Some(brought) = line.brought_by_flags(builder)? else { return Ok(()) };
    match symbols.iter().filter(|s| brought.contains(**s)).find_map(|s| Some((s, line.first_to_define(s)?))) {
        Some((symbol, part)) => bail!(
            "the compiler's flags (LDFLAGS, CFLAGS or `ldflags`) bring another {symbol}, which could displace that of {}",
            part.named.display()
        ),
        None => Ok(()),
    }
}
