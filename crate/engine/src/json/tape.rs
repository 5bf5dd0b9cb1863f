//! The flat form of a JSON value, and the text of its scalars.

use std::sync::OnceLock;

use super::{
    Edit, Kind, Name, Node, NodeId, Notation, Span, Text, keys::Indexes, node::Storage, parse::unescaped,
    source::Source, text::window, tokens::TokenReader,
};

/// For how many more nodes a tape makes room at a time.
const LEAST_ROOM: usize = 16;
const MOST_ROOM: usize = 1024;

/// Parsed JSON. One tape is reused for row after row of the same source.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub(super) source: Source,
    /// The first `count` are in use. The rest are room that the parser writes to.
    pub(super) nodes: Vec<Node>,
    pub(super) count: usize,
    /// Text that is not in the source, such as that of converted values.
    pub(super) buffer: String,
    /// Where each [`Storage::Escaped`] string starts, in order, and its content once that has been asked for.
    unescaped: OnceLock<Vec<(u32, OnceLock<Box<str>>)>>,
    pub(super) token_reader: Option<Box<TokenReader>>,
    pub(super) repeated: Vec<NodeId>,
    pub(super) indexes: Indexes,
    pub(super) edits: Vec<Edit>,
    /// It has been [rerooted](Self::reroot), so its nodes may far outnumber those of the root value.
    pub(crate) has_unreachable_nodes: bool,
    pub notation: Notation,
    /// Each value is written once, at its span. That is not so with YAML's aliases, or JSON inside a string.
    pub is_editable: bool,
    /// Every node of JSON that is read out of a string gets that string's span. It is quicker, and enough for verdicts.
    pub skips_inner_spans: bool,
}

impl Tape {
    /// The first value read.
    pub const ROOT: NodeId = 0;

    pub fn new(source: impl Into<Source>) -> Self {
        let (nodes, buffer, unescaped, token_reader, repeated, indexes, edits, notation) = Default::default();
        Self {
            source: source.into(),
            nodes,
            count: 0,
            buffer,
            unescaped,
            token_reader,
            repeated,
            indexes,
            edits,
            has_unreachable_nodes: false,
            notation,
            is_editable: true,
            skips_inner_spans: false,
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        if self.unescaped.get().is_some() || !self.indexes.is_empty() {
            self.forget_look_ups();
        }
        self.buffer.clear();
        (self.count, self.has_unreachable_nodes) = (0, false);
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

    #[inline]
    pub fn source(&self) -> &str {
        &self.source
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        debug_assert!((id as usize) < self.count);
        &self.nodes[id as usize]
    }

    #[inline]
    pub fn kind(&self, id: NodeId) -> Kind {
        self.node(id).kind
    }

    /// A string's or key's content, or any other scalar as it was written.
    #[inline]
    pub fn text(&self, id: NodeId) -> &str {
        self.text_of(self.node(id))
    }

    #[inline]
    pub(super) fn text_of(&self, node: &Node) -> &str {
        let storage: &str = match node.storage {
            Storage::Source => self.source.padded(),
            Storage::Buffer => &self.buffer,
            _ => return self.unescape(node),
        };
        &storage[node.first as usize..(node.first + node.len) as usize]
    }

    #[cold]
    fn unescape(&self, node: &Node) -> &str {
        let strings = self.unescaped.get_or_init(|| {
            // An edit may have taken a string's place.
            let nodes = self.nodes[..self.count].iter().chain(self.edits.iter().map(|edit| &edit.before));
            let mut starts: Vec<_> =
                nodes.filter(|node| node.storage == Storage::Escaped).map(|node| node.first).collect();
            starts.sort_unstable();
            starts.into_iter().map(|start| (start, OnceLock::new())).collect()
        });
        let content = &strings[strings.partition_point(|string| string.0 < node.first)].1;
        content.get_or_init(|| unescaped(&self.source[node.first as usize - 1..]))
    }

    /// The same as [`text`](Self::text), for hashing and comparing.
    #[inline]
    pub fn content(&self, id: NodeId) -> Text<'_> {
        let node = self.node(id);
        let storage: &str = match node.storage {
            Storage::Source => self.source.padded(),
            Storage::Buffer => &self.buffer,
            _ => return self.unescape(node).into(),
        };
        Text::new(&storage.as_bytes()[node.first as usize..], node.len as usize)
    }

    /// The first byte of a scalar's text as it is stored, which may be the backslash of an escape. Anything if it is empty.
    #[inline]
    pub fn first_byte(&self, id: NodeId) -> u8 {
        let node = self.node(id);
        let storage: &str = if node.storage == Storage::Buffer { &self.buffer } else { self.source.padded() };
        storage.as_bytes().get(node.first as usize).map_or(0, |&byte| byte)
    }

    /// The fewest and the most bytes that a scalar's text may have. They differ only for a string with escapes.
    #[inline]
    pub fn size(&self, id: NodeId) -> (usize, usize) {
        let Node { len, storage, .. } = *self.node(id);
        (if storage == Storage::Escaped { len as usize / 6 } else { len as usize }, len as usize)
    }

    /// Whether it is a string about which [`is_plainly`](Self::is_plainly) is never wrong.
    #[inline]
    pub fn is_plain_string(&self, node: &Node) -> bool {
        node.kind == Kind::String && node.storage == Storage::Source && node.len as usize <= Name::HELD
    }

    /// Whether a string or key is sure to be this name. A no may be wrong.
    #[inline]
    pub fn is_plainly(&self, node: &Node, name: &Name) -> bool {
        node.storage == Storage::Source
            && name.is(window(self.source.padded().as_bytes(), node.first as usize), node.len)
    }

    /// The [`Text::hash`] of a key.
    #[inline]
    pub fn hash(&self, key: NodeId) -> u32 {
        self.node(key).link
    }

    #[inline]
    pub fn string(&self, id: NodeId) -> Option<&str> {
        (self.kind(id) == Kind::String).then(|| self.text(id))
    }

    pub fn boolean(&self, id: NodeId) -> Option<bool> {
        (self.kind(id) == Kind::Boolean).then(|| self.text(id) == "true")
    }

    pub fn is_hidden(&self, key: NodeId) -> bool {
        self.node(key).hidden
    }

    /// Keys that lost to a later key of the same name.
    pub fn repeated_keys(&self) -> &[NodeId] {
        &self.repeated
    }
}
