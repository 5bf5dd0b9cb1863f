//! Zod and Pydantic, which run a model and not a schema. docs/runtimes.md says which model a schema stands for.

use super::Fit;
use crate::{
    closing::{Mark, Role},
    double,
    eval::{Cause, Context, Evaluator, Halt, Shape, Step},
    json::{Change, Decimal, Kind, NodeId, quote},
    runtime::{
        Library, Runtime, Surprise, formats, javascript,
        pydantic::{self, Parsed},
    },
    schema::{InPlace, ObjectRules, SchemaId, Subschema},
};

impl<'schema> Evaluator<'schema> {
    /// `only` is one of the types in a list, which is a union of them.
    pub(super) fn apply_as_model(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        node: NodeId,
        only: Option<&'static str>,
    ) -> Step<Shape> {
        let subschema = self.schema.get(id);
        if let Some(keyword) =
            self.unmodelled(id, subschema, node).or_else(|| self.ambiguous(runtime, id, node))
        {
            return self.give_up(Halt::NoModel(id, keyword));
        }
        if self.tape.kind(node) == Kind::Null && subschema.admits_null {
            return Ok(Shape::default());
        }
        if let Some(rule) = subschema.in_place.first().filter(|_| subschema.object.is_none()) {
            self.trail.extend(
                (self.tape.kind(node) == Kind::Object).then_some(Mark { node, role: Role::Applies(id) }),
            );
            return match rule {
                InPlace::Union(union) => self.union_as_model(runtime, id, union, node),
                _ => self.in_place::<true>(id, rule, node, Context::default()),
            };
        }
        if subschema.never || !subschema.choices.is_empty() {
            return self.literal(runtime, id, subschema, node).map(|()| Shape::default());
        }
        let listed = self.listed_types(id);
        let name = match (only, listed.as_slice()) {
            (Some(name), _) | (None, &[name]) => name,
            (None, []) if subschema.object.is_some() => "object",
            (None, []) => {
                self.fit.floor(Fit::STRICT);
                return Ok(Shape::default());
            }
            (None, _) => return self.types_as_model(runtime, id, &listed, node),
        };
        let fits = match runtime.library() {
            Library::Zod => self.take_as_zod(runtime, id, name, node)?,
            _ => self.take_as_pydantic(runtime, id, name, node)?,
        };
        if !fits {
            return Ok(Shape::default());
        }
        let shape = self.own_keywords::<true>(id, subschema, node, Context::default())?;
        if let Some(rules) = subschema.object.as_deref().filter(|rules| rules.lists_keys && name == "object")
        {
            self.finish_model(runtime, id, rules, node)?;
        }
        Ok(shape)
    }

