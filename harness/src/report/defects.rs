//! Groups failing cases by their cause, as far as results can tell it.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::symptoms::{self, Symptom};
use crate::model::text::count;
use crate::model::{ApiId, CaseResult, RequirementId, Results, Verdict};

/// Cases that share a symptom, or that break the same rule in the same way.
pub struct Defect<'a> {
    /// The smallest comes first.
    pub cases: Vec<&'a CaseResult>,
}

/// What the cases of a defect have in common.
#[derive(Clone, Eq, Hash, PartialEq)]
pub enum Likeness<'a> {
    /// The baseline's reason.
    Cause(&'a str),
    /// The library lacks it, or answers it where the platform refuses it.
    Function(&'a str),
    /// One failed assertion is one defect, whichever rule led there.
    LastWords(&'a str),
    Symptom(Symptom<'a>),
    Manner {
        /// The first that the case covers. Further ones would split a defect by every combination of rules.
        rule: Option<&'a RequirementId>,
        ending: Option<&'a str>,
        /// Each failed check, the side that it fails on, and whether its values repeat.
        checks: Vec<(&'a str, Option<&'a str>, bool)>,
    },
}

/// Every defect of a run, from the gravest: new before known, then crashes, then by level and size.
pub fn of(results: &Results) -> Vec<Defect<'_>> {
    let mut groups = IndexMap::<(ApiId, Verdict, Likeness), Vec<&CaseResult>>::new();
    let failing = results.cases.iter().filter(|case| case.verdict.fails_the_run() || is_known(case));
    let by_id: HashMap<&str, &CaseResult> = failing.clone().map(|case| (&*case.id, case)).collect();
    let kinds = kinds(&failing.clone().collect_vec());
    for case in failing {
        // A circumstance is not to blame where the case fails without it too.
        let plain = case.circumstance.as_ref().and(case.id.rsplit_once('.')).and_then(|(id, _)| by_id.get(id));
        let leader = plain.copied().filter(|plain| plain.verdict == case.verdict).unwrap_or(case);
        let likeness = cause_of(case).map_or_else(|| kinds[&*leader.id].clone(), Likeness::Cause);
        groups.entry((case.id.api(), case.verdict, likeness)).or_default().push(case);
    }
    let defects = groups.into_values().map(|mut cases| {
        cases.sort_by_cached_key(|case| (size(case), &case.id));
        Defect { cases }
    });
    defects.sorted_by_cached_key(|defect| (defect.rank(), &defect.example().id)).collect()
}

/// Those that fail the run.
pub fn new_in(results: &Results) -> Vec<Defect<'_>> {
    of(results).into_iter().filter(|defect| !defect.is_known()).collect()
}

/// By the id of each case. It takes no help from a baseline.
fn kinds<'a>(cases: &[&'a CaseResult]) -> HashMap<&'a str, Likeness<'a>> {
    let symptoms = cases.iter().map(|case| symptoms::of(case)).collect_vec();
    let spread = symptoms.iter().flatten().counts();
    let own = cases.iter().zip(&symptoms).map(|(case, own)| {
        // Any two numbers have a factor and an offset, so those tell something only where cases share them.
        let is_telling = |that: &&Symptom| spread[that] > 2 || !matches!(that, Symptom::Factor(_) | Symptom::Offset(_));
        let best = own.iter().filter(is_telling).min_by_key(|that| Reverse(spread[that]));
        best.filter(|_| case.missing_function.is_none() && case.unrefused.is_none()).cloned()
    });
    let own = own.collect_vec();
    let with_rules = cases.iter().zip(&own).filter_map(|(case, own)| Some((case.covers.first()?, own.as_ref()?)));
    let of_rules = with_rules.into_group_map();
    let kinds = cases.iter().zip(&own).map(|(case, own)| {
        // A summary tells too little to count as a second defect of its rule.
        let of_its_rule =
            case.covers.first().and_then(|rule| of_rules.get(rule)).filter(|_| symptoms::is_summed_up(case));
        let usual = of_its_rule.and_then(|all| all.iter().copied().min_by_key(|that| Reverse(spread[that])));
        (&*case.id, own.as_ref().or(usual).cloned().map_or_else(|| likeness(case), Likeness::Symptom))
    });
    kinds.collect()
}

