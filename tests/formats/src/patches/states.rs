//! Leaves that gain children, states that are gone, and `reload_as`.

use fsm_runtime::fsm;
use fsm_runtime::prelude::*;

use super::{Saves, played};
use crate::trace::Trace;

fsm! {
    #[fsm(serde, time = u32, allow(dead_end))]
    machine Old;
    context t: Trace;
    states {
        Camp { wood: u8 = 0 },
        Fight {
            rage: u8 = 0,
            regions {
                Legs { states { Stand, Dash } },
                Arms {
                    states {
                        Guard,
                        Combo { hits: u8 = 0, script { for _ in 0..3 { wait 2; } } },
                        Spin { states { Wind { script { wait 5; } } } },
                    }
                },
            }
        },
    }
    events { Back }
    transitions {
        Camp + Back => deep_history(Fight),
        Fight + Back => Camp,
        Camp after 1 => t.log("fire"),
        Fight { rage } after 1 => *rage = 9,
        Stand after 1 => Dash,
        Dash after 9 => t.log("tired"),
        Guard if false => Combo,
        Guard if false => Spin,
    }
}

fn after_three_frames(state: OldState) -> Old {
    let mut old = Old::starting_in(state);
    played!(old, 3);
    old
}

fn active<M: StateMachine>(machine: &M) -> String {
    Vec::from_iter(machine.active().map(|id| id.to_string())).join(" ")
}

#[test]
fn a_leaf_that_gains_children_is_at_the_first_and_no_hook_runs() {
    fsm! {
        #[fsm(serde, time = u32, requests)]
        machine Flat;
        context t: Trace;
        states { Camp { wood: u8 = 4 }, Away }
        transitions { Camp after 1 => t.log("fire"), Camp after 4 => t.log("ash"), _ after 2 => t.log("owl") }
    }
    fsm! {
        #[fsm(serde, time = u32, requests)]
        machine Deep;
        context t: Trace;
        states {
            Camp {
                wood: u8 = 0,
                enter { t.log("+Camp") }
                exit { t.log(wood) }
                states { Sit { enter { t.log("+Sit") } }, Sleep }
            },
            Away { states { Near, Far } },
        }
        transitions { Camp after 1 => t.log("fire"), Camp after 4 => t.log("ash"), _ after 2 => t.log("owl") }
    }
    let mut flat = Flat::new();
    assert_eq!(played!(flat, 3), "fire owl");
    let mut deep: Deep = Saves::of(&flat).load();
    assert_eq!(active(&deep), "Camp Sit");
    assert_eq!(played!(deep, 1), "ash");
    assert_eq!(played!(deep, 5), "");

    flat.request(FlatState::Away, 0);
    let mut deep: Deep = Saves::of(&flat).load();
    assert_eq!(played!(deep, 0), "4");
    assert_eq!(active(&deep), "Away Near");
}

/// `Spin` is gone, and the script of `Combo` has changed.
macro_rules! patched {
    ($name:ident, fight: [$($fight:tt)*], arms: [$($arms:tt)*], combo: [$($combo:tt)*]) => {
        fsm! {
            #[fsm(serde, time = u32, allow(dead_end))]
            machine $name;
            context t: Trace;
            states {
                Camp { wood: u8 = 7, enter { t.log("+Camp") } },
                $($fight)*
                Fight {
                    rage: u8 = 0,
                    exit { t.log(format!("-Fight({rage})")) }
                    regions {
                        Legs { states { Stand, Dash } },
                        $($arms)*
                        Arms {
                            states {
                                Guard { enter { t.log("+Guard") } },
                                $($combo)*
                                Combo { hits: u8 = 0, script { t.log(*hits); wait 2; t.log("end"); } },
                            }
                        },
                    }
                },
            }
            events { Back }
            transitions {
                Camp + Back => deep_history(Fight),
                Fight + Back => Camp,
                Fight { rage } after 1 => *rage = 9,
                Stand after 1 => Dash,
                Dash after 9 => t.log("tired"),
                Guard if false => Combo,
            }
        }
    };
}

fn in_combo() -> Saves {
    Saves::of(&after_three_frames(OldState::Combo { hits: 5 }))
}

fn in_spin() -> Saves {
    Saves::of(&after_three_frames(OldState::Wind))
}

