//! The cannon's graph without actions: six states, six events and eight rows.

pub mod duel;
pub mod each;
mod peers;

use crate::callgrind::CountedWork;
use crate::contender::sends;

pub const WITH_PEERS: CountedWork = CountedWork {
    contenders: || {
        let mut contenders = (duel::WORK.contenders)();
        contenders.extend([
            sends::<peers::WithStatig>(),
            sends::<peers::WithSmlang>(),
            sends::<peers::WithRustFsm>(),
        ]);
        contenders
    },
    ..duel::WORK
};
