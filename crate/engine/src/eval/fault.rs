//! Failures as a thorough walk records them: ids and counts, with no paths and no words.

use std::rc::Rc;

use crate::{
    json::NodeId,
    schema::{NumberTest, SchemaId, TypeSet},
};

#[derive(Clone, Debug)]
pub struct Fault {
    /// The subschema whose keyword failed.
    pub schema: SchemaId,
    /// The value or key at fault.
    pub node: NodeId,
    pub cause: Cause,
    /// The failed unions that this fault explains, innermost first.
    pub unions: Vec<Rc<FailedUnion>>,
}

impl Fault {
    pub(super) fn new(schema: SchemaId, node: NodeId, cause: Cause) -> Self {
        Self { schema, node, cause, unions: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The schema is `false`.
    Never,
    /// The value is none of these types, nor any value that the `const` or `enum` of these subschemas allows.
    Expected {
        keyword: &'static str,
        types: TypeSet,
        choices: Vec<SchemaId>,
    },
    Number {
        keyword: &'static str,
        test: NumberTest,
    },
    /// A count is outside the bound that `keyword` sets.
    Count {
        keyword: &'static str,
        limit: usize,
        count: usize,
    },
    Pattern,
    Format,
    Repeated {
        first: usize,
    },
    /// The object lacks every one of these keys. There are several only when a union would take any.
    Missing {
        keyword: &'static str,
        names: Vec<Box<str>>,
        trigger: Option<Box<str>>,
    },
    /// `additionalProperties` or `unevaluatedProperties` is `false`.
    ExtraKey {
        keyword: &'static str,
    },
    KeyName,
    /// A behaviour rejects the value for a reason that only its note gives.
    Runtime,
    Not,
    /// Two branches of a `oneOf` pass.
    Ambiguous {
        first: usize,
        second: usize,
    },
    /// A union passes only once keys are dropped, or has no branch to blame.
    NoBranch {
        keyword: &'static str,
    },
}

impl Cause {
    pub(super) fn wrong_type(types: TypeSet) -> Self {
        Self::Expected { keyword: "type", types, choices: Vec::new() }
    }
}

/// A union with no passing branch.
#[derive(Debug)]
pub struct FailedUnion {
    pub schema: SchemaId,
    pub keyword: &'static str,
    /// The branch that was evidently meant.
    pub meant: Option<Branch>,
    /// The tag's value, if that is what singled it out.
    pub tag: Option<NodeId>,
    pub others: Vec<FailedBranch>,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// Its position in the union.
    pub index: usize,
    pub schema: SchemaId,
}

#[derive(Debug)]
pub struct FailedBranch {
    pub branch: Branch,
    pub faults: Vec<Fault>,
}

/// Why a walk could not reach a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// This reference leads back to itself without moving into the value.
    Loop(SchemaId, &'static str),
    TooDeep(SchemaId),
    /// What the runtime does with this keyword is not known.
    NoModel(SchemaId, &'static str),
    /// What the runtime does with this value is not known.
    OddValue(SchemaId, NodeId),
    TooMuchWork(SchemaId, &'static str),
    /// A pattern of this subschema backtracks too much on this string or key.
    SlowPattern(SchemaId, NodeId),
}
