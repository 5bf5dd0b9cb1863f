//! An object is closed with every key in view. One that closing would empty is sent as a string of JSON.

use ajar_analysis::graph::{Node, OrderedSet, Selector, Written};
use ajar_engine::{
    json::Tree,
    schema::{Force, SchemaId},
};

use super::{Applying, CauseKind, DifferenceKind, Unfolder, values::limits};
use crate::export::provider::model::{Constraint, CopyNode, Field, OtherKeys, Presence, Shape};

/// What a description says of an object that is sent as text.
const MAP_KEYWORDS: [&str; 6] = [
    "additionalProperties",
    "patternProperties",
    "propertyNames",
    "required",
    "minProperties",
    "maxProperties",
];

impl<'s> Unfolder<'s> {
    pub(super) fn object(&mut self, applying: &Applying<'s>) -> Option<CopyNode> {
        let (node, widest) = (&applying.node, applying.widest());
        let origin = widest.objects().next().map_or(applying.origin(), |rules| rules.by);
        let (names, is_closed) = (key_names(&widest), node.forbids_other_keys());
        let unnamed = unnamed_key_schemas(&widest, is_closed);
        let is_open = match widest.force() {
            Some(force) => force == Force::Open,
            None => !unnamed.is_empty() || !node.always_lists_keys(),
        };

        let takes_maps = !self.rules.closes_objects && self.rules.keeps("additionalProperties");
        let is_map = is_open && (names.is_empty() || !(is_closed || widest.lists_keys()));
        if is_map && !takes_maps {
            if !self.is_root() {
                return Some(self.json_text(node, origin));
            }
            if names.is_empty() {
                self.obstacle.get_or_insert(CauseKind::RootMap);
            }
        }

        let fields = self.fields(applying, &names, origin)?;
        let others =
            if is_open && takes_maps { self.other_keys(&unnamed, origin) } else { OtherKeys::Forbidden };
        if is_open && !takes_maps {
            self.note(origin, DifferenceKind::OtherKeys);
        }
        if names.is_empty() && !is_open && !is_closed && !self.is_root() {
            self.note(origin, DifferenceKind::Empty);
        }
        let constraints = limits(node.key_count(), "minProperties", "maxProperties");
        let lost = self.lost_key_rules(node, &fields, &others);
        let mut copy = CopyNode { constraints, ..Shape::Object { fields, others, origin }.into() };
        lost.into_iter().for_each(|keyword| self.lose(&mut copy, keyword.by, keyword.value));
        Some(copy)
    }

    /// No strict mode but Gemini's can leave keys to the model. A string can hold them, and an emptied object cannot.
    fn json_text(&mut self, node: &Node, origin: SchemaId) -> CopyNode {
        let content = [
            Constraint::new(origin, "contentMediaType", Tree::string("application/json")),
            Constraint::new(origin, "contentSchema", Tree::pair("type", Tree::string("object"))),
        ];
        let mut copy =
            CopyNode { constraints: content.map(Constraint::restated).into(), ..Shape::JsonText.into() };
        node.parts().iter().for_each(|&id| self.restate(&mut copy, id, &MAP_KEYWORDS));
        self.note(origin, DifferenceKind::JsonText);
        copy
    }

    /// Nothing if a required key can have no value.
    fn fields(
        &mut self,
        applying: &Applying,
        names: &OrderedSet<&str>,
        origin: SchemaId,
    ) -> Option<Vec<Field>> {
        let (node, mut fields) = (&applying.node, Vec::new());
        let name_schemas = node.name_schemas();
        for &name in names {
            let is_required = node.requires(name) || applying.required.contains(name);
            let subschemas = node.child(Selector::Key(name));
            let conditional = applying.conditional_children(Selector::Key(name));
            let is_allowed =
                name_schemas.is_empty() || self.checker.passes(&name_schemas, &Tree::string(name));
            if is_allowed && let Some(node) = self.child(&subschemas, conditional, origin) {
                let presence = if is_required { Presence::Required } else { Presence::Optional };
                fields.push(Field { name: name.to_owned(), node, presence, subschemas });
                continue;
            }
            // Below the root, an object that lacks a required key is itself left out, and that is noted instead.
            if !is_required || self.is_root() {
                self.note(origin, DifferenceKind::LeftOut { key: name.to_owned() });
            }
            if is_required {
                return None;
            }
        }
        Some(fields)
    }

