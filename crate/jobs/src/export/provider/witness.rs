//! Proof of a loss: a payload that the copy allows and the original rejects.
//!
//! Values that break the lost keyword are tried at its place in an otherwise valid payload. The evaluator has the last
//! word on both schemas.

use ajar_analysis::{
    graph::Graph,
    objects::INVENTED_KEYS,
    sample::{Sampler, Trials},
};
use ajar_engine::{
    double,
    eval::{Evaluator, Policy},
    json::{Tape, Tree},
    schema::{Schema, SchemaId},
};
use fastrand::Rng;
use hashbrown::HashMap;

use super::{
    DifferenceKind,
    model::{Model, Node, Others, Presence, Shape},
    values::{MAX_LENGTH, Value},
};

/// The places tried for one loss, and the random values tried at each.
const PLACES: usize = 4;
const GUESSES: usize = 80;
/// Values made for one copy. Past this, losses go without a witness.
const FUEL: usize = 400_000;
const PLAIN_VALUES: [&str; 13] = [
    r#""text""#,
    r#""""#,
    r#""0""#,
    r#""! ?""#,
    r#""Text-1""#,
    "1",
    "0",
    "-1",
    "0.5",
    "1000003",
    "true",
    "false",
    "null",
];

/// A node, and the way to it.
struct Place<'m> {
    node: &'m Node,
    parent: Option<(usize, Selector<'m>)>,
}

#[derive(Clone, Copy)]
enum Selector<'m> {
    Same,
    Key(&'m str),
    Item(usize),
}

pub struct Finder<'m, 's> {
    pub schema: &'s Schema,
    pub model: &'m Model,
    copy: Option<Schema>,
    pub sampler: Sampler<'s>,
    pub evaluator: Evaluator<'s>,
    places: Vec<Place<'m>>,
    by_id: HashMap<SchemaId, Vec<usize>>,
    /// By the address of its node.
    pub valid: HashMap<*const Node, Option<Value>>,
    pub random: Rng,
    pub fuel: usize,
}

impl<'m, 's> Finder<'m, 's> {
    pub fn new(graph: &'s Graph<'s>, model: &'m Model, copy: Option<Schema>) -> Self {
        let mut places = vec![Place { node: &model.definitions[0].1, parent: None }];
        let (mut by_id, mut next) = (HashMap::<_, Vec<_>>::new(), 0);
        let mut entered = vec![false; model.definitions.len()];
        while let Some(&Place { node, .. }) = places.get(next) {
            node.ids.iter().for_each(|&id| by_id.entry(id).or_default().push(next));
            let mut add = |node, step| places.push(Place { node, parent: Some((next, step)) });
            match &node.shape {
                Shape::Object { fields, others } => {
                    fields.iter().for_each(|field| add(&field.node, Selector::Key(&field.name)));
                    if let Others::Each(node) = others {
                        add(node, Selector::Key(INVENTED_KEYS[0]));
                    }
                }
                Shape::Array { prefix, items } => {
                    prefix
                        .iter()
                        .chain(items.as_deref())
                        .zip(0..)
                        .for_each(|(node, index)| add(node, Selector::Item(index)));
                }
                Shape::Union(branches) => branches.iter().for_each(|branch| add(branch, Selector::Same)),
                &Shape::Reference(index) if index > 0 && !std::mem::replace(&mut entered[index], true) => {
                    add(&model.definitions[index].1, Selector::Same);
                }
                _ => {}
            }
            next += 1;
        }
        let (schema, valid, random) = (graph.schema, HashMap::new(), Rng::with_seed(0));
        let (sampler, evaluator) = (Sampler::new(graph), graph.evaluator());
        Self { schema, model, copy, sampler, evaluator, places, by_id, valid, random, fuel: FUEL }
    }

