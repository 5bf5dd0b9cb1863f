//! The losses that can be read off a schema and a column, whichever way the code is then built.

use ajar_engine::{
    double,
    json::{Kind, NodeId, Tape},
    mode::{Keys, Types},
    schema::{Force, InPlace, Schema, SchemaId, Subschema, Union, without_loops},
};
use hashbrown::HashSet;

use super::{
    CodeLossKind, Language,
    job::{ANY, ARRAY, BOOLEAN, Job, KINDS, NULL, NUMBER, OBJECT, STRING},
    printer::is_inherited,
};

pub fn survey(job: &mut Job) {
    let schema = job.schema;
    let forbids = job.reaching(&|subschema| job.forbids_keys(subschema));
    let grounded = grounded(schema);
    for (subschema, id) in schema.subschemas().iter().zip(0..) {
        for rule in
            subschema.in_place.iter().filter(|rule| schema.is_open_ended(rule) || !grounded[id as usize])
        {
            job.lose(id, rule.keyword(), CodeLossKind::Unchecked { keyword: rule.keyword() });
        }
        if job.language == Language::Typescript {
            for key in schema.properties([id]).filter(|key| is_inherited(&key.name)) {
                job.lose(id, "properties", CodeLossKind::InheritedKey { key: key.name.to_string() });
            }
        }
        if job.language == Language::Typescript || job.runtime.is_some() {
            continue;
        }
        if job.guesses() && subschema.kinds.0 != ANY && subschema.kinds.0 & (STRING | BOOLEAN) != 0 {
            job.note(id, "type", CodeLossKind::NumberSpelling);
        }
        numbers(job, id, subschema);
        if !job.language.is_python()
            && subschema.object.as_ref().is_some_and(|rules| rules.named("__proto__").is_some())
        {
            job.lose(id, "properties", CodeLossKind::ProtoKey);
        }
        // Lifting a ban can change the answer to a question, and the column then takes either answer.
        let bans = |id: SchemaId| forbids[id as usize];
        let is_ambiguous = |rule: &InPlace| {
            matches!(rule, InPlace::Union(union) if union.exclusive && overlaps(schema, id, union))
                && rule.branches().any(bans)
        };
        let is_lifted_in_part = match job.mode.keys {
            Keys::Open => {
                subschema.questions().into_iter().any(bans) || subschema.in_place.iter().any(is_ambiguous)
            }
            _ => {
                job.force(subschema) == Some(Force::Open)
                    && schema.possible(id)[1..].iter().any(|&inner| job.forbids_keys(schema.get(inner)))
            }
        };
        if is_lifted_in_part {
            job.lose(id, "", CodeLossKind::Lifted);
        }
        if job.mode.types == Types::Unchecked {
            let kept = subschema.in_place.iter().find(|rule| !rule.always_applies()).map(InPlace::keyword);
            if let Some(keyword) = kept.or((!subschema.questions().is_empty()).then_some("")) {
                job.lose(id, keyword, CodeLossKind::TypeAsked);
            }
        } else if job.mode.keys == Keys::Strip
            && bans(id)
            && subschema.in_place.len() + usize::from(subschema.object.is_some()) > 1
        {
            job.lose(id, "", CodeLossKind::Repair);
        }
        if job.repairs() && repair_is_unsure(job, id, subschema) {
            job.lose(id, "", CodeLossKind::Repair);
        }
    }
}

/// For each subschema, whether it leads to no loop of references that stays on one value.
pub fn grounded(schema: &Schema) -> Vec<bool> {
    let mut grounded = vec![false; schema.subschemas().len()];
    without_loops(schema).into_iter().for_each(|id| grounded[id as usize] = true);
    grounded
}

fn numbers(job: &mut Job, id: SchemaId, subschema: &Subschema) {
    let (tape, is_python) = (job.schema.tape(subschema), job.language.is_python());
    for keyword in subschema
        .number
        .iter()
        .map(|rule| rule.keyword)
        .chain(subschema.choices.iter().map(|list| list.keyword))
    {
        if tape.get(subschema.location.node, keyword).is_some_and(|value| is_rounded(tape, value, is_python))
        {
            job.lose(id, keyword, CodeLossKind::InexactNumber);
        }
    }
    if !is_python && subschema.types.0 & NUMBER == Kind::Integer as u8 {
        if job.mode.strict_integers {
            job.lose(id, "type", CodeLossKind::WholeDecimal);
        } else if subschema.strict_integers {
            job.note(id, "type", CodeLossKind::WholeDecimal);
        }
    }
}

/// Whether a value holds a number that the language would round.
pub fn is_rounded(tape: &Tape, node: NodeId, is_python: bool) -> bool {
    match tape.kind(node) {
        Kind::Integer if is_python => false,
        Kind::Integer | Kind::Decimal => double::rounded(tape.text(node)) != Some(None),
        _ => tape.children(node).any(|child| is_rounded(tape, child, is_python)),
    }
}

