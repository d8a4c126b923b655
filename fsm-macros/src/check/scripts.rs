//! Rust that would mean something else once its script is cut at the waits, and scripts that an error would strand.

use crate::diagnostics::Diagnostics;
use crate::plan::{Mistake, Plan, Script};
use crate::rust::tails;

pub fn check(plan: &Plan, errors: &mut Diagnostics) {
    let sound = plan.scripts.iter().filter(|script| script.hook.compiles);
    if plan.machine.can_fail() && plan.machine.is_whole {
        sound
            .clone()
            .for_each(|script| stranded(plan, script, errors));
    }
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

/// A script that has failed never goes on, so some row has to lead away.
fn stranded(plan: &Plan, script: &Script, errors: &mut Diagnostics) {
    let (tree, code) = (&plan.machine.tree, script.hook.code());
    let returns = tails::returns(code).into_iter();
    let returns = returns.filter(|from| from.get(1).is_some_and(|value| value.is("Err")));
    let ways_out = tails::question_marks(code).chain(returns.map(|from| &from[0]));
    let Some(first) = ways_out.min_by_key(|token| token.order) else {
        return;
    };
    let rows =
        (plan.machine.rows.iter()).filter(|row| row.takes_error() && !row.targets.is_empty());
    let is_offered = rows.flat_map(|row| &row.alternatives).any(|source| {
        source.state.is_none_or(|own| tree.holds(own, script.state))
            && source.leaves.intersects(&tree[script.state].leaves)
    });
    if !is_offered {
        let name = tree[script.state].name;
        let wrong = format!("if this fails, the script stops and `{name}` never finishes");
        errors.error(
            first,
            wrong,
            format!("add a row that leads on, such as `{name} failed => ..`"),
        );
    }
}
