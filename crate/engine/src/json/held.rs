//! JSON that is held in strings: in one, as a call's arguments often are, or in pieces over several, as in a stream.

use super::{NodeId, Source, Span, SyntaxError, Tape, skip_blank};

/// The content of some strings, joined. What is read from it has spans in the text as it was typed.
pub struct Held {
    /// Its source is the content.
    inner: Tape,
    pieces: Vec<Piece>,
}

struct Piece {
    /// Where it starts in the content.
    start: u32,
    /// Where its string is typed.
    span: Span,
    /// See [`typed_offsets`]. Without them, all of the piece is taken to be at `span`.
    offsets: Option<Vec<u32>>,
}

impl Held {
    pub fn text(&self) -> &str {
        self.inner.source()
    }

    /// From the first string to the last.
    pub fn span(&self) -> Span {
        let ends = self.pieces.first().zip(self.pieces.last());
        ends.map_or(Span::default(), |(first, last)| first.span.to(last.span))
    }

    /// Takes a span of the content to where that was typed.
    pub fn typed(&self, span: Span) -> Span {
        let around = |at: u32| &self.pieces[self.pieces.partition_point(|piece| piece.start <= at) - 1];
        let offset = |piece: &Piece, at: u32| Some(piece.offsets.as_ref()?[(at - piece.start) as usize]);
        let (first, last) = (around(span.start), around(span.end.saturating_sub(1).max(span.start)));
        let start = offset(first, span.start).unwrap_or(first.span.start);
        Span { start, end: offset(last, span.end).unwrap_or(last.span.end).max(start) }
    }
}

impl Tape {
    /// The content of the string `id`.
    pub fn held(&self, id: NodeId) -> Held {
        self.held_in([(self.text(id), self.node(id).span())].into_iter())
    }

    /// The contents of one or more strings, each with the span at which it is typed.
    pub fn held_in<'a>(&self, strings: impl Iterator<Item = (&'a str, Span)> + Clone) -> Held {
        let size: usize = strings.clone().map(|(content, _)| content.len()).sum();
        let mut text = String::with_capacity(size + Source::PADDING);
        let piece = |(content, span)| {
            let offsets = (!self.skips_inner_spans).then(|| typed_offsets(&self.source, span, content));
            let start = text.len() as u32;
            text.push_str(content);
            Piece { start, span, offsets: offsets.flatten() }
        };
        let pieces = strings.map(piece).collect();
        Held { inner: Self::new(text), pieces }
    }

    /// Adds the JSON value that fills a span of the content.
    pub fn push_held(&mut self, held: &mut Held, within: Span) -> Result<NodeId, SyntaxError> {
        let start = skip_blank(held.text(), within.start as usize).min(within.end as usize);
        let within = Span { start: start as u32, ..within };
        match self.read_onto(&mut held.inner, |inner| inner.read_exactly(within)) {
            Ok(()) => Ok(self.graft(&held.inner, &|span| held.typed(span))),
            Err(error) => Err(SyntaxError { span: held.typed(error.span), ..error }),
        }
    }

    /// Adds the JSON value that starts at a byte of the content, and says where in the content it ends.
    pub fn push_held_from(&mut self, held: &mut Held, start: usize) -> Option<(NodeId, usize)> {
        let rest = Span::new(start, held.text().len());
        let end = self.read_onto(&mut held.inner, |inner| inner.read_value(rest))?;
        Some((self.graft(&held.inner, &|span| held.typed(span)), end))
    }

    /// Adds the value that the string `id` holds as JSON text, if it holds one and repeats no key, which would lose a value.
    pub fn push_parsed(&mut self, id: NodeId) -> Option<NodeId> {
        let mut held = self.held(id);
        let whole = Span::new(skip_blank(held.text(), 0), held.text().len());
        self.read_onto(&mut held.inner, |inner| inner.read_or_stop(whole)).ok()?;
        held.inner.repeated.is_empty().then(|| self.graft(&held.inner, &|span| held.typed(span)))
    }
}

/// For each byte of a quoted string's content that starts a character, and for its end, where that was typed.
fn typed_offsets(source: &str, span: Span, content: &str) -> Option<Vec<u32>> {
    let typed = source.get(span.bytes())?.strip_prefix(['"', '\''])?.as_bytes();
    let (mut offsets, mut at, mut index) = (vec![0; content.len() + 1], 0, 0);
    while let Some(&byte) = content.as_bytes().get(index) {
        offsets[index] = span.start + 1 + at as u32;
        let (typed_len, len) = match typed.get(at..)? {
            [b'\\', b'u', ..] => {
                let character = content.get(index..)?.chars().next()?;
                (6 * character.len_utf16(), character.len_utf8())
            }
            [b'\\', ..] => byte.is_ascii().then_some((2, 1))?,
            [same, ..] => (*same == byte).then_some((1, 1))?,
            [] => return None,
        };
        (at, index) = (at + typed_len, index + len);
    }
    offsets[index] = span.start + 1 + at as u32;
    (at + 1 == typed.len() && source.is_char_boundary(offsets[index] as usize)).then_some(offsets)
}
