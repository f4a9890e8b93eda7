//! A dump fixture's observations, read a record at a time while it runs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use nix::sys::stat::Mode;

use super::packed::Item;
use crate::model::{Execution, Invocation, Line, Observations, Value};
use crate::run::Launcher;

pub struct Stream<'a> {
    reader: BufReader<File>,
    /// The name of the list whose records are handed out one by one.
    list: &'a str,
    /// The current record, if it came as lines.
    record: Vec<u8>,
    batch: Vec<u8>,
    /// Where in `batch` the current record is, if it came packed.
    packed: Range<usize>,
    names: Vec<String>,
    rest: Observations,
}

/// A record, still encoded. Most are equal, and comparing bytes shows it cheaply.
#[derive(PartialEq)]
pub enum Entry<'a> {
    Lines(&'a [u8]),
    Packed(Item<'a>),
}

/// Precedes the size of a batch of packed records.
const BATCH_LINE: &[u8] = b"batch\t\t\t";

/// Runs the fixture with a pipe for its channel, so that nothing piles up on disk or in memory.
/// The execution has the observations outside the list.
pub fn with_stream<T>(
    launcher: &Launcher,
    invocation: &Invocation,
    list: &str,
    timeout: Duration,
    consume: impl FnOnce(&mut Stream) -> Result<T>,
) -> Result<(T, Execution)> {
    launcher.in_folder(|folder| {
        let pipe = folder.join("stream");
        nix::unistd::mkfifo(&pipe, Mode::S_IRWXU).context("cannot make a pipe")?;
        // Holds the pipe open until the process has ended, even if it never opens its end.
        let holder = File::options().read(true).write(true).open(&pipe)?;
        let reader = BufReader::with_capacity(1 << 16, File::open(&pipe)?);
        let outcome = std::thread::scope(|scope| {
            let running = scope.spawn(|| {
                let _holder = holder;
                launcher.run_in(folder, invocation, &pipe, timeout)
            });
            let (record, batch, packed, names, rest) = Default::default();
            let mut stream = Stream { reader, list, record, batch, packed, names, rest };
            let consumed = consume(&mut stream);
            while stream.advance()? {}
            let process = running.join().map_err(|_| anyhow!("the thread that ran a fixture panicked"))??;
            Ok((consumed?, Execution { process, observations: stream.rest }))
        });
        std::fs::remove_file(pipe)?;
        outcome
    })
}

impl Stream<'_> {
    /// Moves to the next record. At the end, or if a crash cut the record short, there is none.
    pub fn advance(&mut self) -> Result<bool> {
        self.record.clear();
        let mut depth = 0;
        loop {
            if depth == 0 && self.advance_in_batch() {
                return Ok(true);
            }
            let start = self.record.len();
            self.reader.read_until(b'\n', &mut self.record)?;
            let text = &self.record[start..];
            if !text.ends_with(b"\n") {
                self.record.clear();
                return Ok(false);
            }
            if depth > 0 && !text.starts_with(b"missing\t") {
                depth += usize::from(text.starts_with(b"open\t"));
                depth -= usize::from(text.starts_with(b"close\t"));
                if depth == 0 {
                    return Ok(true);
                }
                continue;
            }
            if let Some(size) =
                text.strip_prefix(BATCH_LINE).and_then(|size| str::from_utf8(size).ok()?.trim().parse().ok())
            {
                self.record.truncate(start);
                self.read_batch(size)?;
                continue;
            }
            let absorbed = Line::parse(text).and_then(|line| {
                let opens_record = line.kind == b"open" && line.name == self.list.as_bytes();
                if opens_record { Ok(true) } else { self.rest.absorb(&line).map(|()| false) }
            });
            match absorbed {
                Ok(true) => depth = 1,
                other => {
                    self.rest.damage = self.rest.damage.take().or(other.err().map(|error| error.to_string()));
                    self.record.truncate(start);
                }
            }
        }
    }

    fn advance_in_batch(&mut self) -> bool {
        let start = self.packed.end;
        let after = Item::split(&self.batch[start..]).map(|(_, after)| after.len());
        self.packed = start..after.map_or(start, |after| self.batch.len() - after);
        after.is_some()
    }

    /// A crash can cut a batch short. Its whole records still count.
    fn read_batch(&mut self, size: u64) -> Result<()> {
        self.batch.clear();
        self.reader.by_ref().take(size).read_to_end(&mut self.batch)?;
        self.reader.skip_until(b'\n')?;
        let names = self.batch.split_inclusive(|byte| *byte == 0).next().unwrap_or_default();
        if self.names.is_empty() {
            self.names = String::from_utf8_lossy(names).trim_end_matches('\0').split(',').map(String::from).collect();
        }
        self.packed = names.len()..names.len();
        Ok(())
    }

    pub fn entry(&self) -> Entry<'_> {
        Item::split(&self.batch[self.packed.clone()])
            .map_or(Entry::Lines(&self.record), |(item, _)| Entry::Packed(item))
    }

    /// Of the fields of packed records.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn decode(&self) -> Option<Value> {
        Observations::parse(&self.record).values.swap_remove(self.list)
    }
}
