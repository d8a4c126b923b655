//! The machine's struct.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::enums::{docs_or, passed};
use super::{Generator, number};

/// A field of the machine.
pub struct Part {
    pub name: Ident,
    pub ty: TokenStream,
    /// Its value in a new machine, given the variable `state`.
    pub initial: TokenStream,
}

/// The fields that `push` suspends, which a frame of the stack has too.
pub const FRAME_PARTS: [&str; 4] = ["state", "parents", "clocks", "marks"];

impl Generator<'_> {
    pub(super) fn storage(&self) -> TokenStream {
        let (visibility, name) = (self.visibility(), self.names.declared(&self.names.machine));
        let section = &self.machine.syntax.attrs;
        let docs = docs_or(section, " A state machine.");
        let (derives, attrs) = (self.machine_derives(), passed(section, |_| true));
        let rows = self.row_table();
        let fields = self
            .parts()
            .into_iter()
            .map(|Part { name, ty, .. }| quote!(#name: #ty));
        quote! {
            #docs #derives #attrs #rows
            #visibility struct #name { #(#fields),* }
        }
    }

    /// The fields that this machine needs.
    pub(super) fn parts(&self) -> Vec<Part> {
        let (private, layout) = (&self.private, self.layout);
        let (id, event) = (&self.names.id, &self.names.event);
        let mut parts = self.frame_parts();
        let frame = FRAME_PARTS.map(|name| {
            let part = parts.iter().find(|part| part.name == name);
            part.map_or(quote!(()), |part| part.ty.clone())
        });
        if layout.started {
            parts.push(part("started", quote!(bool), quote!(false)));
        }
        if let Some(room) = layout.raised.map(number) {
            parts.push(part(
                "raised",
                quote!(#private::List<#event, #room>),
                quote!(#private::List::EMPTY),
            ));
        }
        if let Some(room) = layout.deferred.map(number) {
            let expiry = self.expiry_type();
            parts.push(part(
                "deferred",
                quote!(#private::Deferred<#event, #expiry, #room>),
                quote!(#private::Deferred::EMPTY),
            ));
        }
        if let Some(room) = layout.stack.map(number) {
            let ty = quote!(#private::Stack<#private::Frame<#(#frame),*>, #room>);
            parts.push(part("stack", ty, quote!(#private::Stack::EMPTY)));
        }
        if !layout.history.is_empty() {
            let count = number(layout.history.len());
            parts.push(part(
                "history",
                quote!([#private::Option<#id>; #count]),
                quote!([#private::None; #count]),
            ));
        }
        if layout.requests {
            let state = &self.names.state;
            parts.push(part(
                "request",
                quote!(#private::Request<#state>),
                quote!(#private::Request::NONE),
            ));
        }
        parts
    }

    pub(super) fn frame_parts(&self) -> Vec<Part> {
        let (private, layout, state) = (&self.private, self.layout, &self.names.state);
        let mut parts = vec![part("state", quote!(#state), quote!(state))];
        if layout.data_slots > 0 {
            let initial = quote!(Self::__new_parents(state.id(), 0, #private::None));
            // Before `state`, which is moved.
            parts.insert(0, part("parents", self.parents_type(), initial));
        }
        if layout.clocks > 0 {
            let (time, zero, count) = (self.time_type(), self.zero_time(), number(layout.clocks));
            parts.push(part(
                "clocks",
                quote!([#time; #count]),
                quote!([#zero; #count]),
            ));
        }
        if layout.marks > 0 {
            let bytes = number(layout.marks.div_ceil(8));
            parts.push(part(
                "marks",
                quote!(#private::Marks<#bytes>),
                quote!(#private::Marks::NONE),
            ));
        }
        parts
    }

    pub(super) fn parents_type(&self) -> TokenStream {
        let (private, parent, count) = (
            &self.private,
            &self.names.parent,
            number(self.layout.data_slots),
        );
        quote!([#private::Option<#parent>; #count])
    }

    /// How many paths are suspended.
    pub(super) fn stack_depth(&self) -> TokenStream {
        match self.layout.stack {
            Some(_) => quote!(self.stack.depth()),
            None => quote!(0),
        }
    }
}

fn part(name: &str, ty: TokenStream, initial: TokenStream) -> Part {
    Part {
        name: format_ident!("{name}"),
        ty,
        initial,
    }
}
