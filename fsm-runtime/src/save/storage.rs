//! The parts of a machine, seen alike whatever their size and whether or not it has them.

use super::schema::State;
use super::shape::Shape;
use super::time::Reading;
use crate::engine::deferred::{Deferred, Kept, Owner};
use crate::engine::expiry::{Ageing, Expiry};
use crate::engine::list::List;
use crate::engine::marks::Marks;
use crate::engine::regions::Regions;
use crate::engine::request::Request;
use crate::engine::script::{Counter, Scripts};
use crate::engine::stack::Stack;
use crate::engine::time::Time;
use crate::engine::tree::StateId;

/// An array that a machine stores, or `()` in place of an empty one.
pub trait Slots<T> {
    const COUNT: usize;

    fn filled_with(item: impl Fn() -> T) -> Self;
    fn slots(&self) -> &[T];
    fn slots_mut(&mut self) -> &mut [T];
}

impl<T> Slots<T> for () {
    const COUNT: usize = 0;

    fn filled_with(_: impl Fn() -> T) -> Self {}

    fn slots(&self) -> &[T] {
        &[]
    }

    fn slots_mut(&mut self) -> &mut [T] {
        &mut []
    }
}

impl<T, const N: usize> Slots<T> for [T; N] {
    const COUNT: usize = N;

    fn filled_with(item: impl Fn() -> T) -> Self {
        core::array::from_fn(|_| item())
    }

    fn slots(&self) -> &[T] {
        self
    }

    fn slots_mut(&mut self) -> &mut [T] {
        self
    }
}

macro_rules! slots_of_its_field {
    ($(impl[$($parameters:tt)*] $item:ty => $wrapper:ty;)*) => {$(
        impl<$($parameters)*> Slots<$item> for $wrapper {
            const COUNT: usize = N;

            fn filled_with(item: impl Fn() -> $item) -> Self {
                Self(Slots::filled_with(item))
            }

            fn slots(&self) -> &[$item] {
                self.0.slots()
            }

            fn slots_mut(&mut self) -> &mut [$item] {
                self.0.slots_mut()
            }
        }
    )*};
}
slots_of_its_field! {
    impl[const N: usize] u8 => Marks<N>;
    impl[T, const N: usize] Option<T> => List<T, N>;
    impl[F, const N: usize] Option<F> => Stack<F, N>;
}

impl<S> Slots<Option<(S, i32)>> for Request<S> {
    const COUNT: usize = 1;

    fn filled_with(item: impl Fn() -> Option<(S, i32)>) -> Self {
        Self(item())
    }

    fn slots(&self) -> &[Option<(S, i32)>] {
        core::slice::from_ref(&self.0)
    }

    fn slots_mut(&mut self) -> &mut [Option<(S, i32)>] {
        core::slice::from_mut(&mut self.0)
    }
}

/// How a machine keeps its active leaves.
pub trait Lanes<M: Shape> {
    type Leaves;
    /// What says which region a deferred event belongs to.
    type Region;

    fn region(region: &Self::Region) -> Option<usize>;

    fn to_region(state: Option<usize>) -> Self::Region;

    fn leaf(leaves: &Self::Leaves, lane: usize) -> M::Id;

    fn data<'a>(leaves: &'a Self::Leaves, leaf: &State) -> Option<&'a M::State>;

    /// Adds a leaf to those that have been loaded so far.
    fn put(leaves: &mut Option<Self::Leaves>, leaf: &State, data: M::State);

    /// Leaves its lane vacant.
    fn remove(leaves: &mut Option<Self::Leaves>, leaf: &State);
}

/// For a machine without regions.
pub struct OneLane;

impl<M: Shape> Lanes<M> for OneLane {
    type Leaves = M::State;
    type Region = ();

    fn region((): &()) -> Option<usize> {
        None
    }

    fn to_region(_: Option<usize>) {}

    fn leaf(state: &M::State, _: usize) -> M::Id {
        M::id(state)
    }

    fn data<'a>(state: &'a M::State, _: &State) -> Option<&'a M::State> {
        Some(state)
    }

    fn put(state: &mut Option<M::State>, _: &State, data: M::State) {
        *state = Some(data);
    }

    fn remove(state: &mut Option<M::State>, _: &State) {
        *state = None;
    }
}

/// For a machine with regions. `DATA` of its lanes have a leaf with fields.
pub struct ManyLanes<const LANES: usize, const DATA: usize>;

impl<M: Shape, const LANES: usize, const DATA: usize> Lanes<M> for ManyLanes<LANES, DATA> {
    type Leaves = Regions<M::Id, M::State, LANES, DATA>;
    type Region = Option<M::Id>;

    fn region(region: &Self::Region) -> Option<usize> {
        region.map(StateId::index)
    }

    fn to_region(state: Option<usize>) -> Self::Region {
        state.map(|state| M::Id::IDS[state])
    }

    fn leaf(regions: &Self::Leaves, lane: usize) -> M::Id {
        regions.leaves[lane]
    }

