//! Compares an edited text, as it reads, with what the edit was meant to give. It knows nothing of how edits are written.

use ajar_engine::json::{Kind, NodeId, Tape, Tree, value_of};

use super::targets::Targets;

/// Whether `after` has the keys and values of `before`, in the same order, but for the changes.
pub fn has_only_these_changes(before: &Tape, changes: &Targets, after: &Tape) -> bool {
    after.repeated_keys().len() <= before.repeated_keys().len()
        && Comparison { before, changes, after }.holds(Tape::ROOT, Tape::ROOT)
}

struct Comparison<'a> {
    before: &'a Tape,
    changes: &'a Targets,
    after: &'a Tape,
}

impl Comparison<'_> {
    /// `old` is a key or value of the text as it was, and `new` is the one in its place.
    fn holds(&self, old: NodeId, new: NodeId) -> bool {
        let Self { before, changes, after } = *self;
        if let Some(replacement) = changes.replacements.get(&old) {
            return self.is(new, &replacement.value);
        }
        let kind = before.kind(old);
        if kind != after.kind(new) || !kind.is_container() {
            return kind == after.kind(new) && before.text(old) == after.text(new);
        }
        let (added, removed_keys) = match changes.containers.get(&old) {
            Some(changes) => (changes.added.as_slice(), changes.removed_keys.as_slice()),
            None => Default::default(),
        };
        if kind == Kind::Array {
            let mut items = after.items(new);
            return before.items(old).all(|old| items.next().is_some_and(|new| self.holds(old, new)))
                && added.iter().all(|added| items.next().is_some_and(|new| self.is(new, &added.value)))
                && items.next().is_none();
        }
        let mut keys = after.keys(new);
        let mut kept = before.keys(old).filter(|key| removed_keys.binary_search(key).is_err());
        kept.all(|old| {
            keys.next().is_some_and(|new| self.holds(old, new) && self.holds(value_of(old), value_of(new)))
        }) && added.iter().all(|added| {
            keys.next().is_some_and(|new| {
                added.name.as_deref() == Some(after.text(new)) && self.is(value_of(new), &added.value)
            })
        }) && keys.next().is_none()
    }

    fn is(&self, new: NodeId, expected: &Tree) -> bool {
        Tree::copy(self.after, new) == *expected
    }
}
