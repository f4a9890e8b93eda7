//! The operating system's clocks. Every back end offers the same items.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(target_os = "aix", path = "aix.rs")]
#[cfg_attr(not(any(target_os = "linux", windows, target_os = "macos", target_os = "aix")), path = "other.rs")]
mod back_end;
#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "aix")))]
mod portable;
#[cfg(any(target_os = "linux", target_os = "macos", target_os = "aix"))]
mod posix;

pub use back_end::{NativeThread, THREAD_ENDED, monotonic_us, own_times, process_times};

pub type Result<T> = std::result::Result<T, ClockError>;

#[derive(Clone, Copy)]
pub struct CpuTimes {
    pub user_ns: i64,
    pub system_ns: i64,
}

impl CpuTimes {
    pub fn total_ns(self) -> i64 {
        self.user_ns + self.system_ns
    }
}

/// The numbers are the operating system's own error codes.
#[derive(Clone, Copy)]
pub enum ClockError {
    Unsupported,
    NoSuchThread(i32),
    #[allow(dead_code, reason = "a system without clocks has none that can fail")]
    Failed(i32),
}
