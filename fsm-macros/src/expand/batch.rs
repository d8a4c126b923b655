//! `tick_all`, `tick_each` and `send_each`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Generator, number};
use crate::model::{Row, StateId};
use crate::syntax::{HookKind, Piece, Trigger};

/// Up to this many moves, comparing with them all in vector registers beats a table.
const MOST_COMPARED: usize = 16;
/// A larger table would slow every build of the machine, whether or not it has a crowd.
const MOST_CELLS: usize = 512;

/// For each leaf and then each event, the leaf that the machine is in afterwards.
type Table = Vec<Vec<StateId>>;

impl Generator<'_> {
    pub(super) fn batch_methods(&self) -> TokenStream {
        let (ticks, sends) = (self.batch_ticks(), self.send_each());
        quote!(#ticks #sends)
    }

    fn batch_ticks(&self) -> TokenStream {
        let (runtime, private) = (&self.runtime, &self.private);
        let (event, time) = (&self.names.event, self.time_type());
        if self.machine.syntax.context.is_none() {
            return quote! {
                /// Ticks every machine, in any order.
                #[inline]
                pub fn tick_all(machines: &mut [Self], dt: #time) -> #runtime::Report {
                    #private::tick_alone(machines, dt)
                }
            };
        }
        // The bound finds the context's type, whose `'_` could not stand in an `impl Trait`.
        let bound = quote!(where Self: #private::Machine<Context, #event, Time = #time>);
        let borrow = quote!(::core::borrow::BorrowMut<Context>);
        quote! {
            /// Ticks each machine with the context at its index, in any order.
            ///
            /// # Panics
            /// Before any work, if the lengths differ.
            #[inline]
            #[track_caller]
            pub fn tick_all<Context: ?::core::marker::Sized>(
                machines: &mut [Self],
                dt: #time,
                contexts: &mut [impl #borrow],
            ) -> #runtime::Report #bound {
                #private::tick_all(machines, dt, contexts)
            }

            /// As `tick_all`, with contexts from an iterator, by value or by `&mut`.
            ///
            /// # Panics
            /// If the lengths differ: before any work, if the iterator's `size_hint` shows it.
            #[inline]
            #[track_caller]
            pub fn tick_each<Context: ?::core::marker::Sized>(
                machines: &mut [Self],
                dt: #time,
                contexts: impl ::core::iter::IntoIterator<Item = impl #borrow>,
            ) -> #runtime::Report #bound {
                #private::tick_each(machines, dt, contexts)
            }
        }
    }

    fn send_each(&self) -> Option<TokenStream> {
        let (private, event, syntax) = (&self.private, &self.names.event, self.machine.syntax);

        if syntax.context.is_some() || self.machine.events_have_data() {
            return None;
        }
        // With `for`, a shared enum that isn't `Clone` is an error only where this is called.
        let bound = syntax
            .shared_events
            .map(|_| quote!(where for<'any> #event: ::core::clone::Clone));
        let (constant, step) = match self.table() {
            Some(table) => self.branchless_step(&table),
            None => (quote!(), self.plain_step()),
        };
        Some(quote! {
            /// Sends each machine the event at its index.
            ///
            /// # Panics
            /// Before any work, if the lengths differ.
            #[inline]
            #[track_caller]
            pub fn send_each(machines: &mut [Self], events: &[#event]) #bound {
                #constant
                for (__machine, event) in #private::pair_up(machines, events) {
                    #step
                }
            }
        })
    }

    fn plain_step(&self) -> TokenStream {
        let event = &self.names.event;
        if self.machine.syntax.shared_events.is_some() {
            return quote!(__machine.send(::core::clone::Clone::clone(event)););
        }
        if self.event_derives().has("Copy") {
            return quote!(__machine.send(*event););
        }
        let variants = (0..self.machine.events.len()).map(|at| self.event_variant(at));
        let arms = variants.map(|variant| quote!(#event::#variant {} => #event::#variant {}));
        quote!(__machine.send(match *event { #(#arms),* });)
    }

    /// A constant, and the statement that uses it to move one machine.
    fn branchless_step(&self, table: &Table) -> (TokenStream, TokenStream) {
        let (private, state, event) = (&self.private, &self.names.state, &self.names.event);
        let (leaves, events) = (table.len(), self.machine.events.len());
        let mut moves = Vec::new();
        for (from, targets) in self.tree.leaves.iter().zip(table) {
            for (on, to) in targets.iter().enumerate().filter(|(_, to)| *to != from) {
                let (from, to) = (self.default_value(*from), self.default_value(*to));
                let on = self.event_variant(on);
                moves.push(quote!((#from, #event::#on, #to)));
            }
        }

        let stride = events.next_power_of_two().max(2);
        if moves.len() <= MOST_COMPARED && stride < 256 && leaves * stride <= 256 {
            let (count, stride) = (number(moves.len()), number(stride));
            let key = quote!(|state, event| state as u8 * #stride + event as u8);
            return (
                quote!(const __MOVES: [(#state, #event, #state); #count] = [#(#moves),*];),
                quote!(__machine.state = #private::after_move(__machine.state, *event, &__MOVES, #key);),
            );
        }
        let rows = table.iter().map(|targets| {
            let targets = targets.iter().map(|to| self.default_value(*to));
            quote!([#(#targets),*])
        });
        let (leaves, events) = (number(leaves), number(events));
        (
            quote!(const __NEXT: &[[#state; #events]; #leaves] = &[#(#rows),*];),
            quote!(__machine.state = __NEXT[__machine.state as usize][*event as usize];),
        )
    }

    /// `None` unless an event can do nothing but pick the next state.
    fn table(&self) -> Option<Table> {
        let (tree, events) = (self.tree, &self.machine.events);
        let cells = tree.leaves.len() * events.len();
        if !(1..=MOST_CELLS).contains(&cells) || !self.is_bare() {
            return None;
        }
        let mut table: Table = (tree.leaves.iter())
            .map(|leaf| vec![*leaf; events.len()])
            .collect();
        // Backwards, so that the first row that matches is the last to write.
        for row in self.machine.rows.iter().rev() {
            let Trigger::Event(_, patterns) = &row.syntax.trigger else {
                continue;
            };
            let target = self.fixed_target(row)?;
            for (on, event) in events.iter().enumerate() {
                let mut names = patterns.iter().map(|pattern| pattern.name);
                if names.any(|name| name.is_none_or(|name| name.text == event.name.text)) {
                    for leaf in row.leaves.iter() {
                        table[leaf][on] = target.unwrap_or(tree.leaves[leaf]);
                    }
                }
            }
        }
        Some(table)
    }

    /// Whether the machine is only a state, `send` runs no hook, and both enums count up from zero.
    fn is_bare(&self) -> bool {
        let (syntax, states) = (self.machine.syntax, &self.tree.states);
        let mut events = self.machine.events.iter();
        !self.has_errors
            && self.parts().len() == 1
            && syntax.on_transition.is_none()
            && syntax.on_unhandled.is_none()
            && (states.iter()).all(|s| s.fields.is_empty() && s.hook(HookKind::Exit).is_none())
            && events.all(|event| event.payload.is_none() && event.discriminant.is_empty())
            && self.state_derives().has("Copy")
            && self.event_derives().has("Copy")
    }

    /// For a row that runs no code, the leaf that it leads to, or `Some(None)` if it stays.
    fn fixed_target(&self, row: &Row) -> Option<Option<StateId>> {
        if !row.is_unconditional() {
            return None;
        }
        let body = &row.syntax.body;
        match (&body.pieces[..], body.tokens) {
            ([Piece::Target(index)], _) => {
                Some(Some(self.tree.initial_leaf(row.targets[*index]?.state?)))
            }
            (_, [only]) if only.inner().is_some_and(<[_]>::is_empty) => Some(None),
            _ => None,
        }
    }

    fn event_variant(&self, at: usize) -> proc_macro2::Ident {
        self.machine.events[at].name.generated()
    }
}
