//! Makes `generated/protocol.d.ts` from the calls' signatures and the Rust types in them, so that `tsc` holds the scripts
//! to those. `UPDATE_SCHEMA=1` writes it again.
//!
//! The types are read from their source, since most are private to other crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use syn::{
    Attribute, Fields, FnArg, GenericArgument, Item, LitStr, Pat, PathArguments, ReturnType, Signature, Type,
};

/// Where the types are declared, from `crates/`. Of two with one name, the first counts, unless a path names its module.
const SOURCES: [&str; 13] = [
    "browser/src/page/calls/answers.rs",
    "browser/src/page/calls/fields.rs",
    "browser/src/page/revision.rs",
    "browser/src/page.rs",
    "dom-reader/src/dom.rs",
    "dom-reader/src/redactions.rs",
    "dom-reader/src/rows.rs",
    "dom-reader/src/scope.rs",
    "dom-reader/src/wire.rs",
    "snapshot/src/control.rs",
    "snapshot/src/settle/activity.rs",
    "snapshot/src/settle/messages.rs",
    "procedures/src/arguments/pointer.rs",
];

/// The settings in an item's `#[serde(…)]` attributes. A flag has an empty value.
struct Serde(BTreeMap<String, String>);

impl Serde {
    fn of(attributes: &[Attribute]) -> Self {
        const KNOWN: [&str; 7] = ["default", "from", "rename", "rename_all", "tag", "try_from", "untagged"];
        let mut settings = BTreeMap::new();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
            let read = attribute.parse_nested_meta(|meta| {
                let name = meta.path.require_ident()?.to_string();
                assert!(KNOWN.contains(&&*name), "serde({name}) has no translation yet");
                let value = meta.value().and_then(|value| value.parse::<LitStr>());
                settings.insert(name, value.map(|text| text.value()).unwrap_or_default());
                Ok(())
            });
            read.unwrap();
        }
        Self(settings)
    }

    /// The name of a field or a variant in JSON.
    fn name_of(&self, member: &syn::Ident) -> String {
        match self.0.get("rename_all").map(String::as_str) {
            Some("camelCase") => member.to_string().to_lower_camel_case(),
            Some("snake_case") => heck::AsSnakeCase(member.to_string()).to_string(),
            Some(other) => panic!("rename_all = {other} has no translation yet"),
            None => member.to_string(),
        }
    }
}

struct Translator {
    /// Each item, with its module's name.
    items: Vec<(String, Item)>,
    declarations: BTreeMap<String, String>,
    /// Whether the type at hand is one that a script answers with, in which an `Option` may be left out.
    is_answer: bool,
}

impl Translator {
    fn call(&mut self, name: &str, signature: &str) -> String {
        let Signature { inputs, output, .. } = syn::parse_str(signature).unwrap();
        self.is_answer = false;
        let parameter = |input: &FnArg| {
            let FnArg::Typed(input) = input else { panic!("{name} takes self") };
            let Pat::Ident(pattern) = &*input.pat else { panic!("{name} takes a pattern") };
            match &*pattern.ident.to_string() {
                "nodes" => "...nodes: (Node | null)[]".to_owned(),
                plain => format!("{}: {}", plain.to_lower_camel_case(), self.kind(&input.ty)),
            }
        };
        let parameters = inputs.iter().map(parameter).collect::<Vec<_>>().join(", ");
        let ReturnType::Type(_, answer) = output else { panic!("{name} has no answer") };
        self.is_answer = true;
        format!("    {name}: ({parameters}) => Answer<{}>;\n", self.kind(&answer))
    }

    fn kind(&mut self, kind: &Type) -> String {
        let path = match kind {
            Type::Path(path) => &path.path.segments,
            Type::Reference(reference) => return self.kind(&reference.elem),
            Type::Slice(slice) => return format!("Array<{}>", self.kind(&slice.elem)),
            Type::Array(array) => return format!("Array<{}>", self.kind(&array.elem)),
            Type::Tuple(tuple) => return format!("[{}]", self.kinds(&tuple.elems)),
            _ => panic!("only paths, references, slices, arrays and tuples have a translation"),
        };
        let last = path.last().unwrap();
        let arguments = match &last.arguments {
            PathArguments::AngleBracketed(list) => self.kinds(list.args.iter().filter_map(|argument| {
                if let GenericArgument::Type(kind) = argument { Some(kind) } else { None }
            })),
            _ => String::new(),
        };
        match &*last.ident.to_string() {
            "bool" => "boolean".to_owned(),
            "str" | "String" | "char" => "string".to_owned(),
            "u8" | "u32" | "u64" | "usize" | "i32" | "i64" | "f64" => "number".to_owned(),
            "IgnoredAny" | "Value" => "unknown".to_owned(),
            "T" => "T".to_owned(),
            "Box" => arguments,
            "Option" if self.is_answer => format!("{arguments} | null | undefined"),
            "Option" => format!("{arguments} | null"),
            "Vec" => format!("Array<{arguments}>"),
            "BTreeMap" => format!("Record<{arguments}>"),
            name => {
                let module = path.iter().rev().nth(1).map(|module| module.ident.to_string());
                let declared = self.declare(module.as_deref(), name);
                if arguments.is_empty() { declared } else { format!("{declared}<{arguments}>") }
            }
        }
    }

