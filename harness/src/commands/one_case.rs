//! The case that `repro` or `show` is asked for.

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::engine::Candidate;
use crate::model::{ApiId, CaseId, Selection};
use crate::suite::Case;

const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct OneCase {
    /// A case's id, or any filter that matches one case
    #[arg(value_name = "CASE")]
    pub filter: String,
    /// The filter is a whole id
    #[arg(long)]
    exact: bool,
    /// Look only in this API [default: those that the library has]
    #[arg(long = "api", value_name = "ID")]
    pub apis: Vec<ApiId>,
}

impl OneCase {
    /// Those named, or else the one with which the filter begins.
    pub fn named_apis(&self, candidate: &Candidate) -> Vec<ApiId> {
        let own = CaseId::from(self.filter.as_str()).api();
        let is_named = self.filter.contains("::") && candidate.session().suite().api_ids().contains(&own);
        if is_named { vec![own] } else { self.apis.clone() }
    }

    pub fn find(&self, candidate: &Candidate) -> Result<Case> {
        let (filters, apis) = (vec![self.filter.clone()], self.named_apis(candidate));
        let selection =
            |exact| Selection { filters: filters.clone(), exact, apis: apis.clone(), ..Selection::default() };
        // Only an exact filter is answered with the nearest id.
        let plan = candidate.plan(&selection(self.exact)).or_else(|error| match self.filter.matches("::").count() {
            2 => candidate.plan(&selection(true)),
            _ => Err(error),
        })?;
        let cases = plan.cases();
        let position = self.choose(&cases.iter().map(|case| &*case.id).collect_vec())?;
        Ok(cases[position].clone())
    }

    /// Among ids that all match. One that is the filter, or ends in it, goes before those that go on.
    pub fn choose(&self, ids: &[&str]) -> Result<usize> {
        let filter = &self.filter;
        let as_a_name = format!("::{}", filter.trim_start_matches(':'));
        let tests: [&dyn Fn(&str) -> bool; 4] =
            [&|id| id == filter, &|id| id.ends_with(&as_a_name), &|id| id.ends_with(filter), &|_| true];
        let matching = tests.iter().map(|test| ids.iter().positions(|id| test(id)).collect_vec());
        let best = matching.into_iter().find(|positions| !positions.is_empty()).unwrap_or_default();
        match best[..] {
            [only] => Ok(only),
            [] => bail!("no case matches `{filter}`"),
            _ => {
                let listed = best.iter().take(MOST_LISTED).map(|at| format!("\n  {}", ids[*at])).join("");
                let more = if best.len() > MOST_LISTED { "\n  ..." } else { "" };
                bail!("`{filter}` matches {} cases; name one:{listed}{more}", best.len())
            }
        }
    }
}
