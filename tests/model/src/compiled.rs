//! One interface to all the generated machines.

use std::fmt::Debug;

use fsm_runtime::{Outcome, Report};

use crate::call::{Call, Frame, Leaf, Reply, Ticker, View};
use crate::spec::{Event, Ticks};
use crate::world::{Failure, World};

pub trait Compiled: Clone + Debug + PartialEq {
    /// Where to read the machine's declaration.
    const FILE: &str;

    fn create(first: Option<Leaf>) -> Self;
    fn call(&mut self, call: Call, world: &mut World) -> Result<Reply, Failure>;
    fn view(&self) -> View;
    fn become_like(&mut self, other: &Self, world: &mut World) -> Result<(), Failure>;

    // Not every machine has the methods behind these.
    fn make_request(&mut self, _: Leaf, _priority: i32) {
        unreachable!("only machines with `requests` get them");
    }
    fn would_accept(&self, _: Event, _: &World) -> Result<bool, Failure> {
        unreachable!("only machines with `accepts` are asked");
    }
    fn tick_crowd(_: &mut [Self], _: Frame, _: Ticker, _: &mut [World]) -> Report {
        unreachable!("only batched machines are ticked so");
    }
    fn ticks_until_due(&mut self, _: &mut World) -> Option<Ticks> {
        unreachable!("only batched machines are asked");
    }
    fn only_leaf(&self) -> Option<String> {
        None
    }
    fn elapsed_ticks(&self) -> Option<Ticks> {
        None
    }
    fn suspended_leaves(&self) -> Vec<String> {
        Vec::new()
    }
    /// The machine after a save and a load, in each kind of format, if it has saves.
    fn reloaded(&self) -> Option<[Self; 2]> {
        None
    }
}

pub fn report_reply(report: Report) -> Reply {
    Reply::Report {
        transitions: report.transitions(),
        hit_limit: report.hit_limit(),
        refused: report.refused(),
        bad_dt: report.bad_dt(),
    }
}

/// The transition, or the reply for any other outcome.
pub fn transition<N, E: Debug>(outcome: Outcome<N, E>) -> Result<N, Reply> {
    Err(match outcome {
        Outcome::Goto(next) => return Ok(next),
        Outcome::Stay => Reply::Stay,
        Outcome::Unhandled(event) => Reply::Unhandled(format!("{event:?}")),
        Outcome::Deferred => Reply::Deferred,
        Outcome::Refused => Reply::Refused,
        _ => panic!("an outcome that the interpreter doesn't know"),
    })
}

