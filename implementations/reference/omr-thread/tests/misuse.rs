//! Calls that OMR leaves undefined, and that the suite therefore never makes, are refused.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use rstest::rstest;
use tickproof_omr_thread::abi::*;
use tickproof_omr_thread::exports::*;

fn attach() -> omrthread_t {
    let mut handle = null_mut();
    // SAFETY: `handle` is writable.
    assert_eq!(unsafe { omrthread_attach(&mut handle) }, 0);
    handle
}

fn stale_handle() -> omrthread_t {
    let handle = attach();
    omrthread_detach(handle);
    handle
}

extern "C" fn do_nothing(_: *mut c_void) -> c_int {
    0
}

#[rstest]
#[case::null(null_mut())]
#[case::stale(stale_handle())]
#[case::invented(std::ptr::without_provenance_mut(usize::MAX))]
fn a_bad_handle_is_refused(#[case] thread: omrthread_t) {
    let mut time = 77;
    // SAFETY: `time` is writable.
    assert_ne!(unsafe { omrthread_get_cpu_time_ex(thread, &mut time) }, 0);
    assert_eq!(time, 77);
    assert_eq!(omrthread_get_cpu_time(thread), -1);
    assert_eq!(omrthread_get_self_cpu_time(thread), -1);
    assert_eq!(omrthread_get_user_time(thread), -1);
    assert_eq!(omrthread_get_self_user_time(thread), -1);
    assert_eq!(omrthread_set_category(thread, J9THREAD_CATEGORY_SYSTEM_JIT_THREAD, J9THREAD_TYPE_SET_ATTACH), -1);
    assert_eq!(omrthread_get_category(thread), 0);
    assert_eq!(omrthread_resume(thread), 0);
    assert_eq!(omrthread_join(thread), J9THREAD_INVALID_ARGUMENT);
    assert_eq!((omrthread_get_handle(thread), omrthread_get_osId(thread)), (0, 0));
}

#[test]
fn a_null_output_is_refused() {
    let own = attach();
    omrthread_lib_enable_cpu_monitor(own);
    // SAFETY: every function accepts NULL.
    unsafe {
        assert_eq!(omrthread_get_thread_times(null_mut()), -1);
        assert_eq!(omrthread_get_cpu_time_ex(own, null_mut()), J9THREAD_ERR);
        assert_eq!(omrthread_get_jvm_cpu_usage_info(null_mut()), -J9THREAD_ERR_USAGE_RETRIEVAL_ERROR);
        assert_eq!(omrthread_attr_init(null_mut()), J9THREAD_ERR_INVALID_ATTR);
        assert_eq!(omrthread_attr_set_name(null_mut(), null()), J9THREAD_ERR_INVALID_ATTR);
    }
    omrthread_detach(own);
}

#[test]
fn no_thread_comes_of_a_null_entry_point_or_destroyed_attributes() {
    let (mut handle, mut destroyed) = (null_mut(), null_mut());
    // SAFETY: `handle` and `destroyed` are valid, and `do_nothing` ignores its argument.
    unsafe {
        assert_eq!(omrthread_create_ex(&mut handle, null(), 0, None, null_mut()), J9THREAD_INVALID_ARGUMENT);
        let status = omrthread_create_ex(&mut handle, &destroyed, 0, Some(do_nothing), null_mut());
        assert_eq!(status, J9THREAD_ERR_INVALID_CREATE_ATTR);
        assert_eq!(omrthread_attach_ex(&mut handle, &mut destroyed), J9THREAD_ERR_INVALID_ATTACH_ATTR);
    }
    assert!(handle.is_null() && omrthread_self().is_null());
}

#[cfg(target_pointer_width = "64")]
#[test]
fn an_impossible_stack_is_an_error() {
    let mut handle = null_mut();
    // SAFETY: `handle` is writable, and `do_nothing` ignores its argument.
    let status = unsafe { omrthread_create(&mut handle, 1 << 62, 5, 0, Some(do_nothing), null_mut()) };
    assert_eq!((status, handle), (-J9THREAD_ERR_THREAD_CREATE_FAILED, null_mut()));
}

#[test]
fn detaching_another_thread_does_nothing() {
    let own = attach();
    let address = own.addr();
    let other = std::thread::spawn(move || {
        let handle = attach();
        omrthread_detach(std::ptr::without_provenance_mut(address));
        assert_eq!(omrthread_self(), handle);
        omrthread_detach(handle);
    });
    other.join().unwrap();
    assert_eq!(omrthread_get_category(own), J9THREAD_CATEGORY_SYSTEM_THREAD);
    omrthread_detach(own);
}

#[test]
fn a_thread_that_ends_without_detaching_breaks_no_query() {
    let own = attach();
    omrthread_lib_enable_cpu_monitor(own);
    std::thread::spawn(|| assert!(!attach().is_null())).join().unwrap();
    let mut usage = J9ThreadsCpuUsage::default();
    // SAFETY: `usage` is writable.
    assert_eq!(unsafe { omrthread_get_jvm_cpu_usage_info(&mut usage) }, 0);
    omrthread_detach(own);
}
