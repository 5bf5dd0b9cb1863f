//! Rules out most of a union's branches by a few bits each, before any is walked.
//!
//! Each set here is a Bloom filter of one word. It may let through a branch that then fails, but never rules out one
//! that could pass. The bits do not come from the seeded hash, so that a walk does the same work in every run.

use crate::{
    json::{Kind, NodeId, Tape, small_integer},
    schema::{Schema, SchemaId, TypeSet, Union},
};

/// With fewer branches, comparing a scalar with each is as fast as summing it up first.
const BRANCHES_WORTH_A_SCALAR_FILTER: usize = 4;

#[derive(Debug)]
pub(crate) struct BranchFilter {
    branches: Vec<Requirements>,
    looks_at_keys: bool,
    looks_at_scalars: bool,
}

/// What a value needs in order to stand a chance in one branch.
#[derive(Debug)]
struct Requirements {
    kinds: TypeSet,
    /// The values that the branch allows for the union's tag.
    tags: Bloom,
    /// The scalars that the branch allows.
    scalars: Bloom,
    required_keys: Bloom,
}

/// What the filter needs to know of one value.
pub(crate) struct ValueSummary {
    kind: Kind,
    tag: Bloom,
    scalar: Bloom,
    keys: Bloom,
}

impl BranchFilter {
    /// `tag` is the value of the union's tag, if the value has that key.
    #[inline]
    pub fn summarise(&self, tape: &Tape, node: NodeId, tag: Option<NodeId>) -> ValueSummary {
        let kind = tape.kind(node);
        let has_keys = self.looks_at_keys && kind == Kind::Object;
        let is_scalar = self.looks_at_scalars && !kind.is_container();
        let keys = || tape.keys(node).map(|key| Bloom::of_text(tape.content(key).bytes())).collect();
        ValueSummary {
            kind,
            tag: tag.map_or(Bloom::EMPTY, |value| Bloom::of_value(tape, value)),
            scalar: if is_scalar { Bloom::of_value(tape, node) } else { Bloom::EMPTY },
            keys: if has_keys { keys() } else { Bloom::FULL },
        }
    }

    /// `checks_type` says whether `type` is being enforced.
    #[inline]
    pub fn rules_out(&self, branch: usize, value: &ValueSummary, checks_type: bool) -> bool {
        let needs = &self.branches[branch];
        (checks_type && !needs.kinds.has(value.kind))
            || !needs.tags.may_hold(value.tag)
            || !needs.scalars.may_hold(value.scalar)
            || !value.keys.may_hold(needs.required_keys)
    }
}

impl Schema {
    #[inline]
    pub(crate) fn branch_filter<'a>(&self, union: &'a Union) -> &'a BranchFilter {
        union.filter.get_or_init(|| self.build_branch_filter(union))
    }

    fn build_branch_filter(&self, union: &Union) -> BranchFilter {
        let requirements = |(index, &branch): (usize, &SchemaId)| {
            let target = self.unaliased(branch);
            let required = self.properties([target]).filter(|property| property.required);
            Requirements {
                kinds: self.get(branch).kinds,
                tags: self.tag_schema(union, index).map_or(Bloom::FULL, |id| self.allowed_by(id)),
                scalars: if self.get(target).admits_null { Bloom::FULL } else { self.allowed_by(target) },
                required_keys: required.map(|property| Bloom::of_text(property.name.as_bytes())).collect(),
            }
        };
        let branches: Vec<_> = union.branches.iter().enumerate().map(requirements).collect();
        BranchFilter {
            looks_at_keys: branches.iter().any(|needs| needs.required_keys != Bloom::EMPTY),
            looks_at_scalars: branches.len() >= BRANCHES_WORTH_A_SCALAR_FILTER
                && branches.iter().any(|needs| needs.scalars != Bloom::FULL),
            branches,
        }
    }

    /// The values of a subschema's `const` or `enum`, or all values if it has neither.
    fn allowed_by(&self, id: SchemaId) -> Bloom {
        if self.get(id).choices.is_empty() {
            return Bloom::FULL;
        }
        let (tape, values) = self.fixed_values(id);
        values.iter().map(|&value| Bloom::of_value(tape, value)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bloom(u64);

impl Bloom {
    const EMPTY: Self = Self(0);
    const FULL: Self = Self(u64::MAX);

    fn bit(index: usize) -> Self {
        Self(1 << (index % u64::BITS as usize))
    }

    /// It looks at the length and at three bytes only, so that a long text costs no more than a short one.
    #[inline]
    fn of_text(text: &[u8]) -> Self {
        let (Some(&first), Some(&last)) = (text.first(), text.last()) else { return Self::bit(0) };
        let sampled = [first, text[text.len() / 2], last];
        Self::bit(
            sampled.into_iter().fold(text.len(), |sum, byte| sum.wrapping_mul(5).wrapping_add(byte.into())),
        )
    }

    /// Equal values get the same bit, however they are written.
    fn of_value(tape: &Tape, value: NodeId) -> Self {
        match tape.kind(value) {
            Kind::Array | Kind::Object => Self::bit(0),
            Kind::Integer | Kind::Decimal => {
                let text = tape.text(value);
                let double =
                    small_integer(text).map_or_else(|| text.parse().unwrap_or(0.0), |whole| whole as f64);
                Self::bit(double as i64 as usize)
            }
            Kind::Null | Kind::Boolean | Kind::String => Self::of_text(tape.content(value).bytes()),
        }
    }

    fn may_hold(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

impl FromIterator<Self> for Bloom {
    fn from_iter<Sets: IntoIterator<Item = Self>>(sets: Sets) -> Self {
        Self(sets.into_iter().fold(0, |all, set| all | set.0))
    }
}
