//! The ways from a value to its children, and which subschemas each child is handed in each case.

use ajar_engine::{
    json::Kind,
    schema::{Pattern, SchemaId},
};

use super::{Guard, Key, Member, Members, Ordered, Source, keys::declared_keys};

/// The most combinations of branches that are told apart for one child, beyond one per branch.
const MAX_COMBINATIONS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<'s> {
    Key(&'s str),
    /// A key that matches this pattern and is not named.
    Matching(&'s Pattern),
    /// A key that is neither named nor matched.
    OtherKey,
    Item(usize),
    /// The items from this index on.
    ItemsFrom(usize),
}

impl Step<'_> {
    pub fn parent_kind(self) -> Kind {
        if matches!(self, Self::Item(_) | Self::ItemsFrom(_)) { Kind::Array } else { Kind::Object }
    }
}

/// One set of subschemas that a child may be handed.
pub struct Case<'s> {
    pub sources: Vec<Source>,
    pub when: Guard<'s>,
    /// It takes no more than one branch's word, so it is one that a reader would look for.
    pub plain: bool,
}

/// Why the cases of a child are not all known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    TooManyCases,
    OverlappingPatterns,
    Unevaluated,
}

pub struct Child<'s> {
    pub step: Step<'s>,
    pub cases: Vec<Case<'s>>,
    pub doubt: Option<Doubt>,
    /// Each subschema handed down, as it is written, with the member that hands it down.
    pub handed: Vec<(usize, SchemaId)>,
}

