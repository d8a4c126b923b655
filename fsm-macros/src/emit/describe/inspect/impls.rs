//! The impls through which the inspector reads a machine and gives it orders.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::description::{self, Events, can_force, can_send};
use super::tag;
use crate::emit::behaviour::code::Site;
use crate::emit::behaviour::patterns::Scrutinee;
use crate::emit::shared::attrs;
use crate::emit::shared::printer::{Printer, number};
use crate::emit::types::{defaults, next};
use crate::model::StateId;
use crate::plan::{Script, Wait};
use crate::rust::token;
use crate::syntax::Until;

pub fn all(p: &Printer) -> TokenStream {
    if !p.machine.is_inspected {
        return TokenStream::new();
    }
    let (event, time) = (&p.types.event, p.time_type());
    let header = |name| p.types.machine.impl_header(Some(name), &[]);
    let (probed, inspected) = (
        header(quote!(__inspect::Probed)),
        header(quote!(__inspect::Inspected<#event>)),
    );
    let never = quote!(__fsm::unreachable!());
    // A machine with mistakes never runs, and more code could only repeat them.
    let events = (!p.has_errors).then(|| Events::new(p));
    let description = events.as_ref().map(|events| {
        let description = description::machine(p, events);
        quote! {
            static __DECLARED: __declared::Machine = #description;
            __declared::enrol!(__DECLARED);
        }
    });
    let (declared, note_event, of_probed, of_inspected) = match &events {
        Some(events) => (
            quote!(&__DECLARED),
            note_event(p, events),
            [tag(p), times(p), texts(p)].into_iter().collect(),
            orders(p).into_iter().chain(queues(p)).collect(),
        ),
        None => (never.clone(), never, TokenStream::new(), TokenStream::new()),
    };
    let leaves = (0..p.tree.lanes.len()).map(|lane| {
        let (leaf, lane) = (p.now().leaf(lane), number(lane));
        quote!(__inspect::occupant(#leaf, #lane, &mut __each);)
    });
    quote! {
        #[allow(unused, deprecated, clippy::all, clippy::pedantic, clippy::nursery)]
        const _: () = {
            use __fsm::inspect::{self as __inspect, WithDebug as _, WithoutDebug as _, declared as __declared};

            #description

            #probed {
                #[inline(always)]
                fn declared() -> &'static __declared::Machine { #declared }

                #[inline(always)]
                fn leaves(&self, mut __each: impl ::core::ops::FnMut(u16)) {
                    #(#leaves)*
                }

                #of_probed
            }

            #inspected {
                #[inline(always)]
                fn as_number(__time: #time) -> f64 {
                    __inspect::Number::as_number(__time)
                }

                #[inline(always)]
                fn of_seconds(__seconds: f64) -> __fsm::Option<#time> {
                    __inspect::Number::of_seconds(__seconds)
                }

                fn note_event(__event: &#event, __origin: __inspect::Origin) { #note_event }

                #of_inspected
            }
        };
    }
}

/// The value behind this reference, or the stand-in if it has no `Debug`.
fn shown(reference: TokenStream, stand_in: TokenStream) -> TokenStream {
    quote!((&__inspect::Shown(#reference)).or(&#stand_in))
}

fn shown_event() -> TokenStream {
    shown(quote!(__event), quote!(__inspect::Plain("_")))
}

fn tag(p: &Printer) -> TokenStream {
    let field = format_ident!("{}", tag::FIELD);
    let method = tag::is_stored(p).then(|| quote! {
        #[inline(always)]
        fn with_tag<__T>(&mut self, __work: impl ::core::ops::FnOnce(&mut __inspect::Tag) -> __T) -> __T {
            __work(&mut self.#field)
        }
    });
    quote!(#method)
}

fn times(p: &Printer) -> TokenStream {
    let note = |state: TokenStream, lane: usize| {
        let lane = number(lane);
        quote!(__inspect::note_clock(self, #state, #lane, __snapshot);)
    };
    let parents = p
        .tree
        .parents()
        .filter(|parent| p.slots.is_clocked[*parent]);
    let parents = parents.map(|parent| {
        let (is_active, note) = (
            p.now().has(parent),
            note(p.id(parent), p.tree[parent].lane()),
        );
        quote!(if #is_active { #note })
    });
    let has_clocks = |lane: &usize| {
        p.tree
            .states_of(&p.tree.lanes[*lane])
            .any(|leaf| p.slots.is_clocked[leaf])
    };
    let leaves = (0..p.tree.lanes.len())
        .filter(has_clocks)
        .map(|lane| note(p.now().leaf(lane), lane));
    let scripts = p.plan.scripts.iter().map(|it| script(p, it));
    quote! {
        #[inline(always)]
        fn times(&self, __snapshot: &mut __inspect::Snapshot<'_>) {
            #(#parents)* #(#leaves)*
            #(#scripts)*
        }
    }
}

fn script(p: &Printer, script: &Script) -> Option<TokenStream> {
    let level = p.tree.level(script.state);
    let own = p.slots.level(level).script?;
    let length = |wait: &Wait| match wait.until {
        Until::Time(_) if wait.keeps_length() => own.length.map(|slot| p.kept_length(slot)),
        // A constant's name may be that of one of the script's own items, which aren't in scope here.
        Until::Time(code)
            if script.items.is_empty() || !token::any_deep(code, &|it| it.name().is_some()) =>
        {
            Some(Site::new(p, level).expression(code))
        }
        _ => None,
    };
    let (state, timer, time) = (number(script.state), p.clock(own.timer), p.time_type());
    let arms = script.waits.iter().enumerate().map(|(at, wait)| {
        let length = length(wait).map_or(quote!(__fsm::None), |it| quote!(__fsm::Some(#it)));
        let (position, at) = (number(at + 1), number(at));
        let cfgs = wait.cfgs.iter().copied().flatten();
        quote!(#(#cfgs)* #position => __inspect::note_wait::<#time>(__snapshot, #state, #at, #timer, #length),)
    });
    let (is_active, slot) = (p.now().has(script.state), p.slot(own.at));
    Some(quote!(if #is_active { match self.scripts.at[#slot] { #(#arms)* _ => {} } }))
}

fn texts(p: &Printer) -> TokenStream {
    let (slots, states) = (p.slots, 0..p.tree.states.len());
    let fields = states
        .filter(|state| !p.tree[*state].fields.is_empty())
        .map(|state| fields(p, state));
    let (event, state) = (
        shown_event(),
        shown(quote!(__state), p.id_behind(quote!(__state))),
    );
    let waiting = |queue: TokenStream, each: TokenStream, shown: &TokenStream| quote!(#each { __snapshot.waiting(__inspect::Queue::#queue, #shown); });
    let queues = [
        slots.stack.map(|_| {
            waiting(
                quote!(Stack),
                quote!(for __state in self.suspended()),
                &state,
            )
        }),
        slots.raised.map(|_| {
            waiting(
                quote!(Raised),
                quote!(for __event in __inspect::raised(&self.raised)),
                &event,
            )
        }),
        slots.deferred.map(|_| {
            waiting(
                quote!(Deferred),
                quote!(for __event in __inspect::deferred(&self.deferred)),
                &event,
            )
        }),
        slots.requests.then(|| {
            waiting(
                quote!(Request),
                quote!(if let __fsm::Some(__state) = __inspect::requested(&self.request)),
                &state,
            )
        }),
    ];
    quote!(fn texts(&self, __snapshot: &mut __inspect::Snapshot<'_>) { #(#fields)* #(#queues)* })
}

fn fields(p: &Printer, state: StateId) -> TokenStream {
    let names: Vec<_> = p.tree[state]
        .fields
        .iter()
        .map(|field| field.name)
        .collect();
    let values: Vec<_> = (0..names.len())
        .map(|at| format_ident!("__field{at}"))
        .collect();
    let (members, texts) = (
        names.iter().map(|name| name.generated()),
        names.iter().map(|name| name.text),
    );
    let scrutinee = Scrutinee::new(p, &[], [state].into_iter());
    let pattern = scrutinee.pattern(None, None, &vec![(state, quote!(#(#members: #values),*))]);
    let (value, state) = (
        scrutinee.expression(&quote!(self), &quote!(&)),
        number(state),
    );
    let shown = values
        .iter()
        .map(|value| shown(quote!(#value), quote!(__inspect::Plain("_"))));
    quote!(if let #pattern = #value { #(__snapshot.field(#state, #texts, #shown);)* })
}

fn note_event(p: &Printer, events: &Events) -> TokenStream {
    let declared = p
        .machine
        .events
        .iter()
        .map(|event| (TokenStream::new(), event.name));
    // A variant of a shared enum may exist only under its row's `cfg`.
    let rows = p
        .machine
        .rows
        .iter()
        .filter(|_| p.machine.syntax.shared_events.is_some());
    let shared = rows.flat_map(|row| {
        let names = row
            .trigger
            .event_patterns()
            .iter()
            .filter_map(|pattern| pattern.name);
        names.map(|name| (attrs::passed(row.attrs, |attr| attr.word == "cfg"), name))
    });
    let arms = declared.chain(shared).map(|(cfg, name)| {
        let (event, variant, number) = (
            &p.names.event,
            name.generated(),
            number(events.number(name)),
        );
        quote!(#cfg #event::#variant { .. } => __fsm::Some(#number),)
    });
    let shown = shown(
        quote!(__event),
        quote!(__inspect::event_name::<Self>(__number)),
    );
    quote! {
        let __number = match __event { #(#arms)* _ => __fsm::None };
        __inspect::note_event(__origin, __number, #shown);
    }
}

fn orders(p: &Printer) -> TokenStream {
    let (event, name, next) = (&p.types.event, &p.names.event, p.next_type());
    let plain = p
        .machine
        .events
        .iter()
        .enumerate()
        .filter(|(at, _)| can_send(p, *at));
    let (numbers, variants): (Vec<_>, Vec<_>) = plain
        .map(|(at, it)| (number(at), it.name.generated()))
        .unzip();
    let send = (!numbers.is_empty()).then(|| {
        quote! {
            fn plain_event(__event: u16) -> __fsm::Option<#event> {
                match __event { #(#numbers => __fsm::Some(#name::#variants {}),)* _ => __fsm::None }
            }
        }
    });
    let leaves = p
        .tree
        .leaves
        .iter()
        .copied()
        .filter(|leaf| can_force(p, *leaf));
    let (numbers, states): (Vec<_>, Vec<_>) = leaves
        .map(|leaf| (number(leaf), defaults::of_state(p, leaf)))
        .unzip();
    let (state, forced) = (&p.types.state, next::forced(p, &quote!(__state)));
    quote! {
        #send

        fn default_target(__number: u16) -> __fsm::Option<#next> {
            let __state: #state = match __number { #(#numbers => #states,)* _ => return __fsm::None };
            __fsm::Some(#forced)
        }
    }
}

fn queues(p: &Printer) -> TokenStream {
    let (time, depth, shown) = (p.time_type(), p.stack_depth(), shown_event());
    let expiring = p.slots.deferrals_expire.then(|| {
        quote! {
            fn note_expiring(&self, __moment: &__fsm::Moment<#time>) {
                for __event in __inspect::expiring(&self.deferred, __moment, #depth) {
                    __inspect::note_expired(#shown);
                }
            }
        }
    });
    let request = p.slots.requests.then(|| {
        quote! {
            fn has_request(&self) -> bool {
                __inspect::requested(&self.request).is_some()
            }
        }
    });
    quote!(#expiring #request)
}
