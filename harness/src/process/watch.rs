//! Holds a running program to its limits.

use std::path::Path;
use std::time::{Duration, Instant};

use super::usage;
use crate::model::Ending;

/// Looks come every few milliseconds, so after a longer gap the harness was suspended.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// Most cases end before the first of these, and so cost no measuring.
const GLANCE_EVERY: Duration = Duration::from_millis(20);
const SURVEY_EVERY: Duration = Duration::from_millis(200);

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
    next_glance: Duration,
    next_survey: Duration,
    was_suspended: bool,
}

impl<'a> Watch<'a> {
    pub fn new(limits: Limits<'a>, leader: u32) -> Watch<'a> {
        Watch {
            limits,
            leader,
            last_look: Instant::now(),
            elapsed: Duration::ZERO,
            next_glance: GLANCE_EVERY,
            next_survey: SURVEY_EVERY,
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
        if self.elapsed >= self.limits.time {
            return Some(Ending::TimedOut(self.limits.time));
        }
        let is_due = |next: &mut Duration, every| (self.elapsed >= *next).then(|| *next = self.elapsed + every);
        is_due(&mut self.next_glance, GLANCE_EVERY)?;
        let surveys = is_due(&mut self.next_survey, SURVEY_EVERY).is_some();
        let is_over = |mib: &u64| {
            let most = mib.saturating_mul(1 << 20);
            usage::peak_memory(self.leader) > most || surveys && usage::group_memory(self.leader) > most
        };
        let of_memory = self.limits.memory_mib.filter(is_over).map(Ending::OverMemory);
        of_memory.or_else(|| surveys.then(|| self.disk_breach()).flatten())
    }

    pub fn disk_breach(&self) -> Option<Ending> {
        let (folder, mib) = self.limits.disk?;
        usage::disk_is_over(folder, mib << 20).then_some(Ending::OverDisk(mib))
    }
}
