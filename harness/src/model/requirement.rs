//! A rule of an API, and how strictly it binds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::RequirementId;

/// Ordered from the strictest.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Must,
    #[default]
    Should,
    Info,
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Requirement {
    pub id: RequirementId,
    pub level: Level,
    pub rule: String,
    pub source: String,
    pub functions: Vec<String>,
    /// It need not have a case or a fault yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub draft: bool,
}
