//! Rollback keeps a save of every machine for every frame.

use fsm_runtime::fsm;

use crate::format::Format;

fn size(machine: &impl serde::Serialize) -> usize {
    Format::Postcard.save(machine).unwrap().len()
}

#[test]
fn a_state_with_two_numbers_and_a_script_takes_at_most_48_bytes() {
    fsm! {
        #[fsm(serde)]
        machine Stall;
        states { Haggle { coins: u32 = 30, patience: u32 = 1, script { wait 2.0; wait 2.0; } } }
        transitions {}
    }
    let mut stall = Stall::new();
    for _ in 0..300 {
        stall.tick(1.0 / 60.0);
        assert!(size(&stall) <= 48, "{} bytes", size(&stall));
    }
}

#[test]
fn three_regions_with_a_clock_each_take_at_most_96_bytes() {
    fsm! {
        #[fsm(serde)]
        machine Soldier;
        regions {
            Legs { states { Stand, Run } },
            Arms { states { Aim, Fire } },
            Head { states { Look, Duck } },
        }
        transitions { Stand after 9.0 => Run, Aim after 9.0 => Fire, Look after 9.0 => Duck }
    }
    let mut soldier = Soldier::new();
    for _ in 0..300 {
        soldier.tick(1.0 / 60.0);
        assert!(size(&soldier) <= 96, "{} bytes", size(&soldier));
    }
}
