//! The ten thread categories, and the totals that each one feeds.

use crate::abi::*;

const USER_DEFINED: [usize; J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES] = [
    J9THREAD_USER_DEFINED_THREAD_CATEGORY_1,
    J9THREAD_USER_DEFINED_THREAD_CATEGORY_2,
    J9THREAD_USER_DEFINED_THREAD_CATEGORY_3,
    J9THREAD_USER_DEFINED_THREAD_CATEGORY_4,
    J9THREAD_USER_DEFINED_THREAD_CATEGORY_5,
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Category {
    #[default]
    System,
    Gc,
    Jit,
    ResourceMonitor,
    Application,
    /// Holds an index into `applicationUserCpuTime`.
    UserDefined(usize),
}

impl Category {
    pub fn from_code(code: usize) -> Option<Self> {
        match code {
            J9THREAD_CATEGORY_SYSTEM_THREAD => Some(Self::System),
            J9THREAD_CATEGORY_SYSTEM_GC_THREAD => Some(Self::Gc),
            J9THREAD_CATEGORY_SYSTEM_JIT_THREAD => Some(Self::Jit),
            J9THREAD_CATEGORY_RESOURCE_MONITOR_THREAD => Some(Self::ResourceMonitor),
            J9THREAD_CATEGORY_APPLICATION_THREAD => Some(Self::Application),
            _ => USER_DEFINED.iter().position(|&known| known == code).map(Self::UserDefined),
        }
    }

    pub fn code(self) -> usize {
        match self {
            Self::System => J9THREAD_CATEGORY_SYSTEM_THREAD,
            Self::Gc => J9THREAD_CATEGORY_SYSTEM_GC_THREAD,
            Self::Jit => J9THREAD_CATEGORY_SYSTEM_JIT_THREAD,
            Self::ResourceMonitor => J9THREAD_CATEGORY_RESOURCE_MONITOR_THREAD,
            Self::Application => J9THREAD_CATEGORY_APPLICATION_THREAD,
            Self::UserDefined(slot) => USER_DEFINED[slot],
        }
    }

    /// Adds to this category's total and to the total that contains it.
    pub fn book(self, spent_us: i64, totals: &mut J9ThreadsCpuUsage) {
        let (total, within) = match self {
            Self::System => (&mut totals.systemJvmCpuTime, None),
            Self::Gc => (&mut totals.gcCpuTime, Some(Self::System)),
            Self::Jit => (&mut totals.jitCpuTime, Some(Self::System)),
            Self::ResourceMonitor => (&mut totals.resourceMonitorCpuTime, None),
            Self::Application => (&mut totals.applicationCpuTime, None),
            Self::UserDefined(slot) => (&mut totals.applicationUserCpuTime[slot], Some(Self::Application)),
        };
        *total += spent_us;
        if let Some(wider) = within {
            wider.book(spent_us, totals);
        }
    }
}
