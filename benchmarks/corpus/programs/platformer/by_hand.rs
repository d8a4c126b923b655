use State::*;

/// Numbered as the ids of `fsm!` are.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Standing = 1,
    Running,
    Falling = 4,
    Jumping,
    WallSliding,
    WallJumping,
    Dashing,
}

#[derive(Clone, Copy)]
enum Event {
    Jump,
    Dash,
}

#[derive(Clone, Copy, PartialEq)]
enum Dash {
    Begins,
    Frozen,
    Flies,
}

struct Subject {
    state: State,
    dash: Dash,
    dash_clock: f32,
    since_grounded: f32,
    since_dashing: f32,
    /// The presses that came too early, oldest first, each with its age.
    buffer: [(Event, f32); 4],
    buffered: usize,
}

impl Subject {
    #[inline]
    fn send(&mut self, event: Event, body: &mut Body) {
        if self.press(event, body) {
            if self.buffered > 0 {
                self.retry(body);
            }
        } else if let Some(slot) = self.buffer.get_mut(self.buffered) {
            *slot = (event, 0.0);
            self.buffered += 1;
        }
    }

    #[inline(never)]
    fn retry(&mut self, body: &mut Body) {
        while let Some(at) = (0..self.buffered).find(|&at| self.press(self.buffer[at].0, body)) {
            self.forget(at);
        }
    }

    fn forget(&mut self, at: usize) {
        self.buffered -= 1;
        for later in at..self.buffered {
            self.buffer[later] = self.buffer[later + 1];
        }
    }

    #[inline]
    fn press(&mut self, event: Event, body: &mut Body) -> bool {
        let next = match (self.state, event) {
            (Standing | Running, Event::Jump) => Jumping,
            (Falling, Event::Jump) if self.since_grounded < COYOTE_TIME => Jumping,
            (WallSliding, Event::Jump) => WallJumping,
            (_, Event::Dash) if self.state != Dashing && self.since_dashing >= DASH_COOLDOWN => {
                Dashing
            }
            _ => return false,
        };
        match next {
            Jumping => body.vy = JUMP_SPEED,
            WallJumping => (body.vx, body.vy) = (-RUN_SPEED, JUMP_SPEED),
            _ => (self.dash, self.dash_clock) = (Dash::Begins, 0.0),
        }
        self.go(next, body);
        true
    }

    #[inline]
    fn go(&mut self, next: State, body: &mut Body) {
        if matches!(self.state, Standing | Running) {
            self.since_grounded = 0.0;
        }
        body.log(self.state as u32, next as u32);
        self.state = next;
    }

    #[inline]
    fn tick(&mut self, dt: f32, body: &mut Body) {
        if self.buffered > 0 {
            self.tick_with_buffer(dt, body);
        } else {
            self.step(dt, body);
        }
    }

    #[inline(never)]
    fn tick_with_buffer(&mut self, dt: f32, body: &mut Body) {
        self.retry(body);
        self.step(dt, body);
        for (_, age) in &mut self.buffer {
            *age += dt;
        }
        while self.buffered > 0 && self.buffer[0].1 >= INPUT_BUFFER {
            self.forget(0);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, dt: f32, body: &mut Body) {
        match self.state {
            Standing | Running if !body.on_ground() => return self.step_in(Falling, dt, body),
            Standing if body.stick != 0.0 => return self.step_in(Running, dt, body),
            Running if body.stick == 0.0 => return self.step_in(Standing, dt, body),
            Standing | Running => body.steer(),
            Dashing => match self.dash {
                Dash::Begins => (body.vx, body.vy, self.dash) = (0.0, 0.0, Dash::Frozen),
                Dash::Frozen => {
                    body.vx = DASH_SPEED.copysign(body.stick);
                    (self.dash, self.dash_clock) = (Dash::Flies, dt);
                }
                Dash::Flies if self.dash_clock < DASH_TIME => self.dash_clock += dt,
                Dash::Flies => {
                    self.since_dashing = 0.0;
                    let next = if body.on_ground() { Standing } else { Falling };
                    return self.step_in(next, dt, body);
                }
            },
            _ if body.on_ground() => return self.step_in(Standing, dt, body),
            Jumping | WallJumping if body.vy <= 0.0 => return self.step_in(Falling, dt, body),
            Falling if body.pushes_wall() => return self.step_in(WallSliding, dt, body),
            WallSliding if !body.pushes_wall() => return self.step_in(Falling, dt, body),
            Falling | Jumping => {
                body.vy -= GRAVITY * dt;
                body.steer();
            }
            WallSliding => body.vy = (body.vy - GRAVITY * dt).max(-SLIDE_SPEED),
            WallJumping => body.vy -= GRAVITY * dt,
        }
        self.since_grounded += dt;
        self.since_dashing += dt;
    }

    /// Out of line, which is faster than a loop around the `match`.
    #[cold]
    #[inline(never)]
    fn step_in(&mut self, next: State, dt: f32, body: &mut Body) {
        self.go(next, body);
        if self.buffered > 0 {
            self.retry(body);
        }
        self.step(dt, body);
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        state: Standing,
        dash: Dash::Begins,
        dash_clock: 0.0,
        since_grounded: f32::MAX,
        since_dashing: f32::MAX,
        buffer: [(Event::Jump, 0.0); 4],
        buffered: 0,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state as usize]
}
