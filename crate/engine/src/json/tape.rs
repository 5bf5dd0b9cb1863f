//! The flat form of a JSON value, and the edits that stripping and converting lay over it.

use std::cell::OnceCell;

use super::{Name, Notation, Text, fill::Filler, keys::Indexes, parse::unescaped, source::Source};
use crate::trusted::{item, rarely, window};

/// For how many more nodes a tape makes room at a time.
const LEAST_ROOM: usize = 16;
const MOST_ROOM: usize = 1024;

/// An index into a [`Tape`].
pub type NodeId = u32;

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
    #[inline(always)]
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
    pub(super) home: Home,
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
pub(super) enum Home {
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

/// One replaced node, kept so that the edit can be undone, redone or shown.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub id: NodeId,
    pub before: Node,
    pub after: Node,
    /// Whatever the editor wants remembered about who asked for it.
    pub author: u32,
}

/// Parsed JSON. One tape is reused for row after row of the same source.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub(super) source: Source,
    /// The first `count` are in use. The rest are room that the parser writes to.
    pub(super) nodes: Vec<Node>,
    pub(super) count: usize,
    /// Text that is not in the source, such as that of converted values.
    pub(super) buffer: String,
    /// Where each [`Home::Escaped`] string starts, in order, and its content once that has been asked for.
    unescaped: OnceCell<Vec<(u32, OnceCell<Box<str>>)>>,
    pub(super) filler: Option<Box<Filler>>,
    pub(super) repeated: Vec<NodeId>,
    pub(super) indexes: Indexes,
    edits: Vec<Edit>,
    pub notation: Notation,
    /// Each value is written once, at its span. That is not so with YAML's aliases, or JSON inside a string.
    pub is_editable: bool,
    /// JSON that is read out of a string is all placed at that string, which will do where only verdicts are wanted.
    pub is_careless_of_places: bool,
}

impl Tape {
    /// The first value read.
    pub const ROOT: NodeId = 0;

    pub fn new(source: impl Into<Source>) -> Self {
        let (nodes, buffer, unescaped, filler, repeated, indexes, edits, notation) = Default::default();
        Self {
            source: source.into(),
            nodes,
            count: 0,
            buffer,
            unescaped,
            filler,
            repeated,
            indexes,
            edits,
            notation,
            is_editable: true,
            is_careless_of_places: false,
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        if self.unescaped.get().is_some() || !self.indexes.is_empty() {
            self.forget_look_ups();
        }
        self.buffer.clear();
        self.count = 0;
        self.repeated.clear();
        self.edits.clear();
    }

    #[cold]
    fn forget_look_ups(&mut self) {
        (self.unescaped, self.indexes) = Default::default();
    }

    #[cold]
    pub(super) fn make_room(&mut self) {
        if self.nodes.is_empty() {
            self.nodes.resize(LEAST_ROOM, Node::new(Kind::Null, Span::default(), Span::default()));
        } else {
            // What the room holds does not matter, and copying fills it fastest.
            self.nodes.extend_from_within(..self.nodes.len().min(MOST_ROOM));
        }
    }

    pub(super) fn push(&mut self, node: Node) {
        if self.count == self.nodes.len() {
            self.make_room();
        }
        self.nodes[self.count] = node;
        self.count += 1;
    }

    #[inline(always)]
    pub fn source(&self) -> &str {
        &self.source
    }

    #[inline(always)]
    pub fn node_count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        item(&self.nodes, id as usize)
    }

    #[inline(always)]
    pub fn kind(&self, id: NodeId) -> Kind {
        self.node(id).kind
    }

    /// A string's or key's content, or any other scalar as it was written.
    #[inline(always)]
    pub fn text(&self, id: NodeId) -> &str {
        self.text_of(self.node(id))
    }

    #[inline(always)]
    pub(super) fn text_of(&self, node: &Node) -> &str {
        let home: &str = match node.home {
            Home::Source => self.source.padded(),
            Home::Buffer => &self.buffer,
            _ => return self.unescape(node),
        };
        &home[node.first as usize..(node.first + node.len) as usize]
    }

    #[cold]
    fn unescape(&self, node: &Node) -> &str {
        let strings = self.unescaped.get_or_init(|| {
            // An edit may have taken a string's place.
            let nodes = self.nodes[..self.count].iter().chain(self.edits.iter().map(|edit| &edit.before));
            let mut starts: Vec<_> =
                nodes.filter(|node| node.home == Home::Escaped).map(|node| node.first).collect();
            starts.sort_unstable();
            starts.into_iter().map(|start| (start, OnceCell::new())).collect()
        });
        let content = &strings[strings.partition_point(|string| string.0 < node.first)].1;
        content.get_or_init(|| unescaped(&self.source[node.first as usize - 1..]))
    }

