//! Finds the nodes of a whole text that patches speak of.

use ajar_engine::json::{Kind, NodeId, Tape, Tree, key_of, value_of};
use hashbrown::HashMap;

use super::{
    block,
    patch::{Action, Change, Patch, Written},
};

/// The changes, by node.
#[derive(Default)]
pub struct Targets {
    /// For keys and values alike. A key is replaced by a string.
    pub replacements: HashMap<NodeId, Replacement>,
    pub containers: HashMap<NodeId, ContainerChanges>,
}

pub struct Replacement {
    pub value: Tree,
    /// The key of the value that is replaced, if it has one.
    pub key: Option<NodeId>,
    /// The schema whose layout is followed.
    pub schema: NodeId,
}

pub struct ContainerChanges {
    pub added: Vec<Addition>,
    /// In order.
    pub removed_keys: Vec<NodeId>,
    pub is_inside_brackets: bool,
    /// The schema whose layout is followed.
    pub schema: NodeId,
}

pub struct Addition {
    /// Nothing for an item of an array.
    pub name: Option<String>,
    pub value: Tree,
}

/// A key or value, with what is around it.
#[derive(Clone, Copy)]
struct Found {
    node: NodeId,
    parent: Option<NodeId>,
    /// A key's own node, or a value's key.
    key: Option<NodeId>,
}

impl Targets {
    /// Nothing if a patch speaks of something that the text does not have.
    pub fn find(tape: &Tape, patches: &[&Patch]) -> Option<Self> {
        let (found, mut targets) = (locate(tape, patches), Self::default());
        for patch in patches {
            let schema = found[&patch.schema].first()?.node;
            for change in &patch.changes {
                targets.add(tape, change, &found[&change.at], schema)?;
            }
        }
        targets.containers.values_mut().for_each(|changes| changes.removed_keys.sort_unstable());
        Some(targets)
    }

    fn add(&mut self, tape: &Tape, change: &Change, candidates: &[Found], schema: NodeId) -> Option<()> {
        let is_key = |found: &&Found| found.key == Some(found.node);
        let of_kind = |kind| candidates.iter().find(|found| tape.kind(found.node) == kind);
        match &change.action {
            Action::ReplaceValue { json } => {
                let Found { node, key, .. } = *candidates.iter().find(|found| !is_key(found))?;
                self.replacements.insert(node, Replacement { value: parse(json)?, key, schema });
            }
            Action::RenameKey { name } => {
                let key = candidates.iter().find(is_key)?.node;
                self.replacements.insert(key, Replacement { value: Tree::string(name), key: None, schema });
            }
            Action::RemoveKey => {
                let key = candidates.iter().find(is_key)?;
                self.container(key.parent?, schema).removed_keys.push(key.node);
            }
            Action::AddMember { name, json } => {
                let (object, value) = (of_kind(Kind::Object)?, parse(json)?);
                // Gemini's SDKs write `null` for what is unset, so a key that the schema lacks may be in the text.
                match tape.get(object.node, name).filter(|&unset| tape.kind(unset) == Kind::Null) {
                    Some(unset) => {
                        let key = Some(key_of(unset));
                        self.replacements.insert(unset, Replacement { value, key, schema });
                    }
                    None => self.append(tape, object, Addition { name: Some(name.clone()), value }, schema),
                }
            }
            Action::AddItem { json } => {
                self.append(
                    tape,
                    of_kind(Kind::Array)?,
                    Addition { name: None, value: parse(json)? },
                    schema,
                );
            }
        }
        Some(())
    }

    fn append(&mut self, tape: &Tape, container: &Found, addition: Addition, schema: NodeId) {
        let changes = self.container(container.node, schema);
        // YAML allows a mapping of one member without braces only as an item of a list in brackets.
        if changes.added.is_empty() {
            changes.is_inside_brackets = container.parent.is_some_and(|list| {
                tape.kind(list) == Kind::Array && !block::is_without_brackets(tape, list)
            });
        }
        changes.added.push(addition);
    }

    fn container(&mut self, node: NodeId, schema: NodeId) -> &mut ContainerChanges {
        self.containers.entry(node).or_insert_with(|| ContainerChanges {
            added: Vec::new(),
            removed_keys: Vec::new(),
            is_inside_brackets: false,
            schema,
        })
    }
}

/// What is written at each place that the patches name, outermost first.
fn locate(tape: &Tape, patches: &[&Patch]) -> HashMap<Written, Vec<Found>> {
    let places =
        patches.iter().flat_map(|patch| patch.changes.iter().map(|change| change.at).chain([patch.schema]));
    let mut found: HashMap<_, Vec<_>> = places.map(|place| (place, Vec::new())).collect();
    let mut pending = vec![Found { node: Tape::ROOT, parent: None, key: None }];
    while let Some(next) = pending.pop() {
        if let Some(candidates) = found.get_mut(&Written::of(tape, next.node)) {
            candidates.push(next);
        }
        let parent = Some(next.node);
        pending.extend(tape.items(next.node).map(|node| Found { node, parent, key: None }));
        for key in tape.keys(next.node) {
            pending.extend([key, value_of(key)].map(|node| Found { node, parent, key: Some(key) }));
        }
    }
    found
}

fn parse(json: &str) -> Option<Tree> {
    let mut tape = Tape::new(json);
    tape.read_document().ok()?;
    Some(Tree::copy(&tape, Tape::ROOT))
}
