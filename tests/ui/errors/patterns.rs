//! Patterns that don't fit their event, or each other.

use fsm_runtime::fsm;

fsm! {
    context hp: u32;
    states { A { rage: u32 = 0 }, B }
    events { Hit { damage: u32, from: u32 }, Say(u32), Go }
    transitions {
        A + Hit(damage) => *hp -= damage,
        A + Go(speed) => *hp -= speed,
        A + Say { word } => *hp -= word,
        B + Hit { dammage, .. } => *hp -= dammage,
        B + Hit { damage } => *hp -= damage,
        B + Say(word @ 1..) | Go => *hp -= word,
        A { rage } | B + Go => *hp -= *rage,
        * + Go => B,
    }
}

fn main() {}
