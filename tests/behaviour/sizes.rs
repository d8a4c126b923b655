//! A machine stores only what its declaration uses.

use fsm_runtime::fsm;

/// With the `inspect` feature, a machine also has 12 bytes of identity.
#[track_caller]
pub fn assert_size<M>(bytes: usize) {
    let expected = match fsm_runtime::__private::IS_INSPECTED {
        true => (bytes + 12).next_multiple_of(align_of::<M>()),
        false => bytes,
    };
    assert_eq!(size_of::<M>(), expected);
}

#[test]
fn two_states_take_one_byte() {
    fsm! {
        states { Resting, Rolling }
        events { Push, Stop }
        transitions {
            Resting + Push => Rolling,
            Rolling + Stop => Resting,
        }
    }
    assert_size::<Machine>(1);
}

#[test]
fn five_states_with_guards_a_timer_and_updates_take_twelve_bytes() {
    struct Body {
        position: f32,
        threat: f32,
    }
    fsm! {
        context body: Body;
        states {
            Idle,
            Patrol { update(dt) { body.position += dt } },
            Chase { update(dt) { body.position += 2.0 * dt } },
            Attack { enter { body.threat -= 1.0 } },
            Flee { update(dt) { body.position -= 3.0 * dt } },
        }
        transitions {
            _ if body.threat > 9.0 => Flee,
            Idle after 1.0 => Patrol,
            Patrol if body.threat > 1.0 => Chase,
            Chase if body.threat > 5.0 => Attack,
            Attack after 0.5 => Chase,
            Flee after 2.0 if body.threat < 1.0 => Idle,
        }
    }
    assert_size::<Machine>(12);
}

#[test]
fn the_context_payloads_guards_and_updates_cost_nothing() {
    fsm! {
        context names: Vec<String>;
        states { Open { update { names.sort() } }, Full }
        events { Join(String) }
        transitions {
            Open + Join(name) => names.push(name),
            Open if names.len() > 3 => Full,
        }
        on unhandled(_event) { names.clear() }
    }
    assert_size::<Machine>(1);
}

#[test]
fn parents_without_data_or_clocks_cost_nothing() {
    fsm! {
        states { P { states { Q { states { A, B } } } }, C }
        events { Go }
        transitions {
            A + Go => B,
            P + Go => C,
        }
    }
    assert_size::<Machine>(1);
}

#[test]
fn room_for_a_queue_or_stack_that_is_never_used_costs_nothing() {
    fsm! {
        #[fsm(queue = 100, stack = 100, limit = 1000)]
        machine Roomy;
        states { A, B }
        events { Go }
        transitions { A + Go => B }
    }
    assert_size::<Roomy>(1);
}

#[test]
fn three_plain_regions_take_three_bytes() {
    fsm! {
        regions {
            Legs { states { Standing, Running } },
            Arms { states { Lowered, Aiming } },
            Health { states { Well, Hurt } },
        }
        events { Go }
        transitions {
            Standing + Go => Running,
            Lowered & Running + Go => Aiming,
            Well + Go if fsm.is(Aiming) => Hurt,
        }
    }
    assert_size::<Machine>(3);
}

#[test]
fn accessors_accepts_an_error_and_moves_cost_nothing() {
    fsm! {
        #[fsm(accepts)]
        machine Plain;
        error String;
        states { A { pub n: u8 = 0 }, B { n: u8 } }
        events { Go }
        transitions { A + Go => B { move n } }
    }
    assert_size::<Plain>(2);
}

#[test]
fn scripts_that_are_never_active_together_share_their_room() {
    fsm! {
        machine One;
        states { A { script { for _ in 0..3 { wait 1.0; } } }, B }
        transitions { A done => B }
    }
    fsm! {
        machine Two;
        states { A { script { for _ in 0..3 { wait 1.0; } } }, final B { script { for _ in 0..2 { wait 2.0; } } } }
        transitions { A done => B }
    }
    assert_eq!(size_of::<Two>(), size_of::<One>());
}
