//! Rust that would mean something else once its script is cut at the waits.

use crate::diagnostics::Diagnostics;
use crate::plan::{Mistake, Plan};

pub fn check(plan: &Plan, errors: &mut Diagnostics) {
    let sound = plan.scripts.iter().filter(|script| script.hook.compiles);
    for mistake in sound.flat_map(|script| &script.mistakes) {
        match *mistake {
            Mistake::LostLocal(local) => errors.error(
                local,
                format!("the local `{local}` doesn't live across a `wait`"),
                format!("keep it in a field of the state, as in `{local}: Type = ..`"),
            ),
            Mistake::LateMacro(name) => errors.error(
                name,
                format!("`{name}!` is seen by the whole script, so it can't depend on the statements before it"),
                "give it a name of its own, and pass it the locals that it reads",
            ),
            Mistake::NoField(name) => errors.error(
                name,
                format!("`{name}` is not a field of this state or of its parents"),
                format!("keep the machine in one, as in `{name}: Combo = Combo::new()`"),
            ),
            Mistake::LocalContext(name) => errors.error(
                name,
                format!("`with` is worked out again for each call, where `{name}` is out of reach"),
                "copy it to a field of the state first",
            ),
            Mistake::StrayJump(word) => errors.error(
                word,
                format!("`{}` outside of a loop", word.tree),
                "write `return` to end the script, or put it in a `loop`",
            ),
        }
    }
}
