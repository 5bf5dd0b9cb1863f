//! The compiled form of one subschema: its keywords, grouped by the kind of value they speak of.

use std::sync::OnceLock;

use super::{
    Choices, Force, Location, ObjectRules, ResourceId, SchemaId, Tag, TypeSet,
    shortcuts::{BranchFilter, Shortcuts},
};
use crate::{format::Format, json::Decimal, pattern::Pattern};

#[derive(Debug, Default)]
pub struct Subschema {
    pub location: Location,
    pub resource: ResourceId,
    /// What its own `type` allows.
    pub types: TypeSet,
    /// The kinds of value that might pass, going by its own keywords and those that apply with it.
    pub kinds: TypeSet,
    /// Kinds of which every value passes. Objects are never among them, since closing may still object to their keys.
    pub always_passes: TypeSet,
    /// `null` passes whatever the keywords say.
    pub admits_null: bool,
    /// It is the schema `false`.
    pub never: bool,
    /// Draft 4 does not count `1.0` as an integer.
    pub strict_integers: bool,
    pub force: Option<Force>,
    /// `const` and `enum`.
    pub choices: Vec<Choices>,
    pub number: Vec<NumberRule>,
    pub string: Option<Box<StringRules>>,
    pub array: Option<Box<ArrayRules>>,
    pub object: Option<Box<ObjectRules>>,
    /// Subschemas that apply to the same value, in the order they are evaluated.
    pub in_place: Vec<InPlace>,
    pub unevaluated_items: Option<SchemaId>,
    pub unevaluated_properties: Option<SchemaId>,
    pub(crate) shortcuts: Shortcuts,
}

#[derive(Debug)]
pub struct NumberRule {
    pub keyword: &'static str,
    pub test: NumberTest,
    pub limit: Decimal<'static>,
    /// The same, if it is a [small integer](crate::json::small_integer).
    pub whole_limit: Option<i64>,
    /// The double that is nearest to it.
    pub double_limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberTest {
    AtLeast,
    Above,
    AtMost,
    Below,
    MultipleOf,
}

/// The fewest and the most characters, items, keys or matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub min: usize,
    pub max: usize,
}

impl Default for Counts {
    fn default() -> Self {
        Self { min: 0, max: usize::MAX }
    }
}

#[derive(Debug, Default)]
pub struct StringRules {
    pub length: Counts,
    pub pattern: Option<Pattern>,
    pub format: Option<Format>,
    /// The dialect asserts `format` whatever the column says.
    pub asserts_format: bool,
}

#[derive(Debug, Default)]
pub struct ArrayRules {
    pub count: Counts,
    pub unique: bool,
    pub prefix: Vec<SchemaId>,
    pub rest: Option<SchemaId>,
    pub contains: Option<Contains>,
}

impl ArrayRules {
    /// The subschema for the item at an index.
    pub fn item(&self, index: usize) -> Option<SchemaId> {
        self.prefix.get(index).copied().or(self.rest)
    }
}

#[derive(Debug)]
pub struct Contains {
    pub schema: SchemaId,
    pub count: Counts,
    /// From 2020-12, matching items count as evaluated.
    pub evaluates: bool,
}

/// An in-place applicator: a keyword that applies further subschemas to the same value.
#[derive(Debug)]
pub enum InPlace {
    Ref(Reference),
    AllOf(SchemaId),
    Union(Union),
    Dependent { trigger: Box<str>, schema: SchemaId },
    If(Conditional),
    Not(SchemaId),
}

#[derive(Debug)]
pub struct Reference {
    pub keyword: &'static str,
    pub target: SchemaId,
    /// The dynamic anchor that an outer resource may take over; empty for `$recursiveRef`.
    pub anchor: Option<Box<str>>,
}

#[derive(Debug)]
pub struct Union {
    /// It is a `oneOf`, not an `anyOf`.
    pub exclusive: bool,
    pub branches: Vec<SchemaId>,
    /// These two are worked out from the schema alone, when they are first needed.
    pub(super) tag: OnceLock<Option<Tag>>,
    pub(super) filter: OnceLock<BranchFilter>,
}

impl Union {
    pub(super) fn new(exclusive: bool, branches: Vec<SchemaId>) -> Self {
        Self { exclusive, branches, tag: OnceLock::new(), filter: OnceLock::new() }
    }

    pub fn keyword(&self) -> &'static str {
        if self.exclusive { "oneOf" } else { "anyOf" }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Conditional {
    pub test: SchemaId,
    pub then: Option<SchemaId>,
    pub otherwise: Option<SchemaId>,
}

impl Subschema {
    /// Those of `pattern` and `patternProperties`.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let for_keys = self.object.iter().flat_map(|rules| &rules.patterns).map(|entry| &entry.0);
        self.string.iter().flat_map(|rules| &rules.pattern).chain(for_keys)
    }

    /// Whether it checks anything itself, apart from applying other subschemas in place.
    pub fn has_own_rules(&self) -> bool {
        self.types != TypeSet::ALL
            || self.admits_null
            || !self.choices.is_empty()
            || !self.number.is_empty()
            || self.string.is_some()
            || self.array.is_some()
            || self.object.is_some()
            || self.has_unevaluated()
    }

    /// Whether it has `unevaluatedItems` or `unevaluatedProperties`.
    pub fn has_unevaluated(&self) -> bool {
        self.unevaluated_items.is_some() || self.unevaluated_properties.is_some()
    }

    /// The subschemas that it asks about and does not apply: `not`, `if`, `contains` and `propertyNames`.
    pub fn questions(&self) -> Vec<SchemaId> {
        let in_place = self.in_place.iter().filter_map(|rule| match rule {
            InPlace::Not(inner) => Some(*inner),
            InPlace::If(rule) => Some(rule.test),
            _ => None,
        });
        let contains = self.array.as_ref().and_then(|rules| rules.contains.as_ref()).map(|rule| rule.schema);
        in_place.chain(contains).chain(self.object.as_ref().and_then(|rules| rules.names)).collect()
    }

    /// Its `additionalProperties` and `unevaluatedProperties`.
    pub fn other_keys(&self) -> impl Iterator<Item = SchemaId> + use<> {
        self.object.as_ref().and_then(|rules| rules.additional).into_iter().chain(self.unevaluated_properties)
    }
}

impl InPlace {
    /// The subschemas that may apply through this rule. `not` declares nothing, so it has none.
    pub fn branches(&self) -> impl Iterator<Item = SchemaId> {
        let (some, many): (_, &[SchemaId]) = match self {
            Self::Ref(reference) => ([Some(reference.target), None, None], &[]),
            Self::AllOf(schema) | Self::Dependent { schema, .. } => ([Some(*schema), None, None], &[]),
            Self::Union(union) => ([None; 3], &union.branches),
            Self::If(rule) => ([Some(rule.test), rule.then, rule.otherwise], &[]),
            Self::Not(_) => ([None; 3], &[]),
        };
        some.into_iter().flatten().chain(many.iter().copied())
    }

    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Ref(reference) => reference.keyword,
            Self::AllOf(_) => "allOf",
            Self::Union(union) => union.keyword(),
            Self::Dependent { .. } => "dependencies",
            Self::If(_) => "if",
            Self::Not(_) => "not",
        }
    }

    pub fn always_applies(&self) -> bool {
        match self {
            Self::Ref(reference) => reference.anchor.is_none(),
            rule => matches!(rule, Self::AllOf(_)),
        }
    }
}
