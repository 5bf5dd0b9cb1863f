//! Fits each type to what a target can express. What it cannot becomes a rule, a pattern or a loss.

use ajar_analysis::{
    graph::{Limits, Written},
    model::{Gap, GapKind, OtherKeys, Rule, Shape, Test, Type},
};
use ajar_engine::{pattern::Pattern, schema::NumberTest};

use super::{CodeLossKind, export::Export, syntax::is_digits, target::TypeSystem};

pub fn adapt(export: &mut Export, system: &TypeSystem, ty: &mut Type) {
    ty.gaps.iter().for_each(|&gap| report_gap(export, gap));
    if export.target.is_static() {
        return keep_only_the_shape(export, ty);
    }
    let mut can_check = |pattern: &Pattern| export.pattern(ty.origin, pattern.source()).is_some();
    for rule in &mut ty.rules {
        rule.test = rule.test.clone().retain_patterns(&mut can_check);
    }
    ty.rules.retain(|rule| rule.test != Test::Always(true));
    fit_bounds(export, system, ty);
    fit_string(export, system, ty);
}

fn report_gap(export: &mut Export, Gap { keyword: Written { by, value: keyword }, kind }: Gap) {
    let loss = match kind {
        GapKind::Unchecked => return export.skip(by, keyword),
        GapKind::MixedBranches if export.target.is_static() => return export.skip(by, keyword),
        GapKind::MixedBranches => CodeLossKind::MixedBranches,
        GapKind::LeftOpen => CodeLossKind::LeftOpen,
        GapKind::Unevaluated => CodeLossKind::Unevaluated { keyword },
        GapKind::TooIntricate => CodeLossKind::TooIntricate,
    };
    export.lose(by, keyword, loss);
}

/// Turns each bound that the library would get wrong into a rule.
fn fit_bounds(export: &Export, system: &TypeSystem, ty: &mut Type) {
    let Shape::Number { is_integer, bounds } = &mut ty.shape else { return };
    let mut has_multiple = false;
    bounds.retain(|bound| {
        let can_be_written = system.bounds_integers_by_any_number || !*is_integer || is_digits(bound.limit);
        let (is_native, message) = match bound.rule.test {
            // The libraries allow a little either side of a multiple, and may keep only the later of two.
            NumberTest::MultipleOf => {
                let is_exact = export.runtime.is_some() || (*is_integer && is_digits(bound.limit));
                (
                    can_be_written && is_exact && !std::mem::replace(&mut has_multiple, true),
                    "Not a multiple of the step",
                )
            }
            _ => (can_be_written, "Out of range"),
        };
        if !is_native {
            let keyword = Written { by: bound.by, value: bound.rule.keyword };
            ty.rules.push(Rule { keyword, test: Test::Number(bound.rule.test, bound.limit), message });
        }
        is_native
    });
}

/// Translates the patterns, and keeps at most one format: one that the library has a type for.
fn fit_string(export: &mut Export, system: &TypeSystem, ty: &mut Type) {
    let Shape::String { patterns, formats, .. } = &mut ty.shape else { return };
    let (written_patterns, written_formats) = (std::mem::take(patterns), std::mem::take(formats));
    for &Written { by, ref value } in &written_patterns {
        patterns.extend(export.pattern_for_column(by, value).map(|value| Written { by, value }));
    }
    for format @ Written { by, value: name } in written_formats {
        match system.format_types.iter().find(|known| known.format == name) {
            // Each library prints a pattern only where that is the whole check.
            known if export.runtime.is_some() => {
                let has_pattern = written_patterns.iter().any(|pattern| pattern.by == by);
                *formats = Vec::from_iter(known.filter(|_| !has_pattern).map(|_| format));
            }
            Some(known) if known.in_modes.is_some() && formats.is_empty() => {
                formats.push(format);
                if !known.is_exact {
                    export.lose(by, "format", CodeLossKind::Format { format: name.to_owned() });
                }
            }
            _ => {
                let pattern = export.format_pattern(by, name).and_then(|source| export.pattern(by, &source));
                patterns.extend(pattern.map(|value| Written { by, value }));
            }
        }
    }
}

/// Lists each constraint that a static type cannot check, and drops those that would earn the type a name.
fn keep_only_the_shape(export: &mut Export, ty: &mut Type) {
    let skip_limits = |export: &mut Export, limits: Limits, [min, max]: [&'static str; 2]| {
        limits.min.inspect(|limit| export.skip(limit.by, min));
        limits.max.inspect(|limit| export.skip(limit.by, max));
    };
    for rule in ty.rules.drain(..) {
        match rule.test {
            Test::KeyCount(count) => skip_limits(export, count, ["minProperties", "maxProperties"]),
            _ => export.skip(rule.keyword.by, rule.keyword.value),
        }
    }
    match &mut ty.shape {
        Shape::Number { is_integer, bounds } => {
            is_integer.then(|| export.skip(ty.origin, "integer"));
            bounds.iter().for_each(|bound| export.skip(bound.by, bound.rule.keyword));
        }
        Shape::String { length, patterns, formats } => {
            skip_limits(export, *length, ["minLength", "maxLength"]);
            patterns.drain(..).for_each(|pattern| export.skip(pattern.by, "pattern"));
            formats.drain(..).for_each(|format| export.skip(format.by, "format"));
        }
        // A tuple type says how many items it has.
        Shape::Array { prefix, count, .. } if prefix.is_empty() => {
            skip_limits(export, *count, ["minItems", "maxItems"])
        }
        Shape::Object { fields, others } => {
            // To a structural type, a string or an array is an object with a `length`.
            let fits_a_string = fields.iter().all(|field| !field.is_required || field.name == "length");
            if fits_a_string && fields.iter().any(|field| field.name == "length") {
                export.skip(ty.origin, "type");
            }
            if !matches!(others, OtherKeys::Allow(_)) {
                return export.skip(ty.origin, "additionalProperties");
            }
            // An index signature beside fields cannot be narrower than they are.
            let patterns = ty.node.objects().flat_map(|rules| &rules.value.patterns).map(|&(_, id)| id);
            let mut patterns = patterns.peekable();
            let keyword =
                if patterns.peek().is_some() { "patternProperties" } else { "additionalProperties" };
            let is_typed = |id: &_| !export.graph.is_empty(*id) && !export.schema.get(*id).never;
            let typed = patterns
                .chain(ty.node.each(|part| part.other_keys().next()).map(|other| other.value))
                .find(is_typed);
            typed.filter(|_| !fields.is_empty()).inspect(|&id| export.skip(id, keyword));
        }
        _ => {}
    }
}
