//! Thread and process CPU time.

use tickproof_ffi::contain;

use super::{handle_of, output, status};
use crate::abi::*;
use crate::os::{ClockError, NativeThread, Result};
use crate::{clock, library};

const REFUSED: isize = -1;
const PROCESS_CLOCK_FAILED: isize = -2;
const NO_TIME: i64 = -1;

fn time_of(thread: omrthread_t, read: fn(Option<&NativeThread>) -> Result<i64>) -> i64 {
    contain(NO_TIME, || read(library::lock().native(handle_of(thread))).unwrap_or(NO_TIME))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_get_thread_times(thread_time: *mut omrthread_thread_time_t) -> isize {
    // SAFETY: the module's contract.
    let Some(answer) = (unsafe { output(thread_time) }) else { return REFUSED };
    contain(REFUSED, || {
        let Ok(times) = clock::own_times() else { return REFUSED };
        answer.write(omrthread_thread_time_t { userTime: times.user_ns, sysTime: times.system_ns });
        J9THREAD_SUCCESS
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_cpu_time(thread: omrthread_t) -> i64 {
    time_of(thread, clock::cpu_ns)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_get_cpu_time_ex(thread: omrthread_t, cpu_time: *mut i64) -> isize {
    // SAFETY: the module's contract.
    let Some(answer) = (unsafe { output(cpu_time) }) else { return J9THREAD_ERR };
    status(|| {
        let mut library = library::lock();
        let (code, errno) = match clock::cpu_ns(library.native(handle_of(thread))) {
            Ok(cpu_ns) => {
                answer.write(cpu_ns);
                return Ok(());
            }
            Err(ClockError::Unsupported) => return Err(J9THREAD_ERR),
            Err(ClockError::NoSuchThread(errno)) => (J9THREAD_ERR_NO_SUCH_THREAD, errno),
            Err(ClockError::Failed(errno)) => (J9THREAD_ERR, errno),
        };
        // An unattached caller has nowhere to keep the cause, so is not promised one.
        library.caller().ok_or(code)?.os_errno = Some(errno);
        Err(code + J9THREAD_ERR_OS_ERRNO_SET)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_self_cpu_time(own_handle: omrthread_t) -> i64 {
    time_of(own_handle, clock::cpu_ns)
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_user_time(thread: omrthread_t) -> i64 {
    time_of(thread, clock::user_ns)
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_self_user_time(own_handle: omrthread_t) -> i64 {
    time_of(own_handle, clock::user_ns)
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_process_cpu_time() -> i64 {
    contain(NO_TIME, || clock::process_cpu_ns().unwrap_or(NO_TIME))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_get_process_times(process_time: *mut omrthread_process_time_t) -> isize {
    // SAFETY: the module's contract.
    let Some(answer) = (unsafe { output(process_time) }) else { return REFUSED };
    contain(PROCESS_CLOCK_FAILED, || match clock::process_times() {
        Ok(times) => {
            answer.write(omrthread_process_time_t { _systemTime: times.system_ns, _userTime: times.user_ns });
            J9THREAD_SUCCESS
        }
        Err(ClockError::Unsupported) => REFUSED,
        Err(_) => PROCESS_CLOCK_FAILED,
    })
}
