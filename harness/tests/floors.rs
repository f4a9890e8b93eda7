//! Holds the harness to the floors of docs/architecture.md: a module uses only those below it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

const FLOORS: [&str; 7] = [
    "model disk embedded memo",
    "suite process",
    "plan build run judge report",
    "abi exit",
    "engine",
    "bundle repro compare checklist faults probe init show requirements",
    "commands cargo_test",
];

fn floor_of(module: &str) -> usize {
    let floor = FLOORS.iter().position(|modules| modules.split(' ').any(|own| own == module));
    floor.unwrap_or_else(|| panic!("`{module}` is on no floor"))
}

/// Each module with every file of it.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let of_module =
        |path: &Path| path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap().replace(".rs", "");
    files
        .filter(|path| path.extension().is_some_and(|suffix| suffix == "rs"))
        .map(|path| (of_module(&path), fs::read_to_string(&path).unwrap()))
        .filter(|(module, _)| module != "lib" && module != "main")
        .collect()
}

/// The modules that `code` names as `crate::a` or in `crate::{a, b::c}`.
fn used_by(code: &str) -> BTreeSet<String> {
    let (path, inner) =
        (Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap(), Regex::new(r"::(\{[^}]*\}|\w+)|[{}\s]").unwrap());
    let lists = path.captures_iter(code).map(|found| inner.replace_all(&found[1], "").into_owned());
    lists
        .flat_map(|list| list.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

#[test]
fn both_ways_of_naming_a_module_are_seen() {
    let used = used_by("use crate::a::{b, c};\nuse crate::{d, e::{f, g}, h::i};\nfn j() { crate::k::l() }");
    assert_eq!(Vec::from_iter(used), ["a", "d", "e", "h", "k"]);
}

#[test]
fn a_module_uses_only_lower_floors() {
    for (module, code) in sources() {
        for used in used_by(&code).iter().filter(|used| **used != module) {
            assert!(floor_of(used) < floor_of(&module), "`{module}` uses `{used}`");
        }
        assert!(!code.contains("super::super::super"), "`{module}` reaches out through `super`");
    }
}

#[test]
fn plan_judge_and_report_know_nothing_of_files_or_processes() {
    for (module, code) in sources() {
        let allowed = match module.as_str() {
            "plan" | "judge" => ["model", "suite"],
            "report" => ["model", "report"],
            _ => continue,
        };
        for used in used_by(&code).iter().filter(|used| **used != module) {
            assert!(allowed.contains(&used.as_str()), "`{module}` uses `{used}`");
        }
        assert!(!code.contains("std::process"), "`{module}` starts a process");
    }
}
