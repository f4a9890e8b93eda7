//! The cases that have no verdict on the library, grouped by why.

use itertools::Itertools;

use crate::model::text::printable;
use crate::model::{CaseResult, Results, Verdict};

/// Ordered from the least pressing, so that what needs an answer stands nearest to the conclusion.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    /// It does not apply, or its level is not judged.
    Harmless(Verdict),
    Accepted,
    /// It crashed or hung, at a level that is not judged.
    Died(Verdict),
    /// It leaves the run incomplete.
    Open,
}

pub struct Gap<'a> {
    pub kind: Kind,
    pub cases: Vec<&'a CaseResult>,
}

pub fn of(results: &Results) -> Vec<Gap<'_>> {
    let kind = |case: &CaseResult| match case.ungraded_verdict {
        Some(verdict) => Kind::Died(verdict),
        None if case.is_open_gap_at(results.level) => Kind::Open,
        None if case.is_gap_at(results.level) => Kind::Accepted,
        None => Kind::Harmless(case.verdict),
    };
    let unjudged = results.cases.iter().filter(|case| case.verdict.is_withheld() || case.died_unjudged());
    let groups = unjudged.into_group_map_by(|case| (kind(case), case.headline(), &case.remedy));
    groups.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|((kind, ..), cases)| Gap { kind, cases }).collect()
}

/// Those that someone should look into, from the most pressing.
pub fn pressing(results: &Results) -> Vec<Gap<'_>> {
    of(results).into_iter().rev().filter(|gap| gap.kind > Kind::Accepted).collect()
}

impl Gap<'_> {
    pub fn label(&self) -> String {
        match self.kind {
            Kind::Harmless(verdict) => verdict.to_string(),
            Kind::Accepted => "accepted gap".to_owned(),
            Kind::Died(verdict) => format!("{verdict}, not judged at this level"),
            Kind::Open => "not judged".to_owned(),
        }
    }

    /// Why, and which cases.
    pub fn reason(&self) -> String {
        printable(&format!("{} ({})", self.cases[0].headline(), super::summary::first_and_more(&self.cases)))
    }

    /// What to do about it, with a label.
    pub fn advice(&self) -> Option<(&'static str, String)> {
        let example = self.cases[0];
        match self.kind {
            Kind::Open => Some(("to get it judged", printable(example.remedy.as_deref().unwrap_or("run it again")))),
            Kind::Died(_) => Some(("rerun", printable(&example.rerun))),
            Kind::Harmless(_) | Kind::Accepted => None,
        }
    }

    /// All of it in one line.
    pub fn sentence(&self) -> String {
        let advice = self.advice().map(|(label, text)| format!("; {label}: {text}"));
        format!("{}: {}{}", self.label(), self.reason(), advice.unwrap_or_default())
    }
}