/// The key that tells a union's objects apart, if each must have it and gives it strings of its own.
pub fn tag<'s>(schema: &'s Schema, owner: SchemaId, union: &'s Union) -> Option<&'s str> {
    let (tag, mut seen) = (schema.tag(union)?, HashSet::new());
    let requires = |id| {
        let mut rules = schema.certain(id).into_iter().filter_map(|id| schema.get(id).object.as_ref());
        rules.any(|rules| rules.named(&tag.name).is_some_and(|key| key.required))
    };
    let is_always_required = requires(owner);
    let mut objects =
        union.branches.iter().zip(&tag.schemas).filter(|(id, _)| schema.get(**id).kinds.has(Kind::Object));
    let is_told_apart = objects.all(|(&branch, fixed)| {
        fixed.map(|id| schema.get(id)).is_some_and(|fixed| {
            let mut values = fixed.choices[0].values.iter().map(|&value| schema.tape(fixed).string(value));
            (is_always_required || requires(branch))
                && values.all(|value| value.is_some_and(|text| seen.insert(text)))
        })
    });
    is_told_apart.then_some(&tag.name)
}

/// How many of a union's branches take a kind.
pub fn takers(schema: &Schema, owner: SchemaId, union: &Union, kind: u8) -> usize {
    union
        .branches
        .iter()
        .filter(|&&branch| schema.get(branch).kinds.0 & schema.get(owner).kinds.0 & kind != 0)
        .count()
}

/// Whether several branches may be meant for the same object or array.
fn overlaps(schema: &Schema, owner: SchemaId, union: &Union) -> bool {
    takers(schema, owner, union, ARRAY) > 1
        || (takers(schema, owner, union, OBJECT) > 1 && tag(schema, owner, union).is_none())
}

/// Whether what the column converts or drops here turns on more than a value's kind, its key and a tag.
fn repair_is_unsure(job: &Job, id: SchemaId, subschema: &Subschema) -> bool {
    let (schema, kinds) = (job.schema, subschema.kinds.0);
    let own = subschema.object.as_deref();
    // A branch that only says which of the owner's typed keys are needed, or which values they take, repairs nothing.
    let only_asks = |branch: SchemaId| {
        schema.possible(branch).into_iter().map(|id| schema.get(id)).all(|part| {
            let is_settled = |key: &ajar_engine::schema::Property| {
                let listed =
                    own.and_then(|own| own.named(&key.name)?.schema).map(|id| schema.get(id).kinds.0);
                let asked = key.schema.map_or(ANY, |id| schema.get(id).kinds.0);
                listed.is_some_and(|listed| {
                    listed & !asked == 0 && (key.schema.is_none() || listed & (OBJECT | ARRAY) == 0)
                })
            };
            part.array.is_none()
                && part.other_keys().next().is_none()
                && part
                    .object
                    .as_ref()
                    .is_none_or(|rules| rules.patterns.is_empty() && rules.properties.iter().all(is_settled))
        })
    };
    let mixes = kinds != ANY && KINDS.iter().filter(|kind| kinds & kind.1 & !NULL != 0).count() > 1;
    let is_choosy = !subschema.choices.is_empty() || subschema.string.is_some();
    let by_rule = subschema.in_place.iter().any(|rule| match rule {
        InPlace::Ref(_) | InPlace::AllOf(_) => false,
        InPlace::Not(inner) => schema.get(*inner).kinds.0 != ANY,
        InPlace::Union(union) if !overlaps(schema, id, union) => {
            let refuses_a_string = |&branch: &SchemaId| {
                schema.get(branch).kinds.0 & STRING != 0
                    && !schema.get(branch).always_passes.has(Kind::String)
            };
            kinds & job.conversions() & !STRING != 0
                && kinds & STRING != 0
                && union.branches.iter().any(refuses_a_string)
        }
        _ => !rule.branches().all(only_asks),
    });
    let in_array = subschema.array.as_ref().is_some_and(|rules| {
        let nests = |item: SchemaId| schema.get(item).kinds.0 & ARRAY != 0 && schema.get(item).kinds.0 != ANY;
        rules.contains.is_some() || (job.guesses() && rules.item(0).is_some_and(nests))
    });
    let is_model = matches!(job.language, Language::Zod | Language::Pydantic);
    let in_object = own.is_some_and(|rules| {
        let strips = job.mode.keys == Keys::Strip;
        (is_model && !rules.patterns.is_empty())
            || (strips && (rules.names.is_some() || !rules.dependent_required.is_empty()))
    });
    let by_kind =
        mixes && (job.guesses() || (is_choosy && kinds & STRING != 0 && kinds & job.conversions() != 0));
    let holds_values =
        job.conversions() != 0 && !subschema.choices.is_empty() && kinds & (OBJECT | ARRAY) != 0;
    by_rule
        || in_array
        || in_object
        || by_kind
        || holds_values
        || subschema.unevaluated_items.or(subschema.unevaluated_properties).is_some()
}
