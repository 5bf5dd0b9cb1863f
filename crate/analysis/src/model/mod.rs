//! The type graph under a column: unfolded from the root into a finite list of types, with the column's closing and
//! conversions applied. What no type can say is a [`Rule`] on one, and what no rule can say is a [`Gap`].

mod array;
mod build;
mod child;
mod conditions;
mod keys;
mod object;
mod scalar;
mod settings;
mod shape;
mod test;
mod union;

use ajar_engine::{
    json::Tree,
    schema::{SchemaId, TypeSet},
};

use crate::graph::{Bound, Limits, Node, Written};

pub use build::build;
pub use settings::{Formats, Settings};
pub use test::Test;

/// An index into the types.
pub type TypeId = usize;
pub const ROOT: TypeId = 0;

pub struct Type<'s> {
    /// What it was made from.
    pub node: Node<'s>,
    /// The subschema to point at for it.
    pub origin: SchemaId,
    pub shape: Shape<'s>,
    pub rules: Vec<Rule<'s>>,
    pub gaps: Vec<Gap>,
    pub description: &'s str,
    /// What to call it, if it needs a name.
    pub name: String,
    pub is_definition: bool,
    /// The kinds of value that might pass.
    pub kinds: TypeSet,
    /// The kinds that a value is converted to on its way into a key, an item or the root of this type.
    pub converts: TypeSet,
    /// A lone value becomes an array's only item.
    pub wraps: bool,
    /// `1.0` is no integer here.
    pub refuses_decimals: bool,
}

pub enum Shape<'s> {
    Any,
    Never,
    Null,
    Boolean,
    Number {
        is_integer: bool,
        bounds: Vec<Bound<'s>>,
    },
    /// The patterns are ECMA-262's, and the formats are those that the column checks.
    String {
        length: Limits,
        patterns: Vec<Written<String>>,
        formats: Vec<Written<&'s str>>,
    },
    Choice(Vec<Tree>),
    Array {
        prefix: Vec<TypeId>,
        rest: TypeId,
        count: Limits,
    },
    Object {
        fields: Vec<Field<'s>>,
        others: OtherKeys,
    },
    Union {
        members: Vec<TypeId>,
        tag: Option<&'s str>,
        /// Exactly one member must pass.
        is_exclusive: bool,
    },
}

pub struct Field<'s> {
    pub name: &'s str,
    pub type_id: TypeId,
    pub is_required: bool,
    /// `null` means that the key is absent.
    pub drops_null: bool,
    pub description: &'s str,
    pub default: Option<Tree>,
}

/// What becomes of the keys that are not fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherKeys {
    Forbid,
    Drop,
    Allow(TypeId),
}

pub struct Rule<'s> {
    pub keyword: Written<&'static str>,
    pub test: Test<'s>,
    /// What to say of a value that fails.
    pub message: &'static str,
}

/// A place where the types may give another verdict than the column.
#[derive(Clone, Copy)]
pub struct Gap {
    /// Empty for the subschema as a whole.
    pub keyword: Written<&'static str>,
    pub kind: GapKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GapKind {
    /// An object cannot be closed exactly.
    LeftOpen,
    /// A value that needs two `anyOf` branches at once to declare its keys is rejected.
    MixedBranches,
    /// The keyword is not checked.
    Unchecked,
    /// Which keys are evaluated is known only roughly.
    Unevaluated,
    /// The limit on work was reached, and the types from here on take anything.
    TooIntricate,
}

impl Type<'_> {
    /// Its values, if it is nothing but a choice of strings.
    pub fn strings(&self) -> Option<&[Tree]> {
        match &self.shape {
            Shape::Choice(values) if self.kinds == TypeSet::STRING && self.rules.is_empty() => Some(values),
            _ => None,
        }
    }

    /// The index of the field by which a union can pick this object without trying it.
    pub fn tag_field(&self, tag: &str, types: &[Self]) -> Option<usize> {
        let Shape::Object { fields, .. } = &self.shape else { return None };
        fields.iter().position(|field| {
            let value = &types[field.type_id];
            field.name == tag && field.is_required && value.strings().is_some() && value.converts.is_empty()
        })
    }

    /// Whether it is `null` with nothing more to check.
    pub fn is_null(&self) -> bool {
        matches!(self.shape, Shape::Null) && self.rules.is_empty()
    }
}

/// A union's members, less those that take nothing and the plain `null`, and whether it has that.
pub fn split_null(members: &[TypeId], types: &[Type]) -> (Vec<TypeId>, bool) {
    let is_other = |id: &TypeId| !types[*id].is_null() && !matches!(types[*id].shape, Shape::Never);
    (members.iter().copied().filter(is_other).collect(), members.iter().any(|&id| types[id].is_null()))
}
