//! Builds a copy's model. All that applies to one value is merged first, so `allOf` and the siblings of `$ref` and of
//! unions vanish, and each object can be closed with every key in view.

use hashbrown::HashSet;

use super::{
    CauseKind, DifferenceKind, Measure,
    cycles::Cycles,
    generic::Copier,
    model::{Model, Node, Shape},
    rules::{Recursion, Rules},
};
use crate::{
    eval::Evaluator,
    json::{Kind, Tape, Tree},
    objects::{Facts, Ordered},
    schema::{InPlace, Schema, SchemaId, Types, Union},
};

/// The most nodes in a copy, beyond a few per subschema, and the deepest.
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 90;
/// A union is flattened where its branches would repeat more keys than this, or multiply other unions' past it.
const MAX_REPEATS: usize = 200;
/// Of a union with more branches, only a tag shows that they exclude each other.
const COMPARED_BRANCHES: usize = 48;

/// Annotations that no provider is known to take, and that tell a model something.
const GUIDANCE: [&str; 5] =
    ["examples", "deprecated", "contentEncoding", "contentMediaType", "contentSchema"];

/// What a copy gives up to fit a provider's limits.
#[derive(Clone, Copy)]
pub struct Settings {
    pub recursion: bool,
    /// How many levels of a recursion are written out, where there can be none.
    pub levels: usize,
    /// Unions of objects become one object.
    pub flatten: bool,
    /// How many optional keys become required and nullable.
    pub spare_keys: usize,
    /// Optional keys that can be null already become required, which costs nothing.
    pub requires_nullable: bool,
    /// The root need not be an object.
    pub any_root: bool,
}

impl Settings {
    pub fn faithful(rules: &Rules, is_output: bool) -> Self {
        let spare_keys = if rules.requires_every_key { usize::MAX } else { 0 };
        Self {
            recursion: rules.recursion != Recursion::Nowhere,
            levels: 3,
            flatten: false,
            spare_keys,
            requires_nullable: false,
            any_root: is_output && rules.output_roots.is_kept(),
        }
    }

    /// The next thing to give up for this cause, if anything is left that might help.
    pub fn to_avoid(self, cause: &CauseKind) -> Option<Self> {
        match cause {
            CauseKind::Recursion if self.recursion => Some(Self { recursion: false, ..self }),
            CauseKind::TooLarge | CauseKind::Limit { .. } if !self.flatten => {
                Some(Self { flatten: true, levels: 2, ..self })
            }
            CauseKind::TooLarge if self.levels > 1 => Some(Self { levels: 1, ..self }),
            CauseKind::Limit { measure: Measure::OptionalKeys, .. } if !self.requires_nullable => {
                Some(Self { requires_nullable: true, ..self })
            }
            &CauseKind::Limit { measure: Measure::OptionalKeys, limit, actual } if self.spare_keys == 0 => {
                Some(Self { spare_keys: actual - limit, ..self })
            }
            _ => None,
        }
    }
}

/// What applies to one value.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    /// The value passes each of these.
    pub sure: Vec<SchemaId>,
    /// These may apply, so the keys that they declare must be possible.
    pub maybe: Vec<SchemaId>,
    /// The keys that every branch of a flattened union requires.
    pub required: Vec<String>,
    /// How many of the unions in `sure` are dealt with.
    settled: usize,
}

pub struct Converter<'s> {
    pub facts: &'s Facts<'s>,
    pub schema: &'s Schema,
    pub rules: &'static Rules,
    pub settings: Settings,
    pub model: Model,
    pub obstacle: Option<CauseKind>,
    /// The object or array that the value is in, to point at when the value has no subschema of its own.
    pub outer: SchemaId,
    pub quoter: Copier<'s>,
    evaluator: Evaluator<'s, 'static>,
    cycles: Cycles,
    /// What each definition stands for, by its essential parts, and what to build it from.
    definitions: Ordered<Parts, Parts>,
    /// The essential parts of the nodes being built.
    stack: Vec<Parts>,
    nodes_left: usize,
}

pub fn convert<'s>(
    facts: &'s Facts<'s>,
    rules: &'static Rules,
    settings: Settings,
) -> (Model, Option<CauseKind>) {
    let schema = facts.schema;
    let mut converter = Converter {
        facts,
        schema,
        rules,
        settings,
        model: Model::default(),
        obstacle: None,
        quoter: Copier::new(schema, &[]),
        outer: Schema::ROOT,
        evaluator: Evaluator::new(schema, Tape::default()),
        cycles: Cycles::new(schema, true),
        definitions: Ordered::default(),
        stack: Vec::new(),
        nodes_left: MAX_NODES + 4 * schema.subschemas().len(),
    };
    converter.definitions();
    (converter.model, converter.obstacle)
}

