#[derive(Clone, Copy)]
enum State {
    Flying,
    Turning,
    Avoiding,
    Chasing,
}

struct Subject {
    state: State,
    /// Counts down.
    clock: f32,
    turn: f32,
    player: Point,
}

impl Subject {
    #[inline]
    fn send(&mut self, event: Event, enemy: &mut Enemy) {
        if is_up(self.clock) {
            self.catch_up(enemy);
        }
        match (self.state, event) {
            (from, Event::Obstacle(at)) if enemy.bearing(at).abs() < 0.5 => {
                self.turn = -enemy.bearing(at).signum();
                (self.state, self.clock) = (State::Avoiding, 0.4);
                enemy.log(from as u32, State::Avoiding as u32);
            }
            (State::Avoiding, Event::PlayerSeen(_) | Event::Hit { .. }) => {}
            (from, Event::PlayerSeen(player)) => {
                (self.state, self.clock, self.player) = (State::Chasing, 1.5, player);
                enemy.log(from as u32, State::Chasing as u32);
            }
            _ => enemy.handle(&event),
        }
    }

    #[cold]
    #[inline(never)]
    fn catch_up(&mut self, enemy: &mut Enemy) {
        self.go(State::Flying, enemy);
        if enemy.is_straying() {
            self.go(State::Turning, enemy);
        }
    }

    #[inline]
    fn tick(&mut self, dt: f32, enemy: &mut Enemy) {
        loop {
            let next = match self.state {
                State::Avoiding | State::Chasing if is_up(self.clock) => State::Flying,
                State::Flying if enemy.is_straying() => State::Turning,
                State::Turning if enemy.bearing(Point::HOME).abs() < 0.05 => State::Flying,
                State::Flying => return enemy.fly(0.0, dt),
                State::Turning => return enemy.fly(enemy.bearing(Point::HOME), dt),
                State::Avoiding => {
                    self.clock -= dt;
                    return enemy.fly(self.turn, dt);
                }
                State::Chasing => {
                    self.clock -= dt;
                    return enemy.fly(enemy.bearing(self.player), dt);
                }
            };
            self.go(next, enemy);
        }
    }

    #[inline(always)]
    fn go(&mut self, next: State, enemy: &mut Enemy) {
        enemy.log(self.state as u32, next as u32);
        (self.state, self.clock) = (next, f32::INFINITY);
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        state: State::Flying,
        clock: f32::INFINITY,
        turn: 0.0,
        player: Point::HOME,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state as usize]
}
