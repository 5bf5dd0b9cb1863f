//! The copies of objects and arrays.

use ajar_engine::{
    json::{Kind, Tree},
    schema::{ArrayRules, DependentRequired, Force, InPlace, ObjectRules, Schema, SchemaId, Types},
};
use hashbrown::HashSet;

use super::{
    CauseKind, DifferenceKind,
    convert::{Converter, Parts},
    model::{Field, Node, Others, Presence, Shape},
};

/// How many nested unions are searched for a list of keys. Past that, an object is taken to have one.
const LOOKAHEAD: usize = 3;

impl<'s> Converter<'s> {
    pub fn object(&mut self, parts: &Parts, node: &mut Node) -> Option<()> {
        let schema = self.schema;
        let all = || parts.sure.iter().chain(&parts.maybe).copied();
        let rules = || all().filter_map(|id| Some((id, schema.get(id).object.as_deref()?)));
        let home =
            rules().map(|rules| rules.0).chain(parts.sure.last().copied()).next().unwrap_or(Schema::ROOT);
        let forbidder = parts
            .sure
            .iter()
            .copied()
            .find(|&id| schema.get(id).other_keys().any(|other| schema.get(other).never));

        // The subschemas of the keys that it takes without naming them.
        let mut unnamed: Vec<_> =
            rules().flat_map(|(_, rules)| &rules.patterns).map(|pattern| pattern.1).collect();
        unnamed.extend(all().flat_map(|id| schema.get(id).other_keys()).filter(|_| forbidder.is_none()));
        unnamed.retain(|&id| !schema.get(id).never);
        let is_free_form = forbidder.is_none() && !rules().any(|(_, rules)| rules.lists_keys);
        let is_open = match all().find_map(|id| schema.get(id).force) {
            Some(force) => force == Force::Open,
            None => {
                !unnamed.is_empty() || !parts.sure.iter().any(|&id| self.always_lists_keys(id, LOOKAHEAD))
            }
        };

        let names: Vec<&str> = {
            let needed =
                rules().flat_map(|(_, rules)| &rules.dependent_required).flat_map(|needs| &needs.names);
            let mut seen = HashSet::new();
            let listed = self.in_written_order(all().collect()).into_iter();
            let named = schema.properties(all()).map(|key| &*key.name).chain(needed.map(|name| &**name));
            listed.chain(named).filter(|name| seen.insert(*name)).collect()
        };
        let takes_maps = !self.rules.closes_objects && self.rules.keeps("additionalProperties");
        if is_open && !takes_maps && (names.is_empty() || is_free_form) {
            if !self.is_root() {
                self.json_text(parts, node, home);
                return Some(());
            }
            if names.is_empty() {
                self.obstacle.get_or_insert(CauseKind::RootMap);
            }
        }

        let fields = self.fields(parts, &names, home)?;
        let others = match is_open {
            true if takes_maps && (unnamed.is_empty() || unnamed.iter().any(|&id| self.is_untyped(id))) => {
                Others::Any
            }
            true if takes_maps => {
                self.any_of(&unnamed).map_or(Others::Forbidden, |node| Others::Each(Box::new(node)))
            }
            true => {
                self.note(home, DifferenceKind::OtherKeys);
                Others::Forbidden
            }
            false => Others::Forbidden,
        };
        if names.is_empty() && !is_open && forbidder.is_none() && !self.is_root() {
            self.note(home, DifferenceKind::Empty);
        }
        // Where a key that is not declared can still arrive, nothing is left to check it.
        let lets_others_in =
            !self.rules.keeps("additionalProperties") || !matches!(others, Others::Forbidden);
        node.shape = Shape::Object { fields, others };
        self.counts(parts, node, ["minProperties", "maxProperties"], |subschema| {
            Some(subschema.object.as_ref()?.count)
        });
        for (id, rules) in rules().filter(|rules| parts.sure.contains(&rules.0)) {
            self.drop_key_rules(node, id, rules, lets_others_in);
        }
        for &id in parts.sure.iter().filter(|_| !self.rules.keeps("additionalProperties")) {
            if schema.get(id).unevaluated_properties.is_some_and(|other| !self.is_untyped(other)) {
                self.lose(node, id, "unevaluatedProperties");
            }
        }
        Some(())
    }

