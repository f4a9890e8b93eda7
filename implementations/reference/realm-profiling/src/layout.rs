//! Where each field of each point lies in an instance's bytes.

use std::ops::RangeInclusive;

use crate::status::{Error, Result, require};

pub const MAX_DIMENSIONS: usize = 6;

/// A dense box of points. The first dimension varies fastest.
pub struct Space(pub Vec<RangeInclusive<i64>>);

fn extent(range: &RangeInclusive<i64>) -> u64 {
    if range.is_empty() { 0 } else { range.end().abs_diff(*range.start()).saturating_add(1) }
}

impl Space {
    /// Saturates, which no memory can hold.
    pub fn volume(&self) -> u64 {
        self.0.iter().map(extent).fold(1, u64::saturating_mul)
    }

    fn contains(&self, inner: &Self) -> bool {
        let covers = |(outer, inner): (&RangeInclusive<i64>, &RangeInclusive<i64>)| {
            outer.contains(inner.start()) && outer.contains(inner.end())
        };
        self.0.len() == inner.0.len() && (inner.volume() == 0 || self.0.iter().zip(&inner.0).all(covers))
    }

    /// The position in this space of point number `point` of `inner`.
    fn position(&self, inner: &Self, mut point: u64) -> u64 {
        let (mut position, mut stride) = (0, 1);
        for (outer, inner) in self.0.iter().zip(&inner.0) {
            position += (inner.start().abs_diff(*outer.start()) + point % extent(inner)) * stride;
            point /= extent(inner);
            stride *= extent(outer);
        }
        position
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub id: i32,
    pub size: usize,
}

pub struct Layout {
    pub space: Space,
    pub fields: Vec<Field>,
    pub is_interleaved: bool,
}

fn total_size(fields: &[Field]) -> u64 {
    fields.iter().map(|field| field.size as u64).fold(0, u64::saturating_add)
}

impl Layout {
    pub fn bytes(&self) -> u64 {
        self.space.volume().saturating_mul(total_size(&self.fields))
    }

    /// The byte offset of `field` at each point of `space`. Iterate only if the instance fits in memory.
    pub fn offsets(&self, field: Field, space: &Space) -> Result<impl Iterator<Item = usize>> {
        let index = self.fields.iter().position(|known| *known == field).ok_or(Error::Fields)?;
        require(self.space.contains(space), Error::Dimensions)?;
        let before = total_size(&self.fields[..index]);
        let (start, stride) = if self.is_interleaved {
            (before, total_size(&self.fields))
        } else {
            (before.saturating_mul(self.space.volume()), field.size as u64)
        };
        Ok((0..space.volume()).map(move |point| (start + stride * self.space.position(space, point)) as usize))
    }
}
