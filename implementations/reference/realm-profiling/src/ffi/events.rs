use std::ffi::c_int;
use std::time::Duration;

use super::lifecycle::{Handle, running};
use super::{Out, export, put_if_wanted};
use crate::status::Error;

pub const WAIT_INFINITE: i64 = i64::MIN;

#[unsafe(no_mangle)]
pub extern "C" fn realm_event_wait(handle: Handle, event: u64, max_ns: i64, poisoned: Out<c_int>) -> c_int {
    export(|| {
        let limit = (max_ns != WAIT_INFINITE).then(|| Duration::from_nanos(max_ns.try_into().unwrap_or(0)));
        put_if_wanted(poisoned, running(handle)?.wait(event, limit)?.into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_event_has_triggered(
    handle: Handle,
    event: u64,
    has_triggered: Out<c_int>,
    poisoned: Out<c_int>,
) -> c_int {
    export(|| {
        let runtime = running(handle)?;
        let state = runtime.lock();
        state.check_event(event)?;
        has_triggered.ok_or(Error::Parameter)?.write(state.poll(event).is_some().into());
        put_if_wanted(poisoned, (state.poll(event) == Some(true)).into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_user_event_create(handle: Handle, event: Out<u64>) -> c_int {
    export(|| {
        let runtime = running(handle)?;
        event.ok_or(Error::Event)?.write(runtime.lock().create_user_event());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn realm_user_event_trigger(handle: Handle, event: u64, wait_on: u64, ignore_faults: c_int) -> c_int {
    export(|| running(handle)?.lock().trigger_user_event(event, wait_on, ignore_faults != 0))
}
