//! Mistakes in `run`, and in `failed` rows.

use fsm_runtime::fsm;

mod moves {
    fsm_runtime::fsm! { pub machine Combo; states { final Swing } transitions {} }
}
use moves::Combo;

fsm! {
    machine Boss;
    context hp: [u8; 2];
    states {
        NoField { script { run combo; } },
        Local { combo: Combo = Combo::new(), script { for i in 0..2 { run combo with &mut hp[i]; } } },
        Path { combo: Combo = Combo::new(), script { run combo.inner; run combo with; } },
        Hook { combo: Combo = Combo::new(), enter { run combo; } },
    }
    transitions { NoField failed => Hook }
}

fsm! {
    machine Loader;
    error u8;
    states { Loading { script { Err(1)?; } }, Idle }
    transitions { Loading done => Idle }
}

fsm! {
    machine Retrier;
    error u8;
    states { Loading, Idle }
    transitions {
        Loading failed => Idle,
        Loading failed(1) => Loading,
        Idle failed => defer,
        Idle faild => Loading,
    }
}

fn main() {}
