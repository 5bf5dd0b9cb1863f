//! The first pass: it walks the type graph and writes out what it meets as a model.
//!
//! It makes the choices that decide where the walk goes, each in a file of its own: to share a definition or unroll a
//! recursion (here), to keep or flatten a union, and to close an object or send it as text.

mod arrays;
mod objects;
mod unions;
mod values;

use ajar_analysis::{
    graph::{Cycles, Graph, Node, Ordered, Selector, Written},
    sample::Checker,
};
use ajar_engine::schema::{Schema, SchemaId};
use hashbrown::HashSet;

use super::{
    CauseKind, DifferenceKind,
    fit::Settings,
    generic::quote,
    model::{Constraint, CopyNode, Definition, Model, Shape},
    rules::Rules,
};

/// The most nodes in a copy, beyond a few per subschema.
const MAX_NODES: usize = 20_000;
const NODES_PER_SUBSCHEMA: usize = 4;
/// Annotations that no provider is known to take, and that tell a model something.
const GUIDANCE: [&str; 5] =
    ["examples", "deprecated", "contentEncoding", "contentMediaType", "contentSchema"];

/// What applies to one value.
#[derive(Clone)]
struct Applying<'s> {
    node: Node<'s>,
    /// The subschemas that only may apply, and whose keys and items must be possible all the same.
    conditional: Vec<SchemaId>,
    /// How many of the node's unions are dealt with, and those of them that were flattened.
    settled_unions: usize,
    flattened: Vec<Written<&'static str>>,
    /// The keys that every branch of a flattened union requires.
    required: HashSet<&'s str>,
    /// The object or array that the value is in.
    container: SchemaId,
}

/// Two values that agree on this get the same copy, annotations aside.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    parts: Vec<SchemaId>,
    conditional: Vec<SchemaId>,
    settled_unions: usize,
}

struct Unfolder<'s> {
    graph: &'s Graph<'s>,
    rules: &'static Rules,
    settings: Settings,
    checker: Checker<'s>,
    cycles: Cycles,
    model: Model,
    obstacle: Option<CauseKind>,
    /// The definitions that have been referred to. They are unfolded in this order.
    definitions: Ordered<Identity, Applying<'s>>,
    /// The values that are being unfolded, the outermost first.
    ancestors: Vec<Identity>,
    nodes_left: usize,
}

/// The model, and what kept it from being complete.
pub fn unfold(graph: &Graph, rules: &'static Rules, settings: Settings) -> (Model, Option<CauseKind>) {
    let schema = graph.schema;
    let mut unfolder = Unfolder {
        graph,
        rules,
        settings,
        checker: Checker::new(graph),
        cycles: Cycles::new(schema, true),
        model: Model::default(),
        obstacle: None,
        definitions: Ordered::default(),
        ancestors: Vec::new(),
        nodes_left: MAX_NODES + NODES_PER_SUBSCHEMA * schema.subschemas().len(),
    };
    unfolder.unfold_definitions();
    (unfolder.model, unfolder.obstacle)
}

impl<'s> Applying<'s> {
    fn new(node: Node<'s>, conditional: &[SchemaId], container: SchemaId) -> Self {
        let conditional = node.conditional_parts(conditional);
        let (flattened, required) = Default::default();
        Self { node, conditional, settled_unions: 0, flattened, required, container }
    }

    fn identity(&self) -> Identity {
        let (parts, conditional) = (self.node.identity(), self.conditional.clone());
        Identity { parts, conditional, settled_unions: self.settled_unions }
    }

    /// The node as it would be if all that may apply did.
    fn widest(&self) -> Node<'s> {
        self.node.graph.node(&[self.node.parts(), &self.conditional].concat())
    }

    /// What the subschemas that only may apply declare for a key or item.
    fn conditional_children(&self, selector: Selector) -> Vec<SchemaId> {
        let Graph { schema, matcher, .. } = self.node.graph;
        self.conditional.iter().flat_map(|&id| selector.declared_by(schema.get(id), matcher)).collect()
    }

    /// The subschema to point at for the value.
    fn origin(&self) -> SchemaId {
        self.node.parts().last().copied().unwrap_or(self.container)
    }
}

impl<'s> Unfolder<'s> {
    fn unfold_definitions(&mut self) {
        let mut root = Applying::new(self.graph.node(&[Schema::ROOT]), &[], Schema::ROOT);
        // No provider takes a union as a tool's arguments.
        while let Some(union) = root.next_union().filter(|_| !self.settings.allows_any_root) {
            self.flatten(&mut root, union);
        }
        self.definitions.insert(root.identity(), root);
        let mut names = HashSet::new();
        while let Some((_, applying)) = self.definitions.get_index(self.model.definitions.len()) {
            let applying = applying.clone();
            let stem = self.definition_name(&applying);
            let mut name = stem.clone();
            for count in 2.. {
                if self.model.definitions.is_empty() || names.insert(name.clone()) {
                    break;
                }
                name = format!("{stem}_{count}");
            }
            let node = self.inline(&applying).unwrap_or_else(|| {
                self.obstacle.get_or_insert(CauseKind::NothingFits);
                CopyNode::default()
            });
            self.model.definitions.push(Definition { name, node });
        }
    }

