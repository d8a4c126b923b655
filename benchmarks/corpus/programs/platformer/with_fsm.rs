// The machine of `examples/platformer.rs`, which here logs to its context.

fsm_runtime::fsm! {
    machine Hero;
    context body: Body;

    states {
        Grounded {
            update { body.steer() }
            states { Standing, Running }
        },
        Airborne {
            update(dt) { body.vy -= GRAVITY * dt }
            states {
                Falling { update { body.steer() } },
                Jumping {
                    enter { body.vy = JUMP_SPEED }
                    update { body.steer() }
                },
                WallSliding { update { body.vy = body.vy.max(-SLIDE_SPEED) } },
                WallJumping { enter { (body.vx, body.vy) = (-RUN_SPEED, JUMP_SPEED) } },
            }
        },
        Dashing {
            script {
                (body.vx, body.vy) = (0.0, 0.0);
                wait;
                body.vx = DASH_SPEED.copysign(body.stick);
                wait DASH_TIME;
            }
        },
    }

    events { Jump, Dash }

    transitions {
        Grounded + Jump => Jumping,
        Falling + Jump if fsm.since(Grounded) < COYOTE_TIME => Jumping,
        WallSliding + Jump => WallJumping,
        _ + Dash if fsm.since(Dashing) >= DASH_COOLDOWN => Dashing,
        _ + Jump | Dash => defer(INPUT_BUFFER),

        Dashing done => if body.on_ground() { Grounded } else { Airborne },

        Grounded if !body.on_ground() => Falling,
        Standing if body.stick != 0.0 => Running,
        Running if body.stick == 0.0 => Standing,

        Airborne if body.on_ground() => Grounded,
        Jumping | WallJumping if body.vy <= 0.0 => Falling,
        Falling if body.pushes_wall() => WallSliding,
        WallSliding if !body.pushes_wall() => Falling,
    }

    on transition(from, to) { body.log(from as u32, to as u32) }
}

type Subject = Hero;
use HeroEvent as Event;

fn start(world: &mut World) -> Hero {
    let mut machine = Hero::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Hero) -> [usize; 1] {
    [machine.id() as usize]
}
