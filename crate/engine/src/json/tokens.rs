//! The parser's inner loop, which writes a node for each token of a JSON value.
//!
//! It calls nothing, which lets a browser keep its state in registers: that is why its parts are `inline(always)`.
//! It therefore handles only the plain cases. A node that needs more, such as a string with an unusual
//! escape or a key that may be a repeat, is flagged, and [`parse`](super::parse) finishes it afterwards.

use super::{Kind, MAX_NESTING, Node, NodeId, Source, Span, hash::Seed, node::Storage, scan::Scanner};

/// The loop's state. It is kept from one value to the next.
#[derive(Clone, Debug)]
pub struct TokenReader {
    /// The position in the source.
    pub at: usize,
    pub node_count: NodeId,
    /// Some node is [`Storage::Unchecked`], or is a key that is `hidden` because it may be a repeat.
    pub has_flagged_nodes: bool,
    /// The first `depth` are the containers that are open, outermost first.
    open: [NodeId; MAX_NESTING],
    depth: usize,
    keys_seen: RepeatFilter,
}

pub enum Progress {
    Done,
    /// There is no room for another key and value.
    NeedsRoom,
}

impl TokenReader {
    pub fn new() -> Box<Self> {
        let (open, keys_seen) = ([0; MAX_NESTING], RepeatFilter::new());
        Box::new(Self { at: 0, node_count: 0, has_flagged_nodes: false, open, depth: 0, keys_seen })
    }

    #[inline]
    pub fn start(&mut self, at: usize) {
        self.keys_seen.next_value(self.node_count);
        (self.at, self.node_count, self.has_flagged_nodes, self.depth) = (at, 0, false, 0);
    }

    /// Goes on until the value ends or `nodes` is full. Nothing if the text is not JSON.
    #[inline(never)]
    pub fn resume(&mut self, source: &Source, nodes: &mut [Node]) -> Option<Progress> {
        let (scanner, seed, mut count) = (Scanner::new(source), Seed::get(), self.node_count);
        let (mut at, mut byte) = scanner.token(self.at);
        let (mut container, mut closer) = self.innermost(nodes);
        loop {
            if count as usize + 2 > nodes.len() {
                (self.at, self.node_count) = (at, count);
                return Some(Progress::NeedsRoom);
            }
            if closer == Some(b'}') {
                if byte != b'"' {
                    return None;
                }
                let after_colon = self.key(scanner, seed, at, &mut nodes[count as usize], container)?;
                (at, byte) = scanner.token(after_colon);
                count += 1;
            }
            let (id, node) = (count, &mut nodes[count as usize]);
            count += 1;
            if byte == b'"' {
                at = self.string(scanner, at, node)?;
                node.link = count;
            } else if byte != b'{' && byte != b'[' {
                at = self.literal(scanner, at, node)?;
                node.link = count;
            } else {
                let kind = if byte == b'{' { Kind::Object } else { Kind::Array };
                *node = Node::new(kind, Span::new(at, at), Span { start: count, end: count });
                *self.open.get_mut(self.depth)? = id;
                self.depth += 1;
                (container, closer) = (id, Some(closing_bracket(kind)));
                (at, byte) = scanner.token(at + 1);
                if Some(byte) != closer {
                    node.len = 1;
                    continue;
                }
            }
            // A value has ended. Close each container that ends with it, up to the next comma.
            loop {
                let Some(bracket) = closer else {
                    (self.at, self.node_count) = (at, count);
                    return Some(Progress::Done);
                };
                let node = &mut nodes[container as usize];
                if scanner.byte(at) == b',' {
                    node.len += 1;
                    (at, byte) = scanner.token(at + 1);
                    break;
                } else if scanner.byte(at) == bracket {
                    at += 1;
                    (node.link, node.kept_span.end) = (count, at as u32);
                    self.depth -= 1;
                    (container, closer) = self.innermost(nodes);
                } else {
                    at = Some(scanner.after_blanks(at)).filter(|&after| after > at)?;
                }
            }
        }
    }