    pub fn witness(&mut self, id: SchemaId, kind: &DifferenceKind) -> Option<String> {
        let is_apt = |&&place: &&usize| match (kind, &self.places[place].node.shape) {
            (DifferenceKind::NullForAbsent { keys }, Shape::Object { fields, .. }) => {
                fields.iter().any(|field| field.presence == Presence::NullForAbsent && field.name == keys[0])
            }
            (DifferenceKind::JsonText, shape) => matches!(shape, Shape::JsonText),
            (_, shape) => !kind.is_encoding() && !matches!(shape, Shape::Reference(_)),
        };
        let places: Vec<usize> = self.by_id.get(&id)?.iter().filter(is_apt).take(PLACES).copied().collect();
        places.into_iter().find_map(|place| {
            let node = self.places[place].node;
            let mut aimed = match kind {
                DifferenceKind::Dropped { keyword } => self.breaking(node, id, keyword),
                DifferenceKind::Overlap => self.blends(node),
                _ => self.valid(node, 0).into_iter().collect(),
            }
            .into_iter();
            (0..aimed.len() + GUESSES).find_map(|_| {
                let value = aimed.next().or_else(|| self.guess(node, id)).filter(|_| self.fuel > 0)?;
                let judged = if kind.is_encoding() { &value.sent } else { &value.read };
                (!self.passes(&[id], judged)).then(|| self.proof(place, value, kind.is_encoding()))?
            })
        })
    }

    /// A large value, or references that multiply, use up fuel too.
    pub fn passes(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        let (passes, effort) = self.evaluator.passes_with_effort(ids, value);
        let work = effort as usize / 16 + self.evaluator.tape.source().len() / 256;
        self.fuel = self.fuel.saturating_sub(work);
        passes
    }

    /// The whole payload around a value, if it proves what it should.
    fn proof(&mut self, mut place: usize, mut value: Value, is_encoding: bool) -> Option<String> {
        while let Some((parent, step)) = self.places[place].parent {
            let node = self.places[parent].node;
            value = match step {
                Selector::Same => value,
                Selector::Key(name) => self.valid(node, 0)?.with(name, value),
                Selector::Item(index) => {
                    let count = self.length(node).max(index + 1);
                    let items = (0..count)
                        .map(|at| if at == index { Some(value.clone()) } else { self.item(node, at, 0, 0) });
                    Value::array(items.collect::<Option<_>>()?)
                }
            };
            place = parent;
        }
        let text = value.sent.inline(" ");
        self.fuel = self.fuel.checked_sub(text.len() / 16)?;
        let mut copy = Evaluator::new(self.copy.as_ref()?, Tape::new(text.clone()));
        copy.tape.read_document().ok()?;
        let is_allowed = copy.passes_at(Tape::ROOT, Policy { assert_format: true, ..Policy::default() });
        self.fuel = self.fuel.saturating_sub(copy.effort() as usize / 16);
        let mut rejects = |value| !self.passes(&[Schema::ROOT], value) && self.evaluator.halt.is_none();
        let is_proof = is_allowed && rejects(&value.sent) && (is_encoding || rejects(&value.read));
        is_proof.then_some(text)
    }

