const TICKS: bool = true;
const FULL_HP: u32 = 100;
const ENRAGE_AFTER: f32 = 8.0;
const VOLLEY: u32 = 3;
/// The example's 0.4, made exact in binary so that no contender's rounding differs.
const INHALE: f32 = 103.0 / 256.0;
const TAKES_OFF: u32 = 1000;
const IS_ENRAGED: u32 = 1001;

type World = Arena;

struct Arena {
    boss_hp: u32,
    wounds: u32,
    log: u32,
}

impl Arena {
    fn hurt_boss(&mut self, damage: u32) {
        self.boss_hp = self.boss_hp.saturating_sub(damage);
    }

    fn hurt_player(&mut self, damage: u32) {
        self.wounds += damage;
    }

    fn log(&mut self, what: u32) {
        self.log = self.log.rotate_left(5) ^ what;
    }

    fn new() -> Self {
        Self {
            boss_hp: FULL_HP,
            wounds: 0,
            log: 0,
        }
    }

    fn sense(&mut self, _: &mut Random) {}

    fn digest(&self) -> u64 {
        [self.boss_hp, self.wounds, self.log]
            .into_iter()
            .map(u64::from)
            .fold(0, mix)
    }
}

fn draw_event(_: &[usize], _: &mut Arena, random: &mut Random) -> Event {
    Event::Hit {
        damage: 1,
        heavy: random.below(12) == 0,
    }
}
