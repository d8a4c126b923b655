//! Asking which states are active.
//!
//! Where there is a state enum, the tests look at that and not at its id. Then the optimiser can tell
//! that a row has already answered them.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::printer::{Printer, number};
use crate::model::{Lane, Leaves, Level, StateId};
use crate::threshold::MOST_LISTED_LEAVES;

pub struct Active<'p> {
    p: &'p Printer<'p>,
    /// The id of the leaf, or with regions an array with that of each lane.
    pub leaves: TokenStream,
    /// The place of the state enum, where that is not the id.
    state: Option<TokenStream>,
}

impl Printer<'_> {
    /// The active states of the machine.
    pub fn now(&self) -> Active<'_> {
        Active::of(self, &quote!(self))
    }

    /// Those of the variable `__frame`.
    pub fn in_frame(&self) -> Active<'_> {
        Active::of(self, &quote!(__frame))
    }

    /// As `now`, for code that may have borrowed the leaf's fields. It needs [`Self::take_snapshot`].
    pub fn snapshot(&self) -> Active<'_> {
        if self.tree.has_regions {
            return self.now();
        }
        self.uses_snapshot.set(true);
        Active::of_ids(self, quote!(__leaf))
    }
}

impl<'p> Active<'p> {
    /// For the machine or a frame of its stack.
    pub fn of(p: &'p Printer<'p>, owner: &TokenStream) -> Self {
        if p.tree.has_regions {
            return Self::of_ids(p, quote!(#owner.state.leaves));
        }
        let state = quote!(#owner.state);
        let leaves = p.id_of(state.clone());
        let state = (!p.names.id_is_state).then_some(state);
        Self { p, leaves, state }
    }

    pub fn of_ids(p: &'p Printer<'p>, leaves: TokenStream) -> Self {
        let state = None;
        Self { p, leaves, state }
    }

    /// The id of a lane's leaf.
    pub fn leaf(&self, lane: Lane) -> TokenStream {
        if !self.p.tree.has_regions {
            return self.leaves.clone();
        }
        let (leaves, lane) = (&self.leaves, self.p.lane(lane));
        quote!(#leaves[#lane])
    }

    pub fn array(&self) -> TokenStream {
        let leaves = &self.leaves;
        match self.p.tree.has_regions {
            true => leaves.clone(),
            false => quote!([#leaves]),
        }
    }

    /// What [`Self::pattern`] matches.
    pub fn scrutinee(&self, lane: Lane) -> TokenStream {
        self.state.clone().unwrap_or_else(|| self.leaf(lane))
    }

    pub fn pattern(&self, leaves: impl Iterator<Item = StateId>) -> TokenStream {
        let leaves = leaves.map(|leaf| match self.state {
            Some(_) => leaf_pattern(self.p, leaf),
            None => self.p.id(leaf),
        });
        quote!(#(#leaves)|*)
    }

    /// Whether a pattern for this many leaves needs no `_` beside it.
    pub fn is_exhausted_by(&self, leaves: usize) -> bool {
        let tree = self.p.tree;
        leaves
            == self
                .state
                .as_ref()
                .map_or(tree.states.len(), |_| tree.leaves.len())
    }

    /// Whether the state is active.
    pub fn has(&self, state: StateId) -> TokenStream {
        let (p, lane) = (self.p, self.p.tree[state].lane());
        let leaves = p.tree[state].leaves.and(&p.tree.lanes[lane]);
        if leaves.len() <= MOST_LISTED_LEAVES {
            return self.is_in(lane, &leaves);
        }
        if let Some(place) = &self.state {
            p.tested_parents.borrow_mut().insert(state);
            let method = p.names.method("is_in", state);
            return quote!(Self::#method(&#place));
        }
        let (id, leaf) = (p.id(state), self.leaf(lane));
        quote!(__fsm::holds(#id, #leaf))
    }

    pub fn is_in(&self, lane: Lane, leaves: &Leaves) -> TokenStream {
        let (leaf, leaves) = (
            self.scrutinee(lane),
            self.pattern(self.p.tree.states_of(leaves)),
        );
        quote!(__fsm::matches!(#leaf, #leaves))
    }
}

/// Matches a leaf of the state enum, whatever its fields hold.
pub fn leaf_pattern(p: &Printer, leaf: StateId) -> TokenStream {
    let (state, variant) = (&p.names.state, p.variant(leaf));
    let rest = (!p.tree[leaf].fields.is_empty()).then(|| quote!({ .. }));
    quote!(#state::#variant #rest)
}

/// The methods that [`Active::has`] has called for.
pub fn methods(p: &Printer) -> TokenStream {
    let method = |parent: StateId| {
        let (name, state) = (p.names.method("is_in", parent), &p.types.state);
        let leaves = (p.tree.states_of(&p.tree[parent].leaves)).map(|leaf| leaf_pattern(p, leaf));
        quote! {
            #[inline]
            fn #name(__state: &#state) -> bool {
                __fsm::matches!(__state, #(#leaves)|*)
            }
        }
    };
    p.tested_parents.take().into_iter().map(method).collect()
}

/// A set of lanes, with a bit for each.
pub fn lanes_literal(lanes: u64) -> TokenStream {
    format!("{lanes:#b}").parse().unwrap_or_default()
}

/// The id of the leaf's parent on this level, if it has one.
pub fn parent_at(leaf: &TokenStream, level: Level) -> TokenStream {
    let (lane, depth) = (number(level.lane), number(level.depth));
    quote!(__fsm::parent_at(#leaf, #lane, #depth))
}
