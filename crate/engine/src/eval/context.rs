//! What subschemas that apply to one value tell each other: a [`Context`] on the way in, and a [`Coverage`] on the
//! way out.

use crate::{closing::KeySet, schema::OtherKeys};

/// What a subschema passes on to others that apply to the same value.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// An `unevaluated*` keyword is waiting to hear what was evaluated.
    pub collects_evaluated: bool,
    /// The user forced this object open.
    pub is_forced_open: bool,
    /// An enclosing subschema lists this object's keys.
    pub keys_are_listed: bool,
}

/// What the subschemas applied so far say about an object's keys. The default is nothing.
#[derive(Clone, Copy)]
pub(super) struct Coverage {
    /// One of them lists keys or forbids others, so the object is not free-form.
    pub lists_keys: bool,
    /// The keys that none of them was seen to declare or allow. The closing rule need look only at these.
    pub unconfirmed: KeySet,
}

impl Default for Coverage {
    fn default() -> Self {
        Self { lists_keys: false, unconfirmed: KeySet::ALL }
    }
}

impl Coverage {
    /// Takes in what a further subschema says.
    pub fn add(&mut self, other: Self) {
        self.lists_keys |= other.lists_keys;
        self.unconfirmed = self.unconfirmed.intersection(other.unconfirmed);
    }

    /// Takes in what an `additionalProperties` or an `unevaluatedProperties` says.
    pub fn with_other_keys(self, other_keys: OtherKeys) -> Self {
        match other_keys {
            OtherKeys::Unmentioned => self,
            OtherKeys::Forbidden => Self { lists_keys: true, ..self },
            OtherKeys::Allowed => Self { unconfirmed: KeySet::EMPTY, ..self },
        }
    }
}
