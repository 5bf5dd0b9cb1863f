//! Which of an OpenAPI document's schemas use which, so that each can be worked on without the whole document.

use ajar_engine::json::{Builder, Kind, NodeId, Span, SyntaxError, Tape, key_of, pointer_steps, value_of};
use hashbrown::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use crate::schemas::Tool;

/// Components are numbered as the text's tools are.
pub struct Components {
    /// The keys from the root to the object that holds them.
    path: Vec<String>,
    /// Those that each refers to. Nothing if it refers to anything else.
    uses: Vec<Option<Vec<usize>>>,
    /// Those that refer to each. A last entry has those that refer to anything else.
    users: Vec<Vec<usize>>,
    /// For each, the references by which something builds on it: the component that has one, and its value.
    builders: Vec<Vec<(Option<usize>, NodeId)>>,
}

impl Components {
    pub fn new(tape: &Tape, tools: &[Tool]) -> Self {
        let entry = tools.first().and_then(|tool| tool.entry.as_deref()).unwrap_or_default();
        let mut path: Vec<_> = pointer_steps(entry).collect();
        path.pop();
        let names: HashMap<_, _> = tools.iter().filter_map(|tool| tool.name.as_deref()).zip(0..).collect();
        let named = |value: NodeId| {
            let pointer = percent_decode_str(tape.string(value)?.strip_prefix('#')?).decode_utf8_lossy();
            let mut steps = pointer_steps(&pointer);
            let is_inside =
                pointer.starts_with('/') && steps.by_ref().take(path.len()).eq(path.iter().cloned());
            names.get(steps.next().filter(|_| is_inside)?.as_str()).copied()
        };
        let mut homes = HashMap::new();
        let (mut uses, mut users) = (Vec::new(), vec![Vec::new(); tools.len() + 1]);
        for (index, tool) in tools.iter().enumerate() {
            let (mut pending, mut references) = (vec![tool.node], Vec::new());
            while let Some(node) = pending.pop() {
                pending.extend(tape.children(node));
                let values = ["$ref", "$dynamicRef", "$recursiveRef"].map(|keyword| tape.get(node, keyword));
                references
                    .extend(values.into_iter().flatten().filter(|&value| tape.kind(value) == Kind::String));
            }
            homes.extend(references.iter().map(|&value| (value, index)));
            let used: Option<Vec<usize>> = references.into_iter().map(named).collect();
            used.as_deref().unwrap_or(&[tools.len()]).iter().for_each(|&used| users[used].push(index));
            uses.push(used);
        }
        let mut builders = vec![Vec::new(); tools.len()];
        walk_compositions(tape, |node, is_composed| {
            let value = tape.get(node, "$ref").filter(|_| is_composed);
            if let Some((value, target)) = value.zip(value.and_then(named)) {
                builders[target].push((homes.get(&value).copied(), value));
            }
            true
        });
        Self { path, uses, users, builders }
    }

