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
        match (event, self.legs) {
            (Event::Revive, Legs::Dead) => {
                body.hp = 1;
                (self.legs, self.arms, self.health) =
                    (Legs::Standing, Arms::Reloading, Health::JustHurt);
                (self.reload, self.healing) = (0.0, 0.0);
            }
            (_, Legs::Dead) => {}
            (Event::Roll, legs) => {
                if let Legs::Standing | Legs::Running = legs {
                    (self.legs, self.roll) = (Legs::Rolling, 0.0);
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
            (Event::Aim, _) => self.obey(false, body),
            (Event::Reload, _) => self.obey(true, body),
            (Event::Fire, _) if self.arms == Arms::Aiming && body.ammo > 0 => body.ammo -= 1,
            (Event::Hit(damage), _) => {
                body.hp = body.hp.saturating_sub(damage);
                (self.health, self.healing) = (Health::JustHurt, 0.0);
            }
            _ => {}
        }
    }

    #[inline]
    fn obey(&mut self, is_to_reload: bool, body: &Body) {
        match (self.arms, is_to_reload) {
            (Arms::Lowered, false) => self.arms = Arms::Aiming,
            (Arms::Lowered | Arms::Aiming, true) if body.ammo < MAGAZINE => {
                (self.arms, self.reload) = (Arms::Reloading, 0.0);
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
        if self.health == Health::Healing && self.healing >= 2.0 {
            self.healing -= 2.0;
            body.hp += 1;
            self.health = Health::JustHurt;
        }
        if self.health == Health::JustHurt {
            self.health = if body.hp < FULL_HP {
                Health::Healing
            } else {
                Health::Fit
            };
        }
        self.healing += dt;

        self.tick_legs(dt, body);
        if self.arms == Arms::Reloading {
            if self.reload >= 1.0 {
                (self.arms, body.ammo) = (Arms::Lowered, MAGAZINE);
            }
            self.reload += dt;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick_legs(&mut self, dt: f32, body: &mut Body) {
        let next = match self.legs {
            Legs::Rolling if self.roll >= 0.5 => Legs::Standing,
            Legs::Standing | Legs::Running if body.is_in_river() => Legs::Swimming,
            Legs::Swimming if !body.is_in_river() => Legs::Standing,
            Legs::Standing if body.stick != 0.0 => Legs::Running,
            Legs::Running if body.stick == 0.0 => Legs::Standing,
            Legs::Standing | Legs::Dead => return,
            Legs::Running => {
                return body.advance(if self.health == Health::Fit { 4.0 } else { 2.0 }, dt);
            }
            Legs::Rolling => return (self.roll, body.x) = (self.roll + dt, body.x + 6.0 * dt),
            Legs::Swimming => {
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
        for at in 0..usize::from(std::mem::take(&mut self.waiting)) {
            self.obey(self.orders[at], body);
        }
        self.tick_legs(dt, body);
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        legs: Legs::Standing,
        arms: Arms::Lowered,
        health: Health::Fit,
        roll: 0.0,
        reload: 0.0,
        healing: 0.0,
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
