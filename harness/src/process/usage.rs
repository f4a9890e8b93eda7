//! How much memory, disk and processor time a running program has.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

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

/// Of a process group and of all that descends from it.
pub struct GroupUsage {
    pub resident_bytes: u64,
    pub processor_time: Duration,
    /// A thread is running, or waiting for a processor. False where the system does not tell.
    pub wants_to_run: bool,
}

pub fn of_group(leader: u32) -> GroupUsage {
    let (mut members, mut others): (Vec<_>, Vec<_>) = processes().into_iter().partition(|that| that.group == leader);
    while let Some(child) = others.iter().position(|that| members.iter().any(|member| member.id == that.parent)) {
        members.push(others.swap_remove(child));
    }
    GroupUsage {
        resident_bytes: members.iter().map(Process::resident_bytes).sum(),
        processor_time: members.iter().map(|member| member.processor_time).sum(),
        wants_to_run: members.iter().any(Process::wants_to_run),
    }
}

/// The fields of a `stat` file that follow the command's name. The state is the first.
fn stat_fields(folder: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&std::fs::read(folder.join("stat")).ok()?).rsplit_once(") ")?.1.to_owned())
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
    /// With that of the children that it has waited for.
    processor_time: Duration,
    /// Where it comes with the list.
    resident_kib: Option<u32>,
}

impl Process {
    fn wants_to_run(&self) -> bool {
        let mut threads = std::fs::read_dir(format!("/proc/{}/task", self.id)).into_iter().flatten().flatten();
        threads.any(|thread| stat_fields(&thread.path()).is_some_and(|fields| fields.starts_with('R')))
    }

    fn resident_bytes(&self) -> u64 {
        self.resident_kib.map_or_else(|| status_bytes(self.id, "VmRSS:"), |kib| u64::from(kib) << 10)
    }
}

#[cfg(target_os = "linux")]
pub fn processes() -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let fields = stat_fields(&entry.path())?;
        let mut numbers = fields.split(' ').skip(1).map(|field| field.parse::<u32>().unwrap_or(0));
        let (parent, group) = (numbers.next()?, numbers.next()?);
        // User and system time, its own and its children's, in hundredths of a second.
        let processor_time = Duration::from_millis(10 * numbers.skip(8).take(4).map(u64::from).sum::<u64>());
        Some(Process { id, parent, group, processor_time, resident_kib: None })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
pub fn processes() -> Vec<Process> {
    let read = |line: &str| {
        let mut numbers = line.split_whitespace().map_while(|field| field.parse().ok());
        let (id, parent, group) = (numbers.next()?, numbers.next()?, numbers.next()?);
        Some(Process { id, parent, group, processor_time: Duration::ZERO, resident_kib: Some(numbers.next()?) })
    };
    let listing = std::process::Command::new("ps").args(["-Ao", "pid=,ppid=,pgid=,rss="]).output();
    String::from_utf8_lossy(&listing.map(|ps| ps.stdout).unwrap_or_default()).lines().filter_map(read).collect()
}
