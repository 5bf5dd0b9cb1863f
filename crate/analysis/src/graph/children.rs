//! The edges of the graph: an object's keys and an array's items, and the subschemas that each is handed.

use std::collections::VecDeque;

use ajar_engine::{
    json::Kind,
    pattern::{Matcher, Pattern},
    schema::{ArrayRules, DependentRequired, InPlace, ObjectRules, Property, SchemaId, Subschema},
};
use hashbrown::HashSet;

use super::{Graph, Node, OrderedSet, Written, is_merged};

/// How many nested unions are searched for a list of keys. Past that, an object is taken to have one.
const MAX_NESTED_UNIONS: usize = 3;
/// How many subschemas are asked whether they evaluate a child. Past that, they might.
const MAX_EVALUATORS: usize = 200;

/// Some of a value's children, which are all handed the same subschemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selector<'s> {
    Key(&'s str),
    /// A key that matches this pattern and is not named.
    Matching(&'s Pattern),
    /// A key that is neither named nor matched.
    OtherKey,
    Item(usize),
    /// The items from this index on.
    ItemsFrom(usize),
}

/// What one subschema's own keywords hand to a child.
#[derive(Default)]
pub struct ChildSchemas {
    pub sure: Vec<SchemaId>,
    /// Its `unevaluatedProperties` or `unevaluatedItems`, where the value decides whether the child is evaluated.
    pub if_unevaluated: Option<SchemaId>,
}

/// Whether a child counts as evaluated, in the sense of `unevaluatedProperties` and `unevaluatedItems`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Evaluation {
    Never,
    Sometimes,
    Always,
}

impl Selector<'_> {
    pub fn parent_kind(self) -> Kind {
        if matches!(self, Self::Item(_) | Self::ItemsFrom(_)) { Kind::Array } else { Kind::Object }
    }

    /// What a subschema hands to these children by name, pattern or position.
    pub fn declared_by(self, subschema: &Subschema, matcher: &Matcher) -> Vec<SchemaId> {
        let rules = subschema.object.iter();
        match self {
            Self::Key(name) => rules.flat_map(|rules| rules.declared_schemas(name, matcher)).collect(),
            Self::Matching(pattern) => {
                let patterns = rules.flat_map(|rules| &rules.patterns);
                patterns.filter(|(own, _)| own == pattern).map(|&(_, id)| id).collect()
            }
            Self::OtherKey => Vec::new(),
            Self::Item(index) | Self::ItemsFrom(index) => {
                subschema.array.iter().filter_map(|rules| rules.item(index)).collect()
            }
        }
    }

    /// The same, or else its `additionalProperties`.
    fn evaluated_by(self, subschema: &Subschema, matcher: &Matcher) -> Vec<SchemaId> {
        let mut ids = self.declared_by(subschema, matcher);
        if ids.is_empty() && self.parent_kind() == Kind::Object {
            ids.extend(subschema.object.as_ref().and_then(|rules| rules.additional));
        }
        ids
    }

    /// A subschema's `unevaluatedProperties` or `unevaluatedItems`, whichever is for these children.
    pub fn unevaluated_of(self, subschema: &Subschema) -> Option<SchemaId> {
        match self.parent_kind() {
            Kind::Array => subschema.unevaluated_items,
            _ => subschema.unevaluated_properties,
        }
    }
}

impl<'s> Graph<'s> {
    /// Every subschema that the keywords of `id` itself may hand to a child, with the children that it is for.
    pub fn children(&self, id: SchemaId) -> impl Iterator<Item = (Selector<'s>, SchemaId)> {
        let subschema = self.schema.get(id);
        let keys = subschema.object.iter().flat_map(|rules| {
            let named = rules.properties.iter().map(|key| Selector::Key(&key.name));
            named.chain(rules.patterns.iter().map(|(pattern, _)| Selector::Matching(pattern)))
        });
        let length = subschema.array.as_ref().map_or(0, |rules| rules.prefix.len());
        let items = (0..length).map(Selector::Item).chain([Selector::ItemsFrom(length)]);
        keys.chain([Selector::OtherKey]).chain(items).flat_map(move |selector| {
            let evaluating = selector.evaluated_by(subschema, &self.matcher);
            let unevaluated = selector.unevaluated_of(subschema).filter(|_| evaluating.is_empty());
            evaluating.into_iter().chain(unevaluated).map(move |id| (selector, id))
        })
    }