    /// The same, for hashing and comparing.
    #[inline(always)]
    pub fn content(&self, id: NodeId) -> Text<'_> {
        let node = self.node(id);
        let home: &str = match node.home {
            Home::Source => self.source.padded(),
            Home::Buffer => &self.buffer,
            _ => return self.unescape(node).into(),
        };
        Text::new(&home.as_bytes()[node.first as usize..], node.len as usize)
    }

    /// The first byte of a scalar's text as it is stored, which may be the backslash of an escape. Anything if it is empty.
    #[inline(always)]
    pub fn first_byte(&self, id: NodeId) -> u8 {
        let node = self.node(id);
        let home: &str = if node.home == Home::Buffer { &self.buffer } else { self.source.padded() };
        home.as_bytes().get(node.first as usize).map_or(0, |&byte| byte)
    }

    /// The fewest and the most bytes that a scalar's text may have. They differ only for a string with escapes.
    #[inline(always)]
    pub fn size(&self, id: NodeId) -> (usize, usize) {
        let Node { len, home, .. } = *self.node(id);
        (if home == Home::Escaped { len as usize / 6 } else { len as usize }, len as usize)
    }

    /// Whether it is a string about which [`is_plainly`](Self::is_plainly) is never wrong.
    #[inline(always)]
    pub fn is_plain_string(&self, node: &Node) -> bool {
        node.kind == Kind::String && node.home == Home::Source && node.len as usize <= Name::HELD
    }

    /// Whether a string or key is sure to be this name. A no may be wrong.
    #[inline(always)]
    pub fn is_plainly(&self, node: &Node, name: &Name) -> bool {
        node.home == Home::Source
            && name.is(window(self.source.padded().as_bytes(), node.first as usize), node.len)
    }

    /// The [`Text::hash`] of a key.
    #[inline(always)]
    pub fn hash(&self, key: NodeId) -> u32 {
        self.node(key).link
    }

    #[inline(always)]
    pub fn string(&self, id: NodeId) -> Option<&str> {
        (self.kind(id) == Kind::String).then(|| self.text(id))
    }

    pub fn boolean(&self, id: NodeId) -> Option<bool> {
        (self.kind(id) == Kind::Boolean).then(|| self.text(id) == "true")
    }

    /// A walk over a container's children that holds no borrow, so that the tape can be edited on the way.
    #[inline(always)]
    pub fn cursor(&self, id: NodeId, kind: Kind) -> Cursor {
        let node = self.node(id);
        Cursor { next: node.first, left: if node.kind == kind { node.len } else { 0 } }
    }

    /// The same, for a node that is known to be a container.
    #[inline(always)]
    pub fn cursor_inside(&self, container: NodeId) -> Cursor {
        let node = self.node(container);
        Cursor { next: node.first, left: node.len }
    }

    /// An array's items; nothing for any other kind.
    #[inline]
    pub fn items(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let mut cursor = self.cursor(id, Kind::Array);
        std::iter::from_fn(move || cursor.item(self))
    }

    /// The keys that count in an object; nothing for any other kind. The value of `key` is `key + 1`.
    #[inline]
    pub fn keys(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let mut cursor = self.cursor(id, Kind::Object);
        std::iter::from_fn(move || cursor.key(self))
    }

    /// Every key that was sent, with the dropped and the repeated ones.
    #[inline]
    pub fn sent_keys(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut cursor = self.cursor(id, Kind::Object);
        std::iter::from_fn(move || cursor.sent_key(self))
    }

    /// The values directly inside an array or object.
    #[inline]
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let (mut items, mut keys) = (self.cursor(id, Kind::Array), self.cursor(id, Kind::Object));
        std::iter::from_fn(move || items.item(self).or_else(|| Some(keys.key(self)? + 1)))
    }

    pub fn is_hidden(&self, key: NodeId) -> bool {
        self.node(key).hidden
    }

    /// Keys that lost to a later key of the same name.
    pub fn repeated_keys(&self) -> &[NodeId] {
        &self.repeated
    }

    #[inline(always)]
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Puts `with`, a node made by one of the `push_` methods, in the place of the value `id`.
    pub fn replace(&mut self, id: NodeId, with: NodeId, change: Change, author: u32) {
        let before = *self.node(id);
        let after =
            Node { link: before.link, kept_span: before.span(), change: Some(change), ..*self.node(with) };
        self.redo(&[Edit { id, before, after, author }]);
    }

    /// Removes a key and its value from their object.
    pub fn hide(&mut self, key: NodeId, change: Change, author: u32) {
        let before = *self.node(key);
        self.redo(&[Edit {
            id: key,
            author,
            before,
            after: Node { hidden: true, change: Some(change), ..before },
        }]);
    }

    /// Takes back every edit but the first `keep`.
    #[inline(always)]
    pub fn undo(&mut self, keep: usize) {
        while self.edits.len() > keep
            && let Some(edit) = self.edits.pop()
        {
            self.nodes[edit.id as usize] = edit.before;
        }
    }

    pub fn redo(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.nodes[edit.id as usize] = edit.after;
        }
        self.edits.extend_from_slice(edits);
    }

    /// Adds a free-standing scalar, or an empty container.
    pub fn push_leaf(&mut self, kind: Kind, text: &str) -> NodeId {
        let first = self.buffer.len();
        self.buffer.push_str(text);
        self.push(Node {
            home: Home::Buffer,
            ..Node::new(kind, Span::default(), Span::new(first, self.buffer.len()))
        });
        self.count as NodeId - 1
    }

    /// Adds a free-standing array whose one item is the value `id`.
    pub fn push_wrapper(&mut self, id: NodeId) -> NodeId {
        let item = self.count;
        self.push(Node { change: Some(Change::Wrapped), ..*self.node(id) });
        self.push(Node::new(Kind::Array, Span::default(), Span::new(item, item + 1)));
        item as NodeId + 1
    }

    /// Gives a key another name.
    pub fn rename(&mut self, key: NodeId, name: &str) {
        self.indexes = Indexes::default();
        let renamed = self.push_leaf(Kind::String, name);
        self.nodes[key as usize] =
            Node { kept_span: self.node(key).span(), link: Text::from(name).hash(), ..*self.node(renamed) };
    }

    /// Makes the edits part of what was read.
    pub fn commit(&mut self) {
        for edit in std::mem::take(&mut self.edits) {
            self.nodes[edit.id as usize].change = None;
        }
    }
}

