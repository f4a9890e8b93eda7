//! Windows: `GetThreadTimes` and `GetProcessTimes`.

use windows_sys::Win32::Foundation::{CloseHandle, ERROR_INVALID_HANDLE, FILETIME, GetLastError, HANDLE};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, GetCurrentThreadId, GetProcessTimes, GetThreadTimes, OpenThread,
    THREAD_ALL_ACCESS,
};
use windows_sys::core::BOOL;

pub use super::portable::monotonic_us;
use super::{ClockError, CpuTimes, Result};

pub const THREAD_ENDED: ClockError = ClockError::NoSuchThread(ERROR_INVALID_HANDLE as i32);
const NS_PER_FILETIME_UNIT: i64 = 100;

type Time = *mut FILETIME;
type GetTimes = unsafe extern "system" fn(HANDLE, Time, Time, Time, Time) -> BOOL;

pub fn own_times() -> Result<CpuTimes> {
    // SAFETY: the call has no precondition.
    times(GetThreadTimes, unsafe { GetCurrentThread() })
}

pub fn process_times() -> Result<CpuTimes> {
    // SAFETY: the call has no precondition.
    times(GetProcessTimes, unsafe { GetCurrentProcess() })
}

pub struct NativeThread {
    /// Owned. A real handle, because `GetCurrentThread` names whichever thread uses it.
    pub handle: usize,
    pub id: usize,
}

impl NativeThread {
    pub fn current() -> Result<Self> {
        // SAFETY: the call has no precondition.
        let id = unsafe { GetCurrentThreadId() };
        // SAFETY: the call takes no pointer.
        let handle = unsafe { OpenThread(THREAD_ALL_ACCESS, 0, id) };
        if handle.is_null() { Err(last_error()) } else { Ok(Self { handle: handle as usize, id: id as usize }) }
    }

    pub fn cpu_ns(&self) -> Result<i64> {
        times(GetThreadTimes, self.handle as HANDLE).map(CpuTimes::total_ns)
    }

    pub fn user_ns(&self) -> Result<i64> {
        Ok(times(GetThreadTimes, self.handle as HANDLE)?.user_ns)
    }
}

impl Drop for NativeThread {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and nothing else closes it.
        unsafe { CloseHandle(self.handle as HANDLE) };
    }
}

fn times(get: GetTimes, subject: HANDLE) -> Result<CpuTimes> {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the four outputs are writable, and Windows checks the handle.
    match unsafe { get(subject, &mut created, &mut ended, &mut kernel, &mut user) } {
        0 => Err(last_error()),
        _ => Ok(CpuTimes { user_ns: nanoseconds(user), system_ns: nanoseconds(kernel) }),
    }
}

fn nanoseconds(time: FILETIME) -> i64 {
    (i64::from(time.dwHighDateTime) << 32 | i64::from(time.dwLowDateTime)) * NS_PER_FILETIME_UNIT
}

fn last_error() -> ClockError {
    // SAFETY: the call has no precondition.
    match unsafe { GetLastError() } {
        ERROR_INVALID_HANDLE => THREAD_ENDED,
        code => ClockError::Failed(code as i32),
    }
}
