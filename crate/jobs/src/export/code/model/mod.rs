//! A column as types, which Zod, Pydantic and TypeScript each print. What no type can say is a [`Rule`] on one.

mod build;
mod children;
mod conditions;
mod keys;
mod object;
mod order;
mod scalar;
mod union;

pub use build::build;
pub use conditions::Test;
pub use order::{Order, is_class};

use ajar_engine::{
    double,
    json::Tree,
    schema::{Counts, NumberTest},
};

/// An index into the types. The root is 0.
pub type TypeId = usize;

#[derive(Default)]
pub struct Type<'s> {
    pub shape: Shape<'s>,
    pub rules: Vec<Rule<'s>>,
    pub description: &'s str,
    /// What to call it, if it needs a name.
    pub hint: String,
    pub is_definition: bool,
    /// The kinds of value that might pass.
    pub kinds: u8,
    /// The kinds that a value is converted to on its way into a key, an item or the root of this type.
    pub converts: u8,
    /// A lone value becomes an array's only item.
    pub wraps: bool,
    /// `1.0` is no integer here.
    pub refuses_decimals: bool,
}

#[derive(Default)]
pub enum Shape<'s> {
    #[default]
    Any,
    Never,
    Null,
    Boolean,
    Number {
        is_integer: bool,
        bounds: Vec<(NumberTest, &'s str)>,
    },
    /// `builtin` is the library's own type for a format. The patterns are in the library's dialect.
    Text {
        builtin: Option<&'static str>,
        length: Counts,
        patterns: Vec<String>,
    },
    Choice(Vec<Tree>),
    List {
        prefix: Vec<TypeId>,
        rest: TypeId,
        count: Counts,
    },
    Object {
        fields: Vec<Field<'s>>,
        others: Others,
    },
    Union {
        members: Vec<TypeId>,
        tag: Option<&'s str>,
        is_exclusive: bool,
    },
}

pub struct Field<'s> {
    pub name: &'s str,
    pub ty: TypeId,
    pub is_required: bool,
    /// `null` means that the key is absent.
    pub drops_null: bool,
    pub description: &'s str,
    pub default: Option<Tree>,
}

/// What becomes of the keys that are not fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Others {
    Forbid,
    Drop,
    Allow(TypeId),
}

pub struct Rule<'s> {
    pub test: Test<'s>,
    /// What the generated code says of a value that fails.
    pub message: &'static str,
}

impl Type<'_> {
    /// Its values, if it is nothing but a choice of strings.
    pub fn strings(&self) -> Option<&[Tree]> {
        match &self.shape {
            Shape::Choice(values) if self.kinds == super::job::STRING && self.rules.is_empty() => {
                Some(values)
            }
            _ => None,
        }
    }

    /// The place of the field by which a union can pick this object without trying it.
    pub fn tag_field(&self, tag: &str, types: &[Self]) -> Option<usize> {
        let Shape::Object { fields, .. } = &self.shape else { return None };
        fields.iter().position(|field| {
            field.name == tag
                && field.is_required
                && types[field.ty].strings().is_some()
                && types[field.ty].converts == 0
        })
    }

    /// Whether a value is plainly of this type, as a type checker sees it.
    pub fn holds(&self, value: &Tree, types: &[Self], depth: usize) -> bool {
        let json = if let Tree::Scalar(json) = value { json.as_str() } else { "" };
        match &self.shape {
            Shape::Any => true,
            Shape::Null => json == "null",
            Shape::Boolean => json == "true" || json == "false",
            Shape::Number { is_integer: true, .. } => is_digits(json),
            Shape::Number { .. } => double::parse(json).is_some(),
            Shape::Text { builtin, .. } => {
                json.starts_with('"') && builtin.is_none_or(|name| name.starts_with("z."))
            }
            Shape::Choice(values) => !json.is_empty() && values.contains(value),
            Shape::List { prefix, .. } => prefix.is_empty() && *value == Tree::Array(Vec::new()),
            Shape::Union { members, .. } => {
                depth > 0 && members.iter().any(|&id| id != 0 && types[id].holds(value, types, depth - 1))
            }
            Shape::Never | Shape::Object { .. } => false,
        }
    }
}

/// Whether a number is written as an integer that every library can hold.
pub fn is_digits(json: &str) -> bool {
    json.parse::<i64>().is_ok()
}

/// A union's members, less those that take nothing and the plain `null`, and whether it has that.
pub fn split_null(members: &[TypeId], types: &[Type]) -> (Vec<TypeId>, bool) {
    let is_null = |id: &TypeId| matches!(types[*id].shape, Shape::Null) && types[*id].rules.is_empty();
    let others =
        members.iter().copied().filter(|id| !is_null(id) && !matches!(types[*id].shape, Shape::Never));
    (others.collect(), members.iter().any(is_null))
}