impl Node {
    /// Where it is written.
    #[inline]
    pub fn span(&self) -> Span {
        if self.home == Home::Buffer || self.kind.is_container() {
            return self.kept_span;
        }
        let quotes = u32::from(self.kind == Kind::String);
        Span { start: self.first - quotes, end: self.first + self.len + quotes }
    }

    /// The [`Text::hash`] of a key.
    #[inline(always)]
    pub fn hash(&self) -> u32 {
        self.link
    }

    /// `content` is a scalar's text, or a container's first child and that plus its number of children.
    #[inline(always)]
    pub(super) fn new(kind: Kind, span: Span, content: Span) -> Self {
        let (first, len) = (content.start, content.end - content.start);
        Self { kind, home: Home::Source, hidden: false, change: None, kept_span: span, link: 0, first, len }
    }
}

/// See [`Tape::cursor`].
#[derive(Clone, Copy)]
pub struct Cursor {
    next: NodeId,
    left: u32,
}

impl Cursor {
    /// How many children are still to come, hidden keys included.
    pub fn remaining(&self) -> usize {
        self.left as usize
    }

    #[inline(always)]
    pub fn item(&mut self, tape: &Tape) -> Option<NodeId> {
        self.left = self.left.checked_sub(1)?;
        let item = self.next;
        self.next = tape.node(item).link;
        Some(item)
    }

    #[inline(always)]
    pub fn key(&mut self, tape: &Tape) -> Option<NodeId> {
        Some(self.member(tape)?.0)
    }

    #[inline(always)]
    pub(super) fn sent_key(&mut self, tape: &Tape) -> Option<NodeId> {
        Some(self.sent_member(tape)?.0)
    }

    /// The next key, with its node and its value's.
    #[inline(always)]
    pub fn member<'tape>(&mut self, tape: &'tape Tape) -> Option<(NodeId, &'tape [Node; 2])> {
        loop {
            let member = self.sent_member(tape)?;
            if !member.1[0].hidden {
                return Some(member);
            }
            rarely();
        }
    }

    /// The same, be it hidden or not.
    #[inline(always)]
    pub fn sent_member<'tape>(&mut self, tape: &'tape Tape) -> Option<(NodeId, &'tape [Node; 2])> {
        self.left = self.left.checked_sub(1)?;
        let (key, nodes): (_, &[Node; 2]) = (self.next, window(&tape.nodes, self.next as usize));
        self.next = nodes[1].link;
        Some((key, nodes))
    }
}
