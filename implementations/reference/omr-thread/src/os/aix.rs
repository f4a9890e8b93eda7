//! AIX: `pthread_getrusage_np`.

use std::mem::MaybeUninit;

use nix::errno::Errno;
use nix::libc::{self, c_int};
use nix::sys::pthread::pthread_self;
use nix::sys::time::{TimeVal, TimeValLike};

pub use super::posix::{THREAD_ENDED, monotonic_us, process_times};
use super::{CpuTimes, Result};

/// From AIX's `<pthread.h>`: gather statistics from now on, and read them.
const PTHRDSINFO_RUSAGE_START: c_int = 0x1;
const PTHRDSINFO_RUSAGE_COLLECT: c_int = 0x4;

#[link(name = "pthread")]
unsafe extern "C" {
    fn pthread_getrusage_np(thread: libc::pthread_t, usage: *mut libc::rusage, mode: c_int) -> c_int;
    safe fn thread_self() -> libc::c_long;
}

pub fn own_times() -> Result<CpuTimes> {
    ask(pthread_self(), PTHRDSINFO_RUSAGE_COLLECT)
}

pub struct NativeThread {
    pub handle: usize,
    pub id: usize,
}

impl NativeThread {
    pub fn current() -> Result<Self> {
        ask(pthread_self(), PTHRDSINFO_RUSAGE_START)?;
        Ok(Self { handle: pthread_self() as usize, id: thread_self() as usize })
    }

    pub fn cpu_ns(&self) -> Result<i64> {
        self.times().map(CpuTimes::total_ns)
    }

    pub fn user_ns(&self) -> Result<i64> {
        Ok(self.times()?.user_ns)
    }

    fn times(&self) -> Result<CpuTimes> {
        ask(self.handle as libc::pthread_t, PTHRDSINFO_RUSAGE_COLLECT)
    }
}

fn ask(thread: libc::pthread_t, mode: c_int) -> Result<CpuTimes> {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: `usage` is writable, and valid as zeros. A thread is a table index here, so a stale one gives ESRCH.
    let (status, usage) = unsafe { (pthread_getrusage_np(thread, usage.as_mut_ptr(), mode), usage.assume_init()) };
    match status {
        0 => Ok(CpuTimes {
            user_ns: TimeVal::from(usage.ru_utime).num_nanoseconds(),
            system_ns: TimeVal::from(usage.ru_stime).num_nanoseconds(),
        }),
        errno => Err(Errno::from_raw(errno).into()),
    }
}
