//! What the page shows. Values are already text, since JavaScript would round 64-bit integers.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::model::text::printable;
use crate::model::{ApiId, CaseResult, Conclusion, Level, Requirement, Results, Verdict};
use crate::report::failure::{self, Line};
use crate::report::merge::Run;
use crate::report::{summary, terminal};

#[derive(Serialize)]
pub struct Matrix {
    columns: Vec<Column>,
    apis: Vec<Section>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    /// What sets it apart from the other columns.
    place: String,
    simulated: bool,
    conclusion: Conclusion,
    warnings: Vec<String>,
    facts: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Section {
    id: String,
    summary: String,
    /// The positions of the columns that ran this API. Rows and cases have an entry for each.
    columns: Vec<usize>,
    /// An entry for every column of the matrix.
    totals: Vec<Cell>,
    rows: Vec<Row>,
    requirements_not_run: usize,
    cases: Vec<CaseRow>,
}

#[derive(Serialize)]
struct Row {
    id: String,
    level: Level,
    rule: String,
    source: String,
    /// Positions among the section's cases.
    cases: Vec<usize>,
    cells: Vec<Cell>,
    differs: bool,
}

#[derive(Default, Serialize)]
struct Cell {
    counts: Vec<(usize, Verdict)>,
    /// How many `info` cases recorded something else than in the first column that has them.
    departures: usize,
}

#[derive(Serialize)]
struct CaseRow {
    id: String,
    summary: String,
    source: String,
    differs: bool,
    details: Vec<Option<Detail>>,
}

#[derive(Serialize)]
struct Detail {
    verdict: Verdict,
    departs: bool,
    account: Vec<Line>,
    observations: Vec<(String, String)>,
}

/// One case's result in each column of its section.
type Across<'a> = Vec<Option<&'a CaseResult>>;

impl Matrix {
    pub fn new(runs: &[Run]) -> Matrix {
        let apis = runs.iter().flat_map(|run| &run.results.cases).map(|case| case.id.api()).unique();
        Matrix {
            columns: runs.iter().map(|run| Column::new(run, runs)).collect(),
            apis: apis.map(|api| Section::new(&api, runs)).collect(),
        }
    }
}

impl Column {
    fn new(run: &Run, all: &[Run]) -> Column {
        let Results { implementation, toolchain, apis, baseline_errors, errors, absences, .. } = &run.results;
        let files = run.files.iter().map(|file| file.display()).join(", ");
        let has_twin = all.iter().filter(|other| label(other, all) == label(run, all)).count() > 1;
        let place = if has_twin { format!("{}, {files}", label(run, all).1) } else { label(run, all).1 };
        let notes = apis.iter().flat_map(|api| terminal::api_notes(api).into_iter().map(|note| (&api.id, note)));
        let facts = [
            ("run", failure::context(&run.results)),
            ("cases", format!("{} in {:.1} s", summary::tally(&run.results.cases), run.results.seconds)),
            ("compiler", toolchain.version.clone()),
            ("command", toolchain.compiler.clone()),
            ("runner", toolchain.runner.clone().unwrap_or_default()),
            ("tickproof", toolchain.tickproof.clone()),
            ("files", files),
        ];
        let facts = facts.into_iter().chain(notes.map(|(api, note)| ("note", format!("{api}: {note}"))));
        let stale = baseline_errors.iter().map(|error| format!("stale baseline: {}", printable(error)));
        Column {
            name: printable(implementation),
            place: printable(&place),
            simulated: run.results.simulated,
            conclusion: Conclusion::of(&run.results),
            warnings: errors.iter().chain(absences).map(|text| printable(text)).chain(stale).collect(),
            facts: facts.filter(|(_, text)| !text.is_empty()).map(|(name, text)| (name, printable(&text))).collect(),
        }
    }
}

/// The implementation, and where and how it ran. The target is named only if the runs have several.
fn label<'a>(run: &'a Run, all: &[Run]) -> (&'a str, String) {
    let Results { implementation, platform, target, simulated, level, against, .. } = &run.results;
    let names_target = !simulated && !target.is_empty() && !all.iter().map(|run| &run.results.target).all_equal();
    let parts = [
        Some(if names_target { target.clone() } else { platform.clone() }),
        (*level == Level::Must).then(|| "must only".to_owned()),
        against.as_ref().map(|other| format!("against {other}")),
    ];
    (implementation, parts.into_iter().flatten().join(", "))
}

