//! Lays the tokens of a JSON value out as nodes. It is one loop that calls nothing, which is what a browser's compiler
//! keeps in registers. Whatever needs more is marked on its node, and [`parse`](super::parse) sees to it afterwards.

use super::{
    Kind, MAX_NESTING, Node, NodeId, Source, Span,
    node::Home,
    scan::Scanner,
    text::{BLOCK, hash_blocks},
};

const SLOTS: usize = 2048;

/// How far the loop has come, and what it keeps from one value to the next.
#[derive(Clone, Debug)]
pub struct Filler {
    pub at: usize,
    /// How many nodes there are.
    pub next: NodeId,
    /// Some node is [`Home::Unchecked`], or is a key that is `hidden` as a sign that it may be a repeat.
    pub is_marked: bool,
    /// The innermost open container.
    open: NodeId,
    /// How many containers are open, above the bracket that closes the innermost.
    nest: u32,
    /// For each slot of a key's hash, the last object that had such a key. Objects are numbered in the order they open,
    /// through value after value. If a key repeats, its slot therefore holds its own object or a later one.
    objects: [u32; SLOTS],
    /// The number of this value's root.
    root: u32,
}

pub enum Pause {
    Done,
    /// There is no room for another key and value.
    Full,
}

impl Filler {
    #[cold]
    pub fn new() -> Box<Self> {
        Box::new(Self { at: 0, next: 0, is_marked: false, open: 0, nest: 0, objects: [0; SLOTS], root: 1 })
    }

    #[inline(always)]
    pub fn start(&mut self, at: usize) {
        if self.root > u32::MAX / 2 {
            self.objects.fill(0);
            (self.root, self.next) = (1, 0);
        }
        (self.root, self.at, self.next, self.is_marked, self.nest) = (self.root + self.next, at, 0, false, 0);
    }

    /// Goes on as far as it can. Nothing if the text is not JSON.
    #[inline(never)]
    pub fn fill(&mut self, source: &Source, nodes: &mut [Node]) -> Option<Pause> {
        let (scanner, mut next) = (Scanner::new(source), self.next);
        let (mut at, mut byte) = scanner.token(self.at);
        loop {
            if next as usize + 2 > nodes.len() {
                (self.at, self.next) = (at, next);
                return Some(Pause::Full);
            }
            if self.nest as u8 == b'}' {
                if byte != b'"' {
                    return None;
                }
                (at, byte) = scanner.token(self.key(scanner, at, &mut nodes[next as usize])?);
                next += 1;
            }
            let node = &mut nodes[next as usize];
            next += 1;
            if byte == b'"' {
                at = self.string(scanner, at, node, next)?;
            } else if byte | 0x20 != b'{' {
                at = self.word(scanner, at, node, next)?;
            } else {
                self.open(at, byte, node, next)?;
                (at, byte) = scanner.token(at + 1);
                if byte != self.nest as u8 {
                    node.len = 1;
                    continue;
                }
            }
            loop {
                if self.nest == 0 {
                    (self.at, self.next) = (at, next);
                    return Some(Pause::Done);
                }
                let container = &mut nodes[self.open as usize];
                if scanner.byte(at) == b',' {
                    container.len += 1;
                    (at, byte) = scanner.token(at + 1);
                    break;
                } else if scanner.byte(at) == self.nest as u8 {
                    at += 1;
                    (self.open, self.nest) = (container.link, container.kept_span.end);
                    (container.link, container.kept_span.end) = (next, at as u32);
                } else {
                    at = Some(scanner.after_blanks(at)).filter(|&after| after > at)?;
                }
            }
        }
    }

    /// Until it closes, a container holds the state of the one around it.
    #[inline(always)]
    fn open(&mut self, at: usize, bracket: u8, node: &mut Node, next: NodeId) -> Option<()> {
        let kind = if bracket == b'{' { Kind::Object } else { Kind::Array };
        let span = Span { start: at as u32, end: self.nest };
        *node = Node { link: self.open, ..Node::new(kind, span, Span { start: next, end: next }) };
        // In ASCII, a closing bracket comes two after its opening one.
        (self.open, self.nest) = (next - 1, (self.nest | 0xff) + 3 + u32::from(bracket));
        (self.nest >> 8 <= MAX_NESTING as u32).then_some(())
    }

    /// This and the next two return where to go on.
    #[inline(always)]
    fn string(&mut self, scanner: Scanner, at: usize, node: &mut Node, next: NodeId) -> Option<usize> {
        begin(node, Kind::String, at + 1);
        node.link = next;
        let mut quote = at + 1 + scanner.run(at + 1);
        if scanner.byte(quote) != b'"' {
            quote = scanner.string_end(quote, |is_sound| match is_sound {
                true => node.home = node.home.max(Home::Escaped),
                false => self.doubt(node),
            })?;
        }
        node.len = (quote - at - 1) as u32;
        Some(quote + 1)
    }

    #[inline(always)]
    fn word(&mut self, scanner: Scanner, at: usize, node: &mut Node, next: NodeId) -> Option<usize> {
        begin(node, Kind::Null, at);
        let (kind, end) = scanner.word(at, || self.doubt(node))?;
        (node.kind, node.link, node.len) = (kind, next, (end - at) as u32);
        Some(end)
    }

    /// A key and its colon.
    #[inline(always)]
    fn key(&mut self, scanner: Scanner, at: usize, node: &mut Node) -> Option<usize> {
        let first = at + 1;
        begin(node, Kind::String, first);
        let finish = |node: &mut Node, len: usize| {
            node.len = len as u32;
            node.link = hash_blocks(len, |offset| scanner.bytes::<BLOCK>(first + offset));
        };
        let mut len = scanner.short_run(first);
        let colon = if scanner.bytes(first + len) == b"\":" {
            finish(node, len);
            first + len + 1
        } else {
            // With an escape, its hash is not yet the right one.
            len = scanner.string_end(first + len, |_| {
                node.hidden = true;
                self.doubt(node);
            })? - first;
            finish(node, len);
            Some(scanner.token(first + len + 1)).filter(|token| token.1 == b':')?.0
        };
        let object = self.root + self.open;
        if std::mem::replace(&mut self.objects[(node.link >> 21 ^ object) as usize % SLOTS], object) >= object
        {
            (node.hidden, self.is_marked) = (true, true);
        }
        Some(colon + 1)
    }

    #[inline(always)]
    fn doubt(&mut self, node: &mut Node) {
        (node.home, self.is_marked) = (Home::Unchecked, true);
    }
}

#[inline(always)]
fn begin(node: &mut Node, kind: Kind, first: usize) {
    (node.kind, node.home, node.hidden, node.change) = (kind, Home::Source, false, None);
    node.first = first as u32;
}
