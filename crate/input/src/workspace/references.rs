//! Builds the reference graph. The engine finds and resolves the references when it compiles, and this only notes in
//! which schema each starts and ends.

use ajar_engine::{
    json::{NodeId, Tape},
    report::{Problem, SchemaError},
    schema::{InPlace, Location, Schema, SchemaId, Subschema},
};
use hashbrown::HashMap;

use super::{
    PartlyCompiled, Workspace,
    graph::{Manner, Origin, ReferenceGraph, SchemaNode, Use},
    inline,
};

pub fn find(workspace: &Workspace) -> ReferenceGraph {
    let mut graph = ReferenceGraph::default();
    if workspace.text.is_openapi() {
        add_document(&mut graph, workspace);
    } else {
        add_tools(&mut graph, workspace);
    }
    for user in 0..graph.schemas.len() {
        let mut uses = std::mem::take(&mut graph.schemas[user].uses);
        uses.sort_unstable();
        uses.dedup();
        uses.iter().for_each(|used| graph.schemas[used.target].users.push(user));
        graph.schemas[user].uses = uses;
    }
    graph
}

/// Each tool is a document of its own.
fn add_tools(graph: &mut ReferenceGraph, workspace: &Workspace) {
    let tools = &workspace.text.tools;
    graph.schemas.extend(tools.iter().map(|_| SchemaNode::new(Origin::Tool)));
    for (index, tool) in tools.iter().enumerate() {
        if let Ok(registry) = workspace.registry(workspace.text.document(tool), workspace.dialect(tool, None))
        {
            let PartlyCompiled { schema, errors } =
                workspace.compile_past_errors(registry, Location::default());
            Finder::new(graph, &schema, HashMap::from([(Tape::ROOT, index)])).add_all(&errors);
        }
    }
}

fn add_document(graph: &mut ReferenceGraph, workspace: &Workspace) {
    let (tape, tools) = (workspace.text.tape(), &workspace.text.tools);
    let mut roots: HashMap<_, _> = tools.iter().map(|tool| tool.node).zip(0..).collect();
    let mut pointers: Vec<_> = tools.iter().filter_map(|tool| tool.entry.clone()).collect();
    graph.schemas.extend(
        pointers.iter().map(|pointer| SchemaNode::new(Origin::Component { pointer: pointer.clone() })),
    );
    for node in inline::schemas(tape, &roots) {
        let pointer = workspace.text.whole().paths().pointer(tape, node);
        roots.insert(node, graph.schemas.len());
        graph.schemas.push(SchemaNode::new(Origin::Inline { pointer: pointer.clone() }));
        pointers.push(pointer);
    }
    if let Ok(PartlyCompiled { schema, errors }) = workspace.compile_together(&pointers) {
        Finder::new(graph, &schema, roots).add_all(&errors);
    }
}

/// Notes the references of one compiled schema.
struct Finder<'a> {
    graph: &'a mut ReferenceGraph,
    schema: &'a Schema,
    /// The graph's schemas, by the node of the main document at which each starts.
    roots: HashMap<NodeId, usize>,
    /// The graph's schema for each file by its name, and under no name for the rest of the main document.
    elsewhere: HashMap<Option<&'a str>, usize>,
    /// The subschemas of the main document that do more than [pass children on](passes_children_on), by node.
    combining: HashMap<NodeId, &'a Subschema>,
}

impl<'a> Finder<'a> {
    fn new(graph: &'a mut ReferenceGraph, schema: &'a Schema, roots: HashMap<NodeId, usize>) -> Self {
        let in_main = schema.subschemas().iter().filter(|subschema| subschema.location.document == 0);
        let combining = in_main.filter(|subschema| !passes_children_on(subschema));
        let combining = combining.map(|subschema| (subschema.location.node, subschema)).collect();
        Self { graph, schema, roots, elsewhere: HashMap::new(), combining }
    }

    fn add_all(mut self, errors: &'a [SchemaError]) {
        let schema = self.schema;
        for (id, subschema) in (0..).zip(schema.subschemas()).filter(|&(id, _)| schema.is_given(id)) {
            for rule in &subschema.in_place {
                let InPlace::Ref(reference) = rule else { continue };
                for target in schema.dynamic_targets(rule).chain([reference.target]) {
                    let used = Use { target: self.home_of(target), manner: self.manner(id, target) };
                    let user = self.home_of(id);
                    self.graph.schemas[user].uses.push(used);
                }
            }
        }
        for SchemaError { place, problem, .. } in errors {
            let node = schema.document().tape.node_at(&place.pointer).unwrap_or(Tape::ROOT);
            let home = self.home(place.resource.as_deref(), node);
            let home = &mut self.graph.schemas[home];
            home.has_errors = true;
            if let Problem::MissingResource { uri } = problem {
                home.missing_files.push(uri.clone());
            }
        }
    }

    /// The graph's schema that a subschema is written in.
    fn home_of(&mut self, id: SchemaId) -> usize {
        let location = self.schema.get(id).location;
        let file = self.schema.document_of(id).name.as_deref().filter(|_| location.document != 0);
        self.home(file, location.node)
    }

    fn home(&mut self, file: Option<&'a str>, node: NodeId) -> usize {
        let root = file.is_none().then(|| self.way_up(node).find_map(|node| self.roots.get(&node))).flatten();
        root.copied().unwrap_or_else(|| {
            *self.elsewhere.entry(file).or_insert_with(|| {
                self.graph.schemas.push(SchemaNode::new(Origin::Elsewhere));
                self.graph.schemas.len() - 1
            })
        })
    }

    /// A node of the main document and those around it, up to the root of the schema that it is in.
    fn way_up(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let paths = self.schema.document().paths();
        std::iter::successors(Some(node), |node| {
            paths.parent(*node).filter(|_| !self.roots.contains_key(node))
        })
    }

    /// How the subschema `holder` uses the target of its reference.
    fn manner(&self, holder: SchemaId, target: SchemaId) -> Manner {
        let (holder, target) = (self.schema.get(holder), self.schema.get(target).location);
        if holder.location.document != 0 || target.document != 0 || !self.roots.contains_key(&target.node) {
            return Manner::Combines;
        }
        let is_bare = !holder.has_own_rules() && holder.in_place.len() == 1 && holder.force.is_none();
        if is_bare
            && self.way_up(holder.location.node).skip(1).all(|node| !self.combining.contains_key(&node))
        {
            return Manner::Alone;
        }
        let root = self.way_up(holder.location.node).last().and_then(|root| self.combining.get(&root));
        let is_holder = |rule: &InPlace| matches!(rule, InPlace::AllOf(part) if self.schema.get(*part).location == holder.location);
        let extends = root.is_some_and(|root| {
            (root.has_own_rules() || root.in_place.len() > 1)
                && (root.location == holder.location || root.in_place.iter().any(is_holder))
        });
        if extends { Manner::Extends } else { Manner::Combines }
    }
}

/// Whether a subschema hands each child of its value one subschema at most, and does nothing else with their answers
/// than to fail if one does.
fn passes_children_on(subschema: &Subschema) -> bool {
    subschema.in_place.is_empty()
        && subschema.choices.is_empty()
        && subschema.questions().is_empty()
        && subschema.unevaluated_items.or(subschema.unevaluated_properties).is_none()
        && subschema.object.as_ref().is_none_or(|rules| rules.patterns.is_empty())
}
