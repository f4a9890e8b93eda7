//! The rules on a remark's content, whichever reader found it.

use crate::{Argument, Kind, Location, Remark, limits};

/// The API whose rules and message layout apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The struct API: any tag, hotness of 32 bits, and reading goes on after a malformed remark.
    V0,
    /// The handle API: six tags, hotness of 64 bits, and every error is final.
    V1,
}

/// A way for valid YAML not to be a remark, in LLVM's words where LLVM has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error("document root is not of mapping type.")]
    RootNotMapping,
    #[error("expected a remark tag.")]
    BadTag,
    #[error("key is not a string.")]
    KeyNotString,
    #[error("unknown key.")]
    UnknownKey,
    #[error("expected a value of scalar type.")]
    NotScalar,
    #[error("expected a value of integer type.")]
    NotInteger,
    #[error("expected a value of mapping type.")]
    NotMapping,
    #[error("wrong value type for key.")]
    NotSequence,
    #[error("unknown entry in DebugLoc map.")]
    UnknownLocationKey,
    #[error("DebugLoc node incomplete.")]
    IncompleteLocation,
    #[error("only one DebugLoc entry is allowed per argument.")]
    SecondLocation,
    #[error("only one string entry is allowed per argument.")]
    SecondString,
    #[error("argument key is missing.")]
    NoArgumentKey,
    #[error("Type, Pass, Name or Function missing.")]
    Incomplete,
    #[error("a remark has more than {} arguments.", limits::ARGUMENTS)]
    TooManyArguments,
}

/// Splits the decimal digits off the front of `text`, if there are any and they fit.
#[inline]
pub(super) fn leading_number(text: &[u8]) -> Option<(u64, &[u8])> {
    let (mut value, mut rest) = (0u64, text);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
        rest = after;
    }
    (rest.len() < text.len()).then_some((value, rest))
}

/// A line or a column.
#[inline]
pub(super) fn coordinate(value: u64) -> Result<u32, Problem> {
    u32::try_from(value).map_err(|_| Problem::NotInteger)
}

/// Builds one remark from its fields, in any order. A repeated field replaces the earlier one.
pub(super) struct Validator<'r, 'a> {
    dialect: Dialect,
    remark: &'r mut Remark<'a>,
    /// Clang writes an empty pass name for loops that a pragma asked it to transform, so empty is not absent.
    has_pass: bool,
    /// Nor need a function have a name.
    has_function: bool,
}

impl<'r, 'a> Validator<'r, 'a> {
    #[inline]
    pub(super) fn new(dialect: Dialect, remark: &'r mut Remark<'a>) -> Self {
        remark.clear();
        Self { dialect, remark, has_pass: false, has_function: false }
    }

    #[inline]
    pub(super) fn tag(&mut self, tag: &'a [u8]) -> Result<(), Problem> {
        self.remark.tag = tag;
        self.remark.kind = Kind::ALL.into_iter().find(|kind| kind.tag() == tag).unwrap_or_default();
        if self.dialect == Dialect::V1 && self.remark.kind == Kind::Unknown { Err(Problem::BadTag) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn pass(&mut self, pass: &'a [u8]) {
        (self.remark.pass, self.has_pass) = (pass, true);
    }

    #[inline]
    pub(super) fn name(&mut self, name: &'a [u8]) {
        self.remark.name = name;
    }

    #[inline]
    pub(super) fn function(&mut self, function: &'a [u8]) {
        (self.remark.function, self.has_function) = (function, true);
    }

    #[inline]
    pub(super) fn location(&mut self, location: Location<'a>) {
        self.remark.location = Some(location);
    }

    #[inline]
    pub(super) fn hotness(&mut self, hotness: u64) -> Result<(), Problem> {
        if self.dialect == Dialect::V0 && hotness > u64::from(u32::MAX) {
            return Err(Problem::NotInteger);
        }
        self.remark.hotness = hotness;
        Ok(())
    }

    #[inline]
    pub(super) fn argument(&mut self, argument: Argument<'a>) -> Result<(), Problem> {
        if self.remark.arguments.len() == limits::ARGUMENTS {
            return Err(Problem::TooManyArguments);
        }
        self.remark.arguments.push(argument);
        Ok(())
    }

    #[inline]
    pub(super) fn finish(&self) -> Result<(), Problem> {
        let Remark { tag, name, .. } = *self.remark;
        let complete = self.has_pass && self.has_function && !tag.is_empty() && !name.is_empty();
        if complete { Ok(()) } else { Err(Problem::Incomplete) }
    }
}
