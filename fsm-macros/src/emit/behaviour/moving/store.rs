//! Making the states that a transition enters, and putting them in place.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::behaviour::moments;
use crate::emit::behaviour::moving::change;
use crate::emit::shared::active::parent_at;
use crate::emit::shared::printer::{Printer, number};
use crate::emit::types::{defaults, next, storage};
use crate::model::{Lane, Level, StateId};
use crate::plan::{Destination, DestinationId, Part, Reset, SUSPENDED_FIELDS, Slot, To};

/// What a transition enters.
pub enum Entering<'p> {
    /// Whatever `__next` names.
    Any,
    /// This part, for this destination, which a pattern has unpacked. A leaf alone is in `__leaf`.
    Known(DestinationId, &'p Part),
}

/// Whether a transition enters the states of a level.
enum Enters {
    Never,
    Always,
    If(TokenStream),
}

impl Enters {
    fn then(&self, code: TokenStream) -> TokenStream {
        match self {
            Self::If(condition) if !code.is_empty() => quote!(if #condition { #code }),
            Self::Always => code,
            Self::If(_) | Self::Never => TokenStream::new(),
        }
    }

    /// For a value that is an `Option`.
    fn then_some(&self, value: TokenStream) -> TokenStream {
        match self {
            Self::If(condition) => quote!(if #condition { #value } else { __fsm::None }),
            Self::Always => value,
            Self::Never => quote!(__fsm::None),
        }
    }
}

/// The variable for what is to go in a slot.
fn staged(p: &Printer, slot: Slot) -> Ident {
    format_ident!("{}", p.slot(slot).to_string().to_lowercase())
}

/// The same for the leaf of a lane, if it has a place for its fields.
fn staged_leaf(p: &Printer, lane: Lane) -> Option<Ident> {
    match p.tree.has_regions {
        true => p.slots.lanes[lane].data.map(|slot| staged(p, slot)),
        false => p.tree.leaves_have_data.then(|| format_ident!("__leaf")),
    }
}

fn staged_state(p: &Printer, state: StateId) -> Option<Ident> {
    match p.tree[state].is_leaf() {
        true => staged_leaf(p, p.tree[state].lane()),
        false => (p.slots.level(p.tree.level(state)).data)
            .filter(|_| !p.tree[state].fields.is_empty())
            .map(|slot| staged(p, slot)),
    }
}

fn data_levels<'p>(p: &'p Printer) -> impl Iterator<Item = (Level, Slot)> + 'p {
    (p.slots.levels.iter()).filter_map(|(level, slots)| Some((*level, slots.data?)))
}

