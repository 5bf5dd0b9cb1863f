//! A copy's structure, in the small language that every strict mode shares.

use ajar_analysis::graph::Ordered;
use ajar_engine::{json::Tree, schema::SchemaId};

use super::DifferenceKind;

/// In the order met, and each once.
pub type Differences = Ordered<(SchemaId, DifferenceKind), ()>;

#[derive(Default)]
pub struct Model {
    /// By name. The first is the root.
    pub definitions: Vec<(String, Node)>,
    pub differences: Differences,
}

#[derive(Default)]
pub struct Node {
    /// The original's subschemas that a value here must pass.
    pub ids: Vec<SchemaId>,
    pub shape: Shape,
    pub nullable: bool,
    pub title: Option<String>,
    pub description: Option<String>,
    /// The constraints that the provider takes, apart from those of the shape.
    pub keywords: Vec<(&'static str, Tree)>,
    /// Those that it does not take, for the description.
    pub restated: Vec<String>,
}

#[derive(Default)]
pub enum Shape {
    #[default]
    Null,
    /// By the name of its type.
    Scalar(&'static str),
    Object {
        fields: Vec<Field>,
        others: Others,
    },
    Array {
        prefix: Vec<Node>,
        /// Nothing for items of any kind.
        items: Option<Box<Node>>,
    },
    Union(Vec<Node>),
    /// To a definition, by index.
    Reference(usize),
    /// An object, as a string of JSON.
    JsonText,
}

/// The keys that an object does not declare.
pub enum Others {
    Forbidden,
    Any,
    Each(Box<Node>),
}

pub struct Field {
    pub name: String,
    pub node: Node,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// Optional in the original and required in the copy.
    NullForAbsent,
}

impl Node {
    pub fn new(ids: &[SchemaId], shape: Shape) -> Self {
        Self { ids: ids.to_vec(), shape, ..Self::default() }
    }

    /// The simplest node that takes what any of these takes. Nothing if there are none.
    pub fn union(ids: &[SchemaId], nodes: Vec<Self>) -> Option<Self> {
        let (mut branches, mut nullable) = (Vec::new(), false);
        for mut node in nodes {
            nullable |= std::mem::take(&mut node.nullable);
            let is_bare = node.title.is_none()
                && node.description.is_none()
                && node.keywords.is_empty()
                && node.restated.is_empty();
            match node.shape {
                Shape::Null => nullable = true,
                Shape::Union(inner) if is_bare => branches.extend(inner),
                _ => branches.push(node),
            }
        }
        match branches.len() {
            0 => nullable.then(|| Self::new(ids, Shape::Null)),
            1 => branches.pop().map(|node| Self { nullable, ..node }),
            _ => Some(Self { nullable, ..Self::new(ids, Shape::Union(branches)) }),
        }
    }

    /// The values that its `enum` or `const` allows.
    pub fn choices(&self) -> Option<&[Tree]> {
        self.keywords.iter().find_map(|(name, value)| match (*name, value) {
            ("const", _) => Some(std::slice::from_ref(value)),
            ("enum", Tree::Array(values)) => Some(values.as_slice()),
            _ => None,
        })
    }
}
