//! The constant that tells the runtime the states' names, and where it keeps what belongs to each.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::cells::{Cells, SavedField, SavedState};
use super::keys::{old_row_keys, owners, row_key};
use super::waits;
use crate::emit::serde_attrs::serde_options;
use crate::emit::shared::printer::{Printer, number};
use crate::model::{Leaves, Row, Scope, StateId};
use crate::plan::{ScriptSlots, Slot};
use crate::rust::token::Token;
use crate::syntax::Code;

pub fn constant(p: &Printer, cells: &Cells) -> TokenStream {
    let (machine, has_regions) = (p.names.machine.to_string(), p.tree.has_regions_in(None));
    let states = (cells.states.iter().enumerate()).map(|(id, saved)| state(p, id, saved));
    let aliases = p.tree.states.iter().enumerate().flat_map(|(id, state)| {
        let (names, id) = (
            state.attrs.passed.iter().flat_map(serde_options),
            number(id),
        );
        names
            .filter_map(alias)
            .map(move |name| quote!((#name, #id)))
    });
    let rows = rows(p);
    quote! {
        __save::Schema {
            machine: #machine,
            states: &[#(#states),*],
            has_regions: #has_regions,
            aliases: &[#(#aliases),*],
            rows: &[#(#rows),*],
        }
    }
}

/// The name in `alias = "Name"`.
fn alias(option: Code<'_>) -> Option<&Token> {
    match option {
        [key, equals, name] if key.is("alias") && equals.is_punct('=') => Some(name),
        _ => None,
    }
}

/// `name: Some(slot),` for each slot that there is.
fn slots(p: &Printer, slots: &[(&str, Option<Slot>)]) -> TokenStream {
    let member = |(name, slot): &(&str, Option<Slot>)| {
        let (name, slot) = (format_ident!("{name}"), p.slot((*slot)?));
        Some(quote!(#name: __fsm::Some(#slot),))
    };
    slots.iter().filter_map(member).collect()
}

fn state(p: &Printer, id: StateId, saved: &SavedState) -> TokenStream {
    let (state, level) = (&p.tree[id], p.slots.level(p.tree.level(id)));
    let (name, inside) = (state.name.text, number(p.tree.last_inside(id) - id));
    let lane = p.lane(state.lane());
    let data = match state.is_leaf() {
        true => p.slots.lanes[state.lane()].data,
        false => level.data,
    };
    let slots = slots(
        p,
        &[
            ("data", data),
            ("clock", level.clock.filter(|_| p.slots.is_clocked[id])),
            ("finished", level.finished),
            ("finished_ahead", level.finished_ahead),
            ("since", p.slots.since.get(&id).copied()),
            ("history", p.slots.history.get(&id).copied()),
        ],
    );
    let members = [
        (state.parent.map(number)).map(|parent| quote!(parent: __fsm::Some(#parent),)),
        (!state.is_leaf()).then(|| quote!(inside: #inside,)),
        state.has_regions.then(|| quote!(has_regions: true,)),
        (state.lane() > 0).then(|| quote!(lane: #lane,)),
        Some(slots),
        level.script.and_then(|slots| script(p, id, slots)),
        fields(saved),
        (saved.denies_unknown_fields).then(|| quote!(denies_unknown_fields: true,)),
        (p.machine.reloads.get(&id).copied().map(number))
            .map(|target| quote!(reload_as: __fsm::Some(#target),)),
    ];
    quote!(__save::State { name: #name, #(#members)* ..__save::State::BARE })
}

fn script(p: &Printer, state: StateId, slots: ScriptSlots) -> Option<TokenStream> {
    let script = p.plan.scripts.iter().find(|script| script.state == state)?;
    let optional = |value: Option<TokenStream>| {
        value.map_or(quote!(__fsm::None), |it| quote!(__fsm::Some(#it)))
    };
    let (hook, body) = p.tree[state].script.as_ref()?;
    let waits = script.waits.iter().zip(waits::hashes(hook.block, body)).map(|(wait, hashes)| {
        let [text, setting] = [hashes.text, hashes.setting].map(Literal::u32_unsuffixed);
        let label = optional(
            wait.label
                .map(|label| format!("'{label}{}", wait.label_suffix()))
                .map(|it| quote!(#it)),
        );
        let (keeps_length, loops) = (wait.keeps_length(), number(wait.loops.len()));
        quote!(__save::Wait { label: #label, text: #text, setting: #setting, keeps_length: #keeps_length, loops: #loops })
    });
    let [length, updated] = [slots.length, slots.updated].map(|slot| p.optional_slot(slot));
    let (at, timer, first_counter) = (
        p.slot(slots.at),
        p.slot(slots.timer),
        number(slots.first_counter),
    );
    Some(quote! {
        script: __fsm::Some(&__save::Script {
            slot: #at,
            timer: __fsm::Some(#timer),
            length: #length,
            updated: #updated,
            first_counter: #first_counter,
            waits: &[#(#waits),*],
        }),
    })
}

fn fields(state: &SavedState) -> Option<TokenStream> {
    let names = state
        .saved_fields()
        .map(|(field, _)| &field.options.reading.name);
    let fields: Vec<_> = state
        .saved_fields()
        .map(|(saved, cell)| field(saved, &cell))
        .collect();
    (!fields.is_empty()).then(|| quote!(field_names: &[#(#names),*], fields: &[#(#fields),*],))
}

fn field(field: &SavedField, cell: &Literal) -> TokenStream {
    let (options, has_default) = (&field.options, field.fallback().is_some());
    let (name, aliases) = (&options.writing.name, &options.aliases);
    let changes = [
        (options.writing.is_skipped).then(|| quote!(written_as: __fsm::None,)),
        (options.reading.is_skipped).then(|| quote!(is_read: false,)),
        (options.is_flattened).then(|| quote!(is_flattened: true,)),
        (options.default.is_some()).then(|| quote!(has_serde_default: true,)),
        (options.reading.with.is_some()).then(|| quote!(has_own_reader: true,)),
        (!aliases.is_empty()).then(|| quote!(aliases: &[#(#aliases),*],)),
    ];
    let plain = quote!(__save::Field::plain(#name, #cell, #has_default));
    match changes.iter().all(Option::is_none) {
        true => plain,
        false => quote!(__save::Field { #(#changes)* ..#plain }),
    }
}

/// All the rows with a trigger of each owner that has one which keeps something.
fn rows(p: &Printer) -> Vec<TokenStream> {
    let old_keys = old_row_keys(&p.machine.rows);
    let rows = p.machine.rows.iter();
    let rows: Vec<_> = (rows.flat_map(|row| owners(row).map(move |owner| (row, owner))))
        .filter_map(|(row, owner)| {
            Some((row, owner, row_key(row, owner)?, row_slots(p, row, owner)?))
        })
        .collect();
    let keeping = rows.iter().filter(|(.., slots)| !slots.is_empty());
    let keeping: HashSet<_> = keeping.map(|(_, owner, ..)| *owner).collect();
    let rows = rows
        .into_iter()
        .filter(|(_, owner, ..)| keeping.contains(owner));
    rows.map(|(row, owner, key, slots)| {
        let (states, old_key) = (row_states(p, row, owner), old_keys.get(&(row.id, owner)));
        quote!(__save::Row { #states #slots ..__save::Row::named(#key, #old_key) })
    })
    .collect()
}

fn row_slots(p: &Printer, row: &Row, owner: Scope) -> Option<TokenStream> {
    let owned = row.alternatives.iter().find(|it| it.state == owner)?;
    let kept = p.slots.row(row.id, owned.level(p.tree));
    let ((drawn, length), (running, stretch)) = (kept.drawn.unzip(), kept.stretch.unzip());
    Some(slots(
        p,
        &[
            ("fired", kept.fired),
            ("held", kept.held),
            ("drawn", drawn),
            ("length", length),
            ("seen", kept.seen),
            ("running", running),
            ("stretch", stretch),
        ],
    ))
}

fn row_states(p: &Printer, row: &Row, owner: Scope) -> TokenStream {
    let owned = || row.alternatives.iter().filter(|it| it.state == owner);
    let ids = &p.tree.leaves;
    let runs = match owner {
        Some(state) => vec![[state, state]],
        None => (owned()
            .map(|it| &it.leaves)
            .collect::<Leaves>()
            .runs()
            .iter())
        .map(|run| [ids[run.start], ids[run.end - 1]])
        .collect(),
    };
    let runs = runs.into_iter().map(|run| {
        let [first, last] = run.map(number);
        quote!(#first..=#last)
    });
    let for_leaves = owner.is_none().then(|| quote!(is_for_leaves: true,));
    quote!(states: &[#(#runs),*], #for_leaves)
}
