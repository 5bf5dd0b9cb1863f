//! What is to be changed in a schema, in terms of keys and values.

use ajar_engine::{
    json::{NodeId, Span, Tape, Tree},
    schema::Document,
};
use serde::{Deserialize, Serialize};

/// Changes to one text. The page keeps it with a finding, and hands it back when the user asks for the fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Patch {
    /// The referenced file that it changes, or nothing for the schema's own text.
    pub resource: Option<String>,
    /// The schema whose layout is followed.
    #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
    pub(super) schema: Written,
    #[cfg_attr(feature = "typescript", ts(type = "unknown[]"))]
    pub(super) changes: Vec<Change>,
}

/// A key or value, by the bytes at which it is written. Its node would not do: a tool's schema is compiled from a tape of
/// its own, on which Gemini's keywords are respelt too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Written {
    start: u32,
    end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Change {
    pub at: Written,
    pub action: Action,
}

/// New values are JSON text, which crosses to the page and back without losing a digit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Action {
    ReplaceValue { json: String },
    RenameKey { name: String },
    RemoveKey,
    AddMember { name: String, json: String },
    AddItem { json: String },
}

impl Written {
    pub(super) fn of(tape: &Tape, node: NodeId) -> Self {
        let Span { start, end } = tape.node(node).span();
        Self { start, end }
    }
}

impl Patch {
    /// Where each change starts, in bytes.
    pub fn offsets(&self) -> impl Iterator<Item = u32> {
        self.changes.iter().map(|change| change.at.start)
    }
}

/// Collects the changes to the nodes of one document.
pub struct PatchBuilder<'a> {
    document: &'a Document,
    changes: Vec<Change>,
}

impl<'a> PatchBuilder<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, changes: Vec::new() }
    }

    /// Nothing if there is nothing to change, or the text cannot be edited in place.
    pub fn finish(self) -> Option<Patch> {
        let Self { document, changes } = self;
        (document.tape.is_editable && !changes.is_empty()).then(|| Patch {
            resource: document.name.clone(),
            schema: Written::of(&document.tape, Tape::ROOT),
            changes,
        })
    }

    pub fn replace(&mut self, value: NodeId, with: &Tree) {
        self.push(value, Action::ReplaceValue { json: with.inline("") });
    }

    pub fn rename(&mut self, key: NodeId, name: &str) {
        self.push(key, Action::RenameKey { name: name.to_owned() });
    }

    /// Removes a key and its value.
    pub fn remove(&mut self, key: NodeId) {
        self.push(key, Action::RemoveKey);
    }

    pub fn add(&mut self, object: NodeId, name: &str, value: &Tree) {
        self.push(object, Action::AddMember { name: name.to_owned(), json: value.inline("") });
    }

    /// Adds the children of `more` to the container under `name`, or adds `more` itself if there is none.
    pub fn extend(&mut self, object: NodeId, name: &str, more: &Tree) {
        match (self.document.tape.get(object, name), more) {
            (_, Tree::Object(members)) if members.is_empty() => {}
            (_, Tree::Array(items)) if items.is_empty() => {}
            (Some(existing), Tree::Object(members)) => {
                members.iter().for_each(|(name, value)| self.add(existing, name, value));
            }
            (Some(existing), Tree::Array(items)) => {
                items.iter().for_each(|item| self.push(existing, Action::AddItem { json: item.inline("") }));
            }
            (Some(existing), Tree::Scalar(_)) => self.replace(existing, more),
            (None, _) => self.add(object, name, more),
        }
    }

    fn push(&mut self, node: NodeId, action: Action) {
        self.changes.push(Change { at: Written::of(&self.document.tape, node), action });
    }
}
