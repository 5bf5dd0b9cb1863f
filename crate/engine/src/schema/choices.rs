//! The values of a `const` or an `enum`.

use std::sync::OnceLock;

use hashbrown::HashTable;

use super::TypeSet;
use crate::json::{Kind, Name, NodeId, Tape, equal, fingerprint};

/// Up to this many values are compared one by one, which is faster than hashing.
const FEW: usize = 4;

#[derive(Debug)]
pub struct Choices {
    pub keyword: &'static str,
    /// Nodes of the subschema's own document.
    pub values: Vec<NodeId>,
    pub kinds: TypeSet,
    /// It is built when a value is first looked for.
    index: OnceLock<Index>,
}

#[derive(Debug)]
enum Index {
    Few(Vec<Choice>),
    /// By [`fingerprint`].
    Many(HashTable<Choice>),
}

#[derive(Debug)]
struct Choice {
    node: NodeId,
    /// Its text, if it is a string.
    text: Option<Name>,
}

impl Choices {
    pub(super) fn new(keyword: &'static str, tape: &Tape, values: Vec<NodeId>) -> Self {
        let kinds = values.iter().map(|&value| tape.kind(value)).collect();
        Self { keyword, values, kinds, index: OnceLock::new() }
    }

    /// Whether a value on `tape` is one of these, which are on `own`.
    #[inline]
    pub fn allow(&self, own: &Tape, tape: &Tape, value: NodeId) -> bool {
        let node = tape.node(value);
        let is_plain = tape.is_plain_string(node);
        let is_value = |choice: &Choice| match is_plain {
            true => choice.text.as_ref().is_some_and(|text| tape.is_plainly(node, text)),
            false => equal(own, choice.node, tape, value),
        };
        match self.index.get_or_init(|| self.build_index(own)) {
            Index::Few(choices) => choices.iter().any(is_value),
            Index::Many(choices) => choices.find(fingerprint(tape, value), is_value).is_some(),
        }
    }

    fn build_index(&self, own: &Tape) -> Index {
        let choices = self.values.iter().map(|&node| Choice {
            node,
            text: (own.kind(node) == Kind::String).then(|| Name::new(own.content(node))),
        });
        if self.values.len() <= FEW {
            return Index::Few(choices.collect());
        }
        let mut table = HashTable::with_capacity(self.values.len());
        let hash = |choice: &Choice| fingerprint(own, choice.node);
        for choice in choices {
            let is_same = |other: &Choice| equal(own, other.node, own, choice.node);
            table.entry(hash(&choice), is_same, hash).or_insert(choice);
        }
        Index::Many(table)
    }
}
