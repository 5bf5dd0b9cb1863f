//! Turns a plan into edits of the schema's text, in keywords that every draft reads alike.

use ajar_analysis::{
    graph::{Ordered, Selector},
    objects::{Edge, Fact, Guard, Key, KeyRule, Literal, Members, Sites, declared_keys},
};
use ajar_engine::{
    json::{Kind, Tape, Tree},
    schema::{Draft, Schema, SchemaId, Subschema},
};
use hashbrown::HashSet;

use super::{
    Obstacle,
    plan::{Failure, Plan, Seal, seal_over},
};
use crate::edit::Patch;

/// The `$comment` on constraints that carry conditions. It tells a reader why they are there.
pub const MARKER: &str = "Rejects keys that no matching branch declares.";

pub fn write(sites: &Sites, plan: &Plan) -> (Patch, Vec<Failure>) {
    let schema = sites.graph.schema;
    let mut uses = vec![0; sites.all.len()];
    plan.carried.iter().flatten().for_each(|edge| uses[edge.to] += 1);
    plan.extras.values().chain([&0]).for_each(|&site| uses[site] += 1);
    let questions = schema.subschemas().iter().flat_map(Subschema::questions).collect();
    let mut writer = Writer {
        sites,
        schema,
        plan,
        uses,
        questions,
        definitions: Ordered::default(),
        failures: Vec::new(),
    };
    let mut additions = Ordered::<SchemaId, (Option<Seal>, Vec<Tree>)>::default();
    for (&host, (seal, site)) in &plan.seals {
        match writer.conditions(&seal.conditional, host) {
            Some(conditions) => drop(additions.insert(host, (Some(seal.clone()), conditions))),
            None => writer.fail(*site),
        }
    }
    for (&host, &site) in &plan.extras {
        let (seal, constraints) = additions.entry(host).or_default();
        let rule = plan.unplaced[site].as_ref();
        match rule.and_then(|rule| writer.seal_at_use(rule, host, site)).filter(|_| seal.is_none()) {
            Some(at_use) => *seal = Some(at_use),
            None => constraints.extend(rule.and_then(|rule| writer.rule(rule, site, host))),
        }
        constraints.extend(writer.carried(site, host));
    }
    let mut patch = Patch::default();
    for (host, (seal, constraints)) in additions {
        writer.edit(&mut patch, host, seal, constraints);
    }
    let definitions =
        writer.definitions.iter().map(|(&site, body)| (writer.definition_name(site), body.clone())).collect();
    patch.extend(
        &schema.document().tape,
        Tape::ROOT,
        writer.definitions_keyword(),
        Tree::Object(definitions),
    );
    (patch, [&plan.failures[..], &writer.failures].concat())
}

struct Writer<'a, 's> {
    sites: &'a Sites<'s>,
    schema: &'s Schema,
    plan: &'a Plan<'s>,
    /// In how many places each site is needed. One that is shared, as in a recursion, is written once as a definition.
    uses: Vec<usize>,
    questions: HashSet<SchemaId>,
    definitions: Ordered<usize, Tree>,
    failures: Vec<Failure>,
}

