//! Which values each kind of check admits, and how it explains a failure.

use rstest::rstest;

use super::{finished, judged};
use crate::model::{FailedCheck, Verdict};

fn only_failure(keys: &str, observed: &str) -> FailedCheck {
    let result = judged(keys, &finished(observed));
    assert_eq!((result.verdict, result.failures.len()), (Verdict::Fail, 1), "{result:?}");
    result.failures[0].clone()
}

#[rstest]
#[case("expect.x = 3", "int x 3")]
#[case("expect.x = 3", "real x 3.0")]
#[case("expect.x = 'a b'", "text x a b")]
#[case("expect.x = {}", "none x")]
#[case("expect.x = [1, 2.0]", "list x; int x 1; int x 2")]
#[case("expect.x = { y = 1 }", "open x; int y 1; int z 9; close")]
#[case("bounds.x = { min = 1, max = 3 }", "list x; int x 1; real x 2.5; int x 3")]
#[case("bounds.x = { equals = 5, within = 'slack' }", "list x; int x 3; int x 7; real x 3.0; real x 7.0")]
#[case("bounds.x.equals = '[y, 2]'", "int y 1; list x; int x 1; int x 2")]
#[case("expect.y = 0\nbounds.x = { max = 0, when = 'y > 0' }", "int x 9; int y 0")]
#[case("let.twice = '2 * x'\nrelations.r = 'twice == y'", "int x 2; int y 4")]
fn admits(#[case] keys: &str, #[case] observed: &str) {
    let result = judged(keys, &finished(observed));
    assert_eq!((result.verdict, result.failures), (Verdict::Pass, Vec::new()));
}

#[rstest]
#[case("expect.x = 3", "int x 4", "x = 4", "3")]
#[case("expect.x = 1", "bool x true", "x = true", "1")]
#[case::integers_are_exact(
    "expect.x = 9007199254740993",
    "int x 9007199254740992",
    "x = 9007199254740992",
    "9007199254740993"
)]
#[case("expect.x = [1, 2]", "list x; int x 1; int x 3", "x[1] = 3", "2")]
#[case("expect.x = [1, 2]", "list x; int x 1", "x has length 1: [1]", "length 2: [1, 2]")]
#[case("expect.x = { y = 1 }", "open x; close", "`x.y` was not observed", "1")]
#[case::wrong_before_absent("expect.x = { y = 1, z = 2 }", "open x; int z 3; close", "x.z = 3", "2")]
#[case("expect.x = 3", "int y 3", "`x` was not observed", "3")]
#[case("bounds.x = { min = 1, max = 3 }", "int x 0", "x = 0", "1 to 3")]
#[case("bounds.x = { min = 1, max = 3 }", "real x 3.5", "x = 3.5", "1 to 3")]
#[case("bounds.x.min = 1", "real x NaN", "x = NaN", "at least 1")]
#[case("bounds.x.max = 1", "text x 0", "x = \"0\"", "at most 1")]
#[case("bounds.x.max = 1", "list x; int x 1; int x 2", "x[1] = 2", "at most 1")]
#[case("bounds.x = { equals = 5, within = 2 }", "int x 2", "x = 2", "5, give or take 2")]
#[case("bounds.x = { equals = 5, within = 2 }", "real x 7.5", "x = 7.5", "5, give or take 2")]
#[case::distances_are_exact(
    "bounds.x = { equals = 9007199254740992, within = 0 }",
    "int x 9007199254740993",
    "x = 9007199254740993",
    "9007199254740992, give or take 0"
)]
#[case("bounds.x = { equals = '[1, 9]', within = 1 }", "list x; int x 2; int x 1", "x[1] = 1", "9, give or take 1")]
#[case("bounds.x.equals = '[1, 2]'", "list x; int x 1", "x has length 1: [1]", "length 2: [1, 2]")]
#[case("bounds.x = { equals = 0, when = 'y > 0' }", "int x 9; int y 1", "x = 9", "0")]
#[case("bounds.x.max = 'y'", "int x 0", "`y` was not observed", "a number within the bounds")]
#[case("relations.r = 'x < y'", "int x 2; int y 1", "x = 2, y = 1", "x < y")]
#[case("relations.r = 'x < y'", "int x 2; real y NaN", "`y` is not a number", "x < y")]
#[case::no_fallback_from_a_let("let.x = 'y'\nexpect.x = 1", "int x 1", "`x` has no value: `y` was not observed", "1")]
fn rejects(#[case] keys: &str, #[case] lines: &str, #[case] observed: &str, #[case] allowed: &str) {
    let failure = only_failure(keys, lines);
    assert_eq!((failure.observed.as_str(), failure.allowed.as_str()), (observed, allowed));
}

