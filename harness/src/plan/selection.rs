//! Which cases a run holds.

use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::candidate::Candidate;
use crate::options::Selection;
use crate::suite::{Api, Case, HeaderCheck, api_of};

#[derive(Default)]
pub struct Plan {
    /// Each API that has chosen cases, with their positions in it.
    chosen: Vec<(Arc<Api>, Vec<usize>)>,
}

impl Plan {
    /// `ids` are the APIs to choose from.
    pub fn new(candidate: &Candidate, ids: &[String], selection: &Selection) -> Result<Plan> {
        candidate.check_declarations(ids)?;
        let Selection { filters, exact, shard, .. } = selection;
        // Loading only the API of an exact id keeps a process for each test cheap.
        let may_match = |id: &&String| !*exact || filters.is_empty() || filters.iter().any(|f| api_of(f) == *id);
        let apis: Vec<Arc<Api>> =
            ids.iter().filter(may_match).map(|id| candidate.session.suite.api(id)).try_collect()?;
        let exists = |case: &Case| {
            !candidate.manifest.include.is_empty() || !case.header_check.is_some_and(HeaderCheck::needs_own_headers)
        };
        let matches = |filter: &String, case: &Case| if *exact { case.id == *filter } else { case.id.contains(filter) };
        let all = || apis.iter().flat_map(|api| &api.cases).filter(|case| exists(case));
        if let Some(filter) = filters.iter().find(|filter| !all().any(|case| matches(filter, case))) {
            if apis.iter().flat_map(|api| &api.cases).any(|case| matches(filter, case)) {
                bail!("`{filter}` matches only cases that compare the library's own headers; name them with --include");
            }
            let nearest = all().min_by_key(|case| strsim::levenshtein(filter, &case.id)).filter(|_| *exact);
            let advice = nearest.map(|case| format!("; did you mean `{}`?", case.id)).unwrap_or_default();
            bail!("no case of {} matches `{filter}`{advice}", ids.join(", "));
        }

        let mut position = 0;
        let mut takes = |case: &Case| {
            let is_named = filters.is_empty() || filters.iter().any(|filter| matches(filter, case));
            let is_wanted = is_named && exists(case) && (case.volatile || !selection.volatile);
            position += usize::from(is_wanted);
            is_wanted && shard.is_none_or(|shard| shard.takes(position - 1))
        };
        let chosen = apis.iter().map(|api| (api.clone(), api.cases.iter().positions(&mut takes).collect_vec()));
        Ok(Plan { chosen: chosen.filter(|(_, positions)| !positions.is_empty()).collect() })
    }

    /// For a run: an API that has neither a library nor a reference is left out, with a note.
    pub fn runnable(candidate: &Candidate, selection: &Selection) -> Result<Plan> {
        let mut plan = Plan::new(candidate, &candidate.api_ids(&selection.apis)?, selection)?;
        if selection.apis.is_empty() && plan.api_ids().any(|id| candidate.can_run(id)) {
            for id in plan.api_ids().filter(|id| !candidate.can_run(id)) {
                eprintln!("note: `{id}` has no reference, so it runs only with --lib or --impl");
            }
            plan.chosen.retain(|(api, _)| candidate.can_run(&api.id));
        }
        Ok(plan)
    }

    /// For a comparison, since such cases observe nothing.
    pub fn without_header_cases(mut self) -> Plan {
        for (api, positions) in &mut self.chosen {
            positions.retain(|position| api.cases[*position].header_check.is_none());
        }
        self
    }

    pub fn api_ids(&self) -> impl Iterator<Item = &str> {
        self.chosen.iter().map(|(api, _)| api.id.as_str())
    }

    pub fn cases(&self) -> Vec<&Case> {
        self.chosen.iter().flat_map(|(api, positions)| positions.iter().map(|position| &api.cases[*position])).collect()
    }
}
