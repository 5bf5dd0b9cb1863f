//! Spells a model in a provider's dialect.

use ajar_analysis::graph::OrderedSet;
use ajar_engine::json::{Tree, abridge};

use super::{
    model::{CopyNode, Field, Model, OtherKeys, Presence, Shape},
    rules::Rules,
};

/// The most characters of one constraint that a description restates.
const MAX_RESTATED_LENGTH: usize = 8000;

type Members = Vec<(String, Tree)>;

struct Printer<'m> {
    model: &'m Model,
    rules: &'m Rules,
}

pub fn print(model: &Model, rules: &Rules) -> Tree {
    let printer = Printer { model, rules };
    let Some((root, others)) = model.definitions.split_first() else { return Tree::EMPTY };
    let mut members = printer.members(&root.node);
    if !others.is_empty() {
        let definitions = others.iter().map(|other| member(&other.name, printer.tree(&other.node)));
        members.push(member("$defs", Tree::Object(definitions.collect())));
    }
    Tree::Object(members)
}

pub fn restatement(keyword: &str, value: &Tree) -> String {
    format!("{keyword}: {}", abridge(&value.inline(" "), MAX_RESTATED_LENGTH))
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

fn any_of(branches: Vec<Tree>) -> Members {
    vec![member("anyOf", Tree::Array(branches))]
}

fn has_any(members: &[(String, Tree)], keywords: &[&str]) -> bool {
    members.iter().any(|(name, _)| keywords.contains(&name.as_str()))
}

impl Printer<'_> {
    fn tree(&self, node: &CopyNode) -> Tree {
        Tree::Object(self.members(node))
    }

    fn members(&self, node: &CopyNode) -> Members {
        let restated = node.constraints.iter().filter(|constraint| constraint.is_restated);
        let restated: OrderedSet<_> = restated.map(|own| restatement(own.keyword, &own.value)).collect();
        let title = node.title.iter().map(|title| member("title", Tree::string(title)));
        let description = describe(node.description.as_deref(), &Vec::from_iter(restated));
        let annotations: Members = title.chain(description.map(|text| member("description", text))).collect();
        let enforced = node.enforced().map(|constraint| member(constraint.keyword, constraint.value.clone()));
        let (default, constraints): (Members, Members) = enforced.partition(|(name, _)| name == "default");

        let mut members = self.shape(&node.shape);
        members.extend(constraints);
        let may_stand_beside_reference = annotations.is_empty()
            || (node.title.is_none() && self.rules.description_beside_reference.is_kept());
        if node.nullable {
            self.admit_null(&mut members);
        } else if has_any(&members, &["$ref"]) && !may_stand_beside_reference {
            members = any_of(vec![Tree::Object(members)]);
        }
        // A reader looks for the type, and then for what it means.
        let at = usize::from(has_any(&members, &["type"]));
        members.splice(at..at, annotations);
        members.extend(default);
        members
    }

    fn admit_null(&self, members: &mut Members) {
        let null = Tree::pair("type", Tree::string("null"));
        match members.as_mut_slice() {
            _ if self.rules.keeps("nullable") => members.push(member("nullable", Tree::scalar(true))),
            [(name, Tree::Array(branches))] if name == "anyOf" => branches.push(null),
            // Not every provider takes null in an `enum`, or an `enum` beside a list of types.
            [(name, kind), rest @ ..] if name == "type" && !has_any(rest, &["enum", "const"]) => {
                *kind = Tree::Array(vec![kind.clone(), Tree::string("null")]);
            }
            _ => *members = any_of(vec![Tree::Object(std::mem::take(members)), null]),
        }
    }

    fn typed(&self, name: &str) -> Members {
        let name = if self.rules.capitalises_types { name.to_ascii_uppercase() } else { name.to_owned() };
        vec![member("type", Tree::string(&name))]
    }

    fn shape(&self, shape: &Shape) -> Members {
        match shape {
            Shape::Null => self.typed("null"),
            Shape::Scalar(name) => self.typed(name),
            Shape::JsonText => self.typed("string"),
            Shape::Reference(0) => vec![member("$ref", Tree::string("#"))],
            Shape::Reference(index) => {
                let name = &self.model.definitions[*index].name;
                vec![member("$ref", Tree::string(&format!("#/$defs/{name}")))]
            }
            Shape::Union(branches) => self.union(branches),
            Shape::Object { fields, others, .. } => self.object(fields, others),
            Shape::Array { prefix, items } => {
                let mut members = self.typed("array");
                if !prefix.is_empty() {
                    let prefix = prefix.iter().map(|item| self.tree(item));
                    members.push(member("prefixItems", Tree::Array(prefix.collect())));
                }
                members.extend(items.as_deref().map(|items| member("items", self.tree(items))));
                members
            }
        }
    }

    fn object(&self, fields: &[Field], others: &OtherKeys) -> Members {
        let (mut members, name) = (self.typed("object"), |field: &Field| Tree::string(&field.name));
        if !fields.is_empty() || matches!(others, OtherKeys::Forbidden) {
            let properties = fields.iter().map(|field| member(&field.name, self.tree(&field.node)));
            members.push(member("properties", Tree::Object(properties.collect())));
        }
        let required: Vec<_> =
            fields.iter().filter(|field| field.presence != Presence::Optional).map(name).collect();
        if !required.is_empty() || self.rules.requires_every_key {
            members.push(member("required", Tree::Array(required)));
        }
        if self.rules.keeps("additionalProperties") {
            let others = match others {
                OtherKeys::Each(node) => self.tree(node),
                _ => Tree::scalar(matches!(others, OtherKeys::Any)),
            };
            members.push(member("additionalProperties", others));
        } else if fields.len() > 1 {
            members.push(member("propertyOrdering", Tree::Array(fields.iter().map(name).collect())));
        }
        members
    }

    /// Branches that say the same are said once, and those that are only choices of strings become one `enum`.
    fn union(&self, branches: &[CopyNode]) -> Members {
        let only_strings = |node: &CopyNode| {
            matches!(node.shape, Shape::Scalar("string"))
                && node.enforced().count() == 1
                && node.choices().is_some()
                && node.description.is_none()
                && node.title.is_none()
        };
        if branches.iter().all(only_strings) {
            let values: OrderedSet<_> =
                branches.iter().filter_map(CopyNode::choices).flatten().cloned().collect();
            return [self.typed("string"), vec![member("enum", Tree::Array(Vec::from_iter(values)))]]
                .concat();
        }
        let distinct: OrderedSet<_> = branches.iter().map(|branch| self.tree(branch)).collect();
        match Vec::from_iter(distinct).as_mut_slice() {
            [Tree::Object(only)] if !has_any(only, &["title", "description", "default", "enum", "const"]) => {
                std::mem::take(only)
            }
            several => any_of(several.to_vec()),
        }
    }
}
