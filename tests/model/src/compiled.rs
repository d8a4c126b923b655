//! One interface to all the generated machines.

use std::fmt::Debug;

use fsm_runtime::{Outcome, Report};

use crate::call::{Call, Leaf, Reply, View};
use crate::spec::Ticks;
use crate::world::World;

pub trait Compiled: Clone + Debug + PartialEq {
    /// Where to read the machine's declaration.
    const FILE: &str;

    fn create(first: Option<Leaf>) -> Self;
    fn call(&mut self, call: Call, world: &mut World) -> Reply;
    fn view(&self) -> View;

    // Not every machine has the methods behind these.
    fn make_request(&mut self, _: Leaf, _priority: i32) {
        unreachable!("only machines with `requests` get them");
    }
    fn elapsed_ticks(&self) -> Option<Ticks> {
        None
    }
    fn suspended_leaves(&self) -> Vec<String> {
        Vec::new()
    }
    /// The machine after a save and a load, or a clone if it has no saves.
    fn copy(&self) -> Self {
        self.clone()
    }
}

pub fn report_reply(report: Report) -> Reply {
    assert!(!report.bad_dt(), "no run passes a bad dt");
    Reply::Report {
        transitions: report.transitions(),
        hit_limit: report.hit_limit(),
        refused: report.refused(),
    }
}

pub fn outcome_reply<N, E: Debug>(outcome: Outcome<N, E>, goto: impl FnOnce(N) -> Reply) -> Reply {
    match outcome {
        Outcome::Goto(next) => goto(next),
        Outcome::Stay => Reply::Stay,
        Outcome::Unhandled(event) => Reply::Unhandled(format!("{event:?}")),
        Outcome::Deferred => Reply::Deferred,
        Outcome::Refused => Reply::Refused,
        _ => panic!("an outcome that the interpreter doesn't know"),
    }
}

/// Implements [`Compiled`] for the `Machine` in scope, given its leaves and events by index
/// and the optional methods that it has.
macro_rules! impl_compiled {
    (
        [$($index:literal => $leaf:ident $({ $field:ident })?),*]
        [$($kind:literal => $event:ident $(($tag:ident))?),*]
        $($method:ident)*
    ) => {
        fn state(leaf: Leaf) -> MachineState {
            match leaf.state {
                $($index => MachineState::$leaf $({ $field: leaf.field })?,)*
                _ => unreachable!("not a leaf"),
            }
        }

        fn event(event: Event) -> MachineEvent {
            match event.kind {
                $($kind => MachineEvent::$event $(($tag(event.tag)))?,)*
                _ => unreachable!("not an event"),
            }
        }

        impl Compiled for Machine {
            const FILE: &str = file!();

            fn create(first: Option<Leaf>) -> Self {
                first.map_or_else(Self::new, |leaf| Self::starting_in(state(leaf)))
            }

            fn call(&mut self, call: Call, world: &mut World) -> Reply {
                match call {
                    Call::Start => {
                        self.start(world);
                        Reply::Nothing
                    }
                    Call::Tick(dt) => report_reply(self.tick(Time::from_ticks(dt), world)),
                    Call::Settle => report_reply(self.settle(world)),
                    Call::Send(sent) => outcome_reply(self.send(event(sent), world), |id| {
                        Reply::Goto(id.to_string())
                    }),
                    Call::HandleAndApply(sent) => {
                        let outcome = self.handle_event(event(sent), world);
                        outcome_reply(outcome, |next| report_reply(self.apply(next, world)))
                    }
                    Call::Handle(sent) => {
                        let outcome = self.handle_event(event(sent), world);
                        outcome_reply(outcome, |_| Reply::DroppedTransition)
                    }
                    Call::Force(leaf) => report_reply(self.force(state(leaf), world)),
                    Call::Request(leaf, priority) => {
                        self.make_request(leaf, priority);
                        Reply::Nothing
                    }
                }
            }

            fn view(&self) -> View {
                let ids = MachineStateId::ALL;
                View {
                    state: format!("{:?}", self.state()),
                    active: (0..ids.len()).filter(|&index| self.is(ids[index])).collect(),
                    elapsed: self.elapsed_ticks(),
                    suspended: self.suspended_leaves(),
                }
            }

            $(impl_compiled!($method);)*
        }
    };
    (request) => {
        fn make_request(&mut self, leaf: Leaf, priority: i32) {
            self.request(state(leaf), priority);
        }
    };
    (elapsed) => {
        fn elapsed_ticks(&self) -> Option<Ticks> {
            Some(self.elapsed().ticks())
        }
    };
    (suspended) => {
        fn suspended_leaves(&self) -> Vec<String> {
            self.suspended().map(|leaf| format!("{leaf:?}")).collect()
        }
    };
    (saves) => {
        fn copy(&self) -> Self {
            let save = serde_json::to_string(self).expect("any machine can be saved");
            serde_json::from_str(&save).unwrap_or_else(|error| panic!("{error}, loading {save}"))
        }
    };
}

/// What a generated module needs.
pub mod prelude {
    pub use std::time::Duration;

    pub use super::{Compiled, outcome_reply, report_reply};
    pub use crate::call::{Call, Leaf, Reply, View};
    pub use crate::spec::{Event, Ticks};
    pub use crate::world::{InTicks, Tag, World};
    pub(crate) use impl_compiled;
}
