//! The hooks of a state, and the machine's `on` hooks.

use std::collections::HashSet;

use super::body;
use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::token::{self, Token};
use crate::syntax::{Hook, HookKind, Machine, State};

/// Reads what follows `on`. False if there is no block to end it.
pub fn on<'a>(input: &mut Cursor<'a>, machine: &mut Machine<'a>, errors: &mut Diagnostics) -> bool {
    const KNOWN: [&str; 6] = [
        "transition",
        "unhandled",
        "enter",
        "exit",
        "pause",
        "resume",
    ];
    let Some(word) = input.take_if(|token| token.word().is_some()) else {
        let help = "write `on transition(from, to) { .. }`, `on unhandled(event) { .. }` or `on enter(state) { .. }`";
        input.expected("the name of a hook", help, errors);
        return false;
    };
    let Some(name) = errors.one_of(word, "hook", &KNOWN) else {
        return false;
    };
    let params: &[&str] = match name {
        "transition" => &["from", "to"],
        "unhandled" => &["event"],
        _ => &["state"],
    };
    let Some(hook) = hook(input, &format!("on {name}"), params, errors) else {
        return false;
    };
    let kind = HookKind::ALL.into_iter().find(|kind| kind.name() == name);
    match (name, kind) {
        ("transition", _) if machine.on_transition.is_none() => machine.on_transition = Some(hook),
        ("unhandled", _) if machine.on_unhandled.is_none() => machine.on_unhandled = Some(hook),
        (_, Some(kind)) if machine.on_every_state.iter().all(|it| it.0 != kind) => {
            machine.on_every_state.push((kind, hook));
        }
        _ => errors.error(
            word,
            format!("`on {name}` appears twice"),
            "join the two blocks",
        ),
    }
    true
}

/// Reads what follows the name of a state's hook.
pub fn of_state<'a>(
    input: &mut Cursor<'a>,
    kind: HookKind,
    errors: &mut Diagnostics,
) -> Option<Hook<'a>> {
    let params: &[&str] = match kind {
        HookKind::Enter => &["from"],
        HookKind::Exit => &["to"],
        HookKind::Update => &["dt"],
        HookKind::Pause | HookKind::Resume => &[],
    };
    hook(input, kind.name(), params, errors)
}

fn hook<'a>(
    input: &mut Cursor<'a>,
    name: &str,
    offered: &[&str],
    errors: &mut Diagnostics,
) -> Option<Hook<'a>> {
    let form = match offered {
        [] => format!("write `{name} {{ .. }}`"),
        _ => format!(
            "write `{name}({}) {{ .. }}` or `{name} {{ .. }}`",
            offered.join(", ")
        ),
    };
    let (word, parens) = (input.previous(), input.parens());
    let Some(block) = input.block() else {
        input.expected("the hook's block", form, errors);
        return None;
    };
    let written: Vec<_> =
        token::split_commas(parens.and_then(Token::inner).unwrap_or_default()).collect();
    let mut hook = Hook {
        word,
        params: Vec::new(),
        block,
        is_broken: super::scripts::refuse_waits_outside(std::slice::from_ref(block), errors),
    };
    if let Some(parens) = parens.filter(|_| !written.is_empty() && written.len() != offered.len()) {
        let takes = ["no parameters", "one parameter", "two parameters"][offered.len()];
        errors.error(parens, format!("`{name}` takes {takes}"), form);
        hook.is_broken = true;
        return Some(hook);
    }
    for param in written {
        match param {
            [only] if only.is("fsm") => errors.error(only, "`fsm` is reserved", &form),
            [only] if only.name().is_some() || only.is("_") => {
                hook.params.push(only);
                continue;
            }
            _ => errors.error(
                param,
                "a hook's parameter is a plain name, without a type",
                &form,
            ),
        }
        hook.is_broken = true;
    }
    Some(hook)
}

/// Reports the hooks that try to change the state by naming one, as a row would.
pub fn refuse_targets(machine: &mut Machine, errors: &mut Diagnostics) {
    let names = crate::syntax::state_names(&machine.states);
    let mut states: Vec<&mut State> = machine.states.iter_mut().collect();
    for hook in machine
        .on_transition
        .iter_mut()
        .chain(&mut machine.on_unhandled)
        .chain(machine.on_every_state.iter_mut().map(|(_, hook)| hook))
    {
        hook.is_broken |= refuse_target("hook", hook.block, &names, errors);
    }
    while let Some(state) = states.pop() {
        for (_, hook) in &mut state.hooks {
            hook.is_broken |= refuse_target("hook", hook.block, &names, errors);
        }
        if let Some(script) = &mut state.script {
            script.is_broken |= refuse_target("script", script.block, &names, errors);
        }
        states.extend(&mut state.children);
    }
}

/// True if the block names one.
fn refuse_target(
    what: &str,
    block: &Token,
    states: &HashSet<&str>,
    errors: &mut Diagnostics,
) -> bool {
    let names = body::states_named(std::slice::from_ref(block), states);
    for name in &names {
        let help =
            format!("call `fsm.finish()` or `fsm.raise(..)` here, and let a row lead to `{name}`");
        errors.error(*name, format!("a {what} can't change the state"), help);
    }
    !names.is_empty()
}
