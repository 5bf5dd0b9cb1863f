//! The losses that follow from a schema, a column and a target's language, whichever way the code is then built.

use ajar_analysis::graph::{Graph, is_merged};
use ajar_engine::{
    json::Kind,
    mode::Keys,
    schema::{Force, InPlace, Property, SchemaId, Subschema, TypeSet},
};

use super::{CodeLossKind, export::Export, target::Form};

pub fn report(export: &mut Export) {
    let (graph, schema, syntax) = (export.graph, export.schema, export.target.syntax);
    let bans = graph.leading_to(|subschema| graph.forbids_other_keys(subschema));
    let bans = |id: SchemaId| bans[id as usize];
    for (subschema, id) in schema.subschemas().iter().zip(schema.ids()) {
        for rule in subschema.in_place.iter().filter(|rule| schema.is_open_ended(rule) || graph.loops(id)) {
            export.lose(id, rule.keyword(), CodeLossKind::Unchecked { keyword: rule.keyword() });
        }
        let mut inherited = schema.properties([id]).map(|key| &*key.name).filter(|key| syntax.inherits(key));
        if export.target.is_static() {
            inherited.for_each(|key| {
                export.lose(id, "properties", CodeLossKind::InheritedKey { key: key.to_owned() })
            });
        } else if export.runtime.is_none() {
            numbers(export, id, subschema);
            if inherited.any(|key| key == "__proto__") {
                export.lose(id, "properties", CodeLossKind::ProtoKey);
            }
            if is_lifted_in_part(export, id, &bans) {
                export.lose(id, "", CodeLossKind::Lifted);
            }
            let is_composed = subschema.in_place.len() + usize::from(subschema.object.is_some()) > 1;
            if export.settings.ignores_types() {
                let asking =
                    subschema.in_place.iter().find(|rule| !rule.always_applies()).map(InPlace::keyword);
                if let Some(keyword) = asking.or((!subschema.questions().is_empty()).then_some("")) {
                    export.lose(id, keyword, CodeLossKind::TypeAsked);
                }
            } else if export.settings.strips() && bans(id) && is_composed {
                export.lose(id, "", CodeLossKind::Repair);
            }
            if export.settings.repairs() && repair_is_unsure(export, id, subschema) {
                export.lose(id, "", CodeLossKind::Repair);
            }
        }
    }
}

fn numbers(export: &mut Export, id: SchemaId, subschema: &Subschema) {
    let (syntax, kinds) = (export.target.syntax, subschema.kinds);
    if export.settings.guesses()
        && kinds != TypeSet::ALL
        && kinds.intersects(TypeSet::STRING | TypeSet::BOOLEAN)
    {
        export.lose_inherently(id, "type", CodeLossKind::NumberSpelling);
    }
    let bounds = subschema.number.iter().map(|rule| rule.keyword);
    for keyword in bounds.chain(subschema.choices.iter().map(|list| list.keyword)) {
        if export.graph.annotation(id, keyword).is_some_and(|value| syntax.rounds(value.tape, value.node)) {
            export.lose(id, keyword, CodeLossKind::InexactNumber);
        }
    }
    let is_asked_for = export.settings.mode.strict_integers;
    if !syntax.has_integers
        && subschema.types & TypeSet::NUMBERS == TypeSet::INTEGER
        && (is_asked_for || subschema.strict_integers)
    {
        export.report(id, "type", CodeLossKind::WholeDecimal, !is_asked_for);
    }
}

/// Lifting a ban can change the answer to a question, and the column then takes either answer.
fn is_lifted_in_part(export: &Export, id: SchemaId, bans: &dyn Fn(SchemaId) -> bool) -> bool {
    let (graph, subschema) = (export.graph, export.schema.get(id));
    if export.settings.mode.keys != Keys::Open {
        let inner_bans = |inner| inner != id && graph.forbids_other_keys(graph.schema.get(inner));
        return export.settings.force(subschema) == Some(Force::Open)
            && graph.possible(&[id]).into_iter().any(inner_bans);
    }
    subschema.questions().into_iter().any(bans) || subschema.in_place.iter().any(|rule| {
        matches!(rule, InPlace::Union(union) if union.exclusive && !graph.node(&[id]).is_discriminated(union))
            && rule.branches().any(bans)
    })
}

/// Whether what the column converts or drops here turns on more than a value's kind, its key and a tag.
fn repair_is_unsure(export: &Export, id: SchemaId, subschema: &Subschema) -> bool {
    let (graph, settings, kinds) = (export.graph, export.settings, subschema.kinds);
    let converts = kinds & settings.conversions();
    let by_rule = subschema.in_place.iter().filter(|rule| !is_merged(rule)).any(|rule| match rule {
        InPlace::Not(inner) => graph.kinds(*inner) != TypeSet::ALL,
        InPlace::Union(union) if graph.node(&[id]).is_discriminated(union) => {
            let refuses_a_string = |&branch: &SchemaId| {
                graph.kinds(branch).has(Kind::String)
                    && !graph.schema.get(branch).always_passes.has(Kind::String)
            };
            kinds.has(Kind::String)
                && !TypeSet::STRING.contains(converts)
                && union.branches.iter().any(refuses_a_string)
        }
        _ => !rule.branches().all(|branch| only_asks(graph, subschema, branch)),
    });
    let in_array = subschema.array.as_ref().is_some_and(|rules| {
        let is_array = |item| graph.kinds(item).has(Kind::Array) && graph.kinds(item) != TypeSet::ALL;
        rules.contains.is_some() || (settings.guesses() && rules.item(0).is_some_and(is_array))
    });
    let in_object = subschema.object.as_ref().is_some_and(|rules| {
        (matches!(export.target.form, Form::Types(_)) && !rules.patterns.is_empty())
            || (settings.strips() && (rules.names.is_some() || !rules.dependent_required.is_empty()))
    });
    let is_mixed =
        kinds != TypeSet::ALL && !TypeSet::JSON.iter().any(|&kind| (kind | TypeSet::NULL).contains(kinds));
    let refuses_a_string =
        kinds.has(Kind::String) && (!subschema.choices.is_empty() || subschema.string.is_some());
    let by_kind = is_mixed && (settings.guesses() || (refuses_a_string && !converts.is_empty()));
    let in_choices = !settings.conversions().is_empty()
        && !subschema.choices.is_empty()
        && kinds.intersects(TypeSet::CONTAINERS);

    by_rule || in_array || in_object || by_kind || in_choices || subschema.has_unevaluated()
}

/// A branch that only says which of its owner's typed keys are needed, or which values they take, repairs nothing.
fn only_asks(graph: &Graph, owner: &Subschema, branch: SchemaId) -> bool {
    let is_typed_by_owner = |key: &Property| {
        let listed =
            owner.object.as_ref().and_then(|rules| rules.named(&key.name)?.schema).map(|id| graph.kinds(id));
        listed.is_some_and(|listed| {
            key.schema.is_none_or(|asked| {
                graph.kinds(asked).contains(listed) && !listed.intersects(TypeSet::CONTAINERS)
            })
        })
    };
    graph.possible(&[branch]).into_iter().map(|id| graph.schema.get(id)).all(|part| {
        part.array.is_none()
            && part.other_keys().next().is_none()
            && part
                .object
                .iter()
                .all(|rules| rules.patterns.is_empty() && rules.properties.iter().all(is_typed_by_owner))
    })
}
