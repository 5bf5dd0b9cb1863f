//! All that is sure to apply to one value: its parts, its kinds, and the unions and conditions that are left.

use ajar_engine::{
    json::Value,
    schema::{Force, InPlace, SchemaId, Subschema, TypeSet, Union},
};
use hashbrown::HashSet;

use super::{Graph, Written, is_merged};

#[derive(Clone)]
pub struct Node<'s> {
    pub graph: &'s Graph<'s>,
    parts: Vec<SchemaId>,
    kinds: TypeSet,
}

impl<'s> Node<'s> {
    pub(super) fn new(graph: &'s Graph<'s>, ids: &[SchemaId]) -> Self {
        let (mut parts, mut seen) = (Vec::new(), HashSet::new());
        // A chain of references can be too long to follow by recursion.
        let mut pending: Vec<_> = ids.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                parts.push(id);
                let rules = graph.schema.get(id).in_place.iter().rev();
                pending.extend(rules.filter(|rule| is_merged(rule)).flat_map(InPlace::branches));
            }
        }
        let shared = |ids: &[SchemaId]| ids.iter().fold(TypeSet::ALL, |kinds, &id| kinds & graph.kinds(id));
        // A nullable subschema lets `null` pass whatever the parts below it say.
        let is_nullable = parts.iter().any(|&id| graph.schema.get(id).admits_null);
        let kinds = shared(&parts) | if is_nullable { shared(ids) & TypeSet::NULL } else { TypeSet::NONE };
        Self { graph, parts, kinds }
    }

    /// The same value, where it must also pass `id`: a branch of one of its unions, say. The new parts come last.
    pub fn with(&self, id: SchemaId) -> Self {
        let added = Self::new(self.graph, &[id]);
        let known: HashSet<_> = self.parts.iter().collect();
        let new = added.parts.iter().filter(|id| !known.contains(id));
        let parts = self.parts.iter().chain(new).copied().collect();
        Self { graph: self.graph, parts, kinds: self.kinds & added.kinds }
    }

    /// The same parts, for a value that may be of just these kinds.
    pub fn within(&self, kinds: TypeSet) -> Self {
        Self { kinds, ..self.clone() }
    }

    /// The subschemas that were merged, each once, and each followed by those that it brings.
    pub fn parts(&self) -> &[SchemaId] {
        &self.parts
    }

    pub fn subschemas(&self) -> impl Iterator<Item = Written<&'s Subschema>> + Clone {
        self.parts.iter().map(|&by| Written { by, value: self.graph.schema.get(by) })
    }

    /// What `pick` finds in each part.
    pub fn each<T, Found: IntoIterator<Item = T>>(
        &self,
        pick: impl Fn(&'s Subschema) -> Found,
    ) -> impl Iterator<Item = Written<T>> {
        self.subschemas().flat_map(move |Written { by, value }| {
            pick(value).into_iter().map(move |value| Written { by, value })
        })
    }

    /// Whether any part meets `test`.
    pub fn has(&self, test: impl Fn(&'s Subschema) -> bool) -> bool {
        self.subschemas().any(|part| test(part.value))
    }

    /// The parts that say something themselves. Two nodes that agree on these are the same type.
    pub fn identity(&self) -> Vec<SchemaId> {
        self.parts.iter().copied().filter(|&id| !self.graph.is_wrapper(id)).collect()
    }

    /// Where among the parts a reference's target starts, if the node is that reference and nothing more.
    pub fn reference_target(&self) -> Option<usize> {
        let mut lone_rules = self.subschemas().map_while(|part| match part.value.in_place.as_slice() {
            [rule] if self.graph.is_wrapper(part.by) => Some(rule),
            _ => None,
        });
        let reference = lone_rules.position(|rule| matches!(rule, InPlace::Ref(_)))?;
        Some(reference + 1).filter(|&target| target < self.parts.len())
    }

    /// Whether it is one union, with nothing beside that but a `type` that this branch of it has too.
    pub fn adds_nothing_to(&self, branch: SchemaId) -> bool {
        let branch = self.graph.node(&[branch]);
        let is_implied = |part: &Subschema| {
            part.choices.is_empty()
                && !part.admits_null
                && described_kinds(part).is_empty()
                && branch.has(|own| part.types.contains(own.types))
        };
        self.unmerged().chain(self.dynamic_references()).count() == 1 && !self.has(|part| !is_implied(part))
    }

    /// The subschemas for keys or items that may apply besides the parts: through `branches`, or through a condition.
    pub fn conditional_parts(&self, branches: &[SchemaId]) -> Vec<SchemaId> {
        let conditions = self.unmerged().filter(|rule| !matches!(rule.value, InPlace::Union(_)));
        let starts = branches.iter().copied().chain(conditions.flat_map(|rule| rule.value.branches()));
        let mut found = self.graph.possible(&starts.collect::<Vec<_>>());
        let parts: HashSet<_> = self.parts.iter().collect();
        found.retain(|id| {
            let subschema = self.graph.schema.get(*id);
            (subschema.object.is_some() || subschema.array.is_some()) && !parts.contains(id)
        });
        found
    }

    /// The kinds of value that might pass, with both kinds of number together.
    pub fn kinds(&self) -> TypeSet {
        self.kinds
    }

    /// The same as `type` would name them: only `integer` if a number must be whole.
    pub fn types(&self) -> TypeSet {
        if self.is_integer() { self.kinds.without(TypeSet::DECIMAL) } else { self.kinds }
    }

    pub fn is_integer(&self) -> bool {
        self.has(|part| part.types & TypeSet::NUMBERS == TypeSet::INTEGER)
    }

    /// The kinds that its keywords are about, and so those that a schema with no `type` implies.
    pub fn described_kinds(&self) -> TypeSet {
        self.subschemas().fold(TypeSet::NONE, |kinds, part| kinds | described_kinds(part.value))
    }

    /// Whether `null` passes whatever the keywords say, as under OpenAPI's `nullable`.
    pub fn admits_null(&self) -> bool {
        self.kinds.intersects(TypeSet::NULL) && self.has(|part| part.admits_null)
    }

    /// The override that forces the object open or closed.
    pub fn force(&self) -> Option<Force> {
        self.subschemas().find_map(|part| part.value.force)
    }

    /// The rules that merging leaves: unions, `if`, `not` and dependent schemas.
    pub fn unmerged(&self) -> impl Iterator<Item = Written<&'s InPlace>> {
        self.each(|part| &part.in_place).filter(|rule| !is_merged(rule.value))
    }

    /// Each `anyOf` and `oneOf`, in the order of the parts.
    pub fn unions(&self) -> impl Iterator<Item = Written<&'s Union>> {
        self.unmerged().filter_map(|Written { by, value }| match value {
            InPlace::Union(value) => Some(Written { by, value }),
            _ => None,
        })
    }

    /// The references whose target depends on the dynamic scope. Each was merged by the target that it names.
    pub fn dynamic_references(&self) -> impl Iterator<Item = Written<&'s InPlace>> {
        self.each(|part| &part.in_place).filter(|rule| self.graph.schema.is_open_ended(rule.value))
    }

    /// Each part's value for an annotation, the outermost first.
    pub fn annotations(&self, keyword: &str) -> impl Iterator<Item = Written<Value<'s>>> {
        self.parts.iter().filter_map(|&by| Some(Written { by, value: self.graph.annotation(by, keyword)? }))
    }
}

/// The kinds of value that a subschema's own keywords are about, apart from `type`, `const` and `enum`.
pub fn described_kinds(subschema: &Subschema) -> TypeSet {
    [
        (TypeSet::OBJECT, subschema.object.is_some() || subschema.unevaluated_properties.is_some()),
        (TypeSet::ARRAY, subschema.array.is_some() || subschema.unevaluated_items.is_some()),
        (TypeSet::STRING, subschema.string.is_some()),
        (TypeSet::NUMBERS, !subschema.number.is_empty()),
    ]
    .into_iter()
    .fold(TypeSet::NONE, |kinds, (own, is_described)| if is_described { kinds | own } else { kinds })
}
