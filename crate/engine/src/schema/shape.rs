//! What can be said of compiled subschemas without a payload: what they reach, name and fix.

use hashbrown::{HashMap, HashSet};

use super::{InPlace, Property, Schema, SchemaId, Subschema, Tag, Types, Union};
use crate::json::Value;

impl InPlace {
    /// The subschemas that may apply through this rule. `not` declares nothing, so it has none.
    pub fn branches(&self) -> impl Iterator<Item = SchemaId> {
        let (some, many): (_, &[SchemaId]) = match self {
            Self::Ref(reference) => ([Some(reference.target), None, None], &[]),
            Self::AllOf(schema) | Self::Dependent { schema, .. } => ([Some(*schema), None, None], &[]),
            Self::Union(union) => ([None; 3], &union.branches),
            Self::If(rule) => ([Some(rule.test), rule.then, rule.otherwise], &[]),
            Self::Not(_) => ([None; 3], &[]),
        };
        some.into_iter().flatten().chain(many.iter().copied())
    }

    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Ref(reference) => reference.keyword,
            Self::AllOf(_) => "allOf",
            Self::Union(union) => union.keyword(),
            Self::Dependent { .. } => "dependencies",
            Self::If(_) => "if",
            Self::Not(_) => "not",
        }
    }

    pub fn always_applies(&self) -> bool {
        match self {
            Self::Ref(reference) => reference.anchor.is_none(),
            rule => matches!(rule, Self::AllOf(_)),
        }
    }
}

impl Schema {
    /// `start` and every subschema that may apply to the same value.
    pub fn possible(&self, start: SchemaId) -> Vec<SchemaId> {
        self.reach(start, |_| true)
    }

    /// `start` and every subschema that is sure to apply to the same value.
    pub fn certain(&self, start: SchemaId) -> Vec<SchemaId> {
        self.reach(start, InPlace::always_applies)
    }

    fn reach(&self, start: SchemaId, follows: fn(&InPlace) -> bool) -> Vec<SchemaId> {
        let (mut found, mut seen, mut next) = (vec![start], HashSet::new(), 0);
        while let Some(&id) = found.get(next) {
            let branches =
                self.get(id).in_place.iter().filter(|rule| follows(rule)).flat_map(InPlace::branches);
            found.extend(branches.filter(|&branch| branch != start && seen.insert(branch)));
            next += 1;
        }
        found
    }

    /// Every subschema that one holds or may refer to.
    pub fn parts(&self, id: SchemaId) -> Vec<SchemaId> {
        let subschema = self.get(id);
        let mut parts = subschema.questions();
        parts.extend(subschema.other_keys().chain(subschema.unevaluated_items));
        parts.extend(subschema.array.iter().flat_map(|rules| rules.prefix.iter().copied().chain(rules.rest)));
        parts.extend(self.properties([id]).filter_map(|property| property.schema));
        parts.extend(subschema.object.iter().flat_map(|rules| &rules.patterns).map(|pattern| pattern.1));
        for rule in &subschema.in_place {
            parts.extend(rule.branches().chain(self.dynamic_targets(rule)));
        }
        parts
    }

    /// Whether a rule is a dynamic reference with more than one possible target.
    pub fn is_open_ended(&self, rule: &InPlace) -> bool {
        self.dynamic_targets(rule).nth(1).is_some()
    }

    /// Every subschema that a dynamic reference may lead to.
    pub fn dynamic_targets(&self, rule: &InPlace) -> impl Iterator<Item = SchemaId> {
        let name = if let InPlace::Ref(reference) = rule { reference.anchor.as_ref() } else { None };
        name.into_iter()
            .flat_map(|name| self.dynamic_anchors.iter().flatten().filter(move |anchor| anchor.0 == *name))
            .map(|anchor| anchor.1)
    }

    /// The keys that the top object may have, each once.
    pub fn top_keys(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        self.properties(self.possible(Self::ROOT))
            .map(|key| &*key.name)
            .filter(move |name| seen.insert(*name))
    }

    /// The keys that these subschemas name in `properties` or `required`.
    pub fn properties(&self, ids: impl IntoIterator<Item = SchemaId>) -> impl Iterator<Item = &Property> {
        ids.into_iter().filter_map(|id| self.get(id).object.as_ref()).flat_map(|rules| &rules.properties)
    }

    /// The keys that a subschema always ties to a `const` or `enum`, each with the subschema that holds it.
    pub fn fixed_keys(&self, id: SchemaId) -> impl Iterator<Item = (&str, SchemaId)> {
        self.properties(self.certain(id)).filter_map(|property| {
            let schema = property.schema?;
            let fixes = |&id: &SchemaId| !self.get(id).choices.is_empty();
            let fixed = match self.get(schema).in_place.is_empty() {
                true => Some(schema).filter(fixes),
                false => self.certain(schema).into_iter().find(fixes),
            };
            Some((&*property.name, fixed?))
        })
    }

