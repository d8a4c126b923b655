// What the machine raises is followed at once, so there is no queue. The clock counts down.

use CannonState::*;

#[derive(Clone, Copy)]
enum CannonState {
    Asleep,
    Raising,
    Firing,
    Reloading,
    Waiting,
    Lowering,
}

#[derive(Clone, Copy)]
enum Event {
    TargetFound,
    GunsReady,
    Reload,
    NoTarget,
    Rest,
    Sleep,
}

struct Subject {
    state: CannonState,
    clock: f32,
}

impl Subject {
    #[inline]
    fn send(&mut self, event: Event, turret: &mut Turret) {
        if is_up(self.clock) {
            return self.send_late(event, turret);
        }
        match (self.state, event) {
            (Asleep, Event::TargetFound) => self.go(Raising, 0.5, turret),
            (Raising, Event::GunsReady) | (Waiting, Event::TargetFound) => self.fire(0.0, turret),
            (Firing, Event::Reload) => self.go(Reloading, 0.8, turret),
            (Reloading, Event::GunsReady) => {
                turret.spent = 0;
                self.fire(0.0, turret);
            }
            (Firing, Event::NoTarget) => self.go(Waiting, 1.0, turret),
            (Waiting, Event::Rest) => self.go(Lowering, 0.5, turret),
            (Lowering, Event::Sleep) => self.sleep(0.0, turret),
            _ => {}
        }
    }

    #[cold]
    #[inline(never)]
    fn send_late(&mut self, event: Event, turret: &mut Turret) {
        self.tick_late(0.0, turret);
        self.send(event, turret);
    }

    #[inline]
    fn tick(&mut self, dt: f32, turret: &mut Turret) {
        if is_up(self.clock) {
            return self.tick_late(dt, turret);
        }
        self.clock -= dt;
    }

    #[cold]
    #[inline(never)]
    fn tick_late(&mut self, dt: f32, turret: &mut Turret) {
        while is_up(self.clock) {
            let start = self.clock;
            match self.state {
                Raising => self.fire(start, turret),
                Reloading => {
                    turret.spent = 0;
                    self.fire(start, turret);
                }
                Waiting => self.go(Lowering, start + 0.5, turret),
                Lowering | Asleep => self.sleep(start, turret),
                Firing => {
                    turret.shoot();
                    self.clock += SHOT_INTERVAL;
                    if turret.spent == MAGAZINE {
                        self.go(Reloading, start + 0.8, turret);
                    } else if turret.target.is_none() {
                        self.go(Waiting, start + 1.0, turret);
                    }
                }
            }
        }
        self.clock -= dt;
    }

    #[inline]
    fn go(&mut self, state: CannonState, until: f32, turret: &mut Turret) {
        (self.state, self.clock) = (state, until);
        turret.notices.push(Notice::Entered(state));
    }

    #[inline]
    fn fire(&mut self, start: f32, turret: &mut Turret) {
        self.go(Firing, start + SHOT_INTERVAL, turret);
        if turret.target.is_none() {
            self.go(Waiting, start + 1.0, turret);
        }
    }

    #[inline]
    fn sleep(&mut self, start: f32, turret: &mut Turret) {
        self.go(Asleep, f32::INFINITY, turret);
        if turret.target.is_some() {
            self.go(Raising, start + 0.5, turret);
        }
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        state: Asleep,
        clock: f32::INFINITY,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state as usize]
}
