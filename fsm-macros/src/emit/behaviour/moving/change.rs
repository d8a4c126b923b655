//! Working out what a target moves while the machine runs, and whether it can be taken at all.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::shared::active::lanes_literal;
use crate::emit::shared::pieces::Match;
use crate::emit::shared::printer::{Printer, number};
use crate::emit::types::next;
use crate::model::{Lane, Place, Scope, StateId, Target};
use crate::plan::{Arm, Destination, Leaving, Part, Refusal, Shift, To, mask};
use crate::syntax::{Entry, Op};

/// The lanes that the target of this arm would exit now.
pub fn exited_lanes(p: &Printer, target: &Target, arm: &Arm) -> TokenStream {
    fn lanes(p: &Printer, shift: &Shift) -> TokenStream {
        match shift {
            Shift::Part(part) => lanes_literal(mask(&part.lanes)),
            Shift::IfActive {
                state,
                then,
                otherwise,
            } => {
                let (is_active, then) = (p.now().has(*state), lanes(p, then));
                let otherwise = lanes_literal(mask(&otherwise.lanes));
                quote!((if #is_active { #then } else { #otherwise }))
            }
            Shift::Each(shifts) => {
                let shifts = shifts.iter().map(|shift| lanes(p, shift));
                quote!(#(#shifts)|*)
            }
        }
    }
    lanes(p, &arm.shift(target, p.tree))
}

/// Whether `force` or `request` may find that it can't enter a parent.
pub fn can_refuse_leaves(p: &Printer) -> bool {
    (p.plan.refusals.iter()).any(|it| matches!(it, Refusal::LacksField(_)))
}

pub fn can_refuse(p: &Printer) -> bool {
    !p.plan.refusals.is_empty()
}

/// Declares what [`ends`](crate::emit::behaviour::moving::steps::Ends) and `__kept` are read from.
pub fn declare(p: &Printer, next: &TokenStream) -> TokenStream {
    if p.plan.destinations.are_just_states() {
        let to = p.id_of(quote!(__next));
        quote!(let __to = #to;)
    } else if p.tree.has_regions {
        quote!(let __change = self.__change(#next);)
    } else {
        quote!(let (__to, __kept) = self.__change(#next);)
    }
}

/// The leaf that a lane ends with, after [`declare`].
pub fn new_leaf(p: &Printer, lane: Lane) -> TokenStream {
    let lane = p.lane(lane);
    if p.tree.has_regions {
        quote!(__change.to[#lane])
    } else {
        quote!(__to)
    }
}

/// How many parents stay in a lane, after [`declare`].
pub fn kept(p: &Printer, lane: Lane) -> TokenStream {
    let lane = p.lane(lane);
    if p.tree.has_regions {
        quote!(__change.kept[#lane])
    } else {
        quote!(__kept)
    }
}

/// Whether a transition that keeps this many parents enters those of this depth.
pub fn enters(kept: &TokenStream, depth: usize) -> TokenStream {
    let parents = number(depth + 1);
    quote!(#kept < #parents)
}

pub fn methods(p: &Printer) -> TokenStream {
    [change_method(p), leaves_around_method(p), allows_method(p)]
        .into_iter()
        .flatten()
        .collect()
}

fn change_method(p: &Printer) -> Option<TokenStream> {
    if p.plan.destinations.are_just_states() {
        return None;
    }
    let (id, next, lanes) = (&p.names.id, p.next_type(), number(p.tree.lanes.len()));
    if !p.tree.has_regions {
        let arms = arms(p, 0);
        return Some(quote! {
            /// The leaf that the target leads to, and how many parents stay.
            #[inline]
            fn __change(&self, __next: &#next) -> (#id, usize) {
                match __next { #arms }
            }
        });
    }
    let (now, targets) = (
        p.now().leaves,
        p.tree.lanes_in(None).map(|lane| {
            let (arms, lane) = (arms(p, lane), p.lane(lane));
            quote! {
                if let __fsm::Some(__target) = __next.in_lane(#lane) {
                    match __target { #arms _ => {} }
                }
            }
        }),
    );
    Some(quote! {
        #[allow(unreachable_patterns)]
        #[inline(always)]
        fn __change(&self, __next: &#next) -> __fsm::Change<#id, #lanes> {
            let mut __change = __fsm::Change::none(#now);
            #(#targets)*
            __change
        }
    })
}

/// One for each target that stands in this lane.
fn arms(p: &Printer, lane: Lane) -> TokenStream {
    let (tree, leaf_id) = (p.tree, p.id_behind(quote!(__leaf)));
    let any_leaf = next::leaf(p, quote!(__leaf));
    let climbs = p.plan.climbs && !tree.has_regions;
    let climbing = |to: &TokenStream, named: &TokenStream| quote!((#to, __fsm::parents_kept(self.id(), #named)));
    let to_leaf = match climbs {
        true => climbing(&leaf_id, &leaf_id),
        false => by_siblings(p, Some(lane), &leaf_id, &|leaf| {
            let (target, any_of) = (&Target::leaf(leaf), Some(leaf));
            Changes { p, target, any_of }.whole()
        }),
    };
    let own = p.variants.own().filter_map(|(id, variant)| {
        let Destination { target, .. } = &p.plan.destinations[id];
        let change = match (target.op, tree.has_regions) {
            _ if p.plan.destinations[id].lane(tree) != lane => return None,
            (Op::Pop, true) => quote!({}),
            (Op::Pop, false) => quote!((self.id(), 0)),
            (Op::Goto, _)
                if climbs
                    && matches!(
                        target.places[..],
                        [Place {
                            entry: Entry::Initial,
                            ..
                        }]
                    ) =>
            {
                let named = target.places[0].state;
                climbing(&p.id(tree.initial_leaf(named)), &p.id(named))
            }
            _ => Changes {
                p,
                target,
                any_of: None,
            }
            .whole(),
        };
        let pattern = variant.any(p);
        Some(quote!(#pattern => #change,))
    });
    quote!(#any_leaf => #to_leaf, #(#own)*)
}

/// A `match` on a leaf's id, which it binds as `__to`. Leaves that are alternatives
/// to each other move the same states, so the first stands for them all.
fn by_siblings(
    p: &Printer,
    lane: Option<Lane>,
    id: &TokenStream,
    value: &dyn Fn(StateId) -> TokenStream,
) -> TokenStream {
    let tree = p.tree;
    let mut groups: BTreeMap<(Scope, Lane), Vec<StateId>> = BTreeMap::new();
    for leaf in tree
        .leaves
        .iter()
        .filter(|leaf| lane.is_none_or(|lane| tree[**leaf].lane() == lane))
    {
        groups
            .entry((tree[*leaf].parent, tree[*leaf].lane()))
            .or_default()
            .push(*leaf);
    }
    // The top level comes last, where it needs no list.
    let arms = groups.values().rev().enumerate().map(|(at, leaves)| {
        let (ids, value) = (leaves.iter().map(|leaf| p.id(*leaf)), value(leaves[0]));
        match at + 1 == groups.len() {
            true => quote!(__to => #value,),
            false => quote!(__to @ (#(#ids)|*) => #value,),
        }
    });
    let choice = Match {
        subject: id,
        others: quote!(_),
        otherwise: None,
    };
    match lane {
        Some(_) => choice.of(arms),
        // That is for a `const fn`, which can't call a closure.
        None => quote!(match #id { #(#arms)* }),
    }
}

/// The leaves of a machine that is entered from outside, at one leaf.
fn leaves_around_method(p: &Printer) -> Option<TokenStream> {
    let (id, lanes) = (&p.names.id, number(p.tree.lanes.len()));
    p.tree.has_regions.then(|| {
        let leaves = by_siblings(p, None, &quote!(__leaf), &|leaf| {
            let target = Target::leaf(leaf);
            let changes = Changes {
                p,
                target: &target,
                any_of: Some(leaf),
            };
            let leaves = changes.leaves(&Part::whole(None, &target.places, p.tree));
            quote!([#(#leaves),*])
        });
        quote!(#[inline] const fn __leaves_around(__leaf: #id) -> [#id; #lanes] { #leaves })
    })
}

/// Prints what one target moves.
struct Changes<'p> {
    p: &'p Printer<'p>,
    target: &'p Target,
    /// This leaf stands for the one in `__to`.
    any_of: Option<StateId>,
}

impl Changes<'_> {
    fn whole(&self) -> TokenStream {
        let remembered = self
            .target
            .places
            .iter()
            .filter(|place| place.entry != Entry::Initial);
        let recalls: Vec<_> = remembered.map(|place| self.recall(*place)).collect();
        let shift = self.shift(&Shift::new(self.target, None, self.p.tree));
        if recalls.is_empty() {
            shift
        } else {
            quote!({ #(#recalls)* #shift })
        }
    }

    fn shift(&self, shift: &Shift) -> TokenStream {
        match shift {
            Shift::Part(part) => self.part(part),
            Shift::IfActive {
                state,
                then,
                otherwise,
            } => {
                let (is_active, then, otherwise) = (
                    self.p.now().has(*state),
                    self.shift(then),
                    self.part(otherwise),
                );
                quote!(if #is_active { #then } else { #otherwise })
            }
            Shift::Each(shifts) => {
                let shifts = shifts.iter().map(|shift| self.shift(shift));
                quote!({ #(#shifts;)* })
            }
        }
    }

    fn part(&self, part: &Part) -> TokenStream {
        let (p, leaves) = (self.p, self.leaves(part));
        let (lane, kept) = (
            p.lane(part.lanes.start),
            number(p.tree.depth_in(part.scope)),
        );
        match p.tree.has_regions {
            true => quote!(__change.replace(#lane, #kept, [#(#leaves),*])),
            false => quote!((#(#leaves)*, #kept)),
        }
    }

    fn leaves(&self, part: &Part) -> Vec<TokenStream> {
        let leaf = |(lane, to): (Lane, &To)| match *to {
            To::Leaf(leaf) if Some(leaf) == self.any_of => quote!(__to),
            To::Leaf(leaf) => self.p.id(leaf),
            To::Vacant => self.p.id(0),
            To::Recalled(parent) => {
                let (recalled, at) = (
                    self.recalled(parent),
                    number(lane - self.p.tree[parent].lane()),
                );
                quote!(#recalled[#at])
            }
        };
        part.lanes.clone().zip(&part.to).map(leaf).collect()
    }

    fn recalled(&self, parent: StateId) -> Ident {
        format_ident!("__in_{}", self.p.names.stem(parent))
    }

    /// Declares the leaves that the history of a parent leads to.
    fn recall(
        &self,
        Place {
            state: parent,
            entry,
        }: Place,
    ) -> TokenStream {
        let (p, tree) = (self.p, self.p.tree);
        let (now, in_frame) = (p.now().array(), p.in_frame().array());
        let lanes = number(tree.lanes.len());
        let leaving = match Leaving::by(self.target.op) {
            Leaving::Nothing => quote!(__fsm::None),
            Leaving::AllPaths => quote!(self.stack.map_with(|__frame| #in_frame, #now)),
            Leaving::ActivePath => quote!([#now]),
        };
        let through = |child: Option<StateId>| {
            let places = Vec::from_iter(child.map(|state| Place {
                state,
                entry: Entry::Initial,
            }));
            let leaves = self.leaves(&Part::whole(Some(parent), &places, tree));
            quote!([#(#leaves),*])
        };
        let found = match entry {
            Entry::DeepHistory => quote!(__fsm::Some(__leaves) => __leaves,),
            _ => (tree[parent].children.iter().skip(1))
                .map(|child| {
                    let (id, leaves) = (p.id(*child), through(Some(*child)));
                    quote!(__fsm::Some([__leaf, ..]) if __fsm::holds(#id, __leaf) => #leaves,)
                })
                .collect(),
        };
        let (name, id, initial) = (self.recalled(parent), p.id(parent), through(None));
        let (slot, width) = (
            p.slots.history.get(&parent).map(|it| p.slot(*it)),
            number(tree[parent].lanes.len()),
        );
        quote! {
            let #name = match __fsm::recall::<_, #lanes, #width>(#id, #leaving, &self.history[#slot..]) {
                #found
                _ => #initial,
            };
        }
    }
}

/// Whether this is true of `__next`.
fn refusal(p: &Printer, refusal: &Refusal) -> TokenStream {
    match refusal {
        Refusal::Stack(op) => {
            let (has_op, is_allowed) = (next::has_op(p, *op), stack_allows(*op));
            quote!(#has_op && !#is_allowed)
        }
        Refusal::MovesFrom(id, owners) => {
            let is_named = p.variants.get(*id).map(|it| next::has(p, &it.any(p)));
            let owners = owners.iter().map(|owner| p.now().has(*owner));
            quote!(#is_named && !(#(#owners)&&*))
        }
        Refusal::Collides => quote!(__change.collides),
        Refusal::LacksField(parent) => {
            let (id, parent) = (p.id(*parent), &p.tree[*parent]);
            let (leaf, enters) = (
                new_leaf(p, parent.lane()),
                enters(&kept(p, parent.lane()), parent.depth),
            );
            let pops = (p.plan.destinations.uses(Op::Pop))
                .then(|| next::has_op(p, Op::Pop))
                .into_iter();
            quote!(__fsm::holds(#id, #leaf) && #enters && !__fsm::names(__next, #id) #(&& !#pops)*)
        }
    }
}

fn allows_method(p: &Printer) -> Option<TokenStream> {
    let (refusals, next) = (
        Vec::from_iter(p.plan.refusals.iter().map(|it| refusal(p, it))),
        p.next_type(),
    );
    let change =
        (p.tree.lanes.len() > 1 || can_refuse_leaves(p)).then(|| declare(p, &quote!(__next)));
    (!refusals.is_empty()).then(|| {
        quote! {
            #[inline]
            fn __allows(&self, __next: &#next) -> bool {
                #change
                !(#(#refusals)||*)
            }
        }
    })
}

/// The test that the stack has room for a `push`, or a path to `pop`.
pub fn stack_allows(op: Op) -> Option<TokenStream> {
    match op {
        Op::Push => Some(quote!(self.stack.can_push())),
        Op::Pop => Some(quote!(self.stack.can_pop())),
        Op::Goto | Op::Reset => None,
    }
}
