//! A tower-defence cannon. The game only captures and releases targets; the cannon raises its
//! guns, fires, reloads and goes back to sleep by its own timers and the events that it raises.

use fsm_runtime::fsm;

const MAGAZINE: u32 = 6;
const SHOT_INTERVAL: f32 = 0.12;

fsm! {
    /// What a cannon is doing.
    machine Cannon;
    context turret: Turret;

    states {
        // These two look at the target as they begin, so a command that came while the
        // cannon was busy lowering or reloading isn't missed.
        Asleep {
            enter { if turret.target.is_some() { fsm.raise(TargetFound) } }
        },
        Raising,
        Firing {
            enter { if turret.target.is_none() { fsm.raise(NoTarget) } }
        },
        Reloading {
            exit { turret.spent = 0 }
        },
        Waiting,
        Lowering,
    }

    events { TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep }

    transitions {
        Asleep + TargetFound => Raising,
        Raising + GunsReady => Firing,
        Firing + Reload => Reloading,
        Reloading + GunsReady => Firing,
        Firing + NoTarget => Waiting,
        Waiting + TargetFound => Firing,
        Waiting + Rest => Lowering,
        Lowering + Sleep => Asleep,

        Raising after 0.5 => fsm.raise(GunsReady),
        Reloading after 0.8 => fsm.raise(GunsReady),
        Waiting after 1.0 => fsm.raise(Rest),
        Lowering after 0.5 => fsm.raise(Sleep),

        // Re-entering restarts the timer at the moment when it ran out, so the rate of fire
        // doesn't depend on the frame rate.
        Firing after SHOT_INTERVAL => {
            turret.shoot();
            if turret.spent == MAGAZINE {
                fsm.raise(Reload);
            }
            Firing
        }
    }

    on transition(from, to) {
        if from != to {
            turret.notices.push(Notice::Entered(to));
        }
    }
}

/// The two commands that the game may give.
impl Cannon {
    fn capture(&mut self, target: CreepId, turret: &mut Turret) {
        turret.target = Some(target);
        self.send(CannonEvent::TargetFound, turret);
    }

    fn release(&mut self, turret: &mut Turret) {
        turret.target = None;
        self.send(CannonEvent::NoTarget, turret);
    }
}

type CreepId = usize;

/// The hardware that the machine drives.
#[derive(Default)]
struct Turret {
    target: Option<CreepId>,
    /// Rounds fired since the last reload.
    spent: u32,
    /// Emptied by the game every frame.
    notices: Vec<Notice>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Notice {
    Entered(CannonState),
    Shot(CreepId),
}

impl Turret {
    fn shoot(&mut self) {
        self.spent += 1;
        self.notices.extend(self.target.map(Notice::Shot));
    }
}

struct Creep {
    hp: u32,
    /// When its path leads through the cannon's range, in seconds.
    in_range: std::ops::Range<f32>,
}

fn wave(seed: u64) -> Vec<Creep> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut arrival = 0.5;
    (0..4)
        .map(|_| {
            let in_range = arrival..arrival + 2.0;
            arrival += 1.5 + 2.0 * rng.f32();
            let hp = rng.u32(3..=8);
            Creep { hp, in_range }
        })
        .collect()
}

/// Plays until the creeps are gone and the cannon sleeps. Returns all that it announced.
fn fight(creeps: &mut [Creep]) -> Vec<Notice> {
    const DT: f32 = 1.0 / 60.0;
    let mut cannon = Cannon::new();
    let mut turret = Turret::default();
    let mut heard = Vec::new();
    let mut now = 0.0;

    while !cannon.is(CannonState::Asleep) || creeps.iter().any(|creep| now < creep.in_range.end) {
        let in_sight = |creep: &Creep| creep.hp > 0 && creep.in_range.contains(&now);
        match (turret.target, creeps.iter().position(in_sight)) {
            (None, Some(id)) => {
                println!("{now:5.2}s  game    captures creep {id}");
                cannon.capture(id, &mut turret);
            }
            (Some(id), _) if !in_sight(&creeps[id]) => {
                let fate = if creeps[id].hp == 0 { "dead" } else { "gone" };
                println!("{now:5.2}s  game    releases creep {id}, which is {fate}");
                cannon.release(&mut turret);
            }
            _ => {}
        }

        cannon.tick(DT, &mut turret);

        for notice in turret.notices.drain(..) {
            match notice {
                Notice::Entered(state) => println!("{now:5.2}s  cannon  {state}"),
                Notice::Shot(id) => {
                    let hp = &mut creeps[id].hp;
                    *hp = hp.saturating_sub(1);
                    println!("{now:5.2}s            bang! creep {id} has {hp} hp");
                }
            }
            heard.push(notice);
        }
        now += DT;
    }
    heard
}

