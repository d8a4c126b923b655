//! A fighting game with rollback. The fighters count whole frames, and a machine is plain data:
//! a clone is a snapshot, with its timers and buffered input, and a hash is a checksum.

use std::hash::{DefaultHasher, Hash, Hasher};

use fsm_runtime::fsm;

/// For how many frames of its recovery an attack can be cancelled into a stronger one.
const CANCEL_WINDOW: u32 = 5;
/// For how many frames an early press is kept.
const INPUT_BUFFER: u32 = 4;
const HITSTUN: u32 = 16;

/// From the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Attack {
    Jab,
    Kick,
    Uppercut,
}

struct FrameData {
    startup: u32,
    recovery: u32,
    damage: u32,
}

impl Attack {
    const ALL: [Self; 3] = [Self::Jab, Self::Kick, Self::Uppercut];

    fn data(self) -> FrameData {
        let (startup, recovery, damage) = match self {
            Self::Jab => (3, 10, 4),
            Self::Kick => (7, 16, 9),
            Self::Uppercut => (11, 28, 15),
        };
        FrameData {
            startup,
            recovery,
            damage,
        }
    }
}

fsm! {
    /// One character's moves.
    #[derive(Eq, Hash)]
    #[fsm(time = u32)]
    machine Fighter;
    context body: Body;

    states {
        Idle,
        Attacking {
            attack: Attack = Attack::Jab,
            states {
                Startup,
                Active { enter { body.hitbox = Some(*attack) } },
                Recovery,
            }
        },
        Stunned,
    }

    events { Press(Attack), Struck(Attack) }

    transitions {
        Startup { attack } after attack.data().startup => Active,
        Active after 2 => Recovery,
        Recovery { attack } after attack.data().recovery => Idle,
        Stunned after HITSTUN => Idle,

        Idle + Press(attack) => Attacking { attack },
        Recovery { attack } + Press(next) if next > *attack && fsm.elapsed() < CANCEL_WINDOW => {
            Attacking { attack: next }
        }
        _ + Press => defer(INPUT_BUFFER),

        _ + Struck(attack) => {
            body.damage += attack.data().damage;
            Stunned
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct Body {
    damage: u32,
    hitbox: Option<Attack>,
}

/// What the local and the remote player press in one frame.
type Inputs = [Option<Attack>; 2];

/// All that the simulation depends on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct World {
    players: [(Fighter, Body); 2],
}

impl World {
    fn step(&mut self, inputs: Inputs) {
        for ((fighter, body), input) in self.players.iter_mut().zip(inputs) {
            if let Some(attack) = input {
                fighter.send(FighterEvent::Press(attack), body);
            }
            fighter.tick(1, body);
        }

        let hitboxes = self.players.each_mut().map(|(_, body)| body.hitbox.take());
        for ((fighter, body), hitbox) in self.players.iter_mut().rev().zip(hitboxes) {
            if let Some(attack) = hitbox {
                fighter.send(FighterEvent::Struck(attack), body);
            }
        }
    }

    /// Comparable within one build. Across builds and platforms, use a hasher that is stable.
    fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

impl std::fmt::Display for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [(local, ours), (remote, theirs)] = &self.players;
        write!(
            f,
            "{} ({} damage) v {} ({} damage)",
            local.id(),
            ours.damage,
            remote.id(),
            theirs.damage
        )
    }
}

/// Runs ahead on the guess that the remote player presses nothing.
#[derive(Default)]
struct Netplay {
    world: World,
    /// For each frame so far, the world before it and its inputs as far as they are known.
    /// A real game forgets the frames that both sides have confirmed.
    past: Vec<(World, Inputs)>,
}

impl Netplay {
    fn advance(&mut self, inputs: Inputs) {
        self.past.push((self.world.clone(), inputs));
        self.world.step(inputs);
    }

    /// Goes back to the frame of a late press, and plays the frames since then again.
    fn correct(&mut self, frame: usize, remote: Attack) {
        let mut redo = self.past.split_off(frame);
        let (snapshot, [_, guess]) = &mut redo[0];
        *guess = Some(remote);
        self.world = snapshot.clone();
        for (_, inputs) in redo {
            self.advance(inputs);
        }
    }
}

const MAX_LAG: usize = 8;

/// Three seconds of button mashing, then time for the last press to arrive.
fn random_inputs(rng: &mut fastrand::Rng) -> Vec<Inputs> {
    let mut press = || rng.choice(Attack::ALL).filter(|_| rng.u8(..18) == 0);
    let mut inputs: Vec<_> = (0..180).map(|_| [press(), press()]).collect();
    inputs.extend([[None; 2]; MAX_LAG]);
    inputs
}

fn play_on_time(inputs: &[Inputs]) -> World {
    let mut world = World::default();
    for &frame in inputs {
        world.step(frame);
    }
    world
}

/// Plays with each remote press arriving late, and not always in order.
fn play_with_lag(inputs: &[Inputs], rng: &mut fastrand::Rng) -> World {
    let mut netplay = Netplay::default();
    let mut in_flight = Vec::new();
    for (now, &[local, remote]) in inputs.iter().enumerate() {
        netplay.advance([local, None]);
        in_flight.extend(remote.map(|attack| (now + rng.usize(2..=MAX_LAG), now, attack)));

        for &(_, frame, attack) in in_flight.iter().filter(|(arrival, ..)| *arrival == now) {
            let guessed = netplay.world.to_string();
            netplay.correct(frame, attack);
            let corrected = netplay.world.to_string();
            println!("frame {now:3}  the remote {attack:?} of frame {frame} arrives");
            if guessed != corrected {
                println!("             guessed    {guessed}\n             corrected  {corrected}");
            }
        }
    }
    netplay.world
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let inputs = random_inputs(&mut rng);
    let (lagged, on_time) = (play_with_lag(&inputs, &mut rng), play_on_time(&inputs));
    println!("With rollback: {:016x}  {lagged}", lagged.checksum());
    println!("On time:       {:016x}  {on_time}", on_time.checksum());
}

#[cfg(test)]
mod tests {
    use super::Attack::*;
    use super::*;

    /// The frames in which the local player's presses hurt an opponent who stands still.
    fn hits(presses: &[(u32, Attack)]) -> Vec<u32> {
        let mut world = World::default();
        let hurts = |&frame: &u32| {
            let before = world.players[1].1.damage;
            let press = presses.iter().find(|press| press.0 == frame);
            world.step([press.map(|press| press.1), None]);
            world.players[1].1.damage > before
        };
        (0..60).filter(hurts).collect()
    }

    #[test]
    fn late_input_ends_in_the_same_world_as_input_on_time() {
        for seed in 0..20 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let inputs = random_inputs(&mut rng);
            let (lagged, on_time) = (play_with_lag(&inputs, &mut rng), play_on_time(&inputs));
            assert_eq!(lagged, on_time, "seed {seed}");
            assert_eq!(lagged.checksum(), on_time.checksum(), "seed {seed}");

            let guesses: Vec<_> = inputs.iter().map(|&[local, _]| [local, None]).collect();
            assert_ne!(
                play_on_time(&guesses).checksum(),
                on_time.checksum(),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn the_checksum_sees_timers_and_buffered_presses() {
        let checksum = |first, second| play_on_time(&[[first, None], [second, None]]).checksum();
        assert_ne!(checksum(Some(Jab), None), checksum(None, Some(Jab)));
        assert_ne!(checksum(Some(Jab), None), checksum(Some(Jab), Some(Kick)));
    }

    // A jab pressed in frame 0 hits in frame 3, and recovers from frame 5 to frame 14.

    #[test]
    fn a_jab_cancels_into_a_kick_only_inside_the_window() {
        assert_eq!(hits(&[(0, Jab), (5, Kick)]), [3, 12]);
        assert_eq!(hits(&[(0, Jab), (9, Kick)]), [3, 16]);
        assert_eq!(hits(&[(0, Jab), (10, Kick)]), [3]);
    }

    #[test]
    fn an_attack_cancels_only_into_a_stronger_one() {
        assert_eq!(hits(&[(0, Jab), (5, Jab)]), [3]);
        assert_eq!(hits(&[(0, Jab), (5, Kick), (14, Uppercut)]), [3, 12, 25]);
    }

    #[test]
    fn an_early_press_comes_out_in_the_first_frame_that_allows_it() {
        assert_eq!(hits(&[(0, Jab), (2, Kick)]), [3, 12]);
        assert_eq!(hits(&[(0, Jab), (12, Jab)]), [3, 18]);
        assert_eq!(hits(&[(0, Jab), (11, Jab)]), [3]);
    }
}
