//! A copy's structure, in the small language that every strict mode shares. The passes work on this.

use ajar_analysis::graph::{OrderedSet, Written};
use ajar_engine::{json::Tree, schema::SchemaId};

use super::DifferenceKind;

#[derive(Default)]
pub struct Model {
    /// The first is the root.
    pub definitions: Vec<Definition>,
    pub differences: Differences,
}

/// Each with the subschema of the original that it is about, in the order in which they are found.
pub type Differences = OrderedSet<Written<DifferenceKind>>;

pub struct Definition {
    pub name: String,
    pub node: CopyNode,
}

#[derive(Default)]
pub struct CopyNode {
    pub shape: Shape,
    pub nullable: bool,
    pub title: Option<String>,
    pub description: Option<String>,
    pub constraints: Vec<Constraint>,
}

#[derive(Default)]
pub enum Shape {
    #[default]
    Null,
    /// By the name of its type.
    Scalar(&'static str),
    Object {
        fields: Vec<Field>,
        others: OtherKeys,
        /// The subschema of the original that stands for the object.
        origin: SchemaId,
    },
    Array {
        prefix: Vec<CopyNode>,
        /// Nothing for items of any kind.
        items: Option<Box<CopyNode>>,
    },
    Union(Vec<CopyNode>),
    /// To a definition, by index.
    Reference(usize),
    /// An object, as a string of JSON.
    JsonText,
}

/// The keys that an object does not declare.
pub enum OtherKeys {
    Forbidden,
    Any,
    Each(Box<CopyNode>),
}

pub struct Field {
    pub name: String,
    pub node: CopyNode,
    pub presence: Presence,
    /// The subschemas of the original that its value is sure to be held to.
    pub subschemas: Vec<SchemaId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// Optional in the original and required in the copy.
    NullForAbsent,
}

/// A keyword that is not part of the shape.
#[derive(Clone)]
pub struct Constraint {
    pub keyword: &'static str,
    pub value: Tree,
    /// The keyword of the original that it comes from.
    pub origin: Written<&'static str>,
    /// It goes into the description, and the provider does not enforce it.
    pub is_restated: bool,
}

impl Constraint {
    pub fn new(by: SchemaId, keyword: &'static str, value: Tree) -> Self {
        Self { keyword, value, origin: Written { by, value: keyword }, is_restated: false }
    }

    pub fn restated(self) -> Self {
        Self { is_restated: true, ..self }
    }
}

impl From<Shape> for CopyNode {
    fn from(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }
}

impl CopyNode {
    /// The simplest node that takes what any of these takes. Nothing if there are none.
    pub fn union(nodes: Vec<Self>) -> Option<Self> {
        let (mut branches, mut nullable) = (Vec::new(), false);
        for mut node in nodes {
            nullable |= std::mem::take(&mut node.nullable);
            let is_bare = node.title.is_none() && node.description.is_none() && node.constraints.is_empty();
            match node.shape {
                Shape::Null => nullable = true,
                Shape::Union(inner) if is_bare => branches.extend(inner),
                _ => branches.push(node),
            }
        }
        match branches.len() {
            0 => nullable.then(|| Shape::Null.into()),
            1 => branches.pop().map(|node| Self { nullable, ..node }),
            _ => Some(Self { nullable, ..Shape::Union(branches).into() }),
        }
    }

    /// The constraints that are not merely restated.
    pub fn enforced(&self) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().filter(|constraint| !constraint.is_restated)
    }

    /// The values that its `enum` or `const` allows.
    pub fn choices(&self) -> Option<&[Tree]> {
        self.enforced().find_map(|constraint| match (constraint.keyword, &constraint.value) {
            ("const", value) => Some(std::slice::from_ref(value)),
            ("enum", Tree::Array(values)) => Some(values.as_slice()),
            _ => None,
        })
    }

    /// The nodes directly inside it.
    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.shape {
            Shape::Object { fields, others, .. } => {
                let others = if let OtherKeys::Each(node) = others { Some(&mut **node) } else { None };
                fields.iter_mut().map(|field| &mut field.node).chain(others).collect()
            }
            Shape::Array { prefix, items } => prefix.iter_mut().chain(items.as_deref_mut()).collect(),
            Shape::Union(branches) => branches.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}
