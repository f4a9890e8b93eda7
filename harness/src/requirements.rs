//! Every requirement with its source and its cases, as Markdown.

use std::sync::Arc;

use itertools::Itertools;

use crate::model::text::{count, markdown};
use crate::model::{Level, Requirement};
use crate::suite::{Api, Compatibility};

const OPENING: &str = "\
# Requirements

Written by `tickproof requirements`. A `must` is the documented contract. A `should` is the plainly right result where \
upstream is silent or wrong. An `info` is unspecified: it is recorded, and never judged.

| API | Origin | must | should | info | Cases |
|---|---|--:|--:|--:|--:|
";

pub fn render(apis: &[Arc<Api>]) -> String {
    let overview = apis.iter().map(|api| {
        let at = |level| api.requirements.values().filter(|requirement| requirement.level == level).count();
        let levels = [Level::Must, Level::Should, Level::Info].map(at).into_iter().join(" | ");
        let id = markdown(&api.id);
        format!("| [{id}](#{id}) | {} | {levels} | {} |\n", markdown(&api.origin), api.cases.len())
    });
    [OPENING.to_owned()].into_iter().chain(overview).chain(apis.iter().map(|api| section(api))).collect()
}

fn section(api: &Api) -> String {
    let relation = match api.compatibility {
        Compatibility::Binary => "Binary compatible with",
        Compatibility::Source => "Source compatible with",
        Compatibility::Modelled => "Modelled on",
    };
    format!(
        "\n## {}\n\n{} {relation} {}.\n\n| Id | Level | Rule | Source | Cases |\n|---|---|---|---|---|\n{}",
        markdown(&api.id),
        markdown(&api.summary),
        markdown(&api.origin),
        api.requirements.values().map(|requirement| row(api, requirement)).format(""),
    )
}

fn row(api: &Api, requirement: &Requirement) -> String {
    let Requirement { id, level, rule, source, .. } = requirement;
    let cases = api.cases.iter().filter(|case| case.covers.contains(id)).map(|case| markdown(&case.id)).collect_vec();
    let cases = format!("<details><summary>{}</summary>{}</details>", count(cases.len(), "case"), cases.join("<br>"));
    format!("| {} | {level} | {} | {} | {cases} |\n", markdown(id), markdown(rule), markdown(source))
}
