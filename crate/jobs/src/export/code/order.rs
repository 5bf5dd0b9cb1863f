//! Which types get a name, and the order in which they can be declared.

use ajar_analysis::model::{OtherKeys, ROOT, Shape, Type, TypeId, split_null};
use ajar_engine::json::Tree;

use super::{file::File, target::TypeSystem};

/// A type that would be written deeper than this inside another gets a name instead.
const MAX_NESTING: usize = 8;
/// A rule compares a value with up to this many strings in place.
const MAX_COMPARED_STRINGS: usize = 4;
/// A fixed value that is shorter than this is repeated wherever it is used.
const SHORT_VALUE: usize = 60;

pub struct Order {
    /// Each type that the root leads to, after those that it holds, but for a recursion.
    pub sequence: Vec<TypeId>,
    /// By type.
    pub usage: Vec<Usage>,
    /// The most classes that lie between the root and a recursion.
    pub recursion_depth: usize,
}

#[derive(Clone, Default)]
pub struct Usage {
    /// Empty for a type that is written where it is used.
    pub name: String,
    /// It is used before it is declared.
    pub is_recursive: bool,
    /// How many types hold it. Rules that ask about it do not count.
    pub holders: usize,
    is_asked_about: bool,
    is_entered: bool,
    /// How deeply it nests unnamed types, once all that it holds is ordered.
    height: Option<usize>,
}

impl Order {
    pub fn new(types: &[Type], system: &TypeSystem, file: &mut File) -> Self {
        let mut order = Self::walk(types);
        // The root and the definitions have the first pick of names.
        let mut by_priority = order.sequence.clone();
        by_priority.sort_by_key(|&id| (id != ROOT && !types[id].is_definition, id));
        for id in by_priority {
            let (ty, usage) = (&types[id], &mut order.usage[id]);
            if id == ROOT
                || ty.is_definition
                || usage.height >= Some(MAX_NESTING)
                || usage.is_recursive
                || usage.is_asked_about
                || (system.declares_objects && is_class(ty))
                || (usage.holders > 1 && !is_short(ty, types))
            {
                usage.name = file.name(if ty.name.is_empty() { "Part" } else { &ty.name });
            }
        }
        order
    }

    /// Goes through the types depth first. A chain of them can be too long to follow by recursion.
    fn walk(types: &[Type]) -> Self {
        let (mut usage, mut sequence) = (vec![Usage::default(); types.len()], Vec::new());
        let (mut pending, mut depth, mut recursion_depth) = (vec![(ROOT, false)], 0, 0);
        while let Some((id, is_finished)) = pending.pop() {
            if is_finished {
                let heights = held(&types[id], types).into_iter().filter_map(|inner| usage[inner].height);
                usage[id].height =
                    Some(1 + heights.filter(|&height| height < MAX_NESTING).max().unwrap_or(0));
                sequence.push(id);
                depth -= usize::from(is_class(&types[id]));
            } else if !std::mem::replace(&mut usage[id].is_entered, true) {
                depth += usize::from(is_class(&types[id]));
                let held = held(&types[id], types);
                held.iter().for_each(|&inner| usage[inner].holders += 1);
                let asked = types[id].rules.iter().flat_map(|rule| rule.test.types());
                let asked: Vec<_> =
                    asked.filter(|&inner| compared_strings(&types[inner]).is_none()).collect();
                asked.iter().for_each(|&inner| usage[inner].is_asked_about = true);
                pending.push((id, true));
                pending.extend(held.into_iter().chain(asked).rev().map(|inner| (inner, false)));
            } else if usage[id].height.is_none() {
                (usage[id].is_recursive, recursion_depth) = (true, recursion_depth.max(depth));
            }
        }
        Self { sequence, usage, recursion_depth }
    }

    pub fn has_recursion(&self) -> bool {
        self.usage.iter().any(|usage| usage.is_recursive)
    }
}

/// Whether it is an object with keys of its own, and not a map.
pub fn is_class(ty: &Type) -> bool {
    matches!(&ty.shape, Shape::Object { fields, others } if !fields.is_empty() || !matches!(others, OtherKeys::Allow(_)))
}

/// Its values, if it is a choice of so few strings that a rule can name them.
pub fn compared_strings<'t>(ty: &'t Type) -> Option<&'t [Tree]> {
    ty.strings().filter(|values| values.len() <= MAX_COMPARED_STRINGS)
}

fn is_short(ty: &Type, types: &[Type]) -> bool {
    ty.rules.is_empty()
        && ty.description.is_empty()
        && match &ty.shape {
            Shape::Choice(values) => {
                matches!(values.as_slice(), [only] if only.inline("").len() < SHORT_VALUE)
            }
            Shape::String { patterns, .. } => patterns.is_empty(),
            _ => held(ty, types).is_empty(),
        }
}

fn held(ty: &Type, types: &[Type]) -> Vec<TypeId> {
    match &ty.shape {
        Shape::Array { prefix, rest, .. } => [prefix.as_slice(), &[*rest]].concat(),
        Shape::Object { fields, others } => {
            let others = if let OtherKeys::Allow(id) = others { Some(*id) } else { None };
            fields.iter().map(|field| field.type_id).chain(others).collect()
        }
        Shape::Union { members, .. } => split_null(members, types).0,
        _ => Vec::new(),
    }
}
