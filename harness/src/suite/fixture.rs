//! Reads a fixture's source for what it observes and calls, so that cases can be checked on loading.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::files::{SuiteFiles, folder_of, resolve};

#[derive(Debug, Default)]
pub struct Fixture {
    pub observations: HashSet<String>,
    pub literals: HashSet<String>,
    /// The files that were read.
    pub paths: BTreeSet<String>,
    /// What `FX_SOURCE` names, relative to `c-fixtures/`.
    pub sources: BTreeSet<String>,
    files: Vec<Arc<SourceFile>>,
}

/// What one C file holds. Most are part of many fixtures.
#[derive(Debug, Default)]
pub(super) struct SourceFile {
    observations: Vec<String>,
    identifiers: HashSet<String>,
    literals: Vec<String>,
    /// The names that it includes in quotes.
    included: Vec<String>,
    /// The names that it gives to `FX_SOURCE`.
    linked: Vec<String>,
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Word(&'a str),
    Literal(&'a str),
    Mark(char),
}

impl Fixture {
    /// `sources`, and then those that they name with `FX_SOURCE`.
    pub fn with_what_they_name(files: &SuiteFiles, sources: &[String]) -> Result<Vec<String>> {
        let named = sources.first().map(|first| Fixture::scan(files, first, sources)).transpose()?;
        Ok(sources.iter().cloned().chain(named.into_iter().flat_map(|fixture| fixture.sources)).collect())
    }

    /// Covers `name`, the API's `sources`, and the suite's files that they include.
    pub fn scan(files: &SuiteFiles, name: &str, sources: &[String]) -> Result<Fixture> {
        let mut pending: Vec<String> = sources.iter().map(|source| resolve("c-fixtures", source)).collect();
        pending.push(resolve("c-fixtures", name));
        let mut fixture = Fixture::default();
        while let Some(path) = pending.pop() {
            if !fixture.paths.insert(path.clone()) {
                continue;
            }
            let find = |name: &str| Fixture::find(files, &path, name);
            let file = files.source_file(&path)?;
            fixture.observations.extend(file.observations.iter().cloned());
            fixture.literals.extend(file.literals.iter().cloned());
            pending.extend(file.included.iter().filter_map(|name| find(name)));
            for name in &file.linked {
                let source = find(name).filter(|source| source.starts_with("c-fixtures/"));
                let source =
                    source.with_context(|| format!("{path} names the source {name}, which the suite lacks"))?;
                // Those directly in support/ are in every fixture already.
                if folder_of(&source) != "c-fixtures/support" {
                    fixture.sources.insert(source["c-fixtures/".len()..].to_owned());
                }
                pending.push(source);
            }
            fixture.files.push(file);
        }
        fixture.sources.retain(|source| source != name && !sources.contains(source));
        Ok(fixture)
    }

    /// The suite's file that `#include "name"` means in the file `from`.
    pub fn find(files: &SuiteFiles, from: &str, name: &str) -> Option<String> {
        let folders = [folder_of(from), "c-fixtures/support", "c-fixtures"];
        folders.iter().map(|folder| resolve(folder, name)).find(|path| files.get(path).is_some())
    }

    pub fn mentions(&self, identifier: &str) -> bool {
        self.files.iter().any(|file| file.identifiers.contains(identifier))
    }
}

impl SourceFile {
    pub(super) fn read(source: &str) -> SourceFile {
        let mut file = SourceFile::default();
        let mut previous = [Token::Mark(';'); 2];
        let mut rest = source;
        while let Some(token) = next_token(&mut rest) {
            match (previous, token) {
                ([Token::Mark('#'), Token::Word("include")], Token::Literal(name)) => file.included.push(name.into()),
                ([Token::Word("FX_SOURCE"), Token::Mark('(')], Token::Literal(name)) => file.linked.push(name.into()),
                ([Token::Word(call), Token::Mark('(')], Token::Literal(name)) if call.starts_with("FX_") => {
                    file.observations.push(name.to_owned());
                }
                (_, Token::Literal(text)) => file.literals.push(text.to_owned()),
                (_, Token::Word(word)) => drop(file.identifiers.insert(word.to_owned())),
                (_, Token::Mark(_)) => {}
            }
            previous = [previous[1], token];
        }
        file
    }
}

fn next_token<'a>(rest: &mut &'a str) -> Option<Token<'a>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    loop {
        let text = rest.trim_start();
        let first = text.chars().next()?;
        if let Some(end) = [("/*", "*/"), ("//", "\n")].iter().find(|(start, _)| text.starts_with(start)) {
            *rest = text[2..].split_once(end.1).map_or("", |(_, after)| after);
        } else if first == '"' || first == '\'' {
            let mut escaped = false;
            let length = text[1..].find(|c| {
                let closes = !escaped && (c == first || c == '\n');
                escaped = !escaped && c == '\\';
                closes
            })?;
            *rest = &text[length + 2..];
            return Some(Token::Literal(&text[1..=length]));
        } else {
            let length =
                if is_word(first) { text.find(|c| !is_word(c)).unwrap_or(text.len()) } else { first.len_utf8() };
            *rest = &text[length..];
            return Some(if is_word(first) { Token::Word(&text[..length]) } else { Token::Mark(first) });
        }
    }
}
