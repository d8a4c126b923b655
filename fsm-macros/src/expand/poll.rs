//! `poll`: the rows without an event, as arms of a `match` on the state.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::arms::{Arms, arrow};
use super::body::Body;
use super::code::{near, parenthesised};
use super::{Generator, number};
use crate::model::{Arm, Leaves, Row};
use crate::syntax::{Op, Trigger};

/// Where an interrupt stands among the others.
#[derive(Clone, Copy)]
struct Rank {
    can_be_held: bool,
    can_hold: bool,
}

impl Generator<'_> {
    pub(super) fn poll(&self) -> Option<TokenStream> {
        let is_polled = |row: &&Row| row.is_polled() && row.syntax.body.defer.is_none();
        let rows: Vec<_> = self.machine.rows.iter().filter(is_polled).collect();
        if rows.is_empty() && !self.layout.requests {
            return None;
        }
        let first = rows.iter().position(|row| row.is_interrupt());
        let last = rows.iter().rposition(|row| row.is_interrupt());
        let rank = |at| Rank {
            can_be_held: Some(at) != first,
            can_hold: Some(at) != last || self.layout.requests,
        };
        let ranked: Vec<_> = rows
            .iter()
            .enumerate()
            .map(|(at, row)| (*row, rank(at)))
            .collect();

        let mut arms = Arms::new(self, &rows);
        let mut steps = TokenStream::new();
        // A request may come between any two priorities.
        for group in
            ranked.chunk_by(|(a, _), (b, _)| !self.layout.requests || a.priority() == b.priority())
        {
            let priority = Literal::i32_unsuffixed(group[0].0.priority());
            steps.extend(self.take_request(quote!(#priority)));
            steps.extend(self.passes(&mut arms, group));
        }
        steps.extend(self.take_request(quote!(i32::MIN)));

        let (private, time, param) = (
            &self.private,
            self.time_type(),
            &self.context.trait_user_param,
        );
        let has_statements = rows.iter().any(|row| !row.syntax.body.is_lone_target());
        let after_return = has_statements.then(|| quote!(, unreachable_code, unused_labels));
        let (runtime, prelude) = (&self.runtime, arms.prelude());
        Some(quote! {
            #[allow(unreachable_patterns #after_return)]
            #[inline]
            fn poll(&mut self, __poll: &mut #private::Poll<#time>, #param) -> #runtime::Outcome<Self::Next, ()> {
                #prelude
                #steps
                #runtime::Outcome::Stay
            }
        })
    }

    fn take_request(&self, priority: TokenStream) -> Option<TokenStream> {
        let (runtime, private) = (&self.runtime, &self.private);
        let next = self.leaf_as_next(quote!(__state));
        self.layout.requests.then(|| quote! {
            if let #private::Some(__state) = self.request.take_before(#priority, __poll.holding) {
                return #runtime::Outcome::Goto(#next);
            }
        })
    }

    /// A `match` runs one arm, but polling goes on after a row that stays. So the rows that
    /// follow such a row in any of its leaves go into a further `match`.
    fn passes(&self, arms: &mut Arms, rows: &[(&Row, Rank)]) -> TokenStream {
        let mut passes: Vec<TokenStream> = Vec::new();
        let mut earliest_pass = vec![0; self.tree.leaves.len()];
        for (row, rank) in rows {
            let mut leaves = Leaves::default();
            for arm in &row.arms {
                leaves.add(&arm.leaves());
            }
            let pass = leaves.highest_in(&earliest_pass).unwrap_or(0);
            let goes_on = row.can_stay() || row.is_interrupt() && rank.can_hold;
            leaves.set_in(&mut earliest_pass, pass + usize::from(goes_on));
            passes.resize_with(passes.len().max(pass + 1), TokenStream::new);
            for arm in &row.arms {
                passes[pass].extend(self.polled_arm(arms, row, arm, *rank));
            }
        }
        let state = arms.scrutinee();
        quote!(#(match #state { #passes _ => {} })*)
    }

    fn polled_arm(&self, arms: &mut Arms, row: &Row, arm: &Arm, rank: Rank) -> TokenStream {
        let (attrs, (source, mut tests)) = (arms.attrs(row), arms.source(row, arm));
        tests.extend(self.trigger_tests(arms, row, arm));
        let mut body = Body {
            generator: self,
            row,
            arm,
        }
        .attempt();
        let mut last_test = None;
        if row.is_interrupt() {
            tests.extend(rank.can_be_held.then(|| quote!(!__poll.holding)));
            let is_resting = self.is_resting(arms, row);
            if rank.can_hold {
                body = quote!(if #is_resting { __poll.holding = true } else { #body });
            } else if row.interrupting.iter().any(|target| target.op == Op::Push) {
                last_test = Some(quote!(!(#is_resting)));
            } else {
                last_test = Some(quote!(!#is_resting));
            }
        }
        let (guard, arrow) = (arms.guard(row, arm, tests, last_test), arrow(row));
        quote!(#attrs #source #guard #arrow #body,)
    }

    fn trigger_tests(&self, arms: &mut Arms, row: &Row, arm: &Arm) -> Vec<TokenStream> {
        let slots = &self.layout.levels[arm.level];
        let mut tests = Vec::from_iter(
            arm.fired
                .map(number)
                .map(|bit| quote!(!self.marks.get(#bit))),
        );
        match row.syntax.trigger {
            Trigger::Done(_) => tests.extend(
                slots
                    .finished
                    .map(number)
                    .map(|bit| quote!(self.marks.get(#bit))),
            ),
            Trigger::After(length) | Trigger::AfterOnce(length) | Trigger::For(length) => {
                let (clock, code) = (slots.clock.map(number), self.head_code(length, row, arm));
                let arguments = parenthesised(length, quote!(self.clocks[#clock], #code));
                let keyword = near(row.syntax.head.get(row.syntax.source.tokens.len()));
                tests.push(quote_spanned!(keyword=> __poll.due #arguments));
                tests.extend(
                    arm.held
                        .map(number)
                        .map(|bit| quote!(__poll.note_due(self.marks.at(#bit)))),
                );
                let excluded = arm.leaves().without(&row.leaves);
                if !excluded.is_empty() {
                    let is_excluded = arms.leaf_is(&excluded);
                    tests.push(quote!(!#is_excluded));
                }
            }
            Trigger::Event(..) | Trigger::None => {}
        }
        tests
    }

    /// Whether the interrupt's target is active, or was pushed and is now suspended.
    fn is_resting(&self, arms: &mut Arms, row: &Row) -> TokenStream {
        let is_active = arms.leaf_is(&row.resting_leaves(self.tree));
        let pushed = row
            .interrupting
            .iter()
            .filter(|target| target.op == Op::Push);
        let pushed: Leaves = pushed
            .filter_map(|target| Some(&self.tree[target.state?].leaves))
            .collect();
        if pushed.is_empty() {
            return is_active;
        }
        let (id, ids) = (self.id_of(quote!(__state), true), self.ids_pattern(&pushed));
        quote!(#is_active || self.stack.holds(|__state| ::core::matches!(#id, #ids)))
    }
}
