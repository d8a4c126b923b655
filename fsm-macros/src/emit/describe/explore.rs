//! What the runtime's `explore` feature adds to a machine. Without it, all of this prints nothing.
//!
//! The explorer counts two clocks as equal once both are past every time that they have been
//! compared with. So every way of reading a clock must come through here.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::calls::Calls;
use crate::emit::shared::active::Active;
use crate::emit::shared::attrs;
use crate::emit::shared::printer::{Printer, number};
use crate::model::{Level, Row, StateId};
use crate::plan::Slot;
use crate::rust::text;
use crate::rust::token::{self, Token};
use crate::syntax::{Code, Trigger, Until};

pub fn impls(p: &Printer) -> TokenStream {
    if !p.machine.is_explored {
        return TokenStream::new();
    }
    let (event, name) = (&p.types.event, &p.names.event);
    let header = |name| p.types.machine.impl_header(Some(name), &[]);
    let (outlined, explored) = (
        header(quote!(__fsm::explore::Outlined)),
        header(quote!(__fsm::explore::Explored<#event>)),
    );
    let events = p.machine.events.iter();
    let events = events.filter(|it| {
        it.payload
            .and_then(Token::inner)
            .is_none_or(<[_]>::is_empty)
    });
    let events = events.map(|event| {
        let (text, variant) = (event.name.text, event.name.generated());
        quote!(__each(#text, || #name::#variant {});)
    });
    // A machine with mistakes never runs, and more code could only repeat them.
    let (outline, clocks, events) = match p.has_errors {
        true => (quote!(__fsm::unreachable!()), quote!(), quote!()),
        false => (outline(p), take_clocks(p), events.collect()),
    };
    quote! {
        #[allow(unused, deprecated, clippy::all, clippy::pedantic, clippy::nursery)]
        const _: () = {
            #outlined {
                fn outline() -> &'static __fsm::explore::Outline { #outline }

                fn take_clocks(&mut self) { #clocks }
            }

            #explored {
                fn plain_events(mut __each: impl ::core::ops::FnMut(&'static str, fn() -> #event)) { #events }
            }
        };
    }
}

fn written(text: &str, start: Option<&Token>) -> TokenStream {
    let span = start.map_or_else(Span::call_site, Token::span);
    let (file, line) = (
        quote_spanned!(span=> ::core::file!()),
        quote_spanned!(span=> ::core::line!()),
    );
    quote!(__fsm::explore::Written { text: #text, file: #file, line: #line })
}

fn outline(p: &Printer) -> TokenStream {
    let name = p.names.machine.to_string();
    let states = (p.tree.states.iter()).map(|it| written(it.name.text, Some(it.name.token)));
    let rows = p.machine.rows.iter().map(|row| {
        let mut head = text::line(row.head);
        head.extend(row.guard.map(|guard| format!(" if {}", text::line(guard))));
        if let Trigger::For(length) = row.trigger {
            head += &format!(" for {}", text::line(length));
        }
        let written = written(&head, row.head.first());
        let cfg = attrs::passed(row.attrs, |attr| attr.word == "cfg");
        match cfg.is_empty() {
            true => quote!(__fsm::Some(#written)),
            false => quote!(if <[()]>::is_empty(&[#cfg ()]) { __fsm::None } else { __fsm::Some(#written) }),
        }
    });
    quote! {
        static __OUTLINE: __fsm::explore::Outline =
            __fsm::explore::Outline { name: #name, states: &[#(#states),*], rows: &[#(#rows),*] };
        &__OUTLINE
    }
}

/// The clock of whichever state is active on this level.
fn watch(active: &Active, level: Level) -> TokenStream {
    let (leaf, lane, depth) = (
        active.leaf(level.lane),
        number(level.lane),
        number(level.depth),
    );
    match level.is_of_leaves() {
        true => quote!(__fsm::explore::clock::<Self>(#leaf)),
        false => quote!(__fsm::explore::parent_clock::<Self>(#leaf, #lane, #depth)),
    }
}

fn watch_since(p: &Printer, state: StateId) -> TokenStream {
    let id = p.id(state);
    quote!(__fsm::explore::since::<Self>(#id))
}

fn take_clocks(p: &Printer) -> TokenStream {
    let (time, zero, now) = (p.time_type(), p.zero_clock(), p.now());
    let take = |watch: TokenStream, clock: TokenStream| quote!(__fsm::explore::take::<#time>(__fsm::Some(#watch), &mut #clock););
    let mut code = TokenStream::new();
    for (level, slots) in &p.slots.levels {
        code.extend((slots.clock).map(|slot| take(watch(&now, *level), p.clock(slot))));
    }
    for row in p.machine.rows.iter().filter(|row| row.is_polled()) {
        for source in &row.alternatives {
            let (level, lane) = (source.level(p.tree), source.lane(p.tree));
            let own = p.slots.row(row.id, level);
            let seen = own.seen.map(|slot| p.clock(slot));
            let step = match (own.stretch.zip(own.fired), seen) {
                (Some(((running, clock), fired)), seen) => {
                    let (running, fired) = (p.is_marked(running), p.is_marked(fired));
                    let clocks = seen.into_iter().chain([p.clock(clock)]);
                    quote!(if !#running || #fired { #(#clocks = #zero;)* })
                }
                (None, Some(seen)) => take(watch(&now, level), seen),
                (None, None) => continue,
            };
            // In other leaves, other rows have these slots.
            let leaves = source.state.map_or(&source.leaves, |it| &p.tree[it].leaves);
            let leaves = leaves.and(&p.tree.lanes[lane]);
            let is_own = (!leaves.is_empty()).then(|| now.is_in(lane, &leaves));
            code.extend(is_own.map(|is_own| quote!(if #is_own { #step })));
        }
    }
    for script in &p.plan.scripts {
        let Some(own) = p.slots.level(p.tree.level(script.state)).script else {
            continue;
        };
        let waits = script.waits.iter().enumerate();
        let timed = waits.filter(|(_, wait)| matches!(wait.until, Until::Time(_)));
        let timed = timed.map(|(at, _)| number(at + 1));
        let (is_active, slot, timer) = (now.has(script.state), p.slot(own.at), p.clock(own.timer));
        code.extend(quote!(if #is_active { match self.scripts.at[#slot] { #(#timed => {})* _ => #timer = #zero } }));
    }
    for (state, slot) in &p.slots.since {
        let (is_active, slot) = (now.has(*state), p.slot(*slot));
        let take = take(watch_since(p, *state), quote!(self.since[#slot]));
        code.extend(quote!(if #is_active { self.since[#slot] = #zero; } else { #take }));
    }
    if p.slots.deferrals_expire {
        code.extend(quote!(__fsm::explore::take_ages(&mut self.deferred);));
    }
    if p.slots.counts.clocks > 0 {
        code.extend(quote!(for __clock in &mut self.clocks { __fsm::explore::take::<#time>(__fsm::None, __clock); }));
    }
    code
}

/// An expression that notes that the row is taken.
pub fn taken(p: &Printer, row: &Row) -> Option<TokenStream> {
    let row = number(row.id);
    (p.machine.is_explored).then(|| quote!(__fsm::explore::taken::<Self>(#row)))
}

/// The `length` of a timer that runs on `clock`, noted if that is the clock of its state.
pub fn timer(p: &Printer, level: Level, clock: Slot, length: TokenStream) -> TokenStream {
    if !p.machine.is_explored || p.slots.level(level).clock != Some(clock) {
        return length;
    }
    let (watch, time) = (watch(&p.snapshot(), level), p.time_type());
    quote!(__fsm::explore::timer::<#time>(#watch, #length))
}

/// What follows the reading of the clock of the state with this `id`.
pub fn after_reading(p: &Printer, id: &TokenStream) -> Option<TokenStream> {
    (p.machine.is_explored).then(|| quote!(.__read(__fsm::explore::clock::<Self>(#id))))
}

/// What follows the token at `at`, if it ends a call of `fsm.elapsed` or `fsm.since`.
/// `level` is that of the clock which `fsm.elapsed()` reads, unless that has been read already.
pub fn after_call(p: &Printer, level: Option<Level>, code: Code, at: usize) -> Option<TokenStream> {
    let start = at.checked_sub(3)?;
    code[at].parens()?;
    if !p.machine.is_explored || p.has_errors {
        return None;
    }
    let calls = Calls::at(code, start);
    let watches: Vec<_> = if calls.elapsed {
        vec![watch(&p.snapshot(), level?)]
    } else if calls.observes && code[at - 1].is("since") {
        let named = p.machine.since_in(&code[start..=at]);
        let asked = (p.slots.since.keys()).filter(|it| named.is_empty() || named.contains(it));
        asked.map(|state| watch_since(p, *state)).collect()
    } else {
        return None;
    };
    Some(match &watches[..] {
        [watch] if is_compared(&code[..start], &code[at + 1..]) => quote!(.__compared(#watch)),
        _ => quote!(#(.__read(#watches))*),
    })
}

/// Whether what stands between these is the whole left side of a comparison.
fn is_compared(before: Code, after: Code) -> bool {
    let begins_operand = match before {
        [] => true,
        [.., first, second]
            if "&|"
                .chars()
                .any(|it| first.is_punct(it) && second.is_punct(it)) =>
        {
            true
        }
        [.., last] => {
            last.is("if") || last.is("while") || ",;=".chars().any(|it| last.is_punct(it))
        }
    };
    let is_next = |sign| token::starts_with(after, sign);
    begins_operand
        && ["<", ">", "<=", ">=", "==", "!="].into_iter().any(is_next)
        && !["<<", ">>"].into_iter().any(is_next)
}

/// The `clock` of an `fsm` that is handed on, to a macro say, which may then read any clock that it has.
pub fn handed_on(p: &Printer, level: Level, calls: Calls, clock: TokenStream) -> TokenStream {
    if !p.machine.is_explored || !calls.unknown || p.has_errors {
        return clock;
    }
    let since = p.slots.since.keys().filter(|_| calls.observes);
    let own = (p.slots.level(level).clock).map(|_| watch(&p.snapshot(), level));
    let watches = since.map(|state| watch_since(p, *state)).chain(own);
    quote!({ #(__fsm::explore::read(#watches);)* #clock })
}
