//! The identity of an instance, which it carries wherever it is moved.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::declared;
use crate::format::frame::Frame;
use crate::live::outbox;
use crate::lock;

/// A field of each machine that takes no part in comparing or hashing it.
///
/// It has no destructor, or a machine couldn't be `Copy`, or be dropped in a constant.
#[derive(Debug, Copy)]
pub struct Tag {
    /// Zero before the first call.
    pub(super) instance: u32,
    /// The number of its next call. Zero, with an instance, marks a clone of that instance.
    pub(super) calls: u32,
    /// A hash of the verdicts of its last poll.
    pub(super) verdicts: u32,
}

/// The tag that each recent instance was last seen with. A `Copy` can't be told from a move until
/// both are called: then the second comes with a count that has already been used.
static LAST_SEEN: [AtomicU64; 1 << 17] = [const { AtomicU64::new(0) }; 1 << 17];
static INSTANCES: AtomicU32 = AtomicU32::new(0);

/// Lends the tag of whatever machine of this type is at this address.
pub(super) fn by_address<T>(
    machine: &'static declared::Machine,
    address: usize,
    work: impl FnOnce(&mut Tag) -> T,
) -> T {
    const MOST_ADDRESSES: usize = 100_000;
    static TAGS: Mutex<BTreeMap<(u16, usize), Tag>> = Mutex::new(BTreeMap::new());

    let key = (machine.registered().0, address);
    let mut tags = lock(&TAGS);
    if tags.len() >= MOST_ADDRESSES && !tags.contains_key(&key) {
        tags.clear();
    }
    work(tags.entry(key).or_insert(Tag::NEW))
}

impl Default for Tag {
    fn default() -> Self {
        Self::NEW
    }
}

impl Tag {
    /// That of a machine that has not been called.
    pub const NEW: Self = Self {
        instance: 0,
        calls: 0,
        verdicts: 0,
    };

    /// In place of the verdicts of a machine that is run, which are part of its parent's.
    pub(super) const IS_RUN: u32 = u32::MAX;

    /// The count of an instance that has been named but not called.
    const NAMED: u32 = 1;

    /// The instance's number, which a new machine or a clone is given now.
    #[inline(always)]
    pub(super) fn identify(&mut self) -> u32 {
        let seen = self.slot().load(Relaxed);
        if seen != self.packed() || seen == 0 {
            self.identify_stranger(seen);
        }
        self.instance
    }

    /// Counts a call, and gives its number.
    #[inline]
    pub(super) fn count_call(&mut self) -> u32 {
        let number = self.calls;
        self.calls = number.saturating_add(1);
        self.slot().store(self.packed(), Relaxed);
        number
    }

    #[cold]
    fn identify_stranger(&mut self, seen: u64) {
        let shares_its_slot = (seen >> 32) as u32 != self.instance;
        if self.calls != 0 && shares_its_slot {
            // It may have been numbered by a library that has since been reloaded.
            INSTANCES.fetch_max(self.instance, Relaxed);
            return;
        }
        let of = self.instance;
        let instance = INSTANCES.fetch_add(1, Relaxed) % u32::MAX + 1;
        *self = Self {
            instance,
            calls: Self::NAMED,
            verdicts: 0,
        };
        self.slot().store(self.packed(), Relaxed);
        if of != 0 {
            outbox::post_shared(Frame::Clone { instance, of });
        }
    }

    #[inline]
    fn slot(&self) -> &'static AtomicU64 {
        &LAST_SEEN[self.instance as usize % LAST_SEEN.len()]
    }

    #[inline]
    fn packed(&self) -> u64 {
        u64::from(self.instance) << 32 | u64::from(self.calls)
    }
}

#[allow(
    clippy::non_canonical_clone_impl,
    reason = "the original must keep its identity"
)]
impl Clone for Tag {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            instance: self.instance,
            ..Self::NEW
        }
    }
}

impl PartialEq for Tag {
    #[inline]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Tag {}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Tag {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
