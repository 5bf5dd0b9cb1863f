//! Says an object's rule as a subschema of its own, for an `allOf`, in keywords that every draft reads alike.

use ajar_analysis::{
    graph::{Ordered, OrderedSet, Selector},
    objects::{Edge, Fact, Guard, Key, KeyRule, Literal, Members, Sites, declared_keys},
};
use ajar_engine::{
    draft::Draft,
    json::{Kind, Tape, Tree},
    schema::{Schema, SchemaId, Subschema},
};
use hashbrown::HashSet;

use super::{
    Obstacle,
    keywords::{ConditionalKey, conditional_keys},
    plan::{Failure, Plan},
};
use crate::edit::PatchBuilder;

/// The most sites in a constraint that is written out again at each use.
const MAX_REPEATED_SITES: usize = 16;

pub struct Constraints<'a, 's> {
    sites: &'a Sites<'s>,
    schema: &'s Schema,
    plan: &'a Plan<'s>,
    /// In how many places each site is needed. One that is shared, as in a recursion, is written once as a definition.
    uses: Vec<usize>,
    /// The subschemas that an `if`, a `not` or the like asks about.
    questions: HashSet<SchemaId>,
    definitions: Ordered<usize, Tree>,
    pub failures: Vec<Failure>,
}

impl<'a, 's> Constraints<'a, 's> {
    pub fn new(sites: &'a Sites<'s>, plan: &'a Plan<'s>) -> Self {
        let schema = sites.graph.schema;
        let mut uses = vec![0; sites.all.len()];
        plan.carried.iter().flatten().for_each(|edge| uses[edge.to] += 1);
        plan.holders.values().chain([&0]).for_each(|&site| uses[site] += 1);
        let questions = schema.subschemas().iter().flat_map(Subschema::questions).collect();
        Self { sites, schema, plan, uses, questions, definitions: Ordered::default(), failures: Vec::new() }
    }

    pub fn fail(&mut self, site: usize) {
        self.failures.push(Failure {
            sites: self.plan.beneath(site).into_iter().chain([site]).collect(),
            reason: Obstacle::NoPlace,
        });
    }

    /// A site's rule as a constraint that stands on its own, to be written inside `holder`.
    pub fn rule(&mut self, rule: &KeyRule, site: usize, holder: SchemaId) -> Option<Tree> {
        let written = self.conditions(&conditional_keys(rule), holder).and_then(|conditions| {
            let mut body = listing(rule.keys.keys().copied(), &Tree::EMPTY);
            body.push(("additionalProperties".to_owned(), Tree::scalar(false)));
            body.extend((!conditions.is_empty()).then(|| ("allOf".to_owned(), Tree::Array(conditions))));
            self.unless(&rule.unless, Tree::Object(body), holder)
        });
        if written.is_none() {
            self.fail(site);
        }
        Some(hidden_from_unevaluated(self.sites.all[site].object.as_ref()?, written?))
    }

    /// For each condition: it holds, or the keys that depend on it are absent.
    pub fn conditions(&self, conditional: &[ConditionalKey], holder: SchemaId) -> Option<Vec<Tree>> {
        let mut by_guard = Ordered::<&Guard, Vec<Key>>::default();
        for ConditionalKey { key, declared_when } in conditional {
            by_guard.entry(declared_when).or_default().push(*key);
        }
        let nothing = if self.schema.dialect(holder).draft == Draft::Draft4 {
            Tree::pair("not", Tree::EMPTY)
        } else {
            Tree::scalar(false)
        };
        by_guard
            .into_iter()
            .map(|(guard, keys)| self.unless(guard, Tree::Object(listing(keys, &nothing)), holder))
            .collect()
    }

    fn unless(&self, guard: &Guard, constraint: Tree, holder: SchemaId) -> Option<Tree> {
        let excuses = match guard {
            Guard::Never => return Some(constraint),
            Guard::Any(parts) => parts.as_slice(),
            _ => std::slice::from_ref(guard),
        };
        let branches = excuses.iter().map(|part| self.guard(part, holder)).chain([Some(constraint)]);
        Some(Tree::pair("anyOf", Tree::Array(branches.collect::<Option<_>>()?)))
    }

    fn guard(&self, guard: &Guard, holder: SchemaId) -> Option<Tree> {
        let each = |parts: &[Guard]| {
            parts.iter().map(|part| self.guard(part, holder)).collect::<Option<_>>().map(Tree::Array)
        };
        Some(match guard {
            Guard::Always => Tree::EMPTY,
            Guard::Never => Tree::pair("not", Tree::EMPTY),
            Guard::Is(Literal { fact, holds: false }) => Tree::pair("not", self.fact(fact, holder)?),
            // Referring to an `if` outright would make it apply, and so list keys.
            Guard::Is(Literal { fact: fact @ Fact::Passes(id), .. }) if self.questions.contains(id) => {
                as_bare_check(self.fact(fact, holder)?)
            }
            Guard::Is(Literal { fact, .. }) => self.fact(fact, holder)?,
            Guard::All(parts) => Tree::pair("allOf", each(parts)?),
            Guard::Any(parts) => Tree::pair("anyOf", each(parts)?),
        })
    }

