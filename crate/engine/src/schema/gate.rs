//! Rules out most of a union's branches by a few bits each, before any is walked.

use super::{Schema, SchemaId, Types, Union};
use crate::json::{NodeId, Tape, fingerprint};

/// What a value needs in order to stand a chance in one branch. Each set has a bit for each of its members' hashes.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub kinds: Types,
    /// The values that the branch allows for the union's tag.
    pub tags: u64,
    /// The scalars that the branch allows.
    pub scalars: u64,
    pub required_keys: u64,
}

impl Gate {
    #[inline(always)]
    pub fn key_bit(hash: u32) -> u64 {
        1 << (hash >> 26)
    }

    #[inline(always)]
    pub fn value_bit(tape: &Tape, value: NodeId) -> u64 {
        1 << (fingerprint(tape, value) >> 58)
    }
}

/// A union's gates, branch by branch.
#[derive(Debug)]
pub struct Gates {
    pub branches: Vec<Gate>,
    pub ask_for_keys: bool,
    pub ask_for_scalars: bool,
}

impl Schema {
    #[inline(always)]
    pub fn gates<'a>(&self, union: &'a Union) -> &'a Gates {
        union.gates.get_or_init(|| self.make_gates(union))
    }

    /// The subschema that one stands for, past any that are only a `$ref`.
    pub fn unaliased(&self, mut id: SchemaId) -> SchemaId {
        while let Some(target) = self.get(id).alias_of {
            id = target;
        }
        id
    }

    #[cold]
    fn make_gates(&self, union: &Union) -> Gates {
        let mut gates = Gates { branches: Vec::new(), ask_for_keys: false, ask_for_scalars: false };
        for (index, &branch) in union.branches.iter().enumerate() {
            let target = self.unaliased(branch);
            let required = self.properties([target]).filter(|property| property.required);
            let gate = Gate {
                kinds: self.get(branch).kinds,
                tags: self.value_bits(self.tag_schema(union, index)),
                scalars: self.value_bits(Some(target).filter(|&id| !self.get(id).admits_null)),
                required_keys: required.fold(0, |bits, property| bits | Gate::key_bit(property.hash)),
            };
            gates.ask_for_keys |= gate.required_keys != 0;
            // Hashing a scalar pays only if it saves several comparisons.
            gates.ask_for_scalars |= gate.scalars != u64::MAX && union.branches.len() > 3;
            gates.branches.push(gate);
        }
        gates
    }

    /// The bits of the values in a subschema's `const` or `enum`, or all bits.
    fn value_bits(&self, id: Option<SchemaId>) -> u64 {
        let Some(subschema) = id.map(|id| self.get(id)) else { return u64::MAX };
        subschema.choices.first().map_or(u64::MAX, |choices| {
            choices.values.iter().fold(0, |bits, &value| bits | Gate::value_bit(self.tape(subschema), value))
        })
    }
}
