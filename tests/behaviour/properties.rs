//! What holds in any run, tried on seeded random ones.

use fastrand::Rng;
use fsm_runtime::fsm;

/// Follows the hooks, and checks each against those before it.
struct Ledger {
    rng: Rng,
    inside: Option<ChaosStateId>,
    entries: u32,
    updates: Vec<(ChaosStateId, f32)>,
}

impl Ledger {
    fn enter(&mut self, state: ChaosStateId) {
        assert_eq!(self.inside.replace(state), None, "entering {state}");
        self.entries += 1;
    }

    fn exit(&mut self, state: ChaosStateId) {
        assert_eq!(self.inside.take(), Some(state));
    }

    fn update(&mut self, state: ChaosStateId, dt: f32) {
        assert_eq!(self.inside, Some(state));
        self.updates.push((state, dt));
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }
}

fsm! {
    #[fsm(requests, limit = 3, queue = 64)]
    machine Chaos;
    context ledger: Ledger;
    states {
        A {
            enter { ledger.enter(ChaosStateId::A) }
            exit { ledger.exit(ChaosStateId::A) }
            update(dt) { ledger.update(ChaosStateId::A, dt); if ledger.one_in(3) { fsm.raise(Ping) } }
        },
        B {
            bounces: u8 = 0,
            enter { ledger.enter(ChaosStateId::B); if ledger.one_in(4) { fsm.raise(Pong(*bounces)) } }
            exit { ledger.exit(ChaosStateId::B) }
            update(dt) { ledger.update(ChaosStateId::B, dt) }
        },
        C {
            enter { ledger.enter(ChaosStateId::C) }
            exit { ledger.exit(ChaosStateId::C) }
            update(dt) { ledger.update(ChaosStateId::C, dt); if ledger.one_in(2) { fsm.finish() } }
        },
    }
    events { Ping, Pong(u8) }
    transitions {
        #[fsm(priority = 1)]
        _ if ledger.one_in(9) => C,
        A + Ping => B,
        A after 0.1 => A,
        B + Pong(n) => if n < 3 { B { bounces: n + 1 } } else { C },
        B after 0.05 => fsm.raise(Ping),
        B if ledger.one_in(3) => A,
        C done => B,
        !A + Ping if ledger.one_in(2) => A,
    }
}

#[test]
fn every_tick_updates_one_state_with_the_whole_dt_and_hooks_pair_up() {
    let (mut limits_hit, mut quiet_ticks) = (0, 0);
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let ledger = &mut Ledger {
            rng: rng.fork(),
            inside: None,
            entries: 0,
            updates: Vec::new(),
        };
        let mut m = Chaos::new();
        m.start(ledger);
        for _ in 0..200 {
            let states = [ChaosState::A, ChaosState::B { bounces: 1 }, ChaosState::C];
            let state = rng.choice(states).unwrap();
            match rng.u8(..8) {
                0 => _ = m.send(ChaosEvent::Ping, ledger),
                1 => _ = m.send(ChaosEvent::Pong(rng.u8(..5)), ledger),
                2 => _ = m.force(state, ledger),
                3 => m.request(state, rng.i32(-1..3)),
                4 => _ = m.settle(ledger),
                _ => {}
            }

            let (dt, entries_before) = (rng.f32().powi(3), ledger.entries);
            let report = m.tick(dt, ledger);
            assert_eq!(
                std::mem::take(&mut ledger.updates),
                [(m.id(), dt)],
                "seed {seed}"
            );
            assert_eq!(ledger.inside, Some(m.id()), "seed {seed}");
            assert_eq!(
                report.transitions(),
                ledger.entries - entries_before,
                "seed {seed}"
            );
            limits_hit += u32::from(report.hit_limit());
            quiet_ticks += u32::from(report.transitions() == 0);
        }
    }
    assert!(
        limits_hit > 100 && quiet_ticks > 100,
        "the runs are too tame or too wild"
    );
}
