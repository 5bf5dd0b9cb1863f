//! Lays the tokens of a JSON value out as nodes. It is one loop that calls nothing, which is what a browser's compiler
//! keeps in registers. Whatever needs more is marked on its node, and [`parse`](super::parse) sees to it afterwards.

use super::{
    Kind, MAX_NESTING, Node, NodeId, Span,
    padded::{Padded, Tail, rarely},
    scan::{Opening, Scanner, Sieve},
    tape::Home,
    text::hash_blocks,
};

/// How far the loop has come. It stops only before a value.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub at: usize,
    /// How many nodes there are.
    pub next: NodeId,
    /// The innermost open container, and how many children it has so far.
    open: NodeId,
    count: u32,
    /// How many containers are open, above the bracket that closes the innermost.
    nest: u32,
    /// Some node is [`Home::Unchecked`], or is a key that is `hidden` as a sign that it may be a repeat.
    pub is_marked: bool,
}

impl Progress {
    #[inline(always)]
    pub fn at(at: usize) -> Self {
        Self { at, ..Self::default() }
    }
}

pub enum Pause {
    Done,
    /// There is no room for the next value and key.
    Full,
}

const SLOTS: usize = 1024;

/// For each slot of a key's hash, the last object that had such a key. Objects are numbered in the order they open,
/// through row after row. If a key repeats, its slot therefore holds its own object or a later one.
#[derive(Clone, Debug)]
pub struct KeysSeen {
    objects: [u32; SLOTS],
    /// The number of this row's root.
    first: u32,
}

impl KeysSeen {
    #[inline(always)]
    pub fn new() -> Self {
        Self { objects: [0; SLOTS], first: 1 }
    }

    /// Goes on to the next row, after one of so many nodes.
    #[inline(always)]
    pub fn pass(&mut self, nodes: usize) {
        self.first += nodes as u32;
        if self.first > u32::MAX / 2 {
            rarely();
            self.objects.fill(0);
            self.first = 1;
        }
    }

    #[inline(always)]
    fn number(&self, object: NodeId) -> u32 {
        self.first + object
    }

    /// Notes a key, and says whether its object may have had it before.
    #[inline(always)]
    fn note(&mut self, number: u32, hash: u32) -> bool {
        std::mem::replace(&mut self.objects[(hash >> 22 ^ number) as usize % SLOTS], number) >= number
    }
}

#[inline(never)]
pub fn fill(
    bytes: &[u8],
    tail: &Tail,
    nodes: &mut [Node],
    seen: &mut KeysSeen,
    progress: &mut Progress,
) -> Option<Pause> {
    let scanner = Scanner { text: Padded::new(bytes, tail), sieve: Sieve::new() };
    let (mut token, mut next) = (scanner.token(progress.at).skip(0), progress.next);
    loop {
        // Members or items are taken in a run, for as long as they are scalars with a comma straight after them.
        let first = next;
        let after = if progress.nest as u8 == b'}' {
            let object = seen.number(progress.open);
            loop {
                let Some([key, value]) = room(nodes, next) else { break After::Full };
                token = read_key(scanner, token, key, progress)?;
                if seen.note(object, key.link) {
                    rarely();
                    (key.hidden, progress.is_marked) = (true, true);
                }
                next += 2;
                match read_value(scanner, token, value, next, progress)? {
                    After::Comma(then) => token = then,
                    after => break after,
                }
            }
        } else {
            loop {
                let Some([value, _]) = room(nodes, next) else { break After::Full };
                next += 1;
                match read_value(scanner, token, value, next, progress)? {
                    After::Comma(then) if progress.nest != 0 => token = then,
                    After::Comma(_) => break After::Scalar(value.span.end as usize),
                    after => break after,
                }
            }
        };
        progress.count += (next - first) >> u32::from(progress.nest as u8 == b'}');
        let mut at = match after {
            After::Scalar(at) => at,
            After::Bracket => {
                open(nodes.get_mut(next as usize - 1)?, token, next, progress)?;
                token = scanner.token(token.start + 1).skip(0);
                if token.bytes[0] != progress.nest as u8 {
                    continue;
                }
                token.start
            }
            _ => {
                (progress.at, progress.next) = (token.start, next);
                return Some(Pause::Full);
            }
        };
        token = loop {
            if progress.nest == 0 {
                (progress.at, progress.next) = (at, next);
                return Some(Pause::Done);
            }
            let mark = scanner.token(at);
            at = mark.start + 1;
            match mark.bytes[0] {
                b',' => break scanner.token_after(mark, 1),
                bracket if bracket == progress.nest as u8 => {
                    close(nodes.get_mut(progress.open as usize)?, at, next, progress)
                }
                _ => return None,
            }
        };
    }
}

