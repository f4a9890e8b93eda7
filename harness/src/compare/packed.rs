//! Compares the binary records of c-fixtures/support/packed, and decodes only what a report will show.

use itertools::Itertools;

use super::differences::Differences;
use crate::model::Value;

const FIELD_BITS: u8 = 5;
const LONG_SIZE: u8 = 255;

const UINT: u8 = 1;
const TEXT: u8 = 2;
const LIST: u8 = 3;
const RECORD: u8 = 4;

/// A library can overwrite the fixture's memory, so nesting is not taken on trust.
const DEEPEST: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Item<'a> {
    head: u8,
    content: &'a [u8],
}

impl<'a> Item<'a> {
    /// The first item and the bytes after it.
    pub fn split(bytes: &'a [u8]) -> Option<(Item<'a>, &'a [u8])> {
        let (head, size, rest) = match *bytes {
            [head, LONG_SIZE, a, b, c, d, ref rest @ ..] => (head, u32::from_le_bytes([a, b, c, d]) as usize, rest),
            [head, size, ref rest @ ..] if size != LONG_SIZE => (head, size as usize, rest),
            _ => return None,
        };
        let (content, rest) = rest.split_at_checked(size)?;
        Some((Item { head, content }, rest))
    }

    fn kind(self) -> u8 {
        self.head >> FIELD_BITS
    }

    fn field(self) -> u8 {
        self.head & ((1 << FIELD_BITS) - 1)
    }

    fn children(self) -> impl Iterator<Item = Item<'a>> {
        std::iter::successors(Item::split(self.content), |(_, rest)| Item::split(rest)).map(|(item, _)| item)
    }

    fn decode(self, names: &[String], depth: usize) -> Value {
        let decode = |child: Item| child.decode(names, depth + 1);
        match self.kind() {
            UINT => Value::Int(self.content.iter().rev().fold(0, |value, &byte| value << 8 | i128::from(byte))),
            TEXT => Value::Text(String::from_utf8_lossy(self.content).into_owned()),
            LIST if depth < DEEPEST => Value::List(self.children().map(decode).collect()),
            RECORD if depth < DEEPEST => Value::Record(
                self.children().map(|child| (name(names, child.field()).to_owned(), decode(child))).collect(),
            ),
            _ => Value::None,
        }
    }

    /// Bytes that are not UTF-8 are spelled out, or two different texts could look the same.
    fn show(self, names: &[String], field: &str) -> String {
        match self.kind() {
            TEXT if str::from_utf8(self.content).is_err() => {
                format!("\"{}\"", self.content[..self.content.len().min(400)].escape_ascii())
            }
            _ => self.decode(names, 0).describe(field),
        }
    }
}

fn name(names: &[String], field: u8) -> &str {
    names.get(usize::from(field)).map_or("(unnamed)", String::as_str)
}

#[derive(Clone, Copy)]
enum Step {
    Field(u8),
    Index(usize),
}

/// Lasts for a whole file, so that its buffers are allocated once.
#[derive(Default)]
pub struct Walk {
    steps: Vec<Step>,
    field: String,
}

impl Walk {
    /// `number` is that of the two records in their list.
    pub fn compare(&mut self, differences: &mut Differences, names: &[String], number: i128, records: [Item; 2]) {
        Pair { walk: self, differences, names, number }.items(Some(records[0]), Some(records[1]));
    }
}

struct Pair<'w> {
    walk: &'w mut Walk,
    differences: &'w mut Differences,
    names: &'w [String],
    number: i128,
}

impl Pair<'_> {
    fn items(&mut self, ours: Option<Item>, theirs: Option<Item>) {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) if ours.head == theirs.head && self.walk.steps.len() < 2 * DEEPEST => {
                match ours.kind() {
                    LIST => self.lists(ours, theirs),
                    RECORD => self.records(ours, theirs),
                    _ => self.note(Some(ours), Some(theirs)),
                }
            }
            _ => self.note(ours, theirs),
        }
    }

    fn descend(&mut self, step: Step, ours: Option<Item>, theirs: Option<Item>) {
        if ours != theirs {
            self.walk.steps.push(step);
            self.items(ours, theirs);
            self.walk.steps.pop();
        }
    }

    fn lists(&mut self, ours: Item, theirs: Item) {
        for (index, pair) in ours.children().zip_longest(theirs.children()).enumerate() {
            let (ours, theirs) = pair.left_and_right();
            self.descend(Step::Index(index), ours, theirs);
        }
    }

    /// Both sides run one fixture, so their fields are in the same order unless one side lacks some.
    fn records(&mut self, ours: Item, theirs: Item) {
        let (mut our_rest, mut their_rest) = (ours.content, theirs.content);
        while let (Some((our, our_next)), Some((their, their_next))) = (Item::split(our_rest), Item::split(their_rest))
            && our.field() == their.field()
        {
            self.descend(Step::Field(our.field()), Some(our), Some(their));
            (our_rest, their_rest) = (our_next, their_next);
        }
        if our_rest.is_empty() && their_rest.is_empty() {
            return;
        }
        let rests = [our_rest, their_rest].map(|content| Item { content, ..ours });
        for field in rests.into_iter().flat_map(Item::children).map(Item::field).unique() {
            let [our, their] = rests.map(|rest| rest.children().find(|child| child.field() == field));
            self.descend(Step::Field(field), our, their);
        }
    }

    fn note(&mut self, ours: Option<Item>, theirs: Option<Item>) {
        let (Walk { steps, field }, names, number) = (&mut *self.walk, self.names, self.number);
        field.clear();
        field.push_str(name(names, 0));
        for step in &*steps {
            if let Step::Field(inner) = *step {
                field.push('.');
                field.push_str(name(names, inner));
            }
        }
        self.differences.note(field, || {
            let spell = |step: &Step| match *step {
                Step::Field(inner) => format!(".{}", name(names, inner)),
                Step::Index(index) => format!("[{index}]"),
            };
            let show = |item: Option<Item>| item.map_or("absent".to_owned(), |item| item.show(names, field));
            [format!("{} {number}{}", name(names, 0), steps.iter().map(spell).join("")), show(ours), show(theirs)]
        });
    }
}
