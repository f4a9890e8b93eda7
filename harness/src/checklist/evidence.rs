//! Which results say something about a platform. Only a real run there proves anything.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::trial::Trial;
use crate::model::Results;
use crate::suite::{Api, Platform, Suite};

pub struct Evidence<'a> {
    pub platform: &'a Arc<Platform>,
    pub counted: Vec<&'a Results>,
    /// Each with the reason.
    pub ignored: Vec<(&'a Results, String)>,
}

impl<'a> Evidence<'a> {
    pub fn weigh(suite: &Suite, platform: &'a Arc<Platform>, all: &'a [Results]) -> Result<Evidence<'a>> {
        let mut evidence = Evidence { platform, counted: Vec::new(), ignored: Vec::new() };
        for results in all {
            match objection(suite, platform, results)? {
                Some(reason) => evidence.ignored.push((results, reason)),
                None => evidence.counted.push(results),
            }
        }
        Ok(evidence)
    }

    pub(super) fn trials(&self, api: &Arc<Api>) -> Vec<Trial<'a>> {
        let runs = self.counted.iter().filter(|run| run.cases.iter().any(|case| case.id.api() == api.id));
        let groups = runs.copied().into_group_map_by(|run| (&run.implementation, &run.target));
        let groups = groups.into_iter().sorted_by_key(|(key, _)| *key);
        groups.map(|(_, runs)| Trial::of(api, self.platform, &runs)).collect()
    }
}

/// Why these results say nothing about the platform.
fn objection(suite: &Suite, platform: &Platform, results: &Results) -> Result<Option<String>> {
    if results.platform != platform.name {
        return Ok(Some(format!("it is for the platform {}", results.platform)));
    }
    if results.simulated {
        return Ok(Some("it is simulated".to_owned()));
    }
    if let Some(error) = results.errors.first() {
        return Ok(Some(format!("it ended in an error: {error}")));
    }
    if let Some(other) = &results.against {
        return Ok(Some(format!("it compares with {other} instead of judging")));
    }
    // `--platform` can hold a library to any table, wherever it runs. A user's platform may be a system unknown to us.
    let native = Platform::for_target(&suite.files, &results.target)?;
    let is_ours = |name: &String| suite.files.get(&format!("platforms/{name}.toml")).is_some();
    let could_be_there = results.target.is_empty()
        || platform.lineage.contains(&native.name)
        || !is_ours(&platform.name) && (native.is_fallback() || !platform.lineage.iter().any(is_ours));
    Ok((!could_be_there).then(|| format!("it ran on {}", native.name)))
}
