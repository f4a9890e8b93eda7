//! How much memory and disk a running program holds.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::WalkDir;

/// An empty file costs an inode, and a program can run a disk out of those too.
const LEAST_FILE_BYTES: u64 = 4096;

/// Stops counting once it is past `most` bytes.
pub fn disk_is_over(folder: &Path, most: u64) -> bool {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|entry| entry.path().symlink_metadata().ok());
    let mut total = 0;
    files.map(|file| (file.blocks() * 512).max(LEAST_FILE_BYTES)).any(|bytes| {
        total += bytes;
        total > most
    })
}

/// The most bytes that the process has had resident. Cheap enough to ask often, and 0 where the system does not tell.
pub fn peak_memory(process: u32) -> u64 {
    status_bytes(process, "VmHWM:")
}

/// The resident bytes of a process group and of all that descends from it.
pub fn group_memory(leader: u32) -> u64 {
    let (mut members, mut others): (Vec<_>, Vec<_>) = processes().into_iter().partition(|that| that.group == leader);
    while let Some(child) = others.iter().position(|that| members.iter().any(|member| member.id == that.parent)) {
        members.push(others.swap_remove(child));
    }
    members.iter().map(Process::resident_bytes).sum()
}

fn status_bytes(process: u32, key: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse::<u64>().ok());
    kib.unwrap_or(0) << 10
}

pub struct Process {
    pub id: u32,
    pub parent: u32,
    group: u32,
    /// Where it comes with the list.
    resident_kib: Option<u32>,
}

impl Process {
    fn resident_bytes(&self) -> u64 {
        self.resident_kib.map_or_else(|| status_bytes(self.id, "VmRSS:"), |kib| u64::from(kib) << 10)
    }
}

#[cfg(target_os = "linux")]
pub fn processes() -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        // After the command name come the state, the parent and the group.
        let mut numbers = status.rsplit_once(") ")?.1.split(' ').skip(1).map_while(|field| field.parse().ok());
        Some(Process { id, parent: numbers.next()?, group: numbers.next()?, resident_kib: None })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
pub fn processes() -> Vec<Process> {
    let read = |line: &str| {
        let mut numbers = line.split_whitespace().map_while(|field| field.parse().ok());
        let (id, parent, group) = (numbers.next()?, numbers.next()?, numbers.next()?);
        Some(Process { id, parent, group, resident_kib: Some(numbers.next()?) })
    };
    let listing = std::process::Command::new("ps").args(["-Ao", "pid=,ppid=,pgid=,rss="]).output();
    String::from_utf8_lossy(&listing.map(|ps| ps.stdout).unwrap_or_default()).lines().filter_map(read).collect()
}
