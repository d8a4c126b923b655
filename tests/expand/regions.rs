fsm! {
    machine Soldier;
    regions {
        Legs { states { Standing, Rolling } },
        Arms { states { Reloading, Aiming } },
    }
    events { Roll, Aim }
    transitions {
        Standing + Roll => Rolling,
        Aiming + Roll => Reloading,
        Reloading & !Rolling + Aim => Aiming,
    }
}
