//! Type errors point at the user's expression, and a misspelt target causes none.

use fsm_runtime::fsm;

struct Body {
    hp: u32,
}

fsm! {
    context body: Body;
    states {
        Idle { patience: u32 = "long", update(dt) { body.hp += dt as u32; body.hp } },
        Chase { target: u32 },
    }
    events { Hit(u32), Noise, Calm }
    transitions {
        Idle if body.hp => Chase { target: 1 },
        Idle after body.hp => Chase { target: 2 },
        Idle + Hit(damage) => Chase { target: damage > 1 },
        Idle + Noise => body.hp + 1,
        Chase + Noise => if body.hp > 0 { Idel } else { Chase { target: 3 } },
        Chase + Calm => defer("soon"),
        Chase after 0.5 => body.hp = body.hp.checked_sub(1),
        Chase after 1.0 if body.mp > 0 => fsm.raise(3),
    }
}

fn main() {}
