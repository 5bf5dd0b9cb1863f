//! Goes through a container's children.

use super::{Kind, Node, NodeId, Tape, text::window, value_of};

impl Tape {
    /// A walk over a container's children that holds no borrow, so that the tape can be edited on the way.
    #[inline]
    pub fn cursor(&self, id: NodeId, kind: Kind) -> Cursor {
        let node = self.node(id);
        Cursor { next: node.first, left: if node.kind == kind { node.len } else { 0 } }
    }

    /// The same, for a node that is known to be a container.
    #[inline]
    pub fn cursor_inside(&self, container: NodeId) -> Cursor {
        let node = self.node(container);
        Cursor { next: node.first, left: node.len }
    }

    /// An array's items; nothing for any other kind.
    #[inline]
    pub fn items(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let mut cursor = self.cursor(id, Kind::Array);
        std::iter::from_fn(move || cursor.item(self))
    }

    /// The keys that count in an object; nothing for any other kind.
    #[inline]
    pub fn keys(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let mut cursor = self.cursor(id, Kind::Object);
        std::iter::from_fn(move || cursor.key(self))
    }

    /// The same keys, each with its name and its value.
    pub fn members(&self, id: NodeId) -> impl Iterator<Item = Member<'_>> + Clone {
        self.keys(id).map(|key| Member { name: self.text(key), key, value: value_of(key) })
    }

    /// Every key that was sent, with the dropped and the repeated ones.
    #[inline]
    pub fn sent_keys(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut cursor = self.cursor(id, Kind::Object);
        std::iter::from_fn(move || cursor.sent_key(self))
    }

    /// The values directly inside an array or object.
    #[inline]
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let (mut items, mut keys) = (self.cursor(id, Kind::Array), self.cursor(id, Kind::Object));
        std::iter::from_fn(move || items.item(self).or_else(|| keys.key(self).map(value_of)))
    }
}

/// A key of an object, and its value.
#[derive(Clone, Copy, Debug)]
pub struct Member<'tape> {
    pub name: &'tape str,
    pub key: NodeId,
    pub value: NodeId,
}

/// See [`Tape::cursor`].
#[derive(Clone, Copy)]
pub struct Cursor {
    next: NodeId,
    left: u32,
}

impl Cursor {
    /// How many children are still to come, hidden keys included.
    pub fn remaining(&self) -> usize {
        self.left as usize
    }

    #[inline]
    pub fn item(&mut self, tape: &Tape) -> Option<NodeId> {
        self.left = self.left.checked_sub(1)?;
        let item = self.next;
        self.next = tape.node(item).link;
        Some(item)
    }

    #[inline]
    pub fn key(&mut self, tape: &Tape) -> Option<NodeId> {
        Some(self.member(tape)?.0)
    }

    #[inline]
    pub(super) fn sent_key(&mut self, tape: &Tape) -> Option<NodeId> {
        Some(self.sent_member(tape)?.0)
    }

    /// The next key, with its node and its value's.
    #[inline]
    pub fn member<'tape>(&mut self, tape: &'tape Tape) -> Option<(NodeId, &'tape [Node; 2])> {
        loop {
            let member = self.sent_member(tape)?;
            if !member.1[0].hidden {
                return Some(member);
            }
        }
    }

    /// Goes on to the first member whose value is of a kind that is not to be skipped.
    #[inline]
    pub fn skip_values(&mut self, tape: &Tape, is_skipped: impl Fn(Kind) -> bool) {
        while self.left > 0
            && let value = tape.node(value_of(self.next))
            && is_skipped(value.kind)
        {
            (self.next, self.left) = (value.link, self.left - 1);
        }
    }

    /// The same as [`member`](Self::member), be it hidden or not.
    #[inline]
    pub fn sent_member<'tape>(&mut self, tape: &'tape Tape) -> Option<(NodeId, &'tape [Node; 2])> {
        self.left = self.left.checked_sub(1)?;
        let (key, nodes): (_, &[Node; 2]) = (self.next, window(&tape.nodes, self.next as usize));
        self.next = nodes[1].link;
        Some((key, nodes))
    }
}
