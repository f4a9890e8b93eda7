//! Start-up, shutdown and the library's flags.

use tickproof_ffi::contain;

use super::status;
use crate::abi::J9THREAD_ERR;
use crate::library::lock;

/// Returns the flags as they were.
fn update_flags(change: impl FnOnce(usize) -> usize) -> usize {
    contain(0, || {
        let flags = &mut lock().flags;
        std::mem::replace(flags, change(*flags))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_init_library() -> isize {
    status(|| if lock().shut_down { Err(J9THREAD_ERR) } else { Ok(()) })
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_shutdown_library() {
    contain((), || lock().shut_down = true);
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_lib_get_flags() -> usize {
    update_flags(|flags| flags)
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_lib_set_flags(bits: usize) -> usize {
    update_flags(|flags| flags | bits)
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_lib_clear_flags(bits: usize) -> usize {
    update_flags(|flags| flags & !bits)
}
