//! Ajv with `coerceTypes` or `removeAdditional`. It edits in place and never takes an edit back, so order matters:
//! `type`, `$ref`, `const` and `enum`, the other applicators, and last the keywords of the value's own kind.

use crate::{
    closing::{Mark, Role},
    double,
    eval::{Cause, Context, Evaluator, Halt, Shape, Step, union::Attempt},
    json::{Change, Kind, NodeId, quote},
    runtime::{Runtime, Surprise, javascript},
    schema::{Draft, InPlace, SchemaId, Union},
};

impl<'schema> Evaluator<'schema> {
    pub(super) fn apply_as_ajv(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        let (subschema, mut shape) = (self.schema.get(id), Shape::default());
        if runtime == Runtime::AjvCoerce && !subschema.never && !self.has_type(subschema, node) {
            self.coerce(id, node)?;
        }
        if !subschema.types.has(self.tape.kind(node)) {
            self.other_type::<true>(id, subschema, node)?;
        }
        let mut rules: Vec<_> = subschema.in_place.iter().collect();
        rules.sort_by_key(|rule| match rule {
            InPlace::Ref(_) => (0, 0),
            InPlace::Not(_) => (1, 0),
            InPlace::Union(union) => (2, u32::from(union.exclusive)),
            InPlace::AllOf(branch) => (3, self.schema.get(*branch).location.node),
            InPlace::If(_) => (4, 0),
            InPlace::Dependent { .. } => (5, 0),
        });
        let mut choices = Some(&subschema.choices);
        let edits = self.tape.edits().len();
        for rule in rules.into_iter().map(Some).chain([None]) {
            for choices in choices.take_if(|_| !matches!(rule, Some(InPlace::Ref(_)))).into_iter().flatten() {
                self.choices::<true>(id, subschema, choices, node)?;
            }
            let Some(rule) = rule else { break };
            shape.add(self.in_place_as_ajv(id, rule, node, context)?, true);
        }
        // These look at the value in the middle of its own edits.
        let looks_midway = subschema.array.as_ref().is_some_and(|rules| rules.contains.is_some())
            && self.tape.kind(node) == Kind::Array
            || subschema.object.as_ref().is_some_and(|rules| {
                rules.names.is_some_and(|names| !self.schema.get(names).kinds.has(Kind::String))
            });
        if looks_midway {
            return self.give_up(Halt::NoModel(
                id,
                if self.tape.kind(node) == Kind::Array { "contains" } else { "propertyNames" },
            ));
        }
        shape.add(self.own_keywords::<true>(id, subschema, node, context)?, true);
        if runtime == Runtime::AjvStrip {
            self.remove_additional(id, node);
        }
        let depends = subschema.in_place.iter().any(|rule| matches!(rule, InPlace::Dependent { trigger, .. } if self.tape.sent_keys(node).any(|key| *self.tape.text(key) == **trigger)))
            || (runtime == Runtime::AjvStrip && subschema.object.as_ref().is_some_and(|rules| !rules.needs.is_empty()));
        if depends && self.tape.edits().len() > edits {
            return self.give_up(Halt::NoModel(id, "dependencies"));
        }
        Ok(shape)
    }

