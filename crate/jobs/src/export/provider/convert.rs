//! Builds a copy's model. All that applies to one value is merged first, so `allOf` and the siblings of `$ref` and of
//! unions vanish, and each object can be closed with every key in view.

use ajar_analysis::{
    graph::{Cycles, Graph, Ordered},
    sample::Trials,
};
use ajar_engine::{
    eval::Evaluator,
    json::Tree,
    schema::{InPlace, Schema, SchemaId, Types},
};
use hashbrown::HashSet;

use super::{
    CauseKind, DifferenceKind,
    generic::Copier,
    model::{Model, Node, Shape},
    rules::Rules,
    settings::Settings,
};

/// The most nodes in a copy, beyond a few per subschema.
const MAX_NODES: usize = 20_000;

/// Annotations that no provider is known to take, and that tell a model something.
const GUIDANCE: [&str; 5] =
    ["examples", "deprecated", "contentEncoding", "contentMediaType", "contentSchema"];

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
    pub settled: usize,
}

pub struct Converter<'s> {
    pub graph: &'s Graph<'s>,
    pub schema: &'s Schema,
    pub rules: &'static Rules,
    pub settings: Settings,
    pub model: Model,
    pub obstacle: Option<CauseKind>,
    /// The object or array that the value is in, to point at when the value has no subschema of its own.
    pub outer: SchemaId,
    pub quoter: Copier<'s>,
    evaluator: Evaluator<'s>,
    cycles: Cycles,
    /// What each definition stands for, by its essential parts, and what to build it from.
    definitions: Ordered<Parts, Parts>,
    /// The essential parts of the nodes being built.
    pub stack: Vec<Parts>,
    pub nodes_left: usize,
}

pub fn convert<'s>(
    graph: &'s Graph<'s>,
    rules: &'static Rules,
    settings: Settings,
) -> (Model, Option<CauseKind>) {
    let schema = graph.schema;
    let mut converter = Converter {
        graph,
        schema,
        rules,
        settings,
        model: Model::default(),
        obstacle: None,
        quoter: Copier::new(schema, &[]),
        outer: Schema::ROOT,
        evaluator: graph.evaluator(),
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

    /// Adds what references and `allOf` bring, each where it is written. What was there keeps its order.
    pub fn expand(&self, parts: Parts) -> Parts {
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

    pub fn types(&self, parts: &Parts) -> Types {
        let own = |id: SchemaId| self.schema.get(id).types.0 & self.graph.kinds(id).0;
        Types(parts.sure.iter().fold(Types::ALL.0, |all, &id| all & own(id)))
    }

    /// The outermost title and default win. A lone branch's description follows its union's.
    pub fn annotate(&mut self, node: &mut Node, ids: &[SchemaId]) {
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
