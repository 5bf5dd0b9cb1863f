//! Ways to the same result as the plain path, with less work. Each says when it is sound.
//! [`Schema::without_shortcuts`](crate::schema::Schema::without_shortcuts) turns them all off.

mod object;
mod union;

use super::{Context, Coverage, Evaluator, Halt, Policy, Result, Stop, convert::held_kind};
use crate::{
    closing::AnnotationKind,
    json::{Kind, NodeId},
    schema::{Counts, SchemaId, TypeSet},
};

/// Up to this depth of a walk, going through a value once more at each level cannot multiply the work by much.
const SHALLOW: u32 = 12;

/// Of a chain of delegates that is skipped, only so many are annotated. They declare nothing.
const MAX_ANNOTATED_DELEGATES: usize = 32;

/// The most bytes in one character of UTF-8.
const MAX_CHARACTER_BYTES: usize = 4;

impl Evaluator<'_> {
    /// No shortcut is sound under a behaviour that edits values, since it may edit one that passes as it stands.
    #[inline]
    fn takes_shortcuts(&self) -> bool {
        self.schema.has_shortcuts() && !self.follows_edits
    }

    /// The kinds of value to which a subschema need not be applied, because they all pass and leave no annotation.
    #[inline]
    pub(super) fn kinds_to_skip(&self, id: SchemaId) -> TypeSet {
        if self.takes_shortcuts() { self.schema.get(id).always_passes } else { TypeSet::NONE }
    }

    /// A quick walk's way into a subschema. It jumps to the subschema that decides this kind of value, and then straight
    /// to the keywords for that kind if they are all there is. `schema/shortcuts` says when either is sound.
    #[inline(always)]
    pub(super) fn take_shortcut_or_evaluate(
        &mut self,
        mut id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let (kind, mut shortcuts) = (self.tape.kind(node), &self.schema.get(id).shortcuts);
        if !shortcuts.direct_for.has(kind)
            && let Some(last) = shortcuts.last_delegate[kind.index()]
            && self.checks_type
            && self.fuel > 0
        {
            // However many are skipped, they cost one reference.
            self.fuel -= 1;
            if self.annotates_every_subschema && kind == Kind::Object {
                self.annotate_delegates(id, last, node);
            }
            (id, shortcuts) = (last, &self.schema.get(last).shortcuts);
        }
        if !shortcuts.direct_for.has(kind) {
            return self.evaluate::<false>(id, node, context);
        }
        self.choices::<false>(id, node)?;
        // The depth is not checked here: the value's nesting is limited, so this alone cannot run out of stack.
        self.depth += 1;
        let coverage = self.keywords_for_kind::<false>(id, node, context);
        self.depth -= 1;
        coverage
    }

    #[cold]
    fn annotate_delegates(&mut self, first: SchemaId, last: SchemaId, object: NodeId) {
        let schema = self.schema;
        let chain = std::iter::successors(Some(first), |&id| schema.delegate(id, Kind::Object));
        for id in chain.take_while(|&id| id != last).take(MAX_ANNOTATED_DELEGATES) {
            self.annotate(object, AnnotationKind::Applies(id));
        }
    }

    /// Steps over subschemas that are only a `$ref`, which then cost no stack. They are still annotated.
    #[inline]
    pub(super) fn skip_aliases(&mut self, mut id: SchemaId, node: NodeId) -> SchemaId {
        while let Some(target) = self.schema.get(id).shortcuts.alias_of
            && self.takes_shortcuts()
            && self.fuel > 0
        {
            self.fuel -= 1;
            if self.tape.kind(node) == Kind::Object {
                self.annotate(node, AnnotationKind::Applies(id));
            }
            id = target;
        }
        id
    }

    /// Whether a thorough walk can leave a value to a quick one, because it passes and so needs no fault and no repair.
    ///
    /// That is not sound when the policy widens unions, which converts values that pass, nor under a behaviour, whose
    /// notes a failed try would leave behind. It is tried only near the top, since a try at every level would go through
    /// the part that fails over and over.
    pub(super) fn passes_as_it_stands(&mut self, id: SchemaId, node: NodeId) -> Result<bool> {
        if self.kinds_to_skip(id).has(self.tape.kind(node)) {
            return Ok(true);
        }
        let is_sound = self.takes_shortcuts() && !self.policy.widen && !self.policy.follows_behaviour;
        let is_worth_trying =
            (1..SHALLOW).contains(&self.depth) && self.spare_fuel > 0 && self.halt.is_none();
        if !is_sound || !is_worth_trying {
            return Ok(false);
        }
        let (start, fuel) = (self.checkpoint(), self.fuel);
        if self.apply_to_value::<false>(id, node).is_ok() && self.halt.is_none() {
            return Ok(true);
        }
        self.forget(start);
        self.halt.take_if(|halt| matches!(halt, Halt::Loop(..)));
        if self.halt.is_some() {
            return Err(Stop);
        }
        self.spare_fuel -= fuel - self.fuel;
        self.fuel = fuel;
        Ok(false)
    }

    /// Whether the policy could convert any value on the tape, whatever the schema. If not, no walk need try.
    pub(crate) fn may_convert(&self, policy: Policy) -> bool {
        let is_convertible = |node| match self.tape.kind(node) {
            Kind::Null => policy.convert.nulls,
            Kind::String => {
                // The first byte rules out most words, without their escapes being undone.
                let first = self.tape.first_byte(node);
                (!first.is_ascii_alphabetic() || matches!(first, b't' | b'f'))
                    && held_kind(self.tape.content(node).bytes(), policy.convert).is_some()
            }
            _ => false,
        };
        policy.guess
            || !self.schema.has_shortcuts()
            || self.tape.has_unreachable_nodes
            || (0..self.tape.node_count() as NodeId).any(is_convertible)
    }

    /// Whether a string's size in bytes already shows that its length in characters is within bounds.
    #[inline]
    pub(super) fn length_surely_fits(&self, bounds: Counts, node: NodeId) -> bool {
        let (fewest_bytes, most_bytes) = self.tape.size(node);
        self.schema.has_shortcuts()
            && most_bytes <= bounds.max
            && fewest_bytes.div_ceil(MAX_CHARACTER_BYTES) >= bounds.min
    }
}
