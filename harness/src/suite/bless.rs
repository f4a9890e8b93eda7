//! Rewrites a baseline to agree with a run, keeping everything that the user wrote.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value};

use super::baseline::{Baseline, KnownFailure};
use super::document::{Document, Format};
use crate::output_file;

impl Baseline {
    /// `judged` has each case that got a verdict, with its failure if it had one. Other entries stay.
    pub fn bless(path: &Path, mut judged: IndexMap<String, Option<KnownFailure>>) -> Result<Baseline> {
        // Shards may bless one file at once. The folder is locked, because the file gets replaced.
        let folder = std::path::absolute(path)?.parent().map(File::open).context("a baseline is a file")??;
        folder.lock()?;
        let name = path.display().to_string();
        let document = if path.exists() { Document::read(path, "baseline")? } else { Document::new(&name, b"")? };
        let before = Baseline::parse(&document)?;
        let mut toml: DocumentMut = document.text.parse()?;
        // Comments at the end describe what is above them, so new entries go after them.
        let closing = text_of(Some(toml.trailing())).to_owned();
        toml.set_trailing("");
        toml.entry("format").or_insert(toml_edit::value(Format::CURRENT));

        let old = toml.remove("known").and_then(|known| known.into_array_of_tables().ok()).unwrap_or_default();
        let mut entries = ArrayOfTables::new();
        let mut carried = String::new();
        for (mut table, (known, _)) in old.into_iter().zip(before.entries.values()) {
            match judged.shift_remove(&known.case) {
                Some(None) => {
                    carried += &comments_of(&table);
                    continue;
                }
                Some(Some(failure)) if !failure.is_same_failure(known) => pin(&mut table, &failure),
                _ => {}
            }
            push(&mut entries, table, &mut carried);
        }
        carried += &closing;
        for failure in judged.into_values().flatten() {
            let mut table = Table::new();
            table["case"] = toml_edit::value(&failure.case);
            pin(&mut table, &failure);
            table["reason"] = toml_edit::value(&failure.reason);
            push(&mut entries, table, &mut carried);
        }
        toml["known"] = Item::ArrayOfTables(entries);
        toml.set_trailing(carried);

        let text = toml.to_string();
        let after = Baseline::parse(&Document::new(&name, text.as_bytes())?)?;
        if text != document.text {
            output_file::write(path, if document.had_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())?;
        }
        Ok(after)
    }
}

fn pin(table: &mut Table, failure: &KnownFailure) {
    let checks = Value::Array(Array::from_iter(&failure.checks));
    for (key, mut value) in [("verdict", Value::from(failure.verdict.to_string())), ("checks", checks)] {
        if let Some(old) = table.get(key).and_then(Item::as_value) {
            let inner = inner_comments(old);
            *value.decor_mut() = old.decor().clone();
            let above = format!("{}{inner}", text_of(table.decor().prefix()));
            if !inner.is_empty() {
                table.decor_mut().set_prefix(above);
            }
        }
        table[key] = Item::Value(value);
    }
}

/// Appends an entry, below any comments that lost theirs.
fn push(entries: &mut ArrayOfTables, mut table: Table, carried: &mut String) {
    if !carried.is_empty() {
        let separator = if carried.ends_with('\n') { "" } else { "\n" };
        let own = table.decor().prefix().and_then(RawString::as_str).unwrap_or("\n");
        let prefix = format!("{}{separator}{own}", std::mem::take(carried));
        table.decor_mut().set_prefix(prefix);
    }
    entries.push(table);
}

/// Every comment in and above an entry, one to a line.
fn comments_of(table: &Table) -> String {
    let mut comments = comment_lines(table.decor().prefix()) + &comment_lines(table.decor().suffix());
    for (keys, value) in table.get_values() {
        comments.extend(keys.iter().map(|key| comment_lines(key.leaf_decor().prefix())));
        comments += &(inner_comments(value) + &comment_lines(value.decor().suffix()));
    }
    if comments.is_empty() { comments } else { format!("\n{comments}") }
}

fn inner_comments(value: &Value) -> String {
    let Some(array) = value.as_array() else { return String::new() };
    let around = array.iter().flat_map(|item| [item.decor().prefix(), item.decor().suffix()]);
    around.chain([Some(array.trailing())]).map(comment_lines).collect()
}

fn comment_lines(decoration: Option<&RawString>) -> String {
    text_of(decoration).lines().map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

fn text_of(decoration: Option<&RawString>) -> &str {
    decoration.and_then(RawString::as_str).unwrap_or_default()
}
