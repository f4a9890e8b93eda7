use std::ffi::{c_int, c_uint};

use super::{array, export};
use crate::getter;
use crate::profile::Request;
use crate::runtime::machine;
use crate::status::{Error, Result, require};

#[repr(C)]
pub struct CRequest {
    pub response_proc: u64,
    pub response_task_id: c_uint,
    pub priority: c_int,
    pub report_if_empty: c_int,
    pub measurement_ids: *const u32,
    pub num_measurements: usize,
    pub payload: *const u8,
    pub payload_size: usize,
}

#[repr(C)]
pub struct CResponse {
    pub data: *const u8,
    pub data_size: usize,
}

/// Checks the requests and copies what they point at. As in the proposal, a NULL array holds none.
///
/// # Safety
/// Each array must be NULL or as long as its count says.
pub unsafe fn import_requests(start: *const CRequest, count: usize) -> Result<Vec<Request>> {
    let import = |request: &CRequest| {
        let processor = machine::processor_index(request.response_proc)?;
        // SAFETY: the caller vouches for both arrays.
        let (ids, payload) = unsafe {
            (array(request.measurement_ids, request.num_measurements), array(request.payload, request.payload_size))
        };
        require(!ids.is_empty(), Error::Measurement)?;
        Ok(Request {
            processor,
            task: request.response_task_id,
            priority: request.priority,
            report_if_empty: request.report_if_empty != 0,
            ids: ids.iter().copied().collect(),
            payload: payload.to_vec(),
        })
    };
    // SAFETY: the caller vouches for the array.
    unsafe { array(start, count) }.iter().map(import).collect()
}

/// # Safety
/// `result` must be NULL, or have room for the scalar or for `*result_count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realm_profiling_response_get_measurement(
    response: Option<&CResponse>,
    id: u32,
    result: *mut u8,
    result_count: Option<&mut usize>,
) -> c_int {
    export(|| {
        let response = response.ok_or(Error::Response)?;
        // SAFETY: the caller vouches for the response's bytes.
        let bytes = unsafe { array(response.data, response.data_size) };
        require(!bytes.is_empty(), Error::Response)?;
        // SAFETY: `get` writes no more than the room that the caller vouches for, from a buffer of its own.
        let write = |value: &[u8]| unsafe { result.copy_from_nonoverlapping(value.as_ptr(), value.len()) };
        getter::get(bytes, id, (!result.is_null()).then_some(write), result_count)
    })
}
