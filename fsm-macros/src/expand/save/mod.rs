//! `Serialize` and `Deserialize` for a machine. The runtime has the format; this lends it the parts.

mod fields;
mod schema;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::code::near;
use super::serde_attrs::serde_options;
use super::storage::{FRAME_PARTS, Part};
use super::{Generator, number};
use crate::syntax::Attrs;

const TRAITS: [&str; 2] = ["Serialize", "Deserialize"];

impl Generator<'_> {
    pub(super) fn saves(&self) -> TokenStream {
        if !self.machine.saves {
            return TokenStream::new();
        }
        let (private, machine, id) = (&self.private, &self.names.machine, &self.names.id);
        // After a mistake the impls only have to exist, and the real ones could repeat it.
        let (shape, for_machine, for_id) = if self.has_errors {
            let unwritten = [
                quote!(::core::unreachable!()),
                quote!(::core::unreachable!()),
            ];
            (None, unwritten.clone(), unwritten)
        } else {
            let for_id = [
                quote!(__serde::Serializer::serialize_str(
                    __serializer,
                    self.name()
                )),
                quote!(__save::load_id::<__Shape, __D>(__deserializer)),
            ];
            (
                Some(self.shape()),
                [self.save_body(), self.load_body()],
                for_id,
            )
        };
        let impls = serde_impls(machine, for_machine);
        let derives = self.state_derives();
        let id_impls = (serde_impls(id, for_id).into_iter().zip(TRAITS))
            .filter(|(_, name)| !(self.names.id_is_state && derives.has(name)))
            .map(|(implementation, _)| implementation);
        quote! {
            const _: () = {
                use #private::{save as __save, serde as __serde};

                #shape
                #(#impls)*
                #(#id_impls)*
            };
        }
    }

    /// An item to stand before the machine's own event enum, and attributes for that enum,
    /// which let the events in its queues be saved.
    pub(super) fn event_saving(&self) -> (TokenStream, TokenStream) {
        if !self.machine.saves || !self.layout.queues_events() {
            return Default::default();
        }
        let (section, derives) = (&self.machine.syntax.events_attrs, self.event_derives());
        let lacking = TRAITS.into_iter().filter(|name| !derives.has(name));
        // A payload that lacks one of the traits is reported at the option that asks for them.
        let option = near(self.machine.syntax.attrs.options.serde);
        let lacking: Vec<_> = lacking.map(|name| Ident::new(name, option)).collect();
        if lacking.is_empty() {
            return Default::default();
        }
        // `crate = ".."` takes a string, in which the runtime's own path can't be written.
        let (private, path) = (&self.private, format!("__{}Serde", self.names.event));
        let alias = Ident::new(&path, option);
        let location =
            (!has_serde_option(section, "crate")).then(|| quote!(#[serde(crate = #path)]));
        (
            quote!(use #private::serde as #alias;),
            quote_spanned!(option=> #[derive(#(#alias::#lacking),*)] #location),
        )
    }

    fn shape(&self) -> TokenStream {
        let (state, id, parts) = (&self.names.state, &self.names.id, self.parts());
        let or_unit = |ty: Option<TokenStream>| ty.unwrap_or(quote!(()));
        let [parents, clocks, marks, history] = ["parents", "clocks", "marks", "history"]
            .map(|name| parts.iter().find(|part| part.name == name))
            .map(|part| or_unit(part.map(|part| part.ty.clone())));
        let (parent, mut event) = (&self.names.parent, self.names.event.clone());
        // A shared enum that lacks serde's traits is reported at its name.
        event.set_span(near(
            self.machine.syntax.shared_events.and_then(<[_]>::last),
        ));
        let parent = or_unit(self.tree.is_nested().then(|| quote!(#parent)));
        let event = or_unit(self.layout.queues_events().then(|| quote!(#event)));
        let (time, expiry) = (self.time_type(), self.expiry_type());
        let id_of_state = self.id_of(quote!(__state), true);
        let (schema, fields) = (self.schema(), self.field_methods());
        quote! {
            struct __Shape;

            impl __save::Shape for __Shape {
                type Id = #id;
                type State = #state;
                type Parent = #parent;
                type Event = #event;
                type Time = #time;
                type Expiry = #expiry;
                type Parents = #parents;
                type Clocks = #clocks;
                type Marks = #marks;
                type History = #history;

                const IDS: &'static [#id] = &#id::ALL;
                const SCHEMA: &'static __save::Schema = &#schema;

                fn position(__id: #id) -> usize {
                    __id as usize
                }

                fn id(__state: &#state) -> #id {
                    #id_of_state
                }

                #fields
            }
        }
    }

    fn save_body(&self) -> TokenStream {
        let names = self.parts().into_iter().map(|part| part.name);
        let others = names.filter(|name| name != "state");
        quote!(__save::Save::<__Shape>::new(&self.state) #(.#others(&self.#others))* .write(__serializer))
    }

    fn load_body(&self) -> TokenStream {
        let layout = self.layout;
        let room =
            [layout.raised, layout.deferred, layout.stack].map(|room| number(room.unwrap_or(0)));
        let fields = self.parts().into_iter().map(|Part { name, .. }| {
            let frame = (FRAME_PARTS.iter().any(|part| name == part)).then(|| quote!(.active));
            quote!(#name: __parts #frame.#name)
        });
        quote! {
            __save::load::<__Shape, __D, #(#room),*>(__deserializer).map(|__parts| Self { #(#fields),* })
        }
    }
}

fn serde_impls(ty: &Ident, [save, load]: [TokenStream; 2]) -> [TokenStream; 2] {
    [
        quote! {
            impl __serde::Serialize for #ty {
                fn serialize<__S: __serde::Serializer>(&self, __serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    #save
                }
            }
        },
        quote! {
            impl<'de> __serde::Deserialize<'de> for #ty {
                fn deserialize<__D: __serde::Deserializer<'de>>(__deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
                    #load
                }
            }
        },
    ]
}

fn has_serde_option(attrs: &Attrs, name: &str) -> bool {
    let mut options = attrs.passed.iter().flat_map(serde_options);
    options.any(|option| option.first().is_some_and(|key| key.is(name)))
}
