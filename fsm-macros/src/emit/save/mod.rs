//! `Serialize` and `Deserialize` for a machine. The runtime has the format; this lends it the parts.

mod bounds;
mod cells;
mod containers;
mod events;
mod keys;
mod options;
mod read;
mod schema;
mod values;
mod waits;
mod write;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use self::cells::Cells;
pub(super) use self::events::event_saving;
use crate::diagnostics::Diagnostics;
use crate::emit::shared::generics::{Type, Types};
use crate::emit::shared::printer::Printer;
use crate::emit::shared::printer::number;
use crate::emit::types::storage;
use crate::emit::{behaviour::code, types::derives};
use crate::plan::SUSPENDED_FIELDS;

/// The parts of a machine that lie outside its frame.
const OTHER_FIELDS: [&str; 7] = [
    "started", "stack", "history", "since", "raised", "deferred", "request",
];

/// They stand where `__fsm` is in scope.
pub(super) fn impls(p: &Printer) -> TokenStream {
    if !p.machine.saves {
        return TokenStream::new();
    }
    let mut errors = Diagnostics::default();
    let cells = Cells::new(p, &mut errors);
    let (machine, bounds) = (&p.types.machine, bounds::of_machine(p, &cells));
    let id = machine.without_params(&p.names.id);
    // After a mistake the impls only have to exist, and the real ones could repeat it.
    let (shape, for_machine, for_id) = if p.has_errors || errors.error_count() > 0 {
        let unwritten = [(); 2].map(|()| quote!(__fsm::unreachable!()));
        (None, unwritten.clone(), unwritten)
    } else {
        let for_id = [
            quote!(__serde::Serializer::serialize_str(
                __serializer,
                self.name()
            )),
            quote!(__save::load_id(__schema(), __deserializer)),
        ];
        let fields = storage::fields(p, &quote!(__fsm));
        let for_machine = [save_body(&fields), load_body(&fields)];
        (
            Some(shape(p, &fields, &cells, &bounds)),
            for_machine,
            for_id,
        )
    };
    let impls = serde_impls(machine, for_machine, &bounds);
    let derived = if p.names.id_is_state {
        derives::of_state(p)
    } else {
        derives::of_id(p)
    };
    let id_impls = (serde_impls(&id, for_id, &Default::default()).into_iter())
        .zip(events::TRAITS)
        .filter_map(|(implementation, name)| (!derived.has(name)).then_some(implementation));
    let errors = errors.into_errors();
    quote! {
        use __fsm::{save as __save, serde as __serde};

        #shape
        #(#impls)*
        #(#id_impls)*
        #errors
    }
}

