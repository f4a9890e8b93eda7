//! What Linux, macOS and AIX share.

use nix::errno::Errno;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::time::ClockId;

use super::{ClockError, CpuTimes, Result};

pub const THREAD_ENDED: ClockError = ClockError::NoSuchThread(Errno::ESRCH as i32);

impl From<Errno> for ClockError {
    fn from(errno: Errno) -> Self {
        if errno == Errno::ESRCH { THREAD_ENDED } else { Self::Failed(errno as i32) }
    }
}

#[inline]
pub fn times_of(who: UsageWho) -> Result<CpuTimes> {
    let usage = getrusage(who)?;
    Ok(CpuTimes { user_ns: usage.user_time().num_nanoseconds(), system_ns: usage.system_time().num_nanoseconds() })
}

pub fn process_times() -> Result<CpuTimes> {
    times_of(UsageWho::RUSAGE_SELF)
}

pub fn monotonic_us() -> Result<i64> {
    Ok(ClockId::CLOCK_MONOTONIC.now()?.num_microseconds())
}
