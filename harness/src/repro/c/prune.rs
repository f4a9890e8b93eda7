//! Drops what a program does not use.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::items::{Item, is_word};

const NEEDED_BY: &str = "/* needed by: ";

/// Keeps `main`, the roots, what declares nothing, and all that these name.
/// An `#include` with the comment `/* needed by: NAME... */` stays only if one of those names does.
pub fn prune(items: Vec<Item>) -> Vec<Item> {
    let declarers = items.iter().enumerate().flat_map(|(at, item)| item.declares.iter().map(move |name| (&**name, at)));
    let declarers: HashMap<&str, Vec<usize>> = declarers.into_group_map();
    let is_root = |item: &Item| item.is_root || item.declares.is_empty() || item.declares == ["main"];
    let (mut pending, mut kept, mut named) =
        (items.iter().positions(is_root).collect_vec(), HashSet::new(), HashSet::new());
    while let Some(at) = pending.pop() {
        if kept.insert(at) && !matches!(items[at].directive(), Some("include" | "undef")) {
            let words = items[at].tokens.iter().filter(|token| is_word(token) && named.insert(token.to_string()));
            pending.extend(words.filter_map(|word| declarers.get(word.as_str())).flatten());
        }
    }
    let is_wanted = |item: &Item| match item.directive() {
        Some("undef") => item.code().get(2).is_some_and(|name| named.contains(*name) || !declarers.contains_key(name)),
        Some("include") => {
            let users = item.tokens.iter().find_map(|token| token.strip_prefix(NEEDED_BY));
            users.is_none_or(|users| users.split(' ').any(|name| named.contains(name)))
        }
        _ => true,
    };
    let used = items.iter().enumerate().filter(|(at, item)| kept.contains(at) && is_wanted(item));
    tidied(used.map(|(_, item)| item.clone()))
}

/// Without repeated includes, and without conditionals that hold nothing.
fn tidied(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let (mut tidy, mut included, mut depth) = (Vec::<Item>::new(), HashSet::new(), 0);
    for item in items {
        match item.directive() {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => {
                depth -= 1;
                while tidy.pop_if(|last| matches!(last.directive(), Some("else" | "elif"))).is_some() {}
                if tidy.pop_if(|last| last.directive().is_some_and(|name| name.starts_with("if"))).is_some() {
                    continue;
                }
            }
            Some("include") if included.contains(&item.code().concat()) => continue,
            Some("include") if depth == 0 => drop(included.insert(item.code().concat())),
            _ => {}
        }
        tidy.push(item);
    }
    tidy
}

pub fn text_of(items: &[Item]) -> String {
    let text = items.iter().flat_map(|item| &item.tokens).filter(|token| !token.starts_with(NEEDED_BY)).join("");
    let lines = text.trim().lines().dedup_by(|one, next| one.trim().is_empty() && next.trim().is_empty());
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}
