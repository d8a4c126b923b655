fsm! {
    machine Screen;
    states { Playing, Paused }
    events { Escape, Save }
    transitions {
        Playing + Escape => push(Paused),
        Paused + Escape => pop,
        Playing + Save => defer,
        Paused + Save => {}
    }
}
