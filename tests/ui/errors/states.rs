//! States and hooks that don't follow the grammar.

use fsm_runtime::fsm;

fsm! {
    context log: Vec<u32>;
    states {
        A { entre { log.push(1) } on_exit { log.push(2) } draw { log.push(3) } },
        B { update(dt: f32) { log.push(dt as u32) } pause(now) { log.push(now) } },
        C { hp, enter { log.push(*hp) } },
        D { hp: u32 = 1 mp: u32 = 2, fsm: u8 = 0 },
        E { First, Second },
        F { states {} },
        G { fn enter() { log.push(4) } exit: { log.push(5) } },
        H { hp: u32 =, mp: 5 },
        pop,
    }
    events { Go(1) }
    transitions { A + Go(n) => { log.push(n); Second } }
    on transitoin(from, to) { log.push(from as u32 + to as u32) }
    on unhandled(a, b) {}
}

fn main() {}