    fn fact(&self, fact: &Fact, holder: SchemaId) -> Option<Tree> {
        Some(match *fact {
            Fact::Has(name) => Tree::pair("required", Tree::Array(vec![Tree::string(name)])),
            Fact::Unevaluated(_) => return None,
            Fact::Passes(id) => {
                let reference = [self.sites.graph.resolve(id), id]
                    .into_iter()
                    .find_map(|target| self.schema.reference(holder, target))?;
                Tree::pair("$ref", Tree::string(&reference))
            }
        })
    }

    /// The constraints that a site carries for its children.
    pub fn carried(&mut self, site: usize, holder: SchemaId) -> Vec<Tree> {
        let plan = self.plan;
        let mut written = Vec::new();
        for &edge in &plan.carried[site] {
            match self.edge(edge, holder) {
                Some(constraint) => written.push(constraint),
                None => self.fail(edge.to),
            }
        }
        written
    }

    fn edge(&mut self, edge: Edge, holder: SchemaId) -> Option<Tree> {
        let selector = self.sites.child(edge).selector;
        let members = self.sites.all[edge.from].members(selector.parent_kind())?;
        let keys = || {
            OrderedSet::from_iter(members.all.iter().flat_map(declared_keys).map(|(key, _)| key)).into_iter()
        };
        let (tuple, rest) = match self.schema.dialect(holder).draft {
            Draft::Draft2020 => ("prefixItems", "items"),
            _ => ("items", "additionalItems"),
        };
        let inner = self.site(edge.to, holder)?;
        let constraint = match selector {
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
            let violation = vec![self.guard(when, holder)?, Tree::pair("not", constraint)];
            return Some(Tree::pair("not", Tree::pair("allOf", Tree::Array(violation))));
        }
        let may_be_free_form = selector.parent_kind() == Kind::Object
            && members.when_unlisted(&members.roots, &[]) != Guard::Never;
        Some(if may_be_free_form {
            as_bare_check(constraint)
        } else {
            hidden_from_unevaluated(members, constraint)
        })
    }

    /// All that a site has unplaced and carried, as one subschema.
    fn site(&mut self, site: usize, holder: SchemaId) -> Option<Tree> {
        if self.uses[site] == 1 {
            return Some(self.site_body(site, holder));
        }
        // An OpenAPI document has no place for definitions of Ajar's, so there it is written out at each use.
        if self.schema.is_a_component() {
            return self.is_small(site).then(|| self.site_body(site, holder));
        }
        let address = format!(
            "{}/{}/{}",
            self.schema.reference(holder, Schema::ROOT)?,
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

    /// Whether writing a site out in full ends, and soon.
    fn is_small(&self, site: usize) -> bool {
        let mut pending = vec![site];
        for _ in 0..=MAX_REPEATED_SITES {
            let Some(site) = pending.pop() else { return true };
            pending.extend(self.plan.carried[site].iter().map(|edge| edge.to));
        }
        false
    }

    /// Adds the definitions that the constraints so far refer to.
    pub fn add_definitions(&self, patch: &mut PatchBuilder) {
        let definitions =
            self.definitions.iter().map(|(&site, body)| (self.definition_name(site), body.clone()));
        patch.extend(Tape::ROOT, self.definitions_keyword(), &Tree::Object(definitions.collect()));
    }

    fn site_body(&mut self, site: usize, holder: SchemaId) -> Tree {
        let plan = self.plan;
        let mut parts: Vec<_> =
            plan.unplaced[site].iter().filter_map(|rule| self.rule(rule, site, holder)).collect();
        parts.extend(self.carried(site, holder));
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
pub fn listing<'s>(keys: impl IntoIterator<Item = Key<'s>>, value: &Tree) -> Vec<(String, Tree)> {
    let (mut names, mut patterns) = (Vec::new(), Vec::new());
    for key in keys {
        match key {
            Key::Name(name) => names.push((name.to_owned(), value.clone())),
            Key::Pattern(pattern) => patterns.push((pattern.source().to_owned(), value.clone())),
        }
    }
    let lists = [("properties", names), ("patternProperties", patterns)]
        .into_iter()
        .filter(|(_, members)| !members.is_empty());
    lists.map(|(keyword, members)| (keyword.to_owned(), Tree::Object(members))).collect()
}

/// Keeps a constraint from marking anything as evaluated, where an `unevaluated*` keyword would notice.
fn hidden_from_unevaluated(members: &Members, constraint: Tree) -> Tree {
    let would_notice = members.applying().any(|member| {
        member.subschema.unevaluated_items.or(member.subschema.unevaluated_properties).is_some()
    });
    if would_notice { as_bare_check(constraint) } else { constraint }
}

/// The same constraint inside two `not`s, where it declares no key and marks none as evaluated.
fn as_bare_check(constraint: Tree) -> Tree {
    Tree::pair("not", Tree::pair("not", constraint))
}
