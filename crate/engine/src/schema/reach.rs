//! Which subschemas a subschema leads to, and which keys they name. No payload is needed for that.

use hashbrown::HashSet;

use super::{InPlace, Property, Reference, Schema, SchemaId, Subschema};

impl Schema {
    /// `start` and every subschema that may apply to the same value.
    pub fn possible(&self, start: SchemaId) -> Vec<SchemaId> {
        self.reach(start, |_| true)
    }

    /// `start` and every subschema that is sure to apply to the same value.
    pub(super) fn certain(&self, start: SchemaId) -> Vec<SchemaId> {
        self.reach(start, InPlace::always_applies)
    }

    fn reach(&self, start: SchemaId, follows: fn(&InPlace) -> bool) -> Vec<SchemaId> {
        let (mut found, mut seen, mut next) = (vec![start], HashSet::new(), 0);
        while let Some(&id) = found.get(next) {
            let branches =
                self.get(id).in_place.iter().filter(|rule| follows(rule)).flat_map(InPlace::branches);
            found.extend(branches.filter(|&branch| branch != start && seen.insert(branch)));
            next += 1;
        }
        found
    }

    /// Every subschema that one holds or may refer to.
    pub fn parts(&self, id: SchemaId) -> Vec<SchemaId> {
        let subschema = self.get(id);
        let mut parts = subschema.questions();
        parts.extend(subschema.other_keys().chain(subschema.unevaluated_items));
        parts.extend(subschema.array.iter().flat_map(|rules| rules.prefix.iter().copied().chain(rules.rest)));
        parts.extend(self.properties([id]).filter_map(|property| property.schema));
        parts.extend(subschema.object.iter().flat_map(|rules| &rules.patterns).map(|&(_, schema)| schema));
        for rule in &subschema.in_place {
            parts.extend(rule.branches().chain(self.dynamic_targets(rule)));
        }
        parts
    }

    /// Whether a rule is a dynamic reference with more than one possible target.
    pub fn is_open_ended(&self, rule: &InPlace) -> bool {
        self.dynamic_targets(rule).nth(1).is_some()
    }

    /// Every subschema that a dynamic reference may lead to.
    pub fn dynamic_targets(&self, rule: &InPlace) -> impl Iterator<Item = SchemaId> {
        let name = if let InPlace::Ref(reference) = rule { reference.anchor.as_ref() } else { None };
        name.into_iter()
            .flat_map(|name| self.dynamic_anchors.iter().flatten().filter(move |anchor| anchor.name == *name))
            .map(|anchor| anchor.target)
    }

    /// The keys that the top object may have, each once.
    pub fn top_keys(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        self.properties(self.possible(Self::ROOT))
            .map(|key| &*key.name)
            .filter(move |name| seen.insert(*name))
    }

    /// The keys that these subschemas name in `properties` or `required`.
    pub fn properties(&self, ids: impl IntoIterator<Item = SchemaId>) -> impl Iterator<Item = &Property> {
        ids.into_iter().filter_map(|id| self.get(id).object.as_ref()).flat_map(|rules| &rules.properties)
    }

    /// Whether any subschema has `additionalProperties: false` or `unevaluatedProperties: false`.
    pub fn forbids_keys(&self) -> bool {
        self.subschemas.iter().flat_map(Subschema::other_keys).any(|id| self.get(id).never)
    }
}

/// The subschemas that lead to no loop in place, each after all those that it leads to.
pub fn without_loops(schema: &Schema) -> Vec<SchemaId> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        /// It is being searched, or leads to a loop.
        Unsettled,
        LoopFree,
    }
    enum Task {
        Enter(SchemaId),
        Leave(SchemaId),
    }
    let mut states = vec![State::Unseen; schema.subschemas.len()];
    let (mut ordered, mut tasks) = (Vec::with_capacity(states.len()), Vec::new());
    for id in schema.ids() {
        if schema.get(id).in_place.is_empty() {
            states[id as usize] = State::LoopFree;
            ordered.push(id);
        } else {
            tasks.push(Task::Enter(id));
        }
    }
    while let Some(task) = tasks.pop() {
        match task {
            Task::Enter(id) if states[id as usize] == State::Unseen => {
                states[id as usize] = State::Unsettled;
                tasks.push(Task::Leave(id));
                for_each_target(schema.get(id), |target| tasks.push(Task::Enter(target)));
            }
            Task::Enter(_) => {}
            Task::Leave(id) => {
                let mut is_loop_free = true;
                for_each_target(schema.get(id), |target| {
                    is_loop_free &= states[target as usize] == State::LoopFree
                });
                if is_loop_free {
                    states[id as usize] = State::LoopFree;
                    ordered.push(id);
                }
            }
        }
    }
    ordered
}

/// Goes through the subschemas that one applies or asks about in place.
fn for_each_target(subschema: &Subschema, mut visit: impl FnMut(SchemaId)) {
    for rule in &subschema.in_place {
        match rule {
            InPlace::Ref(Reference { target, .. }) | InPlace::AllOf(target) | InPlace::Not(target) => {
                visit(*target)
            }
            _ => rule.branches().for_each(&mut visit),
        }
    }
}