fn main() {
    let mut creeps = wave(1);
    fight(&mut creeps);
    let killed = creeps.iter().filter(|creep| creep.hp == 0).count();
    println!("The cannon killed {killed} of {} creeps.", creeps.len());
}

#[cfg(test)]
mod tests {
    use super::CannonState::*;
    use super::*;

    fn announced(notices: &[Notice]) -> Vec<CannonState> {
        let state = |notice: &Notice| match *notice {
            Notice::Entered(state) => Some(state),
            Notice::Shot(_) => None,
        };
        notices.iter().filter_map(state).collect()
    }

    fn run(cannon: &mut Cannon, turret: &mut Turret, frames: u32) {
        for _ in 0..frames {
            cannon.tick(1.0 / 60.0, turret);
        }
    }

    #[test]
    fn one_creep_takes_the_cannon_through_every_state() {
        let mut creeps = [Creep {
            hp: 8,
            in_range: 0.0..5.0,
        }];
        let heard = fight(&mut creeps);
        assert_eq!(
            announced(&heard),
            [
                Raising, Firing, Reloading, Firing, Waiting, Lowering, Asleep
            ]
        );
        let shots = heard.iter().filter(|&&notice| notice == Notice::Shot(0));
        assert_eq!((shots.count(), creeps[0].hp), (8, 0));
    }

    #[test]
    fn no_burst_outlasts_the_magazine() {
        let longest_burst = |seed| {
            let heard = fight(&mut wave(seed));
            let between_reloads = heard.split(|&notice| notice == Notice::Entered(Reloading));
            between_reloads
                .map(|part| part.len() - announced(part).len())
                .max()
        };
        for seed in 0..20 {
            assert_eq!(longest_burst(seed), Some(MAGAZINE as usize), "seed {seed}");
        }
    }

    #[test]
    fn a_waiting_cannon_fires_without_raising_its_guns_again() {
        let (mut cannon, mut turret) = (Cannon::starting_in(Waiting), Turret::default());
        cannon.capture(3, &mut turret);
        run(&mut cannon, &mut turret, 10);
        assert_eq!(turret.notices, [Notice::Entered(Firing), Notice::Shot(3)]);
    }

    #[test]
    fn a_target_released_during_a_reload_is_not_shot_at() {
        let (mut cannon, mut turret) = (Cannon::starting_in(Reloading), Turret::default());
        cannon.capture(0, &mut turret);
        run(&mut cannon, &mut turret, 10);
        cannon.release(&mut turret);
        assert_eq!(cannon.id(), Reloading);
        run(&mut cannon, &mut turret, 60);
        assert_eq!(turret.notices, [Firing, Waiting].map(Notice::Entered));
    }

    #[test]
    fn a_target_captured_while_lowering_wakes_the_cannon() {
        let (mut cannon, mut turret) = (Cannon::starting_in(Lowering), Turret::default());
        cannon.capture(0, &mut turret);
        assert_eq!(cannon.id(), Lowering);
        run(&mut cannon, &mut turret, 61);
        assert_eq!(announced(&turret.notices), [Asleep, Raising, Firing]);
    }

    #[test]
    fn a_burst_keeps_its_rate_at_any_frame_rate() {
        for fps in [30_u16, 60, 144] {
            let dt = 1.0 / f32::from(fps);
            let (mut cannon, mut turret) = (Cannon::starting_in(Waiting), Turret::default());
            cannon.capture(0, &mut turret);

            let mut shot_times = Vec::new();
            for frame in 0..fps {
                cannon.tick(dt, &mut turret);
                shot_times.resize(turret.spent as usize, f32::from(frame) * dt);
            }

            assert_eq!(shot_times.len(), MAGAZINE as usize);
            for (shot, time) in (1_u8..).zip(shot_times) {
                let late = time - f32::from(shot) * SHOT_INTERVAL;
                assert!(
                    (-0.001..dt).contains(&late),
                    "shot {shot} at {fps} fps: {late}s late"
                );
            }
        }
    }

    #[test]
    fn the_manual_shows_this_machine() {
        let fence = format!("```mermaid\n{}```", Cannon::GRAPH.mermaid());
        // Git may have changed the line endings.
        let page = include_str!("../fsm-runtime/manual/diagrams.md").replace("\r\n", "\n");
        assert!(
            page.contains(&fence),
            "diagrams.md should contain:\n{fence}"
        );
    }
}
