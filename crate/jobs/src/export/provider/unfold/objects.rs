//! An object is closed with every key in view. One that closing would empty is sent as a string of JSON.

use ajar_analysis::graph::{Graph, Node, OrderedSet, Selector, Written};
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
        // The subschemas of the keys that it takes without naming them.
        let patterns = widest.objects().flat_map(|rules| &rules.value.patterns).map(|&(_, id)| id);
        let others = widest.each(|part| part.other_keys()).filter(|_| !is_closed).map(|other| other.value);
        let unnamed: Vec<_> = patterns.chain(others).filter(|&id| !self.graph.schema.get(id).never).collect();
        let is_open = match widest.force() {
            Some(force) => force == Force::Open,
            None => !unnamed.is_empty() || !node.always_lists_keys(),
        };

        let takes_maps = !self.rules.closes_objects && self.rules.keeps("additionalProperties");
        let is_map = is_open && (names.is_empty() || !(is_closed || widest.lists_keys()));
        if is_map && !takes_maps && !self.is_root() {
            return Some(self.json_text(node, origin));
        }
        if is_map && !takes_maps && names.is_empty() {
            self.obstacle.get_or_insert(CauseKind::RootMap);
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
        let constraints = limits(node.key_count(), "minProperties", "maxProperties").collect();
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
        let name_schemas: Vec<_> = node.objects().filter_map(|rules| rules.value.names).collect();
        for &name in names {
            let (selector, is_required) =
                (Selector::Key(name), node.requires(name) || applying.required.contains(&name));
            let subschemas = node.child(selector);
            let is_allowed =
                name_schemas.is_empty() || self.checker.passes(&name_schemas, &Tree::string(name));
            let conditional = self.conditional_children(applying, selector);
            match is_allowed.then(|| self.child(&subschemas, conditional, origin)).flatten() {
                Some(node) => {
                    let presence = if is_required { Presence::Required } else { Presence::Optional };
                    fields.push(Field { name: name.to_owned(), node, presence, subschemas });
                }
                None if is_required && !self.is_root() => return None,
                None => {
                    self.note(origin, DifferenceKind::LeftOut { key: name.to_owned() });
                    if is_required {
                        return None;
                    }
                }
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
            let dependencies = rules.dependent_required.iter().filter(|rule| {
                (lets_others_in || presence(&rule.trigger).is_some())
                    && rule.names.iter().any(|name| presence(name) != Some(Presence::Required))
            });
            // A lone pattern's subschema now checks every other key, and none of those was forbidden.
            let keeps_pattern = matches!(others, OtherKeys::Each(_))
                && rules.patterns.len() == 1
                && self.graph.schema.get(by).other_keys().next().is_none();
            let keywords = dependencies.map(|rule| rule.keyword).chain(
                [
                    (lets_others_in && rules.names.is_some()).then_some("propertyNames"),
                    (lets_others_in && !rules.patterns.is_empty() && !keeps_pattern)
                        .then_some("patternProperties"),
                    is_unchecked(rules.additional).then_some("additionalProperties"),
                ]
                .into_iter()
                .flatten(),
            );
            lost.extend(keywords.map(|value| Written { by, value }));
        }
        lost.extend(
            node.each(|part| is_unchecked(part.unevaluated_properties).then_some("unevaluatedProperties")),
        );
        lost
    }

    /// What the subschemas that only may apply declare for a key or item.
    pub(super) fn conditional_children(&self, applying: &Applying, selector: Selector) -> Vec<SchemaId> {
        let Graph { schema, matcher, .. } = self.graph;
        applying.conditional.iter().flat_map(|&id| selector.declared_by(schema.get(id), matcher)).collect()
    }

    /// The copy for a key or item. Where only conditional subschemas describe it, it is any of those.
    pub(super) fn child(
        &mut self,
        ids: &[SchemaId],
        mut conditional: Vec<SchemaId>,
        origin: SchemaId,
    ) -> Option<CopyNode> {
        conditional.retain(|&id| !self.graph.is_untyped(id));
        if !conditional.is_empty() && ids.iter().all(|&id| self.graph.is_untyped(id)) {
            return self.any_of(&conditional, origin);
        }
        self.value(ids, &conditional, origin)
    }

    fn any_of(&mut self, ids: &[SchemaId], origin: SchemaId) -> Option<CopyNode> {
        CopyNode::union(ids.iter().filter_map(|&id| self.value(&[id], &[], origin)).collect())
    }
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
    let dependent =
        node.objects().flat_map(|rules| &rules.value.dependent_required).flat_map(|rule| &rule.names);
    names.extend(node.keys().into_iter().chain(dependent.map(|name| &**name)));
    names
}
