//! Reads what a fixture wrote to its channel (docs/formats.md).

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use percent_encoding::percent_decode;

use super::{Given, Record, Unjudged, Value};

/// How the fixture itself said that it ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Marker {
    End,
    Unjudged(Unjudged),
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
    /// What the fixture says that it gave the library.
    pub given: Option<Given>,
    /// Limits that the process inherited and that a sound library may run into, as options of `ulimit`.
    pub low_limits: Vec<String>,
    /// Those of them that it came close to.
    pub reached_limits: Vec<String>,
    /// Why the rest could not be read.
    pub damage: Option<String>,
    /// What the fixture itself did wrong in observing.
    pub mistake: Option<String>,
    open: Vec<(String, Record)>,
    /// Precedes the marker of a gap.
    remedy: String,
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
        while !observations.open.is_empty() {
            observations.close_record();
        }
        observations
    }

    pub fn absorb(&mut self, line: &Line) -> Result<()> {
        let (name, text) = (decode(line.name), decode(line.value));
        if !line.site.is_empty() {
            let path = self.open.iter().map(|(name, _)| name).chain([&name]).join(".");
            self.sites.insert(path, decode(line.site));
        }
        let unjudged = |why| Some(Marker::Unjudged(why));
        match line.kind {
            b"int" => self.store(name, Value::Int(text.parse()?)),
            b"real" => self.store(name, Value::Real(f64::from_bits(u64::from_str_radix(&text, 16)?))),
            b"bool" => self.store(name, Value::Bool(text.parse()?)),
            b"text" => self.store(name, Value::Text(text)),
            b"none" => self.store(name, Value::None),
            b"list" => drop(self.scope().entry(name).or_insert(Value::List(Vec::new()))),
            b"open" => self.open.push((name, Record::new())),
            b"close" => self.close_record(),
            b"avoided" if self.avoided.contains(&text) => {}
            b"avoided" => self.avoided.push(text),
            b"given" => self.given = Some(Given::new(&percent_decode(line.value).collect_vec(), name.parse()?)),
            b"limit" => self.low_limits.push(text),
            b"reached" => self.reached_limits.push(text),
            b"end" => self.marker = Some(Marker::End),
            b"skip" => self.marker = unjudged(Unjudged::DoesNotApply(text)),
            b"remedy" => self.remedy = text,
            b"gap" => self.marker = unjudged(Unjudged::gap(text, &self.remedy)),
            b"inconclusive" => self.marker = unjudged(Unjudged::Inconclusive(text)),
            b"broken" => self.marker = unjudged(Unjudged::Broken(text)),
            b"missing" => self.marker = Some(Marker::Missing(text)),
            other => bail!("the observations hold an unknown kind of line, `{}`", decode(other)),
        }
        Ok(())
    }

    fn scope(&mut self) -> &mut Record {
        self.open.last_mut().map_or(&mut self.values, |(_, record)| record)
    }

    fn close_record(&mut self) {
        match self.open.pop() {
            Some((name, record)) => self.store(name, Value::Record(record)),
            None => self.note_mistake("the fixture closed a record that was not open".to_owned()),
        }
    }

    fn store(&mut self, name: String, value: Value) {
        match self.scope().get_mut(&name) {
            None => drop(self.scope().insert(name, value)),
            Some(Value::List(items)) => items.push(value),
            Some(_) => self.note_mistake(format!("the fixture observed `{name}` twice, and it is not a list")),
        }
    }

    fn note_mistake(&mut self, mistake: String) {
        self.mistake.get_or_insert(mistake);
    }
}

fn decode(field: &[u8]) -> String {
    percent_decode(field).decode_utf8_lossy().into_owned()
}
