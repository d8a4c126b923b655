fsm_runtime::fsm! {
    machine Bat;
    context height: f32;
    states {
        Hanging,
        Climbing { update(dt) { *height += dt } },
        Diving { update(dt) { *height -= 2.0 * dt } },
    }
    transitions {
        Hanging after 3.0 => Climbing,
        Climbing if *height > 9.0 => Diving,
        Diving if *height < 1.0 => Hanging,
    }
}
