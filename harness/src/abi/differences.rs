//! Where an implementer's interface differs from the shipped one in more than spelling.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::counters;
use super::inspector::{Finding, Inspector};
use super::interface::{Interface, Signature, Struct, Type};
use crate::model::text::count;
use crate::suite::Aspect;

pub type Differences = HashMap<Aspect, Vec<Finding>>;

struct Comparison<'a> {
    ours: &'a Interface,
    theirs: &'a Interface,
    fixes_numbers: bool,
    /// Structs that play the same part, ours first, with what to call an unnamed one. Their names need not agree.
    pairs: IndexMap<(String, String), String>,
    /// Of our structs, those whose layout is the implementer's choice.
    extended: HashSet<String>,
    found: Differences,
}

pub fn find(inspector: &Inspector, ours: &Interface, theirs: &Interface) -> Differences {
    let fixes_numbers = inspector.api.compatibility.fixes_numbers();
    let extended = counters::extended(ours, theirs, inspector.api.extensible.keys());
    let (pairs, found) = Default::default();
    let mut comparison = Comparison { ours, theirs, fixes_numbers, pairs, extended, found };
    for (name, signature) in ours.functions.iter().filter(|(name, _)| inspector.api.functions.contains_key(*name)) {
        comparison.function(inspector.manifest.symbol(name), signature);
    }
    for (name, value) in &ours.constants {
        comparison.constant(name, *value);
    }
    comparison.structs();
    comparison.found
}

