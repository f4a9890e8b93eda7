//! How a program reaches an observation, or a part of one.

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use minijinja::{Environment, context};
use serde::Deserialize;

use crate::model::{Record, Value};
use crate::repro::c::{literal, operand};

/// In its C, `$` is the record that holds the value, `#` a list's index, and `@` the value itself.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accessor {
    is: Kind,
    code: String,
    /// With one, the observation is a list of such values.
    length: Option<String>,
    /// Holds where the fixture would observe none.
    absent: Option<String>,
    /// The shape of a record.
    fields: Option<String>,
    /// A template that gives the C constant for the text `name`.
    spelling: Option<String>,
}

pub type Shapes = IndexMap<String, IndexMap<String, Accessor>>;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Integer,
    Unsigned,
    Real,
    Truth,
    /// Its code is a pointer, a comma and a size.
    Text,
    /// NUL-terminated, or NULL for none.
    String,
    /// A number that the fixture observes by its name.
    Constant,
    Record,
    #[serde(skip)]
    List,
    /// No run has shown it.
    #[serde(skip)]
    Unknown,
}

#[derive(Clone, Copy)]
pub enum Reader<'a> {
    /// A short program has the values at hand.
    Direct(&'a IndexMap<String, Accessor>, &'a Shapes),
    /// The fixture's observations are looked up by their paths. These examples give their types.
    Stored(&'a Record),
}

#[derive(Clone)]
pub struct Place<'a> {
    /// Such as `items[2].name`. An index that is not constant is `%d`, and stands for `i`.
    pub path: String,
    /// Each must hold before the next, and then the value, may be read.
    pub guards: Vec<String>,
    route: Route<'a>,
}

#[derive(Clone)]
enum Route<'a> {
    /// A list has its index only once an item is chosen.
    Direct {
        accessor: &'a Accessor,
        shapes: &'a Shapes,
        parent: String,
        index: Option<String>,
    },
    Stored(Option<&'a Value>),
}

impl<'a> Reader<'a> {
    pub fn place(self, name: &str) -> Result<Place<'a>> {
        let route = match self {
            Reader::Direct(values, shapes) => {
                let accessor = values.get(name).with_context(|| format!("the template has no value `{name}`"))?;
                Route::Direct { accessor, shapes, parent: String::new(), index: None }
            }
            Reader::Stored(examples) => Route::Stored(examples.get(name)),
        };
        Ok(Place { path: name.to_owned(), guards: Vec::new(), route })
    }
}

impl<'a> Place<'a> {
    pub fn kind(&self) -> Kind {
        match &self.route {
            Route::Direct { accessor, index: None, .. } if accessor.length.is_some() => Kind::List,
            Route::Direct { accessor, .. } => accessor.is,
            Route::Stored(Some(Value::Int(_))) => Kind::Integer,
            Route::Stored(Some(Value::Real(_))) => Kind::Real,
            Route::Stored(Some(Value::Bool(_))) => Kind::Truth,
            Route::Stored(Some(Value::Text(_))) => Kind::Text,
            Route::Stored(Some(Value::List(_))) => Kind::List,
            Route::Stored(Some(Value::Record(_))) => Kind::Record,
            Route::Stored(None | Some(Value::None)) => Kind::Unknown,
        }
    }

    pub fn is_stored(&self) -> bool {
        matches!(self.route, Route::Stored(_))
    }

    fn filled(&self, pattern: &str) -> String {
        let Route::Direct { accessor, parent, index, .. } = &self.route else { return pattern.to_owned() };
        pattern.replace('@', &accessor.code).replace('#', index.as_deref().unwrap_or_default()).replace('$', parent)
    }

    /// `function` is the one that reads it from the store.
    fn code(&self, function: &str) -> String {
        match self.route {
            Route::Direct { .. } => self.filled("@"),
            Route::Stored(_) if self.path.contains('%') => format!("{function}(path_at({}, i))", literal(&self.path)),
            Route::Stored(_) => format!("{function}({})", literal(&self.path)),
        }
    }

    fn demand(&self, kinds: &[Kind], what: &str) -> Result<()> {
        ensure!(kinds.contains(&self.kind()) || self.kind() == Kind::Unknown, "`{}` is not {what}", self.path);
        Ok(())
    }

