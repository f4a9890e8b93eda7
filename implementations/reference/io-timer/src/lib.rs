//! The reference for `io_timer.h`.
//!
//! `Option<&mut _>` and `Option<Box<_>>` have the ABI of a C pointer that may be NULL.

use std::ffi::c_int;

use tickproof_ffi::contain;
use tickproof_timer_core::{Clock, Operation, Refusal, Timers};

pub type IoTime = Timers<14>;

const SYS_CLOCK: c_int = 0;
const MPI_CLOCK: c_int = 1;

/// The timers of one direction of transfer.
struct Direction {
    open: usize,
    close: usize,
    fine: usize,
    gross: usize,
}

const READ: Direction = Direction { open: 4, close: 5, fine: 9, gross: 11 };
const WRITE: Direction = Direction { open: 6, close: 7, fine: 8, gross: 10 };

fn set(timers: &mut IoTime, id: c_int, operation: Operation) -> Result<(), Refusal> {
    let timer = IoTime::index(id)?;
    let now = match timers.clock_type {
        SYS_CLOCK => Clock::System.read()?,
        MPI_CLOCK => Clock::Mpi.read()?,
        other => return Err(Refusal::UnknownClock(other)),
    };
    if operation == Operation::Stop {
        timers.charge(timer, timer, now);
    }
    // A stop is stamped too: the close time runs from the fine timer's stop.
    timers.stamp(timer, now);
    for Direction { open, close, fine, gross } in [READ, WRITE] {
        match operation {
            Operation::Start if timer == fine => timers.charge(open, gross, now),
            Operation::Stop if timer == gross => timers.charge(close, fine, now),
            _ => {}
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn io_time_new(clock_type: c_int) -> Box<IoTime> {
    Box::new(IoTime::new(clock_type))
}

/// Taking the box frees it.
#[unsafe(no_mangle)]
pub extern "C" fn io_time_destroy(_timers: Option<Box<IoTime>>) {}

/// Answers NULL for NULL. Any other refusal also gives its reason on stderr.
#[unsafe(no_mangle)]
pub extern "C" fn io_time_set(timers: Option<&mut IoTime>, id: c_int, start_stop: c_int) -> Option<&mut IoTime> {
    let timers = timers?;
    contain(None, || set(timers, id, start_stop.into()).map_err(|why| eprintln!("io_time_set: {why}")).ok())?;
    Some(timers)
}

/// Answers NaN for NULL or an unknown timer.
#[unsafe(no_mangle)]
pub extern "C" fn io_time_get(timers: Option<&IoTime>, id: c_int) -> f64 {
    timers.map_or(f64::NAN, |timers| timers.total(id))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn null_is_refused() {
        assert!(io_time_set(None, 0, 0).is_none());
        assert!(io_time_get(None, 0).is_nan());
    }

    #[rstest]
    #[case::below_the_ids(SYS_CLOCK, -1)]
    #[case::above_the_ids(SYS_CLOCK, 14)]
    #[case::no_mpi_in_this_process(MPI_CLOCK, 0)]
    fn a_refused_stop_adds_to_no_total(#[case] clock_type: c_int, #[case] id: c_int) {
        let mut timers = io_time_new(clock_type);
        assert!(io_time_set(Some(&mut timers), id, 1).is_none());
        assert!((0..14).all(|id| io_time_get(Some(&timers), id) == 0.0));
    }

    #[rstest]
    fn an_id_outside_the_fourteen_has_no_total(#[values(-1, 14, c_int::MIN)] id: c_int) {
        assert!(io_time_get(Some(&io_time_new(SYS_CLOCK)), id).is_nan());
    }
}
