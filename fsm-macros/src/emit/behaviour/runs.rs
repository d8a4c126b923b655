//! The machines that scripts run. Each such script has a method that passes an order on to the
//! machine that it stands at, another for the loop's chores, and a third for `sync`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::code::{Site, near};
use crate::emit::behaviour::patterns::Scrutinee;
use crate::emit::behaviour::{blame, hooks};
use crate::emit::shared::attrs::cfgs;
use crate::emit::shared::printer::{Printer, number};
use crate::model::StateId;
use crate::plan::Script;
use crate::syntax::{HookKind, Run};

fn scripts<'p>(p: &'p Printer) -> impl Iterator<Item = &'p Script<'p>> {
    (p.plan.scripts.iter()).filter(|script| script.runs().next().is_some())
}

/// The method that passes an order on, and says whether the machine took a step.
pub fn order_method(p: &Printer, state: StateId) -> Ident {
    p.names.method("order_run", state)
}

/// The arguments for the [`order_method`].
pub fn order(variant: &TokenStream) -> [TokenStream; 2] {
    [quote!(__fsm::Order::#variant), quote!(__moment)]
}

/// A call of it from the machine's own code. An error is that of the state which runs the machine.
pub fn give(p: &Printer, state: StateId, variant: &TokenStream) -> TokenStream {
    let owner = blame::state(p.id(state));
    blame::call_for(p, owner, &order_method(p, state), &order(variant))
}

pub fn own_methods(p: &Printer) -> TokenStream {
    scripts(p).filter_map(|script| methods(p, script)).collect()
}

fn methods(p: &Printer, script: &Script) -> Option<TokenStream> {
    let (state, context, time) = (script.state, &p.context, p.time_type());
    let own = p.slots.level(p.tree.level(state)).script?;
    let (slot, timer, idle) = (
        p.slot(own.at),
        p.clock(own.timer),
        context.ok(quote!(false)),
    );
    let arms = |call: &dyn Fn(usize, &Run) -> TokenStream| {
        let runs = script.runs().filter(|_| script.compiles());
        let arms = runs.map(|(position, wait, run)| {
            let (cfgs, at, call) = (cfgs(&wait.cfgs), number(position), call(position, run));
            quote!(#cfgs #at => #call,)
        });
        arms.collect::<TokenStream>()
    };
    let orders = arms(&|position, run| obey(p, state, position, run));
    let chores = arms(&|_, run| nested(p, state, run, &quote!(tend), &quote!(__chore)));
    let sweeps = arms(&|_, run| sweep(p, state, run));
    let sweep = p.names.method("sweep_run", state);
    let futures = script
        .runs()
        .filter_map(|(position, _, run)| future(p, state, position, run));
    let futures: TokenStream = futures.filter(|_| script.compiles()).collect();

    let (name, tend, lints) = (
        order_method(p, state),
        p.names.method("tend_run", state),
        hooks::lints(p, state),
    );
    let (fields, tended_fields) = (
        hooks::bind_fields(p, state, script.hook, Some(&idle)),
        hooks::bind_fields(p, state, script.hook, None),
    );
    let (snapshot, function, moment, param) = (
        p.take_snapshot(),
        p.function(),
        p.moment_param(),
        &context.user.param,
    );
    let (answer, went, error) = (
        context.result(quote!(bool)),
        context.ok(quote!(__went)),
        context.error_type(),
    );
    let question = p.machine.can_fail().then(|| quote!(__result?;));
    Some(quote! {
        #lints
        #[allow(unreachable_code, unused_variables, clippy::match_single_binding)]
        #[inline(always)]
        #function #name(&mut self, __order: __fsm::Order<#time>, #moment, #param) -> #answer {
            if __moment.is_before(__order, #timer) { return #idle; }
            #snapshot #fields
            let (__ran, __result): (_, __fsm::Result<(), #error>) = match self.scripts.at[#slot] { #orders _ => return #idle };
            let __went = self.scripts.ran(#slot, __ran, &mut #timer, __moment);
            #question
            #went
        }

        #lints
        #[allow(unused_variables, clippy::single_match, clippy::match_single_binding)]
        #[inline(always)]
        fn #tend(&mut self, __chore: &mut __fsm::Chore<'_, #time>, #param) {
            #snapshot #tended_fields
            match self.scripts.at[#slot] { #chores _ => {} }
        }

        #lints
        #[allow(unreachable_code, unused_variables, irrefutable_let_patterns, clippy::match_single_binding)]
        #function #sweep(&mut self, __sweep: &mut __fsm::Sweep, __twin: __fsm::Option<&mut Self>, #param) -> #answer {
            let __twin = __twin.filter(|__twin| __twin.scripts.at[#slot] == self.scripts.at[#slot]);
            #snapshot #fields
            let __result: __fsm::Result<(), #error> = match self.scripts.at[#slot] { #sweeps _ => return #idle };
            #question
            #idle
        }

        #futures
    })
}

/// Takes `sync` into the machine, beside the one in the same field of `__twin`.
fn sweep(p: &Printer, state: StateId, run: &Run) -> TokenStream {
    let owner = p.tree.field_owner(state, run.field.text);
    let field = run.field.generated();
    let fields = Vec::from_iter(owner.map(|owner| (owner, quote!(#field: __twin, ..))));
    let scrutinee = Scrutinee::new(p, &[], owner.into_iter());
    let (pattern, value) = (
        scrutinee.pattern(None, None, &fields),
        scrutinee.expression(&quote!(__twin), &quote!(&mut)),
    );
    // With the field's span, as the compiler may blame this argument for a machine that doesn't fit.
    let twin = Ident::new("__twin_field", run.field.token.span());
    let call = nested(p, state, run, &quote!(sweep), &quote!(__sweep, #twin));
    let awaited = &p.context.awaited;
    quote!({
        let #twin = __twin.and_then(|__twin| if let #pattern = #value { __fsm::Some(__twin) } else { __fsm::None });
        #call #awaited
    })
}

fn obey(p: &Printer, state: StateId, position: usize, run: &Run) -> TokenStream {
    let (field, context, awaited) = (run.field, &p.context.user.arg, &p.context.awaited);
    if !has_future(p, run) {
        let call = nested(p, state, run, &quote!(obey), &quote!(__order, __moment));
        return quote!(#call #awaited);
    }
    let name = future_name(p, state, position);
    quote!(Self::#name(#field, __order, __moment, #context).await)
}

/// All the methods name the trait alike, so that the compiler reports a machine that doesn't fit only once.
fn nested(
    p: &Printer,
    state: StateId,
    run: &Run,
    method: &TokenStream,
    arguments: &TokenStream,
) -> TokenStream {
    let site = Site {
        is_read_only: true,
        ..Site::new(p, p.tree.level(state))
    };
    let context = match run.context {
        Some(code) => site.expression(code),
        None => match &p.machine.syntax.context {
            Some(context) => {
                let mut name = context.name.ident.clone();
                name.set_span(name.span().located_at(run.field.token.span()));
                quote!(#name)
            }
            None => quote_spanned!(near(Some(run.field.token))=> &mut __fsm::NoContext),
        },
    };
    let method = method.clone().into_iter().map(|mut name| {
        name.set_span(run.field.token.span());
        name
    });
    let (field, error, time) = (run.field, p.context.error_type(), p.time_type());
    quote_spanned! {field.token.span()=>
        __fsm::Nested::<_, #error, #time, _>::#(#method)*(#field, #arguments, __fsm::context_to_run_with(#context))
    }
}

/// An `async fn` that held the runtime's future itself couldn't be shown to be `Send` if an error type has a
/// lifetime. So that comes from a plain function, unless it may borrow a context that is made on the spot.
fn has_future(p: &Printer, run: &Run) -> bool {
    p.machine.syntax.is_async
        && p.machine.can_fail()
        && run.context.is_none()
        && !p.context.user.arg.is_empty()
}

fn future_name(p: &Printer, state: StateId, position: usize) -> Ident {
    format_ident!("{}_{position}", order_method(p, state))
}

fn future(p: &Printer, state: StateId, position: usize, run: &Run) -> Option<TokenStream> {
    let field = run.field;
    let owner = p
        .tree
        .field_owner(state, field.text)
        .filter(|_| has_future(p, run))?;
    let (name, ty) = (
        future_name(p, state, position),
        p.field_type(p.tree[owner].field(field.text)?.ty),
    );
    let (time, moment, param, error) = (
        p.time_type(),
        p.moment_param(),
        &p.context.user.param,
        p.context.error_type(),
    );
    let call = nested(p, state, run, &quote!(obey), &quote!(__order, __moment));
    Some(quote! {
        fn #name(#field: &mut #ty, __order: __fsm::Order<#time>, #moment, #param)
            -> impl ::core::future::Future<Output = (__fsm::Ran, __fsm::Result<(), #error>)> { #call }
    })
}

/// Methods of the runtime's trait.
pub fn rules_methods(p: &Printer) -> Option<TokenStream> {
    scripts(p).next()?;
    let (param, context) = p.context.for_reading_rules();
    let chores = scripts(p).map(|script| {
        let (is_active, name, context) = (
            p.now().has(script.state),
            p.names.method("tend_run", script.state),
            &p.context.user.arg,
        );
        quote!(if #is_active { self.#name(__chore, #context); })
    });
    let rows = scripts(p).map(|script| {
        let (is_active, call) = (
            p.now().has(script.state),
            give(p, script.state, &quote!(Rows)),
        );
        let went = p
            .context
            .if_true(&call, &quote!(return true;), &quote!(false));
        quote!(if #is_active { #went })
    });
    let (time, function, moment, rules_param) = (
        p.time_type(),
        p.function(),
        p.moment_param(),
        &p.context.rules.param,
    );
    let sweeps = scripts(p).map(|script| {
        let (id, name) = (
            p.id(script.state),
            p.names.method("sweep_run", script.state),
        );
        let call = blame::call_for(
            p,
            blame::state(id.clone()),
            &name,
            &[quote!(__sweep), quote!(__twin)],
        );
        quote!(#id => { #call; })
    });
    let (count, id) = (scripts(p).count(), &p.names.id);
    let breadth = number(if p.tree.has_regions || p.tree.is_nested() {
        count
    } else {
        1
    });
    Some(quote! {
        const BREADTH: u32 = #breadth;

        #[inline(always)]
        fn tend_runs(&mut self, __chore: &mut __fsm::Chore<'_, #time>, #param) { #context #(#chores)* }

        #[inline(always)]
        #function poll_runs(&mut self, #moment, #rules_param) -> bool { #(#rows)* false }

        #[allow(unreachable_patterns, clippy::single_match)]
        #[inline]
        #function sweep_run(&mut self, __id: #id, __sweep: &mut __fsm::Sweep, __twin: __fsm::Option<&mut Self>, #rules_param) {
            match __id { #(#sweeps)* _ => {} }
        }
    })
}

/// A statement that has this kind of hook run in the machine that the state is running.
pub fn hook(p: &Printer, kind: HookKind, state: StateId) -> TokenStream {
    let variant = match kind {
        HookKind::Enter => quote!(Begin),
        HookKind::Exit => quote!(Exit),
        HookKind::Update => quote!(Update(__dt)),
        HookKind::Pause => quote!(Pause),
        HookKind::Resume => quote!(Resume),
    };
    let call = give(p, state, &variant);
    quote!(#call;)
}
