// What the machine raises is followed at once, so there is no queue.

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
        match (self.state, event) {
            (Asleep, Event::TargetFound) => self.go(Raising, turret),
            (Raising, Event::GunsReady) | (Waiting, Event::TargetFound) => self.fire(turret),
            (Firing, Event::Reload) => self.go(Reloading, turret),
            (Reloading, Event::GunsReady) => {
                turret.spent = 0;
                self.fire(turret);
            }
            (Firing, Event::NoTarget) => self.go(Waiting, turret),
            (Waiting, Event::Rest) => self.go(Lowering, turret),
            (Lowering, Event::Sleep) => self.sleep(turret),
            _ => {}
        }
    }

    #[inline]
    fn tick(&mut self, dt: f32, turret: &mut Turret) {
        match self.state {
            Raising if self.clock >= 0.5 => self.fire(turret),
            Reloading if self.clock >= 0.8 => {
                turret.spent = 0;
                self.fire(turret);
            }
            Waiting if self.clock >= 1.0 => self.go(Lowering, turret),
            Lowering if self.clock >= 0.5 => self.sleep(turret),
            Firing if self.clock >= SHOT_INTERVAL => {
                turret.shoot();
                self.clock -= SHOT_INTERVAL;
                if turret.spent == MAGAZINE {
                    self.go(Reloading, turret);
                } else if turret.target.is_none() {
                    self.go(Waiting, turret);
                }
            }
            _ => {}
        }
        self.clock += dt;
    }

    #[inline]
    fn go(&mut self, state: CannonState, turret: &mut Turret) {
        (self.state, self.clock) = (state, 0.0);
        turret.notices.push(Notice::Entered(state));
    }

    #[inline]
    fn fire(&mut self, turret: &mut Turret) {
        self.go(Firing, turret);
        if turret.target.is_none() {
            self.go(Waiting, turret);
        }
    }

    #[inline]
    fn sleep(&mut self, turret: &mut Turret) {
        self.go(Asleep, turret);
        if turret.target.is_some() {
            self.go(Raising, turret);
        }
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        state: Asleep,
        clock: 0.0,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state as usize]
}
