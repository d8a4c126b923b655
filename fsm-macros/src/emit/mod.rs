//! The plan printed as Rust, with a folder for each kind of output.
//!
//! Tokens made here have the hygiene of the runtime's `macro_rules!` front, so the user's code
//! can't see their locals. Items have no hygiene, and a `const` would capture a local, so all
//! that is generated starts with `__`. The runtime's hidden module is imported as `__fsm`.

mod api;
mod behaviour;
mod describe;
#[cfg_attr(not(any(feature = "serde", test)), path = "save/absent.rs")]
mod save;
mod serde_attrs;
mod shared;
mod types;

use proc_macro2::TokenStream;
use quote::quote;

use self::api::{accessors, calls};
use self::behaviour::moving::{change, several, steps, transition};
use self::behaviour::{accepts, dispatch, failures, hooks, poll, rules, runs, script};
use self::describe::{explore, inspect};
pub use self::shared::names::unknown_type;
use self::shared::printer::Printer;
use self::shared::{active, editor, names};
use self::types::{defaults, enums, ids, next, storage};
use crate::plan::Plan;

/// All the user's code comes before anything that quotes it as text or depends on its details. An editor
/// completes by expanding twice, with and without a marker at the cursor, and matching up the offsets.
pub fn machine<'m>(plan: &'m Plan<'m>, runtime: TokenStream, has_errors: bool) -> TokenStream {
    let p = &Printer::new(plan, runtime, has_errors);
    let (unresolved, enums) = (editor::unresolved_names(p), enums::all(p));
    let (inner, aliases) = &p.among_user_code();
    let own_code = p.inherent_impl([
        dispatch::handle_event(inner),
        hooks::methods(inner),
        script::methods(inner),
        runs::own_methods(inner),
        defaults::methods(p),
        poll::fallible_method(inner),
        failures::method(inner),
    ]);
    let rules = rules::rules(inner);
    let (chart, stop, saves) = (rules::chart(p), rules::stop(p), save::impls(p));
    let (inspect, explore) = (inspect::impls(p), explore::impls(p));
    let helpers = p.inherent_impl([
        accepts::method(inner),
        accessors::methods(p),
        several::method(p),
        transition::pop_method(p),
        change::methods(p),
        defaults::state_methods(p),
        rules::leaf_state_method(p),
        steps::methods(p),
        active::methods(p),
    ]);
    let behaviour = p.with_runtime([
        aliases.clone(),
        own_code,
        rules,
        helpers,
        chart,
        stop,
        next::names_impl(p),
        dispatch::shared_event_trait(p),
        storage::slot_names(p),
        saves,
        inspect,
        explore,
    ]);
    let (next, storage) = (next::declaration(p), storage::declaration(p));
    let api = p.with_runtime([calls::methods(p), ids::impls(p)]);
    let unnamed = names::clash_of_unnamed(p.machine.syntax);
    quote!(#unresolved #unnamed #enums #behaviour #next #storage #api)
}
