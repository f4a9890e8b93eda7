//! The two clocks, as the operating system and the MPI library provide them.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    System,
    Mpi,
}

/// A time in the form in which its clock's stamps are stored.
#[derive(Clone, Copy)]
pub enum Reading {
    System(libc::timeval),
    Mpi(f64),
}

impl Clock {
    pub fn read(self) -> Result<Reading, Refusal> {
        match self {
            Self::System => Ok(Reading::System(os::time_of_day())),
            Self::Mpi => mpi_wtime().map(|wtime| Reading::Mpi(wtime())).ok_or(Refusal::NoMpi),
        }
    }
}

impl Reading {
    /// Stamps become doubles before they are subtracted, so totals match HDF5's to the bit.
    pub(crate) fn seconds(self) -> f64 {
        match self {
            Self::System(time) => time.tv_sec as f64 + time.tv_usec as f64 / 1e6,
            Self::Mpi(seconds) => seconds,
        }
    }
}

type Wtime = extern "C" fn() -> f64;

/// Only success is remembered, because a program may load MPI after its first timer call.
/// It takes no lock, which a fork could leave taken.
fn mpi_wtime() -> Option<Wtime> {
    static FOUND: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
    let mut address = FOUND.load(Ordering::Acquire);
    if address.is_null() {
        address = os::symbol(c"MPI_Wtime");
        FOUND.store(address, Ordering::Release);
    }
    // SAFETY: the MPI standard fixes this signature, and a null address becomes `None`.
    unsafe { std::mem::transmute::<*mut c_void, Option<Wtime>>(address) }
}

#[cfg(unix)]
mod os {
    use super::{CStr, c_void};

    pub fn time_of_day() -> libc::timeval {
        let mut now = libc::timeval { tv_sec: 0, tv_usec: 0 };
        // SAFETY: `now` is writable, and the time zone may be null.
        unsafe { libc::gettimeofday(&mut now, std::ptr::null_mut()) };
        now
    }

    pub fn symbol(name: &CStr) -> *mut c_void {
        // SAFETY: `name` is terminated.
        unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
    }
}

#[cfg(windows)]
mod os {
    use std::ffi::c_char;
    use std::time::UNIX_EPOCH;

    use super::{CStr, c_void};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> *mut c_void;
        fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
    }

    pub fn time_of_day() -> libc::timeval {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        libc::timeval { tv_sec: now.as_secs() as _, tv_usec: now.subsec_micros() as _ }
    }

    /// Windows has no global name space, so this tries the program and the usual MPI libraries.
    pub fn symbol(name: &CStr) -> *mut c_void {
        [std::ptr::null(), c"msmpi.dll".as_ptr(), c"impi.dll".as_ptr()]
            .into_iter()
            // SAFETY: the module's name is terminated, or null for the program.
            .map(|module| unsafe { GetModuleHandleA(module) })
            .filter(|module| !module.is_null())
            // SAFETY: the module is loaded and `name` is terminated.
            .map(|module| unsafe { GetProcAddress(module, name.as_ptr()) })
            .find(|address| !address.is_null())
            .unwrap_or(std::ptr::null_mut())
    }
}
