//! A value's types and simple constraints: each is kept if the provider takes it, and restated if not.

use std::cmp::Ordering;

use ajar_engine::{
    json::{Decimal, Kind, Tree, abridge},
    schema::{Counts, InPlace, NumberTest, SchemaId, Subschema, Types},
};

use super::{
    DifferenceKind,
    convert::{Converter, Parts},
    model::{Field, Node, Others, Presence, Shape},
};

/// The most characters of one constraint that a description restates.
const RESTATED_LENGTH: usize = 8000;
const SCALARS: Types = Types(Types::ALL.0 & !(Kind::Object as u8 | Kind::Array as u8));

impl Node {
    pub fn restate(&mut self, keyword: &str, value: &Tree) {
        let text = restatement(keyword, value);
        self.restated.extend((!self.restated.contains(&text)).then_some(text));
    }
}

pub fn restatement(keyword: &str, value: &Tree) -> String {
    format!("{keyword}: {}", abridge(&value.inline(" "), RESTATED_LENGTH))
}

impl Converter<'_> {
    /// The copy of parts that have no union left: a branch for each type.
    pub fn typed(&mut self, parts: &Parts) -> Option<Node> {
        let fixed = parts.sure.iter().copied().find(|&id| !self.schema.get(id).choices.is_empty());
        let mut node = match fixed {
            Some(id) => self.fixed(parts, id)?,
            None => {
                let names = self.meant_types(parts).names();
                let nodes = names.into_iter().filter_map(|name| self.of_type(parts, name)).collect();
                Node::union(&parts.sure, nodes)?
            }
        };
        node.nullable |= parts.sure.first().is_some_and(|&id| self.schema.get(id).admits_null);
        for &id in parts.sure.iter().filter(|_| fixed.is_none()) {
            self.drop_logic(&mut node, id);
        }
        Some(node)
    }

    /// A schema with no `type` is for the kinds of value that its keywords speak of.
    fn meant_types(&mut self, parts: &Parts) -> Types {
        let types = self.types(parts);
        if self.is_root() && types.has(Kind::Object) {
            return Types(Kind::Object as u8);
        }
        if types != Types::ALL {
            return types;
        }
        let spoken = |subschema: &Subschema| {
            (u8::from(subschema.object.is_some()) * Kind::Object as u8)
                | (u8::from(subschema.array.is_some()) * Kind::Array as u8)
                | (u8::from(subschema.string.is_some()) * Kind::String as u8)
                | (u8::from(!subschema.number.is_empty()) * (Kind::Integer as u8 | Kind::Decimal as u8))
        };
        match parts.sure.iter().chain(&parts.maybe).fold(0, |all, &id| all | spoken(self.schema.get(id))) {
            0 => {
                self.note(parts.sure.last().copied().unwrap_or(self.outer), DifferenceKind::OnlyScalars);
                SCALARS
            }
            kinds => {
                let id = parts.sure.last().copied().unwrap_or(self.outer);
                self.note(id, DifferenceKind::AssumedType { types: Types(kinds).names() });
                Types(kinds)
            }
        }
    }

    fn of_type(&mut self, parts: &Parts, name: &'static str) -> Option<Node> {
        let mut node = Node::new(&parts.sure, if name == "null" { Shape::Null } else { Shape::Scalar(name) });
        match name {
            "object" => self.object(parts, &mut node)?,
            "array" => self.array(parts, &mut node)?,
            "string" => self.string(parts, &mut node),
            "number" | "integer" => self.number(parts, &mut node, name == "integer"),
            _ => {}
        }
        Some(node)
    }

    /// The values of an `enum` or `const` that pass everything else too, which leaves nothing more to say.
    fn fixed(&mut self, parts: &Parts, id: SchemaId) -> Option<Node> {
        let subschema = self.schema.get(id);
        let choices = &subschema.choices[0];
        let copies = choices.values.iter().map(|&value| Tree::copy(self.schema.tape(subschema), value));
        let mut values: Vec<Tree> = copies.collect();
        values.retain(|value| self.passes(&parts.sure, value));
        let nodes = ["string", "number", "boolean", "null", "container"].into_iter().filter_map(|family| {
            let is_one = |value: &&Tree| family_of(value) == family;
            let values: Vec<Tree> = values.iter().filter(is_one).cloned().collect();
            (!values.is_empty()).then(|| self.literals(&parts.sure, (id, choices.keyword), values))
        });
        Node::union(&parts.sure, nodes.collect())
    }

    /// Values of one family. An object or array gets the shape that its data has, since every object must have one.
    fn literals(&mut self, ids: &[SchemaId], origin: (SchemaId, &'static str), values: Vec<Tree>) -> Node {
        let mut node = match family_of(&values[0]) {
            "null" => return Node::new(ids, Shape::Null),
            "container" => {
                let shapes = values.iter().map(|value| self.shape_of(origin, value)).collect();
                Node { ids: ids.to_vec(), ..Node::union(ids, shapes).unwrap_or_default() }
            }
            "number" if values.iter().all(|value| Decimal::parse(&value.inline("")).is_integer()) => {
                Node::new(ids, Shape::Scalar("integer"))
            }
            family => Node::new(ids, Shape::Scalar(family)),
        };
        let is_whole = family_of(&values[0]) == "boolean" && values.iter().any(|value| *value != values[0]);
        let is_allowed = values.iter().all(|value| self.rules.literals.allow(&value.inline("")));
        if is_allowed && origin.1 == "const" && self.rules.keeps("const") {
            node.keywords.push(("const", values[0].clone()));
        } else if is_allowed {
            node.keywords.push(("enum", Tree::Array(values)));
        } else if !is_whole {
            node.restate("enum", &Tree::Array(values));
            self.note(origin.0, DifferenceKind::Dropped { keyword: origin.1.to_owned() });
        }
        node
    }

    fn shape_of(&mut self, origin: (SchemaId, &'static str), value: &Tree) -> Node {
        let shape = match value {
            Tree::Scalar(_) => return self.literals(&[], origin, vec![value.clone()]),
            Tree::Array(items) => {
                let items = Node::union(&[], items.iter().map(|item| self.shape_of(origin, item)).collect());
                Shape::Array { prefix: Vec::new(), items: Some(Box::new(items.unwrap_or_default())) }
            }
            Tree::Object(members) => {
                let field = |(name, value): &(String, Tree)| Field {
                    name: name.clone(),
                    node: self.shape_of(origin, value),
                    presence: Presence::Required,
                };
                Shape::Object { fields: members.iter().map(field).collect(), others: Others::Forbidden }
            }
        };
        Node::new(&[], shape)
    }

    fn number(&mut self, parts: &Parts, node: &mut Node, is_integer: bool) {
        let schema = self.schema;
        let rules =
            || parts.sure.iter().flat_map(|&id| schema.get(id).number.iter().map(move |rule| (id, rule)));
        let sides = [
            (NumberTest::AtLeast, NumberTest::Above, "minimum", "exclusiveMinimum", 1),
            (NumberTest::AtMost, NumberTest::Below, "maximum", "exclusiveMaximum", -1),
        ];
        for (inclusive, exclusive, plain, strict, inwards) in sides {
            let tightest =
                rules().filter(|rule| [inclusive, exclusive].contains(&rule.1.test)).max_by(|a, b| {
                    let order: Ordering = a.1.limit.compare(&b.1.limit);
                    (if inwards > 0 { order } else { order.reverse() })
                        .then((a.1.test == exclusive).cmp(&(b.1.test == exclusive)))
                });
            let Some((id, rule)) = tightest else { continue };
            let limit = schema.keyword_text(id, rule.keyword);
            let next_whole =
                limit.parse::<i64>().ok().filter(|_| is_integer).and_then(|whole| whole.checked_add(inwards));
            if rule.test == inclusive {
                self.keep(node, (id, rule.keyword), plain, Tree::scalar(limit));
            } else if self.rules.keeps(strict) || !self.rules.keeps(plain) {
                self.keep(node, (id, rule.keyword), strict, Tree::scalar(limit));
            } else {
                node.keywords.push((plain, next_whole.map_or(Tree::scalar(limit), Tree::scalar)));
                if next_whole.is_none() {
                    self.keep(node, (id, rule.keyword), strict, Tree::scalar(limit));
                }
            }
        }
        for (id, rule) in rules().filter(|rule| rule.1.test == NumberTest::MultipleOf) {
            self.keep(
                node,
                (id, rule.keyword),
                rule.keyword,
                Tree::scalar(schema.keyword_text(id, rule.keyword)),
            );
        }
    }

    fn string(&mut self, parts: &Parts, node: &mut Node) {
        let schema = self.schema;
        self.counts(parts, node, ["minLength", "maxLength"], |subschema| {
            Some(subschema.string.as_ref()?.length)
        });
        for &id in &parts.sure {
            if let Some(pattern) = schema.get(id).string.as_ref().and_then(|rules| rules.pattern.as_ref()) {
                match self.rules.pattern_obstacle(pattern.source()) {
                    Some(_) => self.lose(node, id, "pattern"),
                    None => self.keep(node, (id, "pattern"), "pattern", Tree::string(pattern.source())),
                }
            }
            let format = schema.keyword_text(id, "format");
            if self.rules.format(format).is_kept() && node.keywords.iter().all(|kept| kept.0 != "format") {
                node.keywords.push(("format", Tree::string(format)));
            } else if !format.is_empty() && !node.keywords.contains(&("format", Tree::string(format))) {
                node.restate("format", &Tree::string(format));
                self.note(id, DifferenceKind::Format { format: format.to_owned() });
            }
        }
    }

    /// The tightest of each bound on a length or count. Returns the fewest.
    pub fn counts(
        &mut self,
        parts: &Parts,
        node: &mut Node,
        [fewest, most]: [&'static str; 2],
        of: fn(&Subschema) -> Option<Counts>,
    ) -> usize {
        let schema = self.schema;
        let all = || parts.sure.iter().filter_map(|&id| Some((id, of(schema.get(id))?)));
        let low = all().max_by_key(|counts| counts.1.min).filter(|counts| counts.1.min > 0);
        match low {
            Some((id, counts)) if fewest == "minItems" && counts.min > self.rules.largest_min_items => {
                node.keywords.push((fewest, Tree::scalar(self.rules.largest_min_items)));
                self.lose(node, id, fewest);
            }
            Some((id, counts)) => self.keep(node, (id, fewest), fewest, Tree::scalar(counts.min)),
            None => {}
        }
        if let Some((id, counts)) =
            all().min_by_key(|counts| counts.1.max).filter(|counts| counts.1.max < usize::MAX)
        {
            self.keep(node, (id, most), most, Tree::scalar(counts.max));
        }
        low.map_or(0, |counts| counts.1.min)
    }

    /// No provider enforces conditions. A flattened union is restated too, since its branches now share one object.
    fn drop_logic(&mut self, node: &mut Node, id: SchemaId) {
        for rule in &self.schema.get(id).in_place {
            match rule {
                InPlace::Not(_) => self.lose(node, id, "not"),
                InPlace::If(rule) if rule.then.or(rule.otherwise).is_some() => {
                    self.lose(node, id, "if");
                    ["then", "else"].into_iter().for_each(|keyword| self.restate(node, id, keyword));
                }
                InPlace::Dependent { .. } => {
                    let is_modern = self.schema.has_key(id, "dependentSchemas");
                    self.lose(node, id, if is_modern { "dependentSchemas" } else { "dependencies" });
                }
                InPlace::Ref(reference) if self.schema.is_open_ended(rule) => {
                    self.lose(node, id, reference.keyword)
                }
                InPlace::Union(union) => {
                    let flattened = (id, DifferenceKind::Flattened { keyword: union.keyword() });
                    if self.model.differences.contains_key(&flattened) {
                        self.restate(node, id, union.keyword());
                    }
                }
                _ => {}
            }
        }
    }

    /// Keeps a constraint under this name, if the provider takes it and the node has no other. `origin` wrote it.
    pub fn keep(&mut self, node: &mut Node, origin: (SchemaId, &str), name: &'static str, value: Tree) {
        match node.keywords.iter().find(|kept| kept.0 == name) {
            Some(kept) if kept.1 == value => {}
            None if self.rules.keeps(name) => node.keywords.push((name, value)),
            _ => {
                node.restate(name, &value);
                self.note(origin.0, DifferenceKind::Dropped { keyword: origin.1.to_owned() });
            }
        }
    }

    pub fn lose(&mut self, node: &mut Node, id: SchemaId, keyword: &str) {
        self.restate(node, id, keyword);
        self.note(id, DifferenceKind::Dropped { keyword: keyword.to_owned() });
    }

    pub fn restate(&mut self, node: &mut Node, id: SchemaId, keyword: &str) {
        if let Some(value) = self.quoter.quote(id, keyword) {
            node.restate(keyword, &value);
        }
    }
}

fn family_of(value: &Tree) -> &'static str {
    match value {
        Tree::Scalar(json) if json.starts_with('"') => "string",
        Tree::Scalar(json) if json.starts_with(['t', 'f']) => "boolean",
        Tree::Scalar(json) if json == "null" => "null",
        Tree::Scalar(_) => "number",
        _ => "container",
    }
}