impl Entering<'_> {
    fn enters(&self, p: &Printer, level: Level) -> Enters {
        let lane = p.lane(level.lane);
        match self {
            Self::Known(_, part) if part.enters(level, p.tree) => Enters::Always,
            Self::Known(..) => Enters::Never,
            Self::Any if !level.is_of_leaves() => {
                Enters::If(change::enters(&change::kept(p, level.lane), level.depth))
            }
            Self::Any if p.tree.has_regions => Enters::If(quote!(__change.moves(#lane))),
            Self::Any => Enters::Always,
        }
    }

    /// Works out the defaults of the states of a known part that its target doesn't name.
    fn make_known(p: &Printer, id: DestinationId, part: &Part, of_leaves: bool) -> TokenStream {
        let is_named = |state: StateId| {
            p.plan.destinations[id]
                .target
                .states()
                .any(|it| it == state)
        };
        let needs_defaults = |state: &StateId| {
            p.tree[*state].is_leaf() == of_leaves
                && !p.tree[*state].fields.is_empty()
                && !is_named(*state)
        };
        let make = |state| {
            let (name, value) = (staged_state(p, state), defaults::of_state(p, state));
            // A row's conditions may rule out a branch that would need a default.
            let lint = p.tree[state]
                .required_field()
                .map(|_| quote!(#[allow(unreachable_code, clippy::diverging_sub_expression)]));
            quote!(#lint let #name = #value;)
        };
        part.entered
            .iter()
            .copied()
            .filter(needs_defaults)
            .map(make)
            .collect()
    }

    pub fn make_leaves(&self, p: &Printer) -> TokenStream {
        match self {
            Self::Known(id, part) => Self::make_known(p, *id, part, true),
            Self::Any if p.plan.destinations.are_just_states() => TokenStream::new(),
            Self::Any => (p.tree.lanes_in(None))
                .filter_map(|lane| {
                    let (name, leaf, index) = (
                        staged_leaf(p, lane)?,
                        change::new_leaf(p, lane),
                        p.lane(lane),
                    );
                    let leaf = if lane > 0 {
                        quote!(__fsm::occupant(#leaf, #index))
                    } else {
                        quote!(__fsm::Some(#leaf))
                    };
                    let value = quote!(__fsm::unnamed(#leaf, &__next).map(Self::__default_leaf));
                    let value = self.enters(p, Level::of_leaves(lane)).then_some(value);
                    Some(quote!(let mut #name = #value;))
                })
                .collect(),
        }
    }

    pub fn make_parents(&self, p: &Printer) -> TokenStream {
        if let Self::Known(id, part) = self {
            return Self::make_known(p, *id, part, false);
        }
        let make = |(level, slot): (Level, Slot)| {
            let (name, parent) = (
                staged(p, slot),
                parent_at(&change::new_leaf(p, level.lane), level),
            );
            let value = quote!(__fsm::unnamed(#parent, &__next).and_then(Self::__default_parent));
            let value = self.enters(p, level).then_some(value);
            quote!(let mut #name = #value;)
        };
        data_levels(p).map(make).collect()
    }

    pub fn unpack(&self, p: &Printer) -> TokenStream {
        if matches!(self, Self::Known(..)) || p.plan.destinations.are_just_states() {
            return TokenStream::new();
        }
        let all = p.plan.destinations.all.iter();
        let owners = all.flat_map(|all| all.moves.iter().map(move |it| taken(p, it.from.0, all)));
        let taken: std::collections::BTreeSet<_> = owners.collect();
        let lanes = p.tree.lanes_in(None).map(|lane| unpack_lane(p, lane));
        let lanes: Vec<_> = lanes.collect();
        if lanes.iter().all(TokenStream::is_empty) {
            return TokenStream::new();
        }
        if !p.tree.has_regions {
            return quote!(#(let #taken;)* match __next { #(#lanes)* _ => {} });
        }
        let targets: Vec<_> = (0..lanes.len())
            .map(|lane| format_ident!("__target_{lane}"))
            .collect();
        let matches = targets
            .iter()
            .zip(&lanes)
            .filter(|(_, arms)| !arms.is_empty());
        let matches = matches.map(|(target, arms)| quote!(match #target { #arms _ => {} }));
        quote!(#(let #taken;)* let [#(#targets),*] = __next.by_lane(); #(#matches)*)
    }

    /// A state that a known part enters, with its fields.
    fn known_value(p: &Printer, id: DestinationId, state: StateId) -> TokenStream {
        let destination = &p.plan.destinations[id];
        let (is_named, staged) = (
            destination.target.states().any(|it| it == state),
            staged_state(p, state),
        );
        match (
            p.tree[state].fields.is_empty(),
            is_named,
            destination.plain_leaf(p.tree),
        ) {
            (true, ..) => p.constant(next::repacked(p, state)),
            (false, true, None) => next::repacked(p, state),
            (false, true, Some(_)) => quote!(__leaf),
            (false, false, _) => quote!(#staged),
        }
    }

    /// What the state enum, or with regions the lane's slot for one, is to hold.
    fn leaf(&self, p: &Printer, lane: Lane) -> TokenStream {
        let staged = staged_leaf(p, lane);
        match self {
            Self::Known(id, part) => match part.to[lane - part.lanes.start] {
                To::Leaf(leaf) if p.tree.has_regions => some(Self::known_value(p, *id, leaf)),
                To::Leaf(leaf) => Self::known_value(p, *id, leaf),
                To::Vacant | To::Recalled(_) => quote!(__fsm::None),
            },
            Self::Any if p.plan.destinations.are_just_states() => quote!(__next),
            Self::Any if p.tree.has_regions => quote!(#staged),
            Self::Any if staged.is_some() => quote!(#staged.unwrap()),
            Self::Any => defaults::leaf_with_id(p, quote!(__to)),
        }
    }

    fn leaf_id(&self, p: &Printer, lane: Lane) -> TokenStream {
        match self {
            Self::Known(_, part) => match part.to[lane - part.lanes.start] {
                To::Leaf(leaf) => p.id(leaf),
                To::Vacant | To::Recalled(_) => p.id(0),
            },
            Self::Any => change::new_leaf(p, lane),
        }
    }

    fn parent(&self, p: &Printer, level: Level, slot: Slot) -> TokenStream {
        let Self::Known(id, part) = self else {
            let staged = staged(p, slot);
            return quote!(#staged);
        };
        let mut entered = part.entered.iter().copied();
        let parent =
            entered.find(|it| p.tree.level(*it) == level && !p.tree[*it].fields.is_empty());
        parent.map_or(quote!(__fsm::None), |parent| {
            some(Self::known_value(p, *id, parent))
        })
    }
}

fn some(value: TokenStream) -> TokenStream {
    quote!(__fsm::Some(#value))
}

/// The arms that put the fields of this lane's targets in their variables.
fn unpack_lane(p: &Printer, lane: Lane) -> TokenStream {
    let in_lane = |pattern: TokenStream| {
        if p.tree.has_regions {
            some(pattern)
        } else {
            pattern
        }
    };
    let leaves = staged_leaf(p, lane).map(|staged| {
        let pattern = in_lane(next::leaf(p, quote!(__named)));
        quote!(#pattern => #staged = __fsm::Some(__named),)
    });
    let own = p.variants.own().filter_map(|(id, variant)| {
        let destination = &p.plan.destinations[id];
        let states = destination.target.states().filter_map(|state| {
            let (staged, value) = (staged_state(p, state)?, next::repacked(p, state));
            Some(quote!(#staged = __fsm::Some(#value);))
        });
        let states: TokenStream = states.collect();
        (destination.lane(p.tree) == lane && !states.is_empty()).then(|| {
            let (pattern, moves) = (in_lane(variant.unpack(p)), take_moved(p, destination));
            quote!(#pattern => { #moves #states })
        })
    });
    leaves.into_iter().chain(own).collect()
}

/// The variable for a state that a field is moved out of.
fn taken(p: &Printer, state: StateId, destination: &Destination) -> Ident {
    format_ident!("__old_{}_{}", p.names.stem(state), destination.lane(p.tree))
}

/// Takes the states that own the moved fields out of the machine, and the fields out of them.
fn take_moved(p: &Printer, destination: &Destination) -> TokenStream {
    let tree = p.tree;
    let mut owners: Vec<_> = destination.moves.iter().map(|it| it.from.0).collect();
    // The leaf first, as its stand-in may have defaults that panic.
    owners.sort_unstable_by_key(|owner| std::cmp::Reverse(*owner));
    owners.dedup();
    let take = |owner: StateId| {
        let moves = destination
            .moves
            .iter()
            .filter(|it| it.from.0 == owner)
            .map(|it| {
                let (field, local) = (
                    tree[owner].fields[it.from.1].name.generated(),
                    next::unpacked(p, it.to.0, it.to.1),
                );
                quote!(#field: #local)
            });
        let (old, of, variant) = (
            taken(p, owner, destination),
            p.enum_of(owner),
            p.variant(owner),
        );
        let pattern = quote!(#of::#variant { #(#moves,)* .. });
        let slot = p
            .slots
            .level(tree.level(owner))
            .data
            .map(|slot| p.slot(slot));
        let leaf_slot = p.slots.lanes[tree[owner].lane()]
            .data
            .map(|slot| p.slot(slot));
        let (value, pattern) = match (slot, leaf_slot) {
            (Some(slot), _) => (quote!(self.parents[#slot].take()), some(pattern)),
            (None, Some(slot)) => (quote!(self.state.data[#slot].take()), some(pattern)),
            (None, None) => {
                let mut leaves = tree.leaves.iter().copied();
                let stand_in = leaves
                    .find(|leaf| tree[*leaf].fields.is_empty())
                    .unwrap_or(tree.leaves[0]);
                let stand_in = defaults::of_state(p, stand_in);
                (quote!(__fsm::replace(&mut self.state, #stand_in)), pattern)
            }
        };
        quote!(#old = #value; let #pattern = #old else { __fsm::unreachable!() };)
    };
    owners.into_iter().map(take).collect()
}

/// No code of the user's runs until all is in place, not even a destructor.
pub fn store(p: &Printer, entering: &Entering, suspends: bool) -> TokenStream {
    let restarts = (p.slots.levels.iter()).map(|(level, slots)| {
        let enters = if suspends {
            Enters::Always
        } else {
            entering.enters(p, *level)
        };
        enters.then(
            p.slots
                .resets(slots)
                .iter()
                .map(|it| reset(p, it))
                .collect(),
        )
    });
    let (restarts, release): (TokenStream, _) = (restarts.collect(), release(p));
    if suspends {
        let frame = suspend(p, entering);
        let stop = moments::suspend(p);
        return quote!(#stop #frame #restarts #release);
    }

    let mut ids = TokenStream::new();
    // Each place that holds data, when it changes, and its new value.
    let mut places = Vec::new();
    for lane in p.tree.lanes_in(None) {
        let enters = entering.enters(p, Level::of_leaves(lane));
        if matches!(enters, Enters::Never) {
            continue;
        }
        if p.tree.has_regions {
            let (place, id) = (p.now().leaf(lane), entering.leaf_id(p, lane));
            ids.extend(quote!(#place = #id;));
        }
        match p.slots.lanes[lane].data.map(|slot| p.slot(slot)) {
            Some(slot) => places.push((
                quote!(self.state.data[#slot]),
                enters,
                entering.leaf(p, lane),
            )),
            None if p.tree.has_regions => {}
            None if p.tree.leaves_have_data => {
                places.push((quote!(self.state), enters, entering.leaf(p, lane)))
            }
            None => {
                let leaf = entering.leaf(p, lane);
                ids.extend(quote!(self.state = #leaf;));
            }
        }
    }
    for (level, slot) in data_levels(p) {
        let (name, enters) = (p.slot(slot), entering.enters(p, level));
        if !matches!(enters, Enters::Never) {
            places.push((
                quote!(self.parents[#name]),
                enters,
                entering.parent(p, level, slot),
            ));
        }
    }
    let data = match &places[..] {
        [] => TokenStream::new(),
        [(place, enters, value)] => enters.then(quote!(#place = #value;)),
        _ => {
            let old = places.iter().map(|(place, enters, value)| {
                enters.then_some(quote!(__fsm::replace(&mut #place, #value)))
            });
            quote!(__fsm::discard((#(#old),*));)
        }
    };
    quote!(#restarts #release #ids #data)
}

fn reset(p: &Printer, reset: &Reset) -> TokenStream {
    let set = |slot: &Slot, value: TokenStream| {
        let clock = p.clock(*slot);
        quote!(#clock = #value;)
    };
    match reset {
        Reset::Start(slot) => set(slot, quote!(__moment.start())),
        Reset::Zero(slot) => set(slot, p.zero_clock()),
        Reset::AllMarks => quote!(self.marks = __fsm::Marks::NONE;),
        Reset::Marks(first, count) => {
            let (first, count) = (p.slot(*first), number(*count));
            quote!(self.marks.clear(#first, #count);)
        }
        Reset::NoteEntry(slot) => {
            let ahead = p.mark(*slot);
            quote!(__moment.note_ahead(#ahead);)
        }
        Reset::Script(script) => {
            let (slot, first) = (p.slot(script.at), script.first_counter);
            let counters = (first..first + script.counters).map(number);
            quote!(self.scripts.at[#slot] = 0; #(self.scripts.counters[#counters] = __fsm::Counter::NONE;)*)
        }
    }
}

fn release(p: &Printer) -> Option<TokenStream> {
    let depth = p.stack_depth();
    (p.slots.deferred).map(|_| quote!(self.deferred.release(#depth);))
}

fn suspend(p: &Printer, entering: &Entering) -> TokenStream {
    let lanes = || p.tree.lanes_in(None);
    let state = if p.tree.has_regions {
        let leaves = lanes().map(|lane| entering.leaf_id(p, lane));
        let data = lanes()
            .filter(|lane| p.slots.lanes[*lane].data.is_some())
            .map(|lane| entering.leaf(p, lane));
        quote!(__fsm::Regions { leaves: [#(#leaves),*], data: [#(#data),*] })
    } else {
        entering.leaf(p, 0)
    };
    let parents = data_levels(p).map(|(level, slot)| entering.parent(p, level, slot));
    let (parents, present) = (
        quote!([#(#parents),*]),
        storage::frame_fields(p, &quote!(__fsm)),
    );
    let fields = SUSPENDED_FIELDS.map(|field| {
        let name = format_ident!("{field}");
        match field {
            _ if !present.iter().any(|present| present.name == field) => quote!(#name: ()),
            "state" => quote!(#name: __fsm::replace(&mut self.state, #state)),
            "parents" => quote!(#name: __fsm::replace(&mut self.parents, #parents)),
            _ => quote!(#name: self.#name),
        }
    });
    quote!(self.stack.push(__fsm::Frame { #(#fields),* });)
}

pub fn restore_method(p: &Printer) -> Option<TokenStream> {
    let names = storage::frame_fields(p, &quote!(__fsm))
        .into_iter()
        .map(|field| field.name);
    let (swaps, release) = (
        names.map(|name| quote!(__fsm::swap(&mut self.#name, &mut __frame.#name);)),
        release(p),
    );
    let (moment, resume) = (p.moment_param(), moments::resume(p));
    p.slots.stack.map(|_| {
        quote! {
            /// Puts the newest suspended path, if there is one, in place of the active one.
            #[inline]
            fn __restore(&mut self, #moment) -> bool {
                let __fsm::Some(mut __frame) = self.stack.pop() else { return false };
                #(#swaps)*
                #resume
                #release
                true
            }
        }
    })
}
