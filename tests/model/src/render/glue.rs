//! Writes what `impl_compiled!` needs to know of a machine.

use super::{join, only_if, variant};
use crate::spec::*;

pub fn glue(spec: &Spec) -> String {
    let leaves = join(spec.leaves(), ", ", |leaf| {
        let state = &spec.states[leaf];
        let number = state.number.map(|_| format!("n{leaf}"));
        let cargo = state.cargo.map(|cargo| cargo.name.to_string());
        let fields = join(number.into_iter().chain(cargo), ", ", |name| name);
        format!("{leaf} => S{leaf} {{ {fields} }}")
    });
    let events = join(0..spec.event_kinds, ", ", |kind| {
        format!("{kind} => {}", variant(kind, "Token"))
    });
    let accessors = CARGO_NAMES.iter().filter(|name| spec.has_accessor(name));
    let accessors = join(accessors, ", ", |name| format!("{name} {name}_mut"));
    let optional = [
        (spec.requests, "request"),
        (!spec.has_regions(), "state"),
        (spec.has_elapsed(), "elapsed"),
        (spec.pushes(), "suspended"),
        (spec.saves, "saves"),
        (spec.accepts, "accepts"),
        (spec.batched, "tick_all"),
    ];
    let methods = join(optional.iter().filter(|(has, _)| *has), " ", |(_, name)| {
        name.to_string()
    });
    format!(
        "type Time = {time};
type Input = MachineEvent{arguments};
pub type Subject = Machine{arguments};

fn in_ticks(time: Time) -> Ticks {{ time.{in_ticks}() }}

impl_compiled!([{leaves}] [{events}] [{accessors}] [{question}] {methods});
",
        time = spec.time.unwrap_or("f32"),
        in_ticks = if spec.by_time_alone {
            "nearest_tick"
        } else {
            "ticks"
        },
        arguments = only_if(spec.generic, "<Bare>"),
        question = only_if(spec.is_async, ".finish_now()").to_owned() + only_if(spec.fallible, "?"),
    )
}
