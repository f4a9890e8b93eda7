//! Names that must not be mixed up.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($name:ident) => {
        #[derive(Clone, Debug, Default, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(transparent)]
        pub struct $name(String);

        impl From<&str> for $name {
            fn from(text: &str) -> $name {
                $name(text.to_owned())
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                self
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }
    };
}

id!(ApiId);
id!(CaseId);
id!(RequirementId);

impl CaseId {
    /// The group of the cases that `--input` makes of the user's files.
    pub const INPUT_GROUP: &str = "input";

    pub fn new(api: &ApiId, group: &str, name: &str) -> CaseId {
        CaseId(format!("{api}::{group}::{name}"))
    }

    pub fn api(&self) -> ApiId {
        self.split("::").next().unwrap_or_default().into()
    }

    pub fn is_input(&self) -> bool {
        self.split("::").nth(1) == Some(CaseId::INPUT_GROUP)
    }
}
