//! Random play, for when there are too many situations to visit, and the shrinking of what it finds.

use std::fmt::Debug;
use std::mem::discriminant;

use fastrand::Rng;

use crate::explorer::Move;
use crate::player::{Failure, Fault, Play, Playable, Player};

/// It plays at least this many moves, and as many as the budget has situations.
const LEAST_MOVES: usize = 100_000;
const MOST_SHRINKING_MOVES: u64 = 1_000_000;

/// Moves without end, from a player who likes some far more than others. One who liked all alike
/// would never wait for long, nor hit ten times in a row.
pub struct Habit {
    /// The sum of the likings, up to each move.
    sums: Vec<usize>,
    rng: Rng,
}

impl Habit {
    pub fn new(moves: usize, rng: &mut Rng) -> Self {
        let mut sum = 0;
        let mut add = |_| {
            sum += [1, 16, 16, 256, 256, 4096][rng.usize(..6)];
            sum
        };
        Self {
            sums: (0..moves).map(&mut add).collect(),
            rng: rng.fork(),
        }
    }
}

impl Iterator for Habit {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let pick = self.rng.usize(..*self.sums.last()?);
        Some(self.sums.partition_point(|&sum| sum <= pick))
    }
}

impl<M: Playable<E>, W: Clone + Debug, E> Player<'_, '_, M, W, E> {
    pub fn play_at_random(&mut self) -> Option<Failure> {
        let (moves, mut left) = (
            self.explorer.moves.len(),
            self.explorer
                .most_situations
                .clamp(LEAST_MOVES, 100 * LEAST_MOVES),
        );
        for round in 1_usize.. {
            // Each length gets as many moves as the others, and the short ones come first.
            let length = 32 << round.trailing_zeros().min(9);
            left = left.checked_sub(length)?;
            let mut play = Play::new();
            while play.len() < length {
                let spell = self.rng.usize(1..=length - play.len());
                play.extend(Habit::new(moves, &mut self.rng).take(spell));
            }
            if let Some(failure) = self.first_failure(play) {
                return Some(self.shrink(failure));
            }
        }
        None
    }

    /// Takes out stretches of the play, or puts a tick to the next moment in their place, while it still fails in that way.
    fn shrink(&mut self, mut failure: Failure) -> Failure {
        let leap = (self.explorer.moves.iter()).position(|(_, it)| matches!(it, Move::NextMoment));
        let last_move = self.moves_tried + MOST_SHRINKING_MOVES;
        loop {
            let before = failure.play.len();
            let mut width = before / 2;
            while width > 0 {
                let mut at = 0;
                while at + width <= failure.play.len() && self.moves_tried < last_move {
                    let fillings = [None]
                        .into_iter()
                        .chain(leap.filter(|_| width > 1).map(Some));
                    let (head, tail) = (&failure.play[..at], &failure.play[at + width..]);
                    let shorter = fillings.into_iter().find_map(|filling| {
                        let play = head.iter().chain(&filling).chain(tail).copied();
                        self.first_failure(play)
                            .filter(|it| is_alike(&it.fault, &failure.fault))
                    });
                    match shorter {
                        Some(shorter) => failure = shorter,
                        // Moves often undo each other in twos and threes, which may start anywhere.
                        None => at += if width <= 4 { 1 } else { width },
                    }
                }
                width = if width <= 4 {
                    width - 1
                } else {
                    width.div_ceil(2).max(4)
                };
            }
            if failure.play.len() == before {
                return failure;
            }
        }
    }
}

/// A panic's message may have numbers in it, which change as the play does.
fn is_alike(first: &Fault, second: &Fault) -> bool {
    match first {
        Fault::Panic(_) => discriminant(first) == discriminant(second),
        _ => first == second,
    }
}
