//! Gives a type to each set of subschemas that a value can be handed. A queue stands in for recursion.

use ajar_engine::schema::{InPlace, Schema, SchemaId, TypeSet};

use super::{Settings, Type, TypeId, shape::TypeBuilder};
use crate::{
    graph::{Graph, Ordered, OrderedSet},
    objects::Source,
};

/// The work that is allowed for any schema, and for each of its subschemas, keys and fixed values. Only combinations of
/// branches come near it.
const BASE_WORK: usize = 20_000;
const WORK_PER_PART: usize = 60;

/// How much of the column applies to a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Treatment {
    WithClosing,
    WithoutClosing,
    /// The value is only asked whether it passes, as by `if` or `not`.
    AsWritten,
}

/// What a type is the type of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub sources: Vec<Source>,
    pub treatment: Treatment,
    pub kinds: TypeSet,
    /// The branches that stand in for their unions.
    pub taken: Vec<SchemaId>,
    /// It is one kind of a type that has several, or what a choice must meet besides.
    pub is_part: bool,
}

impl Request {
    pub fn new(ids: &[SchemaId], treatment: Treatment) -> Self {
        let sources = ids.iter().copied().map(Source::applying).collect();
        Self { sources, treatment, kinds: TypeSet::ALL, taken: Vec::new(), is_part: false }
    }

    /// The subschemas that the value must pass. The other sources only declare keys.
    pub fn applying(&self) -> Vec<SchemaId> {
        self.sources.iter().filter(|source| !source.inside_if).map(|source| source.id).collect()
    }
}

pub struct Builder<'s> {
    pub graph: &'s Graph<'s>,
    pub settings: Settings,
    pub spell_name: fn(&str) -> String,
    /// Each with a name for its type.
    requests: Ordered<Request, String>,
    /// For each subschema, whether closing could change what passes it.
    may_leak: Vec<bool>,
    pub referred_to: OrderedSet<SchemaId>,
    pub work_left: usize,
}

/// The types of a schema, the root's first. `spell_name` turns a title or a key into a name, or into nothing.
pub fn build<'s>(
    graph: &'s Graph<'s>,
    settings: Settings,
    name: &str,
    spell_name: fn(&str) -> String,
) -> Vec<Type<'s>> {
    let may_leak = graph.leading_to(|subschema| {
        let lists_keys = subschema.object.as_ref().is_some_and(|rules| rules.lists_keys);
        subschema.force.is_some() || (lists_keys && subschema.other_keys().next().is_none())
    });
    let (mut referred_to, mut size) = (OrderedSet::default(), 0);
    for subschema in graph.schema.subschemas() {
        size += 1 + subschema.object.as_ref().map_or(0, |rules| rules.properties.len());
        size += subschema.choices.iter().map(|choices| choices.values.len()).sum::<usize>();
        let references = subschema.in_place.iter().filter(|rule| matches!(rule, InPlace::Ref(_)));
        referred_to.extend(references.flat_map(InPlace::branches));
    }
    let (requests, work_left) = (Ordered::default(), BASE_WORK + WORK_PER_PART * size);
    let mut builder = Builder { graph, settings, spell_name, requests, may_leak, referred_to, work_left };
    let treatment = if settings.closes() { Treatment::WithClosing } else { Treatment::WithoutClosing };
    builder.ask(Request::new(&[Schema::ROOT], treatment), name);
    let mut types = Vec::new();
    while let Some((request, name)) = builder.requests.get_index(types.len()) {
        let (request, name) = (request.clone(), name.clone());
        types.push(TypeBuilder::build(&mut builder, types.len(), request, name));
    }
    types
}

impl Builder<'_> {
    /// The type for a request, which is built later. Requests that come to the same share one.
    pub fn ask(&mut self, mut request: Request, name: &str) -> TypeId {
        let resolved = |source: &Source| Source { id: self.graph.resolve(source.id), ..*source };
        let sources: OrderedSet<_> = request.sources.iter().map(resolved).collect();
        let only_closes =
            !self.settings.repairs() && !self.settings.ignores_types() && !self.graph.schema.has_overrides;
        request.treatment = match request.treatment {
            Treatment::WithClosing if !sources.iter().any(|source| self.may_leak(source.id)) => {
                Treatment::WithoutClosing
            }
            Treatment::AsWritten if only_closes => Treatment::WithoutClosing,
            treatment => treatment,
        };
        let matters = |source: &Source| !source.inside_if || request.treatment == Treatment::WithClosing;
        request.sources = sources.into_iter().filter(matters).collect();
        if request.kinds.contains(self.kinds(&request)) {
            request.kinds = TypeSet::ALL;
        }
        let entry = self.requests.entry(request);
        let id = entry.index();
        entry.or_insert_with(|| (self.spell_name)(name));
        id
    }

    /// The kinds of value that a request's subschemas take. With types unchecked, only `false` refuses any.
    pub fn kinds(&self, request: &Request) -> TypeSet {
        let each = request.applying().into_iter().map(|id| self.graph.kinds(id));
        let checked = each.filter(|kinds| kinds.is_empty() || self.checks_types(request));
        checked.fold(TypeSet::ALL, |all, kinds| all & kinds)
    }

    pub fn checks_types(&self, request: &Request) -> bool {
        !self.settings.ignores_types() || request.treatment == Treatment::AsWritten
    }

    pub fn may_leak(&self, id: SchemaId) -> bool {
        self.may_leak[id as usize]
    }

    pub fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }
}
