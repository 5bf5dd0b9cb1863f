//! The pass that makes optional keys required, so that the model sends `null` for a key that it would have left out.

use ajar_analysis::{
    graph::{Graph, Written},
    sample::Checker,
};
use ajar_engine::json::Tree;

use super::{
    DifferenceKind,
    fit::Settings,
    model::{CopyNode, Differences, Field, Model, OtherKeys, Presence, Shape},
};

struct Pass<'a> {
    checker: Checker<'a>,
    differences: &'a mut Differences,
    requires_nullable_keys: bool,
    keys_left: usize,
}

pub fn null_for_absent(model: &mut Model, original: &Graph, settings: Settings) {
    let mut pass = Pass {
        checker: Checker::new(original),
        differences: &mut model.differences,
        requires_nullable_keys: settings.requires_nullable_keys,
        keys_left: settings.keys_to_require,
    };
    model.definitions.iter_mut().for_each(|definition| pass.visit(&mut definition.node));
}

impl Pass<'_> {
    fn visit(&mut self, node: &mut CopyNode) {
        let Shape::Object { fields, others, origin } = &mut node.shape else {
            return node.children_mut().into_iter().for_each(|child| self.visit(child));
        };
        let mut keys = Vec::new();
        for field in fields {
            self.visit(&mut field.node);
            if field.presence == Presence::Optional && self.require(field) {
                keys.push(field.name.clone());
            }
        }
        if !keys.is_empty() {
            self.differences.insert(Written { by: *origin, value: DifferenceKind::NullForAbsent { keys } });
        }
        if let OtherKeys::Each(node) = others {
            self.visit(node);
        }
    }

    /// Requires a key if the settings ask for that. Says whether this lets in a `null` that the original may refuse.
    fn require(&mut self, field: &mut Field) -> bool {
        let mut takes_null = || self.checker.passes(&field.subschemas, &Tree::scalar("null"));
        if self.requires_nullable_keys && field.node.nullable && takes_null() {
            field.presence = Presence::NullForAbsent;
            return false;
        }
        let Some(keys_left) = self.keys_left.checked_sub(1) else { return false };
        // A key that only branches describe has no subschema to ask, and its copy tells what they take.
        let is_new = !takes_null() || (field.subschemas.is_empty() && !field.node.nullable);
        self.keys_left = keys_left;
        field.presence = Presence::NullForAbsent;
        field.node.nullable |= !matches!(field.node.shape, Shape::Null);
        is_new
    }
}
