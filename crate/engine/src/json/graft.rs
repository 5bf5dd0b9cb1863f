//! Adds values to a tape that has been read: those of another tape, and ones that are put together.

use super::{Change, Edit, Kind, Node, NodeId, Span, Tape, Text, node::Storage, value_of};

impl Tape {
    /// Reads onto another tape, with this one's working space.
    pub(super) fn read_onto<Outcome>(
        &mut self,
        other: &mut Self,
        read: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        other.token_reader = self.token_reader.take();
        let outcome = read(other);
        self.token_reader = other.token_reader.take();
        outcome
    }

    /// Copies in all of another tape, and returns where its root now is.
    pub(super) fn graft(&mut self, other: &Tape, span: &dyn Fn(Span) -> Span) -> NodeId {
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
        self.read_onto(&mut other, |other| other.read_or_stop(Span::new(0, json.len()))).ok()?;
        Some(self.graft(&other, &|_| span))
    }

    /// Empties the tape, for values that are added one by one. Its root is `null` until one of them is made the root.
    pub fn start_empty(&mut self) {
        self.clear();
        self.push_leaf(Kind::Null, "null");
    }

    /// Adds an object of values that are on the tape already. Each key is taken to be written where its value is.
    pub fn push_object(&mut self, members: &[(impl AsRef<str>, NodeId)], span: Span) -> NodeId {
        let object = self.push_container(Kind::Object, members.len(), span);
        for (name, value) in members {
            let (name, kept_span) = (name.as_ref(), self.node(*value).span());
            let key = self.push_leaf(Kind::String, name) as usize;
            self.nodes[key] = Node { kept_span, link: Text::from(name).hash(), ..self.nodes[key] };
            self.push_again(*value);
        }
        self.hide_repeats(object, &Vec::from_iter(self.keys(object)));
        object
    }

    /// Adds an array of values that are on the tape already.
    pub fn push_array(&mut self, items: &[NodeId], span: Span) -> NodeId {
        let array = self.push_container(Kind::Array, items.len(), span);
        items.iter().for_each(|&item| self.push_again(item));
        array
    }

    fn push_container(&mut self, kind: Kind, children: usize, span: Span) -> NodeId {
        let first = self.count + 1;
        self.push(Node::new(kind, span, Span::new(first, first + children)));
        first as NodeId - 1
    }

    /// A container's copy shares its children.
    fn push_again(&mut self, value: NodeId) {
        self.push(Node { link: self.count as NodeId + 1, ..*self.node(value) });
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
        self.has_unreachable_nodes = true;
    }
}
