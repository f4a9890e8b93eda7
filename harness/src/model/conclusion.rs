//! What a run came to. Every report, `cargo test` and the exit status take it from here.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use super::text::{count, printable};
use super::{CaseResult, Level, Results, Verdict};

/// Ordered from the best, so that the worst of several runs is their maximum.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Conforms,
    Incomplete,
    DoesNotConform,
    Error,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Status::Conforms => 0,
            Status::DoesNotConform => 1,
            Status::Error => 2,
            Status::Incomplete => 3,
        }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Conclusion {
    pub status: Status,
    /// They follow the implementation's name.
    pub words: String,
    /// What made the run an error or incomplete, and what the words leave out. Each is printable.
    pub notes: Vec<String>,
    /// The verdict whose colour the words take.
    pub tone: Verdict,
}

impl Conclusion {
    /// The first that fits wins: an error, a finding, a gap.
    pub fn of(results: &Results) -> Conclusion {
        let tally = |test: &dyn Fn(&CaseResult) -> bool| results.cases.iter().filter(|case| test(case)).count();
        let counted = |number: usize, text: String| (number > 0).then_some(text);
        let (good, bad) = match results.against.as_deref().map(printable) {
            Some(other) => (format!("agrees with {other}"), format!("differs from {other}")),
            None => ("conforms".to_owned(), "does not conform".to_owned()),
        };
        let conclude = |status, words: String, tone, notes: Vec<String>| Conclusion {
            status,
            words,
            tone,
            notes: notes.iter().map(|note| printable(note)).collect(),
        };
        let error = |notes| conclude(Status::Error, "was not judged".to_owned(), Verdict::Skipped, notes);

        let broken = results.cases.iter().filter(|case| case.verdict == Verdict::Broken).collect_vec();
        let broken = broken.first().map(|first| {
            let others = counted(broken.len() - 1, format!(" (and {} more)", broken.len() - 1)).unwrap_or_default();
            first.mistake() + &others
        });
        let errors = results.errors.iter().cloned().chain(broken).collect_vec();
        if !errors.is_empty() {
            return error(errors);
        }
        let open = results.open_gaps().count();
        let lacking = counted(open, format!("{} could not be judged", count(open, "case")));
        let lacking = lacking.into_iter().chain(results.absences.clone()).collect_vec();
        let accepted = tally(&|case| case.is_gap_at(results.level)) - open;
        let ruled_out = tally(&|case| case.verdict == Verdict::Skipped && case.remedy.is_none());
        let refused = tally(&|case| case.verdict == Verdict::Unsupported);
        let died = tally(&CaseResult::died_unjudged);
        let left_out = [
            counted(accepted, count(accepted, "accepted gap")),
            counted(ruled_out + refused, format!("features absent for {}", count(ruled_out + refused, "case"))),
            counted(died, format!("{} crashed or hung", count(died, "unjudged case"))),
            (results.level == Level::Must).then(|| "only must was judged".to_owned()),
            results.part().map(|part| format!("only {part}")),
        ];
        let notes = lacking.iter().cloned().chain(left_out.into_iter().flatten()).collect();

        if !results.baseline_errors.is_empty() || tally(&|case| case.verdict.is_finding()) > 0 {
            return conclude(Status::DoesNotConform, bad, Verdict::Fail, notes);
        }
        if tally(&|case| case.verdict.is_judged()) == 0 {
            let why = lacking.first().map_or("every chosen case is info or skipped", String::as_str);
            return error(vec![format!("nothing was judged: {why}")]);
        }
        if !lacking.is_empty() {
            return conclude(Status::Incomplete, "is incomplete".to_owned(), Verdict::Inconclusive, notes);
        }
        match tally(&|case| case.verdict == Verdict::KnownFailure) {
            0 => conclude(Status::Conforms, good, Verdict::Pass, notes),
            _ => conclude(Status::Conforms, good + ", known failures aside", Verdict::KnownFailure, notes),
        }
    }

    /// An error comes as one, with its causes.
    pub fn into_status(self) -> Result<Status> {
        ensure!(!self.is_error(), "{}", self.notes.join("\n"));
        Ok(self.status)
    }

    pub fn is_error(&self) -> bool {
        self.status == Status::Error
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Verdict::{Broken, Fail, Inconclusive, Info, KnownFailure, Pass, Skipped, UnexpectedPass};
    use super::*;

    fn case(verdict: Verdict) -> CaseResult {
        CaseResult { verdict, ..CaseResult::default() }
    }

    fn gap() -> CaseResult {
        CaseResult { remedy: Some("use two cores".to_owned()), ..case(Skipped) }
    }

    fn run_of(cases: Vec<CaseResult>) -> Results {
        Results { cases, ..Results::default() }
    }

    #[rstest]
    #[case(vec![case(Pass), case(KnownFailure), case(Info), case(Skipped)], 0)]
    #[case(vec![case(Pass), gap()], 3)]
    #[case(vec![case(Pass), case(Inconclusive)], 3)]
    #[case(vec![case(Pass), CaseResult { baseline: Some("One core.".into()), ..gap() }], 0)]
    #[case(vec![case(Pass), CaseResult { level: Level::Info, ..gap() }], 0)]
    #[case(vec![case(Fail), gap()], 1)]
    #[case(vec![case(UnexpectedPass)], 1)]
    #[case(vec![case(Fail), case(Broken)], 2)]
    #[case(vec![case(Info), gap()], 2)]
    #[case(vec![], 2)]
    fn the_first_row_that_fits_wins(#[case] cases: Vec<CaseResult>, #[case] exit_code: u8) {
        assert_eq!(Conclusion::of(&run_of(cases)).status.exit_code(), exit_code);
    }

    #[test]
    fn what_belongs_to_no_case_counts_too() {
        let (passing, said) = (run_of(vec![case(Pass)]), vec!["something".to_owned()]);
        let status = |results: Results| Conclusion::of(&results).status;
        assert_eq!(status(Results { errors: said.clone(), ..passing.clone() }), Status::Error);
        assert_eq!(status(Results { baseline_errors: said.clone(), ..passing.clone() }), Status::DoesNotConform);
        assert_eq!(status(Results { absences: said, ..passing }), Status::Incomplete);
        assert_eq!(status(Results { level: Level::Must, ..run_of(vec![case(Pass), gap()]) }), Status::Conforms);
    }

    #[test]
    fn conforming_names_what_it_leaves_out() {
        let accepted = CaseResult { baseline: Some("One core.".into()), ..gap() };
        let died = CaseResult { ungraded_verdict: Some(Verdict::Crash), ..case(Info) };
        let cases = vec![case(KnownFailure), accepted, case(Skipped), died];
        let Conclusion { words, notes, .. } =
            Conclusion::of(&Results { selection: vec!["sums".into()], ..run_of(cases) });
        assert_eq!(words, "conforms, known failures aside");
        assert_eq!(
            notes,
            ["1 accepted gap", "features absent for 1 case", "1 unjudged case crashed or hung", "only sums"]
        );
    }
}
