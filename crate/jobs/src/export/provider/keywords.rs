//! The pass that holds constraints to a provider's keywords. One that it does not take is restated in the description.

use ajar_analysis::graph::Written;
use ajar_engine::json::Tree;
use hashbrown::HashMap;

use super::{
    DifferenceKind,
    model::{Constraint, CopyNode, Differences, Model, Shape},
    rules::Rules,
};

pub fn restate_keywords(model: &mut Model, rules: &Rules) {
    for definition in &mut model.definitions {
        visit(&mut definition.node, rules, &mut model.differences);
    }
}

fn visit(node: &mut CopyNode, rules: &Rules, differences: &mut Differences) {
    node.children_mut().into_iter().for_each(|child| visit(child, rules, differences));
    let written = std::mem::take(&mut node.constraints).into_iter();
    let respelt: Vec<_> = written.flat_map(|constraint| respell(constraint, &node.shape, rules)).collect();
    // A keyword can be written only once, and merged subschemas may each have a `pattern`, say.
    let mut enforced = HashMap::new();
    for mut constraint in respelt {
        match enforced.get(constraint.keyword) {
            _ if constraint.is_restated => {}
            Some(value) if *value == constraint.value => continue,
            None if is_taken(&constraint, &node.shape, rules) => {
                enforced.insert(constraint.keyword, constraint.value.clone());
            }
            _ => {
                constraint.is_restated = true;
                differences.extend(difference(&constraint));
            }
        }
        node.constraints.push(constraint);
    }
}

/// A constraint in the provider's keywords, where those can say it or part of it.
fn respell(constraint: Constraint, shape: &Shape, rules: &Rules) -> Vec<Constraint> {
    let instead = |keyword, value| Constraint { keyword, value, ..constraint.clone() };
    let whole = || constraint.value.inline("").parse::<i64>().ok();
    let inclusive = |keyword, inwards| {
        let next = whole().and_then(|whole| whole.checked_add(inwards));
        match next.filter(|_| matches!(shape, Shape::Scalar("integer"))) {
            Some(next) => vec![instead(keyword, Tree::scalar(next))],
            None => vec![instead(keyword, constraint.value.clone()), constraint.clone()],
        }
    };
    let stands_in = |keyword| !rules.keeps(constraint.keyword) && rules.keeps(keyword);
    match (constraint.keyword, &constraint.value) {
        ("exclusiveMinimum", _) if stands_in("minimum") => inclusive("minimum", 1),
        ("exclusiveMaximum", _) if stands_in("maximum") => inclusive("maximum", -1),
        ("minItems", _) if !is_taken(&constraint, shape, rules) => {
            vec![instead("minItems", Tree::scalar(rules.largest_min_items)), constraint]
        }
        ("enum", Tree::Array(values)) => match (values.as_slice(), is_taken(&constraint, shape, rules)) {
            ([only], true) if constraint.origin.value == "const" && rules.keeps("const") => {
                vec![instead("const", only.clone())]
            }
            // Both booleans are no more than their type.
            ([_, _], false) if matches!(shape, Shape::Scalar("boolean")) => Vec::new(),
            _ => vec![constraint],
        },
        _ => vec![constraint],
    }
}

fn is_taken(Constraint { keyword, value, .. }: &Constraint, shape: &Shape, rules: &Rules) -> bool {
    rules.keeps(keyword)
        && match (*keyword, value) {
            ("enum", Tree::Array(values)) => {
                values.iter().all(|value| rules.literals.allow(&value.inline("")))
            }
            ("pattern", _) => value.text().is_some_and(|pattern| rules.pattern_obstacle(&pattern).is_none()),
            ("format", _) => value.text().is_some_and(|format| rules.format(&format).is_kept()),
            ("minItems", _) => {
                value.inline("").parse().is_ok_and(|count: usize| count <= rules.largest_min_items)
            }
            ("default", _) => !matches!(shape, Shape::Reference(_) | Shape::JsonText),
            _ => true,
        }
}

/// What it changes that a constraint is not enforced.
fn difference(constraint: &Constraint) -> Option<Written<DifferenceKind>> {
    let value = match constraint.origin.value {
        "default" => return None,
        "format" => DifferenceKind::Format { format: constraint.value.text()? },
        keyword => DifferenceKind::Dropped { keyword: keyword.to_owned() },
    };
    Some(Written { by: constraint.origin.by, value })
}
