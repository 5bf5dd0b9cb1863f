//! The ways from a value to its children, and which subschemas each child is handed in each case.

use ajar_engine::{
    pattern::Pattern,
    schema::{SchemaId, TypeSet},
};

use super::{Fact, Guard, Key, Member, Members, Source, keys::declared_keys};
use crate::graph::{Evaluation, Ordered, OrderedSet, Selector};

/// The most combinations of branches that are told apart for one child, beyond one per branch.
const MAX_COMBINATIONS: usize = 32;

pub struct Child<'s> {
    pub selector: Selector<'s>,
    pub cases: Vec<Case<'s>>,
    pub uncertainty: Option<Uncertainty>,
    pub handed: Vec<Handed>,
}

/// One set of subschemas that a child may be handed.
pub struct Case<'s> {
    pub sources: Vec<Source>,
    pub when: Guard<'s>,
    /// It combines no two branches, so it is one that a reader would look for.
    pub plain: bool,
}

/// Why it is not known exactly when each case of a child applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncertainty {
    TooManyCases,
    OverlappingPatterns,
    Unevaluated,
}

/// A subschema that a child is handed, as it is written, and the member that hands it down.
#[derive(Clone, Copy, Debug)]
pub struct Handed {
    pub member: usize,
    pub id: SchemaId,
}

/// The subschemas that a child is handed under one condition.
struct Group<'s> {
    when: Guard<'s>,
    sources: Vec<Source>,
}

