//! Shortcuts through an object's keys.

use crate::{
    closing::KeySet,
    eval::{Context, Coverage, Evaluator, Result, Stop},
    json::{Cursor, NodeId, value_of},
    schema::{ObjectRules, SchemaId},
};

impl Evaluator<'_> {
    /// The innermost loop of most walks: `properties`, `required` and `additionalProperties`, and nothing else.
    ///
    /// It is sound in a quick walk, for rules with no other keyword, when no `unevaluated*` is waiting.
    #[inline]
    pub(in crate::eval) fn simple_object(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let additional_passes = rules.shortcuts.additional_passes;
        let (mut keys, mut required, mut unconfirmed) = (self.tape.cursor_inside(node), 0, KeySet::EMPTY);
        self.spend_on(keys.remaining());
        // In a map, no key needs looking up.
        if rules.properties.is_empty() {
            keys.skip_values(&self.tape, |kind| additional_passes.has(kind));
            unconfirmed = KeySet::ALL;
        }
        while let Some((key, [_, value])) = keys.member(&self.tape) {
            let kind = value.kind;
            if let Some(property) = rules.find(&self.tape, key) {
                required += usize::from(property.required);
                if property.always_passes.has(kind) {
                    continue;
                }
                if let Some(schema) = property.schema {
                    self.apply_to_value::<false>(schema, value_of(key))?;
                    continue;
                }
            } else {
                unconfirmed = unconfirmed.union(KeySet::just_passed(&keys));
            }
            if !additional_passes.has(kind)
                && let Some(schema) = rules.additional
            {
                self.other_key::<false>(id, "additionalProperties", schema, key, context)?;
            }
        }
        if required < rules.required {
            return Err(Stop);
        }
        Ok(Coverage { lists_keys: rules.lists_keys, unconfirmed }.with_other_keys(rules.other_keys))
    }

    /// The keys that the closing rule must look at, given that this subschema does not declare the one just passed.
    ///
    /// Naming that one alone is sound only in a quick walk, since keys come and go in a thorough one.
    pub(in crate::eval) fn unconfirmed_key<const THOROUGH: bool>(&self, keys: &Cursor) -> KeySet {
        if !THOROUGH && self.takes_shortcuts() { KeySet::just_passed(keys) } else { KeySet::ALL }
    }
}