impl Section {
    fn new(api: &ApiId, runs: &[Run]) -> Section {
        let of_api = |case: &&CaseResult| case.id.api() == *api;
        let columns = runs.iter().positions(|run| run.results.cases.iter().any(|case| of_api(&case))).collect_vec();
        let mut cases = IndexMap::<&str, Across>::new();
        for (place, column) in columns.iter().enumerate() {
            for case in runs[*column].results.cases.iter().filter(of_api) {
                cases.entry(&case.id).or_insert_with(|| vec![None; columns.len()])[place] = Some(case);
            }
        }
        let mut covering = HashMap::<&str, Vec<usize>>::new();
        for (position, across) in cases.values().enumerate() {
            let covers = across.iter().flatten().flat_map(|case| &case.covers).map(|id| &**id).unique();
            covers.pad_using(1, |_| "").for_each(|id| covering.entry(id).or_default().push(position));
        }
        let cases = cases.values().map(CaseRow::new).collect_vec();

        let reports = runs.iter().flat_map(|run| &run.results.apis).filter(|report| report.id == *api).collect_vec();
        let stated = reports.iter().flat_map(|report| report.requirements.clone());
        let all = stated.chain(covering.keys().sorted().rev().map(|id| unstated(id))).unique_by(|r| r.id.clone());
        let (run, not_run): (Vec<_>, Vec<_>) = all.partition(|requirement| covering.contains_key(&*requirement.id));
        let rows = run.iter().map(|rule| Row::new(rule, &covering[&*rule.id], &cases, columns.len())).collect();
        let total = |column| columns.binary_search(&column).map(|place| Cell::new(&cases, place)).unwrap_or_default();
        Section {
            id: printable(api),
            summary: reports.first().map(|report| printable(&report.summary)).unwrap_or_default(),
            totals: (0..runs.len()).map(total).collect(),
            requirements_not_run: not_run.len(),
            columns,
            rows,
            cases,
        }
    }
}

/// Stands for a requirement that the results name but do not state, or with no id, for none.
fn unstated(id: &str) -> Requirement {
    let rule = if id.is_empty() { "cases that cover no requirement" } else { "" };
    Requirement { id: id.into(), level: Level::Must, rule: rule.into(), ..Requirement::default() }
}

impl Row {
    fn new(requirement: &Requirement, positions: &[usize], cases: &[CaseRow], width: usize) -> Row {
        let own = || positions.iter().map(|position| &cases[*position]);
        Row {
            id: printable(&requirement.id),
            level: requirement.level,
            rule: printable(&requirement.rule),
            source: printable(&requirement.source),
            cases: positions.to_vec(),
            cells: (0..width).map(|place| Cell::new(own(), place)).collect(),
            differs: own().any(|case| case.differs),
        }
    }
}

impl Cell {
    fn new<'a>(cases: impl IntoIterator<Item = &'a CaseRow>, place: usize) -> Cell {
        let details = cases.into_iter().filter_map(|case| case.details[place].as_ref()).collect_vec();
        Cell {
            counts: details.iter().map(|detail| detail.verdict).sorted().dedup_with_count().collect(),
            departures: details.iter().filter(|detail| detail.departs).count(),
        }
    }
}

impl CaseRow {
    fn new(across: &Across) -> CaseRow {
        let ran = || across.iter().flatten();
        let first_record = ran().find_map(|case| case.comparable_record());
        let departs = |case: &CaseResult| case.comparable_record().is_some_and(|own| Some(own) != first_record);
        let text = |field: fn(&CaseResult) -> &str| ran().next().map(|case| printable(field(case))).unwrap_or_default();
        CaseRow {
            id: text(|case| &case.id),
            summary: text(|case| &case.summary),
            source: text(|case| &case.source),
            differs: !ran().map(|case| case.verdict).all_equal() || ran().any(|case| departs(case)),
            details: across.iter().map(|case| case.map(|case| Detail::new(case, departs(case)))).collect(),
        }
    }
}

impl Detail {
    fn new(case: &CaseResult, departs: bool) -> Detail {
        let observations = case.observations.iter().map(|(name, value)| {
            let text = if case.verdict == Verdict::Info { value.to_string() } else { value.describe(name) };
            (printable(name), printable(&text))
        });
        // The rule and the case's summary are the same in every column, and are stored once.
        let account = failure::account(case, []).into_iter().filter(|line| line.label != "case").collect();
        Detail { verdict: case.verdict, departs, account, observations: observations.collect() }
    }
}
