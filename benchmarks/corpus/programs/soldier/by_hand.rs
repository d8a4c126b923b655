#[derive(Clone, Copy, PartialEq)]
enum Legs {
    Standing,
    Running,
    Rolling,
    Swimming,
    Dead,
}

#[derive(Clone, Copy, PartialEq)]
enum Arms {
    Lowered,
    Aiming,
    Reloading,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Fit,
    JustHurt,
    Healing,
}

#[derive(Clone, Copy)]
enum Event {
    Roll,
    Aim,
    Fire,
    Reload,
    Hit(u32),
    Revive,
}

struct Subject {
    legs: Legs,
    arms: Arms,
    health: Health,
    /// The clocks count down, and are above zero while they don't run.
    roll: f32,
    reload: f32,
    healing: f32,
    /// Whether each order that waits for the end of a roll is to reload, and not to aim.
    orders: [bool; 4],
    waiting: u8,
}

impl Subject {
    #[inline]
    fn send(&mut self, event: Event, body: &mut Body) {
        if is_up(self.roll) || is_up(self.reload) || is_up(self.healing) {
            return self.send_late(event, body);
        }
        match (event, self.legs) {
            (Event::Revive, Legs::Dead) => {
                body.hp = 1;
                (self.legs, self.arms, self.health) =
                    (Legs::Standing, Arms::Reloading, Health::JustHurt);
                self.reload = 1.0;
            }
            (_, Legs::Dead) => {}
            (Event::Roll, legs) => {
                if let Legs::Standing | Legs::Running = legs {
                    (self.legs, self.roll) = (Legs::Rolling, 0.5);
                }
                self.arms = Arms::Lowered;
            }
            (Event::Aim | Event::Reload, Legs::Rolling) => {
                if let Some(order) = self.orders.get_mut(usize::from(self.waiting)) {
                    *order = matches!(event, Event::Reload);
                    self.waiting += 1;
                }
            }
            (Event::Aim | Event::Reload, Legs::Swimming) | (Event::Hit(_), Legs::Rolling) => {}
            (Event::Aim, _) => self.obey(false, 0.0, body),
            (Event::Reload, _) => self.obey(true, 0.0, body),
            (Event::Fire, _) if self.arms == Arms::Aiming && body.ammo > 0 => body.ammo -= 1,
            (Event::Hit(damage), _) => {
                body.hp = body.hp.saturating_sub(damage);
                self.health = Health::JustHurt;
            }
            _ => {}
        }
    }

    #[cold]
    #[inline(never)]
    fn send_late(&mut self, event: Event, body: &mut Body) {
        self.tick(0.0, body);
        self.send(event, body);
    }

    #[inline]
    fn obey(&mut self, is_to_reload: bool, start: f32, body: &Body) {
        match (self.arms, is_to_reload) {
            (Arms::Lowered, false) => self.arms = Arms::Aiming,
            (Arms::Lowered | Arms::Aiming, true) if body.ammo < MAGAZINE => {
                (self.arms, self.reload) = (Arms::Reloading, start + 1.0);
            }
            _ => {}
        }
    }

    #[inline]
    fn tick(&mut self, dt: f32, body: &mut Body) {
        if body.hp == 0 {
            (self.legs, self.waiting) = (Legs::Dead, 0);
            return;
        }
        if self.health == Health::JustHurt {
            self.heal(0.0, body);
        }
        while is_up(self.healing) {
            body.hp += 1;
            self.heal(self.healing, body);
        }
        self.healing -= dt;

        self.tick_legs(dt, body);
        if self.arms == Arms::Reloading {
            if is_up(self.reload) {
                (self.arms, self.reload, body.ammo) = (Arms::Lowered, f32::INFINITY, MAGAZINE);
            }
            self.reload -= dt;
        }
    }

    #[inline(always)]
    fn heal(&mut self, start: f32, body: &Body) {
        (self.health, self.healing) = match body.hp < FULL_HP {
            true => (Health::Healing, start + 2.0),
            false => (Health::Fit, f32::INFINITY),
        };
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick_legs(&mut self, dt: f32, body: &mut Body) {
        let next = match self.legs {
            Legs::Rolling if is_up(self.roll) => Legs::Standing,
            Legs::Standing | Legs::Running if body.is_in_river() => Legs::Swimming,
            Legs::Swimming if !body.is_in_river() => Legs::Standing,
            Legs::Standing if body.stick != 0.0 => Legs::Running,
            Legs::Running if body.stick == 0.0 => Legs::Standing,
            Legs::Standing | Legs::Dead => return,
            Legs::Running => {
                return body.advance(if self.health == Health::Fit { 4.0 } else { 2.0 }, dt);
            }
            Legs::Rolling => return (self.roll, body.x) = (self.roll - dt, body.x + 6.0 * dt),
            Legs::Swimming => {
                // A reload that ended before the present came first.
                if self.arms == Arms::Reloading {
                    if self.reload < 0.0 {
                        body.ammo = MAGAZINE;
                    }
                    self.reload = f32::INFINITY;
                }
                self.arms = Arms::Lowered;
                return body.advance(1.0, dt);
            }
        };
        self.move_legs(next, dt, body);
    }

    /// Out of line, which is faster than a loop around the `match`.
    #[cold]
    #[inline(never)]
    fn move_legs(&mut self, next: Legs, dt: f32, body: &mut Body) {
        self.legs = next;
        let start = std::mem::replace(&mut self.roll, f32::INFINITY);
        for at in 0..usize::from(std::mem::take(&mut self.waiting)) {
            self.obey(self.orders[at], start, body);
        }
        self.tick_legs(dt, body);
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        legs: Legs::Standing,
        arms: Arms::Lowered,
        health: Health::Fit,
        roll: f32::INFINITY,
        reload: f32::INFINITY,
        healing: f32::INFINITY,
        orders: [false; 4],
        waiting: 0,
    }
}

fn leaves(machine: &Subject) -> Vec<usize> {
    let health = 7 + usize::from(machine.health != Health::Fit);
    match machine.legs {
        Legs::Dead => vec![9],
        legs => vec![legs as usize, 4 + machine.arms as usize, health],
    }
}
