//! Works out the type of each set of subschemas that a value can be handed. A queue stands in for recursion.

use ajar_analysis::{
    graph::{Graph, Ordered},
    objects::Source,
};
use ajar_engine::{
    double,
    json::{Kind, pointer_steps},
    mode::Types,
    schema::{Counts, InPlace, Schema, SchemaId, Subschema},
};

use super::{Rule, Shape, Test, Type, TypeId};
use crate::export::code::{
    CodeLossKind, Language,
    file::pascal,
    job::{ANY, ARRAY, BOOLEAN, Job, KINDS, NULL, NUMBER, OBJECT, STRING},
    survey::grounded,
};

/// The work allowed for each subschema and key. Only combinations of branches come near it.
const WORK_PER_PART: usize = 60;

/// How much of the column applies to a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stance {
    Closing,
    /// All of it but closing.
    Unclosed,
    /// None of it: the value is only asked whether it passes.
    Question,
}

/// What a type is the type of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub sources: Vec<Source>,
    pub stance: Stance,
    pub kinds: u8,
    /// The branches that stand in for their unions.
    pub taken: Vec<SchemaId>,
    /// It is one kind of a type that has several, or what a choice must meet besides.
    pub is_part: bool,
}

impl Request {
    pub fn new(ids: &[SchemaId], stance: Stance) -> Self {
        let sources = ids.iter().map(|&id| Source { id, inside_if: false }).collect();
        Self { sources, stance, kinds: ANY, taken: Vec::new(), is_part: false }
    }
}

/// A request, with what is sure to apply to the value and what only may.
pub struct Place<'s> {
    pub request: Request,
    pub origin: SchemaId,
    pub hint: String,
    pub kinds: u8,
    pub parts: Vec<(SchemaId, &'s Subschema)>,
    pub undecided: Vec<(SchemaId, &'s InPlace)>,
    pub rules: Vec<Rule<'s>>,
}

pub struct Builder<'j, 's> {
    pub job: &'j mut Job<'s>,
    pub schema: &'s Schema,
    pub graph: &'s Graph<'s>,
    /// Each with its hint.
    requests: Ordered<Request, String>,
    /// For each subschema, whether closing could change what passes it.
    pub leaks: Vec<bool>,
    grounded: Vec<bool>,
    is_referred_to: Vec<bool>,
    pub work_left: usize,
}

pub fn build<'s>(job: &mut Job<'s>, graph: &'s Graph<'s>) -> Vec<Type<'s>> {
    let schema = job.schema;
    let leaks = job.reaching(&|subschema| {
        let lists_keys = subschema.object.as_ref().is_some_and(|rules| rules.lists_keys);
        subschema.force.is_some() || (lists_keys && subschema.other_keys().next().is_none())
    });
    let (mut is_referred_to, mut size) = (vec![false; leaks.len()], leaks.len());
    for subschema in schema.subschemas() {
        size += subschema.object.as_ref().map_or(0, |rules| rules.properties.len());
        size += subschema.choices.iter().map(|choices| choices.values.len()).sum::<usize>();
        for rule in &subschema.in_place {
            if let InPlace::Ref(reference) = rule {
                is_referred_to[reference.target as usize] = true;
            }
        }
    }
    let (stance, name) = (if job.closes() { Stance::Closing } else { Stance::Unclosed }, job.name.clone());
    let (requests, grounded, work_left) =
        (Ordered::default(), grounded(schema), 20_000 + WORK_PER_PART * size);
    let mut builder = Builder { job, schema, graph, requests, leaks, grounded, is_referred_to, work_left };
    builder.ask(Request::new(&[Schema::ROOT], stance), &name);
    let mut types = Vec::new();
    while let Some((request, hint)) = builder.requests.get_index(types.len()) {
        types.push(builder.answer(request.clone(), hint.clone(), types.is_empty()));
    }
    types
}