    fn kinds<'a>(&mut self, kinds: impl IntoIterator<Item = &'a Type>) -> String {
        kinds.into_iter().map(|kind| self.kind(kind)).collect::<Vec<_>>().join(", ")
    }

    /// Declares a type of ours unless that is done, and gives its name in TypeScript.
    fn declare(&mut self, module: Option<&str>, name: &str) -> String {
        let declared = module.unwrap_or_default().to_upper_camel_case() + name;
        // The empty entry ends the recursion in a type that holds itself.
        if self.declarations.contains_key(&declared) {
            return declared;
        }
        self.declarations.insert(declared.clone(), String::new());
        let is_wanted = |(home, item): &&(String, Item)| {
            module.is_none_or(|module| module == home)
                && match item {
                    Item::Struct(item) => item.ident == name,
                    Item::Enum(item) => item.ident == name,
                    Item::Type(item) => item.ident == name,
                    _ => false,
                }
        };
        let (generics, body) = match self.items.iter().find(is_wanted).map(|(_, item)| item.clone()) {
            Some(Item::Struct(item)) => {
                let serde = Serde::of(&item.attrs);
                let source = serde.0.get("from").or(serde.0.get("try_from"));
                let source = source.map(|source| self.kind(&syn::parse_str(source).unwrap()));
                (item.generics, source.unwrap_or_else(|| self.fields(&item.fields, &serde)))
            }
            Some(Item::Enum(item)) => {
                let serde = Serde::of(&item.attrs);
                let variants = item.variants.iter().map(|variant| self.variant(variant, &serde));
                (item.generics, variants.collect::<Vec<_>>().join(" | "))
            }
            Some(Item::Type(item)) => (item.generics, self.kind(&item.ty)),
            _ => panic!("add the file that declares {name} to SOURCES"),
        };
        let parameter = if generics.params.is_empty() { "" } else { "<T>" };
        self.declarations.insert(declared.clone(), format!("  type {declared}{parameter} = {body};\n"));
        declared
    }

    fn variant(&mut self, variant: &syn::Variant, serde: &Serde) -> String {
        let (name, is_unit) = (serde.name_of(&variant.ident), variant.fields.is_empty());
        let content = self.fields(&variant.fields, &Serde::of(&variant.attrs));
        match serde.0.get("tag") {
            Some(tag) if is_unit => format!("{{ {tag}: {name:?} }}"),
            Some(tag) => format!("{{ {tag}: {name:?} }} & {content}"),
            None if serde.0.contains_key("untagged") => content,
            None if is_unit => format!("{name:?}"),
            None => format!("{{ {name}: {content} }}"),
        }
    }

    fn fields(&mut self, fields: &Fields, serde: &Serde) -> String {
        let member = |field: &syn::Field| {
            let (own, kind) = (Serde::of(&field.attrs), self.kind(&field.ty));
            let has_default = own.0.contains_key("default") || serde.0.contains_key("default");
            let Some(ident) = &field.ident else {
                return if has_default { format!("({kind})?") } else { kind };
            };
            let name = own.0.get("rename").cloned().unwrap_or_else(|| serde.name_of(ident));
            match kind.strip_suffix(" | undefined") {
                Some(kind) => format!("{name}?: {kind}"),
                None => format!("{name}{}: {kind}", if has_default { "?" } else { "" }),
            }
        };
        let members: Vec<_> = fields.iter().map(member).collect();
        match fields {
            Fields::Named(_) => format!("{{ {} }}", members.join("; ")),
            Fields::Unnamed(_) if members.len() > 1 => format!("[{}]", members.join(", ")),
            Fields::Unnamed(_) | Fields::Unit => members.concat(),
        }
    }
}

fn in_crates(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn signatures() -> Vec<(&'static str, &'static str)> {
    [super::SIGNATURES, super::fields::SIGNATURES].concat()
}

#[test]
fn the_scripts_have_the_types_of_the_calls() {
    let items = SOURCES.map(in_crates).into_iter().flat_map(|path| {
        let module = path.file_stem().unwrap().to_string_lossy().into_owned();
        let file = syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap();
        file.items.into_iter().map(move |item| (module.clone(), item))
    });
    let mut translator =
        Translator { items: items.collect(), declarations: BTreeMap::new(), is_answer: false };
    let calls: String =
        signatures().into_iter().map(|(name, signature)| translator.call(name, signature)).collect();
    let types: String = translator.declarations.into_values().collect();
    let text = format!(
        "// Made from the Rust types by src/page/calls/typescript.rs. Do not edit.\n\n\
         declare namespace Protocol {{\n  type Answer<T> = T | Promise<T>;\n\n  interface Calls {{\n{calls}  }}\n\n{types}}}\n"
    );
    let path = in_crates("browser/generated/protocol.d.ts");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "run this test with UPDATE_SCHEMA=1");
}

/// The types cannot see an entry that no script adds, or a script that the bundle lacks.
#[test]
fn the_bundle_has_each_call_and_no_two_methods_make_the_same() {
    let mut names = BTreeSet::new();
    for (name, _) in signatures() {
        assert!(super::scripts::REALM.contains(&format!("calls.{name}=")), "no script adds {name}");
        assert!(names.insert(name), "two methods call {name}");
    }
}
