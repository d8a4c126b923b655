//! The names that the language and the prelude use stay free for users.

use fsm_runtime::prelude::*;

use crate::trace::Trace;

#[test]
fn a_users_own_methods_and_types_come_first() {
    fsm! {
        machine Cannon;
        states { Idle { round: u8 = 0 }, Firing }
        events { Fire }
        transitions { Idle + Fire => Firing }
    }
    struct CannonData;
    struct CannonNext;
    struct CannonFrame;
    macro_rules! own_methods {
        ($($name:ident)*) => {
            impl Cannon {
                $(fn $name(&self, _: CannonData, _: CannonNext, _: CannonFrame) -> &str { stringify!($name) })*
            }
            $(assert_eq!(Cannon::new().$name(CannonData, CannonNext, CannonFrame), stringify!($name));)*
        };
    }
    own_methods!(active stop leaf_in elapsed_in accepts round round_mut since regions);
    assert!(StateMachine::active(&Cannon::new()).eq([CannonStateId::Idle]));
}

#[test]
fn fields_states_and_events_may_be_named_like_the_new_words() {
    fsm! {
        context error: u32;
        states {
            A {
                script: u32 = 1,
                regions: u32 = 2,
                wait: u32 = 4,
                until: u32 = 8,
                enter { *error += *script + *regions + *wait + *until }
            },
            B { once: u32, retry: u32 = 2 },
        }
        events { Go }
        transitions {
            A { script, regions: 2 } + Go => B { once: *script },
            B { once } after *once as f32 => A,
        }
    }
    let (mut m, mut error) = (Machine::new(), 0);
    m.send(Event::Go, &mut error);
    assert_eq!((error, m.state()), (15, &State::B { once: 1, retry: 2 }));
}

#[test]
fn functions_and_constants_may_be_called_wait_once_and_retry() {
    fn wait(t: &mut Trace) {
        t.log("wait");
    }
    fn once(t: &mut Trace) -> f32 {
        t.log("once");
        1.0
    }
    #[allow(non_upper_case_globals)]
    const retry: f32 = 1.0;
    fsm! {
        context t: Trace;
        states { A { enter { wait(t); } }, B }
        events { Go }
        transitions {
            A after (once(t)) => B,
            A + Go => defer(retry),
            B + Go => { wait(t); }
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Event::Go, t);
    m.tick(1.0, t);
    m.settle(t);
    t.expect("wait once");
    assert_eq!(m.id(), StateId::B);
}

#[test]
#[allow(non_upper_case_globals)]
fn a_constant_called_once_may_be_multiplied() {
    const once: f32 = 2.0;
    fsm! {
        context scale: (f32,);
        states { A, B }
        transitions { A after (once) * scale.0 => B }
    }
    let mut m = Machine::new();
    m.tick(1.0, &mut (1.0,));
    assert_eq!(m.settle(&mut (0.5,)).transitions(), 1);
}

#[test]
fn a_context_may_be_called_once() {
    fsm! {
        context once: (f32, f32);
        states { A, B }
        transitions { A after (once.0) => B }
    }
    let mut m = Machine::new();
    m.tick(1.0, &mut (5.0, 0.0));
    assert_eq!(m.settle(&mut (1.0, 0.0)).transitions(), 1);
}

#[test]
fn in_a_script_wait_is_a_keyword_only_where_a_statement_begins() {
    fn wait(frames: u32) -> u32 {
        frames + 1
    }
    fsm! {
        #[fsm(time = u32)]
        machine Patient;
        context seen: u32;
        states { A { script { *seen = wait(1); wait wait(2); *seen = 0; } } }
        transitions {}
    }
    let (mut m, mut seen) = (Patient::new(), 9);
    m.tick(2, &mut seen);
    m.tick(1, &mut seen);
    assert_eq!(seen, 2);
    m.settle(&mut seen);
    assert_eq!(seen, 0);
}

#[test]
fn a_shadowed_fsm_is_the_users_own() {
    struct Other;
    impl Other {
        fn is(&self, value: u32) -> u32 {
            value
        }
        fn since(&self, value: u32) -> u32 {
            10 * value
        }
        fn send(&self, value: u32) -> u32 {
            100 * value
        }
    }
    fsm! {
        context total: u32;
        states {
            A { enter { let (fsm, one) = (Other, 1); *total += fsm.is(one) + fsm.since(one) + fsm.send(one) } },
        }
        events { Go }
        transitions { A + Go => *total += [Other].iter().map(|fsm| fsm.is(1000)).sum::<u32>() }
    }
    let mut total = 0;
    Machine::new().send(Event::Go, &mut total);
    assert_eq!(total, 1111);
    crate::sizes::assert_size::<Machine>(1);
}

#[test]
fn user_code_means_the_users_types_whatever_generated_code_calls_its_own() {
    macro_rules! with_types {
        ($($name:ident)*) => {
            $(
                #[derive(Debug, Clone, PartialEq)]
                struct $name(u32);
            )*
            fsm! {
                machine Busy;
                context total: Outcome;
                states {
                    P {
                        next: Next = Next(0 $(+ $name(1).0)*),
                        enter { total.0 += next.0 $(+ $name(1).0)* }
                        regions { Left { states { A, B { goto: Goto = Goto(0) } } }, Right { script { wait; total.0 += 0 $(+ $name(1).0)*; } } }
                    },
                    Q,
                }
                events { Go(Goto), Leave }
                transitions {
                    A + Go(goto) if $($name(1).0 == 1)&&* => { total.0 += 0 $(+ $name(1).0)*; B { goto } }
                    B after (0 $(+ $name(0).0)*) as f32 => push(Q),
                    #[fsm(allow(stack_leak))]
                    Q + Leave => deep_history(P),
                }
            }
        };
    }
    with_types!(Outcome Goto Next Stay Report Target Frame Parent Regions Marks Poll Time Id Script);
    let (mut m, total) = (Busy::new(), &mut Outcome(0));
    m.tick(1.0, total);
    m.settle(total);
    m.send(BusyEvent::Go(Goto(0)), total);
    m.settle(total);
    assert_eq!((total.0, m.is(BusyStateId::Q)), (4 * 14, true));
}
