//! The bytes that a case hands to its fixture.

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteVec;
use itertools::Itertools;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::files::{SuiteFiles, resolve};

const MAX_BYTES: usize = 256 << 20;

/// An input as it is written: a string, or a table.
#[derive(Clone, Debug)]
pub struct InputSpec(InputTable);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct InputTable {
    text: Option<String>,
    escaped: Option<String>,
    hex: Option<String>,
    file: Option<String>,
    parts: Option<Vec<InputSpec>>,
    times: Option<usize>,
}

impl<'de> Deserialize<'de> for InputSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(InputVisitor).map(InputSpec)
    }
}

struct InputVisitor;

impl<'de> Visitor<'de> for InputVisitor {
    type Value = InputTable;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a string or a table")
    }

    fn visit_str<E>(self, text: &str) -> Result<InputTable, E> {
        Ok(InputTable { text: Some(text.to_owned()), ..InputTable::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<InputTable, A::Error> {
        InputTable::deserialize(MapAccessDeserializer::new(table))
    }
}

/// Repeats are expanded only when the case runs.
#[derive(Clone, Debug)]
pub enum Input {
    Bytes(Vec<u8>),
    Repeated(Vec<Input>, usize),
}

impl InputSpec {
    pub fn resolve(&self, files: &SuiteFiles, folder: &str) -> Result<Input> {
        let table = &self.0;
        let parts = match (&table.text, &table.escaped, &table.hex, &table.file, &table.parts) {
            (Some(text), None, None, None, None) => vec![Input::Bytes(text.clone().into_bytes())],
            (None, Some(escaped), None, None, None) => vec![Input::Bytes(Vec::unescape_bytes(escaped))],
            (None, None, Some(digits), None, None) => {
                vec![Input::Bytes(hex::decode(digits.split_whitespace().join("")).context("bad `hex` input")?)]
            }
            (None, None, None, Some(file), None) => {
                let path = resolve(folder, file);
                vec![Input::Bytes(files.get(&path).with_context(|| format!("the suite has no {path}"))?.to_vec())]
            }
            (None, None, None, None, Some(parts)) => parts.iter().map(|p| p.resolve(files, folder)).try_collect()?,
            _ => bail!("an input needs exactly one of `text`, `escaped`, `hex`, `file` and `parts`"),
        };
        let input = Input::Repeated(parts, table.times.unwrap_or(1));
        ensure!(input.size() <= MAX_BYTES, "the input is over the limit of {} MiB", MAX_BYTES >> 20);
        Ok(input)
    }
}

impl Input {
    fn size(&self) -> usize {
        match self {
            Input::Bytes(bytes) => bytes.len(),
            Input::Repeated(parts, times) => parts.iter().map(Input::size).sum::<usize>().saturating_mul(*times),
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Input::Bytes(bytes) => bytes.clone(),
            Input::Repeated(parts, times) => parts.iter().map(Input::bytes).concat().repeat(*times),
        }
    }
}
