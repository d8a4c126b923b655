const TICKS: bool = true;
const PAUSE_ITEMS: [&str; 3] = ["Resume", "Settings", "Quit"];

type World = App;

struct App {
    rng: Random,
    music: bool,
    volume: u8,
    best: u32,
}

impl Random {
    fn u32(&mut self, range: std::ops::Range<u32>) -> u32 {
        range.start + self.below(range.end - range.start)
    }
}

impl App {
    fn new() -> Self {
        Self {
            rng: Random(2),
            music: false,
            volume: 5,
            best: 0,
        }
    }

    fn sense(&mut self, _: &mut Random) {}

    fn digest(&self) -> u64 {
        [self.music.into(), self.volume.into(), self.best.into()]
            .into_iter()
            .fold(self.rng.0, mix)
    }
}

/// Six times in seven, a key that the screen knows.
fn draw_event(leaves: &[usize], _: &mut App, random: &mut Random) -> Event {
    use Event::*;
    let known: [&[Event]; 4] = [
        &[Enter, Options],
        &[Escape],
        &[Up, Down, Down, Enter, Escape],
        &[Up, Down, Escape],
    ];
    let keys = match random.below(7) {
        0 => &[Up, Down, Enter, Escape, Options],
        _ => known[leaves[0]],
    };
    keys[random.below(keys.len() as u32) as usize]
}
