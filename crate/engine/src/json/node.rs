//! One value or key of a tape.

/// An index into a [`Tape`](super::Tape).
pub type NodeId = u32;

/// The value of an object's key. On a tape, it is the next node.
#[inline]
pub fn value_of(key: NodeId) -> NodeId {
    key + 1
}

/// The key of a value that is a member of an object.
#[inline]
pub fn key_of(value: NodeId) -> NodeId {
    value - 1
}

/// A range of bytes in the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The least span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Where it is once the text has lost its first `bytes`.
    pub fn back(self, bytes: u32) -> Self {
        Self { start: self.start - bytes, end: self.end - bytes }
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a node is. Each kind is one bit, so that a `type` check is a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Null = 1,
    Boolean = 2,
    /// A number written with no fraction and no exponent.
    Integer = 4,
    /// Any other number, `1.0` included.
    Decimal = 8,
    String = 16,
    Array = 32,
    Object = 64,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Null, Self::Boolean, Self::Integer, Self::Decimal, Self::String, Self::Array, Self::Object];

    /// From 0 to 6.
    #[inline]
    pub fn index(self) -> usize {
        (self as u32).trailing_zeros() as usize
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Array | Self::Object)
    }
}

/// One value or key. An object's children alternate: a key, then its value at the next index.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: Kind,
    pub(super) storage: Storage,
    /// A key that iteration skips: dropped by an edit, or repeated later in its object.
    pub hidden: bool,
    /// How this node came to be, if it was not sent this way.
    pub change: Option<Change>,
    /// Not kept for a scalar whose text is in the source, since that tells it.
    pub(super) kept_span: Span,
    /// A value's next sibling, or a key's hash.
    pub(super) link: u32,
    /// Where a scalar's text starts, or a container's first child.
    pub(super) first: u32,
    /// A scalar's length in bytes, or a container's number of children.
    pub(super) len: u32,
}

/// Where a scalar's text is to be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Storage {
    Source,
    /// In the source, with escapes that are undone when it is first asked for. Most strings never are.
    Escaped,
    /// In the source, and `jiter` has yet to accept it. This lasts only while a value is being read.
    Unchecked,
    /// In the tape's own buffer.
    Buffer,
}

/// Why a node differs from what was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A conversion that loses nothing.
    Converted,
    /// A conversion that guesses.
    Guessed,
    /// The lone value inside a one-item array that was made for it.
    Wrapped,
    /// The key of a `null` that is read as absent.
    NullAsAbsent,
    /// A key that was stripped.
    Dropped,
    /// A number as a double holds it.
    Rounded,
    /// The key of a default that was filled in.
    Defaulted,
}

impl Node {
    /// Where it is written.
    #[inline]
    pub fn span(&self) -> Span {
        if self.storage == Storage::Buffer || self.kind.is_container() {
            return self.kept_span;
        }
        let quotes = u32::from(self.kind == Kind::String);
        Span { start: self.first - quotes, end: self.first + self.len + quotes }
    }

    /// The [`Text::hash`](super::Text::hash) of a key.
    #[inline]
    pub fn hash(&self) -> u32 {
        self.link
    }

    /// `content` is a scalar's text, or a container's first child and that plus its number of children.
    #[inline]
    pub(super) fn new(kind: Kind, span: Span, content: Span) -> Self {
        let (first, len) = (content.start, content.end - content.start);
        Self {
            kind,
            storage: Storage::Source,
            hidden: false,
            change: None,
            kept_span: span,
            link: 0,
            first,
            len,
        }
    }
}
