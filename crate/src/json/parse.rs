//! Fills a tape from text. `jiter` checks the grammar; this file only lays out the nodes.

use std::hash::{BuildHasher, Hasher};

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{Kind, Node, NodeId, Span, SyntaxError, Tape, rows::skip_blank};

/// The deepest nesting of arrays and objects that is read.
pub const MAX_NESTING: usize = 200;

/// The hash stored with each key, so that look-ups in a schema need not hash it again.
#[inline]
pub fn key_hash(name: &str) -> u32 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

impl Tape<'_> {
    /// Reads the whole source as one value.
    pub fn read_document(&mut self) -> Result<(), SyntaxError> {
        self.read_exactly(Span::new(skip_blank(&self.source, 0), self.source.len()))
    }

    /// Reads `span` of the source as one value.
    pub fn read_exactly(&mut self, span: Span) -> Result<(), SyntaxError> {
        let end = self.read_value(span).map_err(|error| SyntaxError::diagnose(&self.source, span, &error))?;
        match skip_blank(&self.source[..span.end as usize], end) {
            rest if rest < span.end as usize => Err(SyntaxError::after_value(&self.source, rest)),
            _ => Ok(()),
        }
    }

    /// Reads `span` of `blanked`, which is the source with some of it turned to spaces.
    pub fn read_in_place_of(&mut self, blanked: String, span: Span) -> Result<(), SyntaxError> {
        let source = std::mem::replace(&mut self.source, blanked.into());
        let outcome = self.read_exactly(span);
        self.source = source;
        outcome
    }

    /// Replaces the tape's content with the value at the start of `span`, and returns where it ends.
    pub(super) fn read_value(&mut self, span: Span) -> Result<usize, JiterError> {
        self.clear();
        self.open_keys.clear();
        let mut parser = Parser {
            jiter: Jiter::new(&self.source.as_bytes()[span.bytes()]),
            source: &self.source,
            offset: span.start as usize,
            nodes: &mut self.nodes,
            buffer: &mut self.buffer,
            repeated: &mut self.repeated,
            open_keys: &mut self.open_keys,
        };
        let peek = parser.jiter.peek()?;
        parser.value(peek, 0).map_err(|error| *error)?;
        Ok(parser.position())
    }
}

/// Boxed, so that success is returned in a register.
type Parsed = Result<(), Box<JiterError>>;

struct Parser<'tape> {
    jiter: Jiter<'tape>,
    source: &'tape str,
    offset: usize,
    nodes: &'tape mut Vec<Node>,
    buffer: &'tape mut String,
    repeated: &'tape mut Vec<NodeId>,
    open_keys: &'tape mut Vec<(u32, NodeId)>,
}

