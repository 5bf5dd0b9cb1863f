//! The edits that stripping and converting lay over a tape, with a log to undo them by.

use super::{Change, Kind, Node, NodeId, Span, Tape, Text, keys::Indexes, node::Storage};

/// One replaced node, kept so that the edit can be undone, redone or shown.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub id: NodeId,
    pub before: Node,
    pub after: Node,
    /// Whatever the editor wants remembered about who asked for it.
    pub author: u32,
}

impl Tape {
    #[inline]
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Puts `with`, a node made by one of the `push_` methods, in the place of the value `id`.
    pub fn replace(&mut self, id: NodeId, with: NodeId, change: Change, author: u32) {
        let before = *self.node(id);
        let after =
            Node { link: before.link, kept_span: before.span(), change: Some(change), ..*self.node(with) };
        self.redo(&[Edit { id, before, after, author }]);
    }

    /// Removes a key and its value from their object.
    pub fn hide(&mut self, key: NodeId, change: Change, author: u32) {
        let before = *self.node(key);
        self.redo(&[Edit {
            id: key,
            author,
            before,
            after: Node { hidden: true, change: Some(change), ..before },
        }]);
    }

    /// Takes back every edit but the first `keep`.
    #[inline]
    pub fn undo(&mut self, keep: usize) {
        while self.edits.len() > keep
            && let Some(edit) = self.edits.pop()
        {
            self.nodes[edit.id as usize] = edit.before;
        }
    }

    pub fn redo(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.nodes[edit.id as usize] = edit.after;
        }
        self.edits.extend_from_slice(edits);
    }

    /// Adds a free-standing scalar, or an empty container.
    pub fn push_leaf(&mut self, kind: Kind, text: &str) -> NodeId {
        let first = self.buffer.len();
        self.buffer.push_str(text);
        self.push(Node {
            storage: Storage::Buffer,
            ..Node::new(kind, Span::default(), Span::new(first, self.buffer.len()))
        });
        self.count as NodeId - 1
    }

    /// Adds a free-standing array whose one item is the value `id`.
    pub fn push_wrapper(&mut self, id: NodeId) -> NodeId {
        let item = self.count;
        self.push(Node { change: Some(Change::Wrapped), ..*self.node(id) });
        self.push(Node::new(Kind::Array, Span::default(), Span::new(item, item + 1)));
        item as NodeId + 1
    }

    /// Gives a key another name.
    pub fn rename(&mut self, key: NodeId, name: &str) {
        self.indexes = Indexes::default();
        let renamed = self.push_leaf(Kind::String, name);
        self.nodes[key as usize] =
            Node { kept_span: self.node(key).span(), link: Text::from(name).hash(), ..*self.node(renamed) };
    }

    /// Makes the edits part of what was read.
    pub fn commit(&mut self) {
        for edit in std::mem::take(&mut self.edits) {
            self.nodes[edit.id as usize].change = None;
        }
    }
}
