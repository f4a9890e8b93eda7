//! What the ABI sees of a Rust type, as a constant. This file is the root of a crate that the test writes.
#![allow(warnings)]

pub mod bindings;

use std::ptr::NonNull;

#[derive(Clone, Copy)]
pub enum Shape {
    Void,
    /// Size and sign. The sign of an enum is the compiler's choice.
    Integer(usize, Option<bool>),
    Real(usize),
    /// The size and alignment of its target.
    Pointer(usize, usize),
    /// The result, then the parameters.
    Function(&'static [Shape]),
    /// A struct or an array, with its size and alignment.
    Aggregate(usize, usize),
}

pub trait Shaped {
    const SHAPE: Shape;
}

pub const fn of<T: Shaped>(_: &T) -> Shape {
    T::SHAPE
}

pub const fn of_field<S, T: Shaped>(_: fn(&S) -> &T) -> Shape {
    T::SHAPE
}

pub const fn agree(rust: Shape, c: Shape) -> bool {
    match (rust, c) {
        (Shape::Void, Shape::Void) => true,
        (Shape::Integer(a, Some(x)), Shape::Integer(b, Some(y))) => a == b && x == y,
        (Shape::Integer(a, _), Shape::Integer(b, _)) | (Shape::Real(a), Shape::Real(b)) => a == b,
        // C points to an opaque struct, to void or to bytes.
        (Shape::Pointer(..), Shape::Pointer(0 | 1, _)) => true,
        // Rust may read only the start of a struct, whose size has an assertion of its own.
        (Shape::Pointer(a @ 9.., x), Shape::Pointer(b, y)) => a <= b && x == y,
        (Shape::Pointer(a, x), Shape::Pointer(b, y)) | (Shape::Aggregate(a, x), Shape::Aggregate(b, y)) => a == b && x == y,
        (Shape::Function(a), Shape::Function(b)) if a.len() == b.len() => {
            let mut index = 0;
            while index < a.len() && agree(a[index], b[index]) {
                index += 1;
            }
            index == a.len()
        }
        _ => false,
    }
}

macro_rules! shape {
    ([$($generics:tt)*] $type:ty => $shape:expr) => {
        impl<$($generics)*> Shaped for $type { const SHAPE: Shape = $shape; }
    };
}
macro_rules! integers {
    ($($type:ty),*) => { $(shape!([] $type => Shape::Integer(size_of::<Self>(), Some(Self::MIN != 0)));)* };
}
macro_rules! pointers {
    ($($type:ty),*) => { $(shape!([T] $type => Shape::Pointer(size_of::<T>(), align_of::<T>()));)* };
}
macro_rules! functions {
    (@ $($parameter:ident)*) => {
        shape!([R: Shaped, $($parameter: Shaped),*] unsafe extern "C" fn($($parameter),*) -> R
            => Shape::Function(&[R::SHAPE, $($parameter::SHAPE),*]));
        shape!([R: Shaped, $($parameter: Shaped),*] Option<unsafe extern "C" fn($($parameter),*) -> R>
            => Shape::Function(&[R::SHAPE, $($parameter::SHAPE),*]));
        shape!([R: Shaped, $($parameter: Shaped),*] Option<unsafe extern "system" fn($($parameter),*) -> R>
            => Shape::Function(&[R::SHAPE, $($parameter::SHAPE),*]));
    };
    () => { functions!(@); };
    ($first:ident $($rest:ident)*) => { functions!(@ $first $($rest)*); functions!($($rest)*); };
}

shape!([] () => Shape::Void);
shape!([] f64 => Shape::Real(8));
shape!([T, const N: usize] [T; N] => Shape::Aggregate(size_of::<Self>(), align_of::<Self>()));
integers!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);
pointers!(*const T, *mut T, Option<&T>, Option<&mut T>, Box<T>, Option<Box<T>>, Option<NonNull<T>>);
functions!(A B C D E F G H I J K L);