impl<'s> Writer<'_, 's> {
    fn edit(&self, patch: &mut Patch, host: SchemaId, seal: Option<Seal>, mut constraints: Vec<Tree>) {
        if seal.is_none() && constraints.is_empty() {
            return;
        }
        let (subschema, tape) = (self.schema.get(host), &self.schema.document().tape);
        let node = subschema.location.node;
        if let Some(Tree::Object(first)) = constraints.first_mut() {
            first.insert(0, ("$comment".to_owned(), Tree::string(MARKER)));
        }
        // A draft 7 validator ignores whatever stands beside a `$ref`, and may be the one to read a schema that names none.
        let stands_alone = self.schema.dialect(host).draft.ignores_ref_siblings()
            || (!self.schema.names_draft() && !subschema.has_own_rules() && subschema.in_place.len() == 1);
        match tape.get(node, "$ref").filter(|_| stands_alone) {
            Some(target) => {
                constraints.insert(0, Tree::pair("$ref", Tree::copy(tape, target)));
                patch.replace_member(target, "allOf", Tree::Array(constraints));
            }
            None => patch.extend(tape, node, "allOf", Tree::Array(constraints)),
        }
        if let Some(seal) = seal {
            for (keyword, stubs) in listing(seal.hoisted, &Tree::EMPTY) {
                patch.extend(tape, node, &keyword, stubs);
            }
            patch.add(node, seal.keyword, Tree::scalar(false));
        }
    }

    /// A plain rule at a bare `$ref` is written as that subschema's own keywords.
    fn seal_at_use(&self, rule: &KeyRule<'s>, host: SchemaId, site: usize) -> Option<Seal<'s>> {
        let members = self.sites.all[site]
            .object
            .as_ref()
            .filter(|_| rule.is_simple() && self.sites.graph.resolve(host) != host)?;
        let own =
            members.roots.iter().find(|&&root| members.all[root].id == self.sites.graph.resolve(host))?;
        Some(seal_over(members, *own, host, rule, &Ordered::default()))
    }

    fn fail(&mut self, site: usize) {
        self.failures.push(Failure {
            sites: self.plan.beneath(site).into_iter().chain([site]).collect(),
            reason: Obstacle::NoPlace,
        });
    }

    /// A site's rule as a constraint that stands on its own, to be written inside `host`.
    fn rule(&mut self, rule: &KeyRule, site: usize, host: SchemaId) -> Option<Tree> {
        let conditional: Vec<_> = rule
            .keys
            .iter()
            .filter(|entry| *entry.1 != Guard::Always)
            .map(|(key, when)| (*key, when.clone()))
            .collect();
        let written = self.conditions(&conditional, host).and_then(|conditions| {
            let mut body = listing(rule.keys.keys().copied(), &Tree::EMPTY);
            body.push(("additionalProperties".to_owned(), Tree::scalar(false)));
            body.extend((!conditions.is_empty()).then(|| ("allOf".to_owned(), Tree::Array(conditions))));
            self.unless(&rule.unless, Tree::Object(body), host)
        });
        if written.is_none() {
            self.fail(site);
        }
        Some(discreet(self.sites.all[site].object.as_ref()?, written?))
    }

    /// For each condition: it holds, or the keys that depend on it are absent.
    fn conditions(&self, conditional: &[(Key, Guard)], host: SchemaId) -> Option<Vec<Tree>> {
        let mut by_guard = Ordered::<&Guard, Vec<Key>>::default();
        for (key, guard) in conditional {
            by_guard.entry(guard).or_default().push(*key);
        }
        let nothing = if self.schema.dialect(host).draft == Draft::Draft4 {
            Tree::pair("not", Tree::EMPTY)
        } else {
            Tree::scalar(false)
        };
        by_guard
            .into_iter()
            .map(|(guard, keys)| self.unless(guard, Tree::Object(listing(keys, &nothing)), host))
            .collect()
    }

    fn unless(&self, guard: &Guard, constraint: Tree, host: SchemaId) -> Option<Tree> {
        let ways_out = match guard {
            Guard::Never => return Some(constraint),
            Guard::Any(parts) => parts.as_slice(),
            _ => std::slice::from_ref(guard),
        };
        let branches = ways_out.iter().map(|part| self.guard(part, host)).chain([Some(constraint)]);
        Some(Tree::pair("anyOf", Tree::Array(branches.collect::<Option<_>>()?)))
    }

    fn guard(&self, guard: &Guard, host: SchemaId) -> Option<Tree> {
        let each = |parts: &[Guard]| {
            parts.iter().map(|part| self.guard(part, host)).collect::<Option<_>>().map(Tree::Array)
        };
        Some(match guard {
            Guard::Always => Tree::EMPTY,
            Guard::Never => Tree::pair("not", Tree::EMPTY),
            Guard::Is(Literal { fact, holds: false }) => Tree::pair("not", self.fact(fact, host)?),
            // Referring to an `if` outright would make it apply, and so list keys.
            Guard::Is(Literal { fact: fact @ Fact::Passes(id), .. }) if self.questions.contains(id) => {
                hidden(self.fact(fact, host)?)
            }
            Guard::Is(Literal { fact, .. }) => self.fact(fact, host)?,
            Guard::All(parts) => Tree::pair("allOf", each(parts)?),
            Guard::Any(parts) => Tree::pair("anyOf", each(parts)?),
        })
    }

    fn fact(&self, fact: &Fact, host: SchemaId) -> Option<Tree> {
        Some(match *fact {
            Fact::Has(name) => Tree::pair("required", Tree::Array(vec![Tree::string(name)])),
            Fact::Unevaluated(_) => return None,
            Fact::Passes(id) => {
                let reference = [self.sites.graph.resolve(id), id]
                    .into_iter()
                    .find_map(|target| self.schema.reference(host, target))?;
                Tree::pair("$ref", Tree::string(&reference))
            }
        })
    }

    /// The constraints that a site carries for its children.
    fn carried(&mut self, site: usize, host: SchemaId) -> Vec<Tree> {
        let plan = self.plan;
        let mut written = Vec::new();
        for &edge in &plan.carried[site] {
            match self.edge(edge, host) {
                Some(constraint) => written.push(constraint),
                None => self.fail(edge.to),
            }
        }
        written
    }

    fn edge(&mut self, edge: Edge, host: SchemaId) -> Option<Tree> {
        let step = self.sites.child(edge).selector;
        let members = self.sites.all[edge.from].members(step.parent_kind())?;
        let keys = || {
            members
                .all
                .iter()
                .flat_map(declared_keys)
                .map(|(key, _)| (key, ()))
                .collect::<Ordered<_, _>>()
                .into_keys()
        };
        let (tuple, rest) = match self.schema.dialect(host).draft {
            Draft::Draft2020 => ("prefixItems", "items"),
            _ => ("items", "additionalItems"),
        };
        let inner = self.site(edge.to, host)?;
        let constraint = match step {
            Selector::Key(name) => Tree::Object(listing([Key::Name(name)], &inner)),
            // `patternProperties` would reach a named key too, which has other subschemas.
            Selector::Matching(pattern)
                if keys().any(
                    |key| matches!(key, Key::Name(name) if self.sites.graph.matcher.is_match(pattern, name)),
                ) =>
            {
                return None;
            }
            Selector::Matching(pattern) => Tree::Object(listing([Key::Pattern(pattern)], &inner)),
            Selector::OtherKey => Tree::Object(
                [listing(keys(), &Tree::EMPTY), vec![("additionalProperties".to_owned(), inner)]].concat(),
            ),
            Selector::Item(index) => {
                Tree::pair(tuple, Tree::Array([vec![Tree::EMPTY; index], vec![inner]].concat()))
            }
            Selector::ItemsFrom(0) => Tree::pair("items", inner),
            Selector::ItemsFrom(index) => Tree::Object(vec![
                (tuple.to_owned(), Tree::Array(vec![Tree::EMPTY; index])),
                (rest.to_owned(), inner),
            ]),
        };
        let when = self.sites.when(edge);
        if *when != Guard::Always {
            // As "not both this case and a violation", it says nothing at all in any other case.
            let violation = vec![self.guard(when, host)?, Tree::pair("not", constraint)];
            return Some(Tree::pair("not", Tree::pair("allOf", Tree::Array(violation))));
        }
        let may_be_free_form =
            step.parent_kind() == Kind::Object && members.when_unlisted(&members.roots, &[]) != Guard::Never;
        Some(if may_be_free_form { hidden(constraint) } else { discreet(members, constraint) })
    }

    /// All that a site has unplaced and carried, as one subschema.
    fn site(&mut self, site: usize, host: SchemaId) -> Option<Tree> {
        if self.uses[site] == 1 {
            return Some(self.site_body(site, host));
        }
        // An OpenAPI document has no place for definitions of Ajar's.
        if self.schema.is_a_component() {
            return None;
        }
        let address = format!(
            "{}/{}/{}",
            self.schema.reference(host, Schema::ROOT)?,
            self.definitions_keyword(),
            self.definition_name(site)
        );
        if !self.definitions.contains_key(&site) {
            self.definitions.insert(site, Tree::EMPTY);
            let body = self.site_body(site, Schema::ROOT);
            self.definitions.insert(site, body);
        }
        Some(Tree::pair("$ref", Tree::string(&address)))
    }

    fn site_body(&mut self, site: usize, host: SchemaId) -> Tree {
        let plan = self.plan;
        let mut parts: Vec<_> =
            plan.unplaced[site].iter().filter_map(|rule| self.rule(rule, site, host)).collect();
        parts.extend(self.carried(site, host));
        match parts.len() {
            0 => Tree::EMPTY,
            1 => parts.remove(0),
            _ => Tree::pair("allOf", Tree::Array(parts)),
        }
    }

    fn definitions_keyword(&self) -> &'static str {
        let has = |name| self.schema.document().tape.get(Tape::ROOT, name).is_some();
        if !has("definitions") && self.schema.draft >= Draft::Draft2019 { "$defs" } else { "definitions" }
    }

    fn definition_name(&self, site: usize) -> String {
        let tape = &self.schema.document().tape;
        let mut name =
            format!("closed_{}", self.definitions.get_index_of(&site).unwrap_or(self.definitions.len()) + 1);
        while tape
            .get(Tape::ROOT, self.definitions_keyword())
            .is_some_and(|existing| tape.get(existing, &name).is_some())
        {
            name.push('_');
        }
        name
    }
}

/// `properties` and `patternProperties` that give each key the same subschema.
fn listing<'s>(keys: impl IntoIterator<Item = Key<'s>>, value: &Tree) -> Vec<(String, Tree)> {
    let (mut names, mut patterns) = (Vec::new(), Vec::new());
    for key in keys {
        match key {
            Key::Name(name) => names.push((name.to_owned(), value.clone())),
            Key::Pattern(pattern) => patterns.push((pattern.source().to_owned(), value.clone())),
        }
    }
    let lists = [("properties", names), ("patternProperties", patterns)]
        .into_iter()
        .filter(|list| !list.1.is_empty());
    lists.map(|(keyword, members)| (keyword.to_owned(), Tree::Object(members))).collect()
}

/// Keeps a constraint from marking anything as evaluated, where an `unevaluated*` keyword is listening.
fn discreet(members: &Members, constraint: Tree) -> Tree {
    let listens = members.applying().any(|member| {
        member.subschema.unevaluated_items.or(member.subschema.unevaluated_properties).is_some()
    });
    if listens { hidden(constraint) } else { constraint }
}

/// The same constraint, declaring and evaluating nothing.
fn hidden(constraint: Tree) -> Tree {
    Tree::pair("not", Tree::pair("not", constraint))
}
