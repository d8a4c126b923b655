//! The field in which a machine carries its identity.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::Printer;
use crate::emit::types::derives::last_word;

pub const FIELD: &str = "__tag";

const SERDE_DERIVES: [&str; 2] = ["Serialize", "Deserialize"];
/// Those that the field's type has, or that ask nothing of it.
const HARMLESS_DERIVES: [&str; 13] = [
    "Clone",
    "Component",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Reflect",
    "Resource",
    "TypePath",
];
const HARMLESS_ATTRIBUTES: [&str; 15] = [
    "allow",
    "cfg",
    "component",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "non_exhaustive",
    "reflect",
    "require",
    "rustfmt",
    "serde",
    "warn",
];

/// A derive or attribute that we don't know might not compile with another field, or might save it.
/// The inspector knows such a machine by its address.
pub fn is_stored(p: &Printer) -> bool {
    let attrs = &p.machine.syntax.attrs;
    let is_harmless = |name| HARMLESS_DERIVES.contains(&name) || SERDE_DERIVES.contains(&name);
    p.machine.is_inspected
        && attrs
            .derives
            .iter()
            .all(|path| is_harmless(last_word(path)))
        && attrs
            .passed
            .iter()
            .all(|attr| HARMLESS_ATTRIBUTES.contains(&attr.word))
}

/// What keeps the user's derives away from this field, if it is the tag.
pub fn attrs(p: &Printer, field: &proc_macro2::Ident) -> Option<TokenStream> {
    let derives = (field == FIELD).then(|| crate::emit::types::derives::of_machine(p))?;
    let serde = derives.has_serde().then(|| quote!(#[serde(skip)]));
    let reflect = derives.has("Reflect").then(|| quote!(#[reflect(ignore)]));
    Some(quote!(#serde #reflect))
}
