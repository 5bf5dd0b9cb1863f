//! Finds the schemas that an OpenAPI document writes outside its components, as under `paths`.

use ajar_engine::{
    json::{Kind, NodeId, Tape, value_of},
    schema::{Holds, Keyword},
};
use hashbrown::HashMap;

/// Each `schema`, and whatever else holds subschemas, in the order written.
pub fn schemas(tape: &Tape, components: &HashMap<NodeId, usize>) -> Vec<NodeId> {
    let holds_subschemas = |key| {
        Keyword::named(tape.text(key))
            .is_some_and(|keyword| keyword.holds != Holds::Data && keyword.asserts())
    };
    let (mut found, mut pending) =
        (Vec::new(), Vec::from_iter(tape.children(Tape::ROOT).map(|node| (node, Role::Other))));
    while let Some((node, role)) = pending.pop() {
        if !tape.kind(node).is_container() || components.contains_key(&node) {
            continue;
        }
        let is_schema = role != Role::Other || tape.keys(node).any(holds_subschemas);
        if is_schema && role != Role::Subschema && tape.kind(node) == Kind::Object {
            found.push(node);
        }
        pending.extend(tape.items(node).map(|item| (item, Role::Other)));
        for key in tape.keys(node) {
            match Keyword::named(tape.text(key)).filter(|_| holds_subschemas(key)) {
                Some(keyword) => {
                    pending.extend(
                        keyword.holds.subschemas(tape, value_of(key)).map(|inner| (inner, Role::Subschema)),
                    );
                }
                None if tape.text(key) == "schema" => pending.push((value_of(key), Role::Schema)),
                None => pending.push((value_of(key), Role::Other)),
            }
        }
    }
    found.sort_unstable();
    found
}

/// What a value is, going by the key that it is under.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Schema,
    Subschema,
    Other,
}
