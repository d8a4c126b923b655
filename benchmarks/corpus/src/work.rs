//! The code of hooks, guards and bodies: a few instructions each, on `programs/world.rs`.
//!
//! The pieces differ in shape, as real ones do. Were they alike, the optimiser would fold a
//! `match` over them into a table, and hide the cost of choosing one.

use fastrand::Rng;

use crate::machine::PARTS;

pub struct Work {
    random: Rng,
    /// Some machines call a function that isn't inlined, which makes every path save registers.
    calls_out: bool,
}

fn part(lane: usize) -> String {
    format!("world.{}", PARTS[lane])
}

impl Work {
    pub const IS_DEAD: &str = "world.health == 0";
    pub const REVIVE: &str = "world.health = 100;";

    pub fn new(mut random: Rng) -> Self {
        Self {
            calls_out: random.u8(..3) == 0,
            random,
        }
    }

    pub fn action(&mut self, lane: usize) -> String {
        let count = if self.random.u8(..3) == 0 { 2 } else { 1 };
        (0..count).map(|_| self.statement(lane)).collect()
    }

    fn statement(&mut self, lane: usize) -> String {
        let (part, number) = (part(lane), self.random.u8(1..100));
        match self.random.u8(..9) {
            0 => format!("{part}.animation = {number};"),
            1 => format!("{part}.speed = {number}.5;"),
            2 => format!("{part}.flags ^= {number};"),
            3 => format!("{part}.ammo = {part}.ammo.saturating_sub(1);"),
            4 => format!("{part}.ammo = {};", 1 + number % 6),
            5 => Self::score(lane, &number.to_string()),
            6 if self.calls_out => format!("{part}.spawn({number});"),
            _ => format!("{part}.play({number});"),
        }
    }

    pub fn score(lane: usize, amount: &str) -> String {
        format!("{0}.score = {0}.score.wrapping_add({amount});", part(lane))
    }

    pub fn update(&mut self, lane: usize) -> String {
        let (part, number) = (part(lane), self.random.u8(1..10));
        match self.random.u8(..4) {
            0 => format!("{part}.x += {part}.speed * dt;"),
            1 => format!("{part}.y -= {number}.5 * dt;"),
            2 => format!("{part}.stamina += dt;"),
            _ => format!("{part}.steer({number}.0, dt);"),
        }
    }

    /// Holds more often than not.
    pub fn guard(&mut self, lane: usize) -> String {
        let part = part(lane);
        match self.random.u8(..4) {
            0 => format!("{part}.ammo > 0"),
            1 => format!("{part}.flags & {} != 0", 3 << self.random.u8(..4)),
            2 => format!("{part}.distance < {}.0", self.random.u8(6..10)),
            _ => format!("{part}.is_ready()"),
        }
    }

    /// A guard that seldom holds, and the body that makes it false again.
    pub fn cause(&mut self, lane: usize) -> (String, String) {
        let button = 1 << self.random.u8(..4);
        let (guard, body) = match self.random.u8(..4) {
            0 => ("noise > 0.5".to_owned(), "noise = 0.0".to_owned()),
            1 => ("target.is_some()".to_owned(), "target = None".to_owned()),
            2 => ("is_blocked".to_owned(), "is_blocked = false".to_owned()),
            _ => (format!("buttons & {button} != 0"), "buttons = 0".to_owned()),
        };
        let part = part(lane);
        (format!("{part}.{guard}"), format!("{part}.{body};"))
    }

    pub fn check(lane: usize) -> String {
        format!("{}.check()?;", part(lane))
    }

    pub fn has_landed(lane: usize) -> String {
        format!("{}.distance < 2.0", part(lane))
    }
}
