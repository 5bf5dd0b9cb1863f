//! Fills a tape value by value, for text that is not JSON. Each node keeps the span that it was written at.

use hashbrown::HashMap;

use super::{Kind, MAX_NESTING, Node, NodeId, Span, SyntaxCause, SyntaxError, Tape, Text, key_of};

pub struct Builder<'tape> {
    pub tape: &'tape mut Tape,
    open: Vec<Open>,
}

struct Open {
    id: NodeId,
    /// Each key so far, and whether a later one may replace it without remark.
    keys: HashMap<String, (NodeId, bool)>,
    awaits_value: bool,
}

impl<'tape> Builder<'tape> {
    pub fn new(tape: &'tape mut Tape) -> Self {
        tape.clear();
        Self { tape, open: Vec::new() }
    }

    /// Whether what comes next is a key.
    pub fn awaits_key(&self) -> bool {
        self.open.last().is_some_and(|open| self.tape.kind(open.id) == Kind::Object && !open.awaits_value)
    }

    /// How many bytes of keys and scalars there are so far.
    pub fn text_size(&self) -> usize {
        self.tape.buffer.len()
    }

    pub fn is_inside(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn has_key(&self, name: &str) -> bool {
        self.open.last().is_some_and(|open| open.keys.contains_key(name))
    }

    pub fn key(&mut self, name: &str, span: Span, is_default: bool) {
        let key = self.tape.push_leaf(Kind::String, name);
        let node = &mut self.tape.nodes[key as usize];
        (node.kept_span, node.link) = (span, Text::from(name).hash());
        let Some(open) = self.open.last_mut() else { return };
        open.awaits_value = true;
        if let Some((earlier, was_default)) = open.keys.insert(name.to_owned(), (key, is_default)) {
            self.tape.nodes[earlier as usize].hidden = true;
            self.tape.repeated.extend((!was_default).then_some(earlier));
        }
    }

    /// `text` is a string's content, or any other scalar's JSON.
    pub fn scalar(&mut self, kind: Kind, text: &str, span: Span) -> NodeId {
        let id = self.tape.push_leaf(kind, text);
        self.tape.nodes[id as usize].kept_span = span;
        self.finish(id);
        id
    }

    pub fn open(&mut self, kind: Kind, span: Span) -> Result<NodeId, SyntaxError> {
        if self.open.len() == MAX_NESTING {
            return Err(SyntaxError { span, cause: SyntaxCause::TooDeep { limit: MAX_NESTING } });
        }
        let id = self.tape.count;
        self.tape.push(Node::new(kind, span, Span::new(id + 1, id + 1)));
        self.open.push(Open { id: id as NodeId, keys: HashMap::new(), awaits_value: false });
        Ok(id as NodeId)
    }

    /// Ends the innermost container at `end`, or where its last child does.
    pub fn close(&mut self, end: Option<u32>) -> Option<NodeId> {
        let id = self.open.pop()?.id;
        let span = &mut self.tape.nodes[id as usize].kept_span;
        span.end = end.unwrap_or(span.end);
        self.finish(id);
        Some(id)
    }

    /// Adds a finished value again, as if it were written at `span`.
    pub fn copy(&mut self, id: NodeId, span: Span) -> Result<(), SyntaxError> {
        let kind = self.tape.kind(id);
        if !kind.is_container() {
            self.scalar(kind, self.tape.text(id).to_owned().as_str(), span);
            return Ok(());
        }
        self.open(kind, span)?;
        for child in self.tape.children(id).collect::<Vec<_>>() {
            if kind == Kind::Object {
                self.key(self.tape.text(key_of(child)).to_owned().as_str(), span, false);
            }
            self.copy(child, span)?;
        }
        self.close(None);
        Ok(())
    }

    fn finish(&mut self, id: NodeId) {
        let (next, end) = (self.tape.count as NodeId, self.tape.node(id).span().end);
        self.tape.nodes[id as usize].link = next;
        if let Some(open) = self.open.last_mut() {
            open.awaits_value = false;
            let parent = &mut self.tape.nodes[open.id as usize];
            (parent.len, parent.kept_span.end) = (parent.len + 1, parent.kept_span.end.max(end));
        }
    }
}
