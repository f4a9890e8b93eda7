//! Compile-time assertions that hold one source file of the reference to the bindings of its header.

use std::collections::BTreeSet;
use std::fmt::Write;

use itertools::Itertools;
use syn::{Attribute, ForeignItem, Item, ItemStruct};

/// The reference's structs that are not named as in C: the API, the type in Rust and the type in C.
const STRUCTS: &[(&str, &str, &str)] = &[
    ("cfa-stats", "Stats", "cfa_stats"),
    ("io-timer", "Timers<14>", "io_time_t"),
    ("pio-timer", "Timers<10>", "pio_time_"),
    ("remarks-v0", "StringRef", "LLVMRemarkStringRef"),
    ("remarks-v0", "DebugLoc", "LLVMRemarkDebugLoc"),
    ("remarks-v0", "Arg", "LLVMRemarkArg"),
    ("remarks-v0", "Entry", "LLVMRemarkEntry"),
    ("realm-profiling", "CRequest", "realm_profiling_request_t"),
    ("realm-profiling", "CResponse", "realm_profiling_response_t"),
    ("realm-profiling", "CCreate", "realm_region_instance_create_params_t"),
    ("realm-profiling", "CCopy", "realm_region_instance_copy_params_t"),
    ("realm-profiling", "CEndpoint", "realm_copy_src_dst_field_t"),
    ("realm-profiling", "CExternal", "realm_external_resource_t"),
];
/// Structs whose fields stand directly in the C struct of whatever holds them.
const INLINED: [&str; 1] = ["CSpace"];
/// Structs that read only one member of a union, with the path in C of each field.
const VIEWS: [(&str, &[&str]); 1] = [(
    "CExternal",
    &["type_", "resource.system_memory.base", "resource.system_memory.size", "resource.system_memory.read_only"],
)];

/// Constants whose name in Rust is not the end of their name in C.
const CONSTANTS: [(&str, &str); 6] = [
    ("BACKTRACE_ADDRESSES", "PMID_OP_BACKTRACE_PCS"),
    ("CPU", "LOC_PROC"),
    ("NO_OP_TASK", "REALM_TASK_ID_PROCESSOR_NOP"),
    ("REGISTERED_MEMORY", "REGDMA_MEM"),
    ("SYMBOL_SIZE", "PMID_OP_BACKTRACE_SYMBOLS_MAX_LENGTH"),
    ("SYSTEM_MEMORY", "SYSTEM_MEM"),
];

/// What bindgen made of one API's headers.
pub struct Header {
    pub api: String,
    pub items: Vec<Item>,
}

impl Header {
    pub fn module(&self) -> String {
        self.api.replace('-', "_")
    }

    fn path(&self, name: &str) -> String {
        format!("::shapes::bindings::{}::{name}", self.module())
    }

    pub fn functions(&self) -> impl Iterator<Item = &syn::Signature> {
        let blocks =
            self.items.iter().filter_map(|item| if let Item::ForeignMod(block) = item { Some(block) } else { None });
        blocks
            .flat_map(|block| &block.items)
            .filter_map(|item| if let ForeignItem::Fn(f) = item { Some(&f.sig) } else { None })
    }

    /// Each constant's name, and an expression for its value.
    fn constants(&self) -> impl Iterator<Item = (String, String)> {
        self.items.iter().filter_map(|item| match item {
            Item::Const(constant) if constant.ident != "_" => {
                let name = constant.ident.to_string();
                let within = if matches!(*constant.expr, syn::Expr::Call(_)) { ".0" } else { "" };
                Some((name.clone(), self.path(&name) + within))
            }
            _ => None,
        })
    }
}

/// Lets the file's own structs and enums appear in signatures.
pub fn shapes(items: &[Item], root: &str) -> String {
    let shape = |item: &Item| {
        let (name, generics, shape) = match item {
            Item::Enum(that) if representation(&that.attrs).is_some() => {
                (&that.ident, &that.generics, "Integer(size_of::<Self>(), None)")
            }
            // How bindgen writes an enum.
            Item::Struct(that) if root == "crate" && matches!(that.fields, syn::Fields::Unnamed(_)) => {
                (&that.ident, &that.generics, "Integer(size_of::<Self>(), None)")
            }
            Item::Struct(ItemStruct { attrs, ident, generics, .. }) if representation(attrs).is_some() => {
                (ident, generics, "Aggregate(size_of::<Self>(), align_of::<Self>())")
            }
            Item::Union(that) => (&that.ident, &that.generics, "Aggregate(size_of::<Self>(), align_of::<Self>())"),
            _ => return None,
        };
        let lifetime = if generics.lifetimes().next().is_some() { "<'_>" } else { "" };
        let is_plain = generics.params.len() == generics.lifetimes().count();
        is_plain.then(|| {
            format!(
                "impl {root}::Shaped for {name}{lifetime} {{ const SHAPE: {root}::Shape = {root}::Shape::{shape}; }}\n"
            )
        })
    };
    items.iter().filter_map(shape).collect()
}

fn find_struct<'a>(items: &'a [Item], name: &str) -> Option<&'a ItemStruct> {
    let mut structs = items.iter().filter_map(|item| if let Item::Struct(that) = item { Some(that) } else { None });
    structs.find(|that| that.ident == name)
}

