//! `on enter(state)` and its kin, and `fsm.id()`.

use fsm_runtime::prelude::*;

use crate::trace::Trace;

fsm! {
    #[fsm(time = u32)]
    machine Hero;
    context t: Trace;
    states {
        Alive {
            enter { t.log("own") }
            regions { Legs { states { Standing, Running { exit { t.log("own") } } } }, Arms }
        },
        Menu,
    }
    events { Run, Open, Close }
    transitions { Standing + Run => Running, Alive + Open => push(Menu), Menu + Close => pop }
    on enter(state) { t.log(format!("+{state}")) }
    on exit(state) { t.log(format!("-{state}:{}", fsm.elapsed())) }
    on pause(state) { t.log(format!("({state}")) }
    on resume(state) { t.log(format!("{state})")) }
}

#[test]
fn they_run_for_every_state_after_its_own_hook() {
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    m.tick(2, t);
    t.expect("own +Alive +Legs +Standing +Arms");
    m.send(HeroEvent::Run, t);
    t.expect("-Standing:2 +Running");
    m.tick(3, t);
    m.send(HeroEvent::Open, t);
    t.expect("(Arms (Running (Legs (Alive +Menu");
    m.send(HeroEvent::Close, t);
    t.expect("-Menu:0 Alive) Legs) Running) Arms)");
    m.stop(t);
    t.expect("-Arms:5 own -Running:3 -Legs:5 -Alive:5");
}

#[test]
fn on_enter_alone_runs_for_the_first_entry_and_may_fail() {
    fsm! {
        error StateId;
        states { A { hp: u8 = 1 }, B }
        events { Go }
        transitions { A + Go => B }
        on enter(state) { return Err(state); }
    }
    let mut m = Machine::new();
    assert_eq!(m.start(), Err(StateId::A));
    assert_eq!(m.send(Event::Go), Err(StateId::B));
}

#[test]
fn fsm_id_is_the_active_leaf_wherever_it_is_asked() {
    fsm! {
        context t: Trace;
        states {
            Fight { exit { t.log(fsm.id()) } states { Jab { hits: u8 = 0 }, Slam { script { t.log(fsm.id()); } } } },
            Reeling { enter { t.log(fsm.id()) } },
        }
        events { Hit(u8) }
        transitions {
            Jab { hits } + Hit(0) => { *hits += 1; t.log(fsm.id()) }
            _ + Hit(rank) if rank > fsm.id() as u8 => Reeling,
            Jab + Hit => Slam,
            Slam done if false => Jab,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for rank in [0, 1, 2, 3] {
        m.send(Event::Hit(rank), t);
        m.settle(t);
    }
    t.expect("Jab Slam Slam Reeling");
}
