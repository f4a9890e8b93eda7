//! Notices a library that hangs so often that waiting for each case would take hours.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::model::{ApiId, CaseResult, Verdict};

pub const FEWEST_TIMEOUTS: usize = 4;
/// Hangs that are rarer than this are worth the wait, since the other verdicts tell something.
pub const ONE_IN: usize = 5;
pub const REASON: &str = "too many cases of this API have timed out";

/// For each API, the timeouts that the baseline does not hold, and all the cases that ran.
#[derive(Default)]
pub struct Hangs(Mutex<HashMap<ApiId, (usize, usize)>>);

impl Hangs {
    pub fn count(&self, result: &CaseResult) {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (timeouts, ran) = counts.entry(result.id.api()).or_default();
        *timeouts += usize::from(result.ungraded_verdict.unwrap_or(result.verdict) == Verdict::Timeout);
        *ran += usize::from(!result.verdict.is_withheld() && result.verdict != Verdict::Missing);
    }

    pub fn are_the_rule(&self, api: &ApiId) -> bool {
        let counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_the_rule = |(timeouts, ran): &&(usize, usize)| *timeouts > 0 && timeouts * ONE_IN >= *ran;
        // A library of many APIs gets one wait in all, and each API one chance to show that it is different.
        let in_all: usize = counts.values().filter(is_the_rule).map(|(timeouts, _)| timeouts).sum();
        in_all >= FEWEST_TIMEOUTS && counts.get(api).filter(is_the_rule).is_some()
    }
}