#[rstest]
#[case::field_of_an_item("expect.x = [{ y = 1 }]", "list x; open x; int y 2; close", "main.c:3")]
#[case::absent_field("expect.x = { y = 1 }", "int z 0; open x; close", "main.c:2")]
#[case::relation("relations.r = 'y == 0'", "int x 0; int y 1", "main.c:2")]
#[case::through_a_let("let.more = 'z + 1'\nexpect.more = 0", "int x 0; int z 1", "main.c:2")]
fn a_failure_points_at_the_observation(#[case] keys: &str, #[case] lines: &str, #[case] site: &str) {
    assert_eq!(only_failure(keys, lines).observed_at.as_deref(), Some(site));
}

#[test]
fn a_computed_bound_shows_its_working() {
    let keys = "let.other = '0'\nlet.most = 'y + slack'\nbounds.x = { min = '1 + 1', max = 'most' }";
    let failure = only_failure(keys, "int x 9; int y 3");
    assert_eq!(
        failure.derivation,
        ["min = 1 + 1", "max = most, with most = 5", "most = y + slack, with y = 3, slack = 2"]
    );
    assert_eq!(failure.check, "x");
    assert!(failure.allowed_at.ends_with("group.toml:10"), "{}", failure.allowed_at);
}

#[test]
fn wrong_values_are_listed_before_absent_ones() {
    let result = judged("expect = { x = 1, y = 1 }", &finished("int y 2"));
    assert_eq!(result.failures.iter().map(|failure| failure.check.as_str()).collect::<Vec<_>>(), ["y", "x"]);
}

#[rstest]
#[case::unknown_filter("relations.r = 'x | absolute == 1'", "int x 1", "absolute")]
#[case::through_a_let("let.size = 'x | absolute'\nexpect.size = 1", "int x 1", "absolute")]
#[case::no_condition("relations.r = 'x + 1'", "int x 1", "not true or false")]
#[case::wrong_types("relations.r = 'x + 1 == 2'", "text x a", "unsupported types")]
#[case::bad_pattern("relations.r = 'matches(x, \"(\")'", "text x a", "matches(x")]
#[case::text_as_a_bound("bounds.x.max = 'y'", "int x 1; text y a", "not a number")]
#[case::switched_off("bounds.x = { max = 0, when = 'y > 0' }", "int x 9; int y 0", "none of its checks")]
#[case::empty_list("bounds.x.max = 0", "list x", "none of its checks")]
#[case::only_a_parameter("let.more = 'slack + 1'\nexpect.more = 9", "int x 1", "none of its checks")]
fn a_wrong_check_blames_the_case(#[case] keys: &str, #[case] lines: &str, #[case] says: &str) {
    let result = judged(keys, &finished(lines));
    assert_eq!((result.verdict, result.failures.len()), (Verdict::Broken, 0));
    assert!(result.headline().contains(says), "{result:?}");
}

#[rstest]
#[case::division_by_zero("relations.r = 'x // y == 1'", "int x 1; int y 0")]
#[case::short_list("relations.r = 'x[3] == 1'", "list x; int x 1")]
#[case::null_field("relations.r = 'x.y + 1 == 2'", "open x; none y; close")]
fn an_error_that_a_value_causes_blames_the_library(#[case] keys: &str, #[case] lines: &str) {
    only_failure(keys, lines);
}

#[rstest]
#[case("bounds.x = { min = 1, max = 3 }", "int x 9", ["x = 9", "x is above"])]
#[case("bounds.x = { min = 1, max = 3 }", "int x 0", ["x = 0", "x is below"])]
#[case("bounds.x = { equals = 5, within = 1 }", "real x NaN", ["x = NaN", "x is not a number"])]
#[case("expect.x = [1, 2]", "list x; int x 1", ["x has length 1: [1]", "x is too short"])]
#[case("relations.r = 'x < slack'", "int x 5", ["x = 5", "r is false"])]
fn a_failure_is_worded_by_its_values_and_by_its_side(#[case] keys: &str, #[case] lines: &str, #[case] ways: [&str; 2]) {
    assert_eq!(judged(keys, &finished(lines)).ways_of_failing(), [ways]);
    assert_eq!(judged(&format!("volatile = true\n{keys}"), &finished(lines)).ways_of_failing(), [[ways[1]]]);
}
