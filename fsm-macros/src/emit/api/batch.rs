//! `tick_all`, `tick_each` and `send_each`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::printer::{Printer, number};
use crate::emit::types::{defaults, derives, storage};
use crate::plan::Table;
use crate::threshold::MOST_COMPARED_MOVES;

pub fn methods(p: &Printer) -> TokenStream {
    if p.machine.can_fail() || p.machine.syntax.is_async {
        return TokenStream::new();
    }
    let (ticks, sends) = (ticks(p), send_each(p));
    quote!(#ticks #sends)
}

fn ticks(p: &Printer) -> TokenStream {
    let (event, time) = (&p.types.event, p.time_type());
    // Grouping only costs without optimisation. Tests keep it, to see the order that a release has.
    let may_group = quote!(::core::cfg!(any(test, not(debug_assertions))));
    if p.machine.syntax.context.is_none() {
        return quote! {
            /// Ticks every machine, in any order.
            #[inline]
            pub fn tick_all(machines: &mut [Self], dt: #time) -> __fsm::Report {
                __fsm::tick_alone(machines, dt, #may_group)
            }
        };
    }
    // The bound finds the context's type, whose `'_` could not stand in an `impl Trait`.
    let bound = quote!(where Self: __fsm::Rules<__Context, #event, Time = #time>);
    let borrow = quote!(::core::borrow::BorrowMut<__Context>);
    quote! {
        /// Ticks each machine with the context at its index, in any order. Panics before any work if the lengths differ.
        #[inline]
        #[track_caller]
        pub fn tick_all<__Context: ?::core::marker::Sized>(
            machines: &mut [Self],
            dt: #time,
            contexts: &mut [impl #borrow],
        ) -> __fsm::Report #bound {
            __fsm::tick_all(machines, dt, contexts, #may_group)
        }

        /// As `tick_all`, with contexts from an iterator, by value or by `&mut`. A wrong length may show only after some work.
        #[inline]
        #[track_caller]
        pub fn tick_each<__Context: ?::core::marker::Sized>(
            machines: &mut [Self],
            dt: #time,
            contexts: impl ::core::iter::IntoIterator<Item = impl #borrow>,
        ) -> __fsm::Report #bound {
            __fsm::tick_each(machines, dt, contexts, #may_group)
        }
    }
}

fn send_each(p: &Printer) -> Option<TokenStream> {
    let (event, syntax) = (&p.types.event, p.machine.syntax);
    if syntax.context.is_some() || p.machine.events_have_data() {
        return None;
    }
    // With `for`, a shared enum that isn't `Clone` is an error only where this is called.
    let bound = syntax
        .shared_events
        .map(|_| quote!(where for<'any> #event: ::core::clone::Clone));
    let (constant, step) = match p.plan.table.as_ref().filter(|_| is_just_a_number(p)) {
        Some(table) => branchless_step(p, table),
        None => (quote!(), plain_step(p)),
    };
    Some(quote! {
        /// Sends each machine the event at its index. Panics before any work if the lengths differ.
        #[inline]
        #[track_caller]
        pub fn send_each(machines: &mut [Self], events: &[#event]) #bound {
            #constant
            for (__machine, event) in __fsm::pair_up(machines, events) {
                #step
            }
        }
    })
}

/// Whether the machine is only its state, and both enums count up from zero.
fn is_just_a_number(p: &Printer) -> bool {
    !p.has_errors
        && storage::fields(p, &quote!()).len() == 1
        && (p.machine.events.iter())
            .all(|event| event.payload.is_none() && event.discriminant.is_empty())
        && derives::of_state(p).has("Copy")
        && derives::of_event(p).has("Copy")
}

fn plain_step(p: &Printer) -> TokenStream {
    let event = &p.names.event;
    if p.machine.syntax.shared_events.is_some() {
        return quote!(__machine.send(::core::clone::Clone::clone(event)););
    }
    if derives::of_event(p).has("Copy") {
        return quote!(__machine.send(*event););
    }
    let variants = p.machine.events.iter().map(|event| event.name.generated());
    let arms = variants.map(|variant| quote!(#event::#variant {} => #event::#variant {}));
    quote!(__machine.send(match *event { #(#arms),* });)
}

/// A constant, and the statement that uses it to move one machine.
fn branchless_step(p: &Printer, table: &Table) -> (TokenStream, TokenStream) {
    let (state, event, events) = (&p.names.state, &p.names.event, &p.machine.events);
    let mut moves = Vec::new();
    for (from, targets) in p.tree.leaves.iter().zip(table) {
        for (on, to) in events.iter().zip(targets).filter(|(_, to)| *to != from) {
            let (from, on, to) = (
                defaults::of_state(p, *from),
                on.name.generated(),
                defaults::of_state(p, *to),
            );
            moves.push(quote!((#from, #event::#on, #to)));
        }
    }

    let stride = events.len().next_power_of_two().max(2);
    if moves.len() <= MOST_COMPARED_MOVES && stride < 256 && table.len() * stride <= 256 {
        let (count, stride) = (number(moves.len()), number(stride));
        let key = quote!(|state, event| state as u8 * #stride + event as u8);
        return (
            quote!(const __MOVES: [(#state, #event, #state); #count] = [#(#moves),*];),
            quote!(__machine.state = __fsm::after_move(__machine.state, *event, &__MOVES, #key);),
        );
    }
    let rows = table.iter().map(|targets| {
        let targets = targets.iter().map(|to| defaults::of_state(p, *to));
        quote!([#(#targets),*])
    });
    let (leaves, events) = (number(table.len()), number(events.len()));
    (
        quote!(const __NEXT: &[[#state; #events]; #leaves] = &[#(#rows),*];),
        quote!(__machine.state = __NEXT[__machine.state as usize][*event as usize];),
    )
}
