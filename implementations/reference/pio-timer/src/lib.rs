//! The reference for `pio_timer.h`.
//!
//! `Option<&mut _>` and `Option<Box<_>>` have the ABI of a C pointer that may be NULL.

use std::ffi::c_int;

use tickproof_ffi::contain;
use tickproof_timer_core::{Clock, Operation, Refusal, Timers};

pub type PioTime = Timers<10>;

const MPI_TIMER: c_int = 0;
const NO_CLOCK_TYPE: c_int = -1;

fn set(timers: &mut PioTime, id: c_int, operation: Operation) -> Result<(), Refusal> {
    let timer = PioTime::index(id)?;
    let now = if timers.clock_type == MPI_TIMER { Clock::Mpi } else { Clock::System }.read()?;
    match operation {
        Operation::Start => timers.stamp(timer, now),
        Operation::Stop => timers.charge(timer, timer, now),
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn pio_time_new(clock_type: c_int) -> Box<PioTime> {
    Box::new(PioTime::new(clock_type))
}

/// Taking the box frees it.
#[unsafe(no_mangle)]
pub extern "C" fn pio_time_destroy(_timers: Option<Box<PioTime>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn set_timer_type(timers: Option<&mut PioTime>, clock_type: c_int) {
    if let Some(timers) = timers {
        timers.clock_type = clock_type;
    }
}

/// Answers -1 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn get_timer_type(timers: Option<&PioTime>) -> c_int {
    timers.map_or(NO_CLOCK_TYPE, |timers| timers.clock_type)
}

/// Answers NULL, and says why on stderr, for an unknown timer or an MPI clock without MPI.
#[unsafe(no_mangle)]
pub extern "C" fn set_time(timers: Option<&mut PioTime>, id: c_int, start_stop: c_int) -> Option<&mut PioTime> {
    let timers = timers?;
    contain(None, || set(timers, id, start_stop.into()).map_err(|why| eprintln!("set_time: {why}")).ok())?;
    Some(timers)
}

/// Answers NaN for NULL or an unknown timer.
#[unsafe(no_mangle)]
pub extern "C" fn get_time(timers: Option<&PioTime>, id: c_int) -> f64 {
    timers.map_or(f64::NAN, |timers| timers.total(id))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn null_is_refused() {
        set_timer_type(None, 1);
        assert_eq!(get_timer_type(None), -1);
        assert!(set_time(None, 0, 0).is_none());
        assert!(get_time(None, 0).is_nan());
    }

    #[rstest]
    fn an_id_outside_the_ten_is_refused(#[values(-1, 10, c_int::MAX)] id: c_int) {
        let mut timers = pio_time_new(1);
        assert!(set_time(Some(&mut timers), id, 1).is_none());
        assert!(get_time(Some(&timers), id).is_nan());
    }

    #[test]
    fn mpi_timer_without_mpi_records_nothing() {
        let mut timers = pio_time_new(MPI_TIMER);
        assert!(set_time(Some(&mut timers), 0, 1).is_none());
        assert_eq!(get_time(Some(&timers), 0), 0.0);
    }
}