impl Parts {
    pub fn of(sure: Vec<SchemaId>, maybe: Vec<SchemaId>) -> Self {
        Self { sure, maybe, ..Self::default() }
    }
}

impl<'s> Converter<'s> {
    fn definitions(&mut self) {
        let mut root = self.expand(Parts::of(vec![Schema::ROOT], Vec::new()));
        // No provider takes a union as a tool's arguments.
        while let Some((holder, union)) = self.next_union(&root).filter(|_| !self.settings.any_root) {
            self.flatten(&mut root, holder, union);
        }
        self.definitions.insert(self.essence(&root), root);
        let mut names = HashSet::new();
        while let Some((essence, parts)) = self.definitions.get_index(self.model.definitions.len()) {
            let (essence, parts) = (essence.clone(), parts.clone());
            let stem = self.name_for(&parts);
            let mut candidates =
                (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
            let name =
                candidates.find(|name| self.model.definitions.is_empty() || names.insert(name.clone()));
            let node = self.inline(essence, &parts);
            if node.is_none() {
                self.obstacle.get_or_insert(CauseKind::NothingFits);
            }
            self.model.definitions.push((name.unwrap_or(stem), node.unwrap_or_default()));
        }
    }

    fn name_for(&self, parts: &Parts) -> String {
        let pointer = self.schema.place(parts.sure.first().copied().unwrap_or(Schema::ROOT), &[]).pointer;
        let last = pointer.rsplit('/').next().filter(|last| !last.is_empty()).unwrap_or("root");
        last.replace(|character: char| !character.is_ascii_alphanumeric() && !"_-.".contains(character), "_")
    }

    /// Whether the node being built is a root that must be an object.
    pub fn is_root(&self) -> bool {
        self.model.definitions.is_empty() && self.stack.len() == 1 && !self.settings.any_root
    }

    /// The copy of a value's schema. Nothing if no value can be sent there.
    pub fn node(&mut self, parts: Parts) -> Option<Node> {
        let parts = self.expand(parts);
        let essence = self.essence(&parts);
        if self.types(&parts) == Types::NONE {
            return None;
        }
        let repeats = self.stack.iter().filter(|&outer| *outer == essence).count();
        // From here on, the parts are all reached through a reference that adds nothing to them.
        let mut wrappers = parts
            .sure
            .iter()
            .take_while(|&&id| !self.is_essential(id) && self.schema.get(id).in_place.len() == 1);
        let target = wrappers
            .position(|&id| matches!(self.schema.get(id).in_place[0], InPlace::Ref(_)))
            .map(|at| at + 1);
        let target = target.filter(|&at| {
            parts.sure.get(at).is_some_and(|&id| self.settings.recursion || !self.cycles.has(id))
        });
        if self.rules.keeps("$ref") && (target.is_some() || (repeats > 0 && self.settings.recursion)) {
            let (own, shared) = parts.sure.split_at(target.unwrap_or(0));
            let entry = self.definitions.entry(essence);
            let mut node = Node::new(&parts.sure, Shape::Reference(entry.index()));
            entry.or_insert_with(|| Parts { sure: shared.to_vec(), ..parts.clone() });
            self.annotate(&mut node, own);
            return Some(node);
        }
        if repeats >= self.settings.levels {
            self.note(parts.sure[0], DifferenceKind::Unrolled { levels: self.settings.levels });
            return None;
        }
        self.inline(essence, &parts)
    }

    fn inline(&mut self, essence: Parts, parts: &Parts) -> Option<Node> {
        self.stack.push(essence);
        let node = self.build(parts, 1);
        self.stack.pop();
        let mut node = node?;
        self.annotate(&mut node, &parts.sure);
        Some(node)
    }

    /// Gives each branch of the next union all that applies beside it. `copies` is how often that has multiplied it.
    fn build(&mut self, parts: &Parts, copies: usize) -> Option<Node> {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        if self.nodes_left == 0 || self.stack.len() > MAX_DEPTH {
            (self.obstacle, self.nodes_left) = (Some(CauseKind::TooLarge), 0);
            return None;
        }
        let mut parts = parts.clone();
        while let Some((holder, union)) = self.next_union(&parts) {
            let shared_keys = self.schema.properties(parts.sure.iter().copied()).count();
            let is_object = |&&id: &&SchemaId| self.facts.kinds(id).has(Kind::Object);
            let is_costly =
                self.types(&parts).has(Kind::Object) && union.branches.iter().filter(is_object).count() > 1;
            if (self.settings.flatten
                && is_costly
                && self.types(&parts).0 & !(Kind::Null as u8) == Kind::Object as u8)
                || (copies - 1 + shared_keys * copies) * union.branches.len() > MAX_REPEATS
            {
                self.flatten(&mut parts, holder, union);
                continue;
            }
            self.note_overlap(&parts, holder, union);
            let mut nodes = Vec::new();
            for &branch in &union.branches {
                let adds_nothing = parts.maybe.is_empty()
                    && self.unions(&parts).count() == 1
                    && parts.sure.iter().all(|&id| !self.says_more_than(id, branch));
                nodes.extend(match adds_nothing {
                    true => self.node(Parts::of(vec![branch], Vec::new())),
                    false => self.merged(&parts, branch, copies * union.branches.len()),
                });
            }
            let mut node = Node::union(&parts.sure, nodes)?;
            node.ids.extend((!node.ids.contains(&holder)).then_some(holder));
            return Some(node);
        }
        self.typed(&parts)
    }

    fn merged(&mut self, parts: &Parts, branch: SchemaId, copies: usize) -> Option<Node> {
        let mut both = Parts { settled: parts.settled + 1, ..parts.clone() };
        both.sure.push(branch);
        let both = self.expand(both);
        let mut node = self.build(&both, copies)?;
        self.annotate(&mut node, &both.sure[parts.sure.len()..]);
        Some(node)
    }

    /// Whether a subschema checks anything, its unions aside, that a branch does not.
    fn says_more_than(&self, id: SchemaId, branch: SchemaId) -> bool {
        let subschema = self.schema.get(id);
        let is_implied = self
            .schema
            .certain(branch)
            .iter()
            .any(|&id| self.schema.get(id).types.0 & !subschema.types.0 == 0);
        let only_types = subschema.choices.is_empty()
            && subschema.number.is_empty()
            && (subschema.string.is_none() && subschema.array.is_none() && subschema.object.is_none())
            && subschema.unevaluated_items.or(subschema.unevaluated_properties).is_none()
            && !subschema.admits_null;
        !(only_types && is_implied)
            || subschema
                .in_place
                .iter()
                .any(|rule| !rule.always_applies() && !matches!(rule, InPlace::Union(_)))
    }

    fn flatten(&mut self, parts: &mut Parts, holder: SchemaId, union: &Union) {
        let objects = || union.branches.iter().copied().filter(|&id| self.facts.kinds(id).has(Kind::Object));
        let mut common = objects().next().map(|first| self.facts.required(first)).unwrap_or_default();
        for branch in objects() {
            let required = self.facts.required(branch);
            common.retain(|key| required.contains(key));
        }
        parts.settled += 1;
        if let [only] = union.branches[..] {
            parts.sure.push(only);
        } else {
            parts.required.extend(common.into_iter().map(str::to_owned));
            parts.maybe.extend(&union.branches);
            self.note(holder, DifferenceKind::Flattened { keyword: union.keyword() });
        }
        *parts = self.expand(std::mem::take(parts));
    }

    fn note_overlap(&mut self, parts: &Parts, holder: SchemaId, union: &Union) {
        let (facts, types) = (self.facts, self.types(parts));
        let present: Vec<_> = parts.sure.iter().flat_map(|&id| facts.required(id)).collect();
        let keys = |id| {
            self.schema.properties(self.schema.possible(id)).map(|key| &*key.name).collect::<HashSet<_>>()
        };
        let base: HashSet<_> =
            self.schema.properties(parts.sure.iter().copied()).map(|key| &*key.name).collect();
        // Once closed, the first cannot have a key that the second requires.
        let lacks = |a, b| facts.required(b).iter().any(|key| !keys(a).contains(key) && !base.contains(key));
        let overlap = |a: SchemaId, b: SchemaId| {
            let shared = Types(types.0 & facts.kinds(a).0 & facts.kinds(b).0);
            let as_objects = shared.has(Kind::Object) && !facts.are_disjoint(a, b, Kind::Object, &present);
            match union.exclusive {
                true => {
                    (as_objects && !(self.rules.closes_objects && lacks(a, b) && lacks(b, a)))
                        || (shared.0 & !(Kind::Object as u8) != 0 && !facts.values_differ(a, b, 2))
                }
                false => {
                    as_objects && !keys(a).is_subset(&keys(b)) && !keys(b).is_subset(&keys(a)) && {
                        !keys(a).is_subset(&base) && !keys(b).is_subset(&base)
                    }
                }
            }
        };
        let overlaps = match &union.branches[..] {
            all if all.len() > COMPARED_BRANCHES => {
                union.tag.is_none() && all.iter().any(|&id| self.schema.get(id).choices.is_empty())
            }
            all => all.iter().enumerate().any(|(index, &a)| all[..index].iter().any(|&b| overlap(a, b))),
        };
        if overlaps {
            self.note(
                holder,
                if union.exclusive { DifferenceKind::Overlap } else { DifferenceKind::OneBranch },
            );
        }
    }

    /// Adds what references and `allOf` bring, each where it is written. What was there keeps its order.
    fn expand(&self, parts: Parts) -> Parts {
        let (mut sure, mut seen, mut maybe) = (Vec::new(), HashSet::new(), parts.maybe);
        let mut pending: Vec<_> = parts.sure.into_iter().rev().collect();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            sure.push(id);
            for rule in self.schema.get(id).in_place.iter().rev() {
                match rule {
                    InPlace::Ref(_) | InPlace::AllOf(_) => pending.extend(rule.branches()),
                    InPlace::Union(_) => {}
                    _ => maybe.extend(rule.branches()),
                }
            }
        }
        maybe = maybe.into_iter().flat_map(|id| self.schema.possible(id)).collect();
        maybe.retain(|&id| {
            (self.schema.get(id).object.is_some() || self.schema.get(id).array.is_some()) && seen.insert(id)
        });
        Parts { sure, maybe, ..parts }
    }