/// What ends a value, or keeps it from being read in a run.
enum After<'a> {
    /// A comma, and then this token.
    Comma(Opening<'a>),
    /// Something else, from here on.
    Scalar(usize),
    /// It opens a container.
    Bracket,
    Full,
}

#[inline(always)]
fn room(nodes: &mut [Node], next: NodeId) -> Option<&mut [Node; 2]> {
    nodes.get_mut(next as usize..)?.first_chunk_mut()
}

/// Until it closes, a container holds the state of the one around it.
#[inline(always)]
fn open(node: &mut Node, bracket: Opening, next: NodeId, progress: &mut Progress) -> Option<()> {
    let Progress { open, count, nest, .. } = *progress;
    let kind = if bracket.bytes[0] == b'{' { Kind::Object } else { Kind::Array };
    let span = Span { start: bracket.start as u32, end: nest };
    *node = Node { link: open, first: next, len: count, ..Node::new(kind, span, Span::default()) };
    // In ASCII, a closing bracket comes two after its opening one.
    (progress.open, progress.count, progress.nest) =
        (next - 1, 0, (nest | 0xff) + 3 + u32::from(bracket.bytes[0]));
    (nest >> 8 < MAX_NESTING as u32).then_some(())
}

#[inline(always)]
fn close(node: &mut Node, end: usize, next: NodeId, progress: &mut Progress) {
    let outer = (node.link, node.len, node.span.end);
    (node.link, node.len, node.span.end) = (next, progress.count, end as u32);
    (progress.open, progress.count, progress.nest) = outer;
}

#[inline(always)]
fn read_value<'a>(
    scanner: Scanner<'a>,
    token: Opening<'a>,
    node: &mut Node,
    next: NodeId,
    progress: &mut Progress,
) -> Option<After<'a>> {
    let start = token.start;
    (node.link, node.span.start) = (next, start as u32);
    // It starts with the value's last byte.
    let last = match token.bytes[0] {
        b'"' => {
            begin(node, Kind::String, start + 1);
            let quote = scanner.string_end::<2>(token, |is_sound| match is_sound {
                true => node.home = node.home.max(Home::Escaped),
                false => doubt(node, progress),
            })?;
            node.len = (quote.start - start - 1) as u32;
            quote
        }
        bracket if bracket | 0x20 == b'{' => return Some(After::Bracket),
        _ => {
            begin(node, Kind::Null, start);
            let (kind, end) = scanner.word(token, || doubt(node, progress))?;
            (node.kind, node.len) = (kind, (end - start) as u32);
            scanner.sight(end - 1)
        }
    };
    let end = last.start + 1;
    node.span.end = end as u32;
    Some(if last.bytes[1] == b',' { After::Comma(scanner.token_after(last, 2)) } else { After::Scalar(end) })
}

/// Returns the token after the colon.
#[inline(always)]
fn read_key<'a>(
    scanner: Scanner<'a>,
    token: Opening<'a>,
    node: &mut Node,
    progress: &mut Progress,
) -> Option<Opening<'a>> {
    if token.bytes[0] != b'"' {
        return None;
    }
    let first = token.start + 1;
    node.span.start = token.start as u32;
    begin(node, Kind::String, first);
    // With an escape, its hash is not yet the right one.
    let quote = scanner.string_end::<1>(token, |_| {
        node.hidden = true;
        doubt(node, progress);
    })?;
    let len = quote.start - first;
    (node.len, node.span.end) = (len as u32, quote.start as u32 + 1);
    node.link = hash_blocks(len, &token.bytes[1..], |offset| scanner.text.window(first + offset));
    if quote.bytes[1] == b':' {
        return Some(scanner.token_after(quote, 2));
    }
    let colon = scanner.token(quote.start + 1);
    (colon.bytes[0] == b':').then(|| scanner.token(colon.start + 1).skip(0))
}

#[inline(always)]
fn begin(node: &mut Node, kind: Kind, first: usize) {
    (node.kind, node.home, node.hidden, node.change, node.first) =
        (kind, Home::Source, false, None, first as u32);
}

#[inline(always)]
fn doubt(node: &mut Node, progress: &mut Progress) {
    (node.home, progress.is_marked) = (Home::Unchecked, true);
}
