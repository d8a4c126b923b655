//! A farm whose crops do nothing for 10 to 100 seconds at a time, in frames of 60 to the second.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fsm_runtime::fsm;

use super::crowd::TICK_ALL;
use crate::contender::{Contender, Contenders, digest};

pub const HEAP: &str = "fsm! due_in, in a heap";

const SHORTEST: u32 = 10 * 60;
const LONGEST: u32 = 100 * 60;

struct Plot {
    /// How long each state lasts.
    frames: [u32; 3],
    harvests: u32,
}

fsm! {
    #[fsm(time = u32)]
    machine Crop;
    context plot: Plot;
    states { Seed, Sprout, Ripe { exit { plot.harvests += 1 } } }
    transitions {
        Seed after plot.frames[0] => Sprout,
        Sprout after plot.frames[1] => Ripe,
        Ripe after plot.frames[2] => Seed,
    }
}

struct Farm {
    crops: Vec<Crop>,
    plots: Vec<Plot>,
}

impl Farm {
    /// The crops were sown at different times, so each frame has its share of the work.
    fn new(size: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(3);
        let sow = |_| {
            let frames = [(); 3].map(|()| random.u32(SHORTEST..=LONGEST));
            let (mut crop, mut plot) = (
                Crop::new(),
                Plot {
                    frames,
                    harvests: 0,
                },
            );
            crop.tick(random.u32(..10 * LONGEST), &mut plot);
            crop.settle(&mut plot);
            (crop, plot)
        };
        let (crops, plots) = (0..size).map(sow).unzip();
        Self { crops, plots }
    }

    fn digest(&self) -> u64 {
        let crops = self.crops.iter().zip(&self.plots);
        digest(crops.flat_map(|(crop, plot)| [crop.id() as u64, plot.harvests.into()]))
    }
}

pub fn contenders(size: usize) -> Contenders {
    vec![
        Box::new(Ticked(Farm::new(size))),
        Box::new(Sleeping::new(Farm::new(size))),
    ]
}

struct Ticked(Farm);

impl Contender for Ticked {
    fn name(&self) -> &'static str {
        TICK_ALL
    }

    fn run(&mut self) {
        Crop::tick_all(
            &mut self.0.crops,
            std::hint::black_box(1),
            &mut self.0.plots,
        );
    }

    fn checksum(&mut self) -> u64 {
        (0..LONGEST).for_each(|_| self.run());
        // What ran out in the last frame would fire in the next.
        Crop::tick_all(&mut self.0.crops, 0, &mut self.0.plots);
        self.0.digest()
    }
}

struct Sleeping {
    farm: Farm,
    frame: u64,
    /// The frame at which a crop wakes, its index, and how long it will have slept.
    alarms: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

impl Sleeping {
    fn new(mut farm: Farm) -> Self {
        let crops = (0..).zip(farm.crops.iter_mut().zip(&mut farm.plots));
        let naps = crops.filter_map(|(index, (crop, plot))| Some((index, crop.due_in(plot)?)));
        let alarms = naps
            .map(|(index, nap)| Reverse((nap.into(), index, nap)))
            .collect();
        Self {
            farm,
            frame: 0,
            alarms,
        }
    }
}

impl Contender for Sleeping {
    fn name(&self) -> &'static str {
        HEAP
    }

    fn run(&mut self) {
        self.frame += 1;
        while let Some(&Reverse((due, index, slept))) =
            self.alarms.peek().filter(|next| next.0.0 <= self.frame)
        {
            self.alarms.pop();
            let (crop, plot) = (
                &mut self.farm.crops[index as usize],
                &mut self.farm.plots[index as usize],
            );
            crop.tick(slept, plot);
            crop.settle(plot);
            let next = crop
                .due_in(plot)
                .map(|nap| Reverse((due + u64::from(nap), index, nap)));
            self.alarms.extend(next);
        }
    }

    fn checksum(&mut self) -> u64 {
        (0..LONGEST).for_each(|_| self.run());
        self.farm.digest()
    }
}

#[test]
fn a_farm_that_sleeps_grows_as_one_that_is_ticked() {
    crate::contender::assert_agreement(&mut contenders(100));
}
