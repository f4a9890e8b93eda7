//! Which readings each platform offers. They are OMR's choices: Linux could tell a thread's user time, but must refuse.

use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub enum Reading {
    ThreadTimes,
    ThreadCpuTime,
    ThreadUserTime,
    ProcessCpuTime,
    ProcessTimes,
}

#[derive(Clone, Copy)]
enum Platform {
    Linux,
    Windows,
    MacOs,
    Aix,
    Zos,
    Other,
}

static PLATFORM: LazyLock<Platform> = LazyLock::new(|| match std::env::consts::OS {
    "linux" => simulated().unwrap_or(Platform::Linux),
    "windows" => Platform::Windows,
    "macos" => Platform::MacOs,
    "aix" => Platform::Aix,
    _ => Platform::Other,
});

/// Linux can stand in for the platforms that are hard to come by, so that their refusals get exercised.
fn simulated() -> Option<Platform> {
    match std::env::var("TICKPROOF_SIMULATE").ok()?.as_str() {
        "macos" => Some(Platform::MacOs),
        "aix" => Some(Platform::Aix),
        "zos" => Some(Platform::Zos),
        "other" => Some(Platform::Other),
        _ => None,
    }
}

impl Reading {
    #[inline]
    pub fn is_supported(self) -> bool {
        use Platform::{Aix, Linux, Other, Windows};
        match self {
            Self::ThreadTimes => matches!(*PLATFORM, Linux | Windows | Aix),
            Self::ThreadUserTime => matches!(*PLATFORM, Windows | Aix),
            Self::ProcessCpuTime => matches!(*PLATFORM, Windows),
            Self::ThreadCpuTime | Self::ProcessTimes => !matches!(*PLATFORM, Other),
        }
    }
}
