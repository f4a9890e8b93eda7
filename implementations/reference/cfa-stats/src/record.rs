//! The counters.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// `struct cfa_stats`: push attempts and successes, the same for pop, then halts, cancels, wakes and exits.
///
/// Relaxed ordering is enough, because no counter guards other data.
#[repr(C)]
pub struct Stats([AtomicU64; 8]);

impl Stats {
    #[cfg(test)]
    pub(crate) fn holding(counts: [u64; 8]) -> Self {
        Self(counts.map(AtomicU64::new))
    }

    pub(crate) fn clear(&self) {
        for counter in &self.0 {
            counter.store(0, Relaxed);
        }
    }

    pub(crate) fn add(&self, source: &Self) {
        for (counter, count) in self.0.iter().zip(source.snapshot()) {
            counter.fetch_add(count, Relaxed);
        }
    }

    pub(crate) fn snapshot(&self) -> [u64; 8] {
        self.0.each_ref().map(|counter| counter.load(Relaxed))
    }
}
