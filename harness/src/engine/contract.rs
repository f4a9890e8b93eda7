//! Judges a case by its own checks.

use anyhow::Result;

use super::source::{Source, Standard};
use crate::judge;
use crate::model::CaseResult;
use crate::plan::Step;
use crate::suite::Case;

pub struct Contract;

impl Standard for Contract {
    fn judge(&self, source: &dyn Source, case: &Case) -> Result<CaseResult> {
        Ok(match source.profile(&case.id.api())?.step(case) {
            Step::Settled(result) => *result,
            Step::Inspect(check, grade) => grade.apply(source.inspect(case, check)?),
            Step::Run(expectation) => match source.execute(case, expectation.script)? {
                Ok(execution) => judge::judge(case, &expectation, &execution),
                Err(why) => case.unjudged(why),
            },
        })
    }
}
