//! What a set of headers declares, taken from the Rust that bindgen makes of them.

use std::collections::HashMap;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use itertools::Itertools;
use regex_lite::Regex;
use syn::{Expr, ForeignItem, GenericArgument, Item, Lit, PathArguments, ReturnType};

/// Before the name of a constant that holds the value of a macro.
pub const MACRO_PREFIX: &str = "tickproof_macro_";
/// C whose constants give the widths that bindgen leaves to the target.
pub const TARGET_FACTS: &str = "const int tickproof_long = 8 * sizeof(long), tickproof_pointer = 8 * sizeof(void *);\n";

/// Before the name that bindgen gives to an anonymous member.
const ANONYMOUS: &str = "__bindgen_anon";

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// The sign of an enum, a `char` or a `bool` is the compiler's choice.
    Integer {
        bits: i128,
        is_signed: Option<bool>,
    },
    Real {
        bits: i128,
    },
    Pointer(Box<Type>),
    Array(Box<Type>, i128),
    Function(Box<Signature>),
    /// A typedef, an enum, a struct or a union.
    Named(String),
    /// Something that Rust has no word for.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    pub result: Type,
}

#[derive(Debug)]
pub struct Struct {
    pub size: i128,
    pub alignment: i128,
    fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub offset: i128,
    pub kind: Type,
}

#[derive(Debug, Default)]
pub struct Interface {
    pub functions: IndexMap<String, Signature>,
    /// None for a variable, whose value is in the library.
    pub constants: IndexMap<String, Option<i128>>,
    /// None for one that is opaque.
    pub structs: IndexMap<String, Option<Struct>>,
    pub aliases: IndexMap<String, Type>,
    /// By the label of bindgen's assertion, such as `Size of timeval`.
    layout: HashMap<String, i128>,
    long_bits: i128,
    pointer_bits: i128,
}

