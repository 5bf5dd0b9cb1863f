//! Text that seems to go on in zeros, so that a scan can read a window of it at any position.

/// How many bytes are seen at once.
pub const WINDOW: usize = 48;

pub type Window = [u8; WINDOW];

/// The text's last window, or all of a shorter text, and then zeros.
#[derive(Clone, Debug)]
pub struct Tail([u8; 2 * WINDOW]);

impl Tail {
    pub fn of(bytes: &[u8]) -> Self {
        let mut tail = [0; 2 * WINDOW];
        match bytes.last_chunk::<WINDOW>() {
            Some(last) => tail[..WINDOW].copy_from_slice(last),
            None => tail[..bytes.len()].copy_from_slice(bytes),
        }
        Self(tail)
    }
}

#[derive(Clone, Copy)]
pub struct Padded<'a> {
    bytes: &'a [u8],
    /// Where the tail starts: zero, or a whole window before the end.
    limit: usize,
    tail: &'a Tail,
}

impl<'a> Padded<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], tail: &'a Tail) -> Self {
        Self { bytes, limit: bytes.len().saturating_sub(WINDOW), tail }
    }

    #[inline(always)]
    pub fn window(self, at: usize) -> &'a Window {
        if at < self.limit {
            #[expect(unsafe_code, reason = "slicing would check twice more for every token")]
            // SAFETY: `limit` is above zero here, so it is `bytes.len() - WINDOW`, and the window lies inside `bytes`.
            return unsafe { &*self.bytes.as_ptr().add(at).cast() };
        }
        rarely();
        self.tail.0[(at - self.limit).min(WINDOW)..].first_chunk().expect("a window of zeros follows")
    }
}

/// `N` items from `at` on, if there are so many.
#[inline(always)]
pub fn window<T, const N: usize>(items: &[T], at: usize) -> Option<&[T; N]> {
    items.get(at..)?.first_chunk()
}

/// Tells the compiler that a branch is seldom taken.
#[cold]
#[inline(always)]
pub fn rarely() {}
