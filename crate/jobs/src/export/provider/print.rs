//! Spells a model in a provider's dialect.

use ajar_engine::json::Tree;
use hashbrown::HashSet;

use super::{
    Provider,
    model::{Model, Node, Others, Presence, Shape},
};

type Members = Vec<(String, Tree)>;

struct Printer<'m> {
    model: &'m Model,
    provider: Provider,
}

pub fn print(model: &Model, provider: Provider) -> Tree {
    let printer = Printer { model, provider };
    let mut definitions =
        model.definitions.iter().map(|(name, node)| (name.clone(), Tree::Object(printer.node(node))));
    let Some((_, Tree::Object(mut root))) = definitions.next() else { return Tree::EMPTY };
    if model.definitions.len() > 1 {
        root.push(member("$defs", Tree::Object(definitions.collect())));
    }
    Tree::Object(root)
}

/// A description with what the copy no longer enforces. The model reads it, so it is in no language but JSON Schema's.
pub fn describe(description: Option<&str>, restated: &[String]) -> Option<Tree> {
    let constraints = (!restated.is_empty()).then(|| format!("{{{}}}", restated.join(", ")));
    let paragraphs: Vec<_> = description.into_iter().chain(constraints.as_deref()).collect();
    (!paragraphs.is_empty()).then(|| Tree::string(&paragraphs.join("\n\n")))
}

pub fn member(name: &str, value: Tree) -> (String, Tree) {
    (name.to_owned(), value)
}

impl Printer<'_> {
    fn node(&self, node: &Node) -> Members {
        let mut restated = node.restated.clone();
        if matches!(node.shape, Shape::JsonText) {
            restated.splice(
                0..0,
                [
                    r#"contentMediaType: "application/json""#.into(),
                    r#"contentSchema: {"type": "object"}"#.into(),
                ],
            );
        }
        let mut notes: Members =
            node.title.iter().map(|title| member("title", Tree::string(title))).collect();
        notes
            .extend(describe(node.description.as_deref(), &restated).map(|text| member("description", text)));
        let (default, constraints): (Members, Members) = node
            .keywords
            .iter()
            .map(|(name, value)| member(name, value.clone()))
            .partition(|kept| kept.0 == "default");

        let mut members = self.shape(node);
        members.extend(constraints);
        let is_reference = members.first().is_some_and(|first| first.0 == "$ref");
        let stands_alone =
            is_reference && (node.title.is_some() || !self.provider.rules().reference_siblings[0].is_kept());
        if node.nullable {
            self.admit_null(&mut members);
        } else if stands_alone && !notes.is_empty() {
            members = vec![member("anyOf", Tree::Array(vec![Tree::Object(members)]))];
        }
        // A reader looks for the type, then for what it means.
        let at = usize::from(members.first().is_some_and(|first| first.0 == "type"));
        members.splice(at..at, notes);
        members.extend(default);
        members
    }

    fn admit_null(&self, members: &mut Members) {
        let null = Tree::pair("type", Tree::string("null"));
        match members.as_mut_slice() {
            _ if self.provider == Provider::GeminiOpenapi => {
                members.push(member("nullable", Tree::scalar(true)))
            }
            [(name, Tree::Array(branches))] if name == "anyOf" => branches.push(null),
            // Not every provider takes null in an `enum`, or an `enum` beside a list of types.
            [(name, kind), rest @ ..]
                if name == "type" && rest.iter().all(|other| other.0 != "enum" && other.0 != "const") =>
            {
                *kind = Tree::Array(vec![kind.clone(), Tree::string("null")]);
            }
            _ => {
                *members =
                    vec![member("anyOf", Tree::Array(vec![Tree::Object(std::mem::take(members)), null]))]
            }
        }
    }

    fn shape(&self, node: &Node) -> Members {
        let is_openapi = self.provider == Provider::GeminiOpenapi;
        let typed = |name: &str| {
            vec![member(
                "type",
                Tree::string(&if is_openapi { name.to_ascii_uppercase() } else { name.to_owned() }),
            )]
        };
        let tree = |node| Tree::Object(self.node(node));
        match &node.shape {
            Shape::Null => typed("null"),
            Shape::Scalar(name) => typed(name),
            Shape::JsonText => typed("string"),
            Shape::Reference(0) => vec![member("$ref", Tree::string("#"))],
            Shape::Reference(index) => {
                vec![member("$ref", Tree::string(&format!("#/$defs/{}", self.model.definitions[*index].0)))]
            }
            Shape::Union(branches) => self.union(branches),
            Shape::Array { prefix, items } => {
                let mut members = typed("array");
                members.extend(
                    (!prefix.is_empty())
                        .then(|| member("prefixItems", Tree::Array(prefix.iter().map(tree).collect()))),
                );
                members.extend(items.as_deref().map(|items| member("items", tree(items))));
                members
            }
            Shape::Object { fields, others } => {
                let names = |all: bool| {
                    let listed = fields.iter().filter(|field| all || field.presence != Presence::Optional);
                    listed.map(|field| Tree::string(&field.name)).collect::<Vec<_>>()
                };
                let mut members = typed("object");
                if !fields.is_empty() || matches!(others, Others::Forbidden) {
                    let properties = fields.iter().map(|field| member(&field.name, tree(&field.node)));
                    members.push(member("properties", Tree::Object(properties.collect())));
                }
                if !names(false).is_empty() || self.provider.rules().requires_every_key {
                    members.push(member("required", Tree::Array(names(false))));
                }
                members.extend(match others {
                    _ if is_openapi => {
                        (fields.len() > 1).then(|| member("propertyOrdering", Tree::Array(names(true))))
                    }
                    Others::Each(node) => Some(member("additionalProperties", tree(node))),
                    _ => Some(member("additionalProperties", Tree::scalar(matches!(others, Others::Any)))),
                });
                members
            }
        }
    }

    /// Branches that say the same are said once, and those that are only values of one type become one `enum`.
    fn union(&self, branches: &[Node]) -> Members {
        let is_plain = |node: &Node| {
            matches!(node.shape, Shape::Scalar("string"))
                && node.keywords.len() == 1
                && node.choices().is_some()
                && node.description.is_none()
                && node.title.is_none()
        };
        let mut seen = HashSet::new();
        let mut once = |tree: &Tree| seen.insert(tree.inline(""));
        let mut printed: Vec<Tree> = branches.iter().map(|branch| Tree::Object(self.node(branch))).collect();
        if branches.iter().all(is_plain) {
            let values = branches.iter().flat_map(|branch| branch.choices().unwrap_or_default());
            let keywords = vec![("enum", Tree::Array(values.filter(|value| once(value)).cloned().collect()))];
            printed =
                vec![Tree::Object(self.node(&Node { keywords, ..Node::new(&[], Shape::Scalar("string")) }))];
        }
        printed.retain(once);
        let is_bare = |members: &Members| {
            members
                .iter()
                .all(|member| !["title", "description", "default", "enum", "const"].contains(&&*member.0))
        };
        match printed.as_mut_slice() {
            [Tree::Object(members)] if is_bare(members) || branches.iter().all(is_plain) => {
                std::mem::take(members)
            }
            _ => vec![member("anyOf", Tree::Array(printed))],
        }
    }
}
