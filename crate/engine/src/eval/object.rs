//! The keywords of objects, and `unevaluated*`.

use super::{Cause, Context, Coverage, Evaluator, Reopen, Result, Stop};
use crate::{
    closing::{AnnotationKind, KeySet},
    json::{Kind, NodeId, value_of},
    schema::{Counts, ObjectRules, SchemaId, Subschema, behaviour::UndeclaredKeyRule},
};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn object<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        self.annotate(node, AnnotationKind::Applies(id));
        match &subschema.object {
            None => Ok(Coverage::default()),
            Some(rules) if !THOROUGH && rules.shortcuts.is_simple && !context.collects_evaluated => {
                self.simple_object(id, rules, node, context)
            }
            Some(rules) => self.object_keywords::<THOROUGH>(id, rules, node, context),
        }
    }

    #[inline(never)]
    fn object_keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let unconfirmed = self.members::<THOROUGH>(id, rules, node, context)?;
        for rule in &rules.dependent_required {
            if self.tape.get(node, &rule.trigger).is_some() {
                let names = rule.names.iter().map(|name| &**name);
                self.require::<THOROUGH>(id, node, rule.keyword, Some(&rule.trigger), names)?;
            }
        }
        if rules.count != Counts::default() {
            let count = self.tape.keys(node).count();
            self.count::<THOROUGH>(id, node, rules.count, count, ["minProperties", "maxProperties"])?;
        }
        if THOROUGH && self.follows_edits {
            self.edit_object(id, rules, node)?;
        }
        Ok(Coverage { lists_keys: rules.lists_keys, unconfirmed }.with_other_keys(rules.other_keys))
    }

    /// `properties`, `patternProperties`, `additionalProperties`, `propertyNames` and `required`, in one pass over the
    /// keys. It returns the keys that it did not see declared.
    fn members<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        node: NodeId,
        context: Context,
    ) -> Result<KeySet> {
        let is_as_written =
            self.editing_behaviour::<THOROUGH>(id).undeclared_keys == UndeclaredKeyRule::AsWritten;
        let additional = rules.additional.filter(|_| is_as_written);
        let (mut keys, mut required, mut unconfirmed) = (self.tape.cursor_inside(node), 0, KeySet::EMPTY);
        self.spend_on(keys.remaining());
        while let Some(key) = keys.key(&self.tape) {
            if THOROUGH && self.read_null_as_absent(rules, key) {
                continue;
            }
            let property = rules.find(&self.tape, key);
            required += usize::from(property.is_some_and(|property| property.required));
            let mut has_schema = false;
            if let Some(schema) = property.and_then(|property| property.schema) {
                self.apply_to_member::<THOROUGH>(schema, key)?;
                has_schema = true;
            }
            for (index, &(_, schema)) in rules.patterns.iter().enumerate() {
                if self.key_matches(id, rules, index, key)? {
                    self.apply_to_member::<THOROUGH>(schema, key)?;
                    has_schema = true;
                }
            }
            if has_schema {
                self.record_evaluated(key, context);
            } else if let Some(schema) = additional {
                self.other_key::<THOROUGH>(id, "additionalProperties", schema, key, context)?;
            }
            if !has_schema && property.is_none() {
                unconfirmed = unconfirmed.union(self.unconfirmed_key::<THOROUGH>(&keys));
            }
            if let Some(names) = rules.names
                && !self.kinds_to_skip(names).has(Kind::String)
                && self.apply_to_value::<false>(names, key).is_err()
            {
                self.fail::<THOROUGH>(id, key, || Cause::KeyName)?;
            }
        }
        if required < rules.required {
            if !THOROUGH {
                return Err(Stop);
            }
            let required = rules.properties.iter().filter(|property| property.required);
            self.require::<THOROUGH>(id, node, "required", None, required.map(|property| &*property.name))?;
        }
        Ok(unconfirmed)
    }

    #[inline]
    fn apply_to_member<const THOROUGH: bool>(&mut self, id: SchemaId, key: NodeId) -> Result {
        let value = value_of(key);
        if self.kinds_to_skip(id).has(self.tape.kind(value)) {
            return Ok(());
        }
        self.apply_to_value::<THOROUGH>(id, value)
    }

    /// Fails once for each of `names` that the object lacks.
    fn require<'name, const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        keyword: &'static str,
        trigger: Option<&str>,
        names: impl Iterator<Item = &'name str>,
    ) -> Result {
        for name in names {
            if self.tape.get(node, name).is_none() {
                let cause =
                    || Cause::Missing { keyword, names: vec![name.into()], trigger: trigger.map(Into::into) };
                self.fail::<THOROUGH>(id, node, cause)?;
            }
        }
        Ok(())
    }

    /// Applies `additionalProperties` or `unevaluatedProperties` to one key.
    #[inline]
    pub(super) fn other_key<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        keyword: &'static str,
        schema: SchemaId,
        key: NodeId,
        context: Context,
    ) -> Result {
        if !self.schema.get(schema).never {
            self.apply_to_member::<THOROUGH>(schema, key)?;
        } else if self.is_reopened(context) {
            return Ok(());
        } else {
            self.fail::<THOROUGH>(id, key, || Cause::ExtraKey { keyword })?;
        }
        self.record_evaluated(key, context);
        Ok(())
    }

    fn is_reopened(&self, context: Context) -> bool {
        match self.policy.reopen {
            Reopen::Nowhere => false,
            Reopen::WhereForced => context.is_forced_open,
            Reopen::Everywhere => true,
        }
    }

    #[inline]
    pub(super) fn record_evaluated(&mut self, child: NodeId, context: Context) {
        if context.collects_evaluated {
            self.evaluated.push(child);
        }
    }

    /// Applies `unevaluated*` to the keys and items that are not recorded as evaluated from `first` on.
    #[inline(never)]
    pub(super) fn unevaluated<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
        first: usize,
    ) -> Result<Coverage> {
        let (subschema, known) = (self.schema.get(id), first..self.evaluated.len());
        self.evaluated[known.clone()].sort_unstable();
        let is_new =
            |evaluator: &Self, child| evaluator.evaluated[known.clone()].binary_search(&child).is_err();
        let (mut items, mut keys) =
            (self.tape.cursor(node, Kind::Array), self.tape.cursor(node, Kind::Object));
        self.spend_on(items.remaining() + keys.remaining());
        while let Some(schema) = subschema.unevaluated_items
            && let Some(item) = items.item(&self.tape)
        {
            if is_new(self, item) {
                self.apply_to_value::<THOROUGH>(schema, item)?;
                self.record_evaluated(item, context);
            }
        }
        let for_keys = subschema.unevaluated_properties.filter(|_| self.tape.kind(node) == Kind::Object);
        while let Some(schema) = for_keys
            && let Some(key) = keys.key(&self.tape)
        {
            if is_new(self, key) {
                self.other_key::<THOROUGH>(id, "unevaluatedProperties", schema, key, context)?;
            }
        }
        Ok(Coverage::default().with_other_keys(self.schema.other_keys(for_keys)))
    }
}
