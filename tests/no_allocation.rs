//! No call allocates. This is a binary of its own because it replaces the global allocator.

use std::hint::black_box;

use fsm_runtime::prelude::*;

fsm! {
    #[fsm(requests, serde)]
    machine Boss;
    context calls: u32;
    states {
        Fight {
            rage: u8 = 0,
            enter { *calls += 1 }
            exit { *calls += 1 }
            pause { *calls += 1 }
            resume { *calls += 1 }
            states { Windup { update { fsm.finish() } }, Strike { enter { fsm.raise(Roar(1)) } } }
        },
        Stagger,
        Away,
    }
    events { Roar(u8), Hit, Taunt, Leave }
    transitions {
        Fight { rage } + Roar(more) => *rage += more,
        Windup done => Strike,
        Windup + Taunt => defer(5.0),
        Fight + Hit => push(Stagger),
        Stagger after 1.0 => pop,
        Fight + Leave => reset(Away),
        Away after 1.0 => deep_history(Fight),
    }
    on transition(_from, _to) { *calls += 1 }
    on unhandled(_event) { *calls += 1 }
}

fn allocations(action: impl FnOnce()) -> u64 {
    allocation_counter::measure(action).count_total
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn no_call_allocates() {
    let count = allocations(|| {
        let (mut boss, calls) = (Boss::new(), &mut 0);
        boss.start(calls);
        boss.send(BossEvent::Taunt, calls);
        boss.tick(1.0, calls);
        boss.settle(calls);
        assert_eq!(boss.state(), &BossState::Strike);

        let push = boss.handle_event(BossEvent::Hit, calls).next().unwrap();
        boss.apply(push, calls);
        assert_eq!(boss.suspended().count(), 1);
        assert_eq!(black_box(boss.clone()), boss);

        boss.tick(1.0, calls);
        boss.settle(calls);
        boss.send(BossEvent::Leave, calls);
        boss.tick(1.0, calls);
        boss.tick(f32::NAN, calls);
        assert!(boss.is(BossStateId::Strike));

        boss.request(BossState::Away, 1);
        boss.settle(calls);
        boss.force(BossState::Windup, calls);
        assert_eq!(boss.id().name().parse().ok(), Some(BossStateId::Windup));
        assert!("Nowhere".parse::<BossStateId>().is_err());
    });
    assert_eq!(count, 0);
}

#[test]
fn batches_do_not_allocate() {
    let states = [BossState::Windup, BossState::Strike, BossState::Away];
    let mut bosses = Vec::from_iter(states.into_iter().cycle().take(100).map(Boss::starting_in));
    let mut calls = vec![0; bosses.len()];
    let count = allocations(|| {
        Boss::tick_all(&mut bosses, 1.0, &mut calls);
        let report = Boss::tick_each(&mut bosses, 1.0, calls.iter_mut());
        assert!(report.transitions() > 0);
    });
    assert_eq!(count, 0);
}

#[test]
fn saving_and_loading_do_not_allocate() {
    let (mut boss, calls) = (Boss::new(), &mut 0);
    boss.send(BossEvent::Taunt, calls);
    boss.send(BossEvent::Hit, calls);
    boss.request(BossState::Away, 1);
    let json = serde_json::to_string(&boss).unwrap();
    let count = allocations(|| {
        let mut buffer = [0; 256];
        let bytes = postcard::to_slice(&boss, &mut buffer).unwrap();
        assert_eq!(postcard::from_bytes::<Boss>(bytes).unwrap(), boss);
        assert_eq!(serde_json::from_str::<Boss>(&json).unwrap(), boss);
    });
    assert_eq!(count, 0);
}

fsm! {
    #[fsm(serde, accepts)]
    machine Pilot<T: Copy>;
    context calls: u32;
    error u32;
    states {
        Parked,
        Boarding { key: T },
        Flying {
            pub key: T,
            exit { *calls += 1 }
            regions {
                Guns { states { Ready, Burst { script { for shot in 0..3 { *calls += shot; wait 1.0; } } } } },
                Wings { states { Level, Banking } },
            }
        },
    }
    events { Board(T), Fire, Eject }
    transitions {
        Parked + Board(key) => Boarding { key },
        Boarding after once 1.0 => (Flying { move key }, Level),
        Ready + Fire if fsm.since(Burst) > 1.0 => Burst,
        Burst + Fire => defer(9.0),
        Level + Fire => Banking,
        Banking & Burst if fsm.is(Flying) for 1.0 => Level,
        Burst done => Ready,
        Flying + Eject => Err(*calls)?,
    }
}

#[test]
fn regions_scripts_generics_and_errors_do_not_allocate() {
    let count = allocations(|| {
        let (mut pilot, calls) = (Pilot::new(), &mut 0);
        pilot.send(PilotEvent::Board('k'), calls).unwrap();
        pilot.tick(1.0, calls).unwrap();
        pilot.settle(calls).unwrap();
        assert_eq!(pilot.accepts(PilotEvent::Fire, calls), Ok(true));
        let next = pilot
            .handle_event(PilotEvent::Fire, calls)
            .unwrap()
            .next()
            .unwrap();
        assert_eq!(next.states().count(), 2);
        pilot.apply(next, calls).unwrap();
        pilot.send(PilotEvent::Fire, calls).unwrap();
        for _ in 0..4 {
            pilot.tick(1.0, calls).unwrap();
            let mut buffer = [0; 512];
            let bytes = postcard::to_slice(&pilot, &mut buffer).unwrap();
            assert_eq!(postcard::from_bytes::<Pilot<char>>(bytes).unwrap(), pilot);
        }
        assert_eq!((pilot.key(), pilot.active().count()), (Some(&'k'), 5));
        assert!(pilot.leaf_in(PilotStateId::Wings).is_some());
        assert_eq!(pilot.send(PilotEvent::Eject, calls), Err(3));
        pilot.stop(calls).unwrap();
        assert_eq!(*calls, 4);
    });
    assert_eq!(count, 0);
}