    fn data<'a>(regions: &'a Self::Leaves, leaf: &State) -> Option<&'a M::State> {
        regions.data[leaf.data?].as_ref()
    }

    fn put(regions: &mut Option<Self::Leaves>, leaf: &State, data: M::State) {
        let regions = regions.get_or_insert_with(|| Regions {
            leaves: [M::Id::IDS[0]; LANES],
            data: [const { None }; DATA],
        });
        regions.leaves[leaf.lane] = M::id(&data);
        if let Some(slot) = leaf.data {
            regions.data[slot] = Some(data);
        }
    }

    fn remove(regions: &mut Option<Self::Leaves>, leaf: &State) {
        if let Some(regions) = regions {
            regions.leaves[leaf.lane] = M::Id::IDS[0];
            if let Some(slot) = leaf.data {
                regions.data[slot] = None;
            }
        }
    }
}

/// Where a machine's scripts stand, or `()` if it has none.
pub trait SavedScripts {
    const COUNT: usize;
    const NOT_BEGUN: Self;

    fn slots(&self) -> (&[u16], &[Counter]);
    fn slots_mut(&mut self) -> (&mut [u16], &mut [Counter]);
}

impl SavedScripts for () {
    const COUNT: usize = 0;
    const NOT_BEGUN: Self = ();

    fn slots(&self) -> (&[u16], &[Counter]) {
        (&[], &[])
    }

    fn slots_mut(&mut self) -> (&mut [u16], &mut [Counter]) {
        (&mut [], &mut [])
    }
}

impl<const SCRIPTS: usize, const COUNTERS: usize> SavedScripts for Scripts<SCRIPTS, COUNTERS> {
    const COUNT: usize = SCRIPTS;
    const NOT_BEGUN: Self = Self::NONE;

    fn slots(&self) -> (&[u16], &[Counter]) {
        (&self.at, &self.counters)
    }

    fn slots_mut(&mut self) -> (&mut [u16], &mut [Counter]) {
        (&mut self.at, &mut self.counters)
    }
}

/// A machine's deferred events `K`, each with whether it is released, or `()` if it defers none.
pub trait SavedDeferrals<K> {
    const COUNT: usize;
    const NONE: Self;

    fn get(&self, nth: usize) -> Option<(&K, bool)>;
    fn set(&mut self, nth: usize, kept: K, is_released: bool);
    fn release(&mut self, nth: usize);
}

impl<K> SavedDeferrals<K> for () {
    const COUNT: usize = 0;
    const NONE: Self = ();

    fn get(&self, _: usize) -> Option<(&K, bool)> {
        None
    }

    fn set(&mut self, _: usize, _: K, _: bool) {}

    fn release(&mut self, _: usize) {}
}

impl<E, A: Ageing, R: Owner, const N: usize, const BYTES: usize, const ROOM: usize>
    SavedDeferrals<Kept<E, A, R>> for Deferred<E, A, R, N, BYTES, ROOM>
{
    const COUNT: usize = N;
    const NONE: Self = Self::EMPTY;

    fn get(&self, nth: usize) -> Option<(&Kept<E, A, R>, bool)> {
        Some((self.kept.0.get(nth)?.as_ref()?, self.released.get(nth)))
    }

    fn set(&mut self, nth: usize, kept: Kept<E, A, R>, is_released: bool) {
        self.put(nth, kept);
        self.released.put(nth, is_released);
    }

    fn release(&mut self, nth: usize) {
        self.released.put(nth, true);
        (self.kept.0[nth].iter_mut()).for_each(|kept| kept.is_retried = false);
    }
}

/// What is kept with a deferred event: an [`Expiry`], or `()` in a machine without `defer(t)`.
pub trait SavedExpiry<T: Time> {
    fn from_saved(expiry: Expiry<T>) -> Self;
    fn to_saved(&self) -> Option<Expiry<T>>;
}

impl<T: Time> SavedExpiry<T> for () {
    fn from_saved(_: Expiry<T>) -> Self {}

    fn to_saved(&self) -> Option<Expiry<T>> {
        None
    }
}

impl<T: Time> SavedExpiry<T> for Expiry<T> {
    fn from_saved(expiry: Self) -> Self {
        expiry
    }

    fn to_saved(&self) -> Option<Self> {
        Some(*self)
    }
}

/// All that is kept with a deferred event, in the same form for every machine.
#[derive(Clone, Copy, Default)]
pub struct Deferral {
    pub age: Option<Reading>,
    pub limit: Option<Reading>,
    pub depth: u16,
    pub released: bool,
    pub retry: bool,
    pub copy: bool,
    pub region: Option<usize>,
}

/// All that a row keeps during a visit. A time of zero is `None`, but for a length.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RowMemory {
    pub fired: bool,
    pub held: bool,
    pub length: Option<Reading>,
    pub seen: Option<Reading>,
    pub running: bool,
    pub stretch: Option<Reading>,
}
