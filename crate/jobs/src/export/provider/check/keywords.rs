//! The conditions that a provider sets on the keywords that it takes.

use ajar_engine::{
    json::{Kind, NodeId},
    schema::{InPlace, Keyword, Location, SchemaId},
};

use super::{CauseKind, Measure, Support, walk::Walk};
use crate::export::provider::rules::LONG_ENUM;

impl Walk<'_, '_> {
    pub fn keyword(&mut self, node: NodeId, name: &str, value: NodeId) {
        let (tape, rules) = (self.tape, self.rules);
        let siblings = tape.members(node).filter(|sibling| sibling.value != value);
        match (name, tape.string(value)) {
            ("enum", _) => {
                self.literals(&tape.items(value).collect::<Vec<_>>(), value);
                self.count(Measure::EnumValues, tape.items(value).count(), value);
            }
            ("const", _) => self.literals(&[value], value),
            ("format", Some(format)) if self.has_type(node, "string") => {
                self.add(value, rules.format(format), CauseKind::Format { format: format.to_owned() });
            }
            ("pattern", Some(pattern)) => {
                if let Some((feature, support)) = rules.pattern_obstacle(pattern) {
                    self.add(value, support, CauseKind::Pattern { feature: feature.to_owned() });
                }
            }
            ("minItems", _) if tape.kind(value).is_number() => {
                let limit = rules.largest_min_items;
                if tape.text(value).parse().is_ok_and(|count: f64| count as usize > limit) {
                    self.add(value, Support::Refused, CauseKind::MinItems { limit });
                }
            }
            ("items", _) if tape.kind(value) == Kind::Array => {
                let support = rules.support("prefixItems");
                self.add(
                    value,
                    if support.is_kept() { Support::Unconfirmed } else { support },
                    CauseKind::Tuple,
                );
            }
            ("$defs" | "definitions", _) => {
                tape.members(value)
                    .for_each(|key| self.count(Measure::Characters, key.name.chars().count(), key.value));
            }
            ("anyOf", _) => {
                for sibling in siblings.filter(|key| Keyword::named(key.name).is_some_and(Keyword::asserts)) {
                    let keyword = sibling.name.to_owned();
                    self.add(sibling.value, rules.union_siblings, CauseKind::UnionSibling { keyword });
                }
            }
            ("allOf", _) if tape.items(value).nth(1).is_some() => {
                if self.id_at(node).is_some_and(|id| self.graph.kinds(id).is_empty()) {
                    self.add(value, Support::Refused, CauseKind::ConflictingAllOf);
                }
                let nests = |&branch: &_| {
                    ["$ref", "anyOf", "allOf"].iter().any(|key| tape.get(branch, key).is_some())
                };
                tape.items(value)
                    .filter(nests)
                    .for_each(|branch| self.add(branch, Support::Refused, CauseKind::NestedAllOf));
            }
            ("$ref", Some(address)) => {
                for sibling in siblings.filter(|key| !key.name.starts_with('$') && key.name != "definitions")
                {
                    let support = match sibling.name {
                        "description" => rules.description_beside_reference,
                        _ => rules.others_beside_reference,
                    };
                    self.add(
                        sibling.value,
                        support,
                        CauseKind::ReferenceSibling { keyword: sibling.name.to_owned() },
                    );
                }
                self.reference(node, value, address);
            }
            _ => {}
        }
    }

    fn id_at(&self, node: NodeId) -> Option<SchemaId> {
        self.graph.id_at(Location { document: 0, node })
    }

    fn reference(&mut self, node: NodeId, value: NodeId, address: &str) {
        let (schema, id) = (self.graph.schema, self.id_at(node));
        let target = id.into_iter().flat_map(|id| &schema.get(id).in_place).find_map(|rule| match rule {
            InPlace::Ref(reference) => Some(reference.target),
            _ => None,
        });
        let is_sent = target.is_some_and(|target| schema.get(target).location.document == 0);
        let is_local = address.starts_with('#') || (is_sent && self.rules.keeps("$id"));
        if schema.is_a_component() || !is_local {
            self.add(value, Support::Refused, CauseKind::ExternalReference);
        }
        if let (Some(cycles), Some(id), Some(target)) = (&self.cycles, id, target)
            && cycles.joins(id, target)
        {
            self.add(value, Support::Refused, CauseKind::Recursion);
        }
    }

    /// The values of an `enum` or `const`, which is written at `place`.
    fn literals(&mut self, values: &[NodeId], place: NodeId) {
        let tape = self.tape;
        if let Some(&value) =
            values.iter().find(|&&value| !self.rules.literals.allow(&tape.excerpt(value, 8)))
        {
            // Gemini's SDK writes integers in quotes, and they are read as integers.
            let is_quoted = tape.kind(value).is_number() && self.source(value).starts_with(['"', '\'']);
            let support = if is_quoted { Support::Unconfirmed } else { Support::Refused };
            self.add(value, support, CauseKind::Literal { value: tape.excerpt(value, 40) });
        }
        let length = |&value: &NodeId| {
            tape.string(value).map_or_else(|| tape.to_json(value).len(), |text| text.chars().count())
        };
        let characters = values.iter().map(length).sum();
        self.count(Measure::Characters, characters, place);
        if values.len() > LONG_ENUM {
            self.reach(Measure::LongEnum, characters, place);
        }
    }
}
