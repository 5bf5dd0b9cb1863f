//! Adds values to a tape that has been read: JSON held in a string, and members that were never sent.

use super::{Change, Edit, Kind, Node, NodeId, Span, SyntaxError, Tape, Text, node::Storage, value_of};

impl Tape {
    /// Adds the value that the string `id` holds as JSON text, if it holds one and repeats no key, which would lose a value.
    pub fn push_parsed(&mut self, id: NodeId) -> Option<NodeId> {
        let repeated = self.repeated.len();
        let parsed = self.push_held(id, Span::new(0, self.text(id).len()));
        let is_whole = self.repeated.len() == repeated;
        self.repeated.truncate(repeated);
        parsed.filter(|_| is_whole)
    }

    /// Adds the JSON value that lies `within` the content of the string `id`. Spans point into the string as it was typed.
    pub fn push_held(&mut self, id: NodeId, within: Span) -> Option<NodeId> {
        let (mut inner, within) = self.held(id, within);
        self.read_onto(&mut inner, within)?;
        let typed = self.typed_spans(id);
        Some(self.graft(&inner, &typed))
    }

    /// Why that fails, if it does.
    #[inline]
    pub fn held_error(&self, id: NodeId, within: Span) -> Option<SyntaxError> {
        let (mut inner, within) = self.held(id, within);
        inner
            .read_exactly(within)
            .err()
            .map(|error| SyntaxError { span: self.typed_spans(id)(error.span), ..error })
    }

    /// Reads a span of another tape's source onto that tape, with this one's working space.
    fn read_onto(&mut self, other: &mut Self, span: Span) -> Option<()> {
        other.token_reader = self.token_reader.take();
        let outcome = other.read_or_stop(span);
        self.token_reader = other.token_reader.take();
        outcome.ok()
    }

    fn held(&self, id: NodeId, within: Span) -> (Self, Span) {
        let inner = Tape::new(self.text(id));
        let start = super::skip_blank(inner.source(), within.start as usize).min(within.end as usize);
        (inner, Span { start: start as u32, ..within })
    }

    /// Takes a span of a string's content to where that was typed.
    fn typed_spans(&self, id: NodeId) -> impl Fn(Span) -> Span + use<> {
        let outer = self.node(id).span();
        let offsets = if self.skips_inner_spans { None } else { self.typed_offsets(id) };
        move |span| {
            offsets
                .as_ref()
                .map_or(outer, |at| Span { start: at[span.start as usize], end: at[span.end as usize] })
        }
    }

    /// For each byte of a quoted string's content that starts a character, and for its end, where that was typed.
    fn typed_offsets(&self, id: NodeId) -> Option<Vec<u32>> {
        let span = self.node(id).span();
        let typed = self.source.get(span.bytes())?.strip_prefix(['"', '\''])?.as_bytes();
        let content = self.text(id);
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
        (at + 1 == typed.len() && self.source.is_char_boundary(offsets[index] as usize)).then_some(offsets)
    }

    /// Copies in all of another tape, and returns where its root now is.
    fn graft(&mut self, other: &Tape, span: &dyn Fn(Span) -> Span) -> NodeId {
        let base = self.count as NodeId;
        for (node, id) in other.nodes[..other.count].iter().zip(0..) {
            let mut node = Node { kept_span: span(node.span()), link: node.link.wrapping_add(base), ..*node };
            if node.kind.is_container() {
                node.first += base;
            } else {
                let text = other.text(id);
                (node.storage, node.first, node.len) =
                    (Storage::Buffer, self.buffer.len() as u32, text.len() as u32);
                self.buffer.push_str(text);
            }
            self.push(node);
        }
        for object in 0..other.count as NodeId {
            let mut keys = other.cursor(object, Kind::Object);
            while let Some((key, [name, _])) = keys.sent_member(other) {
                self.nodes[(base + key) as usize].link = name.hash();
            }
        }
        self.repeated.extend(other.repeated.iter().map(|key| key + base));
        base
    }

    /// Adds a free-standing value, given as JSON text, that stands for what is at `span`.
    pub fn push_json(&mut self, json: &str, span: Span) -> Option<NodeId> {
        let mut other = Tape::new(json);
        self.read_onto(&mut other, Span::new(0, json.len()))?;
        Some(self.graft(&other, &|_| span))
    }

    /// Puts a member that was not sent at the front of an object.
    pub fn add_default(&mut self, object: NodeId, name: &str, json: &str, author: u32) {
        let before = *self.node(object);
        let span = Span { end: before.span().start + 1, ..before.span() };
        let key = self.push_leaf(Kind::String, name);
        let Some(value) = self.push_json(json, span) else { return };
        self.nodes[value as usize].link = before.first;
        let added = Node {
            kept_span: span,
            link: Text::from(name).hash(),
            change: Some(Change::Defaulted),
            ..*self.node(key)
        };
        self.redo(&[
            Edit { id: object, before, after: Node { first: key, len: before.len + 1, ..before }, author },
            Edit { id: key, before: added, after: added, author },
        ]);
    }

    /// A tape of one inner value alone, on the same source.
    pub fn extract(&self, id: NodeId) -> Self {
        let mut part = self.blank_copy();
        part.copy(self, id);
        part
    }

    /// A tape with no values yet, for the same text.
    pub fn blank_copy(&self) -> Self {
        let mut blank = Self::new(self.source.clone());
        (blank.notation, blank.is_editable) = (self.notation, self.is_editable);
        blank
    }

    fn copy(&mut self, from: &Self, id: NodeId) -> NodeId {
        let (at, mut node) = (self.count, *from.node(id));
        if node.storage == Storage::Buffer && !node.kind.is_container() {
            node.first = self.buffer.len() as u32;
            self.buffer.push_str(from.text(id));
        } else if node.kind.is_container() {
            node.first = at as u32 + 1;
        }
        self.push(node);
        let members = from.sent_keys(id).map(|key| (Some(key), value_of(key)));
        for (key, value) in members.chain(from.items(id).map(|item| (None, item))) {
            if let Some(key) = key {
                let key = self.copy(from, key);
                self.repeated.extend(self.node(key).hidden.then_some(key));
            }
            let value = self.copy(from, value);
            self.nodes[value as usize].link = self.count as u32;
        }
        at as NodeId
    }

    /// Makes an inner value the root. Whatever was around it is out of reach from then on.
    pub fn reroot(&mut self, id: NodeId) {
        self.nodes[Self::ROOT as usize] = *self.node(id);
    }
}