    /// Values that are likely to break one keyword and little else.
    fn breaking(&mut self, node: &'m Node, id: SchemaId, keyword: &str) -> Vec<Value> {
        let limit = double::parse(self.schema.keyword_text(id, keyword)).unwrap_or(0.0);
        let count = if keyword.starts_with("min") {
            (limit as usize).saturating_sub(1)
        } else {
            (limit as usize).saturating_add(1)
        };
        let valid = self.valid(node, 0);
        let json = valid.as_ref().map(|value| value.sent.inline("")).unwrap_or_default();
        let mut list = |count: usize, spread: usize| {
            let items = (0..count).map(|index| self.item(node, index, index * spread, 0));
            (count <= MAX_LENGTH).then(|| items.collect::<Option<_>>().map(Value::array)).flatten()
        };
        let mut values: Vec<Value> = match keyword {
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
                let start =
                    if keyword == "multipleOf" { double::parse(&json).unwrap_or(limit) } else { limit };
                let step = double::parse(self.schema.keyword_text(id, "multipleOf")).unwrap_or(1.0);
                let near = [0.0, 1.0, -1.0, step, -step, step / 2.0, -step / 2.0, start, -start]
                    .map(|offset| start + offset);
                near.into_iter()
                    .chain(near.map(f64::round))
                    .filter(|number| number.is_finite())
                    .map(|number| Value::plain(Tree::scalar(number)))
                    .collect()
            }
            "minLength" | "maxLength" if count <= MAX_LENGTH => {
                let text: String = serde_json::from_str(&json).unwrap_or_default();
                let padded = |filler: Option<char>| {
                    text.chars().chain(filler.into_iter().cycle()).take(count).collect::<String>()
                };
                [text.chars().last(), text.chars().next(), Some('a')]
                    .map(|filler| Value::plain(Tree::string(&padded(filler))))
                    .into()
            }
            "minItems" | "maxItems" => [list(count, 1), list(count, 0)].into_iter().flatten().collect(),
            "uniqueItems" => (2..6).filter_map(|count| list(count, 0)).collect(),
            "additionalProperties" | "unevaluatedProperties" | "propertyNames" | "patternProperties" => {
                let mut patterns = self.schema.get(id).object.iter().flat_map(|rules| &rules.patterns);
                let matching = patterns.next().and_then(|pattern| self.sampler.matching(&pattern.0, 0, 1));
                let inner = match &node.shape {
                    Shape::Object { others: Others::Each(inner), .. } => self.valid(inner, 0),
                    _ => None,
                };
                let values: Vec<_> = inner
                    .into_iter()
                    .chain(["true", "1"].map(|json| Value::plain(Tree::scalar(json))))
                    .collect();
                let names = matching.as_deref().into_iter().chain([INVENTED_KEYS[0], "! ?", ""]);
                let pairs = names.flat_map(|name| values.iter().map(move |value| (name, value)));
                pairs.filter_map(|(name, value)| Some(valid.clone()?.with(name, value.clone()))).collect()
            }
            _ => Vec::new(),
        };
        // A `not` or a condition usually turns on a value that it names.
        let named =
            self.schema.get(id).questions().into_iter().flat_map(|question| self.schema.possible(question));
        values.extend(named.filter_map(|id| self.first_choice(id)).map(Value::plain));
        values.extend(PLAIN_VALUES.map(|json| Value::plain(Tree::scalar(json))));
        values.extend([Tree::EMPTY, Tree::Array(Vec::new())].map(Value::plain));
        values
    }

    /// Objects with the keys of two of a union's branches.
    fn blends(&mut self, node: &'m Node) -> Vec<Value> {
        let Shape::Union(branches) = &node.shape else { return Vec::new() };
        let values: Vec<_> =
            branches.iter().take(PLACES).filter_map(|branch| self.valid(branch, 0)).collect();
        let blend = |first: &Value, second: &Value| match &second.read {
            Tree::Object(members) => members
                .iter()
                .fold(first.clone(), |value, (name, member)| value.with(name, Value::plain(member.clone()))),
            _ => first.clone(),
        };
        values.iter().flat_map(|first| values.iter().map(|second| blend(first, second))).collect()
    }

    pub fn first_choice(&self, id: SchemaId) -> Option<Tree> {
        let subschema = self.schema.get(id);
        Some(Tree::copy(self.schema.tape(subschema), *subschema.choices.first()?.values.first()?))
    }

    /// A random value of the copy. Half of the time it has the fixed keys of one of the subschema's branches.
    fn guess(&mut self, node: &'m Node, id: SchemaId) -> Option<Value> {
        let variant = self.random.usize(1..64);
        let mut value = self.make(node, variant, 0)?;
        let mut branches = self.schema.possible(id);
        branches.extend(self.schema.get(id).questions());
        let branch = branches[self.random.usize(..branches.len())];
        for (name, fixed) in self.schema.fixed_keys(branch).filter(|_| variant.is_multiple_of(2)) {
            value = value.with(name, Value::plain(self.first_choice(fixed)?));
        }
        Some(value)
    }
}
