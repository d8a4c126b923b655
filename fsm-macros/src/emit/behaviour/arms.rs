//! The heads of match arms: the pattern of the source, and the tests.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::code::{Site, near, parenthesised};
use crate::emit::behaviour::moving::change;
use crate::emit::behaviour::patterns::{Scrutinee, by_owner};
use crate::emit::behaviour::{blame, finishing};
use crate::emit::describe::{explore, inspect::probes};
use crate::emit::shared::active::{Active, lanes_literal};
use crate::emit::shared::printer::Printer;
use crate::emit::shared::{attrs, editor};
use crate::model::{Condition, Leaves, Row, Target};
use crate::plan::{Arm, Birth, Length, Pass, Slot, Test, mask};
use crate::rust::{self, token};
use crate::syntax::{Code, Op};
use crate::threshold::MOST_LISTED_OTHERS;

/// Prints the arms of one `match`.
pub struct Heads<'p> {
    pub p: &'p Printer<'p>,
    scrutinee: Scrutinee<'p>,
    is_read_only: bool,
    /// The patterns bind by `&mut`.
    pub lends_fields: bool,
    /// Statements to go before the `match`, which keeps the fields borrowed.
    before: Vec<TokenStream>,
}

impl<'p> Heads<'p> {
    pub fn new(p: &'p Printer<'p>, pass: &Pass, is_read_only: bool) -> Self {
        let cases = pass
            .arms
            .iter()
            .filter(|arm| !arm.is_note)
            .flat_map(|arm| &arm.cases);
        let owners = cases
            .flat_map(|(alternative, _)| &alternative.fields)
            .map(|(owner, _)| *owner);
        Self {
            p,
            scrutinee: Scrutinee::new(p, &pass.lanes, owners),
            is_read_only,
            lends_fields: !is_read_only,
            before: Vec::new(),
        }
    }

    /// The statements that the `match` needs before it, and the states that it matches.
    pub fn finish(self) -> (TokenStream, TokenStream) {
        let borrow = if self.lends_fields {
            quote!(&mut)
        } else {
            quote!(&)
        };
        (
            self.before.into_iter().collect(),
            self.scrutinee.expression(&quote!(self), &borrow),
        )
    }

