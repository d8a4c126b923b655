// Each wait of a script is a state of its own, and a field serves as the stack. The clocks count down.

use State::*;

#[derive(Clone, Copy)]
enum State {
    Stalking,
    RearingUp,
    Rumbling,
    Circling,
    Spitting,
    Staggered,
    Dead,
}

impl State {
    /// That of the same state in `fsm!`.
    fn id(self) -> u32 {
        [2, 3, 3, 5, 6, 7, 8][self as usize]
    }
}

enum Event {
    Hit { damage: u32, heavy: bool },
}

struct Subject {
    state: State,
    suspended: State,
    fury: u32,
    shot: u32,
    until_rage: f32,
    clock: f32,
    suspended_clock: f32,
}

impl Subject {
    const NEW: Self = Self {
        state: Stalking,
        suspended: Stalking,
        fury: 1,
        shot: 0,
        until_rage: ENRAGE_AFTER,
        clock: 1.0,
        suspended_clock: 0.0,
    };

    #[inline]
    fn send(&mut self, event: Event, arena: &mut Arena) {
        if self.is_late() {
            return self.send_late(event, arena);
        }
        let Event::Hit { damage, heavy } = event;
        match self.state {
            RearingUp | Rumbling | Spitting if heavy => {
                arena.hurt_boss(damage);
                (self.suspended, self.suspended_clock, self.clock) = (self.state, self.clock, 1.0);
                self.go(Staggered, arena);
            }
            Staggered => arena.hurt_boss(2 * damage),
            Dead => {
                arena.boss_hp = FULL_HP;
                (self.fury, self.until_rage, self.clock) = (1, ENRAGE_AFTER, 1.0);
                self.go(Stalking, arena);
            }
            _ => arena.hurt_boss(damage),
        }
    }

    #[cold]
    #[inline(never)]
    fn send_late(&mut self, event: Event, arena: &mut Arena) {
        self.tick(0.0, arena);
        self.send(event, arena);
    }

    #[inline(always)]
    fn is_late(&self) -> bool {
        is_up(self.clock) || is_up(self.until_rage)
    }

    #[inline]
    fn tick(&mut self, dt: f32, arena: &mut Arena) {
        match self.state {
            Dead => return,
            // Only an event hurts it, and no moment is waiting after one.
            _ if arena.boss_hp == 0 => return self.go(Dead, arena),
            Staggered if is_up(self.clock) => {
                self.until_rage += self.clock;
                self.clock += self.suspended_clock;
                self.go(self.suspended, arena);
            }
            Staggered => return self.clock -= dt,
            _ => {}
        }
        if matches!(self.state, Stalking | RearingUp | Rumbling) && arena.boss_hp <= FULL_HP / 2 {
            arena.log(TAKES_OFF);
            self.clock = 1.0;
            self.go(Circling, arena);
        }
        while self.is_late() {
            self.take_moment(arena);
        }
        self.until_rage -= dt;
        self.clock -= dt;
    }

    #[inline]
    fn take_moment(&mut self, arena: &mut Arena) {
        self.clock += match self.state {
            _ if self.until_rage <= self.clock => {
                (self.fury, self.until_rage) = (2, f32::INFINITY);
                return arena.log(IS_ENRAGED);
            }
            Stalking => {
                self.go(RearingUp, arena);
                1.0
            }
            RearingUp if self.fury > 1 => {
                arena.hurt_player(10 * self.fury);
                self.state = Rumbling;
                0.25
            }
            RearingUp | Rumbling => {
                arena.hurt_player(if self.fury > 1 { 5 } else { 10 });
                self.go(Stalking, arena);
                1.0
            }
            Circling => {
                self.shot = 1;
                self.go(Spitting, arena);
                INHALE
            }
            _ => {
                arena.hurt_player(self.shot + 3 * self.fury);
                self.shot += 1;
                if self.shot > VOLLEY {
                    self.go(Circling, arena);
                    1.0
                } else {
                    INHALE
                }
            }
        };
    }

    #[inline]
    fn go(&mut self, next: State, arena: &mut Arena) {
        arena.log(16 * self.state.id() + next.id());
        self.state = next;
    }
}

fn start(_: &mut World) -> Subject {
    Subject::NEW
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.state.id() as usize]
}
