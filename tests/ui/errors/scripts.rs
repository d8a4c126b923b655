//! Mistakes in scripts, and waits outside them.

use fsm_runtime::fsm;

struct Body {
    limbs: Vec<u32>,
    heat: f32,
}

fsm! {
    context body: Body;
    states {
        Lost { script { let aim = body.heat; wait 0.5; body.heat = aim + aim; } },
        InLoop { script { let mut left = 3; while left > 0 { left -= 1; wait; } } },
        InValue { script { body.heat = { wait 0.5; 1.0 }; } },
        InClosure { script { body.limbs.retain(|_| { wait; true }); } },
        NoRange { script { for limb in body.limbs.clone() { body.limbs.push(limb); wait; } } },
        NoCounter { script { for mut i in 0..3 { i += 1; wait i as f32; } } },
        Labels { script { 'aim: wait 0.5; 'aim: wait 1.0; } },
        Unended { script { wait 0.5 body.heat = 0.0; wait until; } },
        English { script { wait while body.hot; wait for 1.0; } },
        Item { script { loop { const PAUSE: f32 = 1.0; wait PAUSE; } } },
        Attribute { script { #[cfg(test)] wait; } },
        Twice { script { wait; } script { wait; } },
        Parameter { script(dt) { body.heat += dt; } },
        Target { script { wait; Lost } },
        Hook { enter { wait 0.5; } exit { wait + Go; } },
        Stray { script { if body.heat > 1.0 { continue; } wait; } },
        Late { script { let heat = 1.0; macro_rules! warm { () => { heat }; } wait warm!(); } },
        Events { script { wait + Og; wait + Hit(damage); wait + Go(..); wait + Go if true; wait +; } },
    }
    events { Go, Hit(u8) }
    transitions {
        Lost + Go => { wait until body.heat > 1.0; Hook }
    }
}

fn main() {
    Machine::new().tick(0.1, &mut Body { limbs: Vec::new(), heat: 0.0 });
}