impl<'s> Members<'s> {
    /// The children of an object that may be objects or arrays themselves.
    pub fn object_children(&self) -> Vec<Child<'s>> {
        let keys: Ordered<Key, ()> =
            self.all.iter().flat_map(declared_keys).map(|(key, _)| (key, ())).collect();
        let step = |key: &Key<'s>| match *key {
            Key::Name(name) => Step::Key(name),
            Key::Pattern(pattern) => Step::Matching(pattern),
        };
        let mut children: Vec<_> =
            keys.keys().map(step).chain([Step::OtherKey]).filter_map(|step| self.child(step)).collect();
        let speaks = |child: &Child| child.handed.iter().any(|handed| !self.facts.is_silent(handed.1));
        let patterns: Vec<_> =
            children.iter().filter(|child| speaks(child)).map(|child| child.step).collect();
        for child in &mut children {
            let Step::Matching(pattern) = child.step else { continue };
            let overlaps = |other: &Pattern| other != pattern && other.may_overlap(pattern);
            // Whether a member's `additionalProperties` applies would depend on which other patterns the key matches.
            let shifts = |member: &Member| {
                member.subschema.object.as_ref().is_some_and(|rules| {
                    rules.additional.is_some_and(|id| !self.facts.is_silent(id))
                        && rules.patterns.iter().all(|own| own.0 != *pattern)
                        && rules.patterns.iter().any(|own| overlaps(&own.0))
                })
            };
            if patterns.iter().any(|step| matches!(step, Step::Matching(other) if overlaps(other)))
                || self.applying().any(shifts)
            {
                child.doubt = Some(Doubt::OverlappingPatterns);
            }
        }
        children
    }

    pub fn array_children(&self) -> Vec<Child<'s>> {
        let prefixes = self
            .all
            .iter()
            .filter_map(|member| member.subschema.array.as_ref())
            .map(|rules| rules.prefix.len());
        let longest = prefixes.max().unwrap_or(0);
        (0..longest)
            .map(Step::Item)
            .chain([Step::ItemsFrom(longest)])
            .filter_map(|step| self.child(step))
            .collect()
    }

    /// What a member hands to a child, and whether that turns on what its branches evaluate.
    pub fn handed_by(&self, member: &Member, step: Step) -> (Vec<SchemaId>, bool) {
        let (subschema, rules) = (member.subschema, member.subschema.object.as_deref());
        let (mut handed, unevaluated): (Vec<_>, _) = match step {
            Step::Item(index) | Step::ItemsFrom(index) => (
                subschema.array.iter().filter_map(|rules| rules.item(index)).collect(),
                subschema.unevaluated_items,
            ),
            Step::Key(name) => (
                rules.iter().flat_map(|rules| rules.declared_schemas(name, &self.facts.matcher)).collect(),
                subschema.unevaluated_properties,
            ),
            _ => {
                let same = rules
                    .iter()
                    .flat_map(|rules| &rules.patterns)
                    .filter(|own| step == Step::Matching(&own.0));
                (same.map(|own| own.1).collect(), subschema.unevaluated_properties)
            }
        };
        if !handed.is_empty() || member.naming {
            return (handed, false);
        }
        let additional =
            rules.filter(|_| step.parent_kind() == Kind::Object).and_then(|rules| rules.additional);
        handed.extend(additional.or(unevaluated));
        let has_others = !subschema.in_place.is_empty()
            || subschema.array.as_ref().is_some_and(|rules| rules.contains.is_some());
        (handed, additional.is_none() && unevaluated.is_some() && has_others)
    }

    fn child(&self, step: Step<'s>) -> Option<Child<'s>> {
        let facts = self.facts;
        let holds_more =
            |id: &SchemaId| facts.kinds(*id).has(Kind::Object) || facts.kinds(*id).has(Kind::Array);
        let (mut handed, mut doubt) = (Vec::new(), None);
        for (index, member) in self.all.iter().enumerate().filter(|(_, member)| !member.naming) {
            let (ids, unsure) = self.handed_by(member, step);
            doubt =
                doubt
                    .or((unsure && holds_more(&ids[0]) && !facts.is_silent(ids[0]))
                        .then_some(Doubt::Unevaluated));
            handed.extend(ids.into_iter().filter(holds_more).map(|id| (index, id)));
        }
        if handed.is_empty() {
            return None;
        }
        // A value that `const` or `enum` fixes is declared whole, which `None` stands for.
        let own = |member: &Member<'s>| {
            let ids = self.handed_by(member, step).0.into_iter().filter(holds_more);
            let sources = ids.map(|id| Some(Source { id: facts.essence(id), naming: member.naming }));
            let fixed = (!member.naming && !member.subschema.choices.is_empty()).then_some(None);
            sources.chain(fixed).map(|source| (source, Guard::Always)).collect()
        };
        let mut sources = self.gather(&self.roots, &[], &own);
        let unfixed = sources.shift_remove(&None).map_or(Guard::Always, |fixed| fixed.negated());
        let speaks = |source: &Option<Source>| source.is_some_and(|source| !facts.is_silent(source.id));
        let has_speaker =
            sources.keys().any(|source| speaks(source) && source.is_some_and(|source| !source.naming));
        let mut groups = Ordered::<Guard, Vec<Source>>::default();
        for (source, guard) in sources
            .into_iter()
            .filter(|(source, guard)| !has_speaker || *guard == Guard::Always || speaks(source))
        {
            groups.entry(guard).or_default().extend(source);
        }
        let certain = groups.shift_remove(&Guard::Always).unwrap_or_default();
        let adds = |member: &Member<'s>| {
            own(member)
                .iter()
                .any(|(source, _)| groups.values().flatten().any(|known| Some(*known) == *source))
        };
        let always_more = !groups.is_empty() && self.when(&[], &adds) == Guard::Always;
        let (mut cases, complete) = self.cases(certain, groups.into_iter().collect(), always_more);
        cases.retain(|case| unfixed != Guard::Never && case.sources.iter().any(|source| !source.naming));
        for case in &mut cases {
            case.when = case.when.clone().and(unfixed.clone());
        }
        let doubt = doubt.or((has_speaker && !complete).then_some(Doubt::TooManyCases));
        Some(Child { step, cases, doubt, handed })
    }

    /// Every combination of `groups` that may hold together, and whether that is all of them.
    fn cases(
        &self,
        certain: Vec<Source>,
        groups: Vec<(Guard<'s>, Vec<Source>)>,
        always_more: bool,
    ) -> (Vec<Case<'s>>, bool) {
        let exclusive = |a: usize, b: usize| groups[a].0.excludes(&groups[b].0, &|x, y| self.clash(x, y));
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
        let complete = subsets.len() <= plain + MAX_COMBINATIONS;
        subsets.truncate(if complete { usize::MAX } else { plain });
        let case = |subset: Vec<usize>| {
            let mut sources: Vec<_> =
                certain.iter().chain(subset.iter().flat_map(|&group| &groups[group].1)).copied().collect();
            sources.sort_by_key(|source| (source.naming, source.id));
            let rest = (0..groups.len()).filter(|other| {
                complete && !subset.iter().any(|had| had == other || exclusive(*had, *other))
            });
            let when = Guard::all(
                subset
                    .iter()
                    .map(|&group| groups[group].0.clone())
                    .chain(rest.map(|other| groups[other].0.negated())),
            );
            Case { sources, when, plain: subset.len() <= 1 }
        };
        (subsets.into_iter().skip(usize::from(always_more)).map(case).collect(), complete)
    }
}
