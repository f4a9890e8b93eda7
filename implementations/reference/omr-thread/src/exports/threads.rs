//! The life of a thread.

use std::ffi::c_void;
use std::time::Duration;

use tickproof_ffi::contain;

use super::attributes::attributes_or_default;
use super::{handle_of, output, pointer_to, status};
use crate::abi::*;
use crate::attributes::{Attributes, check_priority};
use crate::library::{self, CURRENT, Handle};
use crate::lifecycle;

unsafe fn store(destination: *mut omrthread_t, handle: Handle) {
    // SAFETY: the module's contract.
    if let Some(answer) = unsafe { output(destination) } {
        answer.write(pointer_to(handle));
    }
}

unsafe fn attach(destination: *mut omrthread_t, attributes: Option<Attributes>) -> isize {
    status(|| {
        let handle = lifecycle::attach(attributes.ok_or(J9THREAD_ERR_INVALID_ATTACH_ATTR)?.category)?;
        // SAFETY: the module's contract.
        unsafe { store(destination, handle) };
        Ok(())
    })
}

unsafe fn create(
    destination: *mut omrthread_t,
    attributes: Option<Attributes>,
    suspend: usize,
    entrypoint: omrthread_entrypoint_t,
    argument: *mut c_void,
) -> isize {
    status(|| {
        let attributes = attributes.ok_or(J9THREAD_ERR_INVALID_CREATE_ATTR)?;
        let entrypoint = entrypoint.ok_or(J9THREAD_INVALID_ARGUMENT)?;
        let argument = argument.expose_provenance();
        let body = move || {
            // SAFETY: the caller chose this function and this argument for a new thread.
            unsafe { entrypoint(std::ptr::with_exposed_provenance_mut(argument)) };
        };
        // SAFETY: the module's contract.
        lifecycle::create(attributes, suspend != 0, |handle| unsafe { store(destination, handle) }, body)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attach(handle: *mut omrthread_t) -> isize {
    // SAFETY: the module's contract.
    -unsafe { attach(handle, Some(Attributes::default())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attach_ex(handle: *mut omrthread_t, attr: *mut omrthread_attr_t) -> isize {
    // SAFETY: the module's contract.
    unsafe { attach(handle, attributes_or_default(attr)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_detach(thread: omrthread_t) {
    contain((), || lifecycle::detach(handle_of(thread)));
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_self() -> omrthread_t {
    CURRENT.get().map_or(std::ptr::null_mut(), pointer_to)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_create(
    handle: *mut omrthread_t,
    stacksize: usize,
    priority: usize,
    suspend: usize,
    entrypoint: omrthread_entrypoint_t,
    entryarg: *mut c_void,
) -> isize {
    let attributes =
        check_priority(priority).ok().map(|()| Attributes { requested_stack: stacksize, ..Attributes::default() });
    // SAFETY: the module's contract.
    -unsafe { create(handle, attributes, suspend, entrypoint, entryarg) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_create_ex(
    handle: *mut omrthread_t,
    attr: *const omrthread_attr_t,
    suspend: usize,
    entrypoint: omrthread_entrypoint_t,
    entryarg: *mut c_void,
) -> isize {
    // SAFETY: the module's contract.
    unsafe { create(handle, attributes_or_default(attr), suspend, entrypoint, entryarg) }
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_resume(thread: omrthread_t) -> isize {
    contain(false, || handle_of(thread).is_some_and(lifecycle::resume)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_join(thread: omrthread_t) -> isize {
    status(|| lifecycle::join(handle_of(thread)))
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_sleep(millis: i64) -> isize {
    status(|| {
        u64::try_from(millis).map(Duration::from_millis).map(std::thread::sleep).map_err(|_| J9THREAD_INVALID_ARGUMENT)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_yield() {
    std::thread::yield_now();
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_handle(thread: omrthread_t) -> usize {
    contain(0, || library::lock().native(handle_of(thread)).map_or(0, |native| native.handle))
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_osId(thread: omrthread_t) -> usize {
    contain(0, || library::lock().native(handle_of(thread)).map_or(0, |native| native.id))
}

#[unsafe(no_mangle)]
pub extern "C" fn omrthread_get_os_errno() -> omrthread_os_errno_t {
    contain(J9THREAD_INVALID_OS_ERRNO, || library::lock().os_errno())
}