    /// Marks a component and all that may lead to it. `marks` has one more entry than there are components.
    pub fn mark_users(&self, start: usize, marks: &mut [bool]) {
        let mut pending = vec![start, self.uses.len()];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut marks[index], true) {
                pending.extend(&self.users[index]);
            }
        }
    }

    /// A component and all that it leads to, in order. Nothing if it may lead anywhere in the document.
    pub fn reach(&self, start: usize) -> Option<Vec<usize>> {
        let (mut found, mut pending) = (HashSet::new(), vec![start]);
        while let Some(index) = pending.pop() {
            if found.insert(index) {
                pending.extend(self.uses[index].as_ref()?);
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|&index| index);
        Some(found)
    }

    /// The document with only these components, each at its own pointer and span. Where something that was left out
    /// builds on one, a reference under `x-left-out` stands for it.
    pub fn extract(&self, whole: &Tape, tools: &[Tool], kept: &[usize]) -> Result<Tape, SyntaxError> {
        let mut tape = whole.extract(key_of(tools[kept[0]].node));
        let (mut builder, span) = (Builder::new(&mut tape), whole.node(Tape::ROOT).span());
        let open = |builder: &mut Builder, key: NodeId| {
            builder.key(whole.text(key), whole.node(key).span(), false);
            builder.open(whole.kind(value_of(key)), whole.node(value_of(key)).span())
        };
        builder.open(Kind::Object, span)?;
        // The root's first key shows how the text is laid out, and its scalars may name a dialect or a base.
        for key in whole.keys(Tape::ROOT) {
            if whole.text(key) == self.path[0] {
                let inner = self.path.get(1).and_then(|step| whole.get(value_of(key), step));
                open(&mut builder, key)?;
                inner.map(|value| open(&mut builder, key_of(value))).transpose()?;
                kept.iter()
                    .try_for_each(|&index| copy_member(&mut builder, whole, key_of(tools[index].node)))?;
                self.path.iter().for_each(|_| _ = builder.close(None));
            } else if whole.kind(value_of(key)).is_container() {
                open(&mut builder, key)?;
                builder.close(None);
            } else {
                copy_member(&mut builder, whole, key)?;
            }
        }
        let nowhere = Span { end: span.start, ..span };
        for (name, kind) in [("x-left-out", Kind::Object), ("allOf", Kind::Array)] {
            builder.key(name, nowhere, false);
            builder.open(kind, nowhere)?;
        }
        let mut seen = HashSet::new();
        for &(home, value) in kept.iter().flat_map(|&index| &self.builders[index]) {
            if home.is_none_or(|home| kept.binary_search(&home).is_err()) && seen.insert(whole.text(value)) {
                builder.open(Kind::Object, nowhere)?;
                copy_member(&mut builder, whole, key_of(value))?;
                builder.close(None);
            }
        }
        while builder.close(None).is_some() {}
        Ok(tape)
    }
}

fn copy_member(builder: &mut Builder, from: &Tape, key: NodeId) -> Result<(), SyntaxError> {
    builder.key(from.text(key), from.node(key).span(), false);
    copy(builder, from, value_of(key))
}

fn copy(builder: &mut Builder, from: &Tape, value: NodeId) -> Result<(), SyntaxError> {
    let (kind, span) = (from.kind(value), from.node(value).span());
    if !kind.is_container() {
        builder.scalar(kind, from.text(value), span);
        return Ok(());
    }
    builder.open(kind, span)?;
    from.items(value).try_for_each(|item| copy(builder, from, item))?;
    from.sent_keys(value).try_for_each(|key| copy_member(builder, from, key))?;
    builder.close(Some(span.end));
    Ok(())
}

/// Visits each value of a document, and again if an `allOf` or the like leads to it, references included.
/// `visit` is told which, and says whether to go on inside.
pub fn walk_compositions(tape: &Tape, mut visit: impl FnMut(NodeId, bool) -> bool) {
    let (mut pending, mut seen) = (vec![(Tape::ROOT, false)], vec![[false; 2]; tape.node_count()]);
    while let Some((node, is_composed)) = pending.pop() {
        if std::mem::replace(&mut seen[node as usize][usize::from(is_composed)], true)
            || !visit(node, is_composed)
        {
            continue;
        }
        let reference = tape.get(node, "$ref").filter(|_| is_composed).and_then(|value| tape.string(value));
        let target = reference.and_then(|reference| node_at(tape, reference.strip_prefix('#')?));
        pending.extend(target.map(|target| (target, true)));
        pending.extend(tape.items(node).map(|item| (item, is_composed)));
        let composes = |key| matches!(tape.text(key), "allOf" | "anyOf" | "oneOf" | "not");
        pending.extend(tape.keys(node).map(|key| (value_of(key), is_composed || composes(key))));
    }
}

/// The value at a JSON Pointer.
pub fn node_at(tape: &Tape, pointer: &str) -> Option<NodeId> {
    pointer_steps(pointer).try_fold(Tape::ROOT, |node, step| {
        tape.get(node, &step).or_else(|| tape.items(node).nth(step.parse().ok()?))
    })
}
