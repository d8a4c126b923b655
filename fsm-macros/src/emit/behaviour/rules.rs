//! The impls through which the runtime drives the machine and asks about it.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::behaviour::moving::steps::{Ends, Steps};
use crate::emit::behaviour::moving::{change, follow, transition};
use crate::emit::behaviour::{dispatch, failures, finishing, moments, poll, runs, sync, timers};
use crate::emit::describe::{graph, inspect};
use crate::emit::shared::printer::Printer;
use crate::plan::STEPS_PER_LEAF;

pub fn rules(p: &Printer) -> TokenStream {
    let (event, next, context) = (&p.types.event, p.next_type(), &p.context);
    let (ty, param) = (&context.rules_type, &context.rules.param);
    let header = p
        .types
        .machine
        .impl_header(Some(quote!(__fsm::Rules<#ty, #event>)), &context.generics);
    let limit = (p.plan.limit != STEPS_PER_LEAF)
        .then(|| Literal::u32_unsuffixed(p.plan.limit))
        .into_iter();
    let (moment, dispatch) = (p.moment_param(), dispatch::call(p));
    let function = p.function();
    let recovers = p.plan.failures.is_some();
    let polls = poll::is_needed(p) || !p.plan.scripts.is_empty();
    let parts = [
        (polls || recovers || p.slots.queues_events()).then(|| quote!(NEEDS_LOOP)),
        p.slots.requests.then(|| quote!(HAS_REQUESTS)),
        p.slots.stack.map(|_| quote!(HAS_STACK)),
        recovers.then(|| quote!(RECOVERS)),
        (p.slots.has_seen_timers()).then(|| quote!(HAS_CHANGING_TIMERS)),
    ];
    let parts = parts.iter().flatten();
    let methods = [
        poll::method(p),
        poll::scripts_method(p),
        runs::rules_methods(p),
        timers::method(p),
        moments::arrive(p),
        follow::method(p),
        Some(transition::general(p)),
        begin(p),
        update(p),
        queues(p),
        sync::methods(p),
        failures::rules_methods(p),
        Some(bookkeeping(p)),
    ];
    quote! {
        #header {
            #(const LIMIT: u32 = #limit;)*
            #(const #parts: bool = true;)*

            #[inline(always)]
            #function dispatch(&mut self, __event: #event, #moment, #param) -> __fsm::Outcome<#next, #event> {
                #dispatch
            }

            #(#methods)*
        }
    }
}

fn begin(p: &Printer) -> Option<TokenStream> {
    let ends = Ends::One {
        from: None,
        to: TokenStream::new(),
    };
    let (param, steps) = (
        &p.context.rules.param,
        Steps::of_hooks(p, ends).print(&p.plan.start),
    );
    let (function, moment) = (p.function(), p.moment_param());
    p.slots.started.then(|| {
        quote! {
            #[inline(always)]
            fn has_started(&self) -> bool {
                self.started
            }

            #[inline]
            #function begin(&mut self, #moment, #param) {
                self.started = true;
                #steps
            }
        }
    })
}

