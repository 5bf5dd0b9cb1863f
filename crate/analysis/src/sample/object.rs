//! Objects and arrays: what is required, what leads to the goal, and little else.

use ajar_engine::{
    json::Tree,
    schema::{ArrayRules, InPlace, ObjectRules, SchemaId, Subschema},
};

use super::{MAX_LENGTH, Next, Order, Sampler};
use crate::{
    graph::Selector,
    objects::{Fact, INVENTED_KEYS},
};

impl<'s> Sampler<'s> {
    /// Keeps each member of `draft` that still fits.
    pub(super) fn object(
        &mut self,
        subschemas: &[&'s Subschema],
        order: Order<'_, 's>,
        draft: Option<&Tree>,
    ) -> Option<Tree> {
        let rules: Vec<&ObjectRules> =
            subschemas.iter().filter_map(|subschema| subschema.object.as_deref()).collect();
        let hop = order.goal.first();
        let target = match hop.map(|hop| hop.next) {
            Some(Next::Into(Selector::Key(name)) | Next::Include(name)) => Some(name.to_owned()),
            Some(Next::Into(Selector::Matching(pattern))) => {
                Some(self.matching(pattern, order.variant, 1)?)
            }
            Some(Next::Reach) | None => None,
            Some(_) => Some(self.unused_key(&rules, order.variant, &[])?),
        };
        let mut members = Vec::new();
        for name in self.keys(&rules, order, target.as_deref(), draft)? {
            let mut ids: Vec<_> =
                rules.iter().flat_map(|rules| rules.schemas_for(&name, &self.graph.matcher)).collect();
            if ids.is_empty() {
                ids.extend(subschemas.iter().filter_map(|subschema| subschema.unevaluated_properties));
            }
            let kept =
                draft.and_then(|draft| draft.get(&name)).filter(|kept| self.passes(&ids, kept)).cloned();
            let (is_target, variant) = (target.as_ref() == Some(&name), self.variant(order));
            let value = match hop.map(|hop| hop.next).filter(|_| is_target) {
                _ if kept.is_some() => kept,
                Some(Next::Invent) if ids.is_empty() => Some(Tree::scalar(true)),
                Some(Next::Into(_)) => {
                    self.value(Order { ids: &ids, goal: &order.goal[1..], variant, ..order })
                }
                _ => self.value(Order { ids: &ids, goal: &[], variant, depth: order.depth + 1 }),
            };
            match value {
                Some(value) => members.push((name, value)),
                None if is_target
                    || rules.iter().any(|rules| rules.named(&name).is_some_and(|key| key.required)) =>
                {
                    return None;
                }
                None => {}
            }
        }
        if order.variant > 3 {
            self.spoil_rivals(subschemas, &mut members);
        }
        Some(Tree::Object(members))
    }

    fn variant(&mut self, order: Order) -> usize {
        if order.variant == 0 || self.random.bool() { 0 } else { order.variant }
    }

    /// The keys to send, in the schema's order.
    fn keys(
        &mut self,
        rules: &[&ObjectRules],
        order: Order,
        target: Option<&str>,
        draft: Option<&Tree>,
    ) -> Option<Vec<String>> {
        let declared = || rules.iter().flat_map(|rules| &rules.properties);
        let take = order.goal.first().map_or(&[][..], |hop| &hop.take);
        // Retries send some optional keys, and those of the branches chosen last most often: they tell branches apart.
        let varies = |index: usize, this: &mut Self| {
            order.variant > 1 && order.depth < 4 && this.random.usize(..4 + index / 4) < 2
        };
        let count = declared().count();
        let mut names: Vec<String> = Vec::new();
        let add = |names: &mut Vec<String>, name: &str| {
            names.extend((!names.iter().any(|known| known == name)).then(|| name.to_owned()))
        };
        for (index, key) in declared().enumerate() {
            let is_chosen = match draft {
                Some(draft) => draft.get(&key.name).is_some(),
                None => varies(count - index, self),
            };
            if key.required || is_chosen || target == Some(&key.name) {
                add(&mut names, &key.name);
            }
        }
        for literal in take.iter().filter(|literal| literal.holds) {
            match literal.fact {
                Fact::Unevaluated(_) => {}

                Fact::Has(name) => add(&mut names, name),
                Fact::Passes(id) => {
                    self.schema.fixed_keys(id).take(1).for_each(|(name, _)| add(&mut names, name))
                }
            }
        }
        target.into_iter().for_each(|name| add(&mut names, name));
        let fewest = rules
            .iter()
            .map(|rules| rules.count.min)
            .max()
            .filter(|&fewest| fewest <= MAX_LENGTH)
            .unwrap_or(0);
        for key in declared() {
            if names.len() < fewest {
                add(&mut names, &key.name);
            }
        }
        for variant in (0..4 * fewest).map(|more| order.variant + more) {
            let patterns: Vec<_> = rules.iter().flat_map(|rules| &rules.patterns).collect();
            if names.len() < fewest {
                let name = match self.pick(&patterns, variant) {
                    Some((pattern, _)) => self.matching(pattern, variant, 1),
                    None => self.unused_key(rules, variant, &names),
                };
                add(&mut names, &name?);
            }
        }
        let mut next = 0;
        while let Some(name) = names.get(next).cloned() {
            let needs = rules
                .iter()
                .flat_map(|rules| &rules.dependent_required)
                .filter(|needs| *needs.trigger == name);
            needs.flat_map(|needs| &needs.names).for_each(|needed| add(&mut names, needed));
            next += 1;
        }
        Some(names)
    }

    /// A key that no rule names or matches, and that `propertyNames` allows.
    fn unused_key(&mut self, rules: &[&ObjectRules], variant: usize, taken: &[String]) -> Option<String> {
        let shapes: Vec<SchemaId> = rules.iter().filter_map(|rules| rules.names).collect();
        let is_free = |name: &str| {
            !taken.iter().any(|known| known == name)
                && rules.iter().all(|rules| {
                    rules.named(name).is_none()
                        && rules.declared_schemas(name, &self.graph.matcher).next().is_none()
                })
        };
        let numbered = format!("key{}", taken.len());
        let mut plain = INVENTED_KEYS
            .into_iter()
            .take(if taken.is_empty() { usize::MAX } else { 1 })
            .chain([numbered.as_str()]);
        if let Some(name) = plain.find(|name| is_free(name) && self.passes(&shapes, &Tree::string(name))) {
            return Some(name.to_owned());
        }
        (variant..variant + 8).find_map(|variant| {
            match self.value(Order { ids: &shapes, goal: &[], variant, depth: 0 })? {
                Tree::Scalar(json) => serde_json::from_str::<String>(&json).ok().filter(|name| is_free(name)),
                _ => None,
            }
        })
    }

    /// Makes the other branches of a `oneOf` fail, each by a key that only it knows, sent with a value it refuses.
    fn spoil_rivals(&mut self, chosen: &[&'s Subschema], members: &mut Vec<(String, Tree)>) {
        let schema = self.schema;
        let is_known = |name: &str| {
            chosen
                .iter()
                .filter_map(|subschema| subschema.object.as_ref())
                .any(|rules| !rules.schemas_for(name, &self.graph.matcher).is_empty())
        };
        for rule in chosen.iter().flat_map(|subschema| &subschema.in_place) {
            let InPlace::Union(union) = rule else { continue };
            let is_rival = |&&branch: &&SchemaId| {
                union.exclusive && !chosen.iter().any(|own| std::ptr::eq(*own, schema.get(branch)))
            };
            for &rival in union.branches.iter().filter(is_rival) {
                if !self.passes(&[rival], &Tree::Object(members.clone())) {
                    continue;
                }
                let mut keys = schema.properties(schema.certain(rival)).filter(|key| !is_known(&key.name));
                let spoiler = keys.find_map(|key| {
                    let refused = [Tree::scalar("null"), Tree::scalar(true)]
                        .into_iter()
                        .find(|value| !self.passes(key.schema.as_slice(), value));
                    Some((
                        key.name.to_string(),
                        refused.filter(|_| members.iter().all(|member| *member.0 != *key.name))?,
                    ))
                });
                members.extend(spoiler);
            }
        }
    }

    pub(super) fn array(&mut self, subschemas: &[&'s Subschema], order: Order<'_, 's>) -> Option<Tree> {
        let rules: Vec<&ArrayRules> =
            subschemas.iter().filter_map(|subschema| subschema.array.as_deref()).collect();
        let target = match order.goal.first().map(|hop| hop.next) {
            Some(Next::Into(Selector::Item(index) | Selector::ItemsFrom(index))) => Some(index),
            _ => None,
        };
        let contains: Vec<_> = rules.iter().filter_map(|rules| rules.contains.as_ref()).collect();
        let first_match = target.map_or(0, |index| index + order.variant % 2);
        let matches = contains.iter().map(|rule| first_match.saturating_add(rule.count.min));
        let wanted =
            rules.iter().map(|rules| rules.count.min).chain(matches).chain(target.map(|index| index + 1));
        let length = wanted.max().unwrap_or(0).max(usize::from(order.variant % 2 == 1 && order.depth < 4));
        let distinct = rules.iter().any(|rules| rules.unique);
        let mut items = Vec::new();
        for index in 0..Some(length).filter(|&length| length <= MAX_LENGTH)? {
            let mut ids: Vec<_> = rules.iter().filter_map(|rules| rules.item(index)).collect();
            if ids.is_empty() {
                ids.extend(subschemas.iter().filter_map(|subschema| subschema.unevaluated_items));
            }
            ids.extend(
                contains
                    .iter()
                    .filter(|rule| index.checked_sub(first_match).is_some_and(|nth| nth < rule.count.min))
                    .map(|rule| rule.schema),
            );
            let (goal, depth) = if target == Some(index) {
                (&order.goal[1..], order.depth)
            } else {
                (&[][..], order.depth + 1)
            };
            let first = if distinct { order.variant + index } else { self.variant(order) };
            let mut candidates =
                (first..first + 4).map_while(|variant| self.value(Order { ids: &ids, goal, variant, depth }));
            let item = candidates.find(|item| !distinct || !items.contains(item))?;
            items.push(item);
        }
        Some(Tree::Array(items))
    }
}