    fn definition_name(&self, applying: &Applying) -> String {
        let first = applying.node.parts().first().copied().unwrap_or(Schema::ROOT);
        let pointer = self.graph.schema.place(first, &[]).pointer;
        let last = pointer.rsplit('/').next().filter(|last| !last.is_empty()).unwrap_or("root");
        last.replace(|character: char| !character.is_ascii_alphanumeric() && !"_-.".contains(character), "_")
    }

    /// Whether the value being unfolded is a root that must be an object.
    fn is_root(&self) -> bool {
        self.model.definitions.is_empty() && self.ancestors.len() == 1 && !self.settings.allows_any_root
    }

    /// The copy for a value, as a reference where it can be one. Nothing if no value can be sent there.
    fn value(&mut self, ids: &[SchemaId], conditional: &[SchemaId], container: SchemaId) -> Option<CopyNode> {
        let applying = Applying::new(self.graph.node(ids), conditional, container);
        let (identity, parts) = (applying.identity(), applying.node.parts());
        if applying.node.kinds().is_empty() {
            return None;
        }
        let level = self.ancestors.iter().filter(|&ancestor| *ancestor == identity).count();
        let target = applying.node.reference_target();
        let target = target.filter(|&at| self.settings.keeps_recursion || !self.cycles.has(parts[at]));
        if self.rules.keeps("$ref") && (target.is_some() || (level > 0 && self.settings.keeps_recursion)) {
            let (wrappers, shared) = parts.split_at(target.unwrap_or(0));
            let entry = self.definitions.entry(identity);
            let mut copy = Shape::Reference(entry.index()).into();
            entry.or_insert_with(|| Applying { node: self.graph.node(shared), ..applying.clone() });
            self.annotate(&mut copy, wrappers);
            return Some(copy);
        }
        if level >= self.settings.unrolled_levels {
            let levels = self.settings.unrolled_levels;
            self.note(parts.first().copied().unwrap_or(container), DifferenceKind::Unrolled { levels });
            return None;
        }
        self.inline(&applying)
    }

    /// The copy for a key or item. Where only conditional subschemas describe it, it is any of those.
    fn child(
        &mut self,
        ids: &[SchemaId],
        mut conditional: Vec<SchemaId>,
        container: SchemaId,
    ) -> Option<CopyNode> {
        conditional.retain(|&id| !self.graph.is_untyped(id));
        if !conditional.is_empty() && ids.iter().all(|&id| self.graph.is_untyped(id)) {
            return self.any_of(&conditional, container);
        }
        self.value(ids, &conditional, container)
    }

    fn any_of(&mut self, ids: &[SchemaId], container: SchemaId) -> Option<CopyNode> {
        CopyNode::union(ids.iter().filter_map(|&id| self.value(&[id], &[], container)).collect())
    }

    fn inline(&mut self, applying: &Applying<'s>) -> Option<CopyNode> {
        self.ancestors.push(applying.identity());
        let copy = self.branches(applying.clone(), 1);
        self.ancestors.pop();
        let mut copy = copy?;
        self.annotate(&mut copy, applying.node.parts());
        Some(copy)
    }

    /// The outermost title and default win. A lone branch's description follows its union's.
    fn annotate(&mut self, copy: &mut CopyNode, ids: &[SchemaId]) {
        let schema = self.graph.schema;
        let first = |keyword| {
            let mut texts = ids.iter().map(|&id| schema.keyword_text(id, keyword));
            texts.find(|text| !text.is_empty()).map(str::to_owned)
        };
        copy.title = first("title").or(copy.title.take());
        copy.description = match (first("description"), copy.description.take()) {
            (Some(outer), Some(inner)) if outer != inner => Some(format!("{outer}\n\n{inner}")),
            (outer, inner) => outer.or(inner),
        };
        for &id in ids {
            self.restate(copy, id, &GUIDANCE);
            if schema.keyword_text(id, "nullable") == "true" && !copy.nullable {
                self.note(id, DifferenceKind::IdleNullable);
            }
        }
        if let Some(default) = ids.iter().find_map(|&id| self.as_written(id, "default")) {
            copy.constraints.retain(|constraint| constraint.keyword != "default");
            copy.constraints.push(default);
        }
    }

    fn as_written(&self, id: SchemaId, keyword: &'static str) -> Option<Constraint> {
        Some(Constraint::new(id, keyword, quote(self.graph, id, keyword)?))
    }

    /// Puts those of these keywords that a subschema has into the description.
    fn restate(&self, copy: &mut CopyNode, id: SchemaId, keywords: &[&'static str]) {
        let written = keywords.iter().filter_map(|keyword| self.as_written(id, keyword));
        copy.constraints.extend(written.map(Constraint::restated));
    }

    /// Restates a keyword that the model has no way to say, and notes the loss.
    fn lose(&mut self, copy: &mut CopyNode, id: SchemaId, keyword: &'static str) {
        self.restate(copy, id, &[keyword]);
        self.note(id, DifferenceKind::Dropped { keyword: keyword.to_owned() });
    }

    fn note(&mut self, id: SchemaId, kind: DifferenceKind) {
        self.model.differences.insert(Written { by: id, value: kind });
    }
}
