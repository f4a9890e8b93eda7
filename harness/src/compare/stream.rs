//! A dump fixture's observations, read a record at a time while it runs.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use nix::sys::stat::Mode;

use crate::model::{Execution, Invocation, Line, Observations, Value};
use crate::run::Launcher;

pub struct Stream<'a> {
    reader: BufReader<File>,
    /// The name of the list whose records are handed out one by one.
    list: &'a str,
    /// The current record, still encoded. Most records are equal, and comparing bytes shows it cheaply.
    pub record: Vec<u8>,
    rest: Observations,
}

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
            let mut stream = Stream { reader, list, record: Vec::new(), rest: Observations::default() };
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

    pub fn decode(&self) -> Option<Value> {
        Observations::parse(&self.record).values.swap_remove(self.list)
    }
}
