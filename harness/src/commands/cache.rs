//! `tickproof cache`

use anyhow::Result;
use indicatif::HumanBytes;

use crate::build::{Cache, LIMIT_BYTES};
use crate::model::Status;
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// Remove what is out of date, and then the least recently used entries down to this size
    #[arg(long, value_name = "MIB", num_args = 0..=1)]
    prune: Option<Option<u32>>,
    /// Remove everything
    #[arg(long, conflicts_with = "prune")]
    clear: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let cache = Cache::open()?;
    let limit = arguments.prune.map(|size| size.map_or(LIMIT_BYTES, |mebibytes| u64::from(mebibytes) << 20));
    if let Some(limit) = limit.or(arguments.clear.then_some(0)) {
        cache.prune(limit)?;
    }
    report::print(&format!("{}\n{}\n", cache.root().display(), HumanBytes(cache.size())));
    Ok(Status::Conforms)
}