impl Interface {
    pub fn from_bindings(code: &str) -> Result<Interface> {
        let items = syn::parse_file(code).context("bindgen wrote something that is not Rust")?.items;
        let assertion = Regex::new(r#"\["([^"]+)"\]\s*\[[^\]]*-\s*(\d+)usize\]"#)?;
        let layout = assertion.captures_iter(code).filter_map(|that| Some((that[1].to_owned(), that[2].parse().ok()?)));
        let mut interface = Interface { layout: layout.collect(), ..Interface::default() };
        interface.absorb_constants(&items)?;
        items.iter().for_each(|item| interface.absorb(item));
        Ok(interface)
    }

    /// What a chain of typedefs ends in.
    pub fn resolve<'a>(&'a self, kind: &'a Type) -> &'a Type {
        match kind {
            Type::Named(name) => self.aliases.get(name).map_or(kind, |target| self.resolve(target)),
            _ => kind,
        }
    }

    /// With the fields of anonymous members in their place, as a caller names them.
    pub fn fields(&self, of: &Struct) -> Vec<Field> {
        let flatten = |field: &Field| match (&field.kind, field.name.starts_with(ANONYMOUS)) {
            (Type::Named(name), true) => {
                let inner = self.structs.get(name).into_iter().flatten().flat_map(|inner| self.fields(inner));
                inner.map(|inner| Field { offset: field.offset + inner.offset, ..inner }).collect()
            }
            _ => vec![field.clone()],
        };
        of.fields.iter().flat_map(flatten).collect()
    }

    pub fn size_of(&self, kind: &Type) -> Option<i128> {
        match self.resolve(kind) {
            Type::Integer { bits, .. } | Type::Real { bits } => Some(bits / 8),
            Type::Pointer(_) | Type::Function(_) => Some(self.pointer_bits / 8),
            Type::Array(element, length) => Some(self.size_of(element)? * length),
            Type::Named(name) => self.measure("Size", name),
            Type::Void | Type::Unknown => None,
        }
    }

    fn measure(&self, what: &str, name: &str) -> Option<i128> {
        self.layout.get(&format!("{what} of {name}")).copied()
    }

    fn absorb_constants(&mut self, items: &[Item]) -> Result<()> {
        let constants = items.iter().filter_map(|item| match item {
            Item::Const(constant) => Some((constant.ident.to_string(), integer(&constant.expr)?)),
            _ => None,
        });
        for (name, value) in constants.sorted_by_key(|(name, _)| name.starts_with(MACRO_PREFIX)) {
            self.constants.insert(name.strip_prefix(MACRO_PREFIX).unwrap_or(&name).to_owned(), Some(value));
        }
        let mut fact = |name| self.constants.shift_remove(name).flatten().context("bindgen left out a constant");
        (self.long_bits, self.pointer_bits) = (fact("tickproof_long")?, fact("tickproof_pointer")?);
        Ok(())
    }

    fn absorb(&mut self, item: &Item) {
        match item {
            Item::Type(alias) => drop(self.aliases.insert(alias.ident.to_string(), self.convert(&alias.ty))),
            // A typedef of an enum.
            Item::Use(syn::ItemUse { tree: syn::UseTree::Path(path), .. }) => {
                if let syn::UseTree::Rename(rename) = &*path.tree {
                    self.aliases.insert(rename.rename.to_string(), Type::Named(rename.ident.to_string()));
                }
            }
            // An enum.
            Item::Struct(syn::ItemStruct { ident, fields: syn::Fields::Unnamed(fields), .. }) => {
                let kind = match fields.unnamed.first().map(|field| self.convert(&field.ty)) {
                    Some(Type::Integer { bits, .. }) => Type::Integer { bits, is_signed: None },
                    _ => Type::Unknown,
                };
                self.aliases.insert(ident.to_string(), kind);
            }
            Item::Struct(item) => self.absorb_struct(item.ident.to_string(), &item.fields, false),
            Item::Union(item) => self.absorb_struct(item.ident.to_string(), &item.fields.named, true),
            Item::ForeignMod(block) => block.items.iter().for_each(|item| self.absorb_foreign(item)),
            _ => {}
        }
    }

    fn absorb_struct<'a>(&mut self, name: String, fields: impl IntoIterator<Item = &'a syn::Field>, is_union: bool) {
        let mut end = Some(0);
        let field = |field: &syn::Field| {
            let (spelled, kind) = (field.ident.as_ref()?.to_string(), self.convert(&field.ty));
            // bindgen states no offset for an anonymous member, or for the padding that it adds.
            let stated = self.layout.get(&format!("Offset of field: {name}::{spelled}")).copied();
            let alignment = if let Type::Named(inner) = &kind { self.measure("Alignment", inner) } else { None };
            let offset =
                stated.or_else(|| Some(u128::next_multiple_of(end? as u128, alignment.unwrap_or(1) as u128) as i128));
            if !is_union {
                end = offset.zip(self.size_of(&kind)).map(|(offset, size)| offset + size);
            }
            let offset = offset.filter(|_| stated.is_some() || spelled.starts_with(ANONYMOUS))?;
            // bindgen puts `_` after a Rust keyword.
            let keyword = spelled.strip_suffix('_').filter(|word| syn::parse_str::<syn::Ident>(word).is_err());
            Some(Field { name: keyword.unwrap_or(&spelled).to_owned(), offset, kind })
        };
        let measure = |what: &str| self.measure(what, &name);
        let fields = fields.into_iter().filter_map(field).collect();
        let body =
            measure("Size").zip(measure("Alignment")).map(|(size, alignment)| Struct { size, alignment, fields });
        self.structs.insert(name, body);
    }

    fn absorb_foreign(&mut self, item: &ForeignItem) {
        match item {
            ForeignItem::Fn(syn::ForeignItemFn { sig, .. }) => {
                let parameters = sig.inputs.iter().filter_map(|input| match input {
                    syn::FnArg::Typed(typed) => Some(&*typed.ty),
                    syn::FnArg::Receiver(_) => None,
                });
                let signature = self.signature(parameters, sig.variadic.is_some(), &sig.output);
                self.functions.insert(sig.ident.to_string(), signature);
            }
            ForeignItem::Static(variable) => drop(self.constants.entry(variable.ident.to_string()).or_default()),
            _ => {}
        }
    }

