//! Which type derives what.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use crate::rust::token::{self, Token};
use crate::syntax::{Attrs, Code};

const ALWAYS: [&str; 3] = ["Debug", "Clone", "PartialEq"];
const WITHOUT_DATA: [&str; 3] = ["Copy", "Eq", "Hash"];
/// What a derive on the machine asks of the enums inside it.
const REACHING: [&str; 5] = ["Copy", "Eq", "Hash", "PartialOrd", "Ord"];

/// The derives of one type: standard ones by name, and the user's as written.
pub struct Derives<'a> {
    standard: Vec<&'static str>,
    written: Vec<Code<'a>>,
}

impl<'a> Derives<'a> {
    fn defaults(has_data: bool, skipped: &[&str]) -> Self {
        let is_skipped = |name: &&str| {
            let needed = match *name {
                "Copy" => "Clone",
                "Eq" => "PartialEq",
                name => name,
            };
            skipped.contains(name) || skipped.contains(&needed)
        };
        let names = ALWAYS
            .into_iter()
            .chain(WITHOUT_DATA.into_iter().filter(|_| !has_data));
        Self {
            standard: names.filter(|name| !is_skipped(name)).collect(),
            written: Vec::new(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.standard.contains(&name) || self.written.iter().any(|path| last_word(path) == name)
    }

    /// Whether the type can carry `#[serde(..)]`.
    pub fn has_serde(&self) -> bool {
        self.has("Serialize") || self.has("Deserialize")
    }

    fn with_written(mut self, paths: impl IntoIterator<Item = &'a Code<'a>>) -> Self {
        for path in paths {
            let name = last_word(path);
            let is_standard = ALWAYS.contains(&name) || REACHING.contains(&name);
            let is_same =
                |earlier: &Code| crate::rust::text::line(earlier) == crate::rust::text::line(path);
            // The user's own path stays, so that its import is used and its errors point at it.
            self.standard.retain(|standard| *standard != name);
            if !(is_standard && self.has(name) || self.written.iter().any(is_same)) {
                self.written.push(path);
            }
        }
        self
    }

    /// Adds those of `names` that `machine` derives.
    fn with_reaching(mut self, machine: &Attrs, names: &[&'static str]) -> Self {
        for name in names {
            if machine.derives.iter().any(|path| last_word(path) == *name) && !self.has(name) {
                self.standard.push(name);
            }
        }
        self
    }
}

impl quote::ToTokens for Derives<'_> {
    fn to_tokens(&self, output: &mut TokenStream) {
        let standard = self.standard.iter().map(|name| {
            let module = match *name {
                "Debug" => quote!(fmt),
                "Clone" => quote!(clone),
                "Copy" => quote!(marker),
                "Hash" => quote!(hash),
                _ => quote!(cmp),
            };
            let name = quote::format_ident!("{name}");
            quote!(::core::#module::#name)
        });
        let paths = standard.chain(self.written.iter().map(|path| token::stream(path)));
        output.extend(quote!(#[derive(#(#paths),*)]));
    }
}

fn last_word(path: Code<'_>) -> &str {
    token::unwrap_fragment(path)
        .last()
        .and_then(Token::word)
        .unwrap_or_default()
}

impl<'m> Generator<'m> {
    pub(super) fn state_derives(&self) -> Derives<'m> {
        let syntax = self.machine.syntax;
        let has_data = self
            .tree
            .leaves
            .iter()
            .any(|leaf| !self.tree[*leaf].fields.is_empty());
        Derives::defaults(has_data, &syntax.states_attrs.options.skipped_derives)
            .with_written(&syntax.states_attrs.derives)
            .with_reaching(&syntax.attrs, &self.reaching())
    }

    pub(super) fn id_derives(&self) -> Derives<'m> {
        let syntax = self.machine.syntax;
        Derives::defaults(false, &[])
            .with_reaching(&syntax.attrs, &REACHING)
            .with_reaching(&syntax.states_attrs, &REACHING)
    }

    pub(super) fn parent_derives(&self) -> Derives<'m> {
        let syntax = self.machine.syntax;
        let fields = || {
            self.tree
                .parents()
                .flat_map(|parent| &self.tree[parent].fields)
        };
        // An attribute on a field may belong to a derive on `states`, and needs it here too.
        let is_helper = |word| !["doc", "allow", "expect", "serde"].contains(&word);
        let has_helpers =
            fields().any(|field| field.attrs.passed.iter().any(|attr| is_helper(attr.word)));
        let written = syntax.states_attrs.derives.iter();
        Derives::defaults(
            fields().next().is_some(),
            &syntax.states_attrs.options.skipped_derives,
        )
        .with_written(written.filter(|path| has_helpers && last_word(path) != "Default"))
        .with_reaching(&syntax.attrs, &ALWAYS)
        .with_reaching(&syntax.attrs, &self.reaching())
    }

    pub(super) fn event_derives(&self) -> Derives<'m> {
        let syntax = self.machine.syntax;
        let has_data = self.machine.events_have_data();
        let reaching = if self.layout.queues_events() {
            self.reaching()
        } else {
            Vec::new()
        };
        Derives::defaults(has_data, &syntax.events_attrs.options.skipped_derives)
            .with_written(&syntax.events_attrs.derives)
            .with_reaching(&syntax.attrs, &reaching)
    }

    pub(super) fn machine_derives(&self) -> Derives<'m> {
        let syntax = self.machine.syntax;
        let skipped = [&syntax.states_attrs, &syntax.events_attrs]
            .map(|attrs| &attrs.options.skipped_derives[..]);
        let is_wanted = |path: &&Code| match last_word(path) {
            "Default" => false,
            "Serialize" | "Deserialize" => {
                !self.machine.asks_for_saves() && !self.machine.is_stray_serde_derive(path)
            }
            name => !self.layout.rules_out(name),
        };
        Derives::defaults(true, &skipped.concat())
            .with_written(syntax.attrs.derives.iter().filter(is_wanted))
    }

    fn reaching(&self) -> Vec<&'static str> {
        REACHING
            .into_iter()
            .filter(|name| !self.layout.rules_out(name))
            .collect()
    }
}
