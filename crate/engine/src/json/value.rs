//! A value on a tape, as the key of a set or a map.

use std::hash::{Hash, Hasher};

use super::{Kind, NodeId, Tape, equal, fingerprint};

/// Compared as JSON Schema compares values. Unequal values can share a [`fingerprint`], so that alone decides nothing.
#[derive(Clone, Copy)]
pub struct Value<'t> {
    pub tape: &'t Tape,
    pub node: NodeId,
}

impl<'t> Value<'t> {
    pub fn kind(self) -> Kind {
        self.tape.kind(self.node)
    }

    /// A scalar as it is written, without quotes. Nothing for an array or an object.
    pub fn text(self) -> Option<&'t str> {
        (!self.kind().is_container()).then(|| self.tape.text(self.node))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        equal(self.tape, self.node, other.tape, other.node)
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(fingerprint(self.tape, self.node));
    }
}