impl Comparison<'_> {
    fn note(&mut self, aspect: Aspect, name: &str, observed: String, allowed: String) {
        let finding = Finding { name: name.to_owned(), observed, allowed, diagnostics: None };
        self.found.entry(aspect).or_default().push(finding);
    }

    fn constant(&mut self, name: &str, ours: Option<i128>) {
        match (ours, self.theirs.constants.get(name)) {
            (_, None) => self.note(Aspect::Declarations, name, format!("{name} is not defined"), "a constant".into()),
            // A macro is read as a `long long`, and an enumerator may be unsigned.
            (Some(ours), Some(Some(theirs))) if ours as i64 != *theirs as i64 => {
                self.note(Aspect::Constants, name, format!("{name} = {theirs}"), ours.to_string());
            }
            _ => {}
        }
    }

    fn function(&mut self, name: &str, ours: &Signature) {
        let Some(theirs) = self.theirs.functions.get(name) else {
            let is_macro = self.theirs.constants.contains_key(name);
            if !is_macro {
                let allowed = self.ours.describe(&Type::Function(ours.clone().into()));
                self.note(Aspect::Declarations, name, format!("{name} is not declared"), allowed);
            }
            return;
        };
        let arity = |signature: &Signature| {
            count(signature.parameters.len(), "parameter") + if signature.is_variadic { " and `...`" } else { "" }
        };
        let mut places = vec![("the result".to_owned(), &ours.result, &theirs.result)];
        if arity(ours) == arity(theirs) {
            let pairs = ours.parameters.iter().zip(&theirs.parameters).zip(1..);
            places.extend(pairs.map(|((ours, theirs), number)| (format!("parameter {number}"), ours, theirs)));
        } else {
            self.note(Aspect::Signatures, name, format!("{name} takes {}", arity(theirs)), arity(ours));
        }
        for (place, ours, theirs) in places {
            self.types(Aspect::Signatures, name, &format!("{place} of {name}"), ours, theirs);
        }
    }

    fn types(&mut self, aspect: Aspect, name: &str, place: &str, ours: &Type, theirs: &Type) {
        if !self.agree(place, ours, theirs) {
            self.note(aspect, name, format!("{place} is {}", self.theirs.describe(theirs)), self.ours.describe(ours));
        }
    }

    /// Pairs the structs that it meets, whose contents are compared later.
    fn agree(&mut self, place: &str, ours: &Type, theirs: &Type) -> bool {
        // A caller who recompiles need not care what a typedef of the API stands for.
        let is_abstract = !self.fixes_numbers && ours == theirs;
        let agree = match (self.ours.resolve(ours), self.theirs.resolve(theirs)) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (Type::Integer { bits, is_signed: ours }, Type::Integer { bits: their_bits, is_signed: theirs }) => {
                bits == their_bits && ours.zip(*theirs).is_none_or(|(ours, theirs)| ours == theirs)
            }
            (Type::Pointer(ours), Type::Pointer(theirs)) => self.targets_agree(place, ours, theirs),
            (Type::Array(ours, length), Type::Array(theirs, their_length)) => {
                self.agree(place, ours, theirs) && (length == their_length || !self.fixes_numbers)
            }
            (Type::Function(ours), Type::Function(theirs)) => {
                (ours.parameters.len(), ours.is_variadic) == (theirs.parameters.len(), theirs.is_variadic)
                    && self.agree(place, &ours.result, &theirs.result)
                    && ours.parameters.iter().zip(&theirs.parameters).all(|(a, b)| self.agree(place, a, b))
            }
            (Type::Named(ours), Type::Named(theirs)) => self.pair(place, ours, theirs),
            (ours, theirs) => ours == theirs,
        };
        agree || is_abstract
    }

    fn targets_agree(&mut self, place: &str, ours: &Type, theirs: &Type) -> bool {
        let is_handle = match self.ours.resolve(ours) {
            Type::Void => return true,
            Type::Named(name) => matches!(self.ours.structs.get(name), Some(None)),
            _ => false,
        };
        is_handle && !matches!(self.theirs.resolve(theirs), Type::Named(_)) || self.agree(place, ours, theirs)
    }

    /// False if theirs is known to be another struct of the API.
    fn pair(&mut self, place: &str, ours: &str, theirs: &str) -> bool {
        let is_another = ours != theirs && self.ours.structs.contains_key(theirs) && !is_unnamed(theirs);
        if !is_another {
            let shown = if is_unnamed(ours) { place } else { self.shown(ours) };
            let shown = shown.to_owned();
            self.pairs.entry((ours.to_owned(), theirs.to_owned())).or_insert(shown);
        }
        !is_another
    }

    /// A struct's typedef if it has one, as that is what callers write.
    fn shown<'n>(&'n self, name: &'n str) -> &'n str {
        let mut aliases = self.ours.aliases.iter();
        aliases.find(|(_, target)| matches!(target, Type::Named(tag) if tag == name)).map_or(name, |(alias, _)| alias)
    }

    fn structs(&mut self) {
        let (ours, theirs) = (self.ours, self.theirs);
        // Those that no function mentions are found by name.
        for name in ours.structs.keys().chain(ours.aliases.keys()).filter(|name| !is_unnamed(name)) {
            let named = Type::Named(name.clone());
            if let (Type::Named(our), Type::Named(their)) = (ours.resolve(&named), theirs.resolve(&named)) {
                self.pair(name, our, their);
            }
        }
        let mut next = 0;
        while let Some(((our, their), shown)) = self.pairs.get_index(next).map(|(a, b)| (a.clone(), b.clone())) {
            let is_fixed = self.fixes_numbers && !self.extended.contains(&our);
            match (ours.structs.get(&our), theirs.structs.get(&their)) {
                (Some(Some(our)), Some(Some(their))) => self.layout(&shown, our, their, is_fixed),
                (Some(Some(_)), Some(None)) => {
                    self.note(Aspect::Layouts, &shown, format!("{shown} is opaque"), "a struct with fields".into());
                }
                _ => {}
            }
            next += 1;
        }
    }

    fn layout(&mut self, name: &str, ours: &Struct, theirs: &Struct, is_fixed: bool) {
        let their_fields = self.theirs.fields(theirs);
        for our in self.ours.fields(ours) {
            let path = format!("{name}.{}", our.name);
            let Some(their) = their_fields.iter().find(|their| their.name == our.name) else {
                self.note(Aspect::Layouts, &path, format!("there is no field {path}"), self.ours.describe(&our.kind));
                continue;
            };
            if is_fixed {
                self.number(&path, "offset", our.offset, their.offset);
            }
            self.types(Aspect::Layouts, &path, &path, &our.kind, &their.kind);
        }
        if is_fixed {
            self.number(name, "size", ours.size, theirs.size);
            self.number(name, "alignment", ours.alignment, theirs.alignment);
        }
    }

    fn number(&mut self, name: &str, what: &str, ours: i128, theirs: i128) {
        if ours != theirs {
            self.note(Aspect::Layouts, name, format!("the {what} of {name} is {theirs}"), ours.to_string());
        }
    }
}

fn is_unnamed(name: &str) -> bool {
    name.contains("_bindgen_ty_")
}
