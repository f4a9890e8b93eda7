//! Holds a running program to its limits.

use std::path::Path;
use std::time::{Duration, Instant};

use super::usage::{self, GroupUsage};
use crate::model::Ending;

/// Looks come every few milliseconds, so after a longer gap the harness was suspended.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// Most cases end before the first of these, and so cost no measuring.
const GLANCE_EVERY: Duration = Duration::from_millis(20);
const SURVEY_EVERY: Duration = Duration::from_millis(200);
/// However busy the machine is, a program gets no more than this many times its limit.
const LONGEST_STRETCH: u32 = 10;

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub time: Duration,
    /// Resident memory, not address space, of which sanitizers and emulators reserve terabytes.
    pub memory_mib: Option<u64>,
    /// A folder, and the MiB that it may hold.
    pub disk: Option<(&'a Path, u64)>,
}

pub struct Watch<'a> {
    limits: Limits<'a>,
    leader: u32,
    last_look: Instant,
    /// Less the time for which the harness was suspended.
    elapsed: Duration,
    /// The part of that in which the program was ready to run, and others had the processors.
    starved: Duration,
    last_glance: Duration,
    last_survey: Duration,
    processor_time: Duration,
    was_suspended: bool,
}

impl<'a> Watch<'a> {
    pub fn new(limits: Limits<'a>, leader: u32) -> Watch<'a> {
        Watch {
            limits,
            leader,
            last_look: Instant::now(),
            elapsed: Duration::ZERO,
            starved: Duration::ZERO,
            last_glance: Duration::ZERO,
            last_survey: Duration::ZERO,
            processor_time: Duration::ZERO,
            was_suspended: false,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    pub fn was_suspended(&self) -> bool {
        self.was_suspended
    }

    /// Call it after every short wait.
    pub fn count_time(&mut self) {
        let gap = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        self.was_suspended |= gap > LONGEST_GAP;
        // Never nothing, so that the deadline comes however slow the machine is.
        self.elapsed += if gap > LONGEST_GAP { GLANCE_EVERY } else { gap };
    }

    /// The limit that the program has passed, if any.
    pub fn breach(&mut self) -> Option<Ending> {
        let mut resident_bytes = 0;
        if self.elapsed - self.last_glance >= GLANCE_EVERY {
            (self.last_glance, resident_bytes) = (self.elapsed, usage::peak_memory(self.leader));
        }
        let surveys = self.elapsed - self.last_survey >= SURVEY_EVERY;
        if surveys {
            resident_bytes = resident_bytes.max(self.survey().resident_bytes);
        }
        let time = self.limits.time;
        if self.elapsed - self.starved >= time || self.elapsed / LONGEST_STRETCH >= time {
            return Some(Ending::TimedOut(time));
        }
        let of_memory = self.limits.memory_mib.filter(|mib| resident_bytes >> 20 >= *mib).map(Ending::OverMemory);
        of_memory.or_else(|| surveys.then(|| self.disk_breach()).flatten())
    }

    /// One look stands for all the time since the last, which is right on average.
    fn survey(&mut self) -> GroupUsage {
        let usage = usage::of_group(self.leader);
        if usage.wants_to_run {
            let given = usage.processor_time.saturating_sub(self.processor_time);
            self.starved += (self.elapsed - self.last_survey).saturating_sub(given);
        }
        (self.last_survey, self.processor_time) = (self.elapsed, usage.processor_time);
        usage
    }

    pub fn disk_breach(&self) -> Option<Ending> {
        let (folder, mib) = self.limits.disk?;
        usage::disk_is_over(folder, mib << 20).then_some(Ending::OverDisk(mib))
    }
}