    /// The values that a subschema's `const` or `enum` allows, as JSON.
    pub fn allowed_values(&self, id: SchemaId) -> impl Iterator<Item = String> {
        let subschema = self.get(id);
        let values = subschema.choices.iter().take(1).flat_map(|choices| &choices.values);
        values.map(|&value| self.tape(subschema).excerpt(value, 60))
    }

    /// Whether any subschema has `additionalProperties: false` or `unevaluatedProperties: false`.
    pub fn forbids_keys(&self) -> bool {
        self.subschemas.iter().flat_map(Subschema::other_keys).any(|id| self.get(id).never)
    }

    #[inline(always)]
    pub fn tag<'a>(&self, union: &'a Union) -> Option<&'a Tag> {
        union.tag.get_or_init(|| self.find_tag(union)).as_ref()
    }

    /// The subschema whose `const` or `enum` the tag must meet in one branch.
    #[inline(always)]
    pub fn tag_schema(&self, union: &Union, branch: usize) -> Option<SchemaId> {
        self.tag(union)?.schemas[branch]
    }

    /// The key that the most branches fix to differing values, if at least two do.
    #[cold]
    fn find_tag(&self, union: &Union) -> Option<Tag> {
        let may_have_keys =
            |&&id: &&SchemaId| self.get(id).object.is_some() || !self.get(id).in_place.is_empty();
        union.branches.iter().filter(may_have_keys).nth(1)?;
        let mut candidates: Vec<(&str, Vec<(usize, SchemaId)>)> = Vec::new();
        let mut by_name = HashMap::new();
        for (index, &branch) in union.branches.iter().enumerate() {
            for (name, schema) in self.fixed_keys(branch) {
                let slot = *by_name.entry(name).or_insert_with(|| {
                    candidates.push((name, Vec::new()));
                    candidates.len() - 1
                });
                // A base and its extension may both fix the key, and the narrower one is the tag.
                let size = |id: SchemaId| self.get(id).choices[0].values.len();
                match candidates[slot].1.last_mut() {
                    Some(last) if last.0 == index => {
                        last.1 = std::cmp::min_by_key(last.1, schema, |&id| size(id))
                    }
                    _ => candidates[slot].1.push((index, schema)),
                }
            }
        }
        let variety = |uses: &[(usize, SchemaId)]| {
            let first_values = uses.iter().map(|&(_, id)| {
                let subschema = self.get(id);
                subschema.choices[0]
                    .values
                    .first()
                    .map(|&value| Value { tape: self.tape(subschema), node: value })
            });
            first_values.collect::<HashSet<_>>().len()
        };
        let scored = candidates
            .iter()
            .rev()
            .filter(|(_, uses)| uses.len() > 1)
            .map(|entry| (variety(&entry.1), entry));
        let (_, (name, uses)) =
            scored.filter(|(variety, _)| *variety > 1).max_by_key(|(variety, _)| *variety)?;
        let mut schemas = vec![None; union.branches.len()];
        for &(index, schema) in uses {
            schemas[index] = Some(schema);
        }
        Some(Tag { name: (*name).into(), schemas })
    }
}

impl Subschema {
    /// Whether it checks anything itself, apart from applying other subschemas in place.
    pub fn has_own_rules(&self) -> bool {
        self.types != Types::ALL
            || self.admits_null
            || !self.choices.is_empty()
            || !self.number.is_empty()
            || self.string.is_some()
            || self.array.is_some()
            || self.object.is_some()
            || self.unevaluated_items.or(self.unevaluated_properties).is_some()
    }

    /// The subschemas that it asks about and does not apply: `not`, `if`, `contains` and `propertyNames`.
    pub fn questions(&self) -> Vec<SchemaId> {
        let in_place = self.in_place.iter().filter_map(|rule| match rule {
            InPlace::Not(inner) => Some(*inner),
            InPlace::If(rule) => Some(rule.test),
            _ => None,
        });
        let contains = self.array.as_ref().and_then(|rules| rules.contains.as_ref()).map(|rule| rule.schema);
        in_place.chain(contains).chain(self.object.as_ref().and_then(|rules| rules.names)).collect()
    }

    /// Its `additionalProperties` and `unevaluatedProperties`.
    pub fn other_keys(&self) -> impl Iterator<Item = SchemaId> + use<> {
        self.object.as_ref().and_then(|rules| rules.additional).into_iter().chain(self.unevaluated_properties)
    }
}