/// How one case fails, taken alone.
pub fn likeness(case: &CaseResult) -> Likeness<'_> {
    let has_aborted = case.reason.as_ref().is_some_and(|reason| reason.ends_with("SIGABRT"));
    let last_words = case.output.as_ref().and_then(|output| output.lines().next_back()).filter(|_| has_aborted);
    let checks = case.failures.iter().map(|that| (that.check.as_str(), that.side.as_deref(), that.values.is_some()));
    match (case.missing_function.as_ref().or(case.unrefused.as_ref()), last_words) {
        (Some(function), _) => Likeness::Function(function),
        (None, Some(words)) => Likeness::LastWords(words),
        (None, None) => Likeness::Manner {
            rule: case.covers.first(),
            ending: case.reason.as_deref(),
            checks: checks.sorted().dedup().collect(),
        },
    }
}

impl<'a> Defect<'a> {
    pub fn example(&self) -> &'a CaseResult {
        self.cases[0]
    }

    pub fn is_known(&self) -> bool {
        is_known(self.example())
    }

    /// The baseline's reason, if someone has written one.
    pub fn cause(&self) -> Option<&'a str> {
        cause_of(self.example())
    }

    /// The function that is absent or still a stub, if that is all that is wrong.
    pub fn missing_function(&self) -> Option<&'a str> {
        self.example().missing_function.as_deref()
    }

    /// Such as `3 cases`.
    pub fn extent(&self) -> String {
        count(self.cases.len(), "case")
    }

    fn rank(&self) -> impl Ord + use<> {
        let gravity = self.cases.iter().map(|case| match (case.verdict, case.verdict_before_baseline()) {
            (Verdict::Broken, _) => 0,
            (_, Verdict::Crash | Verdict::Timeout) => 1,
            (_, Verdict::Fail) => 2,
            (Verdict::UnexpectedPass, _) => 3,
            _ => 4,
        });
        let level = self.cases.iter().map(|case| case.level).min();
        (self.is_known(), gravity.min(), level, Reverse(self.cases.len()))
    }
}

fn is_known(case: &CaseResult) -> bool {
    case.verdict == Verdict::KnownFailure
}

/// `--bless` gives a new entry the case's own headline, which names no cause.
fn cause_of(case: &CaseResult) -> Option<&str> {
    let is_written = |reason: &&str| !reason.starts_with("observed ") && Some(*reason) != case.reason.as_deref();
    case.baseline.as_deref().filter(|_| is_known(case)).filter(is_written)
}

