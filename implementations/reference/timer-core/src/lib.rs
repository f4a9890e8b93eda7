//! The stopwatch object that `pio_timer.h` and `io_timer.h` share.

mod clock;

use std::ffi::c_int;

pub use clock::{Clock, Reading};

/// Why a call changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0} is not a clock type")]
    UnknownClock(c_int),
    #[error("{0} is not a timer id")]
    UnknownTimer(c_int),
    #[error("the MPI clock needs MPI_Wtime, and this process has none")]
    NoMpi,
}

/// The `start_stop` argument of both APIs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Start,
    Stop,
}

impl From<c_int> for Operation {
    fn from(start_stop: c_int) -> Self {
        if start_stop == 0 { Self::Start } else { Self::Stop }
    }
}

/// `N` stopwatches, laid out as the C headers declare them.
#[repr(C)]
pub struct Timers<const N: usize> {
    /// As the caller gave it: the two APIs number their clocks differently.
    pub clock_type: c_int,
    totals: [f64; N],
    mpi_stamps: [f64; N],
    system_stamps: [libc::timeval; N],
}

impl<const N: usize> Timers<N> {
    pub fn new(clock_type: c_int) -> Self {
        let epoch = libc::timeval { tv_sec: 0, tv_usec: 0 };
        Self { clock_type, totals: [0.0; N], mpi_stamps: [0.0; N], system_stamps: [epoch; N] }
    }

    /// Checks a timer id that came from C.
    pub fn index(id: c_int) -> Result<usize, Refusal> {
        usize::try_from(id).ok().filter(|&index| index < N).ok_or(Refusal::UnknownTimer(id))
    }

    /// The seconds recorded for `id`, or NaN if there is no such timer.
    pub fn total(&self, id: c_int) -> f64 {
        Self::index(id).map_or(f64::NAN, |index| self.totals[index])
    }

    pub fn stamp(&mut self, timer: usize, now: Reading) {
        match now {
            Reading::Mpi(seconds) => self.mpi_stamps[timer] = seconds,
            Reading::System(time) => self.system_stamps[timer] = time,
        }
    }

    /// Adds the time from the stamp of `since` until `now` to the total of `timer`.
    pub fn charge(&mut self, timer: usize, since: usize, now: Reading) {
        let stamp = match now {
            Reading::Mpi(_) => Reading::Mpi(self.mpi_stamps[since]),
            Reading::System(_) => Reading::System(self.system_stamps[since]),
        };
        self.totals[timer] += now.seconds() - stamp.seconds();
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn system(tv_sec: i16, tv_usec: i32) -> Reading {
        Reading::System(libc::timeval { tv_sec: tv_sec.into(), tv_usec: tv_usec as _ })
    }

    #[rstest]
    #[case::borrow(system(100, 750_000), system(101, 250_000), 0.5)]
    #[case::mpi(Reading::Mpi(3.0), Reading::Mpi(5.5), 2.5)]
    fn a_charge_goes_to_one_total(#[case] start: Reading, #[case] stop: Reading, #[case] seconds: f64) {
        let mut timers = Timers::<2>::new(0);
        timers.stamp(0, start);
        timers.charge(1, 0, stop);
        assert_eq!([timers.total(0), timers.total(1)], [0.0, seconds]);
    }

    #[test]
    fn the_mpi_clock_is_refused_in_a_process_without_mpi() {
        assert_eq!(Clock::Mpi.read().err(), Some(Refusal::NoMpi));
    }

    #[rstest]
    #[case(Refusal::UnknownClock(7), "7 is not a clock")]
    #[case(Refusal::UnknownTimer(-1), "-1 is not a timer")]
    #[case(Refusal::NoMpi, "MPI_Wtime")]
    fn a_refusal_names_its_cause(#[case] refusal: Refusal, #[case] cause: &str) {
        assert!(refusal.to_string().contains(cause));
    }
}
