//! Patterns over the active states and their fields, and the expressions that they match.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::active::Active;
use crate::emit::shared::printer::Printer;
use crate::model::{Lane, Leaves, StateId};
use crate::rust::token::{self, Name};
use crate::syntax::FieldPattern;

/// States, each with what stands in its braces.
pub type Fields = Vec<(StateId, TokenStream)>;

/// The user's patterns, gathered by the state that owns each field.
pub fn by_owner(written: &[(StateId, &FieldPattern)]) -> Fields {
    let mut owners: Vec<_> = written.iter().map(|(owner, _)| *owner).collect();
    owners.sort_unstable();
    owners.dedup();
    let of = |state: StateId| {
        let own = written.iter().filter(|(owner, _)| *owner == state);
        let own = own.map(|(_, field)| token::stream(field.tokens));
        (state, quote!(#(#own,)* ..))
    };
    owners.into_iter().map(of).collect()
}

/// The parts of a machine that some patterns look at. Without regions, a leaf and its fields are one part.
pub struct Scrutinee<'p> {
    p: &'p Printer<'p>,
    lanes: Vec<Lane>,
    has_leaf_data: bool,
    has_parents: bool,
}

impl<'p> Scrutinee<'p> {
    /// For patterns over the leaves of these lanes, and the fields of these states.
    pub fn new(p: &'p Printer<'p>, lanes: &[Lane], owners: impl Iterator<Item = StateId>) -> Self {
        let (leaves, parents): (Vec<_>, Vec<_>) =
            owners.partition(|owner| p.tree[*owner].is_leaf());
        Self {
            p,
            lanes: lanes.to_vec(),
            has_leaf_data: !leaves.is_empty(),
            has_parents: !parents.is_empty(),
        }
    }

    pub fn is_tuple(&self) -> bool {
        let leaves = match self.p.tree.has_regions {
            true => self.lanes.len() + usize::from(self.has_leaf_data),
            false => usize::from(self.has_state()),
        };
        leaves + usize::from(self.has_parents) > 1
    }

    /// Whether the patterns borrow the place that says which leaf is active.
    pub fn borrows_leaf(&self) -> bool {
        self.has_leaf_data
    }

    fn has_state(&self) -> bool {
        !self.p.tree.has_regions && (self.has_leaf_data || !self.lanes.is_empty())
    }

    /// In the machine or a frame, with the fields behind `&` or `&mut`.
    pub fn expression(&self, owner: &TokenStream, borrow: &TokenStream) -> TokenStream {
        tuple(self.parts(owner, borrow))
    }

    fn parts(&self, owner: &TokenStream, borrow: &TokenStream) -> Vec<TokenStream> {
        let mut parts = Vec::new();
        if self.p.tree.has_regions {
            parts.extend(
                self.lanes
                    .iter()
                    .map(|lane| Active::of(self.p, owner).leaf(*lane))
                    .map(|leaf| quote!(&#leaf)),
            );
            parts.extend(
                self.has_leaf_data
                    .then(|| quote!(#borrow #owner.state.data)),
            );
        } else if self.has_leaf_data {
            parts.push(quote!(#borrow #owner.state));
        } else if self.has_state() {
            parts.push(quote!(&#owner.state));
        }
        parts.extend(self.has_parents.then(|| quote!(#borrow #owner.parents)));
        parts
    }

    /// Matches these leaves of a lane, or any, and these fields. The user may have `written` the name of the one leaf.
    pub fn pattern(
        &self,
        leaves: Option<(Lane, &Leaves)>,
        written: Option<Name>,
        fields: &Fields,
    ) -> TokenStream {
        let (p, tree) = (self.p, self.p.tree);
        let name = |leaf: StateId| match written.filter(|name| name.text == tree[leaf].name.text) {
            Some(name) => name.ident.clone(),
            None => p.variant(leaf),
        };
        let variant = |state: StateId| {
            let own = fields.iter().find(|(owner, _)| *owner == state);
            let any = (!tree[state].fields.is_empty()).then(|| quote!(..));
            let braces = own
                .map(|(_, own)| own.clone())
                .or(any)
                .map(|own| quote!({ #own }));
            let (owner, name) = (p.enum_of(state), name(state));
            quote!(#owner::#name #braces)
        };
        let array = |length: usize, slot_of: &dyn Fn(StateId) -> Option<crate::plan::Slot>| {
            let mut slots = vec![quote!(_); length];
            let mut is_any = true;
            for (owner, slot) in fields
                .iter()
                .filter_map(|(owner, _)| Some((*owner, slot_of(*owner)?)))
            {
                let variant = variant(owner);
                (slots[slot.index], is_any) = (quote!(__fsm::Some(#variant)), false);
            }
            if is_any {
                quote!(_)
            } else {
                quote!([#(#slots),*])
            }
        };

        let mut parts = Vec::new();
        if tree.has_regions {
            let id = &p.names.id;
            parts.extend(self.lanes.iter().map(|lane| match leaves {
                Some((own, leaves)) if own == *lane => {
                    let names = tree.states_of(leaves).map(name);
                    quote!(#(#id::#names)|*)
                }
                _ => quote!(_),
            }));
            let slot_of = |it: StateId| {
                p.slots.lanes[tree[it].lane()]
                    .data
                    .filter(|_| tree[it].is_leaf())
            };
            parts.extend(
                self.has_leaf_data
                    .then(|| array(p.slots.counts.leaf_data, &slot_of)),
            );
        } else if self.has_state() {
            let bound = fields
                .iter()
                .map(|(owner, _)| *owner)
                .find(|owner| tree[*owner].is_leaf());
            let listed = leaves
                .into_iter()
                .flat_map(|(_, leaves)| tree.states_of(leaves));
            let variants: Vec<_> = match bound {
                Some(leaf) => vec![variant(leaf)],
                None => listed.map(variant).collect(),
            };
            parts.push(if variants.is_empty() {
                quote!(_)
            } else {
                joined_by_bars(variants)
            });
        }
        let slot_of = |state: StateId| p.slots.level(tree.level(state)).data;
        parts.extend(
            self.has_parents
                .then(|| array(p.slots.counts.parents, &slot_of)),
        );
        tuple(parts)
    }
}

fn tuple(mut parts: Vec<TokenStream>) -> TokenStream {
    match parts.len() {
        1 => parts.remove(0),
        _ => quote!((#(#parts),*)),
    }
}

/// Alternatives as one pattern. A lone one isn't copied, as each copy is a call into the compiler.
pub fn joined_by_bars(patterns: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let mut patterns: Vec<_> = patterns.into_iter().collect();
    match patterns.len() {
        1 => patterns.remove(0),
        _ => quote!(#(#patterns)|*),
    }
}
