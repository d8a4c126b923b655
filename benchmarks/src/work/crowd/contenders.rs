//! The forager in every contender. As `tick` does, each gives the frame to the state it ends in.

use super::Body;
use crate::contender::{BY_HAND, Contenders, OURS};
use crate::work::crowd::{Activity, Crowd, IDLE_TIME, TICK_ALL, TICK_LOOP};
use crate::work::{SMLANG, STATIG};

const BOXED: &str = "Box<dyn State>";

pub const SIZES: [(&str, usize); 5] = [
    (OURS, size_of::<ours::Forager>()),
    (BY_HAND, size_of::<by_hand::Forager>()),
    (STATIG, size_of::<with_statig::Forager>()),
    (SMLANG, size_of::<with_smlang::Forager>()),
    (BOXED, size_of::<boxed::Forager>()),
];

pub fn contenders(crowd: Crowd) -> Contenders {
    vec![
        crowd.contender(TICK_ALL, ours::spawn, |machines, dt, bodies| {
            ours::Forager::tick_all(machines, dt, bodies);
        }),
        crowd.contender("fsm! tick_each", ours::spawn, |machines, dt, bodies| {
            ours::Forager::tick_each(machines, dt, bodies.iter_mut());
        }),
        crowd.contender(TICK_LOOP, ours::spawn, |machines, dt, bodies| {
            in_a_loop(machines, bodies, |machine, body| {
                machine.tick(dt, body);
            });
        }),
        crowd.contender(BY_HAND, by_hand::spawn, |machines, dt, bodies| {
            in_a_loop(machines, bodies, |m, body| by_hand::tick(m, dt, body));
        }),
        crowd.contender(STATIG, with_statig::spawn, |machines, dt, bodies| {
            in_a_loop(machines, bodies, |m, body| with_statig::tick(m, dt, body));
        }),
        crowd.contender(SMLANG, with_smlang::spawn, |machines, dt, bodies| {
            in_a_loop(machines, bodies, |m, body| with_smlang::tick(m, dt, body));
        }),
        crowd.contender(BOXED, boxed::spawn, |machines, dt, bodies| {
            in_a_loop(machines, bodies, |m, body| boxed::tick(m, dt, body));
        }),
    ]
}

#[inline(always)]
fn in_a_loop<M>(machines: &mut [M], bodies: &mut [Body], tick: impl Fn(&mut M, &mut Body)) {
    for (machine, body) in machines.iter_mut().zip(bodies) {
        tick(machine, body);
    }
}

mod ours {
    use super::{Activity, Body, IDLE_TIME};

    fsm_runtime::fsm! {
        pub machine Forager;
        context body: Body;
        states {
            Idle { update(dt) { body.idle(dt) } },
            Wander { update(dt) { body.wander(dt) } },
            Hunt { update(dt) { body.hunt(dt) } },
            Eat { update(dt) { body.eat(dt) } },
            Rest { update(dt) { body.rest(dt) } },
        }
        transitions {
            Idle after IDLE_TIME => Wander,
            Wander if body.is_hungry() => Hunt,
            Hunt if body.is_tired() => Eat,
            Eat if body.is_fed() => Rest,
            Rest if body.is_rested() => Idle,
        }
    }

    pub(super) fn spawn(activity: Activity) -> Forager {
        Forager::starting_in(ForagerState::ALL[activity as usize])
    }
}

mod by_hand {
    use super::{Activity, Activity::*, Body, IDLE_TIME};

    pub struct Forager {
        activity: Activity,
        idled: f32,
    }

    pub(super) fn spawn(activity: Activity) -> Forager {
        Forager {
            activity,
            idled: 0.0,
        }
    }

    #[inline]
    pub fn tick(forager: &mut Forager, dt: f32, body: &mut Body) {
        let next = match forager.activity {
            Idle if forager.idled >= IDLE_TIME => Wander,
            Wander if body.is_hungry() => Hunt,
            Hunt if body.is_tired() => Eat,
            Eat if body.is_fed() => Rest,
            Rest if body.is_rested() => Idle,
            Idle => {
                forager.idled += dt;
                return body.idle(dt);
            }
            Wander => return body.wander(dt),
            Hunt => return body.hunt(dt),
            Eat => return body.eat(dt),
            Rest => return body.rest(dt),
        };
        enter(forager, next, dt, body);
    }

    /// Out of line, which is faster than a loop around the `match`.
    #[cold]
    #[inline(never)]
    fn enter(forager: &mut Forager, next: Activity, dt: f32, body: &mut Body) {
        *forager = spawn(next);
        tick(forager, dt, body);
    }
}

mod with_statig {
    use statig::blocking::InitializedStateMachine;
    use statig::prelude::*;

    use super::{Activity, Body, IDLE_TIME};

    pub type Forager = InitializedStateMachine<Handlers>;

    pub struct Handlers;

    pub struct Tick(f32);

