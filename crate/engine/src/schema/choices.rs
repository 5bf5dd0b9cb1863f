//! The values of a `const` or an `enum`.

use std::cell::OnceCell;

use super::Types;
use crate::json::{Kind, Name, NodeId, Tape, equal, fingerprint};

/// Up to this many values are gone through one by one.
const SCANNED: usize = 4;

#[derive(Debug)]
pub struct Choices {
    pub keyword: &'static str,
    /// Nodes of the subschema's own document.
    pub values: Vec<NodeId>,
    pub kinds: Types,
    /// The same, once a value has been looked for: all in a row if they are few, or else each in the first free slot from
    /// that of its fingerprint on.
    slots: OnceCell<Vec<Slot>>,
}

/// A value, and its text if it is a string.
type Slot = Option<(NodeId, Option<Name>)>;

impl Choices {
    pub(super) fn new(keyword: &'static str, tape: &Tape, values: Vec<NodeId>) -> Self {
        let kinds = Types(values.iter().fold(0, |kinds, &value| kinds | tape.kind(value) as u8));
        Self { keyword, values, kinds, slots: OnceCell::new() }
    }

    /// Whether a value on `tape` is one of these, which are on `own`.
    #[inline(always)]
    pub fn allow(&self, own: &Tape, tape: &Tape, value: NodeId) -> bool {
        let (slots, node) = (self.slots.get_or_init(|| self.lay_out(own)), tape.node(value));
        let is_plain = tape.is_plain_string(node);
        for slot in slots.get(self.first_slot(tape, value)..).unwrap_or_default() {
            let is_same = match slot {
                None => break,
                Some((_, name)) if is_plain => name.as_ref().is_some_and(|name| tape.is_plainly(node, name)),
                Some((choice, _)) => equal(own, *choice, tape, value),
            };
            if is_same {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn first_slot(&self, tape: &Tape, value: NodeId) -> usize {
        match self.values.len() {
            ..=SCANNED => 0,
            count => (((fingerprint(tape, value) >> 32) * 2 * count as u64) >> 32) as usize,
        }
    }

    #[cold]
    fn lay_out(&self, own: &Tape) -> Vec<Slot> {
        let count = self.values.len();
        let mut slots: Vec<Slot> =
            Vec::with_capacity(if count > SCANNED { 2 * count + SCANNED } else { count });
        for &value in &self.values {
            let mut slot = self.first_slot(own, value);
            while slots
                .get(slot)
                .is_some_and(|taken| taken.as_ref().is_some_and(|taken| !equal(own, taken.0, own, value)))
            {
                slot += 1;
            }
            while slots.len() <= slot {
                slots.push(None);
            }
            slots[slot] =
                Some((value, (own.kind(value) == Kind::String).then(|| Name::new(own.content(value)))));
        }
        slots
    }
}