fn update(p: &Printer) -> Option<TokenStream> {
    let (time, param) = (p.time_type(), &p.context.rules.param);
    let function = p.function();
    let body = p.in_present(Steps::of_update(p).print(&p.plan.update));
    (!body.is_empty()).then(
        || quote!(#[inline(always)] #function update(&mut self, __dt: __fsm::Dt<#time>, #param) { #body }),
    )
}

/// One for each queue, which holds if it has an event to handle.
fn waiting_tests(p: &Printer) -> Vec<TokenStream> {
    let tests = [
        p.slots.raised.map(|_| quote!(self.raised.has_items())),
        p.slots
            .deferred
            .map(|_| quote!(self.deferred.released.has_any())),
    ];
    tests.into_iter().flatten().collect()
}

fn queues(p: &Printer) -> Option<TokenStream> {
    let (slots, event, time, depth) = (p.slots, &p.types.event, p.time_type(), p.stack_depth());
    let waiting = waiting_tests(p);
    let raised = slots.raised.map(|_| {
        quote! {
            #[inline(always)]
            fn take_raised(&mut self) -> __fsm::Option<#event> {
                self.raised.pop_front()
            }
        }
    });
    let withhold =
        (slots.deferrals_expire).then(|| quote!(self.deferred.withhold_expired(__moment, #depth);));
    let deferred = slots.deferred.map(|_| {
        quote! {
            #[inline(always)]
            fn has_deferred_event(&self) -> bool {
                self.deferred.has_any()
            }

            #[inline(always)]
            fn take_released(&mut self, __moment: &__fsm::Moment<#time>) -> __fsm::Option<#event> {
                #withhold
                self.deferred.take_released()
            }

            #[inline(always)]
            fn retry(&mut self) {
                self.deferred.retry(#depth);
            }
        }
    });
    slots.queues_events().then(|| {
        quote! {
            #[inline(always)]
            fn has_waiting_event(&self) -> bool {
                #(#waiting)||*
            }

            #raised #deferred
        }
    })
}

fn bookkeeping(p: &Printer) -> TokenStream {
    let (next, ty) = (p.next_type(), &p.context.rules_type);
    let allows = change::can_refuse(p).then(|| {
        quote! {
            #[inline]
            fn allows(&self, __next: &#next) -> bool {
                self.__allows(__next)
            }
        }
    });
    let request = p.slots.requests.then(|| {
        quote! {
            #[inline]
            fn drop_request(&mut self) {
                self.request = __fsm::Request::NONE;
            }
        }
    });
    let failure = p.machine.can_fail().then(|| {
        quote! {
            #[inline]
            fn has_failed(__call: &#ty) -> bool {
                __call.has_failed()
            }
        }
    });
    quote!(#allows #request #failure)
}

pub fn chart(p: &Printer) -> TokenStream {
    let (id, state, next, time) = (&p.names.id, &p.types.state, p.next_type(), p.time_type());
    let header = p.types.machine.impl_header(Some(quote!(__fsm::Chart)), &[]);
    let (runtime, clock, graph) = (&p.runtime, clock_method(p), graph::value(p));
    let (finished, clocks) = (finishing::method(p), moments::each_clock(p));
    let room = failures::room_method(p);
    let (leaf, leaf_state) = match p.tree.has_regions {
        true => (
            quote!(self.state.leaves[__lane]),
            quote!(Self::__leaf_state(&self.state, __lane)),
        ),
        false => (p.now().leaves, quote!(&self.state)),
    };
    quote! {
        #header {
            type Id = #id;
            type State = #state;
            type Next = #next;
            type Time = #time;
            const GRAPH: #runtime::graph::Graph<#id> = #graph;

            #[inline]
            fn leaf(&self, __lane: usize) -> #id { #leaf }

            #[inline]
            fn leaf_state(&self, __lane: usize) -> &#state { #leaf_state }

            #clock
            #clocks
            #finished
            #room
        }
    }
}

/// A lane whose leaves have no fields keeps only an id, so its states are constants.
pub fn leaf_state_method(p: &Printer) -> TokenStream {
    let (tree, state) = (p.tree, &p.names.state);
    if !tree.has_regions {
        return TokenStream::new();
    }
    let arms = p
        .slots
        .lanes
        .iter()
        .zip(&tree.lanes)
        .flat_map(|(slots, leaves)| match slots.data {
            Some(slot) => {
                let (ids, slot) = (p.ids(leaves), p.slot(slot));
                vec![quote!(#ids => __regions.data[#slot].as_ref().unwrap())]
            }
            None => (tree.states_of(leaves))
                .map(|leaf| {
                    let (id, variant) = (p.id(leaf), p.variant(leaf));
                    quote!(#id => &#state::#variant)
                })
                .collect(),
        });
    let others = tree.is_nested().then(|| quote!(_ => __fsm::unreachable!()));
    let (regions, state) = (
        crate::emit::types::storage::state_field(p, &quote!(__fsm)).ty,
        &p.types.state,
    );
    quote! {
        #[inline]
        fn __leaf_state<'__r>(__regions: &'__r #regions, __lane: usize) -> &'__r #state {
            match __regions.leaves[__lane] { #(#arms,)* #others }
        }
    }
}

fn clock_method(p: &Printer) -> Option<TokenStream> {
    let tree = p.tree;
    let mut by_level = std::collections::BTreeMap::<_, Vec<_>>::new();
    for state in (0..tree.states.len()).filter(|state| p.slots.is_clocked[*state]) {
        by_level
            .entry(tree.level(state))
            .or_default()
            .push(p.id(state));
    }
    let clock = |level| {
        p.slots
            .level(level)
            .clock
            .map(|slot| p.reading(p.clock(slot)))
    };
    let (first, _) = by_level.first_key_value()?;
    let body = if by_level.len() == 1 && !p.slots.is_clocked.contains(&false) {
        let clock = clock(*first);
        quote!(__fsm::Some(#clock))
    } else {
        let arms = by_level.iter().map(|(level, ids)| {
            let clock = clock(*level);
            quote!(#(#ids)|* => __fsm::Some(#clock),)
        });
        let others = (p.slots.is_clocked.contains(&false)).then(|| quote!(_ => __fsm::None));
        quote!(match __id { #(#arms)* #others })
    };
    let (id, time) = (&p.names.id, p.time_type());
    Some(quote!(#[inline] fn clock(&self, __id: #id) -> __fsm::Option<#time> { #body }))
}

pub fn stop(p: &Printer) -> TokenStream {
    let context = &p.context;
    let (ty, param, output) = (
        &context.named_type,
        &context.named_param,
        context.result(quote!(())),
    );
    let output = p.machine.can_fail().then_some(output).into_iter();
    let name = match p.machine.syntax.context {
        Some(_) => quote!(__fsm::Stop<#ty #(, #output)*>),
        None => quote!(__fsm::StopAlone #(<#output>)*),
    };
    let ends = Ends::One {
        from: None,
        to: p.id(p.tree.initial_leaf(0)),
    };
    let mut steps = p.in_present(Steps::of_hooks(p, ends).print(&p.plan.stop));
    if p.slots.started && !steps.is_empty() {
        steps = quote!(if self.started { #steps });
    }
    let (header, result) = (
        p.types.machine.impl_header(Some(name), &context.generics),
        context.returns_nothing(),
    );
    let steps = inspect::stop(p, steps);
    let body = context.attempt(quote!(#steps *self = Self::new();));
    if p.machine.syntax.is_async {
        return async_calls(p, &body);
    }
    quote!(#header { #[inline] fn stop(&mut self, #param) #result { #body } })
}

/// `stop` and `sync`, which other machines have from the prelude.
fn async_calls(p: &Printer, stop: &TokenStream) -> TokenStream {
    let context = &p.context;
    let (param, result) = (&context.public.param, context.returns_nothing());
    let head = quote!(sync(&mut self, __other: &Self, #param));
    let (signature, sync) = context.handing_over(head, None, "sync", &[quote!(__other)]);
    // With `for`, a machine that isn't `Clone` is an error only where `sync` is called.
    p.inherent_impl([quote! {
        /// Runs the `exit` hooks of the active and then the suspended states, and leaves a machine equal to a new one.
        pub async fn stop(&mut self, #param) #result { #stop }

        /// Makes this machine equal to the other, and runs the hooks between the two.
        pub fn #signature where for<'any> Self: ::core::clone::Clone { #sync }
    }])
}
