//! Serde's derives for a machine's own event enum.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::emit::behaviour::code;
use crate::emit::serde_attrs::serde_options;
use crate::emit::shared::printer::Printer;
use crate::emit::types::derives;
use crate::rust::Cursor;
use crate::rust::{token, types};
use crate::syntax::Code;

pub const TRAITS: [&str; 2] = ["Serialize", "Deserialize"];

/// An item to stand before the machine's own event enum, and attributes for that enum,
/// which let the events in its queues be saved.
pub fn event_saving(p: &Printer) -> (TokenStream, TokenStream) {
    if !p.machine.saves || !p.slots.queues_events() {
        return Default::default();
    }
    let derived = derives::of_event(p);
    let lacking = TRAITS.into_iter().filter(|name| !derived.has(name));
    // A payload that lacks one of the traits is reported at the option that asks for them.
    let option = code::near(p.machine.options().serde);
    let lacking: Vec<_> = lacking.map(|name| Ident::new(name, option)).collect();
    if lacking.is_empty() {
        return Default::default();
    }
    // `crate = ".."` takes a string, in which the runtime's own path can't be written.
    let (runtime, path) = (&p.runtime, format!("__{}Serde", p.names.event));
    let alias = Ident::new(&path, option);
    let location = (!has_option(p, "crate")).then(|| quote!(#[serde(crate = #path)]));
    let bounds = (p.types.event.is_generic() && !has_option(p, "bound")).then(|| {
        let [save, load] = ["Serialize", "Deserialize<'de>"].map(|name| {
            let bound = |ty| format!("{}: {path}::{name},", token::stream(ty));
            varying_types(p).map(bound).collect::<String>()
        });
        quote!(#[serde(bound(serialize = #save, deserialize = #load))])
    });
    (
        quote!(use #runtime::__private::serde as #alias;),
        quote_spanned!(option=> #[derive(#(#alias::#lacking),*)] #location #bounds),
    )
}

/// Whether the events are the machine's own, and serde writes and reads each as a variant of an enum.
pub fn are_plain_variants(p: &Printer) -> bool {
    const OTHER_FORMS: [&str; 8] = [
        "tag",
        "untagged",
        "into",
        "from",
        "try_from",
        "remote",
        "serialize_with",
        "deserialize_with",
    ];
    let syntax = p.machine.syntax;
    let attrs = (p.machine.events.iter().map(|event| &event.attrs)).chain([&syntax.events_attrs]);
    let options = attrs
        .flat_map(|attrs| &attrs.passed)
        .flat_map(serde_options);
    let mut words = options.filter_map(|option| option.first()?.word());
    syntax.shared_events.is_none() && !words.any(|word| OTHER_FORMS.contains(&word))
}

fn has_option(p: &Printer, name: &str) -> bool {
    let attrs = &p.machine.syntax.events_attrs.passed;
    let mut options = attrs.iter().flat_map(serde_options);
    options.any(|option| option.first().is_some_and(|key| key.is(name)))
}

/// The types in the payloads that need a bound. Serde's own guess misses `Option<T::Socket>`.
fn varying_types<'m>(p: &Printer<'m>) -> impl Iterator<Item = Code<'m>> {
    let payloads = p.machine.events.iter().filter_map(|event| event.payload);
    let types = payloads.flat_map(|payload| {
        let fields = types::split(payload.inner().unwrap_or_default(), ',').into_iter();
        fields.filter_map(|field| {
            let mut field = Cursor::new(field);
            let replaces_impl = |word: &token::Token| word.is("skip") || word.is("with");
            let is_exempt = token::any_deep(field.attributes(), &replaces_impl);
            // The name and its colon.
            field.take(if payload.braces().is_some() { 2 } else { 0 });
            (!is_exempt).then(|| field.rest())
        })
    });
    types.filter(|ty| p.types.machine.varies(ty))
}