    fn other_keys(&mut self, unnamed: &[SchemaId], origin: SchemaId) -> OtherKeys {
        if unnamed.is_empty() || unnamed.iter().any(|&id| self.graph.is_untyped(id)) {
            return OtherKeys::Any;
        }
        self.any_of(unnamed, origin).map_or(OtherKeys::Forbidden, |node| OtherKeys::Each(Box::new(node)))
    }

    /// The keywords about keys that the copy's fields and other keys do not make true.
    fn lost_key_rules(
        &self,
        node: &Node,
        fields: &[Field],
        others: &OtherKeys,
    ) -> Vec<Written<&'static str>> {
        let cannot_close = !self.rules.keeps("additionalProperties");
        let lets_others_in = cannot_close || !matches!(others, OtherKeys::Forbidden);
        let presence =
            |name: &str| fields.iter().find(|field| field.name == name).map(|field| field.presence);
        let is_unchecked =
            |other: Option<SchemaId>| cannot_close && other.is_some_and(|id| !self.graph.is_untyped(id));
        let mut lost = Vec::new();
        for Written { by, value: rules } in node.objects() {
            let mut lose = |value| lost.push(Written { by, value });
            for rule in &rules.dependent_required {
                let may_apply = lets_others_in || presence(&rule.trigger).is_some();
                if may_apply && rule.names.iter().any(|name| presence(name) != Some(Presence::Required)) {
                    lose(rule.keyword);
                }
            }
            if lets_others_in && rules.names.is_some() {
                lose("propertyNames");
            }
            // A lone pattern's subschema now checks every other key, and none of those was forbidden.
            let keeps_pattern = matches!(others, OtherKeys::Each(_))
                && rules.patterns.len() == 1
                && self.graph.schema.get(by).other_keys().next().is_none();
            if lets_others_in && !rules.patterns.is_empty() && !keeps_pattern {
                lose("patternProperties");
            }
            if is_unchecked(rules.additional) {
                lose("additionalProperties");
            }
        }
        lost.extend(
            node.each(|part| is_unchecked(part.unevaluated_properties).then_some("unevaluatedProperties")),
        );
        lost
    }
}

/// The subschemas of the keys that an object takes without naming them.
fn unnamed_key_schemas(node: &Node, is_closed: bool) -> Vec<SchemaId> {
    let patterns = node.key_patterns().map(|&(_, id)| id);
    let others = node.each(|part| part.other_keys()).filter(|_| !is_closed).map(|other| other.value);
    patterns.chain(others).filter(|&id| !node.graph.schema.get(id).never).collect()
}

/// Every key that is named, in the order in which a reader meets them. Gemini's `propertyOrdering` comes before that.
fn key_names<'s>(node: &Node<'s>) -> OrderedSet<&'s str> {
    let (schema, mut names) = (node.graph.schema, OrderedSet::default());
    for subschema in node.in_reading_order().into_iter().map(|id| schema.get(id)) {
        let (Some(rules), tape) = (&subschema.object, schema.tape(subschema)) else { continue };
        let written = |keyword| tape.get(subschema.location.node, keyword);
        let ordering = written("propertyOrdering").or(written("property_ordering"));
        let ordered =
            ordering.into_iter().flat_map(|list| tape.items(list)).filter_map(|name| tape.string(name));
        names.extend(ordered.filter(|name| rules.named(name).is_some()));
        names.extend(
            written("properties").into_iter().flat_map(|keys| tape.members(keys)).map(|key| key.name),
        );
    }
    let dependent = node.dependent_required().flat_map(|rule| &rule.names);
    names.extend(node.keys().into_iter().chain(dependent.map(|name| &**name)));
    names
}
