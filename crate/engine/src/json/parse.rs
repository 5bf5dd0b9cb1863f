//! Fills a tape from text. Plain tokens in their usual places are taken as [`scan`] finds them. At anything else
//! `jiter` takes a step, so every error is its finding.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType};

use super::{Kind, Node, NodeId, Span, SyntaxError, Tape, Text, rows::skip_blank, scan, stops::Stops};

/// The deepest nesting of arrays and objects that is read.
pub const MAX_NESTING: usize = 200;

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
        self.store.stops = Stops::default();
        let outcome = self.read_exactly(span);
        (self.source, self.store.stops) = (source, Stops::default());
        outcome
    }

    /// Replaces the tape's content with the value at the start of `span`, and returns where it ends.
    #[inline]
    pub fn read_value(&mut self, span: Span) -> Parsed<usize> {
        self.clear();
        let source = &self.source[..span.end as usize];
        self.store.stops.end_at(source.len());
        let end = self.store.value(source, span.start as usize, 0)?;
        for index in 0..self.store.crowded.len() {
            self.hide_repeats(self.store.crowded[index]);
        }
        Ok(end)
    }
}

/// An error's index counts from the start of the source.
type Parsed<T> = Result<T, Box<JiterError>>;

/// What the parser writes to.
#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    pub nodes: Vec<Node>,
    /// Unescaped strings and the text of converted values.
    pub buffer: String,
    /// The objects in which two keys may be the same.
    pub crowded: Vec<NodeId>,
    /// Where `jiter` unescapes.
    scratch: Vec<u8>,
    stops: Stops,
}

/// Each method takes the position at which to go on, and returns the one after what it has read.
impl Store {
    #[inline(always)]
    fn value(&mut self, source: &str, at: usize, depth: usize) -> Parsed<usize> {
        let (bytes, next) = (source.as_bytes(), self.nodes.len() as NodeId + 1);
        let (byte, start) = scan::token(bytes, at);
        match byte {
            b'"' => match self.stops.next(bytes, start + 1) {
                quote if scan::byte_at(bytes, quote) == b'"' => {
                    self.nodes.push(plain_string(start, quote, next));
                    Ok(quote + 1)
                }
                _ => self.string(source, start),
            },
            b'{' => self.object(source, start, depth),
            b'[' => self.array(source, start, depth),
            _ => {
                let (kind, end) = match scan::word(bytes, start) {
                    Some(word) => word,
                    None => self.odd_word(source, start)?,
                };
                let span = Span::new(start, end);
                self.nodes.push(Node { link: next, ..Node::new(kind, span, span) });
                Ok(end)
            }
        }
    }

    fn array(&mut self, source: &str, start: usize, depth: usize) -> Parsed<usize> {
        let (bytes, id) = (source.as_bytes(), self.open(Kind::Array, start, depth)?);
        let (mut byte, mut at) = scan::token(bytes, start + 1);
        if at == bytes.len() {
            return Err(self.misstep(source, start, |jiter| jiter.known_array().err()));
        }
        let mut len = 0;
        while byte != b']' {
            let end = self.value(source, at, depth + 1)?;
            len += 1;
            (byte, at) = scan::token(bytes, end);
            if byte == b']' {
                break;
            }
            let is_comma = byte == b',';
            (byte, at) = scan::token(bytes, at + 1);
            if !is_comma || byte == b']' {
                return Err(self.misstep(source, end, |jiter| jiter.array_step().err()));
            }
        }
        Ok(self.close(id, len, at + 1))
    }

    fn object(&mut self, source: &str, start: usize, depth: usize) -> Parsed<usize> {
        let (bytes, id) = (source.as_bytes(), self.open(Kind::Object, start, depth)?);
        // One bit per hash: only an object in which two keys share a bit can hold a repeat.
        let (mut seen, mut shared) = ([0_u64; 8], 0);
        let (mut len, mut before) = (0, start);
        let (mut byte, mut at) = scan::token(bytes, start + 1);
        while len > 0 || byte != b'}' {
            let plain = if byte == b'"' { self.plain_key(bytes, at) } else { None };
            let (hash, after_colon) = match plain {
                Some(key) => key,
                None => self.odd_key(source, before, len == 0)?,
            };
            let (word, bit) = (&mut seen[(hash >> 29) as usize], 1 << ((hash >> 23) % 64));
            shared |= *word & bit;
            *word |= bit;
            before = self.value(source, after_colon, depth + 1)?;
            len += 1;
            (byte, at) = scan::token(bytes, before);
            match byte {
                b',' => (byte, at) = scan::token(bytes, at + 1),
                b'}' => break,
                _ => byte = 0,
            }
        }
        if shared != 0 {
            self.crowded.push(id as NodeId);
        }
        Ok(self.close(id, len, at + 1))
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind, start: usize, depth: usize) -> Parsed<usize> {
        if depth == MAX_NESTING {
            return Err(error(JsonErrorType::RecursionLimitExceeded, start));
        }
        let id = self.nodes.len();
        self.nodes.push(Node::new(kind, Span::new(start, start), Span::new(id + 1, id + 1)));
        Ok(id)
    }

    #[inline(always)]
    fn close(&mut self, id: usize, len: u32, end: usize) -> usize {
        let next = self.nodes.len() as NodeId;
        let node = &mut self.nodes[id];
        (node.span.end, node.len, node.link) = (end as u32, len, next);
        end
    }

