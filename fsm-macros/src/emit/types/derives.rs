//! Which type derives what.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::describe::inspect::tag;
use crate::emit::shared::attrs;
use crate::emit::shared::generics::Type;
use crate::emit::shared::printer::Printer;
use crate::emit::types::field_derives;
use crate::emit::types::field_derives::standard_path;
use crate::rust::text;
use crate::rust::token::last_word;
use crate::rust::token::{self};
use crate::syntax::{Attrs, Code};

const ALWAYS: [&str; 3] = ["Debug", "Clone", "PartialEq"];
const WITHOUT_DATA: [&str; 3] = ["Copy", "Eq", "Hash"];
/// What a derive on the machine asks of the enums inside it.
const REACHING: [&str; 5] = ["Copy", "Eq", "Hash", "PartialOrd", "Ord"];

/// The derives of one type: standard ones by name, and the user's as written.
pub struct Derives<'a> {
    standard: Vec<&'static str>,
    written: Vec<Code<'a>>,
    /// Standard ones that it has only if its fields turn out to.
    conditional: Vec<&'static str>,
    /// It has a field for the inspector, which the compiler's `Debug` would show.
    hides_tag: bool,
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
            conditional: Vec::new(),
            hides_tag: false,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.standard.contains(&name) || self.written.iter().any(|path| last_word(path) == name)
    }

    /// Whether the type can carry `#[serde(..)]`.
    pub fn has_serde(&self) -> bool {
        self.has("Serialize") || self.has("Deserialize")
    }

    fn with_written(mut self, paths: impl IntoIterator<Item = Code<'a>>) -> Self {
        for path in paths {
            let name = last_word(path);
            let is_standard = ALWAYS.contains(&name) || REACHING.contains(&name);
            let is_same = |earlier: &Code| text::line(earlier) == text::line(path);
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

impl Derives<'_> {
    /// Declares `item` with these derives and other `attributes`, which a derive may be needed for.
    pub fn declare(
        &self,
        p: &Printer,
        ty: &Type,
        attributes: TokenStream,
        item: TokenStream,
    ) -> TokenStream {
        let mut by_fields = self.conditional.clone();
        let mut paths = Vec::new();
        let standard = self
            .standard
            .iter()
            .map(|name| (*name, standard_path(name)));
        let written = self
            .written
            .iter()
            .map(|path| (last_word(path), token::stream(path)));
        for (name, path) in standard.chain(written) {
            match ALWAYS.iter().chain(&REACHING).find(|known| **known == name) {
                Some(name) if ty.is_generic() => by_fields.push(name),
                Some(name @ &"Debug") if self.hides_tag => by_fields.push(name),
                _ => paths.push(path),
            }
        }
        let derive = (!paths.is_empty()).then(|| quote!(#[derive(#(#paths),*)]));
        let privacy = p.is_exported().then(|| quote!(#[allow(private_bounds)]));
        let users = attrs::allows(&p.machine.syntax.attrs);
        let impls = field_derives::impls(&by_fields, ty, &item, &quote!(#privacy #users));
        quote!(#derive #attributes #item #impls)
    }
}

pub fn of_state<'m>(p: &Printer<'m>) -> Derives<'m> {
    let syntax = p.machine.syntax;
    let skipped = &syntax.states_attrs.options.skipped_derives;
    let of_ids = id_derives(p).filter(|_| p.names.id_is_state);
    Derives::defaults(p.tree.leaves_have_data, skipped)
        .with_written(syntax.states_attrs.derives.iter().copied().chain(of_ids))
        .with_reaching(&syntax.attrs, &reaching(p))
}

pub fn of_id<'m>(p: &Printer<'m>) -> Derives<'m> {
    let syntax = p.machine.syntax;
    Derives::defaults(false, &[])
        .with_written(id_derives(p))
        .with_reaching(&syntax.attrs, &REACHING)
        .with_reaching(&syntax.states_attrs, &REACHING)
}

/// The paths in `id(derive(..))`.
fn id_derives<'m>(p: &Printer<'m>) -> impl Iterator<Item = Code<'m>> {
    let attrs = p.machine.syntax.states_attrs.options.id_attrs.iter();
    (attrs.filter_map(|attr| derive_list(attr))).flat_map(token::split_commas)
}

/// What stands in the parentheses, if the contents of an attribute are `derive(..)`.
pub fn derive_list(attr: Code<'_>) -> Option<Code<'_>> {
    match token::unwrap_fragment(attr) {
        [word, list] if word.is("derive") => list.parens(),
        _ => None,
    }
}

pub fn of_parent<'m>(p: &Printer<'m>) -> Derives<'m> {
    let (syntax, tree) = (p.machine.syntax, p.tree);
    let fields = || tree.parents().flat_map(|parent| &tree[parent].fields);
    // An attribute on a field may belong to a derive on `states`, and needs it here too.
    let is_helper = |word| !["doc", "allow", "expect", "serde"].contains(&word);
    let has_helpers =
        fields().any(|field| field.attrs.passed.iter().any(|attr| is_helper(attr.word)));
    let written = syntax.states_attrs.derives.iter().copied();
    let skipped = &syntax.states_attrs.options.skipped_derives;
    Derives::defaults(fields().next().is_some(), skipped)
        .with_written(written.filter(|path| has_helpers && last_word(path) != "Default"))
        .with_reaching(&syntax.attrs, &ALWAYS)
        .with_reaching(&syntax.attrs, &reaching(p))
}

/// What both enums of states have. The user may have written by hand what they skipped.
pub fn of_target<'m>(p: &Printer<'m>) -> Derives<'m> {
    let (state, parent) = (of_state(p), of_parent(p));
    let (standard, others): (Vec<_>, Vec<_>) =
        (ALWAYS.into_iter().chain(["Copy"])).partition(|name| state.has(name) && parent.has(name));
    let skips_any = !(p.machine.syntax.states_attrs.options.skipped_derives).is_empty();
    Derives {
        standard,
        written: Vec::new(),
        conditional: others.into_iter().filter(|_| skips_any).collect(),
        hides_tag: false,
    }
}

pub fn of_event<'m>(p: &Printer<'m>) -> Derives<'m> {
    let syntax = p.machine.syntax;
    let skipped = &syntax.events_attrs.options.skipped_derives;
    let reaching = match p.slots.queues_events() {
        true => reaching(p),
        false => Vec::new(),
    };
    Derives::defaults(p.machine.events_have_data(), skipped)
        .with_written(syntax.events_attrs.derives.iter().copied())
        .with_reaching(&syntax.attrs, &reaching)
}

pub fn of_machine<'m>(p: &Printer<'m>) -> Derives<'m> {
    let (machine, syntax) = (p.machine, p.machine.syntax);
    let skipped = [&syntax.states_attrs, &syntax.events_attrs]
        .map(|attrs| &attrs.options.skipped_derives[..]);
    let is_wanted = |path: &Code| match last_word(path) {
        "Default" => false,
        "Serialize" | "Deserialize" => {
            !machine.asks_for_saves() && !machine.is_stray_serde_derive(path)
        }
        name => !p.slots.rules_out(name),
    };
    let written = syntax.attrs.derives.iter().copied().filter(is_wanted);
    Derives {
        hides_tag: tag::is_stored(p),
        ..Derives::defaults(true, &skipped.concat()).with_written(written)
    }
}

fn reaching(p: &Printer) -> Vec<&'static str> {
    let possible = REACHING.into_iter().filter(|name| !p.slots.rules_out(name));
    possible.collect()
}
