//! Reads a document of any shape from the YAML crate's events. The first fault in reading order is reported.

use super::diagnostic::Fault;
use super::document::leading_comments;
use super::events::{Events, Node, Shape, checked_text};
use super::validator::{Problem, Validator, coordinate, leading_number};
use crate::storage::Strings;
use crate::{Argument, Location};
use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

/// Answers whether `document` holds a node at all.
pub(super) fn read<'a>(
    document: &'a [u8],
    mut remark: Validator<'_, 'a>,
    strings: &mut Strings<'a>,
) -> Result<bool, Fault> {
    let text = checked_text(document)?;
    if leading_comments(document).len() == document.len() {
        return Ok(false);
    }
    let lookahead = Cell::new(0);
    let mut walker = Walker { document, events: Events::new(text, &lookahead), strings };
    walker.root(&mut remark).map_err(|mut fault| {
        fault.well_formed = fault.well_formed && walker.events.finish().is_ok();
        fault
    })
}

struct Scalar<'d> {
    text: Cow<'d, str>,
    place: Range<usize>,
}

struct Key<'d> {
    name: Scalar<'d>,
    start: usize,
}

struct Walker<'s, 'd, 'a> {
    document: &'a [u8],
    events: Events<'d>,
    strings: &'s mut Strings<'a>,
}

impl<'d, 'a> Walker<'_, 'd, 'a> {
    fn root(&mut self, remark: &mut Validator<'_, 'a>) -> Result<bool, Fault> {
        let root = self.events.next()?;
        let tag = match root.shape {
            Shape::End => return Ok(false),
            Shape::Mapping(tag) => self.keep(&tag, root.start),
            _ => return Err(Problem::RootNotMapping.over(root.content)),
        };
        let first = self.events.next()?;
        let first_key = first.start;
        remark.tag(tag).map_err(|problem| problem.at(first_key))?;
        self.entries(first, |walker, key| {
            match &*key.name.text {
                "Pass" => remark.pass(walker.string(&key)?),
                "Name" => remark.name(walker.string(&key)?),
                "Function" => remark.function(walker.string(&key)?),
                "DebugLoc" => remark.location(walker.location(&key)?),
                "Hotness" => walker.number(&key, |hotness| remark.hotness(hotness))?,
                "Args" => walker.arguments(&key, remark)?,
                _ => return Err(Problem::UnknownKey.at(key.start)),
            }
            Ok(())
        })?;
        self.events.finish()?;
        remark.finish().map_err(|problem| problem.at(first_key))?;
        Ok(true)
    }

    /// Calls `read_value` for each key of the mapping whose first node is `node`.
    fn entries(
        &mut self,
        mut node: Node<'d>,
        mut read_value: impl FnMut(&mut Self, Key<'d>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        loop {
            let name = match node.shape {
                Shape::End => return Ok(()),
                Shape::Scalar(text) => Scalar { text, place: node.content },
                _ => return Err(Problem::KeyNotString.at(node.start)),
            };
            read_value(self, Key { name, start: node.start })?;
            node = self.events.next()?;
        }
    }

    fn arguments(&mut self, key: &Key, remark: &mut Validator<'_, 'a>) -> Result<(), Fault> {
        let Shape::Sequence = self.events.next()?.shape else { return Err(Problem::NotSequence.at(key.start)) };
        loop {
            let item = self.events.next()?;
            match item.shape {
                Shape::End => return Ok(()),
                Shape::Mapping(_) => remark.argument(self.argument()?).map_err(|problem| problem.at(item.start))?,
                _ => return Err(Problem::NotMapping.over(item.content)),
            }
        }
    }

    fn argument(&mut self) -> Result<Argument<'a>, Fault> {
        let (mut string, mut location) = (None, None);
        let first = self.events.next()?;
        let first_key = first.start;
        self.entries(first, |walker, key| {
            match &*key.name.text {
                "DebugLoc" if location.is_some() => return Err(Problem::SecondLocation.at(key.start)),
                "DebugLoc" => location = Some(walker.location(&key)?),
                _ if string.is_some() => return Err(Problem::SecondString.at(key.start)),
                name => string = Some((walker.keep(name, key.name.place.start), walker.string(&key)?)),
            }
            Ok(())
        })?;
        let (key, value) = string.ok_or_else(|| Problem::NoArgumentKey.at(first_key))?;
        Ok(Argument { key, value, location })
    }

    fn location(&mut self, owner: &Key) -> Result<Location<'a>, Fault> {
        let Shape::Mapping(_) = self.events.next()?.shape else { return Err(Problem::NotMapping.at(owner.start)) };
        let (mut file, mut line, mut column) = (None, None, None);
        let first = self.events.next()?;
        self.entries(first, |walker, key| {
            match &*key.name.text {
                "File" => file = Some(walker.string(&key)?),
                "Line" => line = Some(walker.number(&key, coordinate)?),
                "Column" => column = Some(walker.number(&key, coordinate)?),
                _ => return Err(Problem::UnknownLocationKey.at(key.start)),
            }
            Ok(())
        })?;
        match (file, line, column) {
            (Some(file), Some(line), Some(column)) => Ok(Location { file, line, column }),
            _ => Err(Problem::IncompleteLocation.at(owner.start)),
        }
    }

    fn scalar(&mut self, key: &Key) -> Result<Scalar<'d>, Fault> {
        let node = self.events.next()?;
        match node.shape {
            Shape::Scalar(text) => Ok(Scalar { text, place: node.content }),
            _ => Err(Problem::NotScalar.at(key.start)),
        }
    }

    fn string(&mut self, key: &Key) -> Result<&'a [u8], Fault> {
        let scalar = self.scalar(key)?;
        Ok(self.keep(&scalar.text, scalar.place.start))
    }

    fn number<T>(&mut self, key: &Key, accept: impl FnOnce(u64) -> Result<T, Problem>) -> Result<T, Fault> {
        let scalar = self.scalar(key)?;
        let outcome = match leading_number(scalar.text.as_bytes()) {
            Some((value, [])) => accept(value),
            _ => Err(Problem::NotInteger),
        };
        outcome.map_err(|problem| {
            // LLVM's underline takes in the spaces between a plain value and more text on its line.
            let after = &self.document[scalar.place.end..];
            let is_plain = self.document.get(scalar.place.clone()) == Some(scalar.text.as_bytes());
            let next = after.iter().position(|&byte| byte != b' ');
            let spaces = next.filter(|&at| is_plain && !after[at].is_ascii_whitespace());
            // The crate's span takes in the blanks after a closing quote, which LLVM's does not.
            let length = self.document.get(scalar.place.clone()).unwrap_or_default().trim_ascii_end().len();
            problem.over(scalar.place.start..scalar.place.start + length + spaces.unwrap_or(0))
        })
    }

    /// Borrows `text` from the input if it stands there as it is, at `offset` or after a quote. Copies it if not.
    fn keep(&mut self, text: &str, offset: usize) -> &'a [u8] {
        let verbatim = |start| self.document.get(start..start + text.len()).filter(|&found| found == text.as_bytes());
        verbatim(offset).or_else(|| verbatim(offset + 1)).unwrap_or_else(|| self.strings.share(text.as_bytes()))
    }
}
