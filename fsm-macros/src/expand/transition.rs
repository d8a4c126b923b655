//! `transition`: exit, change the state, enter, announce.
//!
//! All of the machine's data changes in one go between the hooks, so that a panic
//! in the user's code never leaves it half in one state and half in another.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::storage::FRAME_PARTS;
use super::{Generator, number};
use crate::syntax::{HookKind, Op};

/// How many of the outermost parents a transition leaves untouched.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    Known(usize),
    /// The variable `__kept` says.
    Computed,
}

impl Kept {
    /// Runs `code` only if the transition enters this level.
    pub fn if_entered(self, level: usize, code: TokenStream) -> Option<TokenStream> {
        let parents = number(level + 1);
        match self {
            Self::Known(kept) => (kept <= level).then_some(code),
            Self::Computed => Some(quote!(if __kept < #parents { #code })),
        }
    }
}

impl ToTokens for Kept {
    fn to_tokens(&self, output: &mut TokenStream) {
        match self {
            Self::Known(kept) => number(*kept).to_tokens(output),
            Self::Computed => output.extend(quote!(__kept)),
        }
    }
}

impl Generator<'_> {
    pub(super) fn transition(&self) -> TokenStream {
        let (private, time, param) = (&self.private, self.time_type(), &self.context.trait_param);
        let on_transition = self.machine.syntax.on_transition.as_ref();
        let announce = self.announce(quote!(__from), quote!(self.id()));
        let needs_from = self.takes_argument(HookKind::Enter)
            || on_transition.is_some_and(|hook| !hook.params.is_empty());
        let from = needs_from.then(|| quote!(let __from = self.id();));
        let change = if self.layout.stack.is_some() {
            let [goto, push, reset] = [Op::Goto, Op::Push, Op::Reset].map(|op| self.enter_next(op));
            let pop = self.pop();
            quote! {
                match __next {
                    #private::StackOp::Goto(__next) => { #goto }
                    #private::StackOp::Push(__next) => { #push }
                    #private::StackOp::Pop => { #pop }
                    #private::StackOp::Reset(__next) => { #reset }
                }
            }
        } else {
            self.enter_next(Op::Goto)
        };
        quote! {
            #[inline]
            fn transition(&mut self, __next: Self::Next, __overshoot: #time, #param) {
                #from
                #change
                #announce
            }
        }
    }

    pub(super) fn announce(&self, from: TokenStream, to: TokenStream) -> Option<TokenStream> {
        let hook = self.machine.syntax.on_transition.as_ref();
        self.call_on_hook("__on_transition", hook, &[from, to], &self.context.arg)
    }

    /// Leaves the active states as `op` says, and enters the target in `__next`.
    fn enter_next(&self, op: Op) -> TokenStream {
        let private = &self.private;
        let kept = if op == Op::Goto && self.tree.is_nested() {
            Kept::Computed
        } else {
            Kept::Known(0)
        };
        let (route, leaf) = if self.tree.is_nested() {
            (Some(self.find_route(op)), quote!(__route.leaf))
        } else {
            (None, quote!(__next))
        };
        let to = self.id_of(leaf.clone(), false);
        let exit = self.run_hooks(HookKind::Exit, quote!(#kept), to.clone());
        let leave = match op {
            Op::Push => self.run_hooks(HookKind::Pause, quote!(0), quote!()),
            Op::Reset => {
                let (restore, release) = (self.restore_frame(), self.release_deferred());
                Some(quote! {
                    #exit
                    while let #private::Some(__frame) = self.stack.pop() {
                        #restore
                        #release
                        #exit
                    }
                })
            }
            Op::Goto | Op::Pop => exit,
        };
        let parents = self
            .changes_parents(kept)
            .then(|| quote!(let __parents = Self::__new_parents(#to, #kept, __route.named);));
        let store = if op == Op::Push {
            self.suspend(&leaf)
        } else {
            self.store(&leaf, kept)
        };
        let (restart, release) = (
            self.restart(kept, &quote!(__overshoot)),
            self.release_deferred(),
        );
        let enter = self.run_hooks(
            HookKind::Enter,
            quote!(#kept),
            quote!(#private::Some(__from)),
        );
        quote!(#route #leave #parents #store #restart #release #enter)
    }

    /// Whether a level that may be entered has data.
    pub(super) fn changes_parents(&self, kept: Kept) -> bool {
        let untouched = if let Kept::Known(kept) = kept {
            kept
        } else {
            0
        };
        self.layout.levels[untouched..]
            .iter()
            .any(|slots| slots.data.is_some())
    }

    pub(super) fn store(&self, leaf: &TokenStream, kept: Kept) -> TokenStream {
        let parents = if !self.changes_parents(kept) {
            quote!()
        } else if kept != Kept::Known(0) {
            let levels = self.layout.levels.iter().enumerate();
            let slots: Vec<_> = levels
                .filter_map(|(level, slots)| Some((level, slots.data?)))
                .collect();
            let names: Vec<_> = slots
                .iter()
                .map(|(_, slot)| format_ident!("__parent{slot}"))
                .collect();
            let assignments = slots.iter().zip(&names).map(|((level, slot), name)| {
                let slot = number(*slot);
                kept.if_entered(*level, quote!(self.parents[#slot] = #name;))
            });
            quote!(let [#(#names),*] = __parents; #(#assignments)*)
        } else {
            quote!(self.parents = __parents;)
        };
        quote!(self.state = #leaf; #parents)
    }

    /// Starts the clocks and clears the marks of the entered states.
    ///
    /// The slots of levels that the new leaf doesn't have are restarted too, so
    /// that they hold nothing stale to make equal machines differ.
    pub(super) fn restart(&self, kept: Kept, overshoot: &TokenStream) -> TokenStream {
        let (private, levels) = (&self.private, &self.layout.levels);
        let clocks = levels.iter().enumerate().filter_map(|(level, slots)| {
            let slot = number(slots.clock?);
            let restart = quote!(self.clocks[#slot] = #overshoot;);
            if level < self.tree.leaf_level {
                kept.if_entered(level, restart)
            } else {
                Some(restart)
            }
        });
        let first_mark = |level: usize| levels[level].first_mark;
        let marks = match kept {
            Kept::Known(kept) if first_mark(kept) == self.layout.marks => None,
            Kept::Known(kept) if first_mark(kept) > 0 => {
                let first = number(first_mark(kept));
                Some(quote!(self.marks.clear_from(#first);))
            }
            Kept::Computed if first_mark(self.tree.leaf_level) > 0 => {
                let firsts = (0..levels.len()).map(first_mark).map(number);
                Some(quote!(self.marks.clear_from([#(#firsts),*][__kept]);))
            }
            _ => (self.layout.marks > 0).then(|| quote!(self.marks = #private::Marks::NONE;)),
        };
        quote!(#(#clocks)* #marks)
    }

    pub(super) fn release_deferred(&self) -> Option<TokenStream> {
        let depth = self.stack_depth();
        self.layout
            .deferred
            .map(|_| quote!(self.deferred.release(#depth);))
    }

    fn suspend(&self, leaf: &TokenStream) -> TokenStream {
        let (private, present) = (&self.private, self.frame_parts());
        let fields = FRAME_PARTS.map(|part| {
            let name = format_ident!("{part}");
            match part {
                _ if !present.iter().any(|present| present.name == part) => quote!(#name: ()),
                "state" => quote!(#name: ::core::mem::replace(&mut self.state, #leaf)),
                "parents" => quote!(#name: ::core::mem::replace(&mut self.parents, __parents)),
                _ => quote!(#name: self.#name),
            }
        });
        quote!(self.stack.push(#private::Frame { #(#fields),* });)
    }

    fn restore_frame(&self) -> TokenStream {
        let names = self.frame_parts().into_iter().map(|part| part.name);
        crate::rust::token::join(names.map(|name| quote!(self.#name = __frame.#name;)))
    }

    fn pop(&self) -> TokenStream {
        let (private, id) = (&self.private, self.id_of(quote!(__state), true));
        let to = self.takes_argument(HookKind::Exit).then(|| {
            quote! {
                let __to = self.stack.top().map_or(self.id(), |__state| #id);
            }
        });
        let exit = self.run_hooks(HookKind::Exit, quote!(0), quote!(__to));
        let (restore, release) = (self.restore_frame(), self.release_deferred());
        let resume = self.run_hooks(HookKind::Resume, quote!(0), quote!());
        quote! {
            #to
            #exit
            if let #private::Some(__frame) = self.stack.pop() {
                #restore
            }
            #release
            #resume
        }
    }
}
