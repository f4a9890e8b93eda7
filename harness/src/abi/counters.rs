//! The 64-bit counters of a struct that an implementer may extend.

use std::collections::HashSet;

use super::interface::{Interface, Type};

/// Fields of these names hold no count, with or without underscores and digits around them.
const FILLERS: [&str; 4] = ["pad", "padding", "reserved", "unused"];

/// Each as `PATH@OFFSET`, where the path is what C would write after the struct's name.
pub fn list(interface: &Interface, name: &str) -> Vec<String> {
    let mut found = Vec::new();
    collect(interface, &Type::Named(name.to_owned()), "", 0, &mut found);
    found
}

fn collect(interface: &Interface, kind: &Type, path: &str, offset: i128, found: &mut Vec<String>) {
    match interface.resolve(kind) {
        Type::Integer { bits: 64, .. } => found.push(format!("{}@{offset}", path.trim_start_matches('.'))),
        Type::Array(element, length) => {
            let Some(stride) = interface.size_of(element) else { return };
            for index in 0..*length {
                collect(interface, element, &format!("{path}[{index}]"), offset + index * stride, found);
            }
        }
        Type::Named(name) => {
            let fields = interface.structs.get(name).into_iter().flatten().flat_map(|body| interface.fields(body));
            for field in fields.filter(|field| !is_filler(&field.name)) {
                collect(interface, &field.kind, &format!("{path}.{}", field.name), offset + field.offset, found);
            }
        }
        _ => {}
    }
}

fn is_filler(name: &str) -> bool {
    FILLERS.contains(&name.trim_matches(|c: char| c == '_' || c.is_ascii_digit()))
}

/// Those of the structs `names` that the implementer made larger, with every struct that ours hold by value.
pub fn extended<'n>(ours: &Interface, theirs: &Interface, names: impl Iterator<Item = &'n String>) -> HashSet<String> {
    let roots = names.map(|name| Type::Named(name.clone()));
    let mut pending: Vec<Type> = roots.filter(|root| theirs.size_of(root) > ours.size_of(root)).collect();
    let mut found = HashSet::new();
    while let Some(kind) = pending.pop() {
        match ours.resolve(&kind) {
            Type::Array(element, _) => pending.push((**element).clone()),
            Type::Named(name) if found.insert(name.clone()) => {
                let fields = ours.structs.get(name).into_iter().flatten().flat_map(|body| ours.fields(body));
                pending.extend(fields.map(|field| field.kind));
            }
            _ => {}
        }
    }
    found
}
