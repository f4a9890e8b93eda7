//! The types and constants of `omrthread.h`, under their C names.
#![allow(non_camel_case_types, non_snake_case)]

use std::ffi::{c_int, c_uint, c_void};

/// Never exists: a handle is a number, so a stale one is refused rather than followed.
#[repr(C)]
pub struct J9Thread([u8; 0]);
pub type omrthread_t = *mut J9Thread;

#[repr(C)]
pub struct omrthread_attr([u8; 0]);
pub type omrthread_attr_t = *mut omrthread_attr;

pub type omrthread_entrypoint_t = Option<unsafe extern "C" fn(*mut c_void) -> c_int>;
pub type omrthread_prio_t = usize;
pub type omrthread_os_errno_t = isize;
pub type omrthread_detachstate_t = c_uint;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct omrthread_thread_time_t {
    pub userTime: i64,
    pub sysTime: i64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct omrthread_process_time_t {
    pub _systemTime: i64,
    pub _userTime: i64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct J9ThreadsCpuUsage {
    pub timestamp: i64,
    pub applicationCpuTime: i64,
    pub resourceMonitorCpuTime: i64,
    pub systemJvmCpuTime: i64,
    pub gcCpuTime: i64,
    pub jitCpuTime: i64,
    pub applicationUserCpuTime: [i64; J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES],
}

pub const J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES: usize = 5;
pub const J9THREAD_CREATE_JOINABLE: omrthread_detachstate_t = 1;
pub const J9THREAD_PRIORITY_MAX: omrthread_prio_t = 11;
pub const J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR: usize = 0x80_0000;

pub const J9THREAD_SUCCESS: isize = 0;
pub const J9THREAD_ERR: isize = 1;
pub const J9THREAD_ERR_THREAD_CREATE_FAILED: isize = 6;
pub const J9THREAD_INVALID_ARGUMENT: isize = 7;
pub const J9THREAD_ERR_INVALID_CREATE_ATTR: isize = 7;
pub const J9THREAD_ERR_UNSUPPORTED_ATTR: isize = 12;
pub const J9THREAD_ERR_INVALID_ATTR: isize = 14;
pub const J9THREAD_ERR_INVALID_VALUE: isize = 15;
pub const J9THREAD_ERR_USAGE_RETRIEVAL_ERROR: isize = 20;
pub const J9THREAD_ERR_USAGE_RETRIEVAL_UNSUPPORTED: isize = 21;
pub const J9THREAD_ERR_INVALID_TIMESTAMP: isize = 22;
pub const J9THREAD_ERR_NO_SUCH_THREAD: isize = 23;
pub const J9THREAD_ERR_INVALID_ATTACH_ATTR: isize = 24;
pub const J9THREAD_ERR_OS_ERRNO_SET: isize = 0x4000_0000;
pub const J9THREAD_INVALID_OS_ERRNO: omrthread_os_errno_t = -1;

pub const J9THREAD_CATEGORY_SYSTEM_THREAD: usize = 0x1;
pub const J9THREAD_CATEGORY_SYSTEM_GC_THREAD: usize = 0x3;
pub const J9THREAD_CATEGORY_SYSTEM_JIT_THREAD: usize = 0x5;
pub const J9THREAD_CATEGORY_RESOURCE_MONITOR_THREAD: usize = 0x10;
pub const J9THREAD_CATEGORY_APPLICATION_THREAD: usize = 0x100;
pub const J9THREAD_USER_DEFINED_THREAD_CATEGORY_1: usize = 0x1100;
pub const J9THREAD_USER_DEFINED_THREAD_CATEGORY_2: usize = 0x2100;
pub const J9THREAD_USER_DEFINED_THREAD_CATEGORY_3: usize = 0x3100;
pub const J9THREAD_USER_DEFINED_THREAD_CATEGORY_4: usize = 0x4100;
pub const J9THREAD_USER_DEFINED_THREAD_CATEGORY_5: usize = 0x5100;

pub const J9THREAD_TYPE_SET_CREATE: usize = 1;
pub const J9THREAD_TYPE_SET_ATTACH: usize = 2;
pub const J9THREAD_TYPE_SET_GC: usize = 4;
