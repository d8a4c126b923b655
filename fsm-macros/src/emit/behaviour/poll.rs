//! `poll`: the rows without an event, as arms of a `match` on the state; and `poll_scripts`.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use crate::emit::behaviour::arms::{Heads, arrow, hold};
use crate::emit::behaviour::blame;
use crate::emit::behaviour::body::Body;
use crate::emit::behaviour::finishing;
use crate::emit::behaviour::moving::change;
use crate::emit::behaviour::runs;
use crate::emit::describe::inspect::probes;
use crate::emit::shared::pieces::{self, Match};
use crate::emit::shared::printer::Printer;
use crate::emit::types::next;
use crate::model::StateId;
use crate::plan::{Arm, Begins, Hold, Pass, PollStep};

pub fn is_needed(p: &Printer) -> bool {
    !p.plan.polls.steps.is_empty()
}

/// The method of the runtime's trait.
pub fn method(p: &Printer) -> Option<TokenStream> {
    if !is_needed(p) {
        return None;
    }
    let (moment, next, context) = (p.moment_param(), p.next_type(), &p.context);
    if !p.machine.can_fail() {
        return Some(with_rows(p, &quote!(poll), &context.rules_user_param));
    }
    let (param, call) = (
        &context.rules.param,
        blame::call_for(
            p,
            blame::noted(),
            &format_ident!("__poll"),
            &[quote!(__moment)],
        ),
    );
    let function = p.function();
    Some(quote! {
        #[inline(always)]
        #function poll(&mut self, #moment, #param) -> __fsm::Polled<#next> {
            #call.unwrap_or(__fsm::Polled::Idle)
        }
    })
}

/// With an `error` line, the rows need a method that returns a `Result`.
pub fn fallible_method(p: &Printer) -> TokenStream {
    match is_needed(p) && p.machine.can_fail() {
        true => with_rows(p, &quote!(__poll), &p.context.user.param),
        false => TokenStream::new(),
    }
}

