//! A platformer hero with forgiving controls: a jump still counts just after running off a
//! ledge (coyote time), and a button pressed a little early is kept until it can work.
//! The machine holds every timer, so the body has none to count down, and a clone has them all.

use fsm_runtime::fsm;

const DT: f32 = 1.0 / 60.0;
const COYOTE_TIME: f32 = 0.1;
const INPUT_BUFFER: f32 = 0.1;
const DASH_TIME: f32 = 0.15;
const DASH_COOLDOWN: f32 = 1.0;

// In metres and seconds.
const RUN_SPEED: f32 = 6.0;
const DASH_SPEED: f32 = 18.0;
const JUMP_SPEED: f32 = 10.0;
const SLIDE_SPEED: f32 = 2.0;
const GRAVITY: f32 = 30.0;

// The level: a ledge on the left, a drop to the floor, and a wall on the right.
const LEDGE_END: f32 = 3.0;
const LEDGE_HEIGHT: f32 = 2.0;
const WALL: f32 = 13.0;

fsm! {
    /// How the hero moves.
    machine Hero;
    context body: Body;

    states {
        Grounded {
            update { body.steer() }
            states { Standing, Running }
        },
        Airborne {
            update(dt) { body.vy -= GRAVITY * dt }
            states {
                Falling { update { body.steer() } },
                Jumping {
                    enter { body.vy = JUMP_SPEED }
                    update { body.steer() }
                },
                // A child's update runs after its parent's, so this caps what gravity added.
                WallSliding { update { body.vy = body.vy.max(-SLIDE_SPEED) } },
                WallJumping { enter { (body.vx, body.vy) = (-RUN_SPEED, JUMP_SPEED) } },
            }
        },
        Dashing {
            script {
                // A frame's freeze gives the dash its punch, and the player time to aim it.
                (body.vx, body.vy) = (0.0, 0.0);
                wait;
                body.vx = DASH_SPEED.copysign(body.stick);
                wait DASH_TIME;
            }
        },
    }

    events { Jump, Dash }

    transitions {
        Grounded + Jump => Jumping,
        Falling + Jump if fsm.since(Grounded) < COYOTE_TIME => Jumping,
        WallSliding + Jump => WallJumping,
        _ + Dash if fsm.since(Dashing) >= DASH_COOLDOWN => Dashing,
        // Too early: keep it until a row takes it, or it is stale.
        _ + Jump | Dash => defer(INPUT_BUFFER),

        Dashing done => if body.on_ground() { Grounded } else { Airborne },

        Grounded if !body.on_ground() => Falling,
        Standing if body.stick != 0.0 => Running,
        Running if body.stick == 0.0 => Standing,

        Airborne if body.on_ground() => Grounded,
        Jumping | WallJumping if body.vy <= 0.0 => Falling,
        Falling if body.pushes_wall() => WallSliding,
        WallSliding if !body.pushes_wall() => Falling,
    }

    on transition(from, to) {
        body.say(&format!("{from} -> {to}"));
        body.visited.push(to);
    }
}

#[derive(Default)]
struct Body {
    frame: u32,
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    /// From -1 (left) to 1 (right).
    stick: f32,
    visited: Vec<HeroStateId>,
}

impl Body {
    fn at(x: f32, y: f32) -> Self {
        Self {
            x,
            y,
            ..Self::default()
        }
    }

    fn floor(&self) -> f32 {
        if self.x < LEDGE_END {
            LEDGE_HEIGHT
        } else {
            0.0
        }
    }

    fn on_ground(&self) -> bool {
        self.y <= self.floor() && self.vy <= 0.0
    }

    fn pushes_wall(&self) -> bool {
        self.x >= WALL && self.stick > 0.0
    }

    fn steer(&mut self) {
        self.vx = self.stick * RUN_SPEED;
    }

    fn step(&mut self, dt: f32) {
        let leftmost = if self.y < LEDGE_HEIGHT {
            LEDGE_END
        } else {
            0.0
        };
        self.x = (self.x + self.vx * dt).clamp(leftmost, WALL);
        self.y = (self.y + self.vy * dt).max(self.floor());
        if self.on_ground() {
            self.vy = 0.0;
        }
    }

    fn say(&self, text: &str) {
        println!(
            "frame {:3}  ({:4.1}, {:3.1})  {text}",
            self.frame, self.x, self.y
        );
    }
}

/// Plays until frame `end`, pressing each button in the frame given with it.
fn play(hero: &mut Hero, body: &mut Body, presses: &[(u32, HeroEvent)], end: u32) {
    while body.frame < end {
        for &(frame, button) in presses {
            if frame == body.frame {
                body.say(&format!("[{button:?}]"));
                hero.send(button, body);
            }
        }
        hero.tick(DT, body);
        body.step(DT);
        body.frame += 1;
    }
}

