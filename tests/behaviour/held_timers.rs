//! Whatever held a timer back, it hands on none of that wait.

use fsm_runtime::prelude::*;

#[derive(Default)]
struct Gun {
    alert: bool,
    shots: u32,
}

/// A machine that waits by the given row, then fires ten times a second.
macro_rules! turret {
    ($($row:tt)*) => {
        fsm! {
            context gun: Gun;
            states { Wait { pub armed: bool = false }, Fire }
            transitions {
                $($row)* => Fire,
                Fire after 0.1 => { gun.shots += 1; Fire }
            }
        }
    };
}

/// Waits a minute, arms, and runs for a second.
fn shots<M: Drive<Gun, E, Time = f32>, E>(mut m: M, arm: fn(&mut M, &mut Gun)) -> u32 {
    let gun = &mut Gun::default();
    for frame in 0..61 * 60 {
        if frame == 60 * 60 {
            arm(&mut m, gun);
        }
        m.tick(1.0 / 60.0, gun);
    }
    gun.shots
}

#[test]
fn held_by_a_guard() {
    turret!(Wait { armed } after 1.0 if *armed);
    assert_eq!(
        shots(Machine::new(), |m, _| *m.armed_mut().unwrap() = true),
        9
    );
}

#[test]
fn held_by_a_field_pattern() {
    turret!(Wait { armed: true } after 1.0);
    assert_eq!(
        shots(Machine::new(), |m, _| *m.armed_mut().unwrap() = true),
        9
    );
}

#[test]
fn held_by_a_field_pattern_with_a_length_that_is_computed() {
    turret!(Wait { armed: armed @ true } after f32::from(*armed));
    assert_eq!(
        shots(Machine::new(), |m, _| *m.armed_mut().unwrap() = true),
        9
    );
}

#[test]
fn held_by_a_length_that_then_shrinks() {
    fsm! {
        context gun: Gun;
        states { Wait, Fire }
        transitions {
            Wait after if gun.alert { 1.0 } else { 120.0 } => Fire,
            Fire after 0.1 => { gun.shots += 1; Fire }
        }
    }
    assert_eq!(shots(Machine::new(), |_, gun| gun.alert = true), 9);
}

#[test]
fn held_by_another_region() {
    fsm! {
        context gun: Gun;
        regions { Barrel { states { Wait, Fire } }, Switch { states { Safe, Armed } } }
        transitions {
            Safe if gun.alert => Armed,
            Wait & Armed after 1.0 => Fire,
            Fire after 0.1 => { gun.shots += 1; Fire }
        }
    }
    assert_eq!(shots(Machine::new(), |_, gun| gun.alert = true), 9);
}

#[test]
fn held_by_a_condition_whose_fields_it_binds() {
    fsm! {
        context gun: Gun;
        regions { Barrel { states { Wait, Fire } }, Switch { states { Safe, Armed { level: u8 = 1 } } } }
        transitions {
            Safe if gun.alert => Armed,
            Wait & Armed { level } after 1.0 if *level > 0 => Fire,
            Fire after 0.1 => { gun.shots += 1; Fire }
        }
    }
    assert_eq!(shots(Machine::new(), |_, gun| gun.alert = true), 9);
}

#[test]
fn the_backlog_of_one_long_frame_is_still_made_up() {
    turret!(Wait { armed } after if *armed { 0.5 } else { 1.0 });
    let (mut m, gun) = (Machine::new(), &mut Gun::default());
    m.tick(0.25, gun);
    m.tick(1.8, gun);
    m.settle(gun);
    assert_eq!(gun.shots, 10);
}