    fn in_place_as_ajv(
        &mut self,
        id: SchemaId,
        rule: &'schema InPlace,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        match rule {
            InPlace::Union(union) => self.union_as_ajv(id, union, node, context),
            InPlace::Not(inner) => {
                if self.ask_as_ajv(id, "not", *inner, node)? {
                    self.fail::<true>(id, node, |_| Cause::Not)?;
                }
                Ok(Shape::default())
            }
            // An `if` with nothing to choose between is not run.
            InPlace::If(rule)
                if rule.then.iter().chain(&rule.otherwise).all(|&branch| self.is_always_valid(branch)) =>
            {
                Ok(Shape::default())
            }
            InPlace::If(rule) => {
                self.trail.push(Mark { node, role: Role::Names(rule.test) });
                let branch =
                    if self.ask_as_ajv(id, "if", rule.test, node)? { rule.then } else { rule.otherwise };
                branch.map_or(Ok(Shape::default()), |branch| self.apply::<true>(branch, node, context))
            }
            InPlace::Ref(reference) => {
                let before = (self.tape.kind(node), self.tape.edits().len());
                let shape = self.in_place::<true>(id, rule, node, context)?;
                // A target that is compiled apart converts its own copy of a scalar, and its caller goes on with the old one.
                let target = self.schema.get(reference.target);
                let tape = self.schema.tape(target);
                let is_apart =
                    || tape.source()[tape.node(target.location.node).span().bytes()].contains("$ref");
                if !before.0.is_container() && self.tape.edits().len() > before.1 && is_apart() {
                    return self.give_up(Halt::NoModel(id, "$ref"));
                }
                Ok(shape)
            }
            _ => self.in_place::<true>(id, rule, node, context),
        }
    }

    /// A question stops at its first failure, so which of its edits were made is known only if it has none of one or the other.
    fn ask_as_ajv(
        &mut self,
        id: SchemaId,
        keyword: &'static str,
        question: SchemaId,
        node: NodeId,
    ) -> Step<bool> {
        let start = self.checkpoint();
        self.apply::<true>(question, node, Context::default())?;
        let passes = self.faults.split_off(start.faults).is_empty();
        self.forget(start);
        let has_union = || self.schema.possible(question).len() > 1;
        match self.tape.edits().len() > start.edits && (!passes || has_union()) {
            true => self.give_up(Halt::NoModel(id, keyword)),
            false => Ok(passes),
        }
    }

    fn union_as_ajv(&mut self, id: SchemaId, union: &Union, node: NodeId, context: Context) -> Step<Shape> {
        // The newer classes run every branch of an `anyOf`, to learn what was evaluated.
        let runs_all = union.exclusive || self.schema.draft >= Draft::Draft2019;
        if !runs_all && union.branches.iter().any(|&branch| self.is_always_valid(branch)) {
            return Ok(Shape::default());
        }
        let (mut shape, mut passing, mut failed, edits) =
            (Shape::default(), Vec::new(), Vec::new(), self.tape.edits().len());
        for (index, &branch) in union.branches.iter().enumerate() {
            let (start, was_decided) = (self.checkpoint(), !passing.is_empty());
            let found = self.apply::<true>(branch, node, context)?;
            let has_edited = self.tape.edits().len() > start.edits;
            if was_decided && !union.exclusive && has_edited {
                return self.give_up(Halt::NoModel(id, "anyOf"));
            }
            if self.faults.len() > start.faults {
                failed.push(Attempt::failed(
                    index,
                    self.faults.split_off(start.faults),
                    self.trail.split_off(start.trail),
                ));
                self.surprises.extend(has_edited.then_some((node, Surprise::AjvKeepsFailedBranch)));
                continue;
            }
            shape.add(found, true);
            passing.push(index);
            if !runs_all || (union.exclusive && passing.len() == 2) {
                break;
            }
        }
        if self.tape.edits()[edits..].iter().any(|edit| edit.after.change == Some(Change::Dropped)) {
            self.surprise(node, Surprise::AjvStripsInBranch);
        }
        match passing[..] {
            [] => return Ok(self.blame(id, union, node, context, failed)),
            [first, second] if union.exclusive => {
                self.fail::<true>(id, node, |_| Cause::Ambiguous { first, second })?
            }
            _ => {}
        }
        Ok(shape)
    }

    fn is_always_valid(&self, id: SchemaId) -> bool {
        let (subschema, dialect) = (self.schema.get(id), self.schema.dialect(id));
        let tape = self.schema.tape(subschema);
        let is_rule = |name| {
            matches!(name, "$ref" | "$comment" | "nullable")
                || dialect.keyword(name).is_some_and(|keyword| keyword.asserts())
        };
        !subschema.never && !tape.keys(subschema.location.node).any(|key| is_rule(tape.text(key)))
    }

    /// Converts to the first listed type that the value can become.
    fn coerce(&mut self, id: SchemaId, node: NodeId) -> Step {
        let kind = self.tape.kind(node);
        if kind.is_container() {
            return Ok(());
        }
        let (text, number) = (self.tape.text(node), javascript::number(&self.tape, node));
        let is_falsy = !javascript::boolean(&self.tape, node);
        let is_numeric = !kind.is_number() && !text.is_empty() && !number.is_nan();
        let convert = |name: &&str| match *name {
            "string" if kind == Kind::Null => Some(quote("")),
            "string" => javascript::string(&self.tape, node).map(|text| quote(&text)),
            "number" if is_numeric => Some(double::to_text(number)),
            "integer" if is_numeric && (number.fract() == 0.0 || number.is_infinite()) => {
                Some(double::to_text(number))
            }
            "boolean" if kind == Kind::String => matches!(text, "true" | "false").then(|| text.to_owned()),
            "boolean" => (number == 0.0 || number == 1.0).then(|| (number == 1.0).to_string()),
            "null" if is_falsy => Some("null".to_owned()),
            _ => None,
        };
        match self.listed_types(id).iter().find_map(convert) {
            Some(json) if json.ends_with("Infinity") => return self.give_up(Halt::OddValue(id, node)),
            Some(json) => self.convert_to(
                id,
                node,
                &json,
                Some(if kind == Kind::Null { Surprise::AjvCoercesNull } else { Surprise::AjvCoerces }),
            ),
            None => {}
        }
        Ok(())
    }

    /// Beside `properties` or `additionalProperties`, every key that this one subschema does not list goes.
    fn remove_additional(&mut self, id: SchemaId, node: NodeId) {
        let subschema = self.schema.get(id);
        let has_properties = self.schema.has_key(id, "properties");
        let Some(rules) =
            subschema.object.as_ref().filter(|rules| has_properties || rules.additional.is_some())
        else {
            return;
        };
        let others: Vec<_> = self
            .tape
            .keys(node)
            .filter(|&key| rules.declared_schemas(self.tape.text(key), &self.matcher).next().is_none())
            .collect();
        if !others.is_empty() && rules.additional.is_some_and(|others| !self.schema.get(others).never) {
            self.surprise(node, Surprise::AjvStripsMap);
        }
        others.into_iter().for_each(|key| self.tape.hide(key, Change::Dropped, id));
    }
}
