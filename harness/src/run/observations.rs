//! Reads what a fixture wrote to its channel (docs/formats.md).

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use percent_encoding::percent_decode;

use crate::value::{Record, Value};

/// How the fixture itself said that it ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Marker {
    End,
    Skip(String),
    Inconclusive(String),
    Missing(String),
}

#[derive(Clone, Debug, Default)]
pub struct Observations {
    pub values: Record,
    /// The source position of each observation, by its path without list indices.
    pub sites: HashMap<String, String>,
    pub marker: Option<Marker>,
    /// Absent functions that the fixture did without.
    pub avoided: Vec<String>,
    /// Why the rest could not be read.
    pub damage: Option<String>,
    open: Vec<(String, Record)>,
}

/// One line of the channel, still encoded.
pub struct Line<'a> {
    pub kind: &'a [u8],
    pub name: &'a [u8],
    site: &'a [u8],
    value: &'a [u8],
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a [u8]) -> Result<Line<'a>> {
        let fields = line.strip_suffix(b"\n").unwrap_or(line).splitn(4, |byte| *byte == b'\t').collect_tuple();
        let (kind, name, site, value) = fields.context("a line of the observations is malformed")?;
        Ok(Line { kind, name, site, value })
    }
}

impl Observations {
    /// Keeps everything up to the first damage, since a crash can cut the file anywhere.
    pub fn parse(bytes: &[u8]) -> Observations {
        let mut observations = Observations::default();
        let mut lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let read = lines.try_for_each(|line| observations.absorb(&Line::parse(line)?));
        observations.damage = read.err().map(|error| error.to_string());
        while !observations.open.is_empty() && observations.close_record().is_ok() {}
        observations
    }

    pub fn absorb(&mut self, line: &Line) -> Result<()> {
        let (name, text) = (decode(line.name), decode(line.value));
        if !line.site.is_empty() {
            let path = self.open.iter().map(|(name, _)| name).chain([&name]).join(".");
            self.sites.insert(path, decode(line.site));
        }
        match line.kind {
            b"int" => self.store(name, Value::Int(text.parse()?))?,
            b"real" => self.store(name, Value::Real(f64::from_bits(u64::from_str_radix(&text, 16)?)))?,
            b"bool" => self.store(name, Value::Bool(text.parse()?))?,
            b"text" => self.store(name, Value::Text(text))?,
            b"none" => self.store(name, Value::None)?,
            b"list" => drop(self.scope().entry(name).or_insert(Value::List(Vec::new()))),
            b"open" => self.open.push((name, Record::new())),
            b"close" => self.close_record()?,
            b"avoided" if self.avoided.contains(&text) => {}
            b"avoided" => self.avoided.push(text),
            b"end" => self.marker = Some(Marker::End),
            b"remedy" => {}
            b"skip" | b"gap" => self.marker = Some(Marker::Skip(text)),
            b"inconclusive" => self.marker = Some(Marker::Inconclusive(text)),
            b"missing" => self.marker = Some(Marker::Missing(text)),
            other => bail!("the observations hold an unknown kind of line, `{}`", decode(other)),
        }
        Ok(())
    }

    fn scope(&mut self) -> &mut Record {
        self.open.last_mut().map_or(&mut self.values, |(_, record)| record)
    }

    fn close_record(&mut self) -> Result<()> {
        let (name, record) = self.open.pop().context("the fixture closed a record that was not open")?;
        self.store(name, Value::Record(record))
    }

    fn store(&mut self, name: String, value: Value) -> Result<()> {
        match self.scope().get_mut(&name) {
            None => drop(self.scope().insert(name, value)),
            Some(Value::List(items)) => items.push(value),
            Some(_) => bail!("the fixture observed `{name}` twice, and it is not a list"),
        }
        Ok(())
    }
}

fn decode(field: &[u8]) -> String {
    percent_decode(field).decode_utf8_lossy().into_owned()
}