    fn signature<'a>(
        &self,
        parameters: impl Iterator<Item = &'a syn::Type>,
        is_variadic: bool,
        result: &ReturnType,
    ) -> Signature {
        let result = if let ReturnType::Type(_, kind) = result { self.convert(kind) } else { Type::Void };
        Signature { parameters: parameters.map(|kind| self.convert(kind)).collect(), is_variadic, result }
    }

    fn convert(&self, kind: &syn::Type) -> Type {
        match kind {
            syn::Type::Ptr(pointer) => Type::Pointer(self.convert(&pointer.elem).into()),
            syn::Type::Array(array) => Type::Array(self.convert(&array.elem).into(), integer(&array.len).unwrap_or(0)),
            syn::Type::FnPtr(function) => {
                let parameters = function.inputs.iter().map(|input| &input.ty);
                Type::Function(self.signature(parameters, function.variadic.is_some(), &function.output).into())
            }
            syn::Type::Never(_) => Type::Void,
            syn::Type::Path(path) => match path.path.segments.last().map(|last| (&last.ident, &last.arguments)) {
                Some((name, PathArguments::None)) => self.named(name.to_string()),
                Some((name, PathArguments::AngleBracketed(within))) if name == "Option" => match within.args.first() {
                    Some(GenericArgument::Type(function)) => self.convert(function),
                    _ => Type::Unknown,
                },
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn named(&self, name: String) -> Type {
        let bits = match name.as_str() {
            "c_void" => return Type::Void,
            "f32" | "c_float" => return Type::Real { bits: 32 },
            "f64" | "c_double" => return Type::Real { bits: 64 },
            "c_char" | "bool" => return Type::Integer { bits: 8, is_signed: None },
            "i8" | "u8" | "c_schar" | "c_uchar" => 8,
            "i16" | "u16" | "c_short" | "c_ushort" => 16,
            "i32" | "u32" | "c_int" | "c_uint" => 32,
            "i64" | "u64" | "c_longlong" | "c_ulonglong" => 64,
            "i128" | "u128" => 128,
            "c_long" | "c_ulong" => self.long_bits,
            "isize" | "usize" => self.pointer_bits,
            _ => return Type::Named(name),
        };
        Type::Integer { bits, is_signed: Some(!name.trim_start_matches("c_").starts_with('u')) }
    }

    /// In words, with each typedef followed by what it stands for.
    pub fn describe(&self, kind: &Type) -> String {
        match kind {
            Type::Void => "void".to_owned(),
            Type::Integer { bits, is_signed: None } => format!("{bits}-bit integer"),
            Type::Integer { bits, is_signed: Some(true) } => format!("int{bits}_t"),
            Type::Integer { bits, is_signed: Some(false) } => format!("uint{bits}_t"),
            Type::Real { bits } => if *bits == 32 { "float" } else { "double" }.to_owned(),
            Type::Pointer(target) => format!("pointer to {}", self.describe(target)),
            Type::Array(element, length) => format!("array of {length} {}", self.describe(element)),
            Type::Function(signature) => {
                let parameters = signature.parameters.iter().map(|kind| self.describe(kind));
                let parameters = parameters.chain(signature.is_variadic.then(|| "...".to_owned())).join(", ");
                format!("function of ({parameters}) returning {}", self.describe(&signature.result))
            }
            Type::Named(name) if matches!(self.resolve(kind), Type::Named(_)) => name.clone(),
            Type::Named(name) => format!("{name} ({})", self.describe(self.resolve(kind))),
            Type::Unknown => "a type that bindgen cannot express".to_owned(),
        }
    }
}

/// The value of `7`, `-7` or `SomeEnum(7)`.
fn integer(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => integer(expr).map(|number| -number),
        Expr::Call(call) => integer(call.args.first()?),
        _ => None,
    }
}
