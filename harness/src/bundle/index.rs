//! `bundle.json`: all that judging needs to know besides the suite and the results.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::disk::json;
use crate::model::{ApiId, CaseId, CaseResult, FORMAT, Level, Record};

pub const FILE: &str = "bundle.json";
pub const SUITE: &str = "suite";
pub const BASELINE: &str = "baseline.toml";

#[derive(Deserialize, Serialize)]
pub struct Index {
    pub format: u32,
    /// Results carry it, so that another bundle's are not judged as this one's.
    pub id: String,
    pub implementation: String,
    pub is_reference: bool,
    /// A name, or the absolute path of the user's file.
    pub platform: String,
    /// Neither `--platform` nor `--target` was given.
    pub is_for_this_system: bool,
    pub target: Option<String>,
    pub level: Level,
    pub strict: bool,
    pub shard: Option<String>,
    #[serde(default)]
    pub selection: Vec<String>,
    pub has_own_headers: bool,
    pub has_baseline: bool,
    pub properties: Record,
    pub supports: Vec<String>,
    pub apis: IndexMap<ApiId, ApiIndex>,
    /// For a shard: the APIs whose cases were dealt out.
    #[serde(default)]
    pub dealt_from: Vec<ApiId>,
    #[serde(default)]
    pub shipments: Vec<Shipment>,
}

/// A library, a source or a header, as it went into the bundle.
#[derive(Deserialize, Serialize)]
pub struct Shipment {
    pub name: PathBuf,
    pub digest: String,
    /// None unless it is the user's.
    pub original: Option<Original>,
}

#[derive(Deserialize, Serialize)]
pub struct Original {
    /// As the user wrote it.
    pub named: String,
    pub path: PathBuf,
}

impl Shipment {
    pub fn is_header(&self) -> bool {
        self.name.iter().nth(1).is_some_and(|folder| folder.as_encoded_bytes().starts_with(b"include"))
    }
}

#[derive(Default, Deserialize, Serialize)]
pub struct ApiIndex {
    /// For each property that is probed, the number of its run.
    pub probes: IndexMap<String, usize>,
    pub cases: IndexMap<CaseId, Vec<Variant>>,
    /// The results of header cases, which need a compiler that tickproof can drive.
    pub inspected: Vec<CaseResult>,
}

/// A run of a case with one guess at the properties that its fixture is told.
#[derive(Deserialize, Serialize)]
pub struct Variant {
    pub run: usize,
    pub params: Vec<String>,
}

impl Index {
    pub fn read(folder: &Path) -> Result<Index> {
        json::read(&folder.join(FILE), FORMAT).with_context(|| format!("cannot read the bundle {}", folder.display()))
    }

    pub fn suite(folder: &Path) -> PathBuf {
        folder.join(SUITE)
    }

    /// The known failures that the bundle was written with.
    pub fn baseline(&self, folder: &Path) -> Option<PathBuf> {
        self.has_baseline.then(|| folder.join(BASELINE))
    }
}
