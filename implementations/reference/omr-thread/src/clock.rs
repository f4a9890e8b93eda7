//! CPU time readings: the operating system's, where the platform's table offers them.

use crate::os::{self, ClockError, CpuTimes, NativeThread, Result};
use crate::support::Reading;

#[inline]
fn read<T>(reading: Reading, ask: impl FnOnce() -> Result<T>) -> Result<T> {
    if reading.is_supported() { ask() } else { Err(ClockError::Unsupported) }
}

#[inline]
pub fn own_times() -> Result<CpuTimes> {
    read(Reading::ThreadTimes, os::own_times)
}

pub fn cpu_ns(thread: Option<&NativeThread>) -> Result<i64> {
    read(Reading::ThreadCpuTime, || thread.ok_or(os::THREAD_ENDED)?.cpu_ns())
}

pub fn user_ns(thread: Option<&NativeThread>) -> Result<i64> {
    read(Reading::ThreadUserTime, || thread.ok_or(os::THREAD_ENDED)?.user_ns())
}

pub fn process_cpu_ns() -> Result<i64> {
    read(Reading::ProcessCpuTime, os::process_times).map(CpuTimes::total_ns)
}

pub fn process_times() -> Result<CpuTimes> {
    read(Reading::ProcessTimes, os::process_times)
}
