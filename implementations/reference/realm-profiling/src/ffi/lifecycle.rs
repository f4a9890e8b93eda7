//! The process's one runtime. Its handle is its address, which is compared and never followed.

use std::ffi::{c_char, c_int, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Out, export};
use crate::runtime::Runtime;
use crate::status::{Error, Result, require};

pub type Handle = *const c_void;

fn current() -> MutexGuard<'static, Option<Arc<Runtime>>> {
    static CURRENT: Mutex<Option<Arc<Runtime>>> = Mutex::new(None);
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn handle_of(runtime: &Arc<Runtime>) -> Handle {
    Arc::as_ptr(runtime).cast()
}

fn created(handle: Handle) -> Result<Arc<Runtime>> {
    require(!handle.is_null(), Error::NotInitialized)?;
    current().clone().filter(|runtime| handle_of(runtime) == handle).ok_or(Error::Runtime)
}

pub fn running(handle: Handle) -> Result<Arc<Runtime>> {
    let runtime = created(handle)?;
    runtime.require_running().map(|()| runtime)
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_get_library_version(version: Out<*const c_char>) -> c_int {
    export(|| {
        version.ok_or(Error::Parameter)?.write(concat!("tickproof-", env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_runtime_create(handle: Out<Handle>) -> c_int {
    export(|| {
        handle.ok_or(Error::Runtime)?.write(handle_of(current().get_or_insert_default()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_runtime_get_runtime(handle: Out<Handle>) -> c_int {
    export(|| {
        handle.ok_or(Error::Runtime)?.write(handle_of(current().as_ref().ok_or(Error::NotInitialized)?));
        Ok(())
    })
}

/// The machine is fixed, so the command line is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn realm_runtime_init(handle: Handle, _argc: *mut c_int, _argv: *mut *mut *mut c_char) -> c_int {
    export(|| created(handle)?.start())
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_runtime_signal_shutdown(handle: Handle, wait_on: u64, _result_code: c_int) -> c_int {
    export(|| running(handle)?.lock().signal_shutdown(wait_on))
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_runtime_wait_for_shutdown(handle: Handle) -> c_int {
    export(|| running(handle)?.wait_for_shutdown())
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_runtime_destroy(handle: Handle) -> c_int {
    export(|| {
        created(handle)?.stop()?;
        *current() = None;
        Ok(())
    })
}
