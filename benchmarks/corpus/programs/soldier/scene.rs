const TICKS: bool = true;
const FULL_HP: u32 = 5;
const MAGAZINE: u32 = 3;
const RIVER: std::ops::Range<f32> = 10.0..12.0;

type World = Body;

struct Body {
    x: f32,
    stick: f32,
    hp: u32,
    ammo: u32,
}

impl Body {
    fn advance(&mut self, speed: f32, dt: f32) {
        self.x += self.stick * speed * dt;
    }

    fn is_in_river(&self) -> bool {
        RIVER.contains(&self.x)
    }

    fn new() -> Self {
        Self {
            x: 0.0,
            stick: 0.0,
            hp: FULL_HP,
            ammo: MAGAZINE,
        }
    }

    fn sense(&mut self, random: &mut Random) {
        if random.below(40) == 0 {
            self.stick = random.below(3) as f32 - 1.0;
        }
        if !(4.0..16.0).contains(&self.x) {
            self.x = 7.0;
        }
    }

    fn digest(&self) -> u64 {
        [self.x.to_bits(), self.hp, self.ammo]
            .into_iter()
            .map(u64::from)
            .fold(0, mix)
    }
}

fn draw_event(leaves: &[usize], body: &mut Body, random: &mut Random) -> Event {
    const SWIMMING: usize = 3;
    const AIMING: usize = 5;
    const RELOADING: usize = 6;
    match (leaves, random.below(16)) {
        ([_], _) => Event::Revive,
        (_, 0) => Event::Hit(1),
        (_, 1) => Event::Roll,
        ([SWIMMING, ..] | [_, RELOADING, _], 2..8) => Event::Hit(1),
        _ if body.ammo == 0 => Event::Reload,
        ([_, AIMING, _], _) => Event::Fire,
        _ => Event::Aim,
    }
}
