//! A value that has no union left: its fixed values, or a branch for each of its types.

use ajar_analysis::graph::{Bound, Choices, Limits, Node, OrderedSet, Written};
use ajar_engine::{
    json::{Decimal, Kind, Tree, Value},
    schema::{InPlace, NumberTest, TypeSet},
};

use super::{Applying, DifferenceKind, Unfolder};
use crate::export::provider::model::{Constraint, CopyNode, Field, OtherKeys, Presence, Shape};

impl<'s> Unfolder<'s> {
    pub(super) fn types(&mut self, applying: &Applying<'s>) -> Option<CopyNode> {
        let node = &applying.node;
        let mut copy = match node.choices() {
            Some(choices) => self.fixed_values(applying, choices)?,
            None => {
                let names = self.sent_types(applying).names().into_iter();
                let mut copy =
                    CopyNode::union(names.filter_map(|name| self.of_type(applying, name)).collect())?;
                self.lose_conditions(&mut copy, applying);
                copy
            }
        };
        copy.nullable |= node.admits_null() && !matches!(copy.shape, Shape::Null);
        Some(copy)
    }

    /// Every value of a copy has a type. One with none gets those that its keywords are about, or else the scalars.
    fn sent_types(&mut self, applying: &Applying) -> TypeSet {
        let types = applying.node.types();
        if self.is_root() && types.has(Kind::Object) {
            return TypeSet::OBJECT;
        }
        if types != TypeSet::ALL {
            return types;
        }
        let described = applying.widest().described_kinds();
        if described.is_empty() {
            self.note(applying.origin(), DifferenceKind::OnlyScalars);
            return TypeSet::SCALARS;
        }
        self.note(applying.origin(), DifferenceKind::AssumedType { types: described.names() });
        described
    }

    fn of_type(&mut self, applying: &Applying<'s>, name: &'static str) -> Option<CopyNode> {
        let constraints = match name {
            "null" => return Some(Shape::Null.into()),
            "object" => return self.object(applying),
            "array" => return self.array(applying),
            "boolean" => Vec::new(),
            "string" => string_constraints(&applying.node),
            _ => number_constraints(&applying.node),
        };
        Some(CopyNode { constraints, ..Shape::Scalar(name).into() })
    }

    /// The values of an `enum` or `const` that pass everything else too, which leaves nothing more to say.
    fn fixed_values(
        &mut self,
        applying: &Applying,
        Choices { keyword, mut values }: Choices,
    ) -> Option<CopyNode> {
        values.retain(|&value| self.checker.passes(applying.node.parts(), &value.into()));
        let families =
            [TypeSet::STRING, TypeSet::NUMBERS, TypeSet::BOOLEAN, TypeSet::NULL, TypeSet::CONTAINERS];
        let of_family = |family: TypeSet| {
            let own: Vec<_> = values.iter().copied().filter(|value| family.has(value.kind())).collect();
            literals(keyword, &own)
        };
        CopyNode::union(families.into_iter().filter_map(of_family).collect())
    }

    /// No provider enforces conditions. A flattened union is restated too, since its branches now share one object.
    fn lose_conditions(&mut self, copy: &mut CopyNode, applying: &Applying<'s>) {
        for Written { by, value: rule } in applying.node.unmerged().chain(applying.node.dynamic_references())
        {
            match rule {
                InPlace::Union(union) => {
                    if applying.flattened.contains(&Written { by, value: union.keyword() }) {
                        self.restate(copy, by, &[union.keyword()]);
                    }
                }
                InPlace::If(rule) if rule.then.or(rule.otherwise).is_none() => {}
                InPlace::If(_) => {
                    self.lose(copy, by, "if");
                    self.restate(copy, by, &["then", "else"]);
                }
                InPlace::Dependent { .. } if self.graph.schema.has_key(by, "dependentSchemas") => {
                    self.lose(copy, by, "dependentSchemas");
                }
                _ => self.lose(copy, by, rule.keyword()),
            }
        }
    }
}

/// The limits on a length or count, under these keywords.
pub(super) fn limits(
    Limits { min, max }: Limits,
    lower: &'static str,
    upper: &'static str,
) -> Vec<Constraint> {
    let constraint = |(keyword, limit): (_, Option<Written<usize>>)| {
        limit.map(|limit| Constraint::new(limit.by, keyword, Tree::scalar(limit.value)))
    };
    [(lower, min), (upper, max)].into_iter().filter_map(constraint).collect()
}

/// The length, and then each part's pattern and format.
fn string_constraints(node: &Node) -> Vec<Constraint> {
    let text = |by, keyword, text| Constraint::new(by, keyword, Tree::string(text));
    let patterns = node.patterns().map(|own| text(own.by, "pattern", own.value.source()));
    let mut written: Vec<_> =
        patterns.chain(node.formats().map(|own| text(own.by, "format", own.value))).collect();
    let parts: OrderedSet<_> = node.parts().iter().collect();
    written.sort_by_key(|own| parts.get_index_of(&own.origin.by));
    [limits(node.length(), "minLength", "maxLength"), written].concat()
}

fn number_constraints(node: &Node) -> Vec<Constraint> {
    let constraint = |Bound { by, rule, limit }| {
        // Draft 4 writes an exclusive bound under the inclusive keyword, and a copy never does.
        let keyword = match rule.test {
            NumberTest::Above => "exclusiveMinimum",
            NumberTest::Below => "exclusiveMaximum",
            _ => rule.keyword,
        };
        Constraint { keyword, ..Constraint::new(by, rule.keyword, Tree::scalar(limit)) }
    };
    node.lower_bound().into_iter().chain(node.upper_bound()).chain(node.multiples()).map(constraint).collect()
}

/// An `enum` of values that are all of one type, or all arrays and objects. Nothing if there are none.
fn literals(origin: Written<&'static str>, values: &[Value]) -> Option<CopyNode> {
    let is_whole = |value: &Value| Decimal::parse(value.tape.text(value.node)).is_integer();
    let mut copy: CopyNode = match values.first()?.kind() {
        Kind::Null => return Some(Shape::Null.into()),
        Kind::String => Shape::Scalar("string").into(),
        Kind::Boolean => Shape::Scalar("boolean").into(),
        Kind::Object | Kind::Array => {
            CopyNode::union(values.iter().map(|&value| shape_of(origin, value)).collect())?
        }
        _ => Shape::Scalar(if values.iter().all(is_whole) { "integer" } else { "number" }).into(),
    };
    let value = Tree::Array(values.iter().map(|&value| value.into()).collect());
    copy.constraints.push(Constraint { keyword: "enum", value, origin, is_restated: false });
    Some(copy)
}

/// A fixed array or object gets the shape that its data has, since every object of a copy must have one.
fn shape_of(origin: Written<&'static str>, value @ Value { tape, node }: Value) -> CopyNode {
    let inner = |node| shape_of(origin, Value { tape, node });
    match value.kind() {
        Kind::Array => {
            let items = CopyNode::union(tape.items(node).map(inner).collect()).unwrap_or_default();
            Shape::Array { prefix: Vec::new(), items: Some(Box::new(items)) }.into()
        }
        Kind::Object => {
            let fields = tape.members(node).map(|member| Field {
                name: member.name.to_owned(),
                node: inner(member.value),
                presence: Presence::Required,
                subschemas: Vec::new(),
            });
            Shape::Object { fields: fields.collect(), others: OtherKeys::Forbidden, origin: origin.by }.into()
        }
        _ => literals(origin, &[value]).unwrap_or_default(),
    }
}
