// The plane of `examples/enemy_plane.rs`, which here logs to its context.

fsm_runtime::fsm! {
    machine Plane;
    context enemy: Enemy;

    states {
        Flying {
            update(dt) { enemy.fly(0.0, dt) }
        },
        Turning {
            update(dt) { enemy.fly(enemy.bearing(Point::HOME), dt) }
        },
        Avoiding {
            turn: f32,
            update(dt) { enemy.fly(*turn, dt) }
        },
        Chasing {
            player: Point,
            update(dt) { enemy.fly(enemy.bearing(*player), dt) }
        },
    }

    events EnemyEvent;

    transitions {
        _ + Obstacle(at) if enemy.bearing(at).abs() < 0.5 => {
            Avoiding { turn: -enemy.bearing(at).signum() }
        }
        !Avoiding + PlayerSeen(player) => Chasing { player },
        Avoiding + Hit { .. } => {}

        Avoiding after 0.4 => Flying,
        Chasing after 1.5 => Flying,
        Flying if enemy.is_straying() => Turning,
        Turning if enemy.bearing(Point::HOME).abs() < 0.05 => Flying,
    }

    on transition(from, to) { enemy.log(from as u32, to as u32) }
    on unhandled(event) { enemy.handle(event) }
}

type Subject = Plane;

fn start(world: &mut World) -> Plane {
    let mut machine = Plane::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Plane) -> [usize; 1] {
    [machine.id() as usize]
}