impl Parser<'_> {
    #[inline]
    fn position(&self) -> usize {
        self.offset + self.jiter.current_index()
    }

    #[inline(always)]
    fn value(&mut self, peek: Peek, depth: usize) -> Parsed {
        let start = self.position();
        let mut node = match peek {
            Peek::Array | Peek::Object => return self.container(peek, depth),
            Peek::String => {
                let mut node = string_node(self.source, self.buffer, self.jiter.known_str()?);
                node.span = Span::new(start, self.position());
                node
            }
            _ => {
                let kind = self.word(peek)?;
                let span = Span::new(start, self.position());
                Node::new(kind, span, span)
            }
        };
        node.link = self.nodes.len() as NodeId + 1;
        self.nodes.push(node);
        Ok(())
    }

    /// Consumes a literal or a number.
    fn word(&mut self, peek: Peek) -> Result<Kind, Box<JiterError>> {
        Ok(match peek {
            Peek::Null => self.jiter.known_null().map(|()| Kind::Null)?,
            Peek::True | Peek::False => self.jiter.known_bool(peek).map(|_| Kind::Boolean)?,
            _ => match self.jiter.known_number_bytes(peek)? {
                digits if !digits.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => Kind::Integer,
                digits if super::number::exponent_fits(digits) => Kind::Decimal,
                _ => return Err(self.error(JsonErrorType::NumberOutOfRange)),
            },
        })
    }

    fn container(&mut self, peek: Peek, depth: usize) -> Parsed {
        if depth == MAX_NESTING {
            return Err(self.error(JsonErrorType::RecursionLimitExceeded));
        }
        let (id, start) = (self.nodes.len(), self.position());
        let kind = if peek == Peek::Array { Kind::Array } else { Kind::Object };
        self.nodes.push(Node::new(kind, Span::new(start, start), Span::new(id + 1, id + 1)));
        let len = if kind == Kind::Array { self.items(depth + 1)? } else { self.members(depth + 1)? };
        let (end, next) = (self.position() as u32, self.nodes.len() as NodeId);
        let node = &mut self.nodes[id];
        (node.span.end, node.len, node.link) = (end, len, next);
        Ok(())
    }

    #[inline(always)]
    fn items(&mut self, depth: usize) -> Result<u32, Box<JiterError>> {
        let mut len = 0;
        let mut next = self.jiter.known_array()?;
        while let Some(peek) = next {
            self.value(peek, depth)?;
            len += 1;
            next = self.jiter.array_step()?;
        }
        Ok(len)
    }

    #[inline(always)]
    fn members(&mut self, depth: usize) -> Result<u32, Box<JiterError>> {
        let base = self.open_keys.len();
        // One bit per hash: only an object in which two keys share a bit can hold a repeat.
        let (mut seen, mut shared) = (0_u64, 0_u64);
        let mut before = self.position();
        let mut next = self.jiter.known_object()?;
        while let Some(name) = next {
            let mut key = string_node(self.source, self.buffer, name);
            key.link = key_hash(name);
            if key.buffered {
                key.span = quoted_span(self.source, before, self.position());
            }
            let bit = 1 << (key.link % 64);
            shared |= seen & bit;
            seen |= bit;
            self.open_keys.push((key.link, self.nodes.len() as NodeId));
            self.nodes.push(key);
            let peek = self.jiter.peek()?;
            self.value(peek, depth)?;
            before = self.position();
            next = self.jiter.next_key()?;
        }
        let len = self.open_keys.len() - base;
        if shared != 0 {
            self.hide_repeats(base, shared);
        }
        self.open_keys.truncate(base);
        Ok(len as u32)
    }

    /// Hides each key that a later one repeats, so that the last value is the one judged.
    fn hide_repeats(&mut self, base: usize, shared: u64) {
        let keys = &mut self.open_keys[base..];
        let mut suspects = 0;
        for index in 0..keys.len() {
            if shared & (1 << (keys[index].0 % 64)) != 0 {
                keys[suspects] = keys[index];
                suspects += 1;
            }
        }
        let keys = &mut keys[..suspects];
        keys.sort_unstable();
        for (index, &(hash, key)) in keys.iter().enumerate() {
            let name = |id: NodeId| {
                let node = &self.nodes[id as usize];
                let home = if node.buffered { self.buffer.as_str() } else { self.source };
                &home[node.first as usize..][..node.len as usize]
            };
            let mut later = keys[index + 1..].iter().take_while(|other| other.0 == hash);
            if later.any(|other| name(other.1) == name(key)) {
                self.nodes[key as usize].hidden = true;
                self.repeated.push(key);
            }
        }
    }

    fn error(&self, error: JsonErrorType) -> Box<JiterError> {
        Box::new(JiterError {
            error_type: JiterErrorType::JsonError(error),
            index: self.jiter.current_index(),
        })
    }
}

/// A string that `jiter` borrowed from the source stays there; one that it unescaped moves to the buffer.
#[inline(always)]
fn string_node(source: &str, buffer: &mut String, content: &str) -> Node {
    let start = (content.as_ptr() as usize).wrapping_sub(source.as_ptr() as usize);
    if start < source.len() {
        let end = start + content.len();
        return Node::new(Kind::String, Span::new(start - 1, end + 1), Span::new(start, end));
    }
    let start = buffer.len();
    buffer.push_str(content);
    Node { buffered: true, ..Node::new(Kind::String, Span::default(), Span::new(start, buffer.len())) }
}

/// The span of the one quoted string between two positions.
fn quoted_span(source: &str, from: usize, to: usize) -> Span {
    let stretch = &source[from..to];
    Span::new(from + stretch.find('"').unwrap_or(0), from + stretch.rfind('"').map_or(0, |quote| quote + 1))
}
