//! A slip in a declaration is one mistake, however many rows use the name.

use fsm_runtime::fsm;

fsm! {
    machine Renamed;
    states { Flying { hieght: f32 = 0.0 }, Landed }
    events { Gust { strenght: f32 } }
    transitions {
        Flying { height } if *height < 0.0 => Landed,
        Flying + Gust { strength } => Flying { height: strength },
        Landed + Gust { strength } => Flying { height: strength },
    }
}

fn main() {}
