//! Category accounting over all threads.

use crate::abi::*;
use crate::category::Category;
use crate::clock;
use crate::library::{Handle, Library, Thread};
use crate::os::{self, ClockError};

impl Thread {
    /// The thread's clock, or `None` if it has no time to book.
    pub fn counted_us(&self) -> Result<Option<i64>, ClockError> {
        if !self.account.counted {
            return Ok(None);
        }
        match clock::cpu_ns(self.native.as_ref()) {
            Ok(cpu_ns) => Ok(Some(cpu_ns / 1000)),
            Err(ClockError::NoSuchThread(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Library {
    /// Counts every running thread. OMR counts only the one named, and books the others in a lump when they end.
    pub fn enable_monitor(&mut self) {
        self.flags |= J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR;
        for thread in self.threads.values_mut() {
            thread.account.counted = true;
        }
    }

    pub fn usage(&self) -> Result<J9ThreadsCpuUsage, isize> {
        if !self.is_monitoring() {
            return Err(J9THREAD_ERR_USAGE_RETRIEVAL_UNSUPPORTED);
        }
        let timestamp = os::monotonic_us().map_err(|_| J9THREAD_ERR_INVALID_TIMESTAMP)?;
        let mut usage = J9ThreadsCpuUsage { timestamp, ..self.booked };
        for thread in self.threads.values() {
            if let Some(now_us) = thread.counted_us().map_err(|_| J9THREAD_ERR_USAGE_RETRIEVAL_ERROR)? {
                // A copy: a query must not move the baseline.
                { thread.account }.settle(now_us, &mut usage);
            }
        }
        Ok(usage)
    }

    /// `None` is a refusal, which changes nothing.
    pub fn set_category(&mut self, handle: Handle, code: usize, set_type: usize) -> Option<()> {
        let monitoring = self.is_monitoring();
        let thread = self.threads.get_mut(&handle)?;
        let mut account = thread.account;
        let (category, lent_to_gc) = match set_type {
            J9THREAD_TYPE_SET_GC => (account.category, code == J9THREAD_CATEGORY_SYSTEM_GC_THREAD),
            _ => (Category::from_code(code)?, account.lent_to_gc),
        };
        let changes = if account.lent_to_gc { !lent_to_gc } else { lent_to_gc || category != account.category };
        if monitoring
            && changes
            && let Some(now_us) = thread.counted_us().ok()?
        {
            match set_type {
                J9THREAD_TYPE_SET_CREATE => account.baseline_us = 0,
                J9THREAD_TYPE_SET_ATTACH => account.baseline_us = now_us,
                _ => account.settle(now_us, &mut self.booked),
            }
        }
        (account.category, account.lent_to_gc) = (category, lent_to_gc);
        thread.account = account;
        Some(())
    }

    /// Books the last of a thread's time and lets go of its clock. Only a joinable thread keeps its handle.
    pub fn retire(&mut self, handle: Handle) {
        let monitoring = self.is_monitoring();
        let Some(mut thread) = self.threads.remove(&handle) else { return };
        if monitoring && let Ok(Some(now_us)) = thread.counted_us() {
            thread.account.settle(now_us, &mut self.booked);
        }
        if thread.joinable {
            self.threads.insert(handle, Thread { native: None, ..thread });
        }
    }
}