/// `impl<..> Trait for Type where ..`, with the parameters of `generics`.
fn header(
    generics: &Type,
    first: Option<TokenStream>,
    subject: TokenStream,
    more: &[TokenStream],
) -> TokenStream {
    let params: Vec<_> = first.into_iter().chain(generics.bounded_params()).collect();
    let params = (!params.is_empty()).then(|| quote!(<#(#params),*>));
    let predicates: Vec<_> = generics.predicates().chain(more.iter().cloned()).collect();
    let bounds = (!predicates.is_empty()).then(|| quote!(where #(#predicates),*));
    quote!(impl #params #subject #bounds)
}

fn serde_impls(
    ty: &Type,
    [save, load]: [TokenStream; 2],
    bounds: &[Vec<TokenStream>; 2],
) -> [TokenStream; 2] {
    let serialize = header(ty, None, quote!(__serde::Serialize for #ty), &bounds[0]);
    let deserialize = quote!(__serde::Deserialize<'__de> for #ty);
    let deserialize = header(ty, Some(quote!('__de)), deserialize, &bounds[1]);
    [
        quote! {
            #serialize {
                fn serialize<__S: __serde::Serializer>(&self, __serializer: __S) -> __save::Written<__S> {
                    #save
                }
            }
        },
        quote! {
            #deserialize {
                fn deserialize<__D: __serde::Deserializer<'__de>>(__deserializer: __D) -> __fsm::Result<Self, __D::Error> {
                    #load
                }
            }
        },
    ]
}

fn shape(
    p: &Printer,
    fields: &[storage::Field],
    cells: &Cells,
    bounds: &[Vec<TokenStream>; 2],
) -> TokenStream {
    let machine = &p.types.machine;
    let traits = [
        ("Shape", &[][..]),
        ("Save", &bounds[0]),
        ("Load", &bounds[1]),
    ];
    // A shared enum that lacks serde's traits is reported at these impls, so they stand at its name.
    let at = code::near(p.machine.syntax.shared_events.and_then(<[_]>::last));
    let [shape, save, load] = traits.map(|(name, bounds)| {
        let name = format_ident!("{name}", span = at);
        header(
            machine,
            None,
            quote_spanned!(at=> __save::#name for __Shape<#machine>),
            bounds,
        )
    });
    let (schema, types) = (schema::constant(p, cells), part_types(p, fields));
    let names_events = (p.slots.queues_events() && events::are_plain_variants(p)).then(|| {
        quote!(
            const NAMES_EVENTS: bool = true;
        )
    });
    let id_of_state = p.id_behind(quote!(__state));
    let (save_methods, load_items) = (write::methods(cells), read::items(p, cells));
    quote! {
        const fn __schema() -> &'static __save::Schema {
            &const { #schema }
        }

        struct __Shape<Machine>(::core::marker::PhantomData<Machine>);

        #shape {
            #types

            const SCHEMA: &'static __save::Schema = __schema();
            #names_events

            fn id(__state: &Self::State) -> Self::Id {
                #id_of_state
            }
        }

        #save { #save_methods }

        #load { #load_items }
    }
}

/// The associated types of `Shape`.
fn part_types(p: &Printer, fields: &[storage::Field]) -> TokenStream {
    let or_unit = |ty: Option<TokenStream>| ty.unwrap_or(quote!(()));
    let parts = [
        "Parents", "Clocks", "Marks", "Scripts", "Stack", "History", "Since", "Raised", "Deferred",
        "Request",
    ];
    let parts = parts.map(|part| {
        let field = fields
            .iter()
            .find(|field| field.name == part.to_lowercase());
        let (name, ty) = (
            format_ident!("{part}"),
            or_unit(field.map(|it| it.ty.clone())),
        );
        quote!(type #name = #ty;)
    });
    let (
        id,
        Types {
            state,
            parent,
            event,
            ..
        },
    ) = (&p.names.id, &p.types);
    let parent = or_unit((p.slots.counts.parents > 0).then(|| quote!(#parent)));
    let event = or_unit(p.slots.queues_events().then(|| quote!(#event)));
    let (time, expiry) = (p.time_type(), storage::expiry_type(p, &quote!(__fsm)));
    let (lanes, data) = (number(p.tree.lanes.len()), number(p.slots.counts.leaf_data));
    let lanes = match p.tree.has_regions {
        true => quote!(__save::ManyLanes<#lanes, #data>),
        false => quote!(__save::OneLane),
    };
    quote! {
        type Id = #id;
        type State = #state;
        type Parent = #parent;
        type Event = #event;
        type Time = #time;
        type Expiry = #expiry;
        type Lanes = #lanes;
        #(#parts)*
    }
}

fn save_body(fields: &[storage::Field]) -> TokenStream {
    let borrow = |name: &str| {
        let (is_kept, name) = (
            fields.iter().any(|it| it.name == name),
            format_ident!("{name}"),
        );
        match is_kept {
            true => quote!(#name: &self.#name),
            false if name == "started" => quote!(#name: &true),
            false => quote!(#name: &()),
        }
    };
    let (frame, others) = (SUSPENDED_FIELDS.map(borrow), OTHER_FIELDS.map(borrow));
    quote! {
        let __parts = __save::Borrowed::<__Shape<Self>> { active: __fsm::Frame { #(#frame),* }, #(#others),* };
        __serde::Serialize::serialize(&__parts, __serializer)
    }
}

fn load_body(fields: &[storage::Field]) -> TokenStream {
    let fields = fields.iter().map(|storage::Field { name, initial, .. }| {
        let is_in = |names: &[&str]| names.iter().any(|known| name == known);
        match (is_in(&SUSPENDED_FIELDS), is_in(&OTHER_FIELDS)) {
            (true, _) => quote!(#name: __parts.active.#name),
            (_, true) => quote!(#name: __parts.rest.#name),
            _ => quote!(#name: #initial),
        }
    });
    quote! {
        let __parts = __save::load::<__Shape<Self>, __D>(__deserializer)?;
        __fsm::Ok(Self { #(#fields),* })
    }
}
