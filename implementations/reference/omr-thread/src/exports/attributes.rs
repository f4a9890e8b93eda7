//! Thread attributes. An `omrthread_attr_t` is a boxed [`Attributes`].

use std::ffi::c_char;

use super::{output, status};
use crate::abi::*;
use crate::attributes::{Attributes, check_priority};
use crate::category::Category;

/// `None` if the attributes were destroyed. NULL stands for the defaults.
pub(super) unsafe fn attributes_or_default(attr: *const omrthread_attr_t) -> Option<Attributes> {
    if attr.is_null() {
        return Some(Attributes::default());
    }
    // SAFETY: `*attr` is NULL or came from `omrthread_attr_init`.
    unsafe { (*attr).cast::<Attributes>().as_ref().copied() }
}

unsafe fn edit(attr: *mut omrthread_attr_t, change: impl FnOnce(&mut Attributes) -> Result<(), isize>) -> isize {
    // SAFETY: `attr` is NULL or readable, and `*attr` is NULL or came from `omrthread_attr_init`.
    let attributes = unsafe { attr.as_ref().and_then(|boxed| boxed.cast::<Attributes>().as_mut()) };
    status(|| change(attributes.ok_or(J9THREAD_ERR_INVALID_ATTR)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_init(attr: *mut omrthread_attr_t) -> isize {
    // SAFETY: the module's contract.
    let Some(answer) = (unsafe { output(attr) }) else { return J9THREAD_ERR_INVALID_ATTR };
    answer.write(Box::into_raw(Box::<Attributes>::default()).cast());
    J9THREAD_SUCCESS
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_destroy(attr: *mut omrthread_attr_t) -> isize {
    // SAFETY: the module's contract.
    let Some(slot) = unsafe { attr.as_mut() }.filter(|boxed| !boxed.is_null()) else {
        return J9THREAD_ERR_INVALID_ATTR;
    };
    // SAFETY: the box came from `omrthread_attr_init`, and taking it leaves NULL behind.
    drop(unsafe { Box::from_raw(std::mem::take(slot).cast::<Attributes>()) });
    J9THREAD_SUCCESS
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_set_detachstate(
    attr: *mut omrthread_attr_t,
    state: omrthread_detachstate_t,
) -> isize {
    let change = |attributes: &mut Attributes| {
        attributes.joinable = state == J9THREAD_CREATE_JOINABLE;
        Ok(())
    };
    // SAFETY: the module's contract.
    unsafe { edit(attr, change) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_set_category(attr: *mut omrthread_attr_t, category: u32) -> isize {
    let change = |attributes: &mut Attributes| {
        attributes.category = Category::from_code(category as usize).ok_or(J9THREAD_ERR_INVALID_VALUE)?;
        Ok(())
    };
    // SAFETY: the module's contract.
    unsafe { edit(attr, change) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_set_stacksize(attr: *mut omrthread_attr_t, stacksize: usize) -> isize {
    let change = |attributes: &mut Attributes| {
        attributes.requested_stack = stacksize;
        Ok(())
    };
    // SAFETY: the module's contract.
    unsafe { edit(attr, change) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_set_priority(attr: *mut omrthread_attr_t, priority: omrthread_prio_t) -> isize {
    // SAFETY: the module's contract.
    unsafe { edit(attr, |_| check_priority(priority)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn omrthread_attr_set_name(attr: *mut omrthread_attr_t, _name: *const c_char) -> isize {
    // SAFETY: the module's contract.
    unsafe { edit(attr, |_| Err(J9THREAD_ERR_UNSUPPORTED_ATTR)) }
}
