//! CPU time by category.

use tickproof_ffi::contain;

use super::{handle_of, output, status};
use crate::abi::*;
use crate::library::{self, Library};

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_lib_enable_cpu_monitor(_thread: omrthread_t) {
    contain((), || library::lock().enable_monitor());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_get_jvm_cpu_usage_info(cpu_usage: *mut J9ThreadsCpuUsage) -> isize {
    // SAFETY: the module's contract.
    let answer = unsafe { output(cpu_usage) };
    -status(|| {
        let usage = library::read_abandonably(Err(J9THREAD_ERR_USAGE_RETRIEVAL_ERROR), Library::usage)?;
        answer.ok_or(J9THREAD_ERR_USAGE_RETRIEVAL_ERROR)?.write(usage);
        Ok(())
    })
}

/// A signal handler that calls this must not return into the query that it interrupted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_get_jvm_cpu_usage_info_error_recovery() {
    contain((), library::release_abandoned);
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_set_category(thread: omrthread_t, category: usize, set_type: usize) -> isize {
    -status(|| {
        handle_of(thread)
            .and_then(|handle| library::lock().set_category(handle, category, set_type))
            .ok_or(J9THREAD_ERR)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_category(thread: omrthread_t) -> usize {
    let category = || Some(library::lock().threads.get(&handle_of(thread)?)?.account.category.code());
    contain(None, category).unwrap_or(0)
}
