fsm! {
    machine Jumper;
    context body: Body;
    states { Normal, Jumping }
    events { Jump }
    transitions {
        Normal + Jump if body.is_grounded => Jumping,
        _ + Jump => defer(0.1),
        Jumping if body.is_falling => Normal,
    }
}
