//! In what order, and on how many workers, cases run.

use std::cmp::Reverse;

use anyhow::Result;
use itertools::Itertools;

use crate::process::in_parallel;
use crate::suite::Case;

const SLEEPERS_PER_JOB: usize = 3;

/// Runs long cases first and exclusive ones last. With `short_first`, a run that may stop early gets there sooner.
pub fn each_case(
    cases: &[&Case],
    jobs: usize,
    short_first: bool,
    work: impl Fn(&Case) -> Result<()> + Sync,
) -> Result<()> {
    let rank =
        |Case { manner, .. }: &Case| (manner.exclusive, short_first.then_some(manner.cost_ms), Reverse(manner.cost_ms));
    let order = cases.iter().copied().sorted_by_key(|case| rank(case));
    // A sleeping case leaves its processor free, so such cases get workers of their own.
    let (sleeping, working): (Vec<_>, Vec<_>) = order.partition(|case| case.manner.sleeps && jobs > 1);
    let lanes = [(working, jobs), (sleeping, SLEEPERS_PER_JOB * jobs)];
    in_parallel(&lanes, 2, |(cases, workers)| in_parallel(cases, *workers, |case| work(case))).map(drop)
}
