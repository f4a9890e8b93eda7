//! `repro.c`: the account of a case, and the `main` that runs its fixture and checks it.

use itertools::Itertools;

use super::checks::{self, literal};
use crate::model::CaseResult;
use crate::model::text::printable;
use crate::suite::{Api, Case, Expectation};

pub struct Program<'a> {
    pub api: &'a Api,
    pub case: &'a Case,
    pub expectation: &'a Expectation<'a>,
    /// What happened when tickproof ran it, and with what.
    pub result: &'a CaseResult,
    pub context: &'a str,
    pub arguments: &'a [String],
    pub commands: &'a [String],
}

impl Program<'_> {
    pub fn render(&self) -> String {
        let account = self.account().into_iter().map(|line| format!(" * {}", in_comment(&line)).trim_end().to_owned());
        let arguments = self.arguments.iter().map(|argument| format!("        {},\n", literal(argument)));
        let checks = checks::in_c(self.expectation).into_iter().map(|statement| format!("    {statement}\n"));
        format!(
            r#"/*
{account}
 */
#define main call_the_library
#include "{fixture}"
#undef main

#include <math.h>

#include "repro.h"

int main(void)
{{
    char *repro_arguments[] = {{
        "repro",
        "-",
{arguments}    }};
    call_the_library((int)(sizeof repro_arguments / sizeof *repro_arguments), repro_arguments);

{checks}    return repro_conclude();
}}
"#,
            account = account.format("\n"),
            fixture = self.expectation.script.fixture,
            arguments = arguments.format(""),
            checks = checks.format(""),
        )
    }

    fn account(&self) -> Vec<String> {
        let Program { api, case, result, .. } = self;
        let rules = case.covers.iter().map(|id| &api.requirements[id]);
        let rules = rules.map(|rule| format!("{} ({}; {})", rule.rule, rule.level, rule.source)).collect_vec();
        let mut seen = result.reason.iter().cloned().collect_vec();
        seen.extend(
            result.failures.iter().map(|failure| format!("{}, where {} is allowed", failure.observed, failure.allowed)),
        );
        if seen.is_empty() {
            seen.extend(result.observations.iter().map(|(name, value)| format!("{name} = {}", value.describe(name))));
        }
        let sections = [
            ("Rule".to_owned(), rules),
            ("Expected".to_owned(), checks::in_words(self.expectation)),
            (format!("Observed with {} ({})", self.context, result.verdict), seen),
            ("Build and run, in this folder".to_owned(), self.commands.to_vec()),
        ];
        let mut lines = vec![case.summary.clone(), format!("From the tickproof case {}.", case.id)];
        for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
            lines.extend([String::new(), heading + ":"]);
            lines.extend(items.iter().map(|item| format!("    {item}")));
        }
        let closing = [
            String::new(),
            format!(
                "The calls are in {}. The program prints what it observes, and exits with 1 if that is wrong,",
                self.expectation.script.fixture
            ),
            "0 if it is right, 2 if it cannot be measured here, and 3 if a check is left to the reader.".to_owned(),
        ];
        lines.into_iter().chain(closing).collect()
    }
}

/// Text that cannot open or close a comment.
fn in_comment(text: &str) -> String {
    printable(text).replace("*/", "*\\/").replace("/*", "/\\*").replace("??", "?\\?")
}
