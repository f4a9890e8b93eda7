//! Finds the functions of a skeleton that are still stubs, so that cases treat them as absent.

use std::fs;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::library::Form;
use super::link_line::LinkLine;
use crate::model::{STUB_PREFIX, stub_helper};
use crate::suite::{Api, Manifest};

pub fn find(line: &LinkLine, api: &Api, manifest: &Manifest) -> Result<Vec<String>> {
    let helper = stub_helper(&api.id);
    let mut stubs = Vec::new();
    for part in &line.parts {
        if part.library.form != Form::Object && !part.library.defined.contains(&helper) {
            continue;
        }
        let code = fs::read(&part.library.path).with_context(|| format!("cannot read {}", part.named.display()))?;
        let names = code.split_str(STUB_PREFIX).skip(1).filter_map(|rest| rest.split_once_str("\n")?.0.to_str().ok());
        let is_supplied_here = |name: &&str| {
            let first = line.first_to_define(manifest.symbol(name));
            api.functions.contains_key(*name) && first.is_some_and(|first| first.library.path == part.library.path)
        };
        stubs.extend(names.filter(is_supplied_here).map(str::to_owned));
    }
    Ok(stubs)
}
