//! What a case must show for one implementation on one platform.

use super::case::Script;
use super::checks::Checks;
use super::document::Origin;
use crate::model::{CaseResult, Record, Value, Verdict};

#[derive(Clone, Debug)]
pub struct Expectation<'a> {
    pub script: &'a Script,
    /// The script's own, or those for a refusal.
    pub checks: &'a Checks,
    /// Properties, parameters and what the platform file says.
    pub settings: Record,
    pub refused: Option<Box<Refused>>,
    pub grade: Grade,
}

/// The function whose refusal the platform file asks for.
#[derive(Clone, Debug)]
pub struct Refused {
    pub function: String,
    pub refusal: Value,
    pub origin: Origin,
}

impl Refused {
    /// Replaces the case's own hint, which is about a function that ought to work.
    pub fn hint(&self, it_works: bool) -> String {
        let Refused { function, refusal, origin } = self;
        let cause = match it_works {
            true => format!("{function} works, but {origin} refuses it with {refusal}; declare"),
            false => format!("{origin} refuses {function} with {refusal}; if you mean to implement it, declare"),
        };
        format!("{cause} that with supports = [\"{function}\"] in the manifest, or --set {function}=supported")
    }
}

/// What the level that is judged makes of a case.
#[derive(Clone, Copy, Debug)]
pub struct Grade {
    /// `pass`, `unsupported`, or `info`.
    pub on_success: Verdict,
    /// If not, a wrong result is only recorded.
    pub is_judged: bool,
}

impl Grade {
    pub fn apply(self, result: CaseResult) -> CaseResult {
        match result.verdict {
            Verdict::Pass => CaseResult { verdict: self.on_success, ..result },
            wrong @ (Verdict::Fail | Verdict::Crash | Verdict::Timeout) if !self.is_judged => {
                CaseResult { verdict: Verdict::Info, ungraded_verdict: Some(wrong), ..result }
            }
            _ => result,
        }
    }
}
