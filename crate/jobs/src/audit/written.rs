//! A schema's subschemas as they are written, for the rules that must work even when it does not compile.

use std::cmp::Reverse;

use ajar_engine::{
    draft::Draft,
    json::{Kind, NodeId, Tape},
    schema::{Dialect, Document, Holds, Keyword, Schema},
};
use ajar_input::workspace::Workspace;
use hashbrown::HashSet;

pub struct WrittenSchema<'a> {
    pub document: &'a Document,
    pub subschemas: Vec<WrittenSubschema>,
    /// The subschemas that evaluation can reach, if the schema compiles.
    pub in_use: Option<HashSet<NodeId>>,
}

/// One subschema that is written as an object.
#[derive(Clone, Copy)]
pub struct WrittenSubschema {
    pub node: NodeId,
    pub dialect: Dialect,
    pub parent: Option<Parent>,
}

/// The subschema that holds another.
#[derive(Clone, Copy)]
pub struct Parent {
    pub node: NodeId,
    /// The keyword that the other is under.
    pub keyword: &'static str,
}

impl<'a> WrittenSchema<'a> {
    pub fn new(
        workspace: &Workspace,
        tool: usize,
        document: &'a Document,
        schema: Option<&Schema>,
    ) -> Option<Self> {
        let (tool, tape) = (workspace.text.tools.get(tool)?, &document.tape);
        // A reference can make a subschema of something under no keyword at all.
        let mut pending = schema.map(compiled_subschemas).unwrap_or_default();
        let in_use = schema.map(|_| pending.iter().map(|subschema| subschema.node).collect());
        pending.sort_by_key(|subschema| Reverse(subschema.node));
        let node = tape.node_at(tool.entry.as_deref().unwrap_or_default())?;
        pending.push(WrittenSubschema { node, dialect: workspace.dialect(tool, None), parent: None });
        let (mut subschemas, mut seen) = (Vec::new(), HashSet::new());
        while let Some(mut subschema) = pending.pop() {
            if tape.kind(subschema.node) != Kind::Object || !seen.insert(subschema.node) {
                continue;
            }
            if let Some(draft) =
                tape.get(subschema.node, "$schema").and_then(|uri| Draft::named_by(tape.string(uri)?))
            {
                subschema.dialect = Dialect::standard(draft).with_options(tool.flavour.options());
            }
            for member in tape.members(subschema.node) {
                let Some(keyword) =
                    Keyword::named(member.name).filter(|keyword| keyword.holds != Holds::Data)
                else {
                    continue;
                };
                let parent = Some(Parent { node: subschema.node, keyword: keyword.name });
                let inner = keyword.holds.subschemas(tape, member.value);
                pending.extend(inner.map(|node| WrittenSubschema { node, parent, ..subschema }));
            }
            subschemas.push(subschema);
        }
        Some(Self { document, subschemas, in_use })
    }

    pub fn tape(&self) -> &'a Tape {
        &self.document.tape
    }
}

/// Those that are in the schema's own text.
fn compiled_subschemas(schema: &Schema) -> Vec<WrittenSubschema> {
    let own = (0..).zip(schema.subschemas()).filter(|(_, subschema)| subschema.location.document == 0);
    own.map(|(id, own)| WrittenSubschema {
        node: own.location.node,
        dialect: schema.dialect(id),
        parent: None,
    })
    .collect()
}
