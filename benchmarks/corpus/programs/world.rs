// The context of the generated machines, and their stream of events.

#[derive(Default)]
pub struct World {
    health: u32,
    legs: Part,
    arms: Part,
    mind: Part,
    /// Only statig reads this: it would make all its events larger to pass a time in one.
    time: f32,
}

#[derive(Debug, Hash)]
pub struct Fault;

#[derive(Default)]
pub struct Part {
    // What the machine changes.
    sounds: u32,
    animation: u32,
    flags: u32,
    ammo: u32,
    score: u32,
    speed: f32,
    x: f32,
    y: f32,
    stamina: f32,
    // What the game changes.
    distance: f32,
    cooldown: u32,
    noise: f32,
    target: Option<u32>,
    is_blocked: bool,
    buttons: u32,
}

impl Part {
    #[inline]
    fn play(&mut self, sound: u32) {
        self.sounds = self.sounds.rotate_left(5) ^ sound;
    }

    #[inline(never)]
    fn spawn(&mut self, kind: u32) {
        self.sounds = self.sounds.wrapping_mul(5).wrapping_add(kind);
    }

    #[inline]
    fn steer(&mut self, goal: f32, dt: f32) {
        self.x += (goal - self.x) * dt;
    }

    #[inline]
    fn is_ready(&self) -> bool {
        self.cooldown < 3
    }

    /// Fails in one frame of forty.
    #[inline]
    fn check(&self) -> Result<(), Fault> {
        if self.buttons == 8 { Err(Fault) } else { Ok(()) }
    }

    /// Each cause of a polled row holds in one frame of forty, and no two hold at once.
    fn sense(&mut self, random: &mut Random) {
        let roll = random.below(40);
        self.noise = if roll == 0 { 1.0 } else { 0.0 };
        self.target = if roll == 1 { Some(7) } else { None };
        self.is_blocked = roll == 2;
        self.buttons = if roll >= 36 { 1 << (roll - 36) } else { 0 };
        self.distance = (roll % 10) as f32;
        self.cooldown = roll / 10;
    }

    fn digest(&self) -> u64 {
        let counts = [
            self.sounds,
            self.animation,
            self.flags,
            self.ammo,
            self.score,
        ];
        let measures = [self.speed, self.x, self.y, self.stamina].map(f32::to_bits);
        counts
            .into_iter()
            .chain(measures)
            .map(u64::from)
            .fold(0, mix)
    }
}

impl World {
    fn new() -> Self {
        Self {
            health: 100,
            ..Self::default()
        }
    }

    fn sense(&mut self, random: &mut Random) {
        self.legs.sense(random);
        if LANES > 1 {
            self.arms.sense(random);
            self.mind.sense(random);
        }
        if random.below(400) == 0 {
            self.health = 0;
        }
    }

    fn digest(&self) -> u64 {
        let parts = [&self.legs, &self.arms, &self.mind];
        parts[..LANES]
            .iter()
            .map(|part| part.digest())
            .fold(self.health.into(), mix)
    }
}

/// Six times in seven, one that an active state has a row for.
fn draw_event(leaves: &[usize], _: &mut World, random: &mut Random) -> Event {
    let awaited = AWAITED[leaves[random.below(LANES as u32) as usize]];
    let number = if awaited.is_empty() || random.below(7) == 0 {
        random.below(EVENTS.len() as u32) as usize
    } else {
        awaited[random.below(awaited.len() as u32) as usize]
    };
    EVENTS[number](random.below(20))
}
