//! What became of one case.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Unsupported,
    Info,
    KnownFailure,
    #[default]
    Skipped,
    Inconclusive,
    Fail,
    Crash,
    Timeout,
    Missing,
    UnexpectedPass,
    Broken,
}

impl Verdict {
    /// The library did wrong.
    pub fn is_defect(self) -> bool {
        matches!(self, Verdict::Fail | Verdict::Crash | Verdict::Timeout | Verdict::Missing)
    }

    pub fn is_finding(self) -> bool {
        self.is_defect() || self == Verdict::UnexpectedPass
    }

    /// A finding, or a test that is itself wrong.
    pub fn fails_the_run(self) -> bool {
        self.is_finding() || self == Verdict::Broken
    }

    /// The case has a reason in place of an outcome.
    pub fn is_withheld(self) -> bool {
        matches!(self, Verdict::Skipped | Verdict::Inconclusive)
    }

    pub fn is_judged(self) -> bool {
        !self.is_withheld() && !matches!(self, Verdict::Info | Verdict::Broken)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// Why a case says nothing about the library.
#[derive(Clone, Debug, PartialEq)]
pub enum Unjudged {
    /// The target, or a legal property of the library, rules the case out.
    DoesNotApply(String),
    /// The case applies, but this machine or this harness cannot judge it.
    Gap { reason: String, remedy: String },
    /// The machine could not set the measurement up this time.
    Inconclusive(String),
    /// The case or its fixture is wrong.
    Broken(String),
}

impl Unjudged {
    pub fn gap(reason: impl Into<String>, remedy: impl Into<String>) -> Unjudged {
        Unjudged::Gap { reason: reason.into(), remedy: remedy.into() }
    }

    pub fn reason(&self) -> &str {
        let (Unjudged::DoesNotApply(reason)
        | Unjudged::Gap { reason, .. }
        | Unjudged::Inconclusive(reason)
        | Unjudged::Broken(reason)) = self;
        reason
    }
}
