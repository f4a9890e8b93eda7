//! Any other system: threads work, and every CPU clock is refused.

use std::sync::atomic::{AtomicUsize, Ordering};

pub use super::portable::monotonic_us;
use super::{ClockError, CpuTimes, Result};

pub const THREAD_ENDED: ClockError = ClockError::NoSuchThread(0);

pub fn own_times() -> Result<CpuTimes> {
    Err(ClockError::Unsupported)
}

pub fn process_times() -> Result<CpuTimes> {
    Err(ClockError::Unsupported)
}

/// The system's names for a thread are unknown, so a serial number stands in for both.
pub struct NativeThread {
    pub handle: usize,
    pub id: usize,
}

impl NativeThread {
    pub fn current() -> Result<Self> {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let serial = NEXT.fetch_add(1, Ordering::Relaxed);
        Ok(Self { handle: serial, id: serial })
    }

    pub fn cpu_ns(&self) -> Result<i64> {
        Err(ClockError::Unsupported)
    }

    pub fn user_ns(&self) -> Result<i64> {
        Err(ClockError::Unsupported)
    }
}
