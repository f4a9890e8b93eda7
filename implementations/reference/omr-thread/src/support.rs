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

/// Linux can stand in for the platforms that are hard to come by, so that their tables get exercised.
static PLATFORM: LazyLock<Platform> = LazyLock::new(|| {
    let simulated = std::env::var("TICKPROOF_SIMULATE").ok().filter(|_| cfg!(target_os = "linux"));
    match simulated.as_deref().unwrap_or(std::env::consts::OS) {
        "linux" => Platform::Linux,
        "windows" => Platform::Windows,
        "macos" => Platform::MacOs,
        "aix" => Platform::Aix,
        "zos" => Platform::Zos,
        _ => Platform::Other,
    }
});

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
