//! The boxes of one API: which cases stand behind each, and why it is as it is.

use itertools::Itertools;

use super::trial::{Showing, Standing, Trial};
use crate::model::{CaseResult, Level, Requirement};
use crate::suite::{Api, Case, HeaderCheck};

#[derive(Clone, Copy)]
pub enum State<'a> {
    Proved,
    /// Only the refusal was checked.
    Refused,
    /// No rule about the function is judged here, so it only has to exist.
    Exists,
    /// Nothing could tick it, for this reason.
    NoBox(&'static str),
    Unwritten {
        is_stub: bool,
    },
    NotRun,
    /// This case is the reason.
    Open(&'a CaseResult),
}

pub struct Boxes<'a> {
    pub api: &'a Api,
    pub trials: Vec<Trial<'a>>,
}

impl<'a> State<'a> {
    fn of(showing: Showing<'a>) -> State<'a> {
        match (showing.standing, showing.example) {
            (Standing::Proved, _) => State::Proved,
            (Standing::Refused, _) => State::Refused,
            (Standing::DoesNotApply, _) => State::NoBox("does not apply here"),
            (_, Some(result)) => State::Open(result),
            (_, None) => State::NotRun,
        }
    }

    pub fn is_ticked(self) -> bool {
        matches!(self, State::Proved | State::Refused | State::Exists)
    }
}

impl<'a> Boxes<'a> {
    pub fn rules_of(&self, function: &String) -> impl Iterator<Item = &'a Requirement> {
        self.api.requirements.values().filter(move |rule| rule.functions.contains(function))
    }

    /// Those of no function. A port that uses the shipped headers has none to compare.
    pub fn general_rules(&self) -> impl Iterator<Item = &'a Requirement> {
        let has_result = |case: &&Case| self.trials.iter().any(|trial| trial.result(case).is_some());
        self.api.requirements.values().filter(move |rule| {
            let compares_headers = HeaderCheck::behind(&rule.id).is_some_and(HeaderCheck::needs_own_headers);
            rule.functions.is_empty() && (!compares_headers || self.cases_of(rule, None).iter().any(has_result))
        })
    }

    pub fn function(&self, name: &String) -> State<'a> {
        if let Some(state) = self.unwritten(name) {
            return state;
        }
        let own = self.api.cases.iter().filter(|case| subjects(case).contains(name));
        let cases = own.chain(self.rules_of(name).flat_map(|rule| self.cases_of(rule, Some(name))));
        let (recorded, judged): (Vec<_>, Vec<_>) = cases.partition(|case| case.level == Level::Info);
        if judged.is_empty() && recorded.is_empty() {
            return State::NoBox("no case tests it yet");
        }
        match State::of(Showing::over(&self.trials, &judged)) {
            State::NoBox(_) => match State::of(Showing::over(&self.trials, &recorded)) {
                State::Proved | State::Refused => State::Exists,
                other => other,
            },
            state => state,
        }
    }

    /// As it bears on `function`, if it is listed under one.
    pub fn rule(&self, rule: &Requirement, function: Option<&String>) -> State<'a> {
        let cases = self.cases_of(rule, function);
        if rule.level == Level::Info {
            return State::NoBox("only recorded");
        }
        if cases.is_empty() {
            return State::NoBox("a draft, with no case yet");
        }
        match State::of(Showing::over(&self.trials, &cases)) {
            state @ State::NoBox(_) => state,
            // Cases can pass by doing without the function.
            state => function.and_then(|name| self.unwritten(name)).unwrap_or(state),
        }
    }

    fn unwritten(&self, name: &str) -> Option<State<'a>> {
        let found = self.trials.iter().flat_map(|trial| &trial.unwritten).find(|function| function.name == name);
        found.map(|function| State::Unwritten { is_stub: function.stub })
    }

    /// Where a rule has cases for each of its functions, those of the others say nothing of this one.
    fn cases_of(&self, rule: &Requirement, function: Option<&String>) -> Vec<&'a Case> {
        let mut cases = self.api.cases.iter().filter(|case| case.covers.contains(&rule.id)).collect_vec();
        if let Some(name) = function.filter(|name| cases.iter().any(|case| subjects(case).contains(name))) {
            cases.retain(|case| subjects(case).is_empty() || subjects(case).contains(name));
        }
        cases
    }
}

fn subjects(case: &Case) -> &[String] {
    case.script().map_or(&[], |script| &script.subject)
}