fn with_rows(p: &Printer, name: &TokenStream, context: &TokenStream) -> TokenStream {
    let polls = &p.plan.polls;
    let steps = polls.steps.iter().map(|step| match step {
        PollStep::Request { priority, holds } => request(p, *priority, &polls.holds[..*holds]),
        PollStep::Pass(pass) => self::pass(p, pass),
    });
    let steps: TokenStream = match &pieces::cut(steps)[..] {
        [all] => all.clone(),
        pieces => pieces.iter().map(|piece| apart(p, piece)).collect(),
    };

    let mut arms = polls.passes().flat_map(|pass| &pass.arms);
    let has_statements = arms.any(|arm| !arm.row.body.is_lone_target());
    let after_return = has_statements.then(|| quote!(, unreachable_code, unused_labels));
    let unnested = p.allow_unnested();
    let (holds, snapshot) = ((0..polls.holds.len()).map(hold), p.take_snapshot());
    let (moment, next, idle) = (
        p.moment_param(),
        p.next_type(),
        p.context.ok(quote!(__fsm::Polled::Idle)),
    );
    let function = p.function();
    let polled = p.context.result(quote!(__fsm::Polled<#next>));
    quote! {
        #[allow(unreachable_patterns #after_return #unnested)]
        #[inline(always)]
        #function #name(&mut self, #moment, #context) -> #polled {
            #snapshot
            #(let mut #holds = false;)*
            #steps
            #idle
        }
    }
}

fn request(p: &Printer, priority: i32, holds: &[Hold]) -> TokenStream {
    let priority = match priority {
        i32::MIN => quote!(i32::MIN),
        _ => quote::ToTokens::into_token_stream(Literal::i32_unsuffixed(priority)),
    };
    let (next, leaf) = (next::forced(p, &quote!(__state)), p.id_of(quote!(__state)));
    let requested = p.context.ok(quote!(__fsm::Polled::Request(__next)));
    let mut take = match change::can_refuse_leaves(p) {
        true => {
            quote!(let __next = #next; if self.__allows(&__next) { return #requested; } __moment.refuse();)
        }
        false => quote!(let __next = #next; return #requested;),
    };
    if !holds.is_empty() {
        let is_clear = holds.iter().enumerate().map(|(at, it)| {
            let (is_holding, dropped) = (hold(at), it.dropped_requests(p.tree));
            let ids = p.tree.states_of(&dropped).map(|leaf| p.id(leaf));
            match dropped.len() == p.tree.leaves.len() {
                true => quote!(!#is_holding),
                false => quote!(!(#is_holding && __fsm::matches!(#leaf, #(#ids)|*))),
            }
        });
        take = quote!(if #(#is_clear)&&* { #take });
    }
    quote!(if let __fsm::Some(__state) = self.request.take_before(#priority) { #take })
}

fn pass<'p>(p: &'p Printer<'p>, pass: &'p Pass<'p>) -> TokenStream {
    let mut heads = Heads::new(p, pass, false);
    let arms: Vec<_> = pass.arms.iter().map(|it| arm(&mut heads, it)).collect();

    let (before, states) = heads.finish();
    let choice = Match {
        subject: &states,
        others: quote!(_),
        otherwise: Some(quote!({})),
    };
    let choice = choice.joined(arms, |later| apart(p, &later));
    quote!(#before #choice)
}

/// A block that runs a piece of a long poll, and returns what that finds.
fn apart(p: &Printer, piece: &TokenStream) -> TokenStream {
    let (context, next) = (&p.context, p.next_type());
    let (idle, found) = (quote!(__fsm::Polled::Idle), context.ok(quote!(__found)));
    let (end, result) = (
        context.ok(idle.clone()),
        context.result(quote!(__fsm::Polled<#next>)),
    );
    let polled = context.unwrapped(context.apart(&quote!({ #piece #end }), Some(&result)));
    quote!({ match #polled { #idle => {} __found => return #found } })
}

fn arm<'p>(heads: &mut Heads<'p>, arm: &'p Arm<'p>) -> TokenStream {
    let (p, (sources, first)) = (heads.p, heads.sources(arm));
    let attrs = heads.attrs(arm);
    let (guard, arrow) = (heads.guard(arm, first, &arm.tests, None), arrow(arm.row));
    let mut body = if arm.is_note {
        quote!({})
    } else {
        probes::before(
            p,
            arm.row,
            "Taken",
            begun(heads, arm, Body::new(p, arm).attempt()),
        )
    };
    if let Some(is_holding) = arm.holds.map(hold) {
        let is_resting = heads.is_resting(arm.row);
        let holds = probes::before(p, arm.row, "Holding", quote!(#is_holding = true));
        body = quote!(if #is_resting { #holds } else { #body });
    }
    quote!(#attrs #(#sources)|* #guard #arrow #body,)
}

/// The body, after the statement that says when its step begins.
fn begun(heads: &Heads, arm: &Arm, body: TokenStream) -> TokenStream {
    let body = match arm.polls_again {
        true => quote!({ __moment.poll_again(); #body }),
        false => body,
    };
    let any = |flags| finishing::any_flag(heads.p, || heads.active(), flags);
    let (cause, unless) = match &arm.begins {
        Begins::InPresent => return body,
        Begins::WithTimer { unless } => (quote!(__moment.is_timer_timely()), unless),
        Begins::After {
            finished,
            follows,
            unless,
        } => {
            let follows = follows.then(|| quote!(__moment.is_stirred()));
            let causes: Vec<_> = any(finished).into_iter().chain(follows).collect();
            if causes.is_empty() {
                return body;
            }
            (quote!(#(#causes)||*), unless)
        }
    };
    let begin = match any(unless) {
        Some(is_ahead) => quote!(__moment.begin_unless(#cause, #is_ahead);),
        None => quote!(__moment.begin(#cause);),
    };
    match arm.row.can_stay() {
        true => quote!({ #begin #body; __moment.end_row(); }),
        false => quote!({ #begin #body; }),
    }
}

/// The method of the runtime's trait.
pub fn scripts_method(p: &Printer) -> Option<TokenStream> {
    let idle = quote!(__fsm::Polled::Idle);
    let each = p.plan.scripts.iter().map(|script| {
        let (state, context) = (script.state, &p.context);
        let nested = p.tree[state].runs_machines().then(|| {
            let call = runs::give(p, state, &quote!(Scripts));
            context.if_true(&call, &quote!(return __fsm::Polled::Nested;), &idle)
        });
        let (call, note) = (
            blame::call_for(
                p,
                blame::state(p.id(state)),
                &p.names.method("script", state),
                &[quote!(__moment)],
            ),
            probes::script(p, state),
        );
        let own = context.if_true(&call, &quote!(#note return __fsm::Polled::Script;), &idle);
        (state, quote!(#nested #own))
    });
    let each = where_active(p, each);
    let (function, moment, param, next) = (
        p.function(),
        p.moment_param(),
        &p.context.rules.param,
        p.next_type(),
    );
    (!p.plan.scripts.is_empty()).then(|| {
        quote!(#[inline(always)] #function poll_scripts(&mut self, #moment, #param) -> __fsm::Polled<#next> { #each #idle })
    })
}

/// Runs the statements of each state that is active, in order. Leaves that exclude each other share a `match`.
pub fn where_active(
    p: &Printer,
    each: impl Iterator<Item = (StateId, TokenStream)>,
) -> TokenStream {
    let each: Vec<_> = each.collect();
    let lane_of_leaf = |state: StateId| p.tree[state].is_leaf().then(|| p.tree[state].lane());
    let groups = each.chunk_by(|(a, _), (b, _)| {
        lane_of_leaf(*a).is_some() && lane_of_leaf(*a) == lane_of_leaf(*b)
    });
    let groups = groups.map(|group| {
        let (first, code) = &group[0];
        if group.len() == 1 {
            let is_active = p.now().has(*first);
            return quote!(if #is_active { #code });
        }
        let leaf = p.now().leaf(p.tree[*first].lane());
        let arms = group.iter().map(|(state, code)| {
            let id = p.id(*state);
            quote!(#id => { #code })
        });
        let others = (group.len() < p.tree.states.len()).then(|| quote!(_ => {}));
        quote!(match #leaf { #(#arms)* #others })
    });
    groups.collect()
}
