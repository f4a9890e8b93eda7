//! Which cases a run holds.

use std::sync::Arc;

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::model::{ApiId, CaseId, Selection};
use crate::suite::{Api, Case, Suite};

/// Which cases about headers there are to choose from.
#[derive(Clone, Copy, PartialEq)]
pub enum HeaderCases {
    None,
    OfShippedHeaders,
    OfOwnHeaders,
}

pub struct Plan {
    /// Each API that has chosen cases, with their positions in it.
    chosen: Vec<(Arc<Api>, Vec<usize>)>,
    selection: Selection,
}

impl Plan {
    /// `ids` are the APIs to choose from.
    pub fn new(suite: &Suite, ids: &[ApiId], selection: &Selection, headers: HeaderCases) -> Result<Plan> {
        let Selection { filters, skips, exact, shard, .. } = selection;
        // Loading only the API of an exact id keeps a process for each test cheap.
        let are_case_ids = *exact && !filters.is_empty() && filters.iter().all(|filter| filter.contains("::"));
        let may_match = |id: &&ApiId| !are_case_ids || filters.iter().any(|f| CaseId::from(f.as_str()).api() == **id);
        let apis: Vec<Arc<Api>> = ids.iter().filter(may_match).map(|id| suite.api(id)).try_collect()?;
        let exists = |case: &Case| match case.header_check() {
            Some(check) if check.needs_own_headers() => headers == HeaderCases::OfOwnHeaders,
            Some(_) => headers != HeaderCases::None,
            None => true,
        };
        let matches = |filter: &str, case: &Case| {
            let by_id = if *exact { *case.id == *filter } else { case.id.contains(filter) };
            by_id || case.covers.iter().any(|requirement| **requirement == *filter)
        };
        let all = || apis.iter().flat_map(|api| &api.cases).filter(|case| exists(case));
        if let Some(filter) = filters.iter().find(|filter| !all().any(|case| matches(filter, case))) {
            if headers != HeaderCases::None && apis.iter().flat_map(|api| &api.cases).any(|case| matches(filter, case))
            {
                bail!("`{filter}` matches only cases that compare the library's own headers; name them with --include");
            }
            let nearest = all().filter(|_| *exact).min_by_key(|case| strsim::levenshtein(filter, &case.id));
            let advice = nearest.map(|case| format!("; did you mean `{}`?", case.id)).unwrap_or_default();
            bail!("no case of {} matches `{filter}`{advice}", ids.iter().format(", "));
        }

        let mut position = 0;
        let mut takes = |case: &Case| {
            let is_named = filters.is_empty() || filters.iter().any(|filter| matches(filter, case));
            let is_left_out =
                skips.iter().any(|skip| matches(skip, case)) || selection.volatile && !case.manner.volatile;
            let is_wanted = is_named && !is_left_out && exists(case);
            position += usize::from(is_wanted);
            is_wanted && shard.is_none_or(|shard| shard.takes(position - 1))
        };
        let chosen = apis.iter().map(|api| (api.clone(), api.cases.iter().positions(&mut takes).collect_vec()));
        let chosen = chosen.filter(|(_, positions)| !positions.is_empty()).collect();
        Ok(Plan { chosen, selection: Selection { apis: ids.to_vec(), ..selection.clone() } })
    }

    /// For cases that were chosen elsewhere.
    pub fn of(chosen: Vec<(Arc<Api>, Vec<usize>)>, selection: &Selection) -> Plan {
        Plan { chosen, selection: selection.clone() }
    }

    pub fn only(&self, is_kept: impl Fn(&Case) -> bool, selection: &Selection) -> Plan {
        let narrow = |(api, positions): &(Arc<Api>, Vec<usize>)| {
            let kept = positions.iter().copied().filter(|position| is_kept(&api.cases[*position])).collect_vec();
            (!kept.is_empty()).then(|| (api.clone(), kept))
        };
        Plan::of(self.chosen.iter().filter_map(narrow).collect(), selection)
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn api_ids(&self) -> impl Iterator<Item = &ApiId> {
        self.chosen.iter().map(|(api, _)| &api.id)
    }

    pub fn cases(&self) -> Vec<&Case> {
        self.api_ids().flat_map(|id| self.cases_of(id)).collect()
    }

    pub fn cases_of(&self, id: &ApiId) -> Vec<&Case> {
        let own = self.chosen.iter().filter(|(api, _)| api.id == *id);
        own.flat_map(|(api, positions)| positions.iter().map(|position| &api.cases[*position])).collect()
    }
}
