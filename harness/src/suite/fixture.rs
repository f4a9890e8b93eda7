//! Reads a fixture's source for what it observes and calls, so that cases can be checked on loading.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, bail};

use super::files::{SuiteFiles, folder_of, resolve};

#[derive(Debug, Default)]
pub struct Fixture {
    pub observations: HashSet<String>,
    pub identifiers: HashSet<String>,
    pub literals: HashSet<String>,
    /// The files that were read.
    pub paths: BTreeSet<String>,
    /// What `FX_SOURCE` names, relative to `c-fixtures/`.
    pub sources: BTreeSet<String>,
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
            let Some(bytes) = files.get(&path) else { bail!("the suite has no {path}") };
            if !fixture.paths.insert(path.clone()) {
                continue;
            }
            let find = |name: &str| Fixture::find(files, &path, name);
            let (included, linked) = fixture.absorb(&String::from_utf8_lossy(bytes));
            pending.extend(included.iter().filter_map(|name| find(name)));
            for name in linked {
                let source = find(&name).filter(|source| source.starts_with("c-fixtures/"));
                let source =
                    source.with_context(|| format!("{path} names the source {name}, which the suite lacks"))?;
                // Those directly in support/ are in every fixture already.
                if folder_of(&source) != "c-fixtures/support" {
                    fixture.sources.insert(source["c-fixtures/".len()..].to_owned());
                }
                pending.push(source);
            }
        }
        fixture.sources.retain(|source| source != name && !sources.contains(source));
        Ok(fixture)
    }

    /// The suite's file that `#include "name"` means in the file `from`.
    pub fn find(files: &SuiteFiles, from: &str, name: &str) -> Option<String> {
        let folders = [folder_of(from), "c-fixtures/support", "c-fixtures"];
        folders.iter().map(|folder| resolve(folder, name)).find(|path| files.get(path).is_some())
    }

    /// Returns the names that `source` includes in quotes, and those that it gives to `FX_SOURCE`.
    fn absorb(&mut self, source: &str) -> (Vec<String>, Vec<String>) {
        let (mut included, mut linked) = (Vec::new(), Vec::new());
        let mut previous = [Token::Mark(';'); 2];
        let mut rest = source;
        while let Some(token) = next_token(&mut rest) {
            match (previous, token) {
                ([Token::Mark('#'), Token::Word("include")], Token::Literal(name)) => included.push(name.to_owned()),
                ([Token::Word("FX_SOURCE"), Token::Mark('(')], Token::Literal(name)) => linked.push(name.to_owned()),
                ([Token::Word(call), Token::Mark('(')], Token::Literal(name)) if call.starts_with("FX_") => {
                    self.observations.insert(name.to_owned());
                }
                (_, Token::Literal(text)) => drop(self.literals.insert(text.to_owned())),
                (_, Token::Word(word)) => drop(self.identifiers.insert(word.to_owned())),
                (_, Token::Mark(_)) => {}
            }
            previous = [previous[1], token];
        }
        (included, linked)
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
