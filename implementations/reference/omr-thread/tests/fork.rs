//! A forked child reads its own clocks, whatever the parent's other threads were doing.
#![cfg(target_os = "linux")]

use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::libc;
use nix::sys::time::TimeValLike;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::time::ClockId;
use nix::unistd::{ForkResult, fork, gettid};
use tickproof_omr_thread::abi::*;
use tickproof_omr_thread::exports::*;

const SET_MODIFY: usize = 3;

fn attach() -> omrthread_t {
    let mut handle = null_mut();
    // SAFETY: `handle` is writable.
    assert_eq!(unsafe { omrthread_attach(&mut handle) }, 0);
    handle
}

fn own_clock_ns() -> i64 {
    ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap().num_nanoseconds()
}

fn application_us() -> Option<i64> {
    let mut usage = J9ThreadsCpuUsage::default();
    // SAFETY: `usage` is writable.
    (unsafe { omrthread_get_jvm_cpu_usage_info(&mut usage) } == 0).then_some(usage.applicationCpuTime)
}

/// 0, or the number of the first check that fails.
fn check_in_child(own: omrthread_t, parents_total_us: i64) -> i32 {
    while own_clock_ns() < 1_000_000 {}
    let before = own_clock_ns();
    let times = [omrthread_get_self_cpu_time(own), omrthread_get_cpu_time(own)];
    let after = own_clock_ns();
    let checks = [
        times.iter().all(|time| (before..=after).contains(time)),
        omrthread_get_osId(own) == gettid().as_raw() as usize,
        application_us().is_some_and(|total_us| total_us >= parents_total_us + before / 1000),
    ];
    checks.iter().position(|holds| !holds).map_or(0, |index| index as i32 + 1)
}

#[test]
fn a_child_has_its_own_clock_and_number_and_a_free_lock() {
    static DONE: AtomicBool = AtomicBool::new(false);
    let own = attach();
    omrthread_lib_enable_cpu_monitor(own);
    while own_clock_ns() < 10_000_000 {}
    assert_eq!(omrthread_set_category(own, J9THREAD_CATEGORY_APPLICATION_THREAD, SET_MODIFY), 0);
    let asker = std::thread::spawn(|| {
        attach();
        while !DONE.load(Ordering::Relaxed) {
            application_us();
        }
    });
    for _ in 0..20 {
        let total_us = application_us().unwrap();
        // SAFETY: the child allocates nothing, and leaves by `_exit`.
        match unsafe { fork() }.unwrap() {
            // SAFETY: neither call has a precondition.
            ForkResult::Child => unsafe {
                libc::alarm(30);
                libc::_exit(check_in_child(own, total_us))
            },
            ForkResult::Parent { child } => assert_eq!(waitpid(child, None), Ok(WaitStatus::Exited(child, 0))),
        }
    }
    DONE.store(true, Ordering::Relaxed);
    asker.join().unwrap();
}
