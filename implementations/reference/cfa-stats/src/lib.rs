//! The reference for `cfa_stats.h`. Tally leaves its source as it was.
//!
//! `Option<&Stats>` has the ABI of a C pointer that may be NULL. A NULL record is ignored.

mod record;
mod report;

use std::ffi::{c_char, c_int, c_void};

pub use record::Stats;
use tickproof_ffi::contain;

const READY_Q: c_int = 1;

#[unsafe(no_mangle)]
pub extern "C" fn cfa_stats_init(stats: Option<&Stats>) {
    if let Some(stats) = stats {
        contain((), || stats.clear());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn cfa_stats_tally(cluster: Option<&Stats>, processor: Option<&Stats>) {
    if let (Some(cluster), Some(processor)) = (cluster, processor) {
        contain((), || cluster.add(processor));
    }
}

/// Prints no banner, so the last three arguments go unread.
#[unsafe(no_mangle)]
pub extern "C" fn cfa_stats_print(
    stats: Option<&Stats>,
    flags: c_int,
    _type: *const c_char,
    _name: *const c_char,
    _id: *mut c_void,
) {
    if let Some(stats) = stats.filter(|_| flags & READY_Q != 0) {
        contain((), || report::print(stats.snapshot()));
    }
}

#[cfg(test)]
mod tests {
    use std::ptr::{null, null_mut};

    use super::*;

    const COUNTS: [u64; 8] = [1, 2, 3, 4, 5, 6, 7, 8];

    #[test]
    fn null_records_are_ignored() {
        let stats = Stats::holding(COUNTS);
        cfa_stats_init(None);
        cfa_stats_tally(Some(&stats), None);
        cfa_stats_tally(None, Some(&stats));
        cfa_stats_print(None, READY_Q, null(), null(), null_mut());
        assert_eq!(stats.snapshot(), COUNTS);
    }

    #[test]
    fn a_record_tallied_into_itself_doubles() {
        let stats = Stats::holding(COUNTS);
        cfa_stats_tally(Some(&stats), Some(&stats));
        assert_eq!(stats.snapshot(), COUNTS.map(|count| 2 * count));
    }
}
