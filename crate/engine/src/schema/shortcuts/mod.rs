//! What lets the evaluator skip work. No shortcut may change a result: [`Schema::without_shortcuts`] turns them all
//! off, and a property test compares the two. `eval/shortcuts` takes them.

mod branch_filter;

pub(crate) use branch_filter::{BranchFilter, ValueSummary};

use super::{Counts, InPlace, Schema, SchemaId, Subschema, TypeSet};
use crate::json::Kind;

/// The default is to have none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortcuts {
    /// The kinds of value for which only the keywords of that kind, and a scalar's `const` and `enum`, need evaluating.
    ///
    /// This is sound where `type` allows the kind, nothing applies in place, and the subschema leaves nothing for others
    /// to read: no dynamic scope, no override and no list of what was evaluated.
    pub direct_for: TypeSet,
    /// The subschema that this one only refers to. Following it uses no stack.
    ///
    /// This is sound where the reference cannot lead back to itself, since following it in full is what finds a loop.
    pub alias_of: Option<SchemaId>,
    /// By [`Kind::index`], the end of the chain of [delegates](Schema::delegate) for that kind of value.
    ///
    /// This is sound in a quick walk that enforces `type`. A thorough one must try the other branches of a union too, to
    /// convert for them or to say what they want.
    pub last_delegate: [Option<SchemaId>; Kind::ALL.len()],
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self { direct_for: TypeSet::NONE, alias_of: None, last_delegate: Default::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ObjectShortcuts {
    /// It has no keyword but `properties`, `required` and `additionalProperties`, so a key's name decides everything.
    pub is_simple: bool,
    /// The kinds of value that `additionalProperties` always passes.
    pub additional_passes: TypeSet,
}

impl Default for ObjectShortcuts {
    fn default() -> Self {
        Self { is_simple: false, additional_passes: TypeSet::NONE }
    }
}

/// `loop_free` is [`without_loops`](super::without_loops).
pub(super) fn add(schema: &mut Schema, loop_free: &[SchemaId]) {
    schema.has_shortcuts = true;
    if !schema.has_dynamic_references() {
        for &id in loop_free {
            schema.subschemas[id as usize].shortcuts = shortcuts_of(schema, id);
        }
    }
    for id in schema.ids() {
        let Some(mut rules) = schema.subschemas[id as usize].object.take() else { continue };
        for property in &mut rules.properties {
            property.always_passes = property.schema.map_or(TypeSet::NONE, |id| schema.get(id).always_passes);
        }
        rules.shortcuts = ObjectShortcuts {
            is_simple: rules.patterns.is_empty()
                && rules.names.is_none()
                && rules.dependent_required.is_empty()
                && rules.count == Counts::default(),
            additional_passes: rules.additional.map_or(TypeSet::ALL, |id| schema.get(id).always_passes),
        };
        schema.subschemas[id as usize].object = Some(rules);
    }
}

fn shortcuts_of(schema: &Schema, id: SchemaId) -> Shortcuts {
    let (subschema, mut shortcuts) = (schema.get(id), Shortcuts::default());
    match subschema.in_place.as_slice() {
        [] => shortcuts.direct_for = direct_kinds(subschema),
        [rule] => {
            if let InPlace::Ref(reference) = rule
                && !subschema.has_own_rules()
                && subschema.force.is_none()
            {
                shortcuts.alias_of = Some(reference.target);
            }
            for kind in Kind::ALL {
                let last = |next| schema.get(next).shortcuts.last_delegate[kind.index()].unwrap_or(next);
                shortcuts.last_delegate[kind.index()] = schema.delegate(id, kind).map(last);
            }
        }
        _ => {}
    }
    shortcuts
}

fn direct_kinds(subschema: &Subschema) -> TypeSet {
    if subschema.has_unevaluated() || subschema.force.is_some() || subschema.admits_null {
        return TypeSet::NONE;
    }
    if subschema.choices.is_empty() { subschema.types } else { subschema.types & TypeSet::SCALARS }
}

impl Schema {
    /// The same schema, to be evaluated keyword by keyword with nothing skipped. It is for testing the shortcuts.
    pub fn without_shortcuts(mut self) -> Self {
        self.has_shortcuts = false;
        for subschema in &mut self.subschemas {
            subschema.shortcuts = Shortcuts::default();
            if let Some(rules) = &mut subschema.object {
                rules.shortcuts = ObjectShortcuts::default();
            }
        }
        self
    }

    pub(crate) fn has_shortcuts(&self) -> bool {
        self.has_shortcuts
    }

    /// The subschema that one stands for, past any that are only a `$ref`.
    pub(crate) fn unaliased(&self, mut id: SchemaId) -> SchemaId {
        while let Some(target) = self.get(id).shortcuts.alias_of {
            id = target;
        }
        id
    }
}
