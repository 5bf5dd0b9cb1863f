//! Each closure given to `sort_by_key` adds a whole sorting routine to the wasm. Sorting by a cached number shares one.

pub trait SortByRank<T> {
    /// A stable sort, lowest rank first.
    fn sort_by_rank(&mut self, rank: impl FnMut(&T) -> u64);
}

impl<T> SortByRank<T> for [T] {
    fn sort_by_rank(&mut self, rank: impl FnMut(&T) -> u64) {
        self.sort_by_cached_key(rank);
    }
}

/// A rank by `first`, and then by `second`.
pub fn by(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}