/// Runs the level with a player whose timing is a little off.
fn run_level(seed: u64) -> Body {
    use HeroEvent::{Dash, Jump};
    let mut rng = fastrand::Rng::with_seed(seed);
    let presses = [(32, Jump), (78, Jump), (96, Dash), (114, Dash), (124, Jump)]
        .map(|(frame, button)| (frame + rng.u32(..3), button));

    let (mut hero, mut body) = (Hero::new(), Body::at(0.0, LEDGE_HEIGHT));
    body.stick = 1.0;
    play(&mut hero, &mut body, &presses, 135);
    body.stick = 0.0;
    play(&mut hero, &mut body, &[], 200);
    body
}

fn main() {
    run_level(1);
}

#[cfg(test)]
mod tests {
    use super::HeroEvent::*;
    use super::HeroStateId::*;
    use super::*;

    /// A hero who lands at the start of frame 15.
    fn falling() -> (Hero, Body) {
        (Hero::starting_in(HeroState::Falling), Body::at(5.0, 0.95))
    }

    #[test]
    fn sloppy_timing_takes_the_same_route() {
        let off_the_ledge = [Running, Falling, Jumping, Falling];
        let to_the_wall = [Standing, Jumping, Dashing, Falling, WallSliding];
        let back_down = [WallJumping, Falling, Standing];
        let route = [&off_the_ledge[..], &to_the_wall, &back_down].concat();
        for seed in 0..30 {
            assert_eq!(run_level(seed).visited, route, "seed {seed}");
        }
    }

    #[test]
    fn coyote_time_is_six_frames() {
        for (frame, visited) in [(5, &[Falling, Jumping][..]), (6, &[Falling])] {
            let (mut hero, mut body) = (Hero::new(), Body::at(LEDGE_END, LEDGE_HEIGHT));
            play(&mut hero, &mut body, &[(frame, Jump)], 7);
            assert_eq!(body.visited, visited);
        }
    }

    #[test]
    fn a_buffered_jump_lands_and_takes_off_in_one_frame() {
        let (mut hero, mut body) = falling();
        play(&mut hero, &mut body, &[(10, Jump)], 15);
        assert_eq!((hero.id(), body.on_ground()), (Falling, true));
        play(&mut hero, &mut body, &[], 16);
        assert_eq!(body.visited, [Standing, Jumping]);
        assert!(body.y > 0.0);
    }

    #[test]
    fn a_jump_pressed_too_early_is_forgotten() {
        let (mut hero, mut body) = falling();
        play(&mut hero, &mut body, &[(9, Jump)], 30);
        assert_eq!(body.visited, [Standing]);
    }

    #[test]
    fn a_dash_waits_for_its_cooldown() {
        let (mut hero, mut body) = (Hero::new(), Body::at(4.0, 0.0));
        let presses = [(0, Dash), (5, Dash), (60, Dash)];
        play(&mut hero, &mut body, &presses, 80);
        assert_eq!(body.visited, [Dashing, Standing]);
        assert!((body.x - 4.0 - DASH_TIME * DASH_SPEED).abs() < 0.001);
        play(&mut hero, &mut body, &[(80, Dash)], 81);
        assert_eq!(hero.id(), Dashing);
    }

    #[test]
    fn a_dash_pressed_just_before_its_cooldown_ends_is_kept() {
        let (mut hero, mut body) = (Hero::new(), Body::at(4.0, 0.0));
        // The first dash ends in frame 10. No transition marks the end of its cooldown.
        play(&mut hero, &mut body, &[(0, Dash), (67, Dash)], 70);
        assert_eq!(body.visited, [Dashing, Standing]);
        play(&mut hero, &mut body, &[], 72);
        assert_eq!(body.visited, [Dashing, Standing, Dashing]);
    }

    #[test]
    fn a_dash_freezes_for_a_frame_in_which_it_can_be_aimed() {
        let (mut hero, mut body) = (Hero::starting_in(HeroState::Falling), Body::at(9.0, 5.0));
        body.stick = 1.0;
        play(&mut hero, &mut body, &[(0, Dash)], 1);
        assert_eq!((body.x, body.y), (9.0, 5.0));
        body.stick = -1.0;
        play(&mut hero, &mut body, &[], 10);
        assert_eq!((body.vx, body.y), (-DASH_SPEED, 5.0));
    }

    #[test]
    fn the_wall_slows_a_fall_while_the_hero_pushes_against_it() {
        let (mut hero, mut body) = (Hero::starting_in(HeroState::Falling), Body::at(WALL, 9.0));
        body.stick = 1.0;
        play(&mut hero, &mut body, &[], 30);
        assert_eq!((hero.id(), body.vy), (WallSliding, -SLIDE_SPEED));
        body.stick = 0.0;
        play(&mut hero, &mut body, &[], 31);
        assert!(hero.is(Falling) && body.vy < -SLIDE_SPEED);
    }
}
