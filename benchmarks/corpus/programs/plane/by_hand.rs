#[derive(Clone, Copy)]
enum State {
    Flying,
    Turning,
    Avoiding,
    Chasing,
}

struct Subject {
    state: State,
    clock: f32,
    turn: f32,
    player: Point,
}

impl Subject {
    #[inline]
    fn send(&mut self, event: Event, enemy: &mut Enemy) {
        match (self.state, event) {
            (from, Event::Obstacle(at)) if enemy.bearing(at).abs() < 0.5 => {
                self.turn = -enemy.bearing(at).signum();
                (self.state, self.clock) = (State::Avoiding, 0.0);
                enemy.log(from as u32, State::Avoiding as u32);
            }
            (State::Avoiding, Event::PlayerSeen(_) | Event::Hit { .. }) => {}
            (from, Event::PlayerSeen(player)) => {
                (self.state, self.clock, self.player) = (State::Chasing, 0.0, player);
                enemy.log(from as u32, State::Chasing as u32);
            }
            _ => enemy.handle(&event),
        }
    }

    #[inline]
    fn tick(&mut self, dt: f32, enemy: &mut Enemy) {
        loop {
            let next = match self.state {
                State::Avoiding if self.clock >= 0.4 => State::Flying,
                State::Chasing if self.clock >= 1.5 => State::Flying,
                State::Flying if enemy.is_straying() => State::Turning,
                State::Turning if enemy.bearing(Point::HOME).abs() < 0.05 => State::Flying,
                State::Flying => return enemy.fly(0.0, dt),
                State::Turning => return enemy.fly(enemy.bearing(Point::HOME), dt),
                State::Avoiding => {
                    self.clock += dt;
                    return enemy.fly(self.turn, dt);
                }
                State::Chasing => {
                    self.clock += dt;
                    return enemy.fly(enemy.bearing(self.player), dt);
                }
            };
            enemy.log(self.state as u32, next as u32);
            self.state = next;
        }
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        state: State::Flying,
        clock: 0.0,
        turn: 0.0,
        player: Point::HOME,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state as usize]
}
