//! A schema's subschemas as they are written, for the rules that must work even when it does not compile.

use ajar_engine::{
    json::{Kind, NodeId, Tape, value_of},
    schema::{Dialect, Document, Draft, Holds, Keyword, Schema, Types},
};
use ajar_input::workspace::{SchemaSource, Workspace, node_at};
use hashbrown::HashSet;

pub struct Text {
    pub document: Document,
    pub spots: Vec<Spot>,
    /// The subschemas that evaluation can reach, if the schema compiles.
    pub in_use: Option<HashSet<NodeId>>,
}

/// One subschema that is written as an object.
#[derive(Clone, Copy)]
pub struct Spot {
    pub node: NodeId,
    pub dialect: Dialect,
    /// The subschema that holds it, and the key of the keyword that it is under.
    pub parent: Option<(NodeId, NodeId)>,
}

impl Text {
    pub fn read(text: &Workspace, tool: usize, draft: Draft, schema: Option<&Schema>) -> Option<Self> {
        let tool = text.text.tools.get(tool)?;
        let document = text.document(tool);
        let tape = &document.tape;
        let compiled = schema.into_iter().flat_map(|schema| {
            (0..)
                .zip(schema.subschemas())
                .map(move |(id, subschema)| (subschema.location, schema.dialect(id)))
        });
        // A reference can make a subschema of something under no keyword at all.
        let mut pending: Vec<_> = compiled
            .filter(|(location, _)| location.document == 0)
            .map(|(location, dialect)| Spot { node: location.node, dialect, parent: None })
            .collect();
        let in_use = schema.map(|_| pending.iter().map(|spot| spot.node).collect());
        pending.sort_by_key(|spot| std::cmp::Reverse(spot.node));
        let dialect = Dialect::standard(tool.draft.unwrap_or(draft)).flavoured(tool.flavour);
        pending.push(Spot {
            node: node_at(tape, tool.entry.as_deref().unwrap_or_default())?,
            dialect,
            parent: None,
        });
        let (mut spots, mut seen) = (Vec::new(), HashSet::new());
        while let Some(mut spot) = pending.pop() {
            if tape.kind(spot.node) != Kind::Object || !seen.insert(spot.node) {
                continue;
            }
            let named = tape.get(spot.node, "$schema").and_then(|uri| Draft::named_by(tape.string(uri)?));
            spot.dialect =
                named.map_or(spot.dialect, |draft| Dialect::standard(draft).flavoured(tool.flavour));
            for key in tape.keys(spot.node) {
                let holds = Keyword::named(tape.text(key)).map_or(Holds::Data, |keyword| keyword.holds);
                pending.extend(holds.subschemas(tape, value_of(key)).map(|node| Spot {
                    node,
                    parent: Some((spot.node, key)),
                    ..spot
                }));
            }
            spots.push(spot);
        }
        Some(Self { document, spots, in_use })
    }

    pub fn tape(&self) -> &Tape {
        &self.document.tape
    }
}

/// The types that a subschema's `type` names, if it has one and every name is known.
pub fn stated_types(tape: &Tape, node: NodeId) -> Option<Types> {
    let value = tape.get(node, "type")?;
    let names: Vec<_> =
        if tape.kind(value) == Kind::Array { tape.items(value).collect() } else { vec![value] };
    let bits =
        |name| Types::NAMES.iter().find(|known| Some(known.0) == tape.string(name)).map(|known| known.1);
    names.into_iter().try_fold(0, |all, name| Some(all | bits(name)?)).map(Types)
}

/// Whether a value is an object that says what kind of value it describes.
pub fn describes_a_value(tape: &Tape, node: NodeId) -> bool {
    let has = |name, kind| tape.get(node, name).is_some_and(|value| tape.kind(value) == kind);
    stated_types(tape, node).is_some()
        || has("$ref", Kind::String)
        || ["enum", "anyOf", "oneOf", "allOf"].iter().any(|name| has(name, Kind::Array))
}

/// Whether a text is a schema, or holds some, and is not other data. Nothing if it cannot be read.
pub fn looks_like_a_schema(text: &str) -> Option<bool> {
    let text = Workspace::open(&SchemaSource { schema: text.to_owned(), ..SchemaSource::default() });
    if text.text.how.wrapper.is_some() {
        // Configuration files have lists of things with names and parameters too.
        return Some(text.text.tools.iter().any(|tool| {
            tool.entry.is_some()
                || (!tool.is_implied && describes_a_value(&text.document(tool).tape, Tape::ROOT))
        }));
    }
    let tape = text.text.error.is_none().then(|| text.text.tape().clone())?;
    if let Some(uri) = tape.get(Tape::ROOT, "$schema").and_then(|uri| tape.string(uri)) {
        // Configuration files name the schema that they follow in the same keyword.
        if uri.contains("json-schema.org") || tape.get(Tape::ROOT, "properties").is_none() {
            return Some(uri.contains("json-schema.org"));
        }
    }
    let maps =
        ["properties", "definitions", "$defs"].into_iter().filter_map(|name| tape.get(Tape::ROOT, name));
    let holds_schemas = maps.flat_map(|map| tape.children(map)).any(|value| describes_a_value(&tape, value));
    let is_mostly_keywords = || {
        tape.keys(Tape::ROOT)
            .all(|key| Keyword::named(tape.text(key)).is_some() || describes_a_value(&tape, value_of(key)))
    };
    let is_container = stated_types(&tape, Tape::ROOT)
        .is_some_and(|types| types.has(Kind::Object) || types.has(Kind::Array));
    let is_typed_otherwise =
        tape.get(Tape::ROOT, "type").is_some() && stated_types(&tape, Tape::ROOT).is_none();
    let has_parts = !is_typed_otherwise
        && ["properties", "items", "required"].iter().any(|name| tape.get(Tape::ROOT, name).is_some());
    Some(
        holds_schemas
            || (is_container && has_parts)
            || ((describes_a_value(&tape, Tape::ROOT) || has_parts) && is_mostly_keywords()),
    )
}
