use std::ffi::{c_int, c_longlong, c_void};

use super::lifecycle::{Handle, running};
use super::profiling::{CRequest, import_requests};
use super::{Out, array, export};
use crate::layout::{Field, Layout, MAX_DIMENSIONS, Space};
use crate::runtime::{Endpoint, Placement, Storage, Transfer, machine};
use crate::status::{Error, Result, require};

/// Both parameter structs hold these fields in this order.
#[repr(C)]
pub struct CSpace {
    pub lower_bound: *const c_void,
    pub upper_bound: *const c_void,
    pub num_dims: usize,
    pub coord_type: u32,
    pub sparsity_map: *const c_void,
}

/// `realm_external_resource_t`, as far as its `system_memory` member reaches.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CExternal {
    pub kind: u32,
    pub base: *mut u8,
    pub size: usize,
    pub read_only: c_int,
}

#[repr(C)]
pub struct CCreate<'a> {
    pub memory: u64,
    pub space: CSpace,
    pub field_ids: *const c_int,
    pub field_sizes: *const usize,
    pub num_fields: usize,
    pub block_size: usize,
    pub external_resource: Option<&'a CExternal>,
}

#[repr(C)]
pub struct CEndpoint {
    pub inst: u64,
    pub field_id: c_int,
    pub size: usize,
}

#[repr(C)]
pub struct CCopy {
    pub srcs: *const CEndpoint,
    pub dsts: *const CEndpoint,
    pub num_fields: usize,
    pub space: CSpace,
}

impl CSpace {
    fn check_shape(&self) -> Result {
        let has_bounds = !self.lower_bound.is_null() && !self.upper_bound.is_null();
        require(has_bounds && (1..=MAX_DIMENSIONS).contains(&self.num_dims), Error::Dimensions)
    }

    /// # Safety
    /// Both bounds must hold `num_dims` coordinates of `coord_type`.
    unsafe fn import(&self) -> Result<Space> {
        // SAFETY: the caller vouches for the coordinates.
        let corner = |bound: *const c_void| unsafe {
            match self.coord_type {
                0 => Ok(array::<c_longlong>(bound.cast(), self.num_dims).to_vec()),
                1 => Ok(array::<c_int>(bound.cast(), self.num_dims).iter().copied().map(i64::from).collect()),
                _ => Err(Error::CoordinateType),
            }
        };
        let corners = corner(self.lower_bound)?.into_iter().zip(corner(self.upper_bound)?);
        Ok(Space(corners.map(|(lower, upper)| lower..=upper).collect()))
    }
}

impl CExternal {
    fn storage_for(&self, layout: &Layout) -> Result<Box<dyn Storage>> {
        const SYSTEM_MEMORY: u32 = 1;
        require(self.kind == SYSTEM_MEMORY, Error::ExternalType)?;
        require(!self.base.is_null(), Error::ExternalBase)?;
        require(self.size != 0 && self.size as u64 >= layout.bytes(), Error::ExternalSize)?;
        Ok(Box::new(*self))
    }
}

// SAFETY: the creator of the instance lends these bytes to the runtime's threads until it is destroyed.
unsafe impl Send for CExternal {}

impl Storage for CExternal {
    fn bytes(&self) -> &[u8] {
        // SAFETY: the bytes are on loan, and their owner leaves them alone while a copy runs.
        unsafe { array(self.base, self.size) }
    }

    fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        // SAFETY: as above, and `storage_for` refused NULL.
        (self.read_only == 0).then(|| unsafe { std::slice::from_raw_parts_mut(self.base, self.size) })
    }
}

/// # Safety
/// Each array must be NULL or as long as its count says. External memory must outlive the instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realm_region_instance_create(
    handle: Handle,
    params: Option<&CCreate>,
    requests: *const CRequest,
    num_requests: usize,
    wait_on: u64,
    instance: Out<u64>,
    event: Out<u64>,
) -> c_int {
    export(|| {
        let runtime = running(handle)?;
        let params = params.ok_or(Error::InstanceParameters)?;
        let memory = machine::memory_index(params.memory)?;
        params.space.check_shape()?;
        // SAFETY: the caller vouches for the arrays.
        let (ids, sizes) =
            unsafe { (array(params.field_ids, params.num_fields), array(params.field_sizes, params.num_fields)) };
        let fields: Vec<_> = ids.iter().zip(sizes).map(|(&id, &size)| Field { id, size }).collect();
        require(!fields.is_empty(), Error::Fields)?;
        runtime.lock().check_event(wait_on)?;
        let (instance, event) = (instance.ok_or(Error::Instance)?, event.ok_or(Error::InstanceEvent)?);
        // SAFETY: the caller vouches for the arrays.
        let (space, requests) = unsafe { (params.space.import()?, import_requests(requests, num_requests)?) };
        let layout = Layout { space, fields, is_interleaved: params.block_size == 1 };
        let external = params.external_resource.map(|resource| resource.storage_for(&layout)).transpose()?;
        let (created, ready) =
            runtime.lock().create_instance(Placement { memory, layout, external }, requests, wait_on);
        instance.write(created);
        event.write(ready);
        Ok(())
    })
}

fn endpoint(end: &CEndpoint) -> Endpoint {
    Endpoint { instance: end.inst, field: Field { id: end.field_id, size: end.size } }
}

/// # Safety
/// Each array must be NULL or as long as its count says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realm_region_instance_copy(
    handle: Handle,
    params: Option<&CCopy>,
    requests: *const CRequest,
    num_requests: usize,
    wait_on: u64,
    _priority: c_int,
    event: Out<u64>,
) -> c_int {
    export(|| {
        let runtime = running(handle)?;
        let params = params.ok_or(Error::InstanceParameters)?;
        // SAFETY: the caller vouches for the arrays.
        let ends = unsafe { array(params.srcs, params.num_fields).iter().zip(array(params.dsts, params.num_fields)) };
        let transfers: Vec<_> =
            ends.map(|(from, to)| Transfer { source: endpoint(from), destination: endpoint(to) }).collect();
        require(!transfers.is_empty(), Error::Fields)?;
        let mut state = runtime.lock();
        state.check_transfers(&transfers)?;
        params.space.check_shape()?;
        state.check_event(wait_on)?;
        let event = event.ok_or(Error::InstanceEvent)?;
        // SAFETY: the caller vouches for the arrays.
        let (space, requests) = unsafe { (params.space.import()?, import_requests(requests, num_requests)?) };
        event.write(state.copy(transfers, space, requests, wait_on)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_region_instance_destroy(handle: Handle, instance: u64, wait_on: u64) -> c_int {
    export(|| running(handle)?.lock().destroy_instance(instance, wait_on))
}
