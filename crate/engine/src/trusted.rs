//! Indexing for the innermost loops, where checking each index costs a fifth of the time.
//!
//! Every index given here is in range by construction: a node or subschema id that its own tape or schema gave out, or
//! a position no further than the first zero after a [`Source`](crate::json::Source). Native builds, which the tests
//! and fuzz targets run on, check that and panic. Only the wasm, which can reach no memory but its own, does not.

#![cfg_attr(target_arch = "wasm32", expect(unsafe_code, reason = "see above"))]

/// The `N` items from `at` on.
#[inline(always)]
pub(crate) fn window<T, const N: usize>(items: &[T], at: usize) -> &[T; N] {
    #[cfg(not(target_arch = "wasm32"))]
    return items[at..].first_chunk().expect("it is in range");
    #[cfg(target_arch = "wasm32")]
    // SAFETY: they are in range, as the module's notes say.
    return unsafe { &*items.as_ptr().add(at).cast() };
}

#[inline(always)]
pub(crate) fn item<T>(items: &[T], at: usize) -> &T {
    &window::<T, 1>(items, at)[0]
}

#[inline(always)]
pub(crate) fn item_mut<T>(items: &mut [T], at: usize) -> &mut T {
    #[cfg(not(target_arch = "wasm32"))]
    return &mut items[at];
    #[cfg(target_arch = "wasm32")]
    // SAFETY: it is in range, as the module's notes say.
    return unsafe { items.get_unchecked_mut(at) };
}

/// Tells the compiler that a branch is seldom taken.
#[cold]
#[inline(always)]
pub(crate) fn rarely() {}
