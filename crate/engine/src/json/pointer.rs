//! JSON Pointers (RFC 6901) to and from nodes.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::{NodeId, Span, Tape, value_of};

pub fn push_step(pointer: &mut String, step: &str) {
    pointer.push('/');
    match step.contains(['~', '/']) {
        true => pointer.push_str(&step.replace('~', "~0").replace('/', "~1")),
        false => pointer.push_str(step),
    }
}

pub fn pointer_steps(pointer: &str) -> impl Iterator<Item = String> {
    borrowed_steps(pointer).map(Cow::into_owned)
}

pub fn borrowed_steps(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split(['/']).skip(1).map(|step| match step.bytes().any(|byte| byte == b'~') {
        true => step.replace("~1", "/").replace("~0", "~").into(),
        false => step.into(),
    })
}

impl Tape {
    /// The value at a pointer.
    pub fn node_at(&self, pointer: &str) -> Option<NodeId> {
        if !pointer.is_empty() && !pointer.starts_with('/') {
            return None;
        }
        borrowed_steps(pointer).try_fold(Self::ROOT, |parent, step| self.child(parent, &step))
    }

    /// The value that one step of a pointer leads to.
    pub fn child(&self, parent: NodeId, step: &str) -> Option<NodeId> {
        self.get(parent, step).or_else(|| self.items(parent).nth(step.parse().ok()?))
    }
}

/// The way up from each node of a tape's root value. Built only when there is something to report.
#[derive(Debug)]
pub struct Paths {
    parents: HashMap<NodeId, (NodeId, Segment)>,
}

#[derive(Clone, Copy, Debug)]
enum Segment {
    Key(NodeId),
    Index(u32),
}

impl Paths {
    pub fn new(tape: &Tape) -> Self {
        let mut parents =
            HashMap::with_capacity(if tape.has_unreachable_nodes { 0 } else { tape.node_count() });
        let mut pending = vec![Tape::ROOT];
        while let Some(parent) = pending.pop() {
            for (index, item) in tape.items(parent).enumerate() {
                parents.insert(item, (parent, Segment::Index(index as u32)));
                pending.push(item);
            }
            for key in tape.sent_keys(parent) {
                parents.extend([key, value_of(key)].map(|node| (node, (parent, Segment::Key(key)))));
                pending.push(value_of(key));
            }
        }
        Self { parents }
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.parents.get(&id).map(|&(parent, _)| parent)
    }

    /// The key that `id` is, or is the value of.
    pub fn key(&self, id: NodeId) -> Option<NodeId> {
        match self.parents.get(&id) {
            Some(&(_, Segment::Key(key))) => Some(key),
            _ => None,
        }
    }

    /// A key and its value have the same pointer.
    pub fn pointer(&self, tape: &Tape, id: NodeId) -> String {
        let Some(&(parent, step)) = self.parents.get(&id) else { return String::new() };
        let mut pointer = self.pointer(tape, parent);
        match step {
            Segment::Key(key) => push_step(&mut pointer, tape.text(key)),
            Segment::Index(index) => push_step(&mut pointer, &index.to_string()),
        }
        pointer
    }

    /// What to mark for a node: a member with its key, and only the head of a value that spans lines.
    pub fn headline(&self, tape: &Tape, id: NodeId) -> Span {
        let key = self.key(id);
        let value = tape.node(key.map_or(id, value_of)).span();
        let start = key.map_or(value.start, |key| tape.node(key).span().start);
        let spans_lines = memchr::memchr(b'\n', tape.source()[value.bytes()].as_bytes()).is_some();
        Span { start, end: if spans_lines { value.start + 1 } else { value.end } }
    }
}