    /// What the keywords of `id` itself hand to a child.
    pub fn child_schemas(&self, id: SchemaId, selector: Selector) -> ChildSchemas {
        let subschema = self.schema.get(id);
        let sure = selector.evaluated_by(subschema, &self.matcher);
        let Some(unevaluated) = selector.unevaluated_of(subschema).filter(|_| sure.is_empty()) else {
            return ChildSchemas { sure, if_unevaluated: None };
        };
        match self.evaluation_below(id, selector) {
            Evaluation::Never => ChildSchemas { sure: vec![unevaluated], if_unevaluated: None },
            Evaluation::Sometimes => ChildSchemas { sure: Vec::new(), if_unevaluated: Some(unevaluated) },
            Evaluation::Always => ChildSchemas::default(),
        }
    }

    /// Whether any subschema from `owner` down evaluates a child.
    fn evaluation_below(&self, owner: SchemaId, selector: Selector) -> Evaluation {
        let (mut pending, mut found) = (VecDeque::from([(owner, true)]), Evaluation::Never);
        for _ in 0..MAX_EVALUATORS {
            let Some((id, is_sure)) = pending.pop_front() else { return found };
            match self.evaluation(id, selector, owner) {
                Evaluation::Always if is_sure => return Evaluation::Always,
                Evaluation::Never => {}
                _ => found = Evaluation::Sometimes,
            }
            let below = self.schema.get(id).in_place.iter().flat_map(|rule| {
                let is_sure = is_sure && is_merged(rule) && !self.schema.is_open_ended(rule);
                rule.branches().map(move |branch| (branch, is_sure))
            });
            pending.extend(below.take(MAX_EVALUATORS - pending.len()));
        }
        Evaluation::Sometimes
    }

    /// Whether the keywords of `id` itself, where it applies, keep a child from the `unevaluated*` of `owner`.
    pub fn evaluation(&self, id: SchemaId, selector: Selector, owner: SchemaId) -> Evaluation {
        let subschema = self.schema.get(id);
        if !selector.evaluated_by(subschema, &self.matcher).is_empty()
            || (id != owner && selector.unevaluated_of(subschema).is_some())
        {
            return Evaluation::Always;
        }
        let is_partial = match selector {
            Selector::Matching(pattern) => subschema
                .object
                .iter()
                .flat_map(|rules| &rules.patterns)
                .any(|(own, _)| own.may_overlap(pattern)),
            Selector::Item(_) | Selector::ItemsFrom(_) => {
                subschema.array.iter().flat_map(|rules| &rules.contains).any(|contains| contains.evaluates)
            }
            Selector::Key(_) | Selector::OtherKey => false,
        };
        match is_partial || subschema.in_place.iter().any(|rule| self.schema.is_open_ended(rule)) {
            true => Evaluation::Sometimes,
            false => Evaluation::Never,
        }
    }
}

impl<'s> Node<'s> {
    /// The subschemas that a child is sure to be handed. Any key can be asked about, declared or not.
    pub fn child(&self, selector: Selector) -> Vec<SchemaId> {
        self.parts().iter().flat_map(|&id| self.graph.child_schemas(id, selector).sure).collect()
    }

