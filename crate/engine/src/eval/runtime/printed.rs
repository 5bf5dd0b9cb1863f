//! Schemas that Zod and Pydantic print for a model which does more than the schema says.

use crate::{
    eval::Evaluator,
    json::{Kind, NodeId},
    runtime::{
        Library, Runtime, formats,
        pydantic::{self, Parsed},
    },
    schema::{InPlace, Schema, SchemaId},
};

/// Pydantic prints a constraint on a union under its own name.
const CONSTRAINTS: [&str; 7] = ["ge", "gt", "le", "lt", "multiple_of", "min_length", "max_length"];

impl Evaluator<'_> {
    /// The keyword that may stand for either of two models, which differ on this value.
    pub(super) fn ambiguous(&self, runtime: Runtime, id: SchemaId, node: NodeId) -> Option<&'static str> {
        let (subschema, kind, library) = (self.schema.get(id), self.tape.kind(node), runtime.library());
        let has_pattern = subschema.string.as_ref().is_some_and(|rules| rules.pattern.is_some());
        if kind == Kind::String
            && !has_pattern
            && formats::is_own(library, self.schema.keyword_text(id, "format"))
        {
            return Some("format");
        }
        if library == Library::Zod {
            // By default Zod prints what comes out, so a key with a default is listed as required.
            let mut missing = self.missing(id, node).filter(|&(_, required)| required);
            let is_printed = self.schema.has_key(id, "additionalProperties")
                && self.schema.has_key(Schema::ROOT, "$schema");
            return (is_printed && missing.any(|(key, _)| self.schema.has_key(key, "default")))
                .then_some("default");
        }
        // `Decimal` prints as `float | str` does.
        let is_decimal = matches!(subschema.in_place.as_slice(), [InPlace::Union(union)] if {
            let mut types = union.branches.iter().map(|&branch| self.schema.keyword_text(branch, "type"));
            self.schema.has_key(id, "title") && types.next() == Some("number") && types.next() == Some("string")
        });
        // An `IntEnum` converts a string, and a `Literal` does not.
        let is_number_enum = || {
            matches!(self.schema.keyword_text(id, "type"), "integer" | "number")
                && self.schema.has_key(id, "enum")
                && self.schema.has_key(id, "title")
                && runtime != Runtime::PydanticStrict
        };
        match kind {
            Kind::Null => None,
            Kind::String | Kind::Boolean if is_decimal => Some("anyOf"),
            Kind::String if is_number_enum() && pydantic::float(&self.tape, node) != Parsed::Refused => {
                Some("enum")
            }
            _ => CONSTRAINTS.into_iter().chain(["contentSchema"]).find(|name| self.schema.has_key(id, name)),
        }
    }

    /// Whether an absent key looks as Pydantic prints a field with a `default_factory`: titled, with no `default`.
    pub(super) fn lacks_factory_field(&self, id: SchemaId, node: NodeId) -> bool {
        self.schema.has_key(id, "title")
            && self.missing(id, node).any(|(key, required)| {
                !required
                    && !self.schema.has_key(key, "default")
                    && (self.schema.has_key(key, "title") || self.schema.has_key(key, "$ref"))
            })
    }

    /// The subschema of each listed key that an object lacks, and whether it is required.
    fn missing(&self, id: SchemaId, node: NodeId) -> impl Iterator<Item = (SchemaId, bool)> {
        self.schema
            .properties([id])
            .filter(move |key| {
                self.tape.kind(node) == Kind::Object && self.tape.get(node, &key.name).is_none()
            })
            .filter_map(|key| Some((key.schema?, key.required)))
    }
}
