//! Where one thread's CPU time goes. Callers supply the clock readings.

use crate::abi::J9ThreadsCpuUsage;
use crate::category::Category;

#[derive(Clone, Copy, Default)]
pub struct Account {
    pub category: Category,
    pub lent_to_gc: bool,
    /// Whether the thread's time enters the totals at all.
    pub counted: bool,
    /// The thread's clock when its time was last booked or dropped.
    pub baseline_us: i64,
}

impl Account {
    pub fn effective_category(&self) -> Category {
        if self.lent_to_gc { Category::Gc } else { self.category }
    }

    /// Books the time since the baseline, and starts afresh.
    pub fn settle(&mut self, now_us: i64, totals: &mut J9ThreadsCpuUsage) {
        self.effective_category().book(now_us - self.baseline_us, totals);
        self.baseline_us = now_us;
    }
}
