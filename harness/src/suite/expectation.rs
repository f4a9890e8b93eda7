//! What a case must show for one implementation on one platform.

use super::case::Script;
use super::checks::Checks;
use crate::model::{CaseResult, Record, Verdict};

#[derive(Clone, Debug)]
pub struct Expectation<'a> {
    pub script: &'a Script,
    /// The script's own, or those for a refusal.
    pub checks: &'a Checks,
    /// Properties, parameters and what the platform file says.
    pub settings: Record,
    pub refused: Option<Refused>,
    pub grade: Grade,
}

/// The function whose refusal the platform file asks for.
#[derive(Clone, Debug)]
pub struct Refused {
    pub function: String,
    /// Replaces the case's own, which is about a function that works.
    pub hint: String,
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
