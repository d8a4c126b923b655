fsm! {
    machine Turret;
    context gun: Gun;
    states {
        Idle,
        Firing { shots: u8 = 0, enter { gun.shoot() } },
    }
    events { Hit(u32) }
    transitions {
        Idle if gun.has_target() => Firing,
        Firing { shots } after 0.1 => if *shots < 3 { Firing { shots: *shots + 1 } } else { Idle },
        _ + Hit(damage) => { gun.hp -= damage; }
    }
}