    fn is_essential(&self, id: SchemaId) -> bool {
        let subschema = self.schema.get(id);
        subschema.has_own_rules()
            || subschema.force.is_some()
            || !subschema.in_place.iter().all(|rule| matches!(rule, InPlace::Ref(_) | InPlace::AllOf(_)))
    }

    /// The parts that tell one node from another.
    fn essence(&self, parts: &Parts) -> Parts {
        Parts {
            sure: parts.sure.iter().copied().filter(|&id| self.is_essential(id)).collect(),
            ..parts.clone()
        }
    }

    fn unions(&self, parts: &Parts) -> impl Iterator<Item = (SchemaId, &'s Union)> {
        let schema = self.schema;
        parts.sure.iter().flat_map(move |&id| {
            schema.get(id).in_place.iter().filter_map(move |rule| match rule {
                InPlace::Union(union) => Some((id, union)),
                _ => None,
            })
        })
    }

    fn next_union(&self, parts: &Parts) -> Option<(SchemaId, &'s Union)> {
        self.unions(parts).nth(parts.settled)
    }

    pub fn types(&self, parts: &Parts) -> Types {
        let own = |id: SchemaId| self.schema.get(id).types.0 & self.facts.kinds(id).0;
        Types(parts.sure.iter().fold(Types::ALL.0, |all, &id| all & own(id)))
    }