    /// A key with no escape and its colon straight after it. Returns its hash too.
    #[inline(always)]
    fn plain_key(&mut self, bytes: &[u8], start: usize) -> Option<(u32, usize)> {
        let quote = self.stops.next(bytes, start + 1);
        if bytes.get(quote..)?.first_chunk() != Some(b"\":") {
            return None;
        }
        let hash = Text::new(&bytes[start + 1..], quote - start - 1).hash();
        self.nodes.push(plain_string(start, quote, hash));
        Some((hash, quote + 2))
    }

    /// `at` is at the object's brace, or else just after the value before.
    #[cold]
    fn odd_key(&mut self, source: &str, at: usize, is_first: bool) -> Parsed<(u32, usize)> {
        let (key, end) = self.step(source, at, |jiter, buffer| {
            let name = if is_first { jiter.known_object()? } else { jiter.next_key()? };
            let name = name.expect("the object's end was looked for first");
            Ok(Node { link: Text::from(name).hash(), ..string_node(source, buffer, name) })
        })?;
        let stretch = &source[at..end];
        let (first, last) = (stretch.find('"').unwrap_or(0), stretch.rfind('"').unwrap_or(0));
        self.nodes.push(Node { span: Span::new(at + first, at + last + 1), ..key });
        Ok((key.link, end))
    }

    #[inline(never)]
    fn string(&mut self, source: &str, start: usize) -> Parsed<usize> {
        let first = self.buffer.len();
        let (node, end) = match self.unescape(source, start + 1) {
            Some(end) => (buffered_string(first, &self.buffer), end),
            None => {
                self.buffer.truncate(first);
                self.step(source, start, |jiter, buffer| Ok(string_node(source, buffer, jiter.known_str()?)))?
            }
        };
        self.nodes.push(Node { span: Span::new(start, end), link: self.nodes.len() as NodeId + 1, ..node });
        Ok(end)
    }

    /// Copies the rest of a string to the buffer, if its escapes are the usual ones.
    fn unescape(&mut self, source: &str, mut at: usize) -> Option<usize> {
        let bytes = source.as_bytes();
        loop {
            let stop = self.stops.next(bytes, at);
            self.buffer.push_str(&source[at..stop]);
            if scan::byte_at(bytes, stop) == b'"' {
                return Some(stop + 1);
            }
            let (character, len) = scan::escape(&bytes[stop..])?;
            self.buffer.push(character);
            at = stop + len;
        }
    }

    #[cold]
    fn odd_word(&mut self, source: &str, start: usize) -> Parsed<(Kind, usize)> {
        let ((), end) = self.step(source, start, |jiter, _| jiter.next_skip())?;
        let kind = match &source.as_bytes()[start..end] {
            b"null" => Kind::Null,
            b"true" | b"false" => Kind::Boolean,
            digits if !digits.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => Kind::Integer,
            digits if super::number::exponent_fits(digits) => Kind::Decimal,
            _ => return Err(error(JsonErrorType::NumberOutOfRange, end)),
        };
        Ok((kind, end))
    }

    /// What `jiter` has to say of a step that cannot be taken.
    #[cold]
    fn misstep(
        &mut self,
        source: &str,
        at: usize,
        step: fn(&mut Jiter) -> Option<JiterError>,
    ) -> Box<JiterError> {
        let outcome = self.step(source, at, |jiter, _| step(jiter).map_or(Ok(()), Err));
        outcome.expect_err("only a comma and a value, or a bracket, may come next in an array")
    }

    /// `jiter` keeps no state but its position, so it can start anywhere.
    fn step<T>(
        &mut self,
        source: &str,
        at: usize,
        step: impl FnOnce(&mut Jiter, &mut String) -> Result<T, JiterError>,
    ) -> Parsed<(T, usize)> {
        let mut jiter = Jiter::with_tape(&source.as_bytes()[at..], std::mem::take(&mut self.scratch));
        let (outcome, end) = (step(&mut jiter, &mut self.buffer), at + jiter.current_index());
        self.scratch = jiter.into_tape();
        Ok((outcome.map_err(|error| JiterError { index: at + error.index, ..error })?, end))
    }
}

#[cold]
fn error(error: JsonErrorType, index: usize) -> Box<JiterError> {
    Box::new(JiterError { error_type: JiterErrorType::JsonError(error), index })
}

/// A string between two quotes that stays in the source.
#[inline(always)]
fn plain_string(start: usize, quote: usize, link: u32) -> Node {
    Node { link, ..Node::new(Kind::String, Span::new(start, quote + 1), Span::new(start + 1, quote)) }
}

fn buffered_string(first: usize, buffer: &str) -> Node {
    Node { buffered: true, ..Node::new(Kind::String, Span::default(), Span::new(first, buffer.len())) }
}

/// A string that `jiter` borrowed from the source stays there; one that it unescaped moves to the buffer.
fn string_node(source: &str, buffer: &mut String, content: &str) -> Node {
    let start = (content.as_ptr() as usize).wrapping_sub(source.as_ptr() as usize);
    if start < source.len() {
        return plain_string(start - 1, start + content.len(), 0);
    }
    let first = buffer.len();
    buffer.push_str(content);
    buffered_string(first, buffer)
}
