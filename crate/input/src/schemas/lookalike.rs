//! Texts that would compile as a schema which takes anything, and are evidently something else.

use ajar_engine::{
    format::Format,
    json::{Kind, NodeId, Tape, Tree, push_step},
    report::Problem,
    schema::Keyword,
};
use hashbrown::HashMap;

use super::{Tool, describes_a_value, stated_types};

/// Keys that together mark a package's, a server's or a cluster's manifest.
const MANIFESTS: [&[&str]; 7] = [
    &["name", "version"],
    &["dependencies"],
    &["devDependencies"],
    &["mcpServers"],
    &["manifest_version"],
    &["apiVersion", "kind"],
    &["compilerOptions"],
];

/// What the root looks like, if it has keys and none of them checks anything or names a draft.
pub fn lookalike(tape: &Tape) -> Option<Problem> {
    let is_manifest = MANIFESTS.iter().any(|keys| keys.iter().all(|key| tape.get(Tape::ROOT, key).is_some()));
    let is_of_a_schema = |name: &str, value| match name {
        "$schema" | "$ref" | "$dynamicRef" | "$recursiveRef" => true,
        "format" => tape.string(value).and_then(Format::named).is_some(),
        // A package's type is `module`, and its dependencies are versions.
        "type" => !is_manifest || stated_types(tape, Tape::ROOT).is_some(),
        "dependencies" => tape.children(value).all(|needed| tape.kind(needed) != Kind::String),
        _ => Keyword::named(name).is_some_and(Keyword::asserts),
    };
    if tape.keys(Tape::ROOT).next().is_none()
        || tape.members(Tape::ROOT).any(|member| is_of_a_schema(member.name, member.value))
    {
        return None;
    }
    let names: Vec<_> = map_entries(tape).into_iter().filter_map(|entry| entry.name).collect();
    Some(match names.is_empty() {
        false => Problem::MapAsSchema { names },
        true if is_manifest => Problem::ManifestAsSchema,
        true => Problem::SampleAsSchema { inferred: infer(tape, &[Tape::ROOT]).pretty() + "\n" },
    })
}

/// The schemas of a map from names to schemas, or of a text that has only definitions.
pub fn map_entries(tape: &Tape) -> Vec<Tool> {
    let holder =
        ["$defs", "definitions"].into_iter().find_map(|name| Some((name, tape.get(Tape::ROOT, name)?)));
    let members = tape.members(holder.map_or(Tape::ROOT, |(_, map)| map));
    let is_schema = |value| describes_a_value(tape, value) || tape.get(value, "properties").is_some();
    let entries: Vec<_> = (members.clone().filter(|member| is_schema(member.value)))
        .map(|member| {
            // Definitions refer to each other from the top of the text.
            let entry = holder.map(|(keyword, _)| {
                let mut pointer = format!("/{keyword}");
                push_step(&mut pointer, member.name);
                pointer
            });
            Tool { name: Some(member.name.to_owned()), node: member.value, entry, ..Tool::alone() }
        })
        .collect();
    if 2 * entries.len() >= members.count() { entries } else { Vec::new() }
}

/// A schema that all of these values pass: their types, and as required the keys that each object has.
fn infer(tape: &Tape, values: &[NodeId]) -> Tree {
    let has = |kind| values.iter().any(|&value| tape.kind(value) == kind);
    let names = [
        (has(Kind::Object), "object"),
        (has(Kind::Array), "array"),
        (has(Kind::String), "string"),
        (has(Kind::Decimal), "number"),
        (has(Kind::Integer) && !has(Kind::Decimal), "integer"),
        (has(Kind::Boolean), "boolean"),
        (has(Kind::Null), "null"),
    ];
    let types: Vec<_> = names.iter().filter(|name| name.0).map(|name| Tree::string(name.1)).collect();
    let mut keywords = match &types[..] {
        // A lone `null` says nothing of what the value is when there is one.
        _ if values.iter().all(|&value| tape.kind(value) == Kind::Null) => return Tree::EMPTY,
        [only] => vec![("type".to_owned(), only.clone())],
        _ => vec![("type".to_owned(), Tree::Array(types))],
    };
    let (mut keys, mut positions) = (Vec::<(&str, Vec<NodeId>)>::new(), HashMap::new());
    for member in values.iter().flat_map(|&value| tape.members(value)) {
        let position = *positions.entry(member.name).or_insert(keys.len());
        if position == keys.len() {
            keys.push((member.name, Vec::new()));
        }
        keys[position].1.push(member.value);
    }
    if !keys.is_empty() {
        let objects = values.iter().filter(|&&value| tape.kind(value) == Kind::Object).count();
        let properties = keys.iter().map(|(name, inner)| ((*name).to_owned(), infer(tape, inner)));
        let required: Vec<_> =
            keys.iter().filter(|key| key.1.len() == objects).map(|key| Tree::string(key.0)).collect();
        keywords.push(("properties".to_owned(), Tree::Object(properties.collect())));
        keywords.extend((!required.is_empty()).then(|| ("required".to_owned(), Tree::Array(required))));
    }
    let items: Vec<_> = values.iter().flat_map(|&value| tape.items(value)).collect();
    keywords.extend((!items.is_empty()).then(|| ("items".to_owned(), infer(tape, &items))));
    Tree::Object(keywords)
}
