//! Makes one translation unit of several sources and the suite's headers that they include.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::items::{Item, is_macro_name, items};
use crate::suite::{Fixture, SuiteFiles};

struct Joiner<'a> {
    files: &'a SuiteFiles,
    /// Each with the position of its source, unless it is a header's.
    items: Vec<(Option<usize>, Item)>,
    /// Headers that are being read, or were included under no condition.
    included: HashSet<String>,
    /// Those that were included under a condition. They may come again, and so keep their guards.
    guarded: HashSet<String>,
    conditions: usize,
}

/// `sources` are relative to `c-fixtures/`. A name that is private to one of them is changed if another declares it
/// too. With `renames_all` it is changed anyway, since a system header may declare it.
pub fn join(files: &SuiteFiles, sources: &[String], renames_all: bool) -> Result<Vec<Item>> {
    let (joined, included, guarded, conditions) = Default::default();
    let mut joiner = Joiner { files, items: joined, included, guarded, conditions };
    for (position, source) in sources.iter().enumerate() {
        joiner.read(&format!("c-fixtures/{source}"), Some(position))?;
    }
    let mut joined = joiner.items;
    let declared_in = |joined: &[(Option<usize>, Item)], is_chosen: &dyn Fn(Option<usize>) -> bool| {
        let chosen = joined.iter().filter(|(source, _)| is_chosen(*source));
        chosen.flat_map(|(_, item)| item.declares.clone()).collect::<HashSet<_>>()
    };
    let shared = declared_in(&joined, &|source| source.is_none());
    for (position, source) in sources.iter().enumerate() {
        let taken = declared_in(&joined, &|source| source != Some(position));
        let own = joined.iter_mut().filter(|(source, _)| *source == Some(position));
        let mut own = own.map(|(_, item)| item).collect_vec();
        let private = own.iter().filter(|item| item.is_private() && item.directive().is_none());
        let clashing =
            private.flat_map(|item| item.declares.clone()).filter(|name| renames_all || taken.contains(name));
        let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        for name in clashing.unique().collect_vec() {
            let new =
                (1..).map(|count| format!("{name}{}in_{stem}", "_".repeat(count))).find(|new| !taken.contains(new));
            own.iter_mut().for_each(|item| item.rename(&name, new.as_deref().unwrap_or(&name)));
        }
        // What no header of the suite declares is there for the library or the loader to find.
        for item in own.iter_mut().filter(|item| item.directive().is_none()) {
            let head = item.head();
            let is_marked = head.contains(&"__attribute__") || head.first().is_some_and(|first| is_macro_name(first));
            let is_foreign = !item.declares.iter().any(|name| shared.contains(name)) && !head.contains(&"extern");
            item.is_root |= head.contains(&"constructor") || !item.is_private() && (is_marked || is_foreign);
        }
    }
    // A macro such as _GNU_SOURCE works only before the first header.
    let selects_features = |item: &Item| {
        item.directive() == Some("define")
            && item.declares.iter().all(|name| name.starts_with('_') && name.ends_with("_SOURCE"))
    };
    let (features, rest): (Vec<_>, Vec<_>) = joined.into_iter().map(|(_, item)| item).partition(selects_features);
    let features = features.iter().unique_by(|item| &item.declares).map(|item| item.code()[2..].join(" "));
    let features = items(&features.map(|definition| format!("#define {definition}\n")).join(""));
    Ok(features.into_iter().map(|item| Item { is_root: true, ..item }).chain(rest).collect())
}

impl Joiner<'_> {
    fn read(&mut self, path: &str, source: Option<usize>) -> Result<()> {
        let bytes = self.files.get(path).with_context(|| format!("the suite has no {path}"))?;
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let mut own = items(&format!("\n{}\n", text.trim_start_matches('\u{feff}')));
        if source.is_none() && self.conditions == 0 && !self.guarded.contains(path) {
            unguard(&mut own);
        }
        let last_include = own.iter().rposition(|item| item.directive() == Some("include"));
        let mut macros = Vec::new();
        for (at, mut item) in own.into_iter().enumerate() {
            match item.code()[..] {
                ["FX_SOURCE", ..] => continue,
                ["#", "include", name] => {
                    if let Some(header) = Fixture::find(self.files, path, name.trim_matches('"')) {
                        self.include(header)?;
                        continue;
                    }
                }
                ["#", "if" | "ifdef" | "ifndef", ..] => self.conditions += 1,
                ["#", "endif", ..] => self.conditions = self.conditions.saturating_sub(1),
                ["#", "define", name, ..] if source.is_some() && !name.starts_with('_') => {
                    macros.push(format!("#undef {name}\n"));
                    // It may be meant for a header.
                    item.is_root = last_include.is_some_and(|last| at < last);
                }
                _ => {}
            }
            self.items.push((source, item));
        }
        self.items.extend(items(&macros.iter().unique().join("")).into_iter().map(|item| (source, item)));
        Ok(())
    }

    fn include(&mut self, header: String) -> Result<()> {
        if self.included.insert(header.clone()) {
            self.read(&header, None)?;
            if self.conditions > 0 {
                self.included.remove(&header);
                self.guarded.insert(header);
            }
        }
        Ok(())
    }
}

/// Takes the include guard off a header that has one.
fn unguard(header: &mut Vec<Item>) {
    if let [test, guard, ..] = &header[..]
        && matches!((&test.code()[..], &guard.code()[..]), (["#", "ifndef", a], ["#", "define", b]) if a == b)
        && let Some(end) = header.iter().rposition(|item| !item.code().is_empty())
        && header[end].directive() == Some("endif")
    {
        header.truncate(end);
        header.drain(..2);
    }
}
