//! Values that are likely to fail a subschema in one given way, and in no other.

use ajar_engine::{
    json::{Kind, Tree},
    schema::{InPlace, SchemaId, TypeSet},
};

use super::{Goal, Request, Sampler, Waypoint};
use crate::{
    graph::{Node, Selector},
    objects::INVENTED_KEYS,
};

/// The longest string or array that is made to pass a limit.
const MAX_EXCESSIVE_LENGTH: usize = 70_000;
/// How many branches of a union are paired, how many cases of each sort are built, and how many keys each goes without.
const MAX_PAIRED_BRANCHES: usize = 48;
const MAX_CASES: usize = 8;
const MAX_REMOVED_KEYS: usize = 16;
/// Values of every kind, as JSON, for a keyword that nothing else is aimed at.
const PLAIN_SCALARS: [&str; 13] = [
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

/// How a value is to fail.
#[derive(Clone, Copy)]
pub enum Violation<'s> {
    /// It breaks this keyword of the subschema.
    Keyword(&'s str),
    /// It is an object that has `null` for these keys.
    Nulls(&'s [String]),
    /// It is an object, written as a string of JSON.
    Stringified,
}

impl<'s> Sampler<'s> {
    /// For variant 0, the values that are aimed at the violation, the most readable first. For another, a random one.
    pub(super) fn violations(
        &mut self,
        request: Request<'_, 's>,
        id: SchemaId,
        violation: Violation,
    ) -> Vec<Tree> {
        match violation {
            Violation::Keyword(keyword) if request.variant == 0 => {
                let aimed = self.breaking(request, id, keyword).unwrap_or_default();
                let containers =
                    [Tree::EMPTY, Tree::Array(Vec::new()), Tree::Array(vec![Tree::string("text")])];
                aimed.into_iter().chain(PLAIN_SCALARS.map(Tree::scalar)).chain(containers).collect()
            }
            Violation::Keyword(_) => self.random_value(request, id).into_iter().collect(),
            Violation::Nulls(keys) => {
                let Some(object) = self.plausible_object(request) else { return Vec::new() };
                let with_null = |object, key: &String| with_member(object, key, Tree::scalar("null"));
                let absent = keys.iter().filter(|key| object.get(key).is_none());
                vec![absent.fold(object.clone(), with_null), keys.iter().fold(object, with_null)]
            }
            Violation::Stringified => {
                let object = self.plausible_object(request).unwrap_or(Tree::EMPTY);
                vec![Tree::string(&object.inline(""))]
            }
        }
    }

    /// A valid object, or if there is none, one that meets the request's own keywords.
    fn plausible_object(&mut self, request: Request<'_, 's>) -> Option<Tree> {
        let route = [Waypoint { goal: Goal::Object, ..request.route.first()?.clone() }];
        let request = Request { route: &route, ..request };
        Some(self.sample(request).or_else(|| self.attempt(request))?.value)
    }

    fn breaking(&mut self, request: Request<'_, 's>, id: SchemaId, keyword: &str) -> Option<Vec<Tree>> {
        let node = self.chosen_node(request).unwrap_or_else(|| self.graph.node(request.ids));
        let limit: f64 = self.graph.schema.keyword_text(id, keyword).parse().unwrap_or(0.0);
        let past_limit = if keyword.starts_with("min") { limit - 1.0 } else { limit + 1.0 };
        let count = Some(past_limit as usize).filter(|&count| count <= MAX_EXCESSIVE_LENGTH);
        Some(match keyword {
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => numbers_near(limit, &node),
            "multipleOf" => numbers_near(self.number(&node, 0)?.inline("").parse().ok()?, &node),
            "minLength" | "maxLength" => {
                let (text, count) =
                    (self.string(&node, 0).and_then(|text| text.text()).unwrap_or_default(), count?);
                let resized = |filler| text.chars().chain(std::iter::repeat(filler)).take(count).collect();
                let fillers = [text.chars().last(), text.chars().next(), Some('a')].into_iter().flatten();
                fillers.map(resized).map(|text: String| Tree::string(&text)).collect()
            }
            "minItems" | "maxItems" => {
                let count = count?;
                let sized = self.array_of_length(&node, request, count).map(|sample| sample.value);
                sized.into_iter().chain(self.repetitions(&node, count)).collect()
            }
            "uniqueItems" | "prefixItems" | "items" | "contains" => {
                let fewest = node.item_count().counts().min.min(MAX_EXCESSIVE_LENGTH);
                [1, 2].into_iter().flat_map(|count| self.repetitions(&node, fewest.max(count))).collect()
            }
            "minProperties" | "maxProperties" => vec![self.object(&node, request, count?, None)?.value],
            "additionalProperties" | "unevaluatedProperties" | "propertyNames" | "patternProperties" => {
                self.with_other_keys(&node, request)?
            }
            _ => self.mismatches(request, id),
        })
    }

    /// Arrays that repeat one value: that of each position in the tuple, and that of the items after it.
    fn repetitions(&mut self, node: &Node, count: usize) -> Vec<Tree> {
        let mut arrays = Vec::new();
        for index in 0..=node.prefix_length().min(MAX_CASES) {
            let Some(item) = self.value(&node.child(Selector::Item(index)), 0, 1) else { continue };
            self.work += (count * item.inline("").len()) as u64;
            arrays.extend((!self.is_spent()).then(|| Tree::Array(vec![item; count])));
        }
        arrays
    }

    /// An object with one more key, which has an odd name or an odd value.
    fn with_other_keys(&mut self, node: &Node<'s>, request: Request<'_, 's>) -> Option<Vec<Tree>> {
        let object = self.plausible_object(request)?;
        let mut selectors = vec![Selector::OtherKey];
        let mut names = [INVENTED_KEYS[0], "! ?", ""].map(str::to_owned).to_vec();
        for (pattern, _) in node.key_patterns().take(2) {
            selectors.insert(0, Selector::Matching(pattern));
            names.splice(..0, self.matching(pattern, 0, 1));
        }
        let handed = selectors.into_iter().map(|selector| node.child(selector)).filter(|ids| !ids.is_empty());
        let mut values: Vec<_> = handed.filter_map(|ids| self.value(&ids, 0, 1)).collect();
        values.extend(["true", "1"].map(Tree::scalar));
        let members = names.iter().flat_map(|name| values.iter().map(move |value| (name, value)));
        Some(members.map(|(name, value)| with_member(object.clone(), name, value.clone())).collect())
    }

    /// Values that meet one part of a union or condition and not the rest: each case as it is, and with a key removed.
    fn mismatches(&mut self, request: Request<'_, 's>, id: SchemaId) -> Vec<Tree> {
        let mut values = Vec::new();
        for case in self.cases(id) {
            let Some(value) = self.value_for_case(request, case, true) else { continue };
            let count = if let Tree::Object(members) = &value { members.len() } else { 0 };
            let incomplete =
                (0..count).rev().take(MAX_REMOVED_KEYS).map(|index| without_member(&value, index));
            values.extend([value.clone()].into_iter().chain(incomplete));
        }
        values
    }

    /// What to ask of a value, so that the unions and conditions of a subschema have something to object to.
    fn cases(&self, id: SchemaId) -> Vec<Waypoint<'s>> {
        let (graph, subschema) = (self.graph, self.graph.schema.get(id));
        let passing = |branches| Waypoint { branches, ..Waypoint::new(Goal::Value) };
        let having = |key: &'s str| Waypoint { keys: vec![key], ..Waypoint::new(Goal::Value) };
        let may_meet = |&[a, b]: &[SchemaId; 2]| match graph.kinds(a) & graph.kinds(b) {
            TypeSet::OBJECT => !graph.are_disjoint(a, b, Kind::Object, &[]),
            shared => !shared.is_empty(),
        };
        let mut cases = Vec::new();
        for rule in &subschema.in_place {
            match rule {
                InPlace::Union(union) => {
                    let branches = &union.branches[..union.branches.len().min(MAX_PAIRED_BRANCHES)];
                    let pairs = (0..branches.len())
                        .flat_map(|last| branches[..last].iter().map(move |&first| [first, branches[last]]));
                    cases.extend(pairs.filter(may_meet).take(MAX_CASES).map(|pair| passing(pair.into())));
                    cases.extend(branches.iter().take(MAX_CASES).map(|&branch| passing(vec![branch])));
                }
                InPlace::If(rule) => cases.push(passing(vec![rule.test])),
                InPlace::Not(inner) => cases.push(passing(vec![*inner])),
                InPlace::Dependent { trigger, .. } => cases.push(having(trigger)),
                InPlace::Ref(_) | InPlace::AllOf(_) => {}
            }
        }
        let dependencies = subschema.object.iter().flat_map(|rules| &rules.dependent_required);
        cases.extend(dependencies.take(MAX_CASES).map(|rule| having(&rule.trigger)));
        cases.push(Waypoint::new(Goal::Value));
        cases
    }

    /// A value for a request and a case together, which takes no notice of conditions.
    fn value_for_case(
        &mut self,
        request: Request<'_, 's>,
        case: Waypoint<'s>,
        chooses_branches: bool,
    ) -> Option<Tree> {
        let mut waypoint = request.route.first()?.clone();
        waypoint.branches.extend(case.branches);
        waypoint.keys.extend(case.keys);
        let request = Request { route: &[waypoint], ..request };
        let node = match chooses_branches {
            true => self.chosen_node(request)?,
            false => self.graph.node(&[request.ids, request.branches()].concat()),
        };
        self.work += node.parts().len() as u64;
        Some(self.build(&node, request, None)?.value)
    }

    /// A value that passes a few of the subschemas that may apply, and often has one key as another of them wants it.
    fn random_value(&mut self, request: Request<'_, 's>, id: SchemaId) -> Option<Tree> {
        let graph = self.graph;
        let related = graph.possible(&[vec![id], graph.schema.get(id).questions()].concat());
        self.work += related.len() as u64;
        let branches = (0..self.random.usize(..3)).filter_map(|_| self.random.choice(&related)).copied();
        let case = Waypoint { branches: branches.collect(), ..Waypoint::new(Goal::Value) };
        let chooses_branches = self.random.bool();
        let value = self.value_for_case(request, case, chooses_branches)?;

        let other = graph.node(&[*self.random.choice(&related)?]);
        let mut names = Vec::from_iter(other.keys().into_iter().map(str::to_owned));
        if let Tree::Object(members) = &value {
            names.extend(members.iter().map(|(name, _)| name.clone()));
        }
        let Some(name) = self.random.choice(&names).filter(|_| self.random.usize(..4) > 0) else {
            return Some(value);
        };
        let member = match self.random.bool() {
            true => self.value(&other.child(Selector::Key(name)), request.variant, 1)?,
            false => Tree::scalar(self.random.choice(PLAIN_SCALARS)?),
        };
        Some(with_member(value, name, member))
    }
}

/// Numbers on both sides of one, some of which meet the node's `multipleOf`.
fn numbers_near(start: f64, node: &Node) -> Vec<Tree> {
    let step: f64 = node.multiples().find_map(|multiple| multiple.limit.parse().ok()).unwrap_or(1.0);
    let near =
        [0.0, 1.0, -1.0, step, -step, step / 2.0, -step / 2.0, start, -start].map(|offset| start + offset);
    near.into_iter()
        .chain(near.map(f64::round))
        .filter(|number| number.is_finite())
        .map(Tree::scalar)
        .collect()
}

/// An object with one key set. Any other value stays as it is.
fn with_member(mut object: Tree, name: &str, value: Tree) -> Tree {
    if let Tree::Object(members) = &mut object {
        match members.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = value,
            None => members.push((name.to_owned(), value)),
        }
    }
    object
}

fn without_member(object: &Tree, index: usize) -> Tree {
    let mut object = object.clone();
    if let Tree::Object(members) = &mut object {
        members.remove(index);
    }
    object
}
