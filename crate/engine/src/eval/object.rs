//! The keywords of objects, and `unevaluated*`.

use super::{Cause, Context, Evaluator, Lift, Shape, Step, Stop};
use crate::{
    closing::{Mark, Role, key_bit},
    json::{Kind, NodeId, value_of},
    runtime::Runtime,
    schema::{Counts, ObjectRules, SchemaId, Subschema},
};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn object<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        self.trail.push(Mark { node, role: Role::Applies(id) });
        let Some(rules) = &subschema.object else { return Ok(Shape::default()) };
        if !THOROUGH && rules.is_usual && !context.has(Context::COLLECTING) {
            self.members::<false, true>(id, rules, node, context)
        } else {
            self.any_object::<THOROUGH>(id, rules, node, context)
        }
    }

    #[inline(never)]
    fn any_object<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        let shape = self.members::<THOROUGH, false>(id, rules, node, context)?;
        for needs in &rules.needs {
            if self.tape.get(node, &needs.trigger).is_some() {
                let names = needs.names.iter().map(|name| &**name);
                self.demand::<THOROUGH>(id, node, needs.keyword, Some(&needs.trigger), names)?;
            }
        }
        if rules.count != Counts::default() {
            let count = self.tape.keys(node).count();
            self.count::<THOROUGH>(id, node, rules.count, count, ["minProperties", "maxProperties"])?;
        }
        Ok(shape)
    }

    /// Goes through the keys. `USUAL` leaves out what [most objects](ObjectRules::is_usual) have no need of.
    #[inline(always)]
    fn members<const THOROUGH: bool, const USUAL: bool>(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        let context = if USUAL { context.without(Context::COLLECTING) } else { context };
        let by_name_alone = USUAL
            || (rules.patterns.is_empty()
                && rules.names.is_none()
                && !context.has(Context::COLLECTING)
                && self.editing_runtime::<THOROUGH>().is_none());
        let (mut keys, mut required, mut undeclared) = (self.tape.cursor_inside(node), 0, 0);
        self.spend_on(keys.remaining());
        // In a map, no key needs looking up.
        if USUAL && rules.properties.is_empty() {
            keys.skip_values(&self.tape, rules.others_plain_for.0);
            undeclared = u32::MAX;
        }
        while let Some((key, [name, value])) = keys.sent_member(&self.tape) {
            if name.hidden {
                continue;
            }
            let (property, kind) = (rules.find_quickly(&self.tape, key, name), value.kind);
            if THOROUGH && self.read_null_as_absent(rules, key) {
                continue;
            }
            let mut handed_down = false;
            if let Some(property) = property {
                required += usize::from(property.required);
                if by_name_alone && property.plain_for.has(kind) {
                    continue;
                }
                if let Some(schema) = property.schema {
                    self.hand_down::<THOROUGH>(schema, value_of(key), kind)?;
                    handed_down = true;
                }
            }
            if !by_name_alone {
                handed_down |= self.by_patterns::<THOROUGH>(id, rules, key)?;
            }
            if !handed_down && property.is_none() {
                // Keys come and go in a thorough walk, which therefore trusts only a subschema that declares them all.
                undeclared |= if THOROUGH { u32::MAX } else { key_bit(&keys) };
            }
            if handed_down {
                self.note_evaluated(key, context);
            } else if !(by_name_alone && rules.others_plain_for.has(kind))
                && let Some(schema) = rules.additional
            {
                self.other_key::<THOROUGH>(id, "additionalProperties", schema, key, context)?;
            }
            if !by_name_alone
                && let Some(names) = rules.names
                && !self.fits_name(names, key)
            {
                self.fail::<THOROUGH>(id, key, |_| Cause::KeyName)?;
            }
        }
        if required < rules.required {
            if !THOROUGH {
                return Err(Stop);
            }
            let names =
                rules.properties.iter().filter(|property| property.required).map(|property| &*property.name);
            self.demand::<THOROUGH>(id, node, "required", None, names)?;
        }
        let mut shape = Shape::of((!undeclared).into());
        shape.add(Shape::LISTED, rules.lists_keys);
        shape.add(Shape::for_others(rules.others), true);
        Ok(shape)
    }

    #[inline(always)]
    fn fits_name(&mut self, names: SchemaId, key: NodeId) -> bool {
        self.schema.get(names).plain_for.has(Kind::String) || self.descend_quickly(names, key).is_ok()
    }

    /// Applies `patternProperties` to one key, and says whether any pattern matches it.
    #[inline(never)]
    fn by_patterns<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        key: NodeId,
    ) -> Step<bool> {
        let mut matched = false;
        for (pattern, schema) in &rules.patterns {
            if self.matches(id, pattern, key)? {
                self.descend::<THOROUGH>(*schema, value_of(key))?;
                matched = true;
            }
        }
        Ok(matched)
    }

    /// Fails once for each of `names` that the object lacks.
    #[inline(never)]
    fn demand<'name, const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        keyword: &'static str,
        trigger: Option<&str>,
        names: impl Iterator<Item = &'name str>,
    ) -> Step {
        for name in names {
            if self.tape.get(node, name).is_none() {
                let trigger = || trigger.map(Into::into);
                self.fail::<THOROUGH>(id, node, |_| Cause::Missing {
                    keyword,
                    names: vec![name.into()],
                    trigger: trigger(),
                })?;
            }
        }
        Ok(())
    }

    /// Applies `additionalProperties` or `unevaluatedProperties` to one key.
    #[inline(always)]
    fn other_key<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        keyword: &'static str,
        schema: SchemaId,
        key: NodeId,
        context: Context,
    ) -> Step {
        // Ajv removes such a key, whatever the schema says of it.
        if THOROUGH && self.policy.runtime == Some(Runtime::AjvStrip) {
            return Ok(());
        }
        if !self.schema.get(schema).never {
            self.descend::<THOROUGH>(schema, value_of(key))?;
        } else if self.is_lifted(context) {
            return Ok(());
        } else {
            self.fail::<THOROUGH>(id, key, |_| Cause::ExtraKey { keyword })?;
        }
        self.note_evaluated(key, context);
        Ok(())
    }

    fn is_lifted(&self, context: Context) -> bool {
        match self.policy.lift {
            Lift::Nowhere => false,
            Lift::WhereForced => context.has(Context::FORCED_OPEN),
            Lift::Everywhere => true,
        }
    }

    #[inline(always)]
    pub(super) fn note_evaluated(&mut self, child: NodeId, context: Context) {
        if context.has(Context::COLLECTING) {
            self.evaluated.push(child);
        }
    }

    /// Applies `unevaluated*` to the children that nothing recorded from `first` on has evaluated.
    #[inline(never)]
    pub(super) fn unevaluated<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
        first: usize,
    ) -> Step<Shape> {
        let known = first..self.evaluated.len();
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
                self.descend::<THOROUGH>(schema, item)?;
                self.note_evaluated(item, context);
            }
        }
        let schema = subschema.unevaluated_properties.filter(|_| self.tape.kind(node) == Kind::Object);
        while let Some(schema) = schema
            && let Some(key) = keys.key(&self.tape)
        {
            if is_new(self, key) {
                self.other_key::<THOROUGH>(id, "unevaluatedProperties", schema, key, context)?;
            }
        }
        Ok(Shape::for_others(self.schema.others(schema)))
    }
}
