const TICKS: bool = true;
const MAGAZINE: u32 = 6;
/// The example's 0.12, made exact in binary so that no contender's rounding differs.
const SHOT_INTERVAL: f32 = 31.0 / 256.0;

type World = Turret;

#[derive(Default)]
struct Turret {
    target: Option<usize>,
    spent: u32,
    notices: Vec<Notice>,
    /// A digest of the notices that the game has taken.
    heard: u64,
}

#[derive(Clone, Copy)]
enum Notice {
    Entered(CannonState),
    Shot(usize),
}

impl Turret {
    fn shoot(&mut self) {
        self.spent += 1;
        self.notices.extend(self.target.map(Notice::Shot));
    }

    fn new() -> Self {
        Self::default()
    }

    fn sense(&mut self, _: &mut Random) {
        self.heard = self.digest();
        self.notices.clear();
    }

    fn digest(&self) -> u64 {
        let notices = self.notices.iter().map(|notice| match *notice {
            Notice::Entered(state) => state as u64,
            Notice::Shot(creep) => 10 + creep as u64,
        });
        notices.fold(self.heard ^ u64::from(self.spent), mix)
    }
}

/// The game captures and releases targets. It also hurries the timers now and then, or most
/// commands would find the cannon busy.
fn draw_event(leaves: &[usize], turret: &mut Turret, random: &mut Random) -> Event {
    let awaited = [
        Event::TargetFound,
        Event::GunsReady,
        Event::NoTarget,
        Event::GunsReady,
        Event::TargetFound,
        Event::Sleep,
    ];
    let event = match random.below(5) {
        0 => Event::TargetFound,
        1 => Event::NoTarget,
        _ => awaited[leaves[0]],
    };
    match event {
        Event::TargetFound => turret.target = Some(random.below(8) as usize),
        Event::NoTarget => turret.target = None,
        _ => {}
    }
    event
}
