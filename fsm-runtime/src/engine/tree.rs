//! The tree of states, as their ids tell it.
//!
//! A *lane* holds one active leaf. A parent's first region goes on in the parent's lane and each
//! later one starts a new lane, so a machine without regions has one.

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::iter::successors;
use core::str::FromStr;

/// A machine's id enum. The default bodies describe a flat machine.
pub trait StateId: Copy + Eq + Hash + Debug + Display + FromStr + Send + Sync + 'static {
    /// In declaration order, so all that is inside a parent follows it in one run.
    const IDS: &'static [Self];

    const PARENT: fn(Self) -> Option<Self> = |_| None;

    /// The place in [`Self::IDS`].
    fn index(self) -> usize;

    /// The last state that is inside this one, or the state itself.
    #[inline]
    fn last(self) -> Self {
        self
    }

    /// The lane of its first leaf.
    #[inline]
    fn lane(self) -> usize {
        0
    }

    /// Whether it is a child of a `regions` block.
    #[inline]
    fn is_region(self) -> bool {
        false
    }

    /// The first leaf that is declared.
    fn initial_leaf() -> Self {
        let mut ids = Self::IDS.iter().copied();
        let is_leaf =
            |id: &Self| (Self::IDS.get(id.index() + 1)).is_none_or(|next| !holds(*id, *next));
        ids.find(is_leaf).unwrap_or(Self::IDS[0])
    }
}

/// Whether `inner` is `outer` or lies inside it.
#[inline]
pub fn holds<Id: StateId>(outer: Id, inner: Id) -> bool {
    outer.index() <= inner.index() && inner.index() <= outer.last().index()
}

/// Whether `id` is active, given the leaf of each lane.
#[inline]
pub fn is_active<Id: StateId>(id: Id, leaves: &[Id]) -> bool {
    holds(id, leaves[id.lane()])
}

/// The state, then its parents from the inside out.
#[inline]
fn outwards<Id: StateId>(id: Id) -> impl Iterator<Item = Id> {
    successors(Some(id), |id| Id::PARENT(*id))
}

/// The leaf of a lane, and then those of its parents that are in that lane, but for the `kept` outermost.
#[inline]
pub fn path_out<Id: StateId>(leaf: Id, lane: usize, kept: usize) -> impl Iterator<Item = Id> {
    let moved = outwards(leaf).count().saturating_sub(kept);
    (outwards(leaf).take(moved)).filter(move |id| id.lane() == lane)
}

/// The same states, from the outside in.
#[inline]
pub fn path_in<Id: StateId>(leaf: Id, lane: usize, kept: usize) -> impl Iterator<Item = Id> {
    let count = path_out(leaf, lane, kept).count();
    (0..count)
        .rev()
        .filter_map(move |up| outwards(leaf).nth(up))
}

/// How many parents of `named` are active beside this leaf, in a machine without regions.
#[inline]
pub fn parents_kept<Id: StateId>(leaf: Id, named: Id) -> usize {
    let parents = outwards(named).skip(1);
    parents.filter(|parent| holds(*parent, leaf)).count()
}

/// The parent of the leaf in `lane` that has `depth` parents of its own, if that lane holds it.
#[inline]
pub fn parent_at<Id: StateId>(leaf: Id, lane: usize, depth: usize) -> Option<Id> {
    let steps = outwards(leaf).count().checked_sub(depth + 2)?;
    outwards(leaf).nth(steps + 1).filter(|id| id.lane() == lane)
}

/// The leaves that `parent` was last left in. The paths that the coming transition is `leaving`
/// count first, and then what is `remembered`.
#[inline]
pub fn recall<Id: StateId, const LANES: usize, const WIDTH: usize>(
    parent: Id,
    leaving: impl IntoIterator<Item = [Id; LANES]>,
    remembered: &[Option<Id>],
) -> Option<[Id; WIDTH]> {
    let mut leaves = [parent; WIDTH];
    match leaving.into_iter().find(|path| is_active(parent, path)) {
        Some(path) => leaves.copy_from_slice(&path[parent.lane()..][..WIDTH]),
        None => {
            for (leaf, remembered) in leaves.iter_mut().zip(remembered) {
                *leaf = (*remembered)?;
            }
        }
    }
    Some(leaves)
}
