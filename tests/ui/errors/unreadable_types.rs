//! Code that uses a field, payload or context whose type couldn't be read adds no errors.

use fsm_runtime::fsm;

struct Body {
    hp: u32,
}

fsm! {
    machine Slips;
    context body Body;
    states {
        Idle { naps u32 = 0, enter { *naps += body.hp; } },
        Chase { speed: f32 1.0, range: f32 =, update(dt) { *range -= *speed * dt; } },
    }
    events { Hit { damage u32, from: u8 }, Say(Option<&str>), Read(Vec<&'a u8>) }
    transitions {
        Idle + Hit { damage, .. } => Chase { speed: damage as f32 },
        Chase { range } if *range < 0.0 => Idle { naps: 1 },
        Chase + Say(_) | Read(_) => {}
    }
}

fn main() {
    let (mut slips, mut body) = (Slips::new(), Body { hp: 1 });
    slips.send(SlipsEvent::Hit { damage: body.hp, from: 2 }, &mut body);
    slips.send(SlipsEvent::Say(Some("hello")), &mut body);
    slips.force(SlipsState::Chase { speed: 2.0, range: 3.0 }, &mut body);
    if let SlipsState::Idle { naps } = slips.state() {
        println!("{}", naps + 1);
    }
}