impl<'s> Builder<'_, 's> {
    /// The type for a request, which is built later. Requests that come to the same share one.
    pub fn ask(&mut self, mut request: Request, hint: &str) -> TypeId {
        let mut sources = Vec::new();
        for source in &request.sources {
            let source = Source { id: self.graph.resolve(source.id), ..*source };
            sources.extend((!sources.contains(&source)).then_some(source));
        }
        let is_as_written =
            !self.job.repairs() && self.job.mode.types != Types::Unchecked && !self.schema.has_overrides;
        request.stance = match request.stance {
            Stance::Closing if !sources.iter().any(|source| self.leaks[source.id as usize]) => {
                Stance::Unclosed
            }
            Stance::Question if is_as_written => Stance::Unclosed,
            stance => stance,
        };
        sources.retain(|source| !source.inside_if || request.stance == Stance::Closing);
        request.sources = sources;
        if self.kinds(&Request { kinds: ANY, ..request.clone() }) & !request.kinds == 0 {
            request.kinds = ANY;
        }
        let entry = self.requests.entry(request);
        let id = entry.index();
        entry.or_insert_with(|| pascal(hint));
        id
    }

    pub fn is_unchecked(&self, stance: Stance) -> bool {
        self.job.mode.types == Types::Unchecked && stance != Stance::Question
    }

    fn kinds(&self, request: &Request) -> u8 {
        let applying = request.sources.iter().filter(|source| !source.inside_if);
        applying.fold(request.kinds, |kinds, source| match self.schema.get(source.id).kinds.0 {
            1.. if self.is_unchecked(request.stance) => kinds,
            own => kinds & own,
        })
    }

    fn answer(&mut self, request: Request, mut hint: String, is_root: bool) -> Type<'s> {
        let schema = self.schema;
        let mut found: Ordered<SchemaId, ()> =
            request.sources.iter().filter(|source| !source.inside_if).map(|source| (source.id, ())).collect();
        let origin = found.first().map_or(Schema::ROOT, |first| *first.0);
        let is_whole = !request.is_part && request.taken.is_empty();
        let is_definition =
            is_whole && found.len() == 1 && request.kinds == ANY && self.is_referred_to[origin as usize];
        let description =
            if is_whole { self.describe(&found.keys().copied().collect::<Vec<_>>()) } else { "" };
        if is_whole && !is_root && !found.is_empty() {
            let own = match is_definition {
                true => pascal(&pointer_steps(&schema.place(origin, &[]).pointer).last().unwrap_or_default()),
                false => pascal(schema.keyword_text(origin, "title")),
            };
            hint = if own.is_empty() { hint } else { own };
        }
        let kinds = self.kinds(&request);
        let (parts, undecided, rules) = Default::default();
        let mut place = Place { request, origin, hint, kinds, parts, undecided, rules };
        while let Some((&id, ())) = found.get_index(place.parts.len()).filter(|_| self.work_left > 0) {
            let subschema = schema.get(id);
            place.parts.push((id, subschema));
            self.spend(1 + subschema.in_place.len());
            for rule in &subschema.in_place {
                match rule {
                    InPlace::Ref(_) | InPlace::AllOf(_) => found.extend(rule.branches().map(|id| (id, ()))),
                    InPlace::Union(union)
                        if place.request.taken.iter().any(|id| union.branches.contains(id)) => {}
                    _ => place.undecided.push((id, rule)),
                }
            }
        }
        // A subschema's own `kinds` does not see through a dynamic reference.
        if !place.parts.iter().any(|part| part.1.admits_null) {
            let ids: Vec<_> = found.into_keys().collect();
            place.kinds &= self.kinds(&Request::new(&ids, place.request.stance));
        }
        let is_known = self.work_left > 0 && self.grounded[origin as usize];
        let mut shape = if is_known { self.shape(&mut place, is_definition || is_root) } else { Shape::Any };
        if self.work_left == 0 {
            self.job.lose(Schema::ROOT, "", CodeLossKind::TooIntricate);
        }
        // Half of a shape could reject what the column passes.
        if !is_known || self.work_left == 0 {
            (shape, place.kinds, place.rules) = (Shape::Any, ANY, Vec::new());
        }
        let is_never = place.rules.iter().any(|rule| rule.test == Test::Always(false));
        let (converts, wraps) = self.conversions(&place, &shape);
        let refuses_decimals = self.is_integer(&place)
            && (self.job.mode.strict_integers || place.parts.iter().any(|part| part.1.strict_integers));
        let Place { hint, kinds, rules, .. } = place;
        let (shape, rules, kinds) =
            if is_never { (Shape::Never, Vec::new(), 0) } else { (shape, rules, kinds) };
        Type { shape, rules, description, hint, is_definition, kinds, converts, wraps, refuses_decimals }
    }

    pub fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    pub fn describe(&self, ids: &[SchemaId]) -> &'s str {
        ids.iter()
            .map(|&id| self.schema.keyword_text(id, "description"))
            .find(|text| !text.is_empty())
            .unwrap_or("")
    }

    fn conversions(&self, place: &Place, shape: &Shape) -> (u8, bool) {
        let (kinds, guesses) = (place.kinds, self.job.guesses());
        // Most choices of strings could never be met by a guess, and a union's tag must stay plain.
        let is_out_of_reach = matches!(shape, Shape::Choice(values) if kinds == STRING && values.iter().all(|value| {
            let json = value.inline("");
            double::parse(&json[1..json.len() - 1]).is_none() && json != "\"true\"" && json != "\"false\""
        }));
        if place.request.stance == Stance::Question
            || kinds == ANY
            || (kinds & STRING != 0 && !guesses)
            || is_out_of_reach
        {
            return (0, false);
        }
        // An array of arrays would wrap a value again, and a recursive one for ever.
        let nests = |id: SchemaId| {
            let item = self.schema.get(id).array.as_ref().and_then(|rules| rules.item(0));
            item.is_some_and(|item| {
                self.schema.get(item).kinds.has(Kind::Array) && self.schema.get(item).kinds.0 != ANY
            })
        };
        let wraps = guesses
            && kinds & ARRAY != 0
            && !place.parts.iter().any(|part| self.schema.possible(part.0).into_iter().any(nests));
        (kinds & self.job.conversions(), wraps)
    }

    fn shape(&mut self, place: &mut Place<'s>, has_name: bool) -> Shape<'s> {
        let has = |test: &dyn Fn(&Subschema) -> bool| place.parts.iter().any(|part| test(part.1));
        let admits_null = place.kinds & NULL != 0 && has(&|part| part.admits_null);
        let has_choices = !place.request.is_part && has(&|part| !part.choices.is_empty());
        let is_free =
            place.undecided.is_empty() && !has(&|part| says_more_than_type(part) || part.force.is_some());
        // `type` may list every kind and still take only whole numbers.
        let is_free =
            is_free && (self.is_unchecked(place.request.stance) || !has(&|part| part.types.0 != ANY));
        // The model that a library's column stands for takes `properties` to mean an object.
        if self.job.runtime.is_some() && place.kinds == ANY && has(&|part| part.object.is_some()) {
            place.kinds = OBJECT;
        }
        if place.kinds == 0 || (admits_null && place.kinds == NULL) {
            return if admits_null { Shape::Null } else { Shape::Never };
        }
        if admits_null {
            let members = [place.kinds & !NULL, NULL]
                .map(|kinds| self.ask(Request { kinds, ..place.request.clone() }, &place.hint));
            return Shape::Union { members: members.to_vec(), tag: None, is_exclusive: false };
        }
        if has_choices {
            return self.choice(place);
        }
        if let Some(union) = self.union(place) {
            return union;
        }
        let kinds = self.listed_kinds(place);
        if place.kinds == ANY && is_free {
            return Shape::Any;
        }
        if kinds.len() > 1 {
            let member = |(name, kind): (&str, u8)| {
                let hint = if has_name { format!("{} {name}", place.hint) } else { place.hint.clone() };
                self.ask(Request { kinds: place.kinds & kind, is_part: true, ..place.request.clone() }, &hint)
            };
            return Shape::Union {
                members: kinds.into_iter().map(member).collect(),
                tag: None,
                is_exclusive: false,
            };
        }
        self.undecided_rules(place);
        match kinds[0].1 {
            OBJECT => self.object(place),
            ARRAY => self.list(place),
            STRING => self.text(place),
            NUMBER => self.number(place),
            BOOLEAN => Shape::Boolean,
            _ => Shape::Null,
        }
    }

    /// The kinds in the order of `type`, since the first that fits wins in some libraries.
    fn listed_kinds(&self, place: &Place) -> Vec<(&'static str, u8)> {
        let (subschema, mut kinds) = (self.schema.get(place.origin), Vec::new());
        let tape = self.schema.tape(subschema);
        let listed = tape.get(subschema.location.node, "type").into_iter().flat_map(|list| tape.items(list));
        for name in listed.filter_map(|name| tape.string(name)).chain(KINDS.map(|kind| kind.0)) {
            let kind =
                KINDS.into_iter().find(|kind| kind.0 == if name == "integer" { "number" } else { name });
            kinds.extend(kind.filter(|kind| place.kinds & kind.1 != 0 && !kinds.contains(kind)));
        }
        kinds
    }

    /// Notes a constraint that a validator checks and a static type cannot. Says whether the code checks it.
    pub fn checks(&mut self, id: SchemaId, keyword: &'static str) -> bool {
        if self.job.language == Language::Typescript {
            self.job.skip(id, keyword);
        }
        self.job.language != Language::Typescript
    }

    /// The tightest of these bounds and `counts`.
    pub fn narrow(&mut self, id: SchemaId, [min, max]: [&'static str; 2], counts: &mut Counts, own: Counts) {
        if own.min > 0 && self.checks(id, min) {
            counts.min = counts.min.max(own.min);
        }
        if own.max < usize::MAX && self.checks(id, max) {
            counts.max = counts.max.min(own.max);
        }
    }
}

/// Whether a subschema has rules for some kind of value.
pub fn says_more_than_type(part: &Subschema) -> bool {
    speaks_of(part, ANY) || !part.choices.is_empty()
}

pub fn speaks_of(part: &Subschema, kinds: u8) -> bool {
    (kinds & OBJECT != 0 && (part.object.is_some() || part.unevaluated_properties.is_some()))
        || (kinds & ARRAY != 0 && (part.array.is_some() || part.unevaluated_items.is_some()))
        || (kinds & STRING != 0 && part.string.is_some())
        || (kinds & NUMBER != 0 && !part.number.is_empty())
}
