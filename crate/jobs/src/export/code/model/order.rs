//! Which types get a name, and the order in which they can be declared.

use super::{Others, Shape, Type, TypeId, split_null};
use crate::export::code::file::File;

/// A type that would be written deeper than this inside another gets a name instead.
const MAX_NESTING: usize = 8;

pub struct Order {
    /// Each type that the root leads to, after those that it holds, but for a recursion.
    pub sequence: Vec<TypeId>,
    /// Empty for a type that is written where it is used.
    pub names: Vec<String>,
    /// It is used before it is declared.
    pub is_recursive: Vec<bool>,
    /// Only rules use it.
    pub is_private: Vec<bool>,
    /// The most models that lie between the root and a recursion.
    pub recursion_depth: usize,
}

impl Order {
    pub fn new(types: &[Type], file: &mut File) -> Self {
        let (mut uses, mut is_asked) = (vec![0; types.len()], vec![false; types.len()]);
        let (mut is_recursive, mut is_named) = (is_asked.clone(), is_asked.clone());
        // A height of zero is a type that has been entered and not finished.
        let (mut heights, mut sequence) = (vec![None; types.len()], Vec::new());
        let (mut pending, mut depth, mut recursion_depth) = (vec![(0, false)], 0, 0);
        while let Some((id, is_finished)) = pending.pop() {
            if is_finished {
                let inside = held(&types[id], types).into_iter().filter(|&inner| !is_named[inner]);
                let height = 1 + inside.filter_map(|inner| heights[inner]).max().unwrap_or(0);
                (heights[id], is_named[id]) = (Some(height), height >= MAX_NESTING);
                sequence.push(id);
                depth -= usize::from(is_class(&types[id]));
            } else if let Some(height) = heights[id] {
                is_recursive[id] |= height == 0;
                recursion_depth = recursion_depth.max(if height == 0 { depth } else { 0 });
            } else {
                heights[id] = Some(0);
                depth += usize::from(is_class(&types[id]));
                let (mut inside, mut asked) = (held(&types[id], types), Vec::new());
                inside.iter().for_each(|&inner| uses[inner] += 1);
                types[id].rules.iter().for_each(|rule| rule.test.types(&mut asked));
                // A short choice of strings is compared in place.
                asked.retain(|&inner| types[inner].strings().is_none_or(|values| values.len() > 4));
                asked.iter().for_each(|&inner| is_asked[inner] = true);
                inside.append(&mut asked);
                pending.push((id, true));
                pending.extend(inside.into_iter().rev().map(|inner| (inner, false)));
            }
        }
        let mut names = vec![String::new(); types.len()];
        // The root and the definitions have the first pick.
        for has_priority in [true, false] {
            for (id, ty) in types.iter().enumerate().filter(|(id, _)| heights[*id].is_some()) {
                let is_short = ty.rules.is_empty()
                    && ty.description.is_empty()
                    && match &ty.shape {
                        Shape::Choice(values) => values.len() == 1 && values[0].inline("").len() < 60,
                        Shape::Text { patterns, .. } => patterns.is_empty(),
                        _ => heights[id] == Some(1) && held(ty, types).is_empty(),
                    };
                let is_class = file.is_python && is_class(ty);
                let needs_name = is_named[id]
                    || is_recursive[id]
                    || is_asked[id]
                    || is_class
                    || (uses[id] > 1 && !is_short);
                if names[id].is_empty() && (id == 0 || ty.is_definition || (needs_name && !has_priority)) {
                    names[id] = file.name(if ty.hint.is_empty() { "Part" } else { &ty.hint });
                }
            }
        }
        let is_private = (0..types.len()).map(|id| id != 0 && uses[id] == 0).collect();
        Self { sequence, names, is_recursive, is_private, recursion_depth }
    }
}

/// Whether it is a model in Pydantic, and not a `dict`.
pub fn is_class(ty: &Type) -> bool {
    matches!(&ty.shape, Shape::Object { fields, others } if !fields.is_empty() || !matches!(others, Others::Allow(_)))
}

fn held(ty: &Type, types: &[Type]) -> Vec<TypeId> {
    match &ty.shape {
        Shape::List { prefix, rest, .. } => [prefix.as_slice(), &[*rest]].concat(),
        Shape::Object { fields, others } => {
            let others = if let Others::Allow(id) = others { Some(*id) } else { None };
            fields.iter().map(|field| field.ty).chain(others).collect()
        }
        Shape::Union { members, .. } => split_null(members, types).0,
        _ => Vec::new(),
    }
}