fn field_paths(of: &ItemStruct, file: &[Item]) -> Vec<String> {
    let paths = |(name, kind): (&syn::Ident, &syn::Type)| {
        let is_its_type = |inlined: &&str| matches!(kind, syn::Type::Path(kind) if kind.path.is_ident(inlined));
        match INLINED.into_iter().find(is_its_type).and_then(|inlined| find_struct(file, inlined)) {
            Some(inner) => field_paths(inner, file).iter().map(|path| format!("{name}.{path}")).collect(),
            None => vec![name.to_string()],
        }
    };
    of.fields.iter().filter_map(|field| Some((field.ident.as_ref()?, &field.ty))).flat_map(paths).collect()
}

fn representation(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("repr"))?;
    Some(attribute.meta.require_list().ok()?.tokens.to_string())
}

#[derive(Default)]
pub struct Assertions {
    pub code: String,
    /// `<api>::<name>` of each function, struct and constant that is held to its header.
    pub covered: BTreeSet<String>,
}

impl Assertions {
    pub fn add(&mut self, header: &Header, item: &Item, file: &[Item]) {
        match item {
            Item::Fn(function) => self.functions(header, |name| function.sig.ident == name),
            Item::Macro(call) if call.ident.is_none() => {
                let words = call.mac.tokens.to_string();
                self.functions(header, |name| words.split([' ', ',', '\n']).any(|word| word == name));
            }
            Item::Struct(that) if representation(&that.attrs).is_some() => self.layout(header, that, file),
            Item::Const(constant) if matches!(*constant.expr, syn::Expr::Struct(_)) => {}
            Item::Const(constant) => self.constant(header, &constant.ident.to_string(), &constant.ident.to_string()),
            Item::Enum(that) if representation(&that.attrs).is_some() => {
                for variant in &that.variants {
                    self.constant(header, &variant.ident.to_string(), &format!("{}::{}", that.ident, variant.ident));
                }
            }
            _ => {}
        }
    }

    fn assert(&mut self, header: &Header, subject: &str, condition: &str) {
        let subject = format!("{}::{subject}", header.api);
        writeln!(
            self.code,
            "#[allow(warnings)] const _: () = assert!({condition}, \"{subject} is not as in the header\");"
        )
        .unwrap();
        self.covered.insert(subject);
    }

    fn functions(&mut self, header: &Header, is_defined: impl Fn(&str) -> bool) {
        for signature in header.functions().filter(|signature| is_defined(&signature.ident.to_string())) {
            let name = signature.ident.to_string();
            let pointer = format!("unsafe extern \"C\" fn({}) -> _", signature.inputs.iter().map(|_| "_").format(", "));
            let [rust, c] = [name.clone(), header.path(&name)].map(|f| format!("::shapes::of(&({f} as {pointer}))"));
            self.assert(header, &name, &format!("::shapes::agree({rust}, {c})"));
        }
    }

    /// Fields are paired by name, or else by position.
    fn layout(&mut self, header: &Header, ours: &ItemStruct, file: &[Item]) {
        let name = ours.ident.to_string();
        if INLINED.contains(&name.as_str()) {
            return;
        }
        let listed = STRUCTS.iter().find(|(api, rust, _)| *api == header.api && rust.split('<').next() == Some(&name));
        let (rust, c_name) = listed.map_or((&*name, &*name), |(_, rust, c)| (rust, c));
        let theirs = find_struct(&header.items, c_name).unwrap_or_else(|| panic!("say in STRUCTS what {name} is in C"));
        let c = header.path(c_name);
        let view = VIEWS.iter().find(|(view, _)| *view == name).map(|(_, paths)| paths.iter().map(|p| p.to_string()));
        let relation = if view.is_some() { "<=" } else { "==" };
        for measure in ["size_of", "align_of"] {
            self.assert(header, c_name, &format!("{measure}::<{rust}>() {relation} {measure}::<{c}>()"));
        }
        let their_fields = view.map_or_else(|| field_paths(theirs, &[]), Iterator::collect);
        for (ours, at_its_position) in field_paths(ours, file).iter().zip(&their_fields) {
            let theirs =
                their_fields.iter().find(|theirs| ours.rsplit('.').next() == Some(theirs)).unwrap_or(at_its_position);
            let sides = [(rust, ours), (&c, theirs)];
            let [a, b] = sides.map(|(owner, path)| format!("std::mem::offset_of!({owner}, {path})"));
            let [x, y] =
                sides.map(|(owner, path)| format!("::shapes::of_field(|it: &{owner}| unsafe {{ &it.{path} }})"));
            self.assert(header, &format!("{c_name}.{theirs}"), &format!("{a} == {b} && ::shapes::agree({x}, {y})"));
        }
    }

    /// Rust may leave out a prefix, so that a name could stand for several of the header's.
    fn constant(&mut self, header: &Header, name: &str, value: &str) {
        let name = CONSTANTS.iter().find(|(rust, _)| *rust == name).map_or(name, |(_, c)| c);
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let mut candidates =
            header.constants().filter(|(theirs, _)| plain(theirs).ends_with(&plain(name))).collect_vec();
        if candidates.iter().any(|(theirs, _)| theirs == name) {
            candidates.retain(|(theirs, _)| theirs == name);
        }
        if let Some((first, _)) = candidates.first() {
            let condition =
                candidates.iter().map(|(_, theirs)| format!("{value} as i128 == {theirs} as i128")).join(" || ");
            self.assert(header, first, &condition);
        }
    }
}
