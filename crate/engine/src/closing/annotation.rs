//! What a walk leaves behind for the closing rule.

use crate::{
    json::{Cursor, NodeId},
    schema::SchemaId,
};

/// One thing that the evaluator learnt about a value. As in the specification, those of a failed branch are dropped.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub node: NodeId,
    pub kind: AnnotationKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnotationKind {
    /// This subschema applies to the object.
    Applies(SchemaId),
    /// The object is not free-form. The evaluator saw that all its keys are declared, except perhaps these.
    ListsKeys { unconfirmed: KeySet },
    /// This subschema does not apply, but the keys it names count as declared, as those of an `if` do.
    Names(SchemaId),
    /// The value is declared whole, as by `const` or `enum`.
    Fixed,
}

impl Annotation {
    /// The keys that may be undeclared, if it says that the object is not free-form.
    pub(super) fn unconfirmed(&self) -> Option<KeySet> {
        if let AnnotationKind::ListsKeys { unconfirmed } = self.kind { Some(unconfirmed) } else { None }
    }

    pub fn names_only(&self) -> bool {
        matches!(self.kind, AnnotationKind::Names(_))
    }
}

/// Some keys of one object, by position. The keys of a large object share bits, so a set may hold more than was put in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeySet(u32);

impl KeySet {
    pub(crate) const EMPTY: Self = Self(0);
    pub(crate) const ALL: Self = Self(u32::MAX);

    /// The key that a cursor has just passed.
    pub(crate) fn just_passed(keys: &Cursor) -> Self {
        Self(1 << (keys.remaining() % u32::BITS as usize))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}