impl<'s> Members<'s> {
    /// The children of an object that may be objects or arrays themselves.
    pub fn object_children(&self) -> Vec<Child<'s>> {
        let keys: OrderedSet<Key> = self.all.iter().flat_map(declared_keys).map(|(key, _)| key).collect();
        let selectors = keys.into_iter().map(|key| match key {
            Key::Name(name) => Selector::Key(name),
            Key::Pattern(pattern) => Selector::Matching(pattern),
        });
        let mut children: Vec<_> =
            selectors.chain([Selector::OtherKey]).filter_map(|selector| self.child(selector)).collect();
        let has_keys = |child: &&Child| child.handed.iter().any(|handed| !self.graph.ignores_keys(handed.id));
        let with_keys: Vec<_> = children.iter().filter(has_keys).map(|child| child.selector).collect();
        for child in &mut children {
            let Selector::Matching(pattern) = child.selector else { continue };
            let overlaps = |other: &Pattern| other != pattern && other.may_overlap(pattern);
            let depends_on_overlap = |member: &Member| {
                self.additional_unless_matched(member, child.selector)
                    .is_some_and(|id| !self.graph.ignores_keys(id))
            };
            if with_keys.iter().any(|other| matches!(other, Selector::Matching(other) if overlaps(other)))
                || self.applying().any(depends_on_overlap)
            {
                child.uncertainty = Some(Uncertainty::OverlappingPatterns);
            }
        }
        children
    }

    pub fn array_children(&self) -> Vec<Child<'s>> {
        let arrays = self.all.iter().filter_map(|member| member.subschema.array.as_ref());
        let longest = arrays.map(|rules| rules.prefix.len()).max().unwrap_or(0);
        let selectors = (0..longest).map(Selector::Item).chain([Selector::ItemsFrom(longest)]);
        selectors.filter_map(|selector| self.child(selector)).collect()
    }

    /// What a member may hand to a child. One inside an `if` hands down only what it declares.
    pub fn handed_by(&self, member: &Member, selector: Selector) -> Vec<SchemaId> {
        self.handed_when(member, selector).into_iter().map(|(id, _)| id).collect()
    }

    /// The same, each with the condition under which the member hands it down.
    fn handed_when(&self, member: &Member, selector: Selector) -> Vec<(SchemaId, Guard<'s>)> {
        let always = |ids: Vec<SchemaId>| ids.into_iter().map(|id| (id, Guard::Always));
        if member.inside_if {
            return always(selector.declared_by(member.subschema, &self.graph.matcher)).collect();
        }
        if let Some(id) = self.additional_unless_matched(member, selector) {
            return vec![(id, Guard::holds(Fact::Unevaluated(member.id)))];
        }
        let schemas = self.graph.child_schemas(member.id, selector);
        let unevaluated = schemas.if_unevaluated.map(|id| (id, self.when_unevaluated(member, selector)));
        always(schemas.sure).chain(unevaluated.filter(|(_, when)| *when != Guard::Never)).collect()
    }

    /// A member's `additionalProperties`, if it applies to only those keys of a pattern that its own patterns miss.
    fn additional_unless_matched(&self, member: &Member, selector: Selector) -> Option<SchemaId> {
        let (Selector::Matching(pattern), Some(rules)) = (selector, &member.subschema.object) else {
            return None;
        };
        let own = || rules.patterns.iter().map(|(own, _)| own);
        rules
            .additional
            .filter(|_| own().all(|own| own != pattern) && own().any(|own| own.may_overlap(pattern)))
    }

    /// When no subschema from `owner` down evaluates a child, so that the owner's `unevaluated*` applies to it.
    fn when_unevaluated(&self, owner: &Member, selector: Selector) -> Guard<'s> {
        // An `if` evaluates only where it passes, and its members do not record when that is.
        let evaluation = |member: &Member<'s>| match self.graph.evaluation(member.id, selector, owner.id) {
            Evaluation::Never => Vec::new(),
            Evaluation::Always if !member.inside_if => vec![(Evaluation::Always, Guard::Always)],
            _ => vec![(Evaluation::Sometimes, Guard::Always)],
        };
        let found = self.gather(&[owner.index], &[], &evaluation);
        let when = found.get(&Evaluation::Always).map_or(Guard::Always, Guard::negated);
        match found.contains_key(&Evaluation::Sometimes) {
            true => when.and(Guard::holds(Fact::Unevaluated(owner.id))),
            false => when,
        }
    }

    /// Whether a member hands down an `unevaluated*` that says something of keys, and has other keywords that it sees.
    fn hands_down_unevaluated(&self, handed: Handed, selector: Selector) -> bool {
        let subschema = self.all[handed.member].subschema;
        selector.unevaluated_of(subschema) == Some(handed.id)
            && !self.graph.ignores_keys(handed.id)
            && (!subschema.in_place.is_empty()
                || subschema.array.iter().any(|rules| rules.contains.is_some()))
    }

    fn child(&self, selector: Selector<'s>) -> Option<Child<'s>> {
        let graph = self.graph;
        let containers = |member: &Member| {
            let all = self.handed_when(member, selector).into_iter();
            all.filter(|&(id, _)| graph.kinds(id).intersects(TypeSet::CONTAINERS))
        };
        let handed: Vec<_> = (self.applying())
            .flat_map(|member| containers(member).map(|(id, _)| Handed { member: member.index, id }))
            .collect();
        if handed.is_empty() {
            return None;
        }
        let sources_of = |member: &Member<'s>| {
            let source = |id| Source { id: graph.resolve(id), inside_if: member.inside_if };
            containers(member).map(|(id, when)| (source(id), when)).collect()
        };
        let sources = self.gather(&self.roots, &[], &sources_of);
        let has_keys = |source: &Source| !graph.ignores_keys(source.id);
        let any_has_keys = sources.keys().any(|source| !source.inside_if && has_keys(source));
        let mut groups = Ordered::<Guard, Vec<Source>>::default();
        for (source, when) in sources {
            if !any_has_keys || when == Guard::Always || has_keys(&source) {
                groups.entry(when).or_default().push(source);
            }
        }
        let certain = groups.shift_remove(&Guard::Always).unwrap_or_default();
        let adds_a_group = |member: &Member<'s>| {
            let is_grouped = |source| groups.values().flatten().any(|known| known == source);
            sources_of(member).iter().any(|(source, when)| *when == Guard::Always && is_grouped(source))
        };
        let needs_a_group = !groups.is_empty() && self.when(&[], &adds_a_group) == Guard::Always;
        let groups: Vec<_> = groups.into_iter().map(|(when, sources)| Group { when, sources }).collect();
        let (mut cases, is_complete) = self.cases(&certain, &groups, needs_a_group);

        // A value that `const` or `enum` fixes is declared whole, its children included.
        let unfixed = self.when(&[], &|member| !member.subschema.choices.is_empty()).negated();
        cases.retain(|case| unfixed != Guard::Never && case.sources.iter().any(|source| !source.inside_if));
        for case in &mut cases {
            case.when = case.when.clone().and(unfixed.clone());
        }
        let is_unevaluated = handed.iter().any(|&handed| self.hands_down_unevaluated(handed, selector))
            || cases.iter().any(|case| case.when.mentions(&|fact| matches!(fact, Fact::Unevaluated(_))));
        let uncertainty = match is_unevaluated {
            true => Some(Uncertainty::Unevaluated),
            false => (any_has_keys && !is_complete).then_some(Uncertainty::TooManyCases),
        };
        Some(Child { selector, cases, uncertainty, handed })
    }

    /// Every combination of `groups` that may hold together, and whether that is all of them.
    fn cases(&self, certain: &[Source], groups: &[Group<'s>], needs_a_group: bool) -> (Vec<Case<'s>>, bool) {
        let exclusive =
            |a: usize, b: usize| groups[a].when.excludes(&groups[b].when, &|x, y| self.clash(x, y));
        let mut subsets: Vec<Vec<usize>> =
            [Vec::new()].into_iter().chain((0..groups.len()).map(|group| vec![group])).collect();
        let (plain, mut next) = (subsets.len(), 1);
        while next < subsets.len() && subsets.len() <= plain + MAX_COMBINATIONS {
            let subset = subsets[next].clone();
            let fitting = (subset[subset.len() - 1] + 1..groups.len())
                .filter(|&more| !subset.iter().any(|&had| exclusive(had, more)));
            subsets.extend(fitting.map(|more| [&subset[..], &[more]].concat()));
            next += 1;
        }
        let is_complete = subsets.len() <= plain + MAX_COMBINATIONS;
        if !is_complete {
            subsets.truncate(plain);
        }
        let case = |subset: Vec<usize>| {
            let taken = || subset.iter().map(|&group| &groups[group]);
            let mut sources: Vec<_> =
                certain.iter().chain(taken().flat_map(|group| &group.sources)).copied().collect();
            sources.sort();
            let not_taken = (0..groups.len())
                .filter(|&other| {
                    is_complete && !subset.iter().any(|&had| had == other || exclusive(had, other))
                })
                .map(|other| groups[other].when.negated());
            let when = Guard::all(taken().map(|group| group.when.clone()).chain(not_taken));
            Case { sources, when, plain: subset.len() <= 1 }
        };
        (subsets.into_iter().skip(usize::from(needs_a_group)).map(case).collect(), is_complete)
    }
}
