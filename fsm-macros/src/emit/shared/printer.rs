//! What every generated piece needs to know, and the words that they all use.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use crate::calls::Calls;
use crate::emit::shared::attrs;
use crate::emit::shared::context::Context;
use crate::emit::shared::generics::Types;
use crate::emit::shared::names::Names;
use crate::emit::shared::variants::Variants;
use crate::model::{Lane, Leaves, Machine, StateId, Tree};
use crate::plan::{LevelSlots, Plan, Slot, Slots};
use crate::rust::token;
use crate::syntax::{Code, Time};
use crate::threshold::MOST_ROWS_WITH_TEMPORARIES;

pub struct Printer<'m> {
    pub plan: &'m Plan<'m>,
    pub machine: &'m Machine<'m>,
    pub tree: &'m Tree<'m>,
    pub slots: &'m Slots,
    pub names: Names,
    pub variants: Variants,
    pub types: Types<'m>,
    pub context: Context,
    /// The path of the runtime crate.
    pub runtime: TokenStream,
    pub has_errors: bool,
    spares_stack: bool,
    pub(super) uses_snapshot: Cell<bool>,
    /// The function that is being printed has a pattern such as `(A, Go) | (B, Go)`.
    pub has_unnested_patterns: Cell<bool>,
    /// Those that the code so far needs a method to test for.
    pub tested_parents: Rc<RefCell<BTreeSet<StateId>>>,
}

impl<'m> Printer<'m> {
    pub fn new(plan: &'m Plan<'m>, runtime: TokenStream, has_errors: bool) -> Self {
        Self::with_names(plan, Names::new(plan.machine), runtime, has_errors)
    }