    /// The keys of `properties` as a reader meets them, those of a base where its `allOf` or `$ref` is written.
    /// Gemini's `propertyOrdering` comes before that.
    fn in_written_order(&self, ids: Vec<SchemaId>) -> Vec<&'s str> {
        let (schema, mut names, mut entered) = (self.schema, Vec::new(), HashSet::new());
        // Each subschema, and whether its bases are done.
        let mut pending: Vec<_> = ids.into_iter().rev().map(|id| (id, false)).collect();
        while let Some((id, is_ready)) = pending.pop() {
            let (subschema, tape) = (schema.get(id), schema.tape(schema.get(id)));
            let at = |keyword| tape.get(subschema.location.node, keyword);
            if let (true, Some(rules)) = (is_ready, &subschema.object) {
                let ordering = at("propertyOrdering")
                    .or(at("property_ordering"))
                    .into_iter()
                    .flat_map(|list| tape.items(list));
                names.extend(
                    ordering.filter_map(|name| tape.string(name)).filter(|name| rules.named(name).is_some()),
                );
                names.extend(
                    at("properties").into_iter().flat_map(|keys| tape.keys(keys)).map(|key| tape.text(key)),
                );
            } else if !is_ready && entered.insert(id) {
                let bases = |is_before: bool| {
                    let rules = subschema.in_place.iter().rev().filter(|rule| rule.always_applies());
                    rules
                        .filter(move |rule| (at(rule.keyword()) < at("properties")) == is_before)
                        .flat_map(InPlace::branches)
                        .map(|id| (id, false))
                };
                pending.extend(bases(false).chain([(id, true)]).chain(bases(true)));
            }
        }
        names
    }

    /// Whether an object that passes is never free-form, whichever branches it takes.
    fn always_lists_keys(&self, start: SchemaId, depth: usize) -> bool {
        let in_branch = |id: SchemaId| {
            depth == 0 || !self.graph.kinds(id).has(Kind::Object) || self.always_lists_keys(id, depth - 1)
        };
        self.schema.certain(start).into_iter().map(|id| self.schema.get(id)).any(|subschema| {
            subschema.object.as_ref().is_some_and(|rules| rules.lists_keys)
                || subschema.other_keys().any(|other| self.schema.get(other).never)
                || subschema.in_place.iter().any(|rule| match rule {
                    InPlace::Union(union) => union.branches.iter().copied().all(in_branch),
                    InPlace::If(rule) => {
                        rule.then.is_some_and(in_branch) && rule.otherwise.is_some_and(in_branch)
                    }
                    _ => false,
                })
        })
    }

    fn drop_key_rules(&mut self, node: &mut Node, id: SchemaId, rules: &ObjectRules, lets_others_in: bool) {
        let Shape::Object { fields, others } = &node.shape else { return };
        let presence =
            |name: &str| fields.iter().find(|field| field.name == name).map(|field| field.presence);
        let can_fail = |needs: &&DependentRequired| {
            (lets_others_in || presence(&needs.trigger).is_some())
                && needs.names.iter().any(|name| presence(name) != Some(Presence::Required))
        };
        let lost: Vec<_> = rules.dependent_required.iter().filter(can_fail).collect();
        // A lone pattern's subschema now checks every other key, and none of those was forbidden.
        let is_kept = matches!(others, Others::Each(_))
            && rules.patterns.len() == 1
            && self.schema.get(id).other_keys().next().is_none();
        lost.into_iter().for_each(|needs| self.lose(node, id, needs.keyword));
        let unchecked = [
            ("propertyNames", rules.names.is_some()),
            ("patternProperties", !rules.patterns.is_empty() && !is_kept),
            (
                "additionalProperties",
                !self.rules.keeps("additionalProperties")
                    && rules.additional.is_some_and(|other| !self.is_untyped(other)),
            ),
        ];
        for (keyword, _) in unchecked.into_iter().filter(|rule| rule.1 && lets_others_in) {
            self.lose(node, id, keyword);
        }
    }

    /// No strict mode but Gemini's can leave keys to the model. A string can hold them, and emptying the object cannot.
    fn json_text(&mut self, parts: &Parts, node: &mut Node, home: SchemaId) {
        node.shape = Shape::JsonText;
        for &id in &parts.sure {
            for keyword in [
                "additionalProperties",
                "patternProperties",
                "propertyNames",
                "required",
                "minProperties",
                "maxProperties",
            ] {
                self.restate(node, id, keyword);
            }
        }
        self.note(home, DifferenceKind::JsonText);
    }

    /// Nothing if a required key can have no value.
    fn fields(&mut self, parts: &Parts, names: &[&str], home: SchemaId) -> Option<Vec<Field>> {
        let schema = self.schema;
        let rules = |ids: &'_ [SchemaId]| {
            ids.iter().filter_map(|&id| schema.get(id).object.as_deref()).collect::<Vec<_>>()
        };
        let (sure, maybe) = (rules(&parts.sure), rules(&parts.maybe));
        let (mut fields, mut nulls) = (Vec::new(), Vec::new());
        for &name in names {
            let is_required = parts.required.iter().any(|key| key == name)
                || sure.iter().any(|rules| rules.named(name).is_some_and(|key| key.required));
            let mut own: Vec<_> =
                sure.iter().flat_map(|rules| rules.schemas_for(name, &self.graph.matcher)).collect();
            own.extend(parts.sure.iter().filter_map(|&id| self.unevaluated(id, name)));
            let variants =
                maybe.iter().flat_map(|rules| rules.declared_schemas(name, &self.graph.matcher)).collect();
            let is_forbidden = sure
                .iter()
                .filter_map(|rules| rules.names)
                .any(|id| !self.passes(&[id], &Tree::string(name)));
            let node = if is_forbidden { None } else { self.member(own.clone(), variants, home) };
            let Some(mut node) = node else {
                if !is_required || self.is_root() {
                    self.note(home, DifferenceKind::LeftOut { key: name.to_owned() });
                }
                if is_required {
                    return None;
                }
                continue;
            };
            let presence = match is_required {
                true => Presence::Required,
                false
                    if self.settings.requires_nullable
                        && node.nullable
                        && self.passes(&own, &Tree::scalar("null")) =>
                {
                    Presence::NullForAbsent
                }
                false if self.settings.spare_keys == 0 => Presence::Optional,
                false => {
                    self.settings.spare_keys -= 1;
                    let takes_null = self.passes(&own, &Tree::scalar("null"));
                    nulls.extend((!takes_null || own.is_empty() && !node.nullable).then(|| name.to_owned()));
                    node.nullable |= !matches!(node.shape, Shape::Null);
                    Presence::NullForAbsent
                }
            };
            fields.push(Field { name: name.to_owned(), node, presence });
        }
        if !nulls.is_empty() {
            self.note(home, DifferenceKind::NullForAbsent { keys: nulls });
        }
        Some(fields)
    }

    /// A subschema's `unevaluatedProperties`, if nothing that it can see evaluates this key.
    fn unevaluated(&self, id: SchemaId, name: &str) -> Option<SchemaId> {
        let evaluates = |inner: SchemaId| {
            let subschema = self.schema.get(inner);
            subschema
                .object
                .as_ref()
                .is_some_and(|rules| !rules.schemas_for(name, &self.graph.matcher).is_empty())
                || (inner != id && subschema.unevaluated_properties.is_some())
        };
        self.schema
            .get(id)
            .unevaluated_properties
            .filter(|_| !self.schema.possible(id).into_iter().any(evaluates))
    }

    /// A key's or item's value. Where only branches that may apply describe it, it is any of their descriptions.
    fn member(&mut self, own: Vec<SchemaId>, mut variants: Vec<SchemaId>, outer: SchemaId) -> Option<Node> {
        variants.retain(|&id| !self.is_untyped(id));
        if variants.is_empty() || !own.iter().all(|&id| self.is_untyped(id)) {
            self.outer = outer;
            return self.node(Parts::of(own, variants));
        }
        self.any_of(&variants)
    }

    fn any_of(&mut self, ids: &[SchemaId]) -> Option<Node> {
        let nodes = ids.iter().filter_map(|&id| self.node(Parts::of(vec![id], Vec::new()))).collect();
        Node::union(&[], nodes)
    }

    fn is_untyped(&self, id: SchemaId) -> bool {
        self.graph.kinds(id) == Types::ALL
            && self.schema.possible(id).iter().all(|&id| !self.schema.get(id).has_own_rules())
    }

    pub fn array(&mut self, parts: &Parts, node: &mut Node) -> Option<()> {
        let schema = self.schema;
        let rules = |ids: &'_ [SchemaId]| {
            ids.iter().filter_map(|&id| Some((id, schema.get(id).array.as_deref()?))).collect::<Vec<_>>()
        };
        let (sure, maybe) = (rules(&parts.sure), rules(&parts.maybe));
        let home = sure.first().map(|rules| rules.0).or(parts.sure.last().copied()).unwrap_or(Schema::ROOT);
        let at = |rules: &[(SchemaId, &ArrayRules)], index| {
            rules.iter().filter_map(|rules| rules.1.item(index)).collect::<Vec<_>>()
        };
        let length = sure.iter().map(|rules| rules.1.prefix.len()).max().unwrap_or(0);
        let mut prefix: Vec<Node> =
            (0..length).map_while(|index| self.member(at(&sure, index), at(&maybe, index), home)).collect();

        let mut rest = at(&sure, length);
        if rest.is_empty() {
            rest.extend(parts.sure.iter().filter_map(|&id| schema.get(id).unevaluated_items));
        }
        let variants = maybe
            .iter()
            .flat_map(|rules| rules.1.prefix.iter().copied().chain(rules.1.rest))
            .collect::<Vec<_>>();
        let is_free = rest.iter().chain(&variants).all(|&id| self.is_untyped(id));
        let keeps_prefix = self.rules.keeps("prefixItems");
        // An item of any kind needs no schema, where the provider allows that. After a tuple, nobody means to send one.
        let needs_none = is_free && (length > 0 || self.rules.arrays_without_items.is_kept());
        let items =
            (prefix.len() == length && !needs_none).then(|| self.member(rest, variants, home)).flatten();

        let fewest = self
            .counts(parts, node, ["minItems", "maxItems"], |subschema| Some(subschema.array.as_ref()?.count));
        let ends = items.is_none() && (prefix.len() < length || !needs_none);
        if ends && fewest > prefix.len() {
            return None;
        }
        if ends && sure.iter().all(|rules| rules.1.count.max > prefix.len()) {
            node.keywords.retain(|kept| kept.0 != "maxItems");
            self.keep(node, (home, "maxItems"), "maxItems", Tree::scalar(prefix.len()));
        }
        for &(id, rules) in &sure {
            let tuple = if schema.has_key(id, "prefixItems") { "prefixItems" } else { "items" };
            let lost = [
                (tuple, !rules.prefix.is_empty() && !keeps_prefix),
                ("uniqueItems", rules.unique),
                ("contains", rules.contains.is_some()),
            ];
            lost.into_iter().filter(|rule| rule.1).for_each(|(keyword, _)| self.lose(node, id, keyword));
            ["minContains", "maxContains"].into_iter().for_each(|keyword| self.restate(node, id, keyword));
        }
        let items = match keeps_prefix {
            true => items,
            // The list stays empty if it can have no item, but must still say of what.
            false => Node::union(&[], prefix.drain(..).chain(items).collect())
                .or_else(|| Some(Node::new(&[], Shape::Scalar("string")))),
        };
        node.shape = Shape::Array { prefix, items: items.map(Box::new) };
        Some(())
    }
}