    pub struct Frame<'a> {
        body: &'a mut Body,
        updated: bool,
    }

    impl Frame<'_> {
        fn update(&mut self, update: impl FnOnce(&mut Body, f32), dt: f32) -> Outcome<State> {
            update(self.body, dt);
            self.updated = true;
            Handled
        }
    }

    #[state_machine(initial = "State::idle(0.0)")]
    impl Handlers {
        #[state]
        fn idle(idled: &mut f32, context: &mut Frame<'_>, event: &Tick) -> Outcome<State> {
            if *idled >= IDLE_TIME {
                return Transition(State::wander());
            }
            *idled += event.0;
            context.update(Body::idle, event.0)
        }

        #[state]
        fn wander(context: &mut Frame<'_>, event: &Tick) -> Outcome<State> {
            if context.body.is_hungry() {
                return Transition(State::hunt());
            }
            context.update(Body::wander, event.0)
        }

        #[state]
        fn hunt(context: &mut Frame<'_>, event: &Tick) -> Outcome<State> {
            if context.body.is_tired() {
                return Transition(State::eat());
            }
            context.update(Body::hunt, event.0)
        }

        #[state]
        fn eat(context: &mut Frame<'_>, event: &Tick) -> Outcome<State> {
            if context.body.is_fed() {
                return Transition(State::rest());
            }
            context.update(Body::eat, event.0)
        }

        #[state]
        fn rest(context: &mut Frame<'_>, event: &Tick) -> Outcome<State> {
            if context.body.is_rested() {
                return Transition(State::idle(0.0));
            }
            context.update(Body::rest, event.0)
        }
    }

    pub(super) fn spawn(activity: Activity) -> Forager {
        let mut machine = Handlers.uninitialized_state_machine();
        *machine.state_mut() = match activity {
            Activity::Idle => State::idle(0.0),
            Activity::Wander => State::wander(),
            Activity::Hunt => State::hunt(),
            Activity::Eat => State::eat(),
            Activity::Rest => State::rest(),
        };
        // No state has an entry action, so any body will do.
        let body = &mut Body::default();
        machine.init_with_context(&mut Frame {
            body,
            updated: false,
        })
    }

    #[inline]
    pub fn tick(forager: &mut Forager, dt: f32, body: &mut Body) {
        let mut frame = Frame {
            body,
            updated: false,
        };
        while !frame.updated {
            forager.handle_with_context(&Tick(dt), &mut frame);
        }
    }
}

mod with_smlang {
    use super::{Activity, Body, IDLE_TIME};

    smlang::statemachine! {
        temporary_context: &mut Body,
        transitions: {
            *Idle + Poll [is_bored] = Wander,
            Wander + Poll [is_hungry] = Hunt,
            Hunt + Poll [is_tired] = Eat,
            Eat + Poll [is_fed] = Rest,
            Rest + Poll [is_rested] = Idle,
        }
    }

    pub type Forager = StateMachine<Idled>;

    pub struct Idled(f32);

    impl StateMachineContext for Idled {
        fn is_bored(&self, _: &mut Body) -> Result<bool, ()> {
            Ok(self.0 >= IDLE_TIME)
        }

        fn is_hungry(&self, body: &mut Body) -> Result<bool, ()> {
            Ok(body.is_hungry())
        }

        fn is_tired(&self, body: &mut Body) -> Result<bool, ()> {
            Ok(body.is_tired())
        }

        fn is_fed(&self, body: &mut Body) -> Result<bool, ()> {
            Ok(body.is_fed())
        }

        fn is_rested(&self, body: &mut Body) -> Result<bool, ()> {
            Ok(body.is_rested())
        }

        fn on_entry_idle(&mut self) {
            self.0 = 0.0;
        }
    }

    pub(super) fn spawn(activity: Activity) -> Forager {
        let state = match activity {
            Activity::Idle => States::Idle,
            Activity::Wander => States::Wander,
            Activity::Hunt => States::Hunt,
            Activity::Eat => States::Eat,
            Activity::Rest => States::Rest,
        };
        StateMachine::new_with_state(Idled(0.0), state)
    }

    #[inline]
    pub fn tick(forager: &mut Forager, dt: f32, body: &mut Body) {
        while forager.process_event(body, Events::Poll).is_ok() {}
        match forager.state() {
            States::Idle => {
                forager.context_mut().0 += dt;
                body.idle(dt);
            }
            States::Wander => body.wander(dt),
            States::Hunt => body.hunt(dt),
            States::Eat => body.eat(dt),
            States::Rest => body.rest(dt),
        }
    }
}

mod boxed {
    use super::{Activity, Body, IDLE_TIME};

    pub type Forager = Box<dyn State>;

    pub trait State {
        /// Returns the next state, or else updates the body.
        fn tick(&mut self, dt: f32, body: &mut Body) -> Option<Forager>;
    }

    struct Idle(f32);

    impl State for Idle {
        fn tick(&mut self, dt: f32, body: &mut Body) -> Option<Forager> {
            if self.0 >= IDLE_TIME {
                return Some(Box::new(Wander));
            }
            self.0 += dt;
            body.idle(dt);
            None
        }
    }

    macro_rules! guarded_state {
        ($state:ident: $update:ident until $guard:ident => $next:expr) => {
            struct $state;

            impl State for $state {
                fn tick(&mut self, dt: f32, body: &mut Body) -> Option<Forager> {
                    if body.$guard() {
                        return Some(Box::new($next));
                    }
                    body.$update(dt);
                    None
                }
            }
        };
    }

    guarded_state!(Wander: wander until is_hungry => Hunt);
    guarded_state!(Hunt: hunt until is_tired => Eat);
    guarded_state!(Eat: eat until is_fed => Rest);
    guarded_state!(Rest: rest until is_rested => Idle(0.0));

    pub(super) fn spawn(activity: Activity) -> Forager {
        match activity {
            Activity::Idle => Box::new(Idle(0.0)),
            Activity::Wander => Box::new(Wander),
            Activity::Hunt => Box::new(Hunt),
            Activity::Eat => Box::new(Eat),
            Activity::Rest => Box::new(Rest),
        }
    }

    #[inline]
    pub fn tick(forager: &mut Forager, dt: f32, body: &mut Body) {
        while let Some(next) = forager.tick(dt, body) {
            *forager = next;
        }
    }
}
