// Each wait of a script is a state of its own, and a field serves as the stack.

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
    fight: f32,
    clock: f32,
    stagger: f32,
}

impl Subject {
    const NEW: Self = Self {
        state: Stalking,
        suspended: Stalking,
        fury: 1,
        shot: 0,
        fight: 0.0,
        clock: 0.0,
        stagger: 0.0,
    };

    #[inline]
    fn send(&mut self, Event::Hit { damage, heavy }: Event, arena: &mut Arena) {
        match self.state {
            RearingUp | Rumbling | Spitting if heavy => {
                arena.hurt_boss(damage);
                (self.suspended, self.stagger) = (self.state, 0.0);
                self.go(Staggered, arena);
            }
            Staggered => arena.hurt_boss(2 * damage),
            Dead => {
                arena.boss_hp = FULL_HP;
                (self.fury, self.fight, self.clock) = (1, 0.0, 0.0);
                self.go(Stalking, arena);
            }
            _ => arena.hurt_boss(damage),
        }
    }

    #[inline]
    fn tick(&mut self, dt: f32, arena: &mut Arena) {
        match self.state {
            Dead => return,
            _ if arena.boss_hp == 0 => return self.go(Dead, arena),
            Staggered if self.stagger >= 1.0 => self.go(self.suspended, arena),
            Staggered => return self.stagger += dt,
            _ => {}
        }
        if matches!(self.state, Stalking | RearingUp | Rumbling) && arena.boss_hp <= FULL_HP / 2 {
            arena.log(TAKES_OFF);
            self.clock = 0.0;
            self.go(Circling, arena);
        }
        if self.fury == 1 && self.fight >= ENRAGE_AFTER {
            self.fury = 2;
            arena.log(IS_ENRAGED);
        }
        match self.state {
            Stalking if self.clock >= 1.0 => {
                self.clock -= 1.0;
                self.go(RearingUp, arena);
            }
            RearingUp if self.clock >= 1.0 => {
                self.clock -= 1.0;
                arena.hurt_player(10 * self.fury);
                if self.fury > 1 {
                    self.state = Rumbling;
                } else {
                    self.go(Stalking, arena);
                }
            }
            Rumbling if self.clock >= 0.25 => {
                self.clock -= 0.25;
                arena.hurt_player(5);
                self.go(Stalking, arena);
            }
            Circling if self.clock >= 1.0 => {
                (self.clock, self.shot) = (self.clock - 1.0, 1);
                self.go(Spitting, arena);
            }
            Spitting if self.clock >= INHALE => {
                self.clock -= INHALE;
                arena.hurt_player(self.shot + 3 * self.fury);
                self.shot += 1;
                if self.shot > VOLLEY {
                    self.go(Circling, arena);
                }
            }
            _ => {}
        }
        self.fight += dt;
        self.clock += dt;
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
