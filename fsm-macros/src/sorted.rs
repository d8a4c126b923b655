//! Small sorted sets in a `Vec`. Each use of `sort` or `BTreeSet` on a new type adds
//! about a percent to the time that every user waits for this crate to build.

/// Puts `item` in its place, unless one with the same key is there.
pub fn insert<T, K: Ord>(set: &mut Vec<T>, item: T, key: impl Fn(&T) -> K) {
    if let Err(place) = set.binary_search_by_key(&key(&item), &key) {
        set.insert(place, item);
    }
}
