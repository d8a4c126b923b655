//! Why a target that comes from outside, or from a stale `handle_event`, may not be taken.

use super::destination::{DestinationId, Destinations};
use crate::model::{StateId, Tree};
use crate::syntax::Op;

pub enum Refusal {
    /// It is a `push` and the stack is full, or a `pop` and it is empty.
    Stack(Op),
    /// It is this one, and some of the states that it moves fields out of are no longer active.
    MovesFrom(DestinationId, Vec<StateId>),
    /// Two of its targets want one lane.
    Collides,
    /// It enters this parent without naming it, and so can't give a field that has no default.
    LacksField(StateId),
}

pub(super) fn all(tree: &Tree, destinations: &Destinations) -> Vec<Refusal> {
    let stack = [Op::Push, Op::Pop]
        .into_iter()
        .filter(|op| destinations.uses(*op));
    let moving = (destinations.all.iter().enumerate()).filter(|(_, it)| !it.moves.is_empty());
    let moving = moving
        .map(|(id, it)| Refusal::MovesFrom(id, it.moves.iter().map(|it| it.from.0).collect()));
    let lacking = (tree.parents()).filter(|parent| tree[*parent].required_field().is_some());
    (stack.map(Refusal::Stack).chain(moving))
        .chain((tree.lanes.len() > 1).then_some(Refusal::Collides))
        .chain(lacking.map(Refusal::LacksField))
        .collect()
}
