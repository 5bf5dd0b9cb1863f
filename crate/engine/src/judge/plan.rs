//! Turns a column into a short series of policies.
//!
//! The series runs from the least permissive policy to the most, and the first that passes decides. That order is
//! what makes the laws hold: nothing is reopened, converted or dropped unless the payload needs it.

use crate::{
    closing::UndeclaredKey,
    eval::{Policy, Reopen},
    mode::{Conversions, Keys, Mode, Types},
    schema::Schema,
};

/// How one column judges.
#[derive(Debug)]
pub struct Plan<'schema> {
    pub(super) schema: &'schema Schema,
    pub(super) keys: Keys,
    /// There is at least one, and the first repairs nothing.
    pub(super) policies: Vec<Policy>,
}

impl<'schema> Plan<'schema> {
    pub fn new(mode: Mode, schema: &'schema Schema) -> Self {
        let strict = Policy {
            assert_format: mode.assert_format,
            strict_integers: mode.strict_integers,
            ..Policy::default()
        };
        let lenient = match mode.types {
            Types::Strict => None,
            Types::Controlled => Some(Policy { convert: mode.convert, ..strict }),
            Types::Loose => Some(Policy { convert: Conversions::ALL, guess: true, ..strict }),
            Types::Unchecked => Some(Policy { unchecked: true, ..strict }),
        };
        let reopen = match mode.keys {
            Keys::AsWritten => None,
            Keys::Open => schema.forbids_keys().then_some(Reopen::Everywhere),
            _ => schema.has_overrides.then_some(Reopen::WhereForced),
        };
        let then_reopened = |policy: Policy| [Some(policy), reopen.map(|reopen| Policy { reopen, ..policy })];
        let policies = [strict].into_iter().chain(lenient).flat_map(then_reopened).flatten().collect();
        Self { schema, keys: mode.keys, policies }
    }

    /// The schema alone decides, as the specification has it.
    pub fn as_written(schema: &'schema Schema, assert_format: bool) -> Self {
        Self::new(Mode { assert_format, ..Mode::new(Keys::AsWritten, Types::Strict) }, schema)
    }

    /// The column does what the [behaviour](Schema::with_behaviour) of each subschema says.
    pub fn following_behaviour(schema: &'schema Schema) -> Self {
        let policy = Policy { follows_behaviour: true, ..Policy::default() };
        Self { schema, keys: Keys::AsWritten, policies: vec![policy] }
    }

    /// Whether the column rejects a payload for this undeclared key.
    pub fn objects_to(&self, key: &UndeclaredKey) -> bool {
        match self.keys {
            Keys::AsWritten | Keys::Open => false,
            Keys::ClosedRoot => key.closed_root_rejects,
            Keys::Closed | Keys::Strip => true,
        }
    }
}
