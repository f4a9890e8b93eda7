//! Writes changes into a baseline's text, keeping every comment and all that did not change.

use anyhow::Result;
use serde::Serialize;
use toml::Spanned;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, Value};

use super::baseline::{AcceptedGap, Blessed, KnownFailure};
use super::document::Format;

/// A list that would make a longer line gets a line for each item.
const WIDEST_LIST: usize = 100;

/// The entries of one kind: those of the file in order, each as it was and as it is now, and then new ones.
pub struct Edit<T> {
    entries: Vec<(Option<T>, Option<T>)>,
}

impl<T: Clone> Edit<T> {
    pub fn of(read: Vec<Spanned<T>>) -> Edit<T> {
        Edit {
            entries: read.into_iter().map(|entry| (Some(entry.get_ref().clone()), Some(entry.into_inner()))).collect(),
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().filter_map(|(_, now)| now.as_ref())
    }

    pub fn kept_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().filter_map(|(_, now)| now.as_mut())
    }

    pub fn retain_mut(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.entries.iter_mut().for_each(|(_, now)| drop(now.take_if(|entry| !keep(entry))));
    }

    pub fn add(&mut self, entry: T) {
        self.entries.push((None, Some(entry)));
    }
}

/// Each key in the order of writing. One without a value is left out.
type Keys = Vec<(&'static str, Option<Value>)>;

pub fn rewrite(
    text: &str,
    known: &Edit<KnownFailure>,
    gaps: &Edit<AcceptedGap>,
    blessed: &Edit<Blessed>,
) -> Result<String> {
    let mut toml: DocumentMut = text.parse()?;
    // Comments at the end describe what is above them, so new entries go after them.
    let closing = text_of(Some(toml.trailing())).to_owned();
    toml.set_trailing("");
    toml.entry("format").or_insert(toml_edit::value(Format::CURRENT));
    let mut writer = Writer { toml, carried: String::new(), closing, position: 0 };
    writer.tables("known", known, failure_keys);
    writer.tables("gap", gaps, gap_keys);
    writer.tables("blessed", blessed, blessed_keys);
    writer.toml.set_trailing(writer.carried + &writer.closing);
    Ok(writer.toml.to_string())
}

fn failure_keys(entry: &KnownFailure) -> Keys {
    vec![
        ("case", Some((*entry.case).into())),
        ("verdict", Some(entry.verdict.to_string().into())),
        ("checks", Some(list(&entry.checks))),
        ("how", (!entry.how.is_empty()).then(|| list(&entry.how))),
        ("intermittent", entry.intermittent.then(|| true.into())),
        ("targets", (!entry.targets.0.is_empty()).then(|| list(&entry.targets.0))),
        ("reason", Some((&entry.reason).into())),
    ]
}

fn gap_keys(gap: &AcceptedGap) -> Keys {
    vec![
        ("cause", Some((&gap.cause).into())),
        ("targets", (!gap.targets.0.is_empty()).then(|| list(&gap.targets.0))),
        ("reason", Some((&gap.reason).into())),
        ("cases", gap.cases.as_deref().map(list)),
    ]
}

fn blessed_keys(blessed: &Blessed) -> Keys {
    let as_toml = |value| Serialize::serialize(value, toml_edit::ser::ValueSerializer::new()).ok();
    let of_apis = blessed.properties.iter().filter_map(|(api, values)| Some((&**api, as_toml(values)?)));
    let properties = Some(InlineTable::from_iter(of_apis)).filter(|table| !table.is_empty());
    vec![
        ("target", Some((&blessed.target).into())),
        ("implementation", Some((&blessed.implementation).into())),
        ("against", blessed.against.as_ref().map(Value::from)),
        ("properties", properties.map(Value::from)),
    ]
}

fn list(items: &[impl AsRef<str>]) -> Value {
    let mut array = Array::from_iter(items.iter().map(AsRef::as_ref));
    if items.len() > 1 && array.to_string().len() > WIDEST_LIST {
        array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
    array.into()
}

struct Writer {
    toml: DocumentMut,
    /// Comments that lost their entry.
    carried: String,
    closing: String,
    position: isize,
}

impl Writer {
    fn tables<T>(&mut self, name: &str, edit: &Edit<T>, keys: fn(&T) -> Keys) {
        let mut old =
            self.toml.remove(name).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default().into_iter();
        let mut tables = ArrayOfTables::new();
        for (before, now) in &edit.entries {
            let mut table = before.as_ref().and_then(|_| old.next()).unwrap_or_default();
            let Some(now) = now else {
                self.carried += &comments_of(&table);
                continue;
            };
            if before.is_none() {
                self.carried += &std::mem::take(&mut self.closing);
            }
            let said = before.as_ref().map(keys).unwrap_or_default();
            let as_text = |value: &Option<Value>| value.as_ref().map(Value::to_string);
            for (index, (key, value)) in keys(now).into_iter().enumerate() {
                if said.get(index).is_none_or(|(_, old)| as_text(old) != as_text(&value)) {
                    set(&mut table, key, value);
                }
            }
            self.put_below_carried(&mut table);
            self.position += 1;
            table.set_position(Some(self.position));
            tables.push(table);
        }
        self.toml[name] = Item::ArrayOfTables(tables);
    }

    fn put_below_carried(&mut self, table: &mut Table) {
        if !self.carried.is_empty() {
            let separator = if self.carried.ends_with('\n') { "" } else { "\n" };
            let own = table.decor().prefix().and_then(RawString::as_str).unwrap_or("\n");
            let prefix = format!("{}{separator}{own}", std::mem::take(&mut self.carried));
            table.decor_mut().set_prefix(prefix);
        }
    }
}

/// Comments that would go with the old value move above the entry.
fn set(table: &mut Table, key: &str, mut value: Option<Value>) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        let mut homeless = inner_comments(old);
        match &mut value {
            Some(value) => *value.decor_mut() = old.decor().clone(),
            None => homeless += &comment_lines(old.decor().suffix()),
        }
        if !homeless.is_empty() {
            let above = format!("{}{homeless}", text_of(table.decor().prefix()));
            table.decor_mut().set_prefix(above);
        }
    }
    match value {
        Some(value) => table[key] = Item::Value(value),
        None => drop(table.remove(key)),
    }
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
