//! Checks a schema against its meta-schema, with the same evaluator that judges payloads.

use std::{collections::BTreeMap, sync::OnceLock};

use crate::{
    draft::Draft,
    eval::{Evaluator, Policy},
    issues::Diagnosis,
    json::{Change, Kind, NodeId, Tape},
    report::{Hint, Problem, SchemaError},
    schema::{Dialect, Document, Location, Registry, Schema, compile},
};

/// The most errors reported for one resource.
const MAX_ERRORS: usize = 100;

/// The errors of every resource in use that the user gave.
/// `registry_around` indexes a document together with the user's resources, among which a custom meta-schema is.
pub fn check(
    registry: &mut Registry,
    registry_around: &dyn Fn(Document) -> Result<Registry, Vec<SchemaError>>,
) -> Vec<SchemaError> {
    let standing = || registry.resources.iter().zip(0_usize..).filter(|(resource, _)| resource.stands_alone);
    let mut embedded = vec![Vec::new(); registry.resources.len()];
    for (inner, _) in standing() {
        if let Some(outer) = inner.within {
            embedded[outer as usize].push(inner.root.node);
        }
    }
    let mut errors = Vec::new();
    for (resource, id) in standing().filter(|(resource, _)| resource.used && resource.fault.is_none()) {
        let root = resource.root;
        if root.document as usize >= registry.given {
            continue;
        }
        let custom;
        let meta = match &resource.custom_meta {
            None => official(resource.dialect.draft),
            Some(uri) => match registry_around(blank()).and_then(|registry| compile_meta(registry, uri)) {
                Ok(meta) => {
                    custom = meta;
                    &custom
                }
                Err(failures) => return failures,
            },
        };
        // A resource embedded with a dialect of its own is checked on its own, and is blank to this one.
        let document = &mut registry.documents[root.document as usize];
        for &inner in &embedded[id] {
            let blank = document.tape.push_leaf(Kind::Object, "");
            document.tape.replace(inner, blank, Change::Converted, Schema::ROOT);
        }
        let mut found = errors_under(meta, document, root.node);
        document.tape.undo(0);
        if !found.is_empty() && document.tape.get(root.node, "$schema").is_none() {
            suggest_draft(&mut found, document, root.node);
        }
        errors.extend(found);
    }
    for target in std::mem::take(&mut registry.unchecked_targets) {
        errors.extend(unchecked_target_errors(registry, target));
    }
    errors
}

/// No meta-schema covers a target such as `#/components/schemas/Pet`, so only keywords that cannot be read are errors.
fn unchecked_target_errors(registry: &mut Registry, target: Location) -> Vec<SchemaError> {
    let owner = registry.owner(target).map_or(0, |owner| owner as usize);
    let meta = official(registry.resources[owner].dialect.draft);
    let mut errors = errors_under(meta, &mut registry.documents[target.document as usize], target.node);
    errors.retain(|error| {
        matches!(
            error.problem,
            Problem::Type { .. } | Problem::UnexpectedNull { .. } | Problem::Choice { .. }
        )
    });
    errors
}

fn errors_under(meta: &Schema, document: &mut Document, root: NodeId) -> Vec<SchemaError> {
    let mut evaluator = Evaluator::new(meta, std::mem::take(&mut document.tape));
    let mut found = Vec::new();
    evaluator.annotates_every_subschema = false;
    if !evaluator.passes_at(root, Policy::default()) {
        evaluator.annotates_every_subschema = true;
        evaluator.examine_at(root, Policy::default());
        let issues = Diagnosis::new(&evaluator, &document.positions).issues(&[], MAX_ERRORS).0;
        found.extend(issues.into_iter().map(|issue| (issue.node, issue.problem, issue.hint)));
    }
    document.tape = evaluator.tape;
    let located = |(node, problem, hint): (NodeId, Problem, Option<Hint>)| {
        let mut error = document.error(node, problem, hint);
        if error.place.pointer.ends_with("/required") && document.tape.kind(node) == Kind::Boolean {
            error.hint = Some(Hint::RequiredIsAList);
        }
        error
    };
    found.into_iter().map(located).collect()
}

/// A schema that names no draft may be sound in another than the one assumed.
fn suggest_draft(errors: &mut [SchemaError], document: &mut Document, root: NodeId) {
    let fits =
        Draft::ALL.into_iter().rev().find(|&draft| errors_under(official(draft), document, root).is_empty());
    for error in errors {
        error.hint = error.hint.take().or(fits.map(|draft| Hint::ValidInDraft { draft }));
    }
}

fn official(draft: Draft) -> &'static Schema {
    static COMPILED: [OnceLock<Schema>; Draft::ALL.len()] = [const { OnceLock::new() }; Draft::ALL.len()];
    COMPILED[draft as usize].get_or_init(|| {
        let registry = Registry::new(blank(), Vec::new(), Dialect::standard(Draft::default()));
        compile_meta(registry, draft.meta_uri()).expect("the official meta-schemas compile")
    })
}

/// A document to start from where the schema that is wanted is only referred to.
fn blank() -> Document {
    let mut document = Document::new(None, "");
    document.tape.push_leaf(Kind::Boolean, "true");
    document
}

fn compile_meta(mut registry: Registry, uri: &str) -> Result<Schema, Vec<SchemaError>> {
    let root = registry
        .resolve(0, uri)
        .map_err(|problem| vec![registry.documents[0].error(Tape::ROOT, problem, None)])?;
    let mut compiled = compile(&mut registry, root, &BTreeMap::new());
    compiled.settle_dynamic_references();
    if registry.errors.is_empty() { Ok(compiled.finish(registry)) } else { Err(registry.errors) }
}
