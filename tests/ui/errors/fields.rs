//! Fields that would have no value, and fields where they can't be.

use fsm_runtime::fsm;

fsm! {
    states {
        Idle { since: f32 },
        Combat { target: u32, states { Chase { speed: f32 }, Attack { swings: u8 } } },
        Flee { from: u32, speed: f32, scared: bool = true },
    }
    events { Alarm, Again, Scare, Close, Calm }
    transitions {
        Idle + Alarm => Combat,
        Idle + Again => history(Combat),
        Idle + Scare => Flee,
        Chase + Close => Attack { swings: 0, target: 1 },
        Attack + Scare => Flee { from: 1, .. },
        Flee { target } + Calm => Idle { since: *target as f32 },
        Chase + Scare => Flee(1, 2.0),
    }
}

fn main() {}
