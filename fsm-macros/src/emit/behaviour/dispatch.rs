//! `handle_event`: a `match (state, event)` with the user's rows as its arms. An event that
//! several regions take passes through a further one for each.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::arms::{Heads, arrow, typed_time};
use crate::emit::behaviour::body::Body;
use crate::emit::behaviour::code::near;
use crate::emit::behaviour::event_patterns::{event_pattern, event_patterns};
use crate::emit::behaviour::moving::change;
use crate::emit::behaviour::{blame, hooks, listeners};
use crate::emit::describe::inspect::{self, probes};
use crate::emit::shared::active::lanes_literal;
use crate::emit::shared::pieces::Match;
use crate::emit::shared::printer::Printer;
use crate::emit::types::derives;
use crate::model::Row;
use crate::plan::{Arm, Pass, Test, mask};
use crate::rust::text;
use crate::rust::token::{self, Token};
use crate::syntax::{Defer, EventPattern, Trigger};

pub fn handle_event(p: &Printer) -> TokenStream {
    let (event, next, param) = (&p.types.event, p.next_type(), &p.context.user.param);
    let arms = || p.plan.events.iter().flat_map(|pass| &pass.arms);
    let takes_turns = arms().any(|arm| !arm.sharing.is_alone());
    let shares_deferral = arms().any(|arm| arm.row.body.defer.is_some() && arm.sharing.passes_on());
    let last = p.plan.events.len() - 1;
    let passes: TokenStream = (p.plan.events.iter().enumerate())
        .map(|(at, pass)| {
            Dispatch {
                p,
                is_last: at == last,
                takes_turns,
                shares_deferral,
            }
            .pass(pass)
        })
        .collect();

    let offer = (p.slots.deferred).map(|_| quote!(let mut __offer = self.deferred.offer();));
    let kept = shares_deferral.then(|| quote!(let mut __kept = __fsm::Stay;));
    let turn = takes_turns.then(|| quote!(let mut __turn = __fsm::Turn::NEW;));
    let deferral = (arms().any(|arm| arm.row.body.defer.is_some() && binds(arm.row))).then(|| {
        let expiry = crate::emit::types::storage::expiry_type(p, &quote!(__fsm));
        quote!(let mut __deferral: __fsm::Option<#expiry> = __fsm::None;)
    });
    // The `Stay` after a body is unreachable if that body never ends.
    let has_statements = arms().any(|arm| !arm.row.body.is_lone_target());
    let after_return = has_statements.then(|| quote!(, unreachable_code));
    let labels = (has_statements && takes_turns).then(|| quote!(, unused_labels));
    let (snapshot, outcome) = (
        p.take_snapshot(),
        p.context.result(quote!(__fsm::Outcome<#next, #event>)),
    );
    let unhandled = unhandled_method(p);
    // On an `async fn` it would speak of the future.
    let must_use = (!p.machine.syntax.is_async).then(|| quote! {
        #[must_use = "this doesn't enter the next state: pass that to `apply`, or call `send` instead"]
    });
    let public = quote! {
        /// Runs the first row that takes the event, and returns the next state without entering it.
        #must_use
    };
    let question = (p.machine.can_fail() && unhandled.is_some())
        .then(|| quote!(, clippy::needless_question_mark));
    let unnested = p.allow_unnested();
    let own = quote!(#[allow(unreachable_patterns #after_return #labels #question #unnested)] #[inline(always)]);
    let function = p.function();
    let rows = quote!(#offer #snapshot #turn #kept #deferral #passes);
    if !has_rows_apart(p) {
        return quote!(#public #own pub #function handle_event(&mut self, __event: #event, #param) -> #outcome { #rows } #unhandled);
    }
    let (moment, body, context) = (
        p.moment_param(),
        inspect::handle_event(p, around_rows(p)),
        &p.context.public.param,
    );
    quote! {
        #public
        #[inline]
        pub #function handle_event(&mut self, __event: #event, #context) -> #outcome { #body }

        #own #function __handle_event(&mut self, __event: #event, #moment, #param) -> #outcome { #rows }

        #unhandled
    }
}

/// Whether `handle_event` has more to do than the loop wants of it, or the rows need the loop's moment.
fn has_rows_apart(p: &Printer) -> bool {
    let rows = p.machine.rows.iter().filter(|row| row.takes_event());
    let mut calls =
        (rows.map(|row| row.calls)).chain(p.machine.on_unhandled.iter().map(|it| it.calls));
    p.machine.is_inspected
        || p.slots.started
        || p.slots.deferrals_expire
        || listeners::exist(p)
        || p.machine.recovers
        || calls.any(|it| p.needs_moment(it))
}

fn around_rows(p: &Printer) -> TokenStream {
    let (context, awaited) = (&p.context.public.arg, &p.context.awaited);
    let rows =
        quote!(self.__handle_event(__event, &mut __fsm::Moment::present(), #context) #awaited);
    match (p.slots.started, p.machine.can_fail()) {
        (false, _) => rows,
        (true, false) => quote!(self.start(#context) #awaited; #rows),
        (true, true) => {
            quote!(match self.start(#context) #awaited { __fsm::Ok(()) => #rows, __fsm::Err(__error) => __fsm::Err(__error) })
        }
    }
}

/// How the loop runs the rows.
pub fn call(p: &Printer) -> TokenStream {
    let call = match has_rows_apart(p) {
        true => blame::call_for(
            p,
            blame::noted(),
            &format_ident!("__handle_event"),
            &[quote!(__event), quote!(__moment)],
        ),
        false => (p.context).call(&format_ident!("handle_event"), &[quote!(__event)]),
    };
    let or_stay = p
        .machine
        .can_fail()
        .then(|| quote!(.unwrap_or(__fsm::Stay)));
    quote!(#call #or_stay)
}

/// Passes an outcome on, after `on unhandled` if that is what it is.
fn unhandled_method(p: &Printer) -> Option<TokenStream> {
    let hook = p.machine.on_unhandled.as_ref()?;
    let arguments = &hooks::arguments(p, hook, &[quote!(__event)]);
    let moment = p
        .needs_moment(hook.calls)
        .then(|| p.moment_param())
        .into_iter();
    let (event, param) = (&p.types.event, &p.context.user.param);
    let result = p.context.result(quote!(__fsm::Outcome<__Next, #event>));
    let (call, outcome) = (
        p.context.call_from_user(&hooks::on_unhandled(), arguments),
        p.context.ok(quote!(__outcome)),
    );
    let function = p.function();
    Some(quote! {
        #[inline(always)]
        #function __conclude<__Next>(&mut self, __outcome: __fsm::Outcome<__Next, #event>, #(#moment,)* #param) -> #result {
            if let __fsm::Unhandled(__event) = &__outcome { #call; }
            #outcome
        }
    })
}

struct Dispatch<'p> {
    p: &'p Printer<'p>,
    /// The value of this `match` is the outcome. That of an earlier one is the event.
    is_last: bool,
    takes_turns: bool,
    /// A row may defer a copy of the event before others are tried. `__kept` has the outcome.
    shares_deferral: bool,
}

impl<'p> Dispatch<'p> {
    fn pass(&self, pass: &'p Pass<'p>) -> TokenStream {
        let mut heads = Heads::new(self.p, pass, false);
        let arms: Vec<_> = pass
            .arms
            .iter()
            .map(|arm| self.arm(&mut heads, arm))
            .collect();
        let (before, states) = heads.finish();
        let (scrutinee, any) = (
            self.pair(&states, &quote!(__event)),
            self.pair(&quote!(_), &quote!(__event)),
        );
        if !self.is_last {
            let spare = self.spare(pass);
            return quote!(#before #spare let __event = match #scrutinee { #(#arms)* #any => __event };);
        }
        let unhandled = self.past_the_rows();
        let (p, context) = (self.p, &self.p.context);
        let hand_on = |later| {
            let (next, event) = (p.next_type(), &p.types.event);
            let result = context.result(quote!(__fsm::Outcome<#next, #event>));
            let later = context.ok(later);
            context.unwrapped(context.apart(&quote!({ #later }), Some(&result)))
        };
        let choice = Match {
            subject: &scrutinee,
            others: any,
            otherwise: Some(unhandled),
        };
        let outcome = context.ok(choice.joined(arms, hand_on));
        quote!(#before #outcome)
    }

    /// The outcome for an event that the last `match` has no row for, and that a script may still take.
    fn past_the_rows(&self) -> TokenStream {
        let depth = self.p.stack_depth();
        let untaken = match self.p.slots.deferred {
            Some(_) => quote!(self.deferred.pass_over(&mut __offer, __event, #depth)),
            None => quote!(__fsm::Unhandled(__event)),
        };
        let (untaken, scripts) = (
            self.concluded(untaken),
            listeners::offer(self.p, self.takes_turns),
        );
        if !self.takes_turns {
            return match scripts {
                Some(scripts) => {
                    quote!({ #scripts if __is_taken { __fsm::Stay } else { #untaken } })
                }
                None => untaken,
            };
        }
        let taken = self.of_earlier_rows();
        quote!({
            #scripts
            let __rest = if __turn.is_untaken() { #untaken } else { #taken };
            __turn.end(__rest)
        })
    }

    /// What became of the copies that earlier rows deferred.
    fn of_earlier_rows(&self) -> TokenStream {
        match self.shares_deferral {
            true => self.concluded(quote!(__kept)),
            false => quote!(__fsm::Stay),
        }
    }

    /// With regions the event comes first, as it tells which of their leaves to look at.
    fn pair(&self, states: &TokenStream, event: &TokenStream) -> TokenStream {
        match self.p.tree.has_regions {
            true => quote!((#event, #states)),
            false => quote!((#states, #event)),
        }
    }

    /// A copy for the later rows, of an event that a row of this pass takes apart.
    fn spare(&self, pass: &Pass) -> Option<TokenStream> {
        let rows = pass
            .arms
            .iter()
            .filter(|arm| arm.row.body.defer.is_none() && needs_copy(arm));
        let rows: Vec<_> = rows.map(|arm| arm.row).collect();
        let kinds = rows.iter().flat_map(|row| row.trigger.event_patterns());
        let kinds = kinds.map(|it| {
            event_pattern(
                self.p,
                &EventPattern {
                    binding: &[],
                    name: it.name,
                    payload: None,
                },
            )
        });
        let copy = copy(self.p, rows.first()?);
        Some(quote! {
            let __spare = match &__event { #(#kinds)|* => __fsm::Some(#copy), _ => __fsm::None };
        })
    }

    fn concluded(&self, outcome: TokenStream) -> TokenStream {
        let Some(hook) = &self.p.machine.on_unhandled else {
            return outcome;
        };
        let moment = hooks::arguments(self.p, hook, &[]);
        let arguments = [vec![quote!(__outcome)], moment].concat();
        let call = (self.p.context).call_from_user(&format_ident!("__conclude"), &arguments);
        let blame = blame::note(self.p, blame::nobody());
        quote!({ let __outcome = #outcome; #blame #call })
    }

    /// Ends `handle_event` with this outcome.
    fn ended(&self, outcome: TokenStream) -> TokenStream {
        if self.is_last {
            return outcome;
        }
        let outcome = self.p.context.ok(outcome);
        quote!(return #outcome)
    }

    fn arm(&self, heads: &mut Heads<'p>, arm: &'p Arm<'p>) -> TokenStream {
        let (p, row, arrow) = (self.p, arm.row, arrow(arm.row));
        let ((sources, first), mut event) = (heads.sources(arm), event_patterns(p, row));
        let is_kept_whole = row.body.defer.is_some() || arm.sharing.passes_on();
        if is_kept_whole && !binds(row) {
            event = match row.trigger.event_patterns() {
                [_] => quote!(__event @ #event),
                _ => quote!(__event @ (#event)),
            };
        }
        let patterns = sources.iter().map(|source| self.pair(source, &event));
        let (attrs, patterns): (_, Vec<_>) = (heads.attrs(arm), patterns.collect());
        let Some(defer) = row.body.defer else {
            let (guard, body) = (heads.guard(arm, first, &arm.tests, None), self.body(arm));
            return quote!(#attrs #(#patterns)|* #guard #arrow #body,);
        };
        let (taken, keep) = (probes::statement(p, row, "Taken"), self.keep(arm));
        let (expiry, keep) = (expiry(heads, arm, defer), quote!(#taken #keep));
        if !binds(row) {
            let guard = heads.guard(arm, first, &arm.tests, None);
            return quote!(#attrs #(#patterns)|* #guard #arrow { let __expiry = #expiry; #keep });
        }
        // Entering the arm would move the bound payload out of the event. So the guard,
        // which only borrows it, notes the match and fails, and the next arm takes the event whole.
        let any = self.pair(&quote!(_), &quote!(__event));
        let note = quote!({ __deferral = __fsm::Some(#expiry); false });
        let guard = heads.guard(arm, first, &arm.tests, Some(note));
        quote! {
            #attrs #(#patterns)|* #guard => __fsm::unreachable!(),
            #any if __deferral.is_some() => { let __expiry = __deferral.take().unwrap(); #keep }
        }
    }

    fn body(&self, arm: &'p Arm<'p>) -> TokenStream {
        let (p, body) = (self.p, Body::new(self.p, arm));
        let taken = |code| probes::before(p, arm.row, "Taken", code);
        if arm.sharing.is_alone() {
            return self.ended(taken(body.outcome()));
        }
        let (lanes, mut attempt) = (lanes_literal(mask(&arm.lanes)), taken(body.attempt()));
        if arm.sharing.loses_to.is_some() {
            let targets = arm
                .destinations
                .iter()
                .flatten()
                .map(|id| &p.plan.destinations[*id].target);
            let exits = targets.map(|target| change::exited_lanes(p, target, arm));
            let lost = probes::otherwise(p, arm.row, "Lost");
            attempt = quote!(if #(!__turn.loses(#exits))&&* { #attempt } #lost);
        }
        let then = match arm.sharing.passes_on() {
            false => {
                let rest = self.of_earlier_rows();
                self.ended(quote!(__turn.end(#rest)))
            }
            true if binds(arm.row) => quote!(__spare.unwrap()),
            true => quote!(__event),
        };
        quote!({ __turn.take(#lanes); #attempt; #then })
    }

    /// Defers `__event` with `__expiry`.
    fn keep(&self, arm: &Arm) -> TokenStream {
        let (p, depth) = (self.p, self.p.stack_depth());
        let region = match arm.region(p.tree).map(|region| p.id(region)) {
            Some(region) => quote!(__fsm::Some(#region)),
            None if p.tree.has_regions => quote!(__fsm::None),
            None => quote!(()),
        };
        let keep = |event: TokenStream| quote!(self.deferred.keep(&mut __offer, #event, __expiry, #region, #depth));
        if arm.sharing.passes_on() {
            let (lanes, kept) = (lanes_literal(mask(&arm.lanes)), keep(copy(p, arm.row)));
            return quote!(__turn.defer(#lanes); __kept = #kept; __event);
        }
        let kept = self.concluded(keep(quote!(__event)));
        self.ended(match arm.sharing.follows {
            true => quote!(__turn.end(#kept)),
            false => kept,
        })
    }
}

fn expiry(heads: &Heads, arm: &Arm, defer: Defer) -> TokenStream {
    let Some(limit) = defer.time else {
        return if heads.p.slots.deferrals_expire {
            quote!(__fsm::Expiry::never(__moment))
        } else {
            quote!(())
        };
    };
    let read = typed_time(heads.p, limit, heads.site(arm).expression(limit));
    let expiry = quote!({ #read __fsm::Expiry::after(__time, __moment) });
    match defer.keeps_its_time() {
        true => quote!(match __offer.standing_limit() {
            __fsm::Some(__limit) => __limit,
            __fsm::None => #expiry,
        }),
        false => expiry,
    }
}

/// Whether the row's pattern may move something out of the event.
fn binds(row: &Row) -> bool {
    let may_bind = |token: &Token| {
        token
            .name()
            .is_some_and(|name| !name.text.starts_with(char::is_uppercase))
    };
    matches!(row.trigger, Trigger::Event(pattern, _) if token::any_deep(pattern, &may_bind))
}

fn needs_copy(arm: &Arm) -> bool {
    arm.sharing.passes_on() && (binds(arm.row) || arm.row.body.defer.is_some())
}

fn is_surely_clone(p: &Printer) -> bool {
    p.machine.syntax.shared_events.is_none()
        && !p.types.event.is_generic()
        && derives::of_event(p).has("Clone")
}

fn copy(p: &Printer, row: &Row) -> TokenStream {
    match is_surely_clone(p) {
        true => quote!(::core::clone::Clone::clone(&__event)),
        false => quote_spanned!(near(row.head.last())=> __SharedEvent::__copy(&__event)),
    }
}

/// `Clone` under another name, so that the error for an event that lacks it can name the rows.
pub fn shared_event_trait(p: &Printer) -> TokenStream {
    let mut arms = p.plan.events.iter().flat_map(|pass| &pass.arms);
    let Some(arm) = arms
        .find(|arm| needs_copy(arm))
        .filter(|_| !is_surely_clone(p))
    else {
        return TokenStream::new();
    };
    let quoted = |row: usize| format!("`{}`", text::line(p.machine.rows[row].head));
    let later = arm.sharing.precedes.map_or("a script".to_owned(), quoted);
    let rows = format!("{} and {later}", quoted(arm.row.id));
    let rows = rows.replace('{', "{{").replace('}', "}}");
    let message = format!("`{{Self}}` must be `Clone`, because {rows} can both take one event");
    quote! {
        #[diagnostic::on_unimplemented(message = #message, label = "this row needs a copy of its own")]
        trait __SharedEvent {
            fn __copy(&self) -> Self;
        }

        #[diagnostic::do_not_recommend]
        impl<__E: ::core::clone::Clone> __SharedEvent for __E {
            fn __copy(&self) -> Self {
                ::core::clone::Clone::clone(self)
            }
        }
    }
}

/// The tests of an arm that don't depend on what earlier rows have done with the event.
pub fn own_tests<'a>(arm: &'a Arm<'a>) -> impl Iterator<Item = &'a Test<'a>> {
    (arm.tests.iter()).filter(|test| !matches!(test, Test::Offered(_) | Test::Untaken(_)))
}
