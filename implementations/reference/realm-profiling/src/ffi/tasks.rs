use std::ffi::{c_int, c_uint};
use std::ptr::null;
use std::sync::Arc;

use super::lifecycle::{Handle, running};
use super::profiling::{CRequest, import_requests};
use super::{Out, array, export, put_if_wanted};
use crate::runtime::{Launch, NO_EVENT, TaskBody, machine};

pub type TaskPointer = unsafe extern "system" fn(*const u8, usize, *const u8, usize, u64);

fn start_or_null(bytes: &[u8]) -> *const u8 {
    if bytes.is_empty() { null() } else { bytes.as_ptr() }
}

/// # Safety
/// `function` must stay callable, and `user_data` be NULL or `user_data_len` bytes long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realm_processor_register_task_by_kind(
    handle: Handle,
    kind: u32,
    _flags: u32,
    task: c_uint,
    function: Option<TaskPointer>,
    user_data: *const u8,
    user_data_len: usize,
    event: Out<u64>,
) -> c_int {
    export(|| {
        // SAFETY: the caller vouches for the array.
        let data = unsafe { array(user_data, user_data_len) }.to_vec();
        let body = function.map(|function| -> TaskBody {
            // SAFETY: the caller vouches for the function, and both buffers outlive the call.
            Arc::new(move |arguments, processor| unsafe {
                function(start_or_null(arguments), arguments.len(), start_or_null(&data), data.len(), processor);
            })
        });
        running(handle)?.lock().register(kind, task, body)?;
        put_if_wanted(event, NO_EVENT);
        Ok(())
    })
}

/// # Safety
/// Each array must be NULL or as long as its count says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realm_processor_spawn(
    handle: Handle,
    processor: u64,
    task: c_uint,
    args: *const u8,
    arglen: usize,
    requests: *const CRequest,
    num_requests: usize,
    wait_on: u64,
    priority: c_int,
    event: Out<u64>,
) -> c_int {
    export(|| {
        let runtime = running(handle)?;
        let processor = machine::processor_index(processor)?;
        runtime.lock().check_event(wait_on)?;
        // SAFETY: the caller vouches for the arrays.
        let (arguments, requests) = unsafe { (array(args, arglen).to_vec(), import_requests(requests, num_requests)?) };
        put_if_wanted(event, runtime.lock().spawn(Launch { processor, task, arguments, priority }, requests, wait_on));
        Ok(())
    })
}

/// With one node, this is a spawn.
///
/// # Safety
/// `args` must be NULL or `arglen` bytes long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realm_runtime_collective_spawn(
    handle: Handle,
    processor: u64,
    task: c_uint,
    args: *const u8,
    arglen: usize,
    wait_on: u64,
    priority: c_int,
    event: Out<u64>,
) -> c_int {
    // SAFETY: the caller vouches for the one array.
    unsafe { realm_processor_spawn(handle, processor, task, args, arglen, null(), 0, wait_on, priority, event) }
}