/// The best example needs no special circumstance, fails every time, and is given the least.
fn size(case: &CaseResult) -> impl Ord + use<> {
    let is_rare = case.repeats.as_ref().is_some_and(|repeats| repeats.failed < repeats.runs);
    let params: usize = case.params.values().map(|value| value.to_argument().len()).sum();
    (case.circumstance.is_some(), is_rare, case.input.as_ref().map_or(u64::MAX, |input| input.bytes), params)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{FailedCheck, Given, Level, Value};

    fn failing(name: &str, rule: &str, side: &str) -> CaseResult {
        let failures = vec![FailedCheck { check: "sum".into(), side: Some(side.into()), ..FailedCheck::default() }];
        let (id, covers) = (format!("api::group::{name}").as_str().into(), vec![rule.into()]);
        CaseResult { id, covers, failures, verdict: Verdict::Fail, ..CaseResult::default() }
    }

    fn killed(name: &str, rule: &str, signal: &str) -> CaseResult {
        let (reason, output) = (Some(format!("the process was killed by {signal}")), Some("lock held".to_owned()));
        CaseResult { verdict: Verdict::Crash, failures: Vec::new(), reason, output, ..failing(name, rule, "") }
    }

    fn known(case: CaseResult, reason: &str) -> CaseResult {
        CaseResult { verdict: Verdict::KnownFailure, baseline: Some(reason.into()), ..case }
    }

    fn groups(cases: Vec<CaseResult>) -> Vec<String> {
        let results = Results { cases, ..Results::default() };
        let names = |defect: &Defect| defect.cases.iter().map(|case| case.id.replace("api::group::", "")).join(" ");
        of(&results).iter().map(names).collect()
    }

    #[test]
    fn a_defect_is_one_rule_broken_in_one_way() {
        let cases = [("a", "R1", "above"), ("b", "R1", "below"), ("c", "R2", "above"), ("d", "R1", "above")];
        assert_eq!(groups(cases.map(|(name, rule, side)| failing(name, rule, side)).into()), ["a d", "b", "c"]);
    }

    fn wrong(name: &str, rule: &str, observed: &str, allowed: &str) -> CaseResult {
        let mut case = failing(name, rule, "different");
        (case.failures[0].observed, case.failures[0].allowed) = (observed.into(), allowed.into());
        case
    }

    #[test]
    fn texts_that_go_wrong_alike_are_one_defect_across_rules() {
        let cases = vec![
            wrong("a", "R1", r#"sum = "it''s""#, r#""it's""#),
            wrong("b", "R2", r#"all[0].key = "''""#, r#""'""#),
            wrong("quoted", "R1", r#"sum = "\"x\"""#, r#""x""#),
            wrong("folded", "R1", r#"sum = "a\n b""#, r#""a b""#),
        ];
        assert_eq!(groups(cases), ["a b", "folded", "quoted"]);
    }

    #[test]
    fn one_factor_or_one_message_is_one_defect() {
        let observing = |name, rule, key: &str, text: &str| {
            let observations = [(key.to_owned(), Value::Text(text.into()))].into_iter().collect();
            CaseResult { observations, ..failing(name, rule, "different") }
        };
        let sentences = [("a", "R1", "it gives 6, not 3"), ("b", "R2", "it has 0.5 s, not between 0.2499 and 0.2501")];
        let sentences = sentences.into_iter().chain([("c", "R3", "it is 8, not 4"), ("d", "R1", "it is 9, not 3")]);
        assert_eq!(
            groups(sentences.map(|(name, rule, text)| observing(name, rule, "sum", text)).collect()),
            ["a b c", "d"]
        );
        let messages = [("a", "R1", "1:2: no key"), ("b", "R2", "30:4: no key"), ("c", "R1", "1:2: no tag")];
        assert_eq!(
            groups(messages.map(|(name, rule, text)| observing(name, rule, "message", text)).into()),
            ["a b", "c"]
        );
    }

    #[test]
    fn crashes_come_first_then_must_and_known_failures_last() {
        let must = CaseResult { level: Level::Must, ..failing("must", "R2", "above") };
        let cases = vec![
            known(killed("known", "R4", "SIGSEGV"), "Old."),
            failing("should", "R1", "above"),
            must,
            killed("crash", "R3", "SIGSEGV"),
        ];
        assert_eq!(groups(cases), ["crash", "must", "should", "known"]);
    }

    #[test]
    fn the_example_has_the_least_input() {
        let given = |name, bytes| CaseResult { input: Some(Given::new(b"", bytes)), ..failing(name, "R1", "above") };
        assert_eq!(groups(vec![given("large", 90), given("small", 9)]), ["small large"]);
    }

    #[test]
    fn a_circumstance_is_a_defect_only_where_the_plain_case_passes() {
        let forked = |name| CaseResult { circumstance: Some("fork".into()), ..failing(name, "FORK", "above") };
        assert_eq!(
            groups(vec![forked("a.fork"), forked("b.fork"), failing("a", "R1", "above")]),
            ["a a.fork", "b.fork"]
        );
    }

    #[test]
    fn only_an_assertion_joins_crashes_across_rules() {
        assert_eq!(groups(vec![killed("a", "R1", "SIGABRT"), killed("b", "R2", "SIGABRT")]), ["a b"]);
        assert_eq!(groups(vec![killed("a", "R1", "SIGSEGV"), killed("b", "R2", "SIGSEGV")]), ["a", "b"]);
    }

    #[test]
    fn a_written_reason_decides_and_a_blessed_one_does_not() {
        let [a, b, c] = [("a", "R1"), ("b", "R2"), ("c", "R1")].map(|(name, rule)| failing(name, rule, "above"));
        let with =
            |reasons: [&str; 3]| [&a, &b, &c].into_iter().zip(reasons).map(|(x, r)| known(x.clone(), r)).collect();
        assert_eq!(groups(with(["Narrow.", "Narrow.", "Racy."])), ["a b", "c"]);
        assert_eq!(groups(with(["observed 1; allowed 0", "observed 1; allowed 0", "observed 2"])), ["a c", "b"]);
    }
}
