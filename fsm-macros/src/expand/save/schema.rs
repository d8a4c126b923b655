//! The constant that tells the runtime the states' names, and where their clocks and marks are.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use crate::expand::serde_attrs::{alias, serde_options};
use crate::expand::{Generator, number};
use crate::model::{Arm, Leaves, Row, StateId};
use crate::rust::text;
use crate::syntax::Trigger;

/// Whose row it is: a state's, or with `None` any leaf's.
type Owner = Option<StateId>;

impl Generator<'_> {
    pub(super) fn schema(&self) -> TokenStream {
        let (machine, takes_requests) = (self.names.machine.to_string(), self.layout.requests);
        let states = self.tree.states.iter().enumerate().map(|(id, state)| {
            let (name, parent) = (state.name.text, self.optional(state.parent));
            let level = number(self.tree.level(id));
            quote!(__save::State { name: #name, parent: #parent, level: #level })
        });
        let levels = self.layout.levels.iter().map(|slots| {
            let [data, clock, finished] =
                [slots.data, slots.clock, slots.finished].map(|slot| self.optional(slot));
            quote!(__save::Level { data: #data, clock: #clock, finished: #finished })
        });
        let aliases = self.tree.states.iter().enumerate().flat_map(|(id, state)| {
            let names = state.syntax.attrs.passed.iter().flat_map(serde_options);
            let id = number(id);
            names
                .filter_map(alias)
                .map(move |name| quote!((#name, #id)))
        });
        let rows = self.marked_rows();
        let history = self.layout.history.iter().copied().map(number);
        quote! {
            __save::Schema {
                machine: #machine,
                states: &[#(#states),*],
                aliases: &[#(#aliases),*],
                levels: &[#(#levels),*],
                rows: &[#(#rows),*],
                history: &[#(#history),*],
                takes_requests: #takes_requests,
            }
        }
    }

    fn optional(&self, value: Option<usize>) -> TokenStream {
        let private = &self.private;
        match value.map(number) {
            Some(value) => quote!(#private::Some(#value)),
            None => quote!(#private::None),
        }
    }

    /// The keys made here are part of the format. Each depends only on its owner's rows, and
    /// rows without marks are counted too, since nesting can decide whether a row needs any.
    fn marked_rows(&self) -> Vec<TokenStream> {
        let mut repeats: HashMap<(Owner, String), usize> = HashMap::new();
        let mut marked = Vec::new();
        for row in &self.machine.rows {
            let trigger = match row.syntax.trigger {
                Trigger::After(length) | Trigger::AfterOnce(length) | Trigger::For(length) => {
                    format!("after {}", text::ungrouped_line(length))
                }
                Trigger::Done(_) => "done".to_owned(),
                Trigger::Event(..) | Trigger::None => continue,
            };
            let mut owners = Vec::new();
            for part in &row.parts {
                crate::sorted::insert(&mut owners, part.state, |owner| *owner);
            }
            for owner in owners {
                let unspaced = trigger.split_whitespace().collect();
                let count = repeats.entry((owner, unspaced)).or_default();
                *count += 1;
                let source = if owner.is_none() { "_ " } else { "" };
                let key = match count {
                    1 => format!("{source}{trigger}"),
                    nth => format!("{source}{trigger} #{nth}"),
                };
                let arms = row.arms.iter();
                marked.extend(arms.filter_map(|arm| self.marked_row(row, arm, owner, &key)));
            }
        }
        marked
    }

    fn marked_row(&self, row: &Row, arm: &Arm, owner: Owner, key: &str) -> Option<TokenStream> {
        let parts = arm.cases.iter().map(|(part, _)| &row.parts[*part]);
        let owned = parts.filter(|part| part.state == owner);
        let leaves: Leaves = owned.map(|part| &part.leaves).collect();
        if leaves.is_empty() || arm.fired.or(arm.held).is_none() {
            return None;
        }
        let ids = &self.tree.leaves;
        let runs: Vec<_> = match owner {
            Some(state) => vec![[state, state]],
            None => (leaves.runs().iter())
                .map(|run| [ids[run.start], ids[run.end - 1]])
                .collect(),
        };
        let runs = runs.into_iter().map(|run| {
            let [first, last] = run.map(number);
            quote!(#first..=#last)
        });
        let (level, fired, held) = (
            number(arm.level),
            self.optional(arm.fired),
            self.optional(arm.held),
        );
        Some(quote! {
            __save::MarkedRow { key: #key, level: #level, states: &[#(#runs),*], fired: #fired, held: #held }
        })
    }
}