    /// The printer for whatever stands among the user's code, and the imports that it needs.
    /// If that code may hide the machine's types, as `use anim::State;` does, they go by other names.
    pub fn among_user_code(&self) -> (Self, TokenStream) {
        let (mut names, mut imports) = (Names::new(self.machine), TokenStream::new());
        if self.machine.syntax.has_inner_types {
            for name in [&mut names.state, &mut names.id, &mut names.event] {
                let alias = format_ident!("__{name}");
                imports.extend(quote!(use #name as #alias;));
                *name = alias;
            }
        }
        let mut printer = Self::with_names(self.plan, names, self.runtime.clone(), self.has_errors);
        printer.tested_parents = Rc::clone(&self.tested_parents);
        (printer, imports)
    }

    fn with_names(
        plan: &'m Plan<'m>,
        names: Names,
        runtime: TokenStream,
        has_errors: bool,
    ) -> Self {
        let (machine, variants) = (plan.machine, Variants::new(plan, &names));
        Self {
            plan,
            machine,
            tree: &machine.tree,
            slots: &plan.slots,
            types: Types::new(plan, &names, &variants),
            context: Context::new(machine.syntax),
            names,
            variants,
            runtime,
            has_errors,
            spares_stack: !has_errors
                && machine.rows.len() > MOST_ROWS_WITH_TEMPORARIES
                && (machine.tree.states.iter()).any(|state| !state.fields.is_empty()),
            uses_snapshot: Cell::new(false),
            has_unnested_patterns: Cell::new(false),
            tested_parents: Rc::default(),
        }
    }

    /// `fn`, or `async fn`, for a method that may run the user's code.
    pub fn function(&self) -> TokenStream {
        match self.machine.syntax.is_async {
            true => quote!(async fn),
            false => quote!(fn),
        }
    }

    /// A state or a target that has no fields.
    pub fn constant(&self, value: TokenStream) -> TokenStream {
        match self.spares_stack {
            true => quote!(const { #value }),
            false => value,
        }
    }

    /// Items in a scope of their own, where `__fsm` is the runtime.
    pub fn with_runtime(&self, items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        let (runtime, items) = (&self.runtime, items.into_iter());
        let privacy = (self.is_exported()).then(|| quote!(, private_bounds, private_interfaces));
        let after_errors = self.has_errors.then(|| quote!(, unused, unexpected_cfgs));
        let users = attrs::allows(&self.machine.syntax.attrs);
        let (pace, lints) = match self.machine.syntax.is_async {
            true => (quote!(::awaiting), quote!(, clippy::unused_async)),
            false => (quote!(), quote!()),
        };
        let stray = self.has_errors.then(|| {
            quote!(
                use __fsm::StrayAwait as _;
            )
        });
        let explore = self.machine.is_explored.then(|| {
            quote!(
                #[allow(unused_imports)]
                use __fsm::explore::Measured as _;
            )
        });
        quote! {
            #[allow(dead_code #privacy #after_errors #lints)]
            #users
            const _: () = {
                use #runtime::__private #pace as __fsm;
                #stray #explore
                #(#items)*
            };
        }
    }

    pub fn inherent_impl(&self, items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        let items: TokenStream = items.into_iter().collect();
        let header = self.types.machine.impl_header(None, &[]);
        match items.is_empty() {
            true => items,
            false => quote!(#header { #items }),
        }
    }

    pub fn is_exported(&self) -> bool {
        !self.machine.syntax.visibility.is_empty()
    }

    pub fn visibility(&self) -> TokenStream {
        token::stream(self.machine.syntax.visibility)
    }

    /// A state's name, for mentions that the user didn't write.
    pub fn variant(&self, state: StateId) -> Ident {
        self.tree[state].name.generated()
    }

    pub fn id(&self, state: StateId) -> TokenStream {
        let (id, variant) = (&self.names.id, self.variant(state));
        quote!(#id::#variant)
    }

    /// A pattern for the ids of these leaves.
    pub fn ids(&self, leaves: &Leaves) -> TokenStream {
        let ids = self.tree.states_of(leaves).map(|leaf| self.id(leaf));
        quote!(#(#ids)|*)
    }

    /// The id of the value of the state enum in this place.
    pub fn id_of(&self, state: TokenStream) -> TokenStream {
        match self.names.id_is_state {
            true => state,
            false => quote!(#state.id()),
        }
    }

    /// The same through a reference.
    pub fn id_behind(&self, state: TokenStream) -> TokenStream {
        match self.names.id_is_state {
            true => quote!(*#state),
            false => quote!(#state.id()),
        }
    }

    /// The enum that has the state's fields.
    pub fn enum_of(&self, state: StateId) -> &Ident {
        match self.tree[state].is_leaf() {
            true => &self.names.state,
            false => &self.names.parent,
        }
    }

    /// The constant that names a slot.
    pub fn slot(&self, slot: Slot) -> Ident {
        format_ident!("__{}", self.slots.named[slot.name].0)
    }

    pub fn lane(&self, lane: Lane) -> TokenStream {
        match self.slots.lanes[lane].leaf.map(|slot| self.slot(slot)) {
            Some(name) => quote!(#name),
            None => number(0).into_token_stream(),
        }
    }

    pub fn clock(&self, slot: Slot) -> TokenStream {
        let slot = self.slot(slot);
        quote!(self.clocks[#slot])
    }

    /// The bit, to be changed.
    pub fn mark(&self, slot: Slot) -> TokenStream {
        let slot = self.slot(slot);
        quote!(self.marks.at(#slot))
    }

    pub fn is_marked(&self, slot: Slot) -> TokenStream {
        let slot = self.slot(slot);
        quote!(self.marks.get(#slot))
    }

    /// The statement that begins a function, if the code printed for it has used [`Self::snapshot`].
    pub fn take_snapshot(&self) -> Option<TokenStream> {
        (self.uses_snapshot.take()).then(|| quote!(let __leaf = self.id();))
    }

    /// More for the `allow` of a function whose arms have been printed, if Clippy would nest their patterns.
    pub fn allow_unnested(&self) -> Option<TokenStream> {
        (self.has_unnested_patterns.take()).then(|| quote!(, clippy::unnested_or_patterns))
    }

    /// How many paths are suspended.
    pub fn stack_depth(&self) -> TokenStream {
        match self.slots.stack {
            Some(_) => quote!(self.stack.depth()),
            None => quote!(0),
        }
    }

    pub fn field_type(&self, ty: Code) -> TokenStream {
        let unknown = crate::emit::unknown_type(self.machine.syntax);
        match ty {
            [] => quote!(#unknown),
            _ => token::stream(ty),
        }
    }

    pub fn time_type(&self) -> TokenStream {
        match self.slots.time_type() {
            Time::F32 => quote!(f32),
            Time::F64 => quote!(f64),
            Time::U32 => quote!(u32),
            Time::U64 => quote!(u64),
            Time::Duration => quote!(::core::time::Duration),
        }
    }

    /// `private` is the path of the runtime's hidden module.
    pub fn clock_type(&self, private: &TokenStream) -> TokenStream {
        match self.slots.time_type() {
            Time::F32 => quote!(#private::Seconds),
            _ => self.time_type(),
        }
    }

    pub fn zero_clock(&self) -> TokenStream {
        quote!(__fsm::Clock::ZERO)
    }

    /// What a clock shows in the present.
    pub fn reading(&self, clock: TokenStream) -> TokenStream {
        match self.slots.time_type() {
            Time::F32 => quote!(#clock.read()),
            _ => clock,
        }
    }

    /// A timer's length, which is kept among the clocks.
    pub fn kept_length(&self, slot: Slot) -> TokenStream {
        let clock = self.clock(slot);
        match self.slots.time_type() {
            Time::F32 => quote!(__fsm::Time::narrow(#clock)),
            _ => clock,
        }
    }

    /// Keeps the variable `__time` as a timer's length.
    pub fn keep_length(&self, slot: Slot) -> TokenStream {
        let clock = self.clock(slot);
        quote!(#clock = __fsm::Time::widen(__fsm::Time::as_length(__time));)
    }

    pub fn moment_param(&self) -> TokenStream {
        let time = self.time_type();
        quote!(__moment: &mut __fsm::Moment<#time>)
    }

    /// Declares `__moment` for code outside the loop, if that code uses it.
    pub fn in_present(&self, code: TokenStream) -> TokenStream {
        let time = self.time_type();
        match mentions(code.clone(), "__moment") {
            true => quote!(let __moment = &mut __fsm::Moment::<#time>::present(); #code),
            false => code,
        }
    }

    /// Whether code that makes these calls must be given `__moment`.
    pub fn needs_moment(&self, calls: Calls) -> bool {
        calls.elapsed
            || calls.finish
            || calls.unknown
            || calls.observes && !self.slots.since.is_empty()
    }

    /// What finishes the state of a level, if its states can finish.
    pub fn finisher(&self, slots: &LevelSlots) -> Option<TokenStream> {
        let finished = self.slot(slots.finished?);
        let [now, ahead] = slots.when_finished().map(|bit| self.optional_slot(bit));
        Some(quote!(__moment.finisher(&mut self.marks, #finished, #now, #ahead)))
    }

    pub fn optional_slot(&self, slot: Option<Slot>) -> TokenStream {
        match slot.map(|slot| self.slot(slot)) {
            Some(slot) => quote!(__fsm::Some(#slot)),
            None => quote!(__fsm::None),
        }
    }

    /// What `handle_event` returns and `apply` takes.
    pub fn next_type(&self) -> TokenStream {
        let (target, lanes) = (&self.types.target, number(self.tree.lanes.len()));
        match self.tree.has_regions {
            true => quote!(__fsm::Targets<#target, #lanes>),
            false => quote!(#target),
        }
    }
}

fn mentions(code: TokenStream, name: &str) -> bool {
    code.into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Ident(ident) => ident == name,
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// A number without a suffix, as a person would write it.
pub fn number(value: usize) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(value)
}
