//! Linux: `getrusage` and the per-thread CPU clocks.

use nix::errno::Errno;
use nix::libc;
use nix::sys::pthread::pthread_self;
use nix::sys::resource::UsageWho;
use nix::sys::time::TimeValLike;
use nix::time::ClockId;
use nix::unistd::gettid;

pub use super::posix::{THREAD_ENDED, monotonic_us, process_times};
use super::{CpuTimes, Result, posix};

#[inline]
pub fn own_times() -> Result<CpuTimes> {
    posix::times_of(UsageWho::RUSAGE_THREAD)
}

pub struct NativeThread {
    pub handle: usize,
    pub id: usize,
    clock: libc::clockid_t,
}

impl NativeThread {
    pub fn current() -> Result<Self> {
        let mut clock = 0;
        // SAFETY: the calling thread is alive, and `clock` is writable.
        match unsafe { libc::pthread_getcpuclockid(pthread_self(), &mut clock) } {
            0 => Ok(Self { handle: pthread_self() as usize, id: gettid().as_raw() as usize, clock }),
            errno => Err(Errno::from_raw(errno).into()),
        }
    }

    pub fn cpu_ns(&self) -> Result<i64> {
        match ClockId::from_raw(self.clock).now() {
            Ok(time) => Ok(time.num_nanoseconds()),
            // The clock goes with its thread, which may have ended without detaching.
            Err(Errno::EINVAL) => Err(THREAD_ENDED),
            Err(errno) => Err(errno.into()),
        }
    }

    /// Only reached when Linux stands in for another platform. No system call gives another thread's share
    /// as `getrusage` would, so that comes from `/proc`, in hundredths of a second.
    pub fn user_ns(&self) -> Result<i64> {
        const UTIME_AFTER_NAME: usize = 11;
        const NS_PER_TICK: i64 = 10_000_000;
        if self.id == gettid().as_raw() as usize {
            return Ok(own_times()?.user_ns);
        }
        let stat = std::fs::read(format!("/proc/self/task/{}/stat", self.id)).map_err(|_| THREAD_ENDED)?;
        let stat = String::from_utf8_lossy(&stat);
        let field = stat.rsplit_once(')').and_then(|(_, fields)| fields.split_whitespace().nth(UTIME_AFTER_NAME));
        let ticks: i64 = field.and_then(|text| text.parse().ok()).ok_or(Errno::EIO)?;
        Ok(ticks * NS_PER_TICK)
    }
}