/// Implements [`Compiled`] for the `Subject` in scope, given its leaves and events by index, its
/// accessors, what must follow a call that can wait or fail, and the optional methods that it has.
macro_rules! impl_compiled {
    ([$($leaves:tt)*] $events:tt $accessors:tt $question:tt $($method:ident)*) => {
        impl_compiled!(@values [$($leaves)*] $events);

        impl Compiled for Subject {
            const FILE: &str = file!();

            fn create(first: Option<Leaf>) -> Self {
                first.map_or_else(Self::new, |leaf| Self::starting_in(state(leaf)))
            }

            impl_compiled!(@call $accessors $question);
            impl_compiled!(@view $accessors);
            $(impl_compiled!(@$method $question);)*
        }
    };
    (
        @values
        [$($index:literal => $leaf:ident { $($field:ident),* }),*]
        [$($kind:literal => $event:ident $(($tag:ident))?),*]
    ) => {
        fn state(leaf: Leaf) -> <Subject as StateMachine>::State {
            match leaf.state {
                $($index => MachineState::$leaf { $($field: Carried::new(leaf.value)),* },)*
                _ => unreachable!("not a leaf"),
            }
        }

        fn event(event: Event) -> Input {
            match event.kind {
                $($kind => MachineEvent::$event $(($tag::new(event.tag)))?,)*
                _ => unreachable!("not an event"),
            }
        }
    };
    (@call [$($get:ident $get_mut:ident),*] [$($question:tt)*]) => {
        fn become_like(&mut self, other: &Self, world: &mut World) -> Result<(), Failure> {
            let () = self.sync(other, world)$($question)*;
            Ok(())
        }

        fn call(&mut self, call: Call, world: &mut World) -> Result<Reply, Failure> {
            Ok(match call {
                Call::Start => {
                    let () = self.start(world)$($question)*;
                    Reply::Nothing
                }
                Call::Stop => {
                    let () = self.stop(world)$($question)*;
                    Reply::Nothing
                }
                Call::Tick(dt) => report_reply(self.tick(Time::from_ticks(dt), world)$($question)*),
                Call::TickAll(dt) => {
                    let (crowd, worlds) = (std::slice::from_mut(self), std::slice::from_mut(world));
                    report_reply(Self::tick_crowd(crowd, Frame::Ticks(dt), Ticker::All, worlds))
                }
                Call::BadTick(dt) => report_reply(self.tick(Time::from_float(dt), world)$($question)*),
                Call::Settle => report_reply(self.settle(world)$($question)*),
                Call::Send(sent) => match transition(self.send(event(sent), world)$($question)*) {
                    Ok(id) => Reply::Goto(id.to_string()),
                    Err(reply) => reply,
                },
                Call::Accepts(asked) => Reply::Answer(self.would_accept(asked, world)?),
                Call::Handle(sent) | Call::HandleAndApply(sent, _) => {
                    let next = match transition(self.handle_event(event(sent), world)$($question)*) {
                        Ok(next) => next,
                        Err(reply) => return Ok(reply),
                    };
                    let Call::HandleAndApply(_, forced) = call else {
                        let mut named: Vec<_> = next.states().map(|id| id as usize).collect();
                        named.sort();
                        return Ok(Reply::DroppedTransition(named));
                    };
                    if let Some(leaf) = forced {
                        self.force(state(leaf), world)$($question)*;
                    }
                    report_reply(self.apply(next, world)$($question)*)
                }
                Call::Force(leaf) => report_reply(self.force(state(leaf), world)$($question)*),
                Call::Request(leaf, priority) => {
                    self.make_request(leaf, priority);
                    Reply::Nothing
                }
                Call::Bump(name) => {
                    $(if let (stringify!($get), Some(cargo)) = (name, self.$get_mut()) {
                        world.bump(&mut cargo.value);
                    })*
                    Reply::Nothing
                }
            })
        }
    };
    (@view [$($get:ident $get_mut:ident),*]) => {
        fn view(&self) -> View {
            let ids = || MachineStateId::ALL.iter().copied();
            assert!(self.active().eq(ids().filter(|&id| self.is(id))));
            let leaf = |id| Some((id as usize, format!("{:?}", self.leaf_in(id)?)));
            let clock = |id| Some((id as usize, in_ticks(self.elapsed_in(id)?)));
            let cargoes: &[Option<_>] = &[$(self.$get().map(|it| (stringify!($get), it.value()))),*];
            View {
                active: self.active().map(|id| id as usize).collect(),
                is_finished: self.is_finished(),
                leaves: ids().filter_map(leaf).collect(),
                clocks: ids().filter_map(clock).collect(),
                cargoes: cargoes.iter().flatten().copied().collect(),
                state: self.only_leaf(),
                elapsed: self.elapsed_ticks(),
                suspended: self.suspended_leaves(),
            }
        }
    };
    (@request $question:tt) => {
        fn make_request(&mut self, leaf: Leaf, priority: i32) {
            self.request(state(leaf), priority);
        }
    };
    (@accepts [$($question:tt)*]) => {
        fn would_accept(&self, asked: Event, world: &World) -> Result<bool, Failure> {
            Ok(self.accepts(event(asked), world)$($question)*)
        }
    };
    (@tick_all $question:tt) => {
        fn ticks_until_due(&mut self, world: &mut World) -> Option<Ticks> {
            self.due_in(world).map(in_ticks)
        }

        fn tick_crowd(crowd: &mut [Self], frame: Frame, ticker: Ticker, worlds: &mut [World]) -> Report {
            let dt = match frame {
                Frame::Ticks(ticks) => Time::from_ticks(ticks),
                Frame::UntilDue => crowd[0].due_in(&mut worlds[0]).unwrap_or(Time::from_ticks(1)),
                Frame::PartOfTick(frames) => Time::part_of_tick(frames),
            };
            match ticker {
                Ticker::Tick => {
                    let reports = crowd.iter_mut().zip(worlds).map(|(it, world)| it.tick(dt, world));
                    reports.max_by_key(|report| report.hit_limit()).unwrap_or_default()
                }
                Ticker::All => Self::tick_all(crowd, dt, worlds),
                Ticker::Each => Self::tick_each::<World>(crowd, dt, worlds),
            }
        }
    };
    (@state $question:tt) => {
        fn only_leaf(&self) -> Option<String> {
            Some(format!("{:?}", self.state()))
        }
    };
    (@elapsed $question:tt) => {
        fn elapsed_ticks(&self) -> Option<Ticks> {
            Some(in_ticks(self.elapsed()))
        }
    };
    (@suspended $question:tt) => {
        fn suspended_leaves(&self) -> Vec<String> {
            self.suspended().map(|leaf| format!("{leaf:?}")).collect()
        }
    };
    (@saves $question:tt) => {
        fn reloaded(&self) -> Option<[Self; 2]> {
            let text = serde_json::to_string(self).expect("any machine can be saved");
            let bytes = postcard::to_allocvec(self).expect("any machine can be saved");
            Some([
                serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error}, loading {text}")),
                postcard::from_bytes(&bytes).unwrap_or_else(|error| panic!("{error}, loading {text}")),
            ])
        }
    };
}

/// What a generated module needs.
pub mod prelude {
    pub use std::time::Duration;

    pub use fsm_runtime::Report;
    pub use fsm_runtime::prelude::*;

    pub use super::{Compiled, report_reply, transition};
    pub use crate::awaiting::{FinishNow, pause};
    pub use crate::call::{Call, Frame, Leaf, Reply, Ticker, View};
    pub use crate::spec::{Event, Ticks};
    pub use crate::token::{Bare, Carried, Kit, Token};
    pub use crate::world::{Failure, InTicks, World};
    pub(crate) use impl_compiled;
}
