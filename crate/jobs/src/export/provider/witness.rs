//! What the sampler needs in order to prove a loss: how a value is to fail, and a payload as a model would send it.

use ajar_analysis::{graph::Ordered, sample::Violation};
use ajar_engine::json::Tree;

use super::{
    DifferenceKind,
    model::{CopyNode, Model, OtherKeys, Presence, Shape},
    rules::Rules,
};

/// Trying each branch of each union could take any time, and references can loop on one value.
const MAX_VISITS: usize = 200_000;
const MAX_DEPTH: usize = 256;

/// How a value that the copy allows fails the original. Nothing if the difference is no loss.
pub fn violation(kind: &DifferenceKind) -> Option<Violation<'_>> {
    Some(match kind {
        DifferenceKind::NullForAbsent { keys } => Violation::Nulls(keys),
        DifferenceKind::JsonText => Violation::Stringified,
        DifferenceKind::Dropped { .. } | DifferenceKind::Overlap | DifferenceKind::Flattened { .. } => {
            Violation::Keyword(kind.keyword()?)
        }
        _ => return None,
    })
}

/// A payload with `null` for absent keys and text for maps. It stays as it is if it does not have the copy's shape.
pub fn encode(model: &Model, rules: &Rules, payload: &Tree) -> Tree {
    let mut encoder =
        Encoder { model, is_closed: rules.keeps("additionalProperties"), visits_left: MAX_VISITS };
    let encoded = model.definitions.first().and_then(|root| encoder.value(&root.node, payload, 0));
    encoded.unwrap_or_else(|| payload.clone())
}

struct Encoder<'m> {
    model: &'m Model,
    /// The provider can forbid other keys.
    is_closed: bool,
    visits_left: usize,
}

impl Encoder<'_> {
    /// Nothing if the value has another shape, which is how a union finds its branch.
    fn value(&mut self, node: &CopyNode, value: &Tree, depth: usize) -> Option<Tree> {
        self.visits_left = self.visits_left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let (model, is_closed, null) = (self.model, self.is_closed, Tree::scalar("null"));
        let mut inner = |node: Option<&CopyNode>, value: &Tree| match node {
            Some(node) => self.value(node, value, depth + 1),
            None => Some(value.clone()),
        };
        match (&node.shape, value) {
            _ if node.nullable && *value == null => Some(null),
            (&Shape::Reference(index), _) => inner(Some(&model.definitions[index].node), value),
            (Shape::Union(branches), _) => branches.iter().find_map(|branch| inner(Some(branch), value)),
            (Shape::JsonText, Tree::Object(_)) => Some(Tree::string(&value.inline(""))),
            (Shape::Array { prefix, items }, Tree::Array(values)) => {
                let item = |(index, value)| inner(prefix.get(index).or(items.as_deref()), value);
                values.iter().enumerate().map(item).collect::<Option<_>>().map(Tree::Array)
            }
            (Shape::Object { fields, others, .. }, Tree::Object(members)) => {
                let mut unsent: Ordered<_, _> = members.iter().map(|(name, value)| (name, value)).collect();
                let mut sent = Vec::new();
                for field in fields {
                    let value = match (unsent.swap_remove(&field.name), field.presence) {
                        (Some(value), _) => inner(Some(&field.node), value)?,
                        (None, Presence::NullForAbsent) => null.clone(),
                        (None, Presence::Optional) => continue,
                        (None, Presence::Required) => return None,
                    };
                    sent.push((field.name.clone(), value));
                }
                for (name, value) in unsent {
                    let node = match others {
                        OtherKeys::Forbidden if is_closed => return None,
                        OtherKeys::Each(node) => Some(&**node),
                        _ => None,
                    };
                    sent.push((name.clone(), inner(node, value)?));
                }
                Some(Tree::Object(sent))
            }
            (Shape::Null | Shape::Scalar(_) | Shape::JsonText, Tree::Scalar(_)) => {
                node.choices().is_none_or(|values| values.contains(value)).then(|| value.clone())
            }
            _ => None,
        }
    }
}
