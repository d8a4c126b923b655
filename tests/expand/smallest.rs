fsm! {
    states { Resting, Rolling }
    events { Push, Stop }
    transitions {
        Resting + Push => Rolling,
        Rolling + Stop => Resting,
    }
}