    /// The innermost open container and the bracket that closes it. There is no bracket outside the root.
    #[inline]
    fn innermost(&self, nodes: &[Node]) -> (NodeId, Option<u8>) {
        match self.open[..self.depth].last() {
            Some(&id) => (id, Some(closing_bracket(nodes[id as usize].kind))),
            None => (0, None),
        }
    }

    /// Reads the string whose quote is at `at`, and returns where it ends.
    #[inline(always)]
    fn string(&mut self, scanner: Scanner, at: usize, node: &mut Node) -> Option<usize> {
        let first = at + 1;
        begin_scalar(node, Kind::String, first);
        let mut quote = first + scanner.plain_run(first);
        if scanner.byte(quote) != b'"' {
            quote = scanner.string_end(quote, |is_valid| match is_valid {
                true => node.storage = node.storage.max(Storage::Escaped),
                false => self.flag_unchecked(node),
            })?;
        }
        node.len = (quote - first) as u32;
        Some(quote + 1)
    }

    /// Reads a number, `true`, `false` or `null`, and returns where it ends.
    #[inline(always)]
    fn literal(&mut self, scanner: Scanner, at: usize, node: &mut Node) -> Option<usize> {
        begin_scalar(node, Kind::Null, at);
        let (kind, end) = scanner.literal(at, || self.flag_unchecked(node))?;
        (node.kind, node.len) = (kind, (end - at) as u32);
        Some(end)
    }

    /// Reads a key and its colon, and returns where they end.
    #[inline(always)]
    fn key(
        &mut self,
        scanner: Scanner,
        seed: &Seed,
        at: usize,
        node: &mut Node,
        object: NodeId,
    ) -> Option<usize> {
        let first = at + 1;
        begin_scalar(node, Kind::String, first);
        let mut quote = first + scanner.plain_run(first);
        let mut colon = quote + 1;
        if scanner.bytes(quote) != b"\":" {
            // A key with an escape has its hash, and so its repeats, worked out afterwards.
            quote = scanner.string_end(quote, |_| {
                node.hidden = true;
                self.flag_unchecked(node);
            })?;
            (colon, _) = Some(scanner.token(quote + 1)).filter(|&(_, byte)| byte == b':')?;
        }
        node.len = (quote - first) as u32;
        node.link = seed.hash(quote - first, |offset| *scanner.bytes(first + offset));
        if self.keys_seen.may_repeat(object, node.link) {
            (node.hidden, self.has_flagged_nodes) = (true, true);
        }
        Some(colon + 1)
    }

    #[inline]
    fn flag_unchecked(&mut self, node: &mut Node) {
        (node.storage, self.has_flagged_nodes) = (Storage::Unchecked, true);
    }
}

#[inline]
fn closing_bracket(container: Kind) -> u8 {
    if container == Kind::Object { b'}' } else { b']' }
}

#[inline]
fn begin_scalar(node: &mut Node, kind: Kind, first: usize) {
    (node.kind, node.storage, node.hidden, node.change) = (kind, Storage::Source, false, None);
    node.first = first as u32;
}

const FILTER_SLOTS: usize = 2048;

/// Rules out most keys as repeats, so that few objects need their keys compared. It stores no key and never misses one.
///
/// Objects are numbered in the order that they open, through value after value. Each slot holds the last object that
/// had a key with that slot's hash. So if a key repeats, its slot holds its own object or one inside it.
#[derive(Clone, Debug)]
struct RepeatFilter {
    last_object: [u32; FILTER_SLOTS],
    /// The number of the current value's root.
    root: u32,
}

impl RepeatFilter {
    fn new() -> Self {
        Self { last_object: [0; FILTER_SLOTS], root: 1 }
    }

    /// Moves past a value of so many nodes.
    #[inline]
    fn next_value(&mut self, nodes: u32) {
        self.root += nodes;
        if self.root > u32::MAX / 2 {
            *self = Self::new();
        }
    }

    #[inline]
    fn may_repeat(&mut self, object: NodeId, key_hash: u32) -> bool {
        let number = self.root + object;
        let slot = &mut self.last_object[(key_hash ^ number) as usize % FILTER_SLOTS];
        std::mem::replace(slot, number) >= number
    }
}