    /// Holds if the value is none. There is no such test for a value that never is.
    pub fn absence(&self) -> Option<String> {
        match &self.route {
            Route::Stored(_) => Some(self.code("seen_none")),
            Route::Direct { .. } if self.kind() == Kind::List => None,
            Route::Direct { accessor, .. } if accessor.is == Kind::String => Some(self.filled("@ == NULL")),
            Route::Direct { accessor, .. } => accessor.absent.as_ref().map(|test| self.filled(test)),
        }
    }

    /// Its guards, and that it is not none. The store needs none, since it reports what it lacks.
    pub fn guards_of_value(&self) -> Vec<String> {
        let presence = self.absence().filter(|_| !self.is_stored()).map(|test| match test.strip_suffix(" == NULL") {
            Some(pointer) if operand(pointer) == pointer => format!("{pointer} != NULL"),
            _ => format!("!{}", operand(&test)),
        });
        self.guards.iter().cloned().chain(presence).collect()
    }

    pub fn field(&self, name: &str) -> Result<Place<'a>> {
        self.demand(&[Kind::Record], "a record")?;
        let path = format!("{}.{name}", self.path);
        let route = match &self.route {
            Route::Direct { accessor, shapes, .. } => {
                let field = accessor.fields.as_ref().and_then(|shape| shapes.get(shape)?.get(name));
                let accessor = field.with_context(|| format!("the template has no value `{path}`"))?;
                Route::Direct { accessor, shapes, parent: self.filled("@"), index: None }
            }
            Route::Stored(Some(Value::Record(fields))) => Route::Stored(fields.get(name)),
            Route::Stored(_) => Route::Stored(None),
        };
        Ok(Place { path, guards: self.guards_of_value(), route })
    }

    pub fn length(&self) -> Result<String> {
        match &self.route {
            Route::Stored(_) => self.demand(&[Kind::List], "a list").map(|()| self.code("seen_length")),
            Route::Direct { accessor, index: None, .. } if let Some(length) = &accessor.length => {
                Ok(self.filled(length))
            }
            Route::Direct { .. } => bail!("`{}` is not a list", self.path),
        }
    }

    /// Without an index, the item `i` of a loop over the list.
    pub fn item(&self, index: Option<usize>) -> Result<Place<'a>> {
        let (length, mut item) = (self.length()?, self.clone());
        item.path += &index.map_or("[%d]".to_owned(), |index| format!("[{index}]"));
        match &mut item.route {
            Route::Direct { index: chosen, .. } => {
                *chosen = Some(index.map_or("i".to_owned(), |index| index.to_string()));
                item.guards.extend(index.map(|index| format!("{} > {index}", operand(&length))));
            }
            Route::Stored(Some(Value::List(items))) => {
                item.route = Route::Stored(index.and_then(|index| items.get(index)).or(items.first()));
            }
            Route::Stored(example) => *example = None,
        }
        Ok(item)
    }

    /// Exact in 64 bits.
    pub fn integer(&self) -> Result<String> {
        self.demand(&[Kind::Integer, Kind::Unsigned, Kind::Truth, Kind::Constant], "an integer")?;
        Ok(self.code("seen_integer"))
    }

    pub fn number(&self) -> Result<String> {
        self.demand(&[Kind::Integer, Kind::Unsigned, Kind::Real], "a number").map(|()| self.code("seen_number"))
    }

    pub fn truth(&self) -> Result<String> {
        self.demand(&[Kind::Truth], "true or false").map(|()| self.code("seen_integer"))
    }

    /// Two arguments: the bytes and their number.
    pub fn text(&self) -> Result<String> {
        self.demand(&[Kind::Text, Kind::String], "text")?;
        Ok(if self.kind() == Kind::String { self.filled("@, strlen(@)") } else { self.code("SEEN_TEXT") })
    }

    /// The C constant that the fixture calls `name`.
    pub fn constant(&self, name: &str) -> Result<String> {
        let Route::Direct { accessor, .. } = &self.route else { bail!("`{}` is not a constant", self.path) };
        let spelling = accessor.spelling.as_deref().unwrap_or("{{ name }}");
        let constant = Environment::new().render_str(spelling, context! { name })?;
        ensure!(constant.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{name:?} names no constant");
        Ok(constant)
    }
}
