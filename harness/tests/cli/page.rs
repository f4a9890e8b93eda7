//! The HTML matrix, and the merging of results into it.

use rstest::rstest;
use serde_json::json;

use crate::bench::{ADD, Bench, NARROW_ADD, NEGATE, bench};
use crate::tools::in_browser;

const OTHER_NAME: &str = "const char *toy_name(void) { return \"other\"; }\n";

fn record(bench: &Bench, file: &str, options: &[&str]) {
    bench.run(options);
    bench.write(file, bench.read("results.json"));
}

fn report(bench: &Bench, files: &[&str]) -> String {
    bench.tickproof(&[&["report", "--html", "page.html"], files].concat()).exits(0).stdout.clone()
}

/// A correct library beside one that adds wrongly and has another name.
fn two_libraries(bench: &Bench) {
    bench.library("libnarrow.so", &[NARROW_ADD, NEGATE, OTHER_NAME], &[]);
    record(bench, "good.json", &["--lib", "libgood.so"]);
    record(bench, "narrow.json", &["--lib", "libnarrow.so"]);
    report(bench, &["good.json", "narrow.json"]);
}

#[rstest]
fn requirements_go_down_and_open_to_their_cases(bench: Bench) {
    two_libraries(&bench);
    let script = "
        const cells = all('.requirement').map((row) => [...row.querySelectorAll('.chip')].map((chip) => chip.title));
        const closed = texts('.case').length;
        all('.requirement')[0].click();
        all('.case')[1].cells[2].click();
        const detail = texts('.detail');
        all('.requirement')[0].click();
        all('.requirement')[2].click();
        const fetched = performance.getEntriesByType('resource').length + all('[src], [href]').length;
        return { columns: texts('.api thead th'), outcomes: texts('.outcome'), cells, closed, detail,
                 info: texts('.case'), fetched };";
    let Some(page) = in_browser(&bench, "", script) else { return };
    let platform = bench.results()["platform"].as_str().unwrap().to_owned();
    assert_eq!(
        page["columns"],
        json!(["Requirement", format!("libgood.so {platform}"), format!("libnarrow.so {platform}")])
    );
    assert_eq!(page["outcomes"], json!(["conforms", "does not conform"]));
    let info = ["1 info", "1 info", "1 differ from the first run"];
    assert_eq!(page["cells"], json!([["2 pass", "1 pass", "1 fail"], ["1 pass", "1 pass"], info]));
    assert_eq!((&page["closed"], &page["fetched"]), (&json!(0), &json!(0)));
    assert_eq!(page["info"], json!([r#"toy::others::name info "toy" info "other""#]));
    let detail = page["detail"][0].as_str().unwrap();
    for part in
        ["TOY-1: a sum is exact", "sum = 4465", "70001", bench.case("toy::sums::large")["rerun"].as_str().unwrap()]
    {
        assert!(detail.contains(part), "no `{part}` in {detail}");
    }
    assert!(!detail.contains("libgood.so"), "{detail}");
}

#[rstest]
fn filters_narrow_the_rows_and_are_kept_in_the_address(bench: Bench) {
    two_libraries(&bench);
    let script = "
        const seen = { address: texts('.requirement b') };
        choose('level', '');
        for (const show of ['failures', 'differences', 'gaps', '']) {
            choose('show', show);
            seen[show || 'all'] = texts('.requirement b');
        }
        choose('q', 'LARGE sum');
        all('.requirement')[0].click();
        return { ...seen, search: texts('.case th'), count: texts('output'), hash: location.hash };";
    let Some(page) = in_browser(&bench, "level=should", script) else { return };
    let expected = json!({
        "address": ["TOY-2"], "failures": ["TOY-1"], "differences": ["TOY-1", "TOY-3"], "gaps": [],
        "all": ["TOY-1", "TOY-2", "TOY-3"], "search": ["toy::sums::large"], "count": ["1 of 3 requirements"],
        "hash": "#q=LARGE+sum",
    });
    assert_eq!(page, expected);
}

#[rstest]
fn only_the_chosen_runs_are_shown_and_compared(bench: Bench) {
    two_libraries(&bench);
    record(&bench, "bare.json", &["--lib", "libnarrow.so", "--no-baseline"]);
    report(&bench, &["good.json", "narrow.json", "bare.json"]);
    let script = "
        const all_three = texts('.requirement b');
        all('#chooser input')[0].click();
        const differing = texts('.requirement b');
        choose('show', '');
        return { all_three, differing, columns: texts('.api thead th').slice(1), cells: all('.requirement td').length,
                 departs: all('.api .departs').length, hash: location.hash };";
    let Some(page) = in_browser(&bench, "show=differences", script) else { return };
    let column = format!("libnarrow.so {}", bench.results()["platform"].as_str().unwrap());
    let expected = json!({
        "all_three": ["TOY-1", "TOY-3"], "differing": [], "columns": [column, format!("{column} no baseline")],
        "cells": 6, "departs": 0, "hash": "#runs=1,2",
    });
    assert_eq!(page, expected);
}

#[rstest]
fn a_count_or_a_defect_leads_to_its_cases(bench: Bench) {
    two_libraries(&bench);
    let script = "
        all('#overview .count.fail')[0].click();
        const seen = { overview: texts('.case th'), counts: texts('.requirement .chip') };
        all('[name=picked]')[0].click();
        all('.requirement')[0].cells[2].querySelector('.pass').click();
        seen.cell = texts('.case th');
        all('.defects summary')[0].click();
        all('[data-defect]')[0].click();
        return { ...seen, defect: texts('.case th'), open: texts('.detail h3').length };";
    let Some(page) = in_browser(&bench, "", script) else { return };
    let expected = json!({
        "overview": ["toy::sums::large"], "counts": ["1", "1"], "cell": ["toy::sums::small"],
        "defect": ["toy::sums::large"], "open": 1,
    });
    assert_eq!(page, expected);
}

#[rstest]
fn the_open_case_is_in_the_address_and_outlasts_typing(bench: Bench) {
    two_libraries(&bench);
    let script = "
        const seen = { opened: texts('.detail h3').length, counts: texts('.requirement:has(~ .case) .chip') };
        choose('q', 'large');
        seen.typed = [texts('.detail h3').length, texts('.requirement .chip')];
        let copied;
        navigator.clipboard.writeText = async (text) => (copied = text);
        const copy = all('.copy')[1];
        copy.focus();
        copy.click();
        seen.copy = [copied, document.activeElement === copy && copy.tabIndex];
        choose('q', '');
        all('.case th button')[0].focus();
        document.activeElement.click();
        return { ...seen, focus: document.activeElement.innerText, hash: location.hash };";
    let Some(page) = in_browser(&bench, "case=toy::sums::large", script) else { return };
    let expected = json!({
        "opened": 2, "counts": ["2", "1", "1"], "typed": [2, ["1", "1"]],
        "copy": [bench.case("toy::sums::large")["rerun"], 0], "focus": "toy::sums::small",
        "hash": "#case=toy::sums::small",
    });
    assert_eq!(page, expected);
}

#[rstest]
fn a_phone_needs_no_panning_and_all_text_stands_out(bench: Bench) {
    two_libraries(&bench);
    let script = include_str!("legibility.js");
    let Some(page) = in_browser(&bench, "case=toy::sums::large", script) else { return };
    assert!(page["measured"].as_u64().is_some_and(|texts| texts > 80), "{page}");
    assert_eq!([&page["outside"], &page["overlapping"], &page["faint"]], [&json!([]); 3]);
}

#[rstest]
fn shards_become_one_column_and_an_absent_one_is_named(bench: Bench) {
    for (file, shard) in [("1.json", "1/3"), ("2.json", "2/3"), ("3.json", "3/3")] {
        record(&bench, file, &["--lib", "libgood.so", "--shard", shard]);
    }
    let whole = report(&bench, &["3.json", "1.json", "2.json"]);
    assert!(whole.ends_with(" conforms: 3 pass, 1 info\n") && whole.lines().count() == 1, "{whole}");
    assert!(!bench.read("page.html").contains("absent"));

    let partial = report(&bench, &["1.json", "3.json", "3.json"]);
    assert!(partial.contains("is incomplete") && partial.ends_with("; shard 2/3 is absent\n"), "{partial}");
    assert_eq!(partial.lines().count(), 1);
    let Some(page) = in_browser(&bench, "", "return [texts('.warning')[0], texts('.outcome')];") else { return };
    assert!(page[0].as_str().unwrap().ends_with("shard 2/3 is absent"), "{page}");
    assert_eq!(page[1], json!(["is incomplete"]));
}

#[rstest]
fn two_builds_of_one_name_keep_their_own_verdicts(bench: Bench) {
    for (file, add) in [("before.json", NARROW_ADD), ("after.json", ADD)] {
        bench.library("lib.so", &[add, NEGATE, OTHER_NAME], &[]);
        record(&bench, file, &["--lib", "lib.so"]);
    }
    let printed = report(&bench, &["before.json", "after.json"]);
    assert!(printed.contains("does not conform") && printed.contains(" conforms"), "{printed}");
    assert!(bench.read("page.html").contains(", after.json</small>"));
}

#[rstest]
#[case::not_json("<xml/>", "cannot read results from bad.json")]
#[case::newer(r#"{"format": 2}"#, "format 2 is newer")]
#[case::of_faults(r#"{"format": 1, "faults": []}"#, "missing field `implementation`")]
#[case::shard(r#"{"format": 1, "implementation": "a", "platform": "b", "cases": [], "shard": "4/3"}"#, "shard `4/3`")]
fn a_bad_file_leaves_the_old_page(bench: Bench, #[case] contents: &str, #[case] cause: &str) {
    bench.write("bad.json", contents);
    bench.write("page.html", "old");
    bench.tickproof(&["report", "bad.json", "--html", "page.html"]).refuses(cause);
    assert_eq!(bench.read("page.html"), "old");
}

#[rstest]
fn the_least_that_format_1_promises_is_enough(bench: Bench) {
    let case = json!({"id": "api::group::name", "verdict": "crash", "covers": ["RULE-9"]});
    bench
        .write("least.json", json!({"format": 1, "implementation": "a", "platform": "b", "cases": [case]}).to_string());
    assert_eq!(report(&bench, &["least.json"]), "a on b does not conform: 1 crash\n");
    assert!(bench.read("page.html").contains("<b>RULE-9</b>"));
}