#[test]
fn reload_as_may_begin_the_state_itself_anew_and_helps_no_other() {
    patched!(Patched, fight: [], arms: [], combo: [#[fsm(reload_as = Combo)]]);
    let mut new: Patched = in_combo().load();
    assert_eq!(played!(new, 7), "0 end tired");
    in_spin().assert_refused::<Patched>(&["unknown state `Spin`"]);
}

#[test]
fn reload_as_on_a_parent_keeps_what_is_around_it_and_beside_it() {
    patched!(Patched, fight: [], arms: [#[fsm(reload_as = Guard)]], combo: []);
    let mut expected = Patched::new();
    expected.force(PatchedState::Guard, &mut Trace::default());
    played!(expected, 3);
    for saves in [in_combo(), in_spin()] {
        let mut new: Patched = saves.load();
        assert_eq!(new, expected);
        assert_eq!(played!(new, 7), "tired");
    }

    let mut old = after_three_frames(OldState::Wind);
    old.send(OldEvent::Back, &mut Trace::default());
    let mut new: Patched = Saves::of(&old).load();
    new.send(PatchedEvent::Back, &mut Trace::default());
    assert_eq!(active(&new), "Fight Legs Dash Arms Guard");
}

#[test]
fn reload_as_may_leave_the_parent_and_then_keeps_nothing_of_it() {
    patched!(Patched, fight: [#[fsm(reload_as = Camp)]], arms: [], combo: []);
    let mut expected = Patched::new();
    expected.start(&mut Trace::default());
    for saves in [in_combo(), in_spin()] {
        let mut new: Patched = saves.load();
        assert_eq!(new, expected);
        assert_eq!(played!(new, 9), "");
    }
    let untouched: Patched = Saves::of(&after_three_frames(OldState::Guard)).load();
    assert_eq!(active(&untouched), "Fight Legs Dash Arms Guard");
}

#[test]
fn a_state_that_is_gone_is_rescued_on_the_stack_and_its_fields_need_names() {
    fsm! {
        #[fsm(serde, requests)]
        machine Before;
        states { Menu, Town { states { Street, Shop { coins: u8 = 1 } } } }
        events { Pause }
        transitions { Town + Pause => push(Menu), Menu + Pause => pop }
    }
    fsm! {
        #[fsm(serde, requests)]
        machine After;
        states { Menu, #[fsm(reload_as = Square)] Town { states { Street, Square } } }
        events { Pause }
        transitions { Town + Pause => push(Menu), Menu + Pause => pop }
    }
    let mut before = Before::starting_in(BeforeState::Shop { coins: 3 });
    before.send(BeforeEvent::Pause);
    let saves = Saves::of(&before);
    let mut after: After = saves.with_names(true).load();
    after.send(AfterEvent::Pause);
    assert_eq!(after, After::starting_in(AfterState::Square));
    (saves.with_names(false)).assert_refused::<After>(&["a state that is gone", "by position"]);
}

#[test]
fn a_region_that_is_gone_hands_its_deferred_events_to_the_rescuer() {
    fsm! {
        #[fsm(serde, time = u32)]
        machine Before;
        states { Ride { regions { Horse, Rider } } }
        events { Feed }
        transitions { Horse + Feed => defer }
    }
    fsm! {
        #[fsm(serde, time = u32)]
        machine After;
        context t: Trace;
        states { #[fsm(reload_as = Stable)] Ride { regions { Cart, Rider } }, Stable }
        events { Feed }
        transitions { Cart + Feed => defer, Stable + Feed => t.log("fed") }
    }
    let mut before = Before::new();
    before.send(BeforeEvent::Feed);
    assert_eq!(played!(Saves::of(&before).load::<After>(), 0), "fed");
}

#[test]
fn a_machine_that_is_run_is_patched_and_rescued_by_its_own_rules() {
    macro_rules! duel {
        ($duel:ident, $combo:ident, $t:ident, [$($attr:tt)*], $($script:tt)*) => {
            fsm! {
                #[fsm(serde, time = u32)]
                machine $combo;
                context $t: Trace;
                states { $($attr)* final Swing { script { $($script)* } } }
                transitions {}
            }
            fsm! {
                #[fsm(serde, time = u32)]
                machine $duel;
                context $t: Trace;
                states { Slash { combo: $combo = $combo::new(), script { run combo; $t.log("taunt"); } } }
                transitions {}
            }
        };
    }
    duel!(Before, Jabs, t, [], wait 1; t.log("jab"); wait 2; t.log("hook"););
    duel!(Tuned, SlowJabs, t, [], wait 2; t.log("jab"); wait 3; t.log("kick"););
    duel!(Changed, Feint, t, [], t.log("feint"); wait 1; wait 2;);
    duel!(Rescued, NewFeint, t, [#[fsm(reload_as = Swing)]], t.log("feint"); wait 1; wait 2;);
    let mut before = Before::new();
    assert_eq!(played!(before, 2), "jab");
    let saves = Saves::of(&before);
    assert_eq!(saves.load::<Before>(), before);
    assert_eq!(played!(saves.load::<Before>(), 1), "hook taunt");
    assert_eq!(played!(saves.load::<Tuned>(), 2), "kick taunt");
    saves.assert_refused::<Changed>(&["Swing", "script"]);
    assert_eq!(played!(saves.load::<Rescued>(), 3), "feint taunt");
}
