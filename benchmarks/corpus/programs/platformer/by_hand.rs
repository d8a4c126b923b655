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
    /// At the bare `wait`, with no update yet.
    Freezes,
    Frozen,
    Flies,
}

struct Subject {
    state: State,
    dash: Dash,
    /// Counts down.
    dash_clock: f32,
    since_grounded: f32,
    since_dashing: f32,
    /// The presses that came too early, oldest first, each with its age.
    buffer: [(Event, f32); 4],
    buffered: usize,
}

/// A `lag` is how long ago the moment at hand was, and a `start` how long ago a step begins.
impl Subject {
    #[inline]
    fn send(&mut self, event: Event, body: &mut Body) {
        if self.is_late() {
            self.settle(body);
        } else if self.buffered > 0 {
            self.retry(0.0, 0.0, body);
        }
        if self.press(event, 0.0, 0.0, body) {
            if self.buffered > 0 {
                self.retry(0.0, 0.0, body);
            }
        } else if let Some(slot) = self.buffer.get_mut(self.buffered) {
            *slot = (event, 0.0);
            self.buffered += 1;
        }
    }

    #[inline(always)]
    fn is_late(&self) -> bool {
        is_up(self.dash_clock) || self.buffered > 0 && self.buffer[0].1 >= INPUT_BUFFER
    }

    #[inline(never)]
    fn settle(&mut self, body: &mut Body) {
        self.go_through_moments(body);
        while let Some(next) = self.polled(body) {
            self.go(next, 0.0, body);
            self.retry(0.0, 0.0, body);
        }
        match (self.state, self.dash) {
            (Dashing, Dash::Begins) => (body.vx, body.vy, self.dash) = (0.0, 0.0, Dash::Freezes),
            (Dashing, Dash::Frozen) => self.fly(body),
            _ => {}
        }
    }

    /// Ends with the retry in the present.
    #[inline(never)]
    fn go_through_moments(&mut self, body: &mut Body) {
        let mut is_ahead = false;
        while self.is_late() {
            let mut lag = -self.dash_clock;
            if self.buffered > 0 && self.buffer[0].1 - INPUT_BUFFER >= lag {
                lag = self.buffer[0].1 - INPUT_BUFFER;
                while self.buffered > 0 && self.buffer[0].1 - INPUT_BUFFER >= lag {
                    self.forget(0);
                }
            } else {
                (self.dash_clock, self.since_dashing) = (f32::INFINITY, lag);
                self.go(if body.on_ground() { Standing } else { Falling }, lag, body);
                self.retry(lag, lag, body);
            }
            if let Some(next) = self.polled(body).filter(|_| !is_ahead) {
                is_ahead = true;
                self.go(next, 0.0, body);
                self.retry(lag, 0.0, body);
            }
        }
        if self.buffered > 0 {
            self.retry(0.0, 0.0, body);
        }
    }

    #[inline(never)]
    fn retry(&mut self, lag: f32, start: f32, body: &mut Body) {
        let mut at = 0;
        while at < self.buffered {
            let (event, age) = self.buffer[at];
            if age - start < INPUT_BUFFER && self.press(event, lag, start, body) {
                self.forget(at);
                at = 0;
            } else {
                at += 1;
            }
        }
    }

    fn forget(&mut self, at: usize) {
        self.buffered -= 1;
        for later in at..self.buffered {
            self.buffer[later] = self.buffer[later + 1];
        }
    }

    #[inline]
    fn press(&mut self, event: Event, lag: f32, start: f32, body: &mut Body) -> bool {
        let next = match (self.state, event) {
            (Standing | Running, Event::Jump) => Jumping,
            (Falling, Event::Jump) if self.since_grounded < COYOTE_TIME + lag => Jumping,
            (WallSliding, Event::Jump) => WallJumping,
            (Dashing, _) => return false,
            (_, Event::Dash) if self.since_dashing >= DASH_COOLDOWN + lag => Dashing,
            _ => return false,
        };
        match next {
            Jumping => body.vy = JUMP_SPEED,
            WallJumping => (body.vx, body.vy) = (-RUN_SPEED, JUMP_SPEED),
            _ => self.dash = Dash::Begins,
        }
        self.go(next, start, body);
        true
    }

    #[inline]
    fn go(&mut self, next: State, start: f32, body: &mut Body) {
        if matches!(self.state, Standing | Running) {
            self.since_grounded = start;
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
        if self.is_late() {
            self.go_through_moments(body);
        } else {
            self.retry(0.0, 0.0, body);
        }
        self.step(dt, body);
        for (_, age) in &mut self.buffer {
            *age += dt;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn polled(&self, body: &Body) -> Option<State> {
        Some(match self.state {
            Standing | Running if !body.on_ground() => Falling,
            Standing if body.stick != 0.0 => Running,
            Running if body.stick == 0.0 => Standing,
            Standing | Running | Dashing => return None,
            _ if body.on_ground() => Standing,
            Jumping | WallJumping if body.vy <= 0.0 => Falling,
            Falling if body.pushes_wall() => WallSliding,
            WallSliding if !body.pushes_wall() => Falling,
            _ => return None,
        })
    }

    /// It has the rows of `polled` again, so that there is only one `match`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, dt: f32, body: &mut Body) {
        match self.state {
            Standing | Running if !body.on_ground() => return self.step_in(Falling, dt, body),
            Standing if body.stick != 0.0 => return self.step_in(Running, dt, body),
            Running if body.stick == 0.0 => return self.step_in(Standing, dt, body),
            Standing | Running => body.steer(),
            Dashing => match self.dash {
                Dash::Begins => (body.vx, body.vy, self.dash) = (0.0, 0.0, Dash::Frozen),
                Dash::Freezes => self.dash = Dash::Frozen,
                Dash::Frozen => {
                    self.fly(body);
                    self.dash_clock -= dt;
                }
                Dash::Flies if is_up(self.dash_clock) => return self.tick_with_buffer(dt, body),
                Dash::Flies => self.dash_clock -= dt,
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

    #[inline(always)]
    fn fly(&mut self, body: &mut Body) {
        body.vx = DASH_SPEED.copysign(body.stick);
        (self.dash, self.dash_clock) = (Dash::Flies, DASH_TIME);
    }

    /// Out of line, which is faster than a loop around the `match`.
    #[cold]
    #[inline(never)]
    fn step_in(&mut self, next: State, dt: f32, body: &mut Body) {
        self.go(next, 0.0, body);
        if self.buffered > 0 {
            self.retry(0.0, 0.0, body);
        }
        self.step(dt, body);
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        state: Standing,
        dash: Dash::Begins,
        dash_clock: f32::INFINITY,
        since_grounded: f32::MAX,
        since_dashing: f32::MAX,
        buffer: [(Event::Jump, 0.0); 4],
        buffered: 0,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state as usize]
}