    /// A keyword that has no counterpart in a model, where it could matter to this value.
    fn unmodelled(&self, id: SchemaId, subschema: &Subschema, node: NodeId) -> Option<&'static str> {
        let (kind, own) = (self.tape.kind(node), subschema.object.as_deref());
        let has_rules =
            !subschema.number.is_empty() || subschema.string.is_some() || subschema.array.is_some();
        let composes = match subschema.in_place.as_slice() {
            [] => None,
            [InPlace::Ref(_) | InPlace::AllOf(_) | InPlace::Union(_)]
                if own.is_none() && !has_rules && subschema.choices.is_empty() =>
            {
                let narrows = subschema.in_place[0]
                    .branches()
                    .any(|branch| !self.schema.get(branch).kinds.within(subschema.types));
                narrows.then_some("type")
            }
            // A model's object refuses any other kind of value first.
            _ if kind != Kind::Object && subschema.types.0 == Kind::Object as u8 => None,
            [.., last] => Some(last.keyword()),
        };
        let in_object = own.filter(|_| kind == Kind::Object).and_then(|rules| match rules {
            _ if !rules.patterns.is_empty() => Some("patternProperties"),
            _ if rules.needs.iter().any(|needs| self.tape.get(node, &needs.trigger).is_some()) => {
                Some(rules.needs[0].keyword)
            }
            _ if rules.count != Default::default() => Some("minProperties"),
            _ if rules.names.is_some_and(|names| !self.schema.get(names).plain_for.has(Kind::String)) => {
                Some("propertyNames")
            }
            _ if rules.properties.iter().any(|key| key.schema.is_none()) => Some("required"),
            _ if !rules.lists_keys
                && rules.additional.is_some_and(|others| self.schema.get(others).never) =>
            {
                Some("additionalProperties")
            }
            _ => None,
        });
        let in_array =
            subschema.array.as_deref().filter(|_| kind == Kind::Array).and_then(|rules| match rules {
                _ if !rules.prefix.is_empty() => Some("prefixItems"),
                _ if rules.contains.is_some() => Some("contains"),
                _ => (rules.unique && self.tape.items(node).nth(1).is_some()).then_some("uniqueItems"),
            });
        let is_untyped = subschema.choices.is_empty()
            && self.listed_types(id).is_empty()
            && (has_rules || own.is_some_and(|rules| !rules.lists_keys));
        let unevaluated =
            subschema.unevaluated_items.or(subschema.unevaluated_properties).map(|_| "unevaluatedProperties");
        composes.or(in_object).or(in_array).or(unevaluated).or(is_untyped.then_some("type"))
    }

    /// `z.enum`, `z.literal` and `Literal`, which are never coerced.
    fn literal(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        subschema: &'schema Subschema,
        node: NodeId,
    ) -> Step {
        if subschema.never {
            return self.other_type::<true>(id, subschema, node);
        }
        let (faults, tape, kind) = (self.faults.len(), self.schema.tape(subschema), self.tape.kind(node));
        let values =
            || subschema.choices.iter().flat_map(|choices| &choices.values).map(|&value| tape.kind(value));
        // Python finds `True`, `1` and `1.0` equal, and Pydantic tells them apart only in part.
        let is_numeric = |kind: Kind| kind.is_number() || kind == Kind::Boolean;
        let blurs = runtime.library() == Library::Pydantic
            && is_numeric(kind)
            && values().any(|value| is_numeric(value) && value != kind);
        if blurs || values().any(Kind::is_container) {
            return self.give_up(Halt::OddValue(id, node));
        }
        for choices in &subschema.choices {
            self.choices::<true>(id, subschema, choices, node)?;
        }
        let is_member = self.faults.len() == faults;
        if is_member {
            self.own_keywords::<true>(id, subschema, node, Context::default())?;
        }
        match is_member && (self.faults.len() > faults || !self.has_type(subschema, node)) {
            true => self.give_up(Halt::NoModel(id, subschema.choices[0].keyword)),
            false => Ok(()),
        }
    }

    /// Whether the value is, or has been made, one of the named type. If not, that is a fault.
    fn take_as_zod(&mut self, runtime: Runtime, id: SchemaId, name: &str, node: NodeId) -> Step<bool> {
        let kind = self.tape.kind(node);
        let format = Some(self.schema.keyword_text(id, "format"))
            .filter(|&format| name == "string" && crate::format::Format::named(format).is_some());
        let coerced = match name {
            _ if runtime != Runtime::ZodCoerce || is_of_type(kind, name) => None,
            "string" => {
                javascript::string(&self.tape, node).map(|text| (quote(&text), Surprise::ZodCoerceString))
            }
            "number" | "integer" => {
                Some((double::to_text(javascript::number(&self.tape, node)), Surprise::ZodCoerceNumber))
            }
            "boolean" => {
                Some((javascript::boolean(&self.tape, node).to_string(), Surprise::ZodCoerceBoolean))
            }
            _ => None,
        };
        if let Some((json, surprise)) = coerced {
            self.convert_to(id, node, &json, Some(surprise));
        }
        let is_whole = || Decimal::parse(self.tape.text(node)).is_integer();
        if !is_of_type(self.tape.kind(node), name) || (name == "integer" && !is_whole()) {
            return self.wrong_type(id, node).map(|()| false);
        }
        if name == "integer" && javascript::number(&self.tape, node).abs() > javascript::MAX_SAFE_INTEGER {
            self.surprise(node, Surprise::ZodSafeInteger);
            return self.fail::<true>(id, node, |_| Cause::Runtime).map(|()| false);
        }
        // Zod writes a format's own pattern beside it, and that is then the whole check.
        let has_pattern = self.schema.get(id).string.as_ref().is_some_and(|rules| rules.pattern.is_some());
        match format.filter(|_| !has_pattern).map(|format| formats::zod(format, self.tape.text(node))) {
            Some(None) => self.give_up(Halt::OddValue(id, node)),
            Some(Some(false)) => self.bad_format(id, node),
            _ => Ok(true),
        }
    }

    fn take_as_pydantic(&mut self, runtime: Runtime, id: SchemaId, name: &str, node: NodeId) -> Step<bool> {
        let (kind, is_strict, format) = (
            self.tape.kind(node),
            runtime == Runtime::PydanticStrict,
            self.schema.keyword_text(id, "format"),
        );
        if name == "string" && crate::format::Format::named(format).is_some() {
            // Pydantic prints every URL type with a `minLength` of 1, and `HttpUrl` with a `maxLength` of 2083 too.
            let lengths = ["minLength", "maxLength"].map(|name| self.schema.keyword_text(id, name));
            let is_url = format == "uri" && matches!(lengths, ["1", "" | "2083"]);
            let has_bounds = self.schema.get(id).string.as_ref().is_some_and(|rules| {
                rules.pattern.is_some() || (rules.length != Default::default() && !is_url)
            });
            let parsed = match self.tape.string(node) {
                _ if has_bounds || !formats::is_modelled(format) => {
                    return self.give_up(Halt::NoModel(id, "format"));
                }
                Some(text) => formats::pydantic(format, text, is_strict),
                // A number may be a count of seconds, or an address.
                None if kind.is_number() && !is_strict && matches!(format, "date" | "date-time" | "time") => {
                    Parsed::Unknown
                }
                None if format == "ipv4" => Parsed::Unknown,
                None => return self.wrong_type(id, node).map(|()| false),
            };
            self.fit.floor(match format {
                "uuid" => 0,
                "uri" => Fit::LAX,
                "date-time" if self.tape.text(node).len() == "2000-01-01".len() => Fit::LAX,
                "date" if self.tape.text(node).len() > "2000-01-01".len() => Fit::LAX,
                _ => Fit::STRICT,
            });
            return match parsed {
                Parsed::Is(json) if json == self.tape.to_json(node) => Ok(true),
                Parsed::Is(json) => {
                    self.convert_to(id, node, &json, None);
                    Ok(true)
                }
                Parsed::Refused => self.bad_format(id, node),
                Parsed::Unknown => self.give_up(Halt::OddValue(id, node)),
            };
        }
        if is_of_type(kind, name) && !(name == "integer" && kind == Kind::Decimal) {
            // A string from JSON is never an exact match, and that goes for the keys of a `dict` too.
            let is_dict = !self.schema.get(id).object.as_ref().is_some_and(|rules| rules.lists_keys);
            let has_strings = name == "string" || (is_dict && self.tape.keys(node).next().is_some());
            if has_strings || (name == "number" && kind == Kind::Integer) {
                self.fit.floor(Fit::STRICT);
            }
            return if name == "number" { self.round(node, id) } else { Ok(()) }.map(|()| true);
        }
        let parsed = match name {
            _ if is_strict => Parsed::Refused,
            "integer" => pydantic::integer(&self.tape, node),
            "number" => pydantic::float(&self.tape, node),
            "boolean" => pydantic::boolean(&self.tape, node),
            _ => Parsed::Refused,
        };
        match parsed {
            Parsed::Is(json) => {
                self.fit.floor(Fit::LAX);
                self.convert_to(
                    id,
                    node,
                    &json,
                    Some(if kind == Kind::Boolean {
                        Surprise::PydanticBoolean
                    } else {
                        Surprise::PydanticLax
                    }),
                );
                Ok(true)
            }
            Parsed::Unknown => self.give_up(Halt::OddValue(id, node)),
            Parsed::Refused => {
                if name == "integer"
                    && kind == Kind::Decimal
                    && Decimal::parse(self.tape.text(node)).is_integer()
                {
                    self.surprise(node, Surprise::PydanticStrictInteger);
                }
                self.wrong_type(id, node).map(|()| false)
            }
        }
    }

    fn bad_format(&mut self, id: SchemaId, node: NodeId) -> Step<bool> {
        self.surprise(node, Surprise::ChecksFormat);
        self.fail::<true>(id, node, |_| Cause::Format).map(|()| false)
    }

    /// Drops or refuses the keys that a model does not list, and fills in its defaults.
    fn finish_model(&mut self, runtime: Runtime, id: SchemaId, rules: &ObjectRules, node: NodeId) -> Step {
        let is_zod = runtime.library() == Library::Zod;
        let is_closed = rules.additional.is_some_and(|others| self.schema.get(others).never);
        let (listed, others): (Vec<_>, Vec<_>) =
            self.tape.keys(node).partition(|&key| rules.named(self.tape.text(key)).is_some());
        self.fit.add_fields(listed.len());
        self.fit.floor(Fit::STRICT);
        for key in others.into_iter().filter(|_| rules.additional.is_none() || (is_zod && is_closed)) {
            if matches!(runtime, Runtime::ZodStrict | Runtime::PydanticForbid) {
                self.fail::<true>(id, key, |_| Cause::ExtraKey { keyword: "properties" })?;
                continue;
            }
            self.tape.hide(key, Change::Dropped, id);
            self.surprise(
                key,
                match (is_zod, is_closed) {
                    (true, true) => Surprise::ZodStripsClosed,
                    (true, false) => Surprise::ZodStrips,
                    (false, _) => Surprise::PydanticIgnores,
                },
            );
        }
        if !is_zod && self.lacks_factory_field(id, node) {
            self.surprise(node, Surprise::PydanticFactory);
        }
        for key in rules.properties.iter().rev().filter(|key| !key.required) {
            let Some(schema) = key.schema.filter(|_| self.tape.get(node, &key.name).is_none()) else {
                continue;
            };
            let tape = self.schema.tape(self.schema.get(schema));
            if let Some(default) = tape.get(self.schema.get(schema).location.node, "default") {
                self.tape.add_default(node, &key.name, &tape.to_json(default), schema);
            }
        }
        Ok(())
    }
}

/// Any number counts here for `integer`.
fn is_of_type(kind: Kind, name: &str) -> bool {
    crate::schema::Types::NAMES
        .iter()
        .any(|known| known.0 == if name == "integer" { "number" } else { name } && known.1 & kind as u8 != 0)
}