    pub fn site(&self, arm: &Arm) -> Site<'p> {
        Site {
            is_read_only: self.is_read_only,
            ..Site::new(self.p, arm.level)
        }
    }

    pub fn attrs(&self, arm: &Arm) -> TokenStream {
        let only_for_editor = (!arm.row.compiles).then(editor::only);
        let passed = match arm.is_note || self.is_read_only {
            true => attrs::with_allows(arm.row.attrs, |attr| attr.word == "cfg"),
            false => attrs::passed(arm.row.attrs, |_| true),
        };
        quote!(#only_for_editor #passed)
    }

    fn is_tuple(&self, arm: &Arm) -> bool {
        !arm.row.is_polled() || self.scrutinee.is_tuple()
    }

    /// The alternative patterns for the source, and any test that stands in for many.
    pub fn sources(&self, arm: &Arm) -> (Vec<TokenStream>, Option<TokenStream>) {
        let (p, lane) = (self.p, arm.lane());
        if let [(alternative, leaves)] = &arm.cases[..] {
            let others = p.tree.lanes[lane].without(leaves);
            let fields = by_owner(if arm.is_note {
                &[]
            } else {
                &alternative.fields
            });
            if arm.is_of_any_state()
                && (others.is_empty() || leaves.len() > MOST_LISTED_OTHERS.max(others.len()))
            {
                let is_excluded = (!others.is_empty()).then(|| self.active().is_in(lane, &others));
                let any = if fields.is_empty() {
                    quote!(_)
                } else {
                    self.scrutinee.pattern(None, None, &fields)
                };
                return (
                    vec![any],
                    is_excluded.map(|is_excluded| quote!(!#is_excluded)),
                );
            }
        }
        let mut patterns = Vec::new();
        for (alternative, leaves) in &arm.cases {
            let fields = by_owner(if arm.is_note {
                &[]
            } else {
                &alternative.fields
            });
            let pattern = |leaves: &Leaves| {
                (self.scrutinee).pattern(Some((lane, leaves)), alternative.name, &fields)
            };
            // After a `|` inside a tuple the compiler begins a second search, where one jump would do.
            let is_split = self.is_tuple(arm)
                && !p.tree.has_regions
                && !fields.iter().any(|(owner, _)| p.tree[*owner].is_leaf());
            match is_split {
                true => patterns.extend(
                    p.tree
                        .states_of(leaves)
                        .map(|leaf| pattern(&p.tree[leaf].leaves)),
                ),
                false => patterns.push(pattern(leaves)),
            }
        }
        if patterns.len() > 1 && self.is_tuple(arm) {
            p.has_unnested_patterns.set(true);
        }
        (patterns, None)
    }

    /// `if` with `first`, these tests and `last`, or nothing if there are none.
    pub fn guard<'t>(
        &mut self,
        arm: &Arm,
        first: Option<TokenStream>,
        tests: impl IntoIterator<Item = &'t Test<'t>>,
        last: Option<TokenStream>,
    ) -> Option<TokenStream> {
        let tests: Vec<_> = tests.into_iter().collect();
        let blame = (!self.is_read_only).then(|| blame::row(self.p, arm, || self.active()));
        let first = (first.into_iter().chain(blame.flatten())).reduce(|a, b| quote!(#a && #b));
        let is_probed = self.p.machine.is_inspected && !self.is_read_only;
        let is_joined = first.is_some() || last.is_some() || tests.len() > 1 || is_probed;
        let tests = tests
            .into_iter()
            .map(|test| match self.test(arm, test, is_joined) {
                code if is_probed => probes::test(arm.row, test, code),
                code => code,
            });
        let all: Vec<_> = first.into_iter().chain(tests).chain(last).collect();
        (!all.is_empty()).then(|| quote!(if #(#all)&&*))
    }

    fn test(&mut self, arm: &Arm, test: &Test, is_joined: bool) -> TokenStream {
        let p = self.p;
        let not = |test: TokenStream| quote!(!#test);
        // The compiler points at the test before a guard, as the reason why that must be a `bool`.
        let word_if = near(arm.row.word_if);
        match test {
            Test::Offered(state) => {
                let state = p.id(*state);
                quote!(__fsm::is_offered(__offer.owner(), #state))
            }
            Test::Untaken(lanes) => {
                let lanes = lanes_literal(mask(lanes));
                quote!(__turn.is_free(#lanes))
            }
            Test::Owns(state) => {
                let state = p.id(*state);
                quote!(__owner.is_within(#state))
            }
            Test::Condition(condition) => self.condition(condition),
            Test::Outside(leaves) => not(self.active().is_in(arm.lane(), leaves)),
            Test::Unfired(slot) | Test::Unmarked(slot) => not(p.is_marked(*slot)),
            Test::Finished(slot) | Test::Marked(slot) => p.is_marked(*slot),
            Test::Ended(bit, finish) => {
                let bit = bit.iter().map(|bit| p.is_marked(*bit));
                let derived = finishing::test(p, &self.active(), finish);
                quote!((#(#bit ||)* #derived))
            }
            Test::Begun(Birth::Clock(clock)) => {
                let clock = p.clock(*clock);
                quote_spanned!(word_if=> __moment.has_begun(#clock))
            }
            Test::Begun(Birth::Ahead(slot)) => {
                let is_ahead = p.is_marked(*slot);
                quote_spanned!(word_if=> __moment.has_begun_unless(#is_ahead))
            }
            Test::Draw { code, drawn, kept } => {
                let (is_drawn, drawn, keep) =
                    (p.is_marked(*drawn), p.mark(*drawn), p.keep_length(*kept));
                let read = typed_time(p, code, self.head_code(arm, code));
                quote!((#is_drawn || { #read #keep #drawn.set(); true }))
            }
            Test::List {
                clock,
                length,
                held,
                seen,
            } => {
                let (clock, length) = (p.clock(*clock), self.length(arm, *clock, *length));
                match (
                    held.map(|slot| p.mark(slot)),
                    seen.map(|slot| p.clock(slot)),
                ) {
                    (_, Some(seen)) => quote!(__timers.seen_row(#clock, #length, &mut #seen)),
                    (Some(held), None) => quote!(__timers.held_row(#clock, #length, #held)),
                    (None, None) => quote!(__timers.row(#clock, #length)),
                }
            }
            Test::ListMiss { clock, seen } => {
                let (clock, seen) = (p.clock(*clock), p.clock(*seen));
                quote!(__timers.pass_over(#clock, &mut #seen))
            }
            Test::HasRunOut { clock, length } => {
                let (clock, length) = (p.clock(*clock), self.length(arm, *clock, *length));
                quote!(__timers.due(#clock, #length))
            }
            Test::WantsWork => quote!(__timers.wants_work()),
            Test::Allows(op) => change::stack_allows(*op).unwrap_or(quote!(true)),
            Test::Work => quote!(__timers.work()),
            Test::Due {
                clock,
                length,
                seen,
            } => self.due(arm, *clock, *length, *seen),
            Test::NoteDue(held) => {
                let held = p.mark(*held);
                quote!(__moment.note_due(#held))
            }
            Test::NotHeld(holds) => {
                let holds = holds.iter().map(|at| hold(*at));
                quote!(#(!#holds)&&*)
            }
            Test::Guard(guard) => {
                let guard = token::unwrap_fragment(guard);
                let code = self.head_code(arm, guard);
                match is_joined && !rust::has_let(guard) {
                    true => quote::ToTokens::into_token_stream(parenthesised(guard, code)),
                    false => code,
                }
            }
            Test::InStretch { running, clock } => {
                let (running, clock) = (p.mark(*running), p.clock(*clock));
                quote!(__moment.in_stretch(&mut #clock, #running))
            }
            Test::UseUpStretch(fired) => {
                let fired = p.mark(*fired);
                quote!(__moment.use_up_stretch(#fired))
            }
            Test::NotResting => {
                let is_resting = self.is_resting(arm.row);
                quote!(!#is_resting)
            }
            Test::Miss { clock, seen } => {
                let (clock, seen) = (p.clock(*clock), p.clock(*seen));
                quote!(__moment.miss(#clock, &mut #seen))
            }
            Test::EndStretch {
                running,
                fired,
                held,
                drawn,
            } => {
                let is_running = p.is_marked(*running);
                let (running, fired) = (p.slot(*running), p.slot(*fired));
                let end = quote!(__moment.end_stretch(&mut self.marks, #running, #fired));
                let marks = held.iter().chain(drawn.iter().map(|(drawn, _)| drawn));
                let marks: Vec<_> = marks.map(|mark| p.mark(*mark)).collect();
                if marks.is_empty() {
                    return end;
                }
                let (kept, zero) = (drawn.iter().map(|(_, kept)| p.clock(*kept)), p.zero_clock());
                quote!({
                    #end;
                    if !#is_running {
                        #(#marks.clear();)*
                        #(#kept = #zero;)*
                    }
                    false
                })
            }
        }
    }

    pub fn active(&self) -> Active<'p> {
        match self.scrutinee.borrows_leaf() {
            true => self.p.snapshot(),
            false => self.p.now(),
        }
    }

    /// Whether the interrupt's target is active, or was pushed and is now suspended.
    pub fn is_resting(&self, row: &Row) -> TokenStream {
        let tests = row.interrupting.iter().flat_map(|target: &Target| {
            let all = |active: Active| {
                let states = target.states().map(|state| active.has(state));
                quote!(#(#states)&&*)
            };
            let in_frame = all(self.p.in_frame());
            let is_suspended =
                (target.op == Op::Push).then(|| quote!(self.stack.holds(|__frame| #in_frame)));
            [Some(all(self.active())), is_suspended]
        });
        let tests = tests.flatten();
        quote!(__fsm::rests(#(#tests)||*))
    }

    fn head_code(&self, arm: &Arm, code: Code) -> TokenStream {
        editor::head_code(self.site(arm).expression(code), arm.row)
    }

    fn condition(&mut self, condition: &Condition) -> TokenStream {
        let (p, fields) = (self.p, by_owner(&condition.unless_fields));
        let is_active = self.active().has(condition.state);
        if fields.is_empty() {
            let not = condition.is_negated.then(|| quote!(!));
            return quote!(#not #is_active);
        }
        let scrutinee = Scrutinee::new(p, &[], fields.iter().map(|(owner, _)| *owner));
        let (pattern, value) = (
            scrutinee.pattern(None, None, &fields),
            scrutinee.expression(&quote!(self), &quote!(&)),
        );
        let fits = format_ident!(
            "__fits_{}_{}",
            p.names.stem(condition.state),
            self.before.len()
        );
        self.before
            .push(quote!(let #fits = #is_active && __fsm::matches!(#value, #pattern);));
        quote!(!#fits)
    }

    fn length(&self, arm: &Arm, clock: Slot, length: Length) -> TokenStream {
        let length = match length {
            Length::EachPoll(code) => self.p.as_time(code, self.head_code(arm, code)),
            Length::Kept(slot) => self.p.kept_length(slot),
        };
        explore::timer(self.p, arm.level, clock, length)
    }

    fn due(&self, arm: &Arm, clock: Slot, length: Length, seen: Option<Slot>) -> TokenStream {
        let (p, row, length) = (self.p, arm.row, self.length(arm, clock, length));
        let written = row.trigger.time().unwrap_or_default();
        let (clock, keyword) = (p.clock(clock), near(row.head.get(row.source.len())));
        let (method, rest) = match seen.map(|seen| p.clock(seen)) {
            Some(seen) => {
                let length = parenthesised(written, length);
                ("newly_due", quote!(#length, &mut #seen))
            }
            None => ("due", length),
        };
        let (method, arguments) = (
            Ident::new(method, keyword),
            parenthesised(written, quote!(#clock, #rest)),
        );
        quote_spanned!(keyword=> __moment.#method #arguments)
    }
}

/// Declares `__time` at the user's tokens, so that a type error shows only those.
pub fn typed_time(p: &Printer, written: Code, code: TokenStream) -> TokenStream {
    let time = p.time_type().into_iter().map(|mut token| {
        token.set_span(near(written.first()));
        token
    });
    quote_spanned!(near(written.last())=> #[allow(unused_parens, unused_braces)] let __time: #(#time)* = #code;)
}

/// The variable that a resting interrupt sets, to hold later ones back.
pub fn hold(at: usize) -> Ident {
    match at {
        0 => format_ident!("__holding"),
        _ => format_ident!("__holding_{at}"),
    }
}

/// `=>` where the user's is, so that an unfinished guard is reported there.
pub fn arrow(row: &Row) -> TokenStream {
    quote_spanned!(near(row.arrow.first())=> =>)
}
