//! macOS: Mach's `thread_info`.

use std::mem::MaybeUninit;

use nix::errno::Errno;
use nix::libc;
use nix::sys::pthread::pthread_self;

pub use super::posix::{THREAD_ENDED, monotonic_us, process_times};
use super::{ClockError, CpuTimes, Result};

pub fn own_times() -> Result<CpuTimes> {
    NativeThread::current()?.times()
}

pub struct NativeThread {
    pub handle: usize,
    pub id: usize,
    port: libc::mach_port_t,
}

impl NativeThread {
    pub fn current() -> Result<Self> {
        let handle = pthread_self();
        let mut id = 0;
        // SAFETY: the calling thread is alive, and `id` is writable. The port is borrowed, so needs no release.
        let (status, port) =
            unsafe { (libc::pthread_threadid_np(handle, &mut id), libc::pthread_mach_thread_np(handle)) };
        match status {
            0 => Ok(Self { handle, id: id as usize, port }),
            errno => Err(Errno::from_raw(errno).into()),
        }
    }

    pub fn cpu_ns(&self) -> Result<i64> {
        self.times().map(CpuTimes::total_ns)
    }

    pub fn user_ns(&self) -> Result<i64> {
        Ok(self.times()?.user_ns)
    }

    fn times(&self) -> Result<CpuTimes> {
        let mut info = MaybeUninit::<libc::thread_basic_info>::uninit();
        let mut count = libc::THREAD_BASIC_INFO_COUNT;
        let flavor = libc::THREAD_BASIC_INFO as libc::thread_flavor_t;
        // SAFETY: `info` has room for `count` words, and the kernel refuses a dead port.
        let status = unsafe { libc::thread_info(self.port, flavor, info.as_mut_ptr().cast(), &mut count) };
        if status != libc::KERN_SUCCESS {
            return Err(ClockError::Failed(status));
        }
        // SAFETY: a successful call fills the structure.
        let info = unsafe { info.assume_init() };
        Ok(CpuTimes { user_ns: nanoseconds(info.user_time), system_ns: nanoseconds(info.system_time) })
    }
}

fn nanoseconds(time: libc::time_value_t) -> i64 {
    i64::from(time.seconds) * 1_000_000_000 + i64::from(time.microseconds) * 1000
}