    /// The outermost title and default win. A lone branch's description follows its union's.
    fn annotate(&mut self, node: &mut Node, ids: &[SchemaId]) {
        let first = |keyword| {
            ids.iter()
                .map(|&id| self.schema.keyword_text(id, keyword))
                .find(|text| !text.is_empty())
                .map(str::to_owned)
        };
        node.title = first("title").or(node.title.take());
        node.description = match (first("description"), node.description.take()) {
            (Some(outer), Some(inner)) if outer != inner => Some(format!("{outer}\n\n{inner}")),
            (outer, inner) => outer.or(inner),
        };
        for &id in ids {
            GUIDANCE.into_iter().for_each(|keyword| self.restate(node, id, keyword));
            if self.schema.keyword_text(id, "nullable") == "true" && !node.nullable {
                self.note(id, DifferenceKind::IdleNullable);
            }
        }
        if let Some(value) = ids.iter().find_map(|&id| self.quoter.quote(id, "default")) {
            node.keywords.retain(|kept| kept.0 != "default");
            match self.rules.keeps("default") && !matches!(node.shape, Shape::Reference(_) | Shape::JsonText)
            {
                true => node.keywords.push(("default", value)),
                false => node.restate("default", &value),
            }
        }
    }

    pub fn passes(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        self.evaluator.passes_all(ids, value)
    }

    pub fn note(&mut self, id: SchemaId, kind: DifferenceKind) {
        self.model.differences.insert((id, kind), ());
    }
}
