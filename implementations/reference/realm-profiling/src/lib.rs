//! A small single-node Realm behind the proposed C profiling API (`realm/realm_c.h`).
#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod ffi;
mod getter;
mod layout;
mod measurement;
mod profile;
mod runtime;
mod status;
mod wire;
