//! The machine's struct, and the names of its slots.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::describe::inspect::tag;
use crate::emit::describe::row_table;
use crate::emit::serde_attrs::is_for_saves;
use crate::emit::shared::active::parent_at;
use crate::emit::shared::attrs::{docs_or, with_allows};
use crate::emit::shared::printer::{Printer, number};
use crate::emit::types::derives;
use crate::plan::SUSPENDED_FIELDS;

/// A field of the machine.
pub struct Field {
    pub name: Ident,
    pub ty: TokenStream,
    /// Its value in a new machine, given the variable `state`.
    pub initial: TokenStream,
}

pub fn declaration(p: &Printer) -> TokenStream {
    let (visibility, name, ty) = (
        p.visibility(),
        p.names.declared(&p.names.machine),
        &p.types.machine,
    );
    let (runtime, section) = (&p.runtime, &p.machine.syntax.attrs);
    let (docs, attrs, rows) = (
        docs_or(section, " A state machine."),
        with_allows(section, |attr| !is_for_saves(p.machine, attr, false)),
        row_table::docs(p.machine),
    );
    let fields = fields(p, &quote!(#runtime::__private)).into_iter();
    let fields = fields.map(|Field { name, ty, .. }| {
        let attrs = tag_attrs(p, &name);
        quote!(#attrs #name: #ty)
    });
    let (params, bounds) = (ty.declared_params(), ty.where_clause());
    let privacy = (p.is_exported() && ty.is_generic()).then(|| quote!(#[allow(private_bounds)]));
    let item = quote!(#visibility struct #name #params #bounds { #(#fields),* });
    let declaration = derives::of_machine(p).declare(p, ty, quote!(#privacy #attrs #rows), item);
    quote!(#docs #declaration)
}

pub fn slot_names(p: &Printer) -> TokenStream {
    let constant = |(name, index): &(String, usize)| {
        let (name, index) = (format_ident!("__{name}"), number(*index));
        quote!(const #name: usize = #index;)
    };
    p.slots.named.iter().map(constant).collect()
}

/// The fields that this machine needs. `private` is the path of the runtime's hidden module.
pub fn fields(p: &Printer, private: &TokenStream) -> Vec<Field> {
    let (slots, id, event, clock) = (p.slots, &p.names.id, &p.types.event, p.clock_type(private));
    let mut fields = frame_fields(p, private);
    let frame = SUSPENDED_FIELDS.map(|name| {
        let field = fields.iter().find(|field| field.name == name);
        field.map_or(quote!(()), |field| field.ty.clone())
    });
    let mut add = |name, ty, initial| fields.push(field(name, ty, initial));
    if slots.started {
        add("started", quote!(bool), quote!(false));
    }
    if let Some(room) = slots.raised.map(number) {
        add(
            "raised",
            quote!(#private::List<#event, #room>),
            quote!(#private::List::EMPTY),
        );
    }
    if let Some(room) = slots.deferred {
        let places = room * slots.deferred_copies;
        let [places, bytes, room] = [places, places.div_ceil(8), room].map(number);
        let expiry = expiry_type(p, private);
        let region = if p.tree.has_regions {
            quote!(#private::Option<#id>)
        } else {
            quote!(())
        };
        let ty = quote!(#private::DeferredEvents<#event, #expiry, #region, #places, #bytes, #room>);
        add("deferred", ty, quote!(#private::DeferredEvents::EMPTY));
    }
    if let Some(room) = slots.stack.map(number) {
        let ty = quote!(#private::Stack<#private::Frame<#(#frame),*>, #room>);
        add("stack", ty, quote!(#private::Stack::EMPTY));
    }
    if let Some(count) = some(slots.counts.history) {
        add(
            "history",
            quote!([#private::Option<#id>; #count]),
            quote!([#private::None; #count]),
        );
    }
    if let Some(count) = some(slots.counts.since) {
        add(
            "since",
            quote!([#clock; #count]),
            quote!([#private::Clock::MAX; #count]),
        );
    }
    if slots.requests {
        let state = &p.types.state;
        add(
            "request",
            quote!(#private::Request<#state>),
            quote!(#private::Request::NONE),
        );
    }
    if let Some(phantom) = p.types.machine.phantom() {
        add("parameters", phantom, quote!(::core::marker::PhantomData));
    }
    if tag::is_stored(p) {
        add(
            tag::FIELD,
            quote!(#private::inspect::Tag),
            quote!(#private::inspect::Tag::NEW),
        );
    }
    fields
}

pub fn frame_fields(p: &Printer, private: &TokenStream) -> Vec<Field> {
    let (counts, mut fields) = (&p.slots.counts, Vec::new());
    // Before `state`, which is moved.
    if let Some(count) = some(counts.parents) {
        let (parent, leaves) = (&p.types.parent, new_leaves(p));
        let levels = p
            .slots
            .levels
            .iter()
            .filter(|(_, slots)| slots.data.is_some());
        let parents = levels.map(|(level, _)| parent_at(&leaves(level.lane), *level));
        let initial = quote!([#(#parents.and_then(Self::__default_parent)),*]);
        fields.push(field(
            "parents",
            quote!([#private::Option<#parent>; #count]),
            initial,
        ));
    }
    fields.push(state_field(p, private));
    if let Some(count) = some(counts.clocks) {
        let clock = p.clock_type(private);
        fields.push(field(
            "clocks",
            quote!([#clock; #count]),
            quote!([#private::Clock::ZERO; #count]),
        ));
    }
    if let Some(bytes) = some(counts.marks.div_ceil(8)) {
        fields.push(field(
            "marks",
            quote!(#private::Marks<#bytes>),
            quote!(#private::Marks::NONE),
        ));
    }
    if let Some(count) = some(counts.scripts) {
        let counters = number(counts.counters);
        let ty = quote!(#private::Scripts<#count, #counters>);
        fields.push(field("scripts", ty, quote!(#private::Scripts::NONE)));
    }
    fields
}

/// The leaf of each lane of a machine that starts in `state`.
fn new_leaves(p: &Printer) -> impl Fn(usize) -> TokenStream {
    let (id, has_regions) = (p.id_of(quote!(state)), p.tree.has_regions);
    move |lane| {
        let lane = number(lane);
        if has_regions {
            quote!(Self::__leaves_around(#id)[#lane])
        } else {
            id.clone()
        }
    }
}

pub fn state_field(p: &Printer, private: &TokenStream) -> Field {
    let (id, state) = (&p.names.id, &p.types.state);
    if !p.tree.has_regions {
        return field("state", quote!(#state), quote!(state));
    }
    let (lanes, data) = (number(p.tree.lanes.len()), number(p.slots.counts.leaf_data));
    let leaf = p.id_of(quote!(state));
    let with_data = (p.slots.lanes.iter().enumerate()).filter(|(_, slots)| slots.data.is_some());
    let with_data = with_data.map(|(lane, _)| number(lane));
    let initial = match p.slots.counts.leaf_data {
        0 => quote!(#private::Regions { leaves: Self::__leaves_around(#leaf), data: [] }),
        _ => {
            quote!(#private::Regions::new(Self::__leaves_around(#leaf), (#leaf, state), [#(#with_data),*], Self::__default_leaf))
        }
    };
    field(
        "state",
        quote!(#private::Regions<#id, #state, #lanes, #data>),
        initial,
    )
}

/// What is kept with a deferred event to tell when it expires.
pub fn expiry_type(p: &Printer, private: &TokenStream) -> TokenStream {
    let time = p.time_type();
    if p.slots.deferrals_expire {
        quote!(#private::Expiry<#time>)
    } else {
        quote!(())
    }
}

fn some(count: usize) -> Option<proc_macro2::Literal> {
    (count > 0).then(|| number(count))
}

fn field(name: &str, ty: TokenStream, initial: TokenStream) -> Field {
    let name = format_ident!("{name}");
    Field { name, ty, initial }
}

/// What keeps the user's derives away from this field, if it is the tag.
fn tag_attrs(p: &Printer, field: &Ident) -> Option<TokenStream> {
    let derives = (field == tag::FIELD).then(|| derives::of_machine(p))?;
    let serde = derives.has_serde().then(|| quote!(#[serde(skip)]));
    let reflect = derives.has("Reflect").then(|| quote!(#[reflect(ignore)]));
    Some(quote!(#serde #reflect))
}
