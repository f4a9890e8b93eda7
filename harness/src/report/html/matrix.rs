//! What the page shows. Values are already text, since JavaScript would round 64-bit integers.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::model::text::printable;
use crate::model::{ApiId, CaseId, CaseResult, Conclusion, Level, Requirement, Results, Verdict};
use crate::report::failure::{self, Line};
use crate::report::merge::Run;
use crate::report::{changes, defects, gaps, summary, terminal};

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
    /// What a reader must know before trusting its verdicts.
    tags: Vec<&'static str>,
    /// All three in one line.
    label: String,
    conclusion: Conclusion,
    warnings: Vec<String>,
    facts: Vec<(&'static str, String)>,
    defects: Vec<Defect>,
}

#[derive(Serialize)]
struct Defect {
    verdict: Verdict,
    title: String,
    example: String,
    extent: String,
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
}

#[derive(Default, Serialize)]
struct Cell {
    counts: Vec<(usize, Verdict)>,
}

#[derive(Serialize)]
struct CaseRow {
    id: String,
    summary: String,
    source: String,
    details: Vec<Option<Detail>>,
}

#[derive(Serialize)]
struct Detail {
    verdict: Verdict,
    /// The place of the first column in which the case went the same way, whatever the baselines say.
    like: usize,
    /// It is an `info` case whose values can be compared.
    comparable: bool,
    /// A position among the column's defects.
    defect: Option<usize>,
    account: Vec<Line>,
    observations: Vec<(String, String)>,
}

/// One case's result in each column of its section, with its defect there.
type Across<'a> = Vec<Option<(&'a CaseResult, Option<usize>)>>;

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
    fn new<'a>(run: &'a Run, all: &'a [Run]) -> Column {
        let Results { implementation, toolchain, apis, baseline_errors, errors, absences, .. } = &run.results;
        let files = run.files.iter().map(|file| file.display()).join(", ");
        let look = |run: &'a Run| (label(run, all), run.results.no_baseline);
        let has_twin = all.iter().filter(|other| look(other) == look(run)).count() > 1;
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
        let gaps = gaps::pressing(&run.results).into_iter().map(|gap| gap.sentence());
        let tags = [("simulated", run.results.simulated), ("no baseline", run.results.no_baseline)];
        let tags = tags.into_iter().filter(|(_, applies)| *applies).map(|(tag, _)| tag).collect_vec();
        let defects = defects::of(&run.results).into_iter().map(|defect| Defect {
            verdict: defect.example().verdict,
            title: failure::title(&defect, &run.results),
            example: printable(&defect.example().id),
            extent: defect.extent(),
        });
        Column {
            name: printable(implementation),
            place: printable(&place),
            label: printable(&[&[implementation.as_str(), &place], &tags[..]].concat().join(", ")),
            tags,
            defects: defects.collect(),
            conclusion: Conclusion::of(&run.results),
            warnings: errors.iter().chain(absences).map(|text| printable(text)).chain(stale).chain(gaps).collect(),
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
            let results = &runs[*column].results;
            let defect_of = defect_positions(results);
            for case in results.cases.iter().filter(of_api) {
                let across = cases.entry(&case.id).or_insert_with(|| vec![None; columns.len()]);
                across[place] = Some((case, defect_of.get(&case.id).copied()));
            }
        }
        let mut covering = HashMap::<&str, Vec<usize>>::new();
        for (position, across) in cases.values().enumerate() {
            let covers = across.iter().flatten().flat_map(|(case, _)| &case.covers).map(|id| &**id).unique();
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

fn defect_positions(results: &Results) -> HashMap<&CaseId, usize> {
    let numbered = defects::of(results).into_iter().enumerate();
    numbered.flat_map(|(position, defect)| defect.cases.into_iter().map(move |case| (&case.id, position))).collect()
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
        }
    }
}

impl Cell {
    fn new<'a>(cases: impl IntoIterator<Item = &'a CaseRow>, place: usize) -> Cell {
        let details = cases.into_iter().filter_map(|case| case.details[place].as_ref());
        Cell { counts: details.map(|detail| detail.verdict).sorted().dedup_with_count().collect() }
    }
}

impl CaseRow {
    fn new(across: &Across) -> CaseRow {
        let first = across.iter().flatten().next();
        let text = |field: fn(&CaseResult) -> &str| first.map(|(case, _)| printable(field(case))).unwrap_or_default();
        let detail = |(case, defect): (&CaseResult, Option<usize>)| {
            let is_alike = |other: &CaseResult| changes::of_case(other, case).is_none();
            let like = across.iter().position(|other| other.is_some_and(|(other, _)| is_alike(other)));
            Detail::new(case, like.unwrap_or_default(), defect)
        };
        CaseRow {
            id: text(|case| &case.id),
            summary: text(|case| &case.summary),
            source: text(|case| &case.source),
            details: across.iter().map(|ran| ran.map(detail)).collect(),
        }
    }
}

impl Detail {
    fn new(case: &CaseResult, like: usize, defect: Option<usize>) -> Detail {
        let observations = case.observations.iter().map(|(name, value)| {
            let text = if case.verdict == Verdict::Info { value.to_string() } else { value.describe(name) };
            (printable(name), printable(&text))
        });
        // The rule and the case's summary are the same in every column, and are stored once.
        let account = failure::account(case, []).into_iter().filter(|line| line.label != "case").collect();
        let comparable = case.verdict == Verdict::Info && !case.volatile;
        Detail { verdict: case.verdict, like, comparable, defect, account, observations: observations.collect() }
    }
}
