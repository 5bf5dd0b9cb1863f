//! A shortcut through the closing rule. A cell's outcome needs only one undeclared key, and one can usually be found
//! without sorting the annotations.

use super::{Annotation, Applied, KeySet, UndeclaredKey};
use crate::{
    json::{NodeId, Tape},
    pattern::Matcher,
    schema::Schema,
};

/// How many objects are searched one by one, before all the annotations are sorted.
const MAX_SINGLE_SEARCHES: usize = 3;

/// It keeps its scratch space from row to row.
#[derive(Default)]
pub(crate) struct UndeclaredKeyFinder {
    /// By node: the keys that no annotation confirms.
    unconfirmed: Vec<KeySet>,
    of_one_object: Vec<Annotation>,
}

impl UndeclaredKeyFinder {
    /// An undeclared key, and one that `closed-root` rejects if there is any.
    pub fn find(
        &mut self,
        schema: &Schema,
        tape: &Tape,
        matcher: &Matcher,
        annotations: &[Annotation],
    ) -> Option<UndeclaredKey> {
        let search_all = || {
            let keys = super::undeclared(schema, tape, matcher, annotations);
            keys.into_iter().max_by_key(|key| key.closed_root_rejects)
        };
        if !schema.has_shortcuts() {
            return search_all();
        }
        let applied = Applied::ungrouped(schema, tape, matcher, annotations);
        // The top object is annotated last, and `closed-root` rejects any undeclared key of it.
        if let Some(last) = annotations.last()
            && last.node == Tape::ROOT
            && last.unconfirmed().is_some_and(|keys| !keys.is_empty())
            && let Some(key) = self.search(&applied, Tape::ROOT)
        {
            return Some(key);
        }
        // Any other key is as good as the next, unless some object was forced closed.
        if schema.has_overrides {
            return search_all();
        }
        self.gather_unconfirmed(tape, annotations);
        let mut searches = 0;
        for annotation in annotations.iter().rev().filter(|annotation| annotation.unconfirmed().is_some()) {
            if std::mem::replace(&mut self.unconfirmed[annotation.node as usize], KeySet::EMPTY).is_empty() {
                continue;
            }
            if searches == MAX_SINGLE_SEARCHES {
                return search_all();
            }
            searches += 1;
            if let Some(key) = self.search(&applied, annotation.node) {
                return Some(key);
            }
        }
        None
    }

    fn gather_unconfirmed(&mut self, tape: &Tape, annotations: &[Annotation]) {
        if self.unconfirmed.len() < tape.node_count() {
            self.unconfirmed.resize(tape.node_count(), KeySet::EMPTY);
        }
        for annotation in annotations {
            self.unconfirmed[annotation.node as usize] = KeySet::ALL;
        }
        for annotation in annotations {
            let keys = &mut self.unconfirmed[annotation.node as usize];
            *keys = keys.intersection(annotation.unconfirmed().unwrap_or(KeySet::ALL));
        }
    }

    fn search(&mut self, applied: &Applied, object: NodeId) -> Option<UndeclaredKey> {
        self.of_one_object.clear();
        self.of_one_object
            .extend(applied.in_walk_order.iter().filter(|annotation| annotation.node == object));
        applied.undeclared_in(&self.of_one_object).next()
    }
}
