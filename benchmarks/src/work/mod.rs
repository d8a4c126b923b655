//! Each piece of work, written once for every contender that can express it.

mod awaiting;
mod cannon;
pub mod crowd;
pub mod farm;
mod fighter;
mod moments;
mod turret;

pub use cannon::each;

use crate::callgrind::CountedWork;

pub const STATIG: &str = "statig";
pub const SMLANG: &str = "smlang";
pub const RUST_FSM: &str = "rust-fsm";

/// The work of the hook with this number: two or three instructions that depend on their order.
///
/// Hooks differ in shape, as real ones do. Were they alike, the optimiser would fold a `match`
/// over them into arithmetic on the state, and hide the cost of choosing a hook.
#[inline(always)]
fn hook_work(trace: u32, hook: u32) -> u32 {
    let salt = hook.pow(3) % 101;
    match hook % 5 {
        0 => trace.rotate_left(3) ^ salt,
        1 => trace.wrapping_mul(5).wrapping_add(salt),
        2 => trace.swap_bytes().wrapping_sub(salt),
        3 => trace.wrapping_add(salt).rotate_right(7),
        _ => (trace ^ salt).wrapping_mul(9),
    }
}

pub fn senders() -> [CountedWork; 4] {
    [
        cannon::WITH_PEERS,
        turret::WORK,
        fighter::WORK,
        awaiting::WORK,
    ]
}

pub fn counted() -> Vec<CountedWork> {
    senders().into_iter().chain(moments::WORKS).collect()
}