    /// The keywords for objects of each part that has some.
    pub fn objects(&self) -> impl Iterator<Item = Written<&'s ObjectRules>> {
        self.each(|part| part.object.as_deref())
    }

    /// The keywords for arrays of each part that has some.
    pub fn arrays(&self) -> impl Iterator<Item = Written<&'s ArrayRules>> {
        self.each(|part| part.array.as_deref())
    }

    /// The length of the longest tuple.
    pub fn prefix_length(&self) -> usize {
        self.arrays().map(|rules| rules.value.prefix.len()).max().unwrap_or(0)
    }

    /// Each mention of a key in `properties` or `required`, part by part.
    pub fn properties(&self) -> impl Iterator<Item = &'s Property> {
        self.objects().flat_map(|rules| &rules.value.properties)
    }

    pub fn required(&self) -> impl Iterator<Item = &'s str> {
        self.properties().filter(|key| key.required).map(|key| &*key.name)
    }

    pub fn requires(&self, name: &str) -> bool {
        self.objects().any(|rules| rules.value.named(name).is_some_and(|key| key.required))
    }

    /// Each pattern of `patternProperties`, with its subschema.
    pub fn key_patterns(&self) -> impl Iterator<Item = &'s (Pattern, SchemaId)> {
        self.objects().flat_map(|rules| &rules.value.patterns)
    }

    /// The subschemas of `propertyNames`.
    pub fn name_schemas(&self) -> Vec<SchemaId> {
        self.objects().filter_map(|rules| rules.value.names).collect()
    }

    pub fn dependent_required(&self) -> impl Iterator<Item = &'s DependentRequired> {
        self.objects().flat_map(|rules| &rules.value.dependent_required)
    }

    /// Whether a part names a key, or has a pattern that matches it.
    pub fn declares(&self, name: &str) -> bool {
        self.objects().any(|Written { value: rules, .. }| {
            rules.named(name).is_some() || rules.declared_schemas(name, &self.graph.matcher).next().is_some()
        })
    }

    /// The keys that `properties` and `required` name, part by part and each once.
    pub fn keys(&self) -> OrderedSet<&'s str> {
        self.properties().map(|key| &*key.name).collect()
    }

    /// The parts in the order in which a reader meets their `properties`: a base where its `allOf` or `$ref` stands.
    pub fn in_reading_order(&self) -> Vec<SchemaId> {
        enum Visit {
            Enter(SchemaId),
            Read(SchemaId),
        }
        let (schema, mut ordered, mut entered) = (self.graph.schema, Vec::new(), HashSet::new());
        let mut pending: Vec<_> = self.parts().iter().rev().map(|&id| Visit::Enter(id)).collect();
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Read(id) => ordered.push(id),
                Visit::Enter(id) if entered.insert(id) => {
                    let subschema = schema.get(id);
                    let position = |keyword| schema.tape(subschema).get(subschema.location.node, keyword);
                    let bases = |come_first: bool| {
                        let rules = subschema.in_place.iter().rev().filter(|rule| rule.always_applies());
                        rules
                            .filter(move |rule| {
                                (position(rule.keyword()) < position("properties")) == come_first
                            })
                            .flat_map(InPlace::branches)
                            .map(Visit::Enter)
                    };
                    pending.extend(bases(false).chain([Visit::Read(id)]).chain(bases(true)));
                }
                Visit::Enter(_) => {}
            }
        }
        ordered
    }

    /// Whether it has `properties` or `patternProperties`, even empty ones.
    pub fn lists_keys(&self) -> bool {
        self.objects().any(|rules| rules.value.lists_keys)
    }

    /// Whether a part has `additionalProperties: false` or `unevaluatedProperties: false`.
    pub fn forbids_other_keys(&self) -> bool {
        self.has(|part| self.graph.forbids_other_keys(part))
    }

    /// Whether an object that passes is never free-form, whichever branches it takes.
    pub fn always_lists_keys(&self) -> bool {
        self.lists_keys_within(MAX_NESTED_UNIONS)
    }

    fn lists_keys_within(&self, depth: usize) -> bool {
        let in_branch = |id: SchemaId| {
            depth == 0
                || !self.graph.kinds(id).has(Kind::Object)
                || self.graph.node(&[id]).lists_keys_within(depth - 1)
        };
        self.lists_keys()
            || self.forbids_other_keys()
            || self.unmerged().any(|rule| match rule.value {
                InPlace::Union(union) => union.branches.iter().copied().all(in_branch),
                InPlace::If(rule) => {
                    rule.then.is_some_and(in_branch) && rule.otherwise.is_some_and(in_branch)
                }
                _ => false,
            })
    }
}
