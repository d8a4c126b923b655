//! Each piece of work, written once for every contender that can express it.

mod cannon;
pub mod crowd;
mod fighter;
mod turret;

pub use cannon::each;

use crate::callgrind::SendWork;

pub const STATIG: &str = "statig";
pub const SMLANG: &str = "smlang";
pub const RUST_FSM: &str = "rust-fsm";

pub fn senders() -> [SendWork; 3] {
    [cannon::WITH_PEERS, turret::WORK, fighter::WORK]
}
